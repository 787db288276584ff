import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook

from core import InputError
from core.export.xlsx import Sheet, xlsx_bytes
from core.tables.formats.frames import series_cells


def opened(frame):
    return openpyxl.load_workbook(io.BytesIO(xlsx_bytes({"Rows": Sheet(frame)})))["Rows"]


def test_text_is_text_whatever_it_looks_like():
    texts = [
        "=1+1",
        "{=A1}",
        "<b>&amp;",
        "北京",
        "02134",
        "900000000000000011",
        " pad ",
        "a\nb",
        "https://a.b",
    ]
    cells = [cell for (cell,) in opened(pd.DataFrame({"=A1": texts}))]
    assert [cell.value for cell in cells] == ["=A1", *texts]
    assert {cell.data_type for cell in cells} == {"s"}
    assert not any(cell.hyperlink for cell in cells)


def test_blanks_keep_their_place():
    frame = pd.DataFrame({"a": [None, "x"], "b": [np.nan, np.inf], "c": [0.1, -2]})
    assert list(opened(frame).values) == [("a", "b", "c"), (None, None, 0.1), ("x", "inf", -2)]


def test_a_sheet_states_its_true_size():
    data = xlsx_bytes({"Rows": Sheet(pd.DataFrame(np.ones((2, 3))))})
    assert openpyxl.load_workbook(io.BytesIO(data), read_only=True)["Rows"].calculate_dimension() == "A1:C3"


def test_a_long_sheet_and_an_empty_one():
    count = 260_000
    frame = pd.DataFrame({"n": np.arange(count), "typed": np.arange(count).astype(str)})
    data = xlsx_bytes({"Long": Sheet(frame, {1: series_cells(frame["n"])}), "Empty": Sheet(frame.head(0))})
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    assert book.get_sheet_by_name("Long", load_merged_cells=False).to_python()[1:] == [
        [n, n] for n in range(count)
    ]
    assert book.get_sheet_by_name("Empty", load_merged_cells=False).to_python() == [["n", "typed"]]


@pytest.mark.parametrize(
    "frame", [pd.DataFrame({"a": np.zeros(1_048_576)}), pd.DataFrame({"a": ["x" * 32_768]})]
)
def test_what_excel_would_cut_short_is_refused(frame):
    with pytest.raises(InputError, match="Use the CSV"):
        xlsx_bytes({"Rows": Sheet(frame)})


@settings(max_examples=25)
@given(st.lists(st.text(min_size=1) | st.sampled_from(["_x0041_", "a\r\nb", "\x00\uffff"]), min_size=1))
def test_any_text_comes_back(texts):
    assert [unescape(cell.value) for cell in opened(pd.DataFrame({"a": texts}))["A"][1:]] == texts
