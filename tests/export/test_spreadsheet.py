import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.export.spreadsheet import csv_bytes


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"), newline="")))


def test_excel_is_told_the_encoding():
    assert csv_bytes(pd.DataFrame({"省": ["北京"], "n": [1]})) == "\ufeff省,n\r\n北京,1\r\n".encode()


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "@SUM(1)", "-1+1", "-2+3+cmd|' /C x'!A0", "=5", "-", "\t=1", "-1\n=2"]
)
def test_formulas_are_prefixed_in_cells_and_headers(text):
    assert cells(pd.DataFrame({text: [text, "-5"]})) == [["'" + text], ["'" + text], ["-5"]]
    assert cells(pd.DataFrame({"a": pd.Categorical([text])}))[1] == ["'" + text]


@pytest.mark.parametrize(
    "text",
    ["-5", "+5", "-.5", "-1,234.5", "-0,232", "-1 234,5", "-1e-3", "-$5.00", "-5 €", "-12%", "a=b", "007"],
)
def test_numbers_and_harmless_text_are_left_alone(text):
    assert cells(pd.DataFrame({"a": [text, "=x"]})) == [["a"], [text], ["'=x"]]


def test_every_kind_of_column():
    frame = pd.DataFrame(
        {
            "float": [-0.1, np.nan],
            "int": pd.array([-3, None], "Int64"),
            "bool": [True, False],
            "mixed": [-1, "=x"],
            "date": pd.to_datetime(["2024-01-31", None]),
            7: pd.Categorical(["a;b", None]),
        }
    )
    assert cells(frame)[1:] == [
        ["-0.1", "-3", "True", "-1", "2024-01-31", "a;b"],
        ["", "", "False", "'=x", "", ""],
    ]


def test_no_rows_blank_rows_and_repeated_names():
    assert cells(pd.DataFrame(columns=["a", "a"])) == [["a", "a"]]
    assert cells(pd.DataFrame({"a": ["x", None, "y"]})) == [["a"], ["x"], [""], ["y"]]


def test_a_long_table_keeps_its_order_and_every_digit():
    values = np.random.default_rng(0).normal(size=600_001)
    frame = pd.DataFrame({"x": values, "id": np.arange(len(values)).astype(str)})
    back = pd.read_csv(io.BytesIO(csv_bytes(frame)), converters={"x": float})
    assert np.array_equal(back["x"], values)
    assert np.array_equal(back["id"], np.arange(len(values)))


@given(st.lists(st.tuples(*[st.text("a1\"',;\t\r\n 北=-", max_size=5)] * 2), min_size=1, max_size=6))
def test_text_comes_back_as_typed_or_with_one_apostrophe(rows):
    for row, back in zip(rows, cells(pd.DataFrame(rows))[1:], strict=True):
        for text, found in zip(row, back, strict=True):
            assert found == text or (found == "'" + text and text.lstrip()[0] in "=-")
            assert not found.startswith("=")
