import pandas as pd
import pytest

from core import Pipeline, Settings, table_from_frame
from core.findings.row_search import search_rows

PEOPLE = pd.DataFrame(
    {
        "CustomerID": [120, 12, 7, 121, 300, 301],
        "Name": ["Joann Leeds", "Bo Ek", "Ann Lee", "Ann Leeson", "Émile Roy", "王小明"],
        "Spend": [1.5, 2.5, None, 9.5, 8.5, 7.25],
    }
)


def found(text, frame=PEOPLE):
    matches = search_rows(Pipeline(table_from_frame(frame)).prepared(Settings()), text)
    return matches.rows.tolist(), matches.are_exact


@pytest.mark.parametrize(
    ("text", "rows"),
    [("12", [1]), ("CustomerID 12", [1]), (" ann  LEE ", [2]), ("Row 1", [0]), ("émile roy", [4])],
)
def test_an_exact_match_in_any_naming_column_wins(text, rows):
    assert found(text) == (rows, True)


@pytest.mark.parametrize(
    ("text", "rows"), [("Ann", [2, 3]), ("lee", [0, 2, 3]), ("小明", [5]), ("1", []), ("30", []), ("(", [])]
)
def test_otherwise_words_must_begin_with_the_text(text, rows):
    assert found(text) == (rows, False)


def test_without_identifiers_a_number_is_a_row():
    assert found("2", PEOPLE[["Name", "Spend"]]) == ([1], True)


def test_a_row_with_no_province_goes_by_its_country():
    provinces = [None] * 10 + [f"Province {number}" for number in range(30)]
    countries = [f"Land {number}" for number in range(10)] + ["China", "Canada", "Australia"] * 10
    frame = pd.DataFrame({"Province": provinces, "Country": countries, "Cases": [n * 1.5 for n in range(40)]})
    prepared = Pipeline(table_from_frame(frame)).prepared(Settings().with_preparation(features=("Cases",)))
    assert prepared.row_names([3, 12]) == ["Land 3", "Province 2"]
    assert search_rows(prepared, "land 3").rows.tolist() == [3]
