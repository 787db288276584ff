import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core import InputError
from core.model.file import model_bytes, model_from_bytes
from core.model.new_rows import label_new_rows

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "model-v1.json"
PENGUINS = core.EXAMPLES["penguins"].table
FUZZ = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 300)))


def changed(**entries):
    return json.dumps(json.loads(VERSION_1.read_bytes()) | entries).encode()


def test_a_version_1_file_still_loads():
    counts = core.load_model(VERSION_1).label(PENGUINS.frame)["cluster_name"].value_counts()
    assert counts.to_dict() == {"Small": 126, "Middling": 123, "大": 93}  # as when the file was saved


def test_saving_and_loading_changes_nothing(tmp_path):
    core.save_model(core.load_model(VERSION_1), tmp_path / "m.json")
    assert model_bytes(core.load_model(tmp_path / "m.json")) == (tmp_path / "m.json").read_bytes()
    assert json.loads((tmp_path / "m.json").read_bytes())["centres"] == json.loads(changed())["centres"]


def test_an_editors_byte_order_mark_does_no_harm():
    assert model_from_bytes(b"\xef\xbb\xbf" + VERSION_1.read_bytes()).names[0] == "Small"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not JSON"),
        (b"\x80\x04K\x01.", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (VERSION_1.read_bytes()[:-40], "cut short"),
        (changed(names=["\ud800", "b", "c"]), "not JSON"),
        (b'{"a": 1}', "not a Flockview model"),
        (changed(version=3), "format 3.*Update Flockview"),
        (changed(version=0), "damaged.*version"),
        (changed(rule=["x"]), "damaged.*rule"),
        (changed(version=True), "damaged.*version"),
        (changed(tie_order=[0, 1, 7]), "damaged.*tie_order"),
        (changed(centres=[[0.0]] * 3), "damaged.*centres"),
        (changed(far_beyond=[1, 2, float("nan")]), "damaged.*far_beyond"),
        (changed(far_beyond=[1, 2, 10**400]), "damaged"),
        (changed(transform=None), "damaged.*transform"),
        (changed(settings={"metric": "precomputed"}), "damaged.*settings"),
        (b'{"format": "flockview-model", "version": 1}', "no entry 'settings'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_sentence(data, message):
    with pytest.raises(InputError, match=message):
        model_from_bytes(data)


def test_a_missing_file_gets_a_sentence(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        core.load_model(tmp_path / "none.json")


def places(value, path=()):
    """The path to every value in a JSON document."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, item in items for found in [(*path, key), *places(item, (*path, key))]]


def loads_and_labels_or_refuses(data):
    try:
        new = label_new_rows(model_from_bytes(data), PENGUINS)
    except InputError:
        return
    assert -1 <= new.assignment.labels.min() <= new.assignment.labels.max() < len(new.model.names)
    assert len(new.labelled()) == len(PENGUINS.frame)
    assert new.verdict and new.notes and new.model.rule and model_bytes(new.model)


_WORDS = ["cosine", "minkowski", "oblique", "level", "date", "number", "log", "Sex", "density"]
_LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
_VALUES = st.recursive(
    _LEAVES | st.sampled_from([*_WORDS, 10**30, 10**400, 1e308, 5e-324]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@cache
def saved(method):
    if method == "version 1":
        return changed()
    return model_bytes(core.make_model(core.run(PENGUINS, core.Settings(method))))


@pytest.mark.parametrize("method", ["version 1", "mixture", "hierarchical"])
@settings(FUZZ, max_examples=FUZZ.max_examples // 2, deadline=None)
@given(st.data(), _VALUES, st.booleans())
def test_fuzzed_entries(method, data, value, remove):
    content = holder = json.loads(saved(method))
    path = data.draw(st.sampled_from(places(content)))
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    if remove:
        del holder[path[-1]]
    loads_and_labels_or_refuses(json.dumps(content).encode())


@FUZZ
@given(
    st.integers(0, len(changed())), st.integers(0, 8), st.binary(max_size=3) | st.sampled_from([b"e99", b"-"])
)
def test_fuzzed_bytes(start, length, patch):
    loads_and_labels_or_refuses(changed()[:start] + patch + changed()[start + length :])


def test_a_version_1_file_takes_none_of_the_newer_steps():
    """The model, the labels and the distances were all made by commit 6fcc530."""
    new = pd.DataFrame(
        {
            "Debt": [-30, np.nan, 1e9, 5, np.nan],
            "Member": ["Yes", "No", "YES", None, None],
            "Mood": ["Agree", "Disagree", "agree", "Unsure", None],
            "Car": [0, 1, 0, 7, 1],
        }
    )
    found = core.load_model(VERSION_1.with_name("model-v1-mixed.json")).assign(new)
    assert found.labels.tolist() == [0, 2, 2, 2, -1]
    assert found.distances[:4] == pytest.approx([0.690166595, 2.229435569, 3.732113256, 15.451101781])


def test_a_version_2_file_labels_as_the_run_that_saved_it_did():
    """It has ranks, categories, one-hot columns, a logarithm, a limit and rows to fill blanks from."""
    model = core.load_model(VERSION_1.with_name("model-v2.json"))
    found = model.label(core.read_table(VERSION_1.with_name("model-v2-rows.csv")).frame)
    assert found["cluster_name"].tolist() == list("ABCBC")
    expected = [1.130800657, 0.599841811, 0.905460499, 2.269941740, 0.943597686]
    assert found["distance_to_centre"].tolist() == pytest.approx(expected)
