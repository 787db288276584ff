import json
from pathlib import Path

import numpy as np
import pytest

import core
from core.model.file import model_bytes, model_from_bytes
from core.model.new_rows import label_new_rows

from ..tables.files import lines, read, sheet

# Made by the release that wrote format 1, from these rows as a workbook with percent cells and as a CSV.
RELEASED = json.loads((Path(__file__).parents[1] / "fixtures" / "models-v1-percent.json").read_text())
ROWS, HEAD = RELEASED["rows"], ("share", "size")


def table_of(kind, rows=ROWS):
    if kind == "workbook":
        return read(sheet([HEAD, *((share / 100, size) for share, size in rows)], {0: "0%"}))
    return read(lines(HEAD, *((f"{share}%", size) for share, size in rows)))


def saved(table):
    return model_from_bytes(model_bytes(core.make_model(core.run(table, core.Settings(k=3)))))


def released(kind):
    return model_from_bytes(json.dumps(RELEASED[kind]["model"]).encode())


@pytest.mark.parametrize("made_from", ["workbook", "csv"])
@pytest.mark.parametrize("given", ["workbook", "csv"])
def test_a_model_of_format_1_labels_percentages_as_it_did_its_own_rows(made_from, given):
    model, expected = released(made_from), RELEASED[made_from]["labels"]
    for each in (model, model_from_bytes(model_bytes(model))):
        assert label_new_rows(each, table_of(given)).assignment.labels.tolist() == expected
        assert (each.label(table_of(given).frame)["cluster"] - 1).tolist() == expected
        assert each.assign(table_of(given, ROWS[-1:]).frame).labels.tolist() == expected[-1:]


def test_a_model_from_a_csv_labels_the_workbook_alike():
    model = saved(table_of("csv"))
    assert np.array_equal(*(model.assign(table_of(kind).frame).labels for kind in ("csv", "workbook")))


@pytest.mark.parametrize(
    ("column", "factors"), [("share", (0.01, 1)), ("size", (1, 10)), ("size", (1, 0.001))]
)
def test_a_column_on_another_scale_is_stopped(column, factors):
    new = read(lines(HEAD, *np.multiply(ROWS, factors).round(5)))
    for model in (saved(table_of("csv")), released("csv")):
        with pytest.raises(core.InputError, match=f"“{column}” is on another scale"):
            label_new_rows(model, new)
        with pytest.raises(core.InputError, match="another scale"):
            model.label(new.frame)


def test_one_cluster_alone_or_a_few_wild_rows_are_not_another_scale():
    for model in (saved(table_of("csv")), released("csv")):
        for rows in (ROWS[:12], ROWS[-12:], [*ROWS[:9], (50, 9000)]):
            assert len(model.label(table_of("csv", rows).frame)) == len(rows)


def test_a_model_knows_its_tables_missing_value_codes():
    model = saved(read(lines(HEAD, *ROWS, (50, 9999), (20, 9999))))
    assert not model.assign(read(lines(HEAD, (45, 9999))).frame).far[0]


def test_a_column_is_found_under_one_line_of_its_header():
    new = read(lines(("Now", None, "Then", None), ("share", "size") * 2, *(row * 2 for row in ROWS)))
    assert label_new_rows(released("csv"), new).assignment.labels.tolist() == RELEASED["csv"]["labels"]
