import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core import EXAMPLES, Blueprint, InputError, Settings, labelled_table
from core.export.report import report_html
from core.export.workbook import workbook_bytes
from core.methods.registry import METHODS
from core.project.file import load_project, project_bytes, project_from_bytes, save_project
from core.project.project import Project
from core.project.saved import SavedFit
from core.tables.drawing import Drawing

from .tables import GROUPS, as_file, customers, named_project

FIXTURE = Path(__file__).parents[1] / "fixtures" / "project-v1.flockview"


def rewritten(data, change):
    """`change` edits the record and the parts in place."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    record = json.loads(parts.pop("project.json"))
    change(record, parts)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in (parts | {"project.json": json.dumps(record)}).items():
            archive.writestr(name, content)
    return packed.getvalue()


def with_labels(project, labels, rows=range(1, 61)):
    """As a version that fits otherwise would have saved it."""

    def change(record, parts):
        lines = [f"{row},{label + 1}" for row, label in zip(rows, labels, strict=True)]
        parts[record["clusters"]["labels"]] = "\n".join(["row,cluster", *lines]).encode()

    return project_from_bytes(rewritten(project_bytes(project), change))


def test_format_1_opens_whole():
    project = load_project(FIXTURE)
    result = project.result()
    assert (project.source.name, project.source.options.decimal) == ("Kunden.csv", ",")
    assert (project.settings.metric, project.settings.preparation.weights) == ("manhattan", (("age", 2),))
    assert result.labels.tolist() == GROUPS.tolist() and result.given_names == ("Young", "", "常客")
    assert result.prepared.features == ["age", "spend"] and project.table.frame["age"].sum() == pytest.approx(
        customers()["age"].sum()
    )


def test_a_file_is_saved_byte_for_byte_with_all_the_work(tmp_path):
    original = as_file(customers(), sep=";", decimal=",").data
    (tmp_path / "in.csv").write_bytes(original)
    settings = Settings("hierarchical").with_preparation(set_aside=(2,)).with_options(linkage="average")
    project = Project.from_file(tmp_path / "in.csv", settings, decimal=",").named(["a", "b", "c"])
    save_project(project, tmp_path / "p.flockview")
    loaded = load_project(tmp_path / "p.flockview")
    assert (loaded.source.data, loaded.source.options, loaded.settings) == (
        original,
        project.source.options,
        settings,
    )
    assert labelled_table(loaded.result()).equals(labelled_table(project.result()))
    assert not isinstance(loaded.result().fit, SavedFit)


@pytest.mark.parametrize(
    "source", ["iris", Blueprint(rows=40), Drawing.of(np.random.default_rng(0).uniform(0, 99, (20, 2)))]
)
def test_every_source_comes_back_as_itself(source):
    project = Project(source).named({1: "Second"})
    loaded = project_from_bytes(project_bytes(project))
    assert type(loaded.source) is type(source)
    assert labelled_table(loaded.result()).equals(labelled_table(project.result()))


def test_an_example_that_has_changed_since_is_read_from_the_file(monkeypatch):
    project = Project("iris")
    saved = project_bytes(project)
    monkeypatch.setitem(EXAMPLES, "iris", EXAMPLES["wine"])
    assert project_from_bytes(saved).result().labels.tolist() == project.result().labels.tolist()


@pytest.mark.parametrize("method", METHODS)
def test_the_saved_clusters_stand_where_a_fit_finds_others(method):
    labels = np.repeat([0, 1, 2], [28, 21, 11])
    project = named_project()
    loaded = with_labels(project.choosing(replace(project.settings, method=method)), labels)
    result = loaded.result()
    assert labelled_table(result)["cluster"].tolist() == (labels + 1).tolist()
    assert "saved in the project" in result.fit.notes[0]
    assert workbook_bytes(result) and "28" in report_html(result)
    assert project_from_bytes(project_bytes(loaded)).result().labels.tolist() == labels.tolist()


def test_other_settings_fit_anew_and_the_saved_clusters_wait():
    loaded = with_labels(named_project(), GROUPS[1:], range(2, 61))
    assert len(loaded.result().labels) == 59
    changed = loaded.choosing(loaded.settings.with_k(2))
    assert (changed.result().k, len(changed.result().labels)) == (2, 60)
    assert len(changed.choosing(loaded.settings).result().labels) == 59


def test_a_table_is_read_as_it_was_where_the_guess_has_changed():
    def change(record, parts):
        record["source"]["reading"]["header_row"] = 4

    assert len(project_from_bytes(rewritten(project_bytes(named_project()), change)).table.frame) == 60


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda record, parts: record.update(version=2), "Update Flockview"),
        (lambda record, parts: record.update(format="other"), "not a Flockview project"),
        (lambda record, parts: record.pop("settings"), "damaged"),
        (lambda record, parts: record.update(names=7), "damaged"),
        (lambda record, parts: record.update(rows=5), "damaged"),
        (lambda record, parts: record["settings"].update(method="x"), "damaged"),
        (lambda record, parts: record["names"][0]["names"].update({"1": 5}), "damaged"),
        (lambda record, parts: parts.clear(), "damaged"),
        (lambda record, parts: parts.update({record["clusters"]["labels"]: b"row,cluster\n1,x"}), "damaged"),
    ],
)
def test_a_bad_file_is_refused_in_words(change, message):
    with pytest.raises(InputError, match=message):
        project_from_bytes(rewritten(project_bytes(named_project()), change))


def test_any_damage_is_refused_or_harmless():
    data, rng = project_bytes(named_project()), np.random.default_rng(0)
    with pytest.raises(InputError, match="cut short"):
        project_from_bytes(data[:-200])
    for place in rng.integers(len(data), size=150):
        try:
            loaded = project_from_bytes(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        except InputError:
            continue
        assert loaded.result().labels.tolist() == GROUPS.tolist()
