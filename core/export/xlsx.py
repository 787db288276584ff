"""Frames as the sheets of an Excel workbook, in which text is always text and never a formula.

XlsxWriter lays out the workbook and its headers. It would take minutes over a million rows, one cell at a
time, so the rows' XML is made here, a column at a time, and spliced in.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_range

from ..compute import Progress, silent
from ..errors import InputError
from .cells import as_arrow, as_text, batches, characters, holds_any, is_numeric, joined

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_MOST_DIGITS = 15  # Excel rounds beyond this
_PLAIN_NUMBER = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$"
# Excel writes what XML cannot hold as _x001F_, so text of that very form needs escaping too.
_NOT_IN_XML = r"[\x00-\x08\x0b-\x1f" + "\ufffe\uffff]"
_UNWRITABLE = _NOT_IN_XML + "|_x[0-9A-Fa-f]{4}"
_ESCAPED = re.compile(_NOT_IN_XML + "|_(?=x[0-9A-Fa-f]{4})")
_SIGNS_OF_UNWRITABLE = bytes([*range(9), *range(11, 32)]) + b"_\xef"


@dataclass(frozen=True, eq=False)
class Sheet:
    frame: pd.DataFrame
    values: Mapping[int, pd.Series] = field(default_factory=dict)
    """By position, the numbers that a column of text was read as. Where Excel can show the whole column
    exactly as typed, its cells are numbers, so that they add up."""


def check_fits(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"An Excel sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this table has "
            f"{rows:,} and {columns:,}. Use the CSV instead."
        )


def xlsx_bytes(sheets: Mapping[str, Sheet], progress: Progress = silent) -> bytes:
    for sheet in sheets.values():
        _check(sheet.frame)
    outline, styles = _outline(sheets)
    parts = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets.values(), 1)}
    file = io.BytesIO()
    with outline, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in outline.namelist():
            xml = outline.read(name)
            if name not in parts:
                book.writestr(name, xml)
                continue
            with book.open(name, "w", force_zip64=_may_pass_2_gb(parts[name].frame)) as part:
                part.write(_up_to_header(xml, *parts[name].frame.shape))
                for rows in _rows(parts[name], styles, progress):
                    part.write(rows)
                part.write(xml[xml.index(b"</sheetData>") :])
    return file.getvalue()


def _up_to_header(xml: bytes, rows: int, columns: int) -> bytes:
    size = f'<dimension ref="{xl_range(0, 0, rows, columns - 1)}"/>'.encode()
    return re.sub(rb"<dimension [^>]*>", size, xml[: xml.index(b"</row>") + len(b"</row>")])


def _check(frame: pd.DataFrame) -> None:
    check_fits(*frame.shape)
    for name, column in frame.items():
        longest = (
            0 if column.dtype.kind in "iuf" else pc.max(pc.utf8_length(as_text(as_arrow(column)))).as_py()
        )
        if max(longest or 0, len(str(name))) > MOST_CHARACTERS:
            raise InputError(
                f"A cell of the column {str(name)[:60]!r} is longer than the {MOST_CHARACTERS:,} characters "
                "that Excel allows. Use the CSV instead."
            )


def _may_pass_2_gb(frame: pd.DataFrame) -> bool:
    return 60 * frame.size + 5 * int(frame.memory_usage(deep=True).sum()) > zipfile.ZIP64_LIMIT


def _outline(sheets: Mapping[str, Sheet]) -> tuple[zipfile.ZipFile, pa.Array]:
    """The workbook without its rows, and the numbers of the styles that show 0, 1, 2, ... decimals."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#F2F4F9", "num_format": "@"})
        decimals = [book.add_format({"num_format": f"{0:.{places}f}"}) for places in range(_MOST_DIGITS)]
        for title, sheet in sheets.items():
            page, (rows, columns) = book.add_worksheet(title), sheet.frame.shape
            for place, (name, column) in enumerate(sheet.frame.head(50).items()):
                page.write_string(0, place, str(name), header)
                shown = [] if column.dtype.kind in "iuf" else column.dropna().tolist()
                page.set_column(place, place, np.clip(max(len(str(x)) for x in [name, *shown]) + 4, 12, 70))
            page.freeze_panes(1, 0)
            page.autofilter(0, 0, rows, columns - 1)
            page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            # Only styles in use reach the file, so these rows stand in until the real ones replace them.
            for places, style in enumerate(decimals):
                page.set_row(places + 1, None, style)
    return zipfile.ZipFile(file), as_text(pa.array([style.xf_index for style in decimals]))


def _rows(sheet: Sheet, styles: pa.Array, progress: Progress) -> Iterator[memoryview]:
    columns = [as_arrow(column) for _, column in sheet.frame.items()]
    numbers = {place: _shown_as_typed(columns[place], values) for place, values in sheet.values.items()}
    done = 0
    for batch in batches(columns):
        count = len(batch[0])
        cells = []
        for place, column in enumerate(batch):
            if is_numeric(column):
                cells.append(_number_cells(column))
            elif (is_number := numbers.get(place)) is None:
                cells.append(_text_cells(as_text(column)))
            else:
                cells.append(_typed_cells(as_text(column), is_number.slice(done, count), styles))
        row_numbers = as_text(pa.array(np.arange(done + 2, done + count + 2)))
        yield characters(joined('<row r="', row_numbers, '">', *cells, "</row>"))
        done += count
        progress(done / len(sheet.frame), "Writing the workbook")


def _shown_as_typed(typed: pa.Array, values: pd.Series) -> pa.Array | None:
    """Which cells hold a number, or None if any number would change. A mixed column would add up wrongly."""
    known = values.notna().to_numpy()
    text = as_text(typed).filter(known)
    if pc.match_substring_regex(text, _PLAIN_NUMBER).false_count or not len(text):
        return None
    digits = pc.binary_length(text).to_numpy() - pc.count_substring(text, ".").to_numpy()
    exact = np.allclose(text.cast(pa.float64()), values[known].to_numpy(float), rtol=1e-14, atol=0)
    return pa.array(known) if exact and digits.max() <= _MOST_DIGITS else None


def _typed_cells(text: pa.Array, is_number: pa.Array, styles: pa.Array) -> pa.Array:
    point, length = pc.find_substring(text, ".").to_numpy(), pc.binary_length(text).to_numpy()
    places = np.where(point < 0, 0, length - point - 1).clip(max=_MOST_DIGITS - 1)
    cells = joined('<c s="', styles.take(places), '"><v>', text, "</v></c>")
    return pc.if_else(is_number, cells, _text_cells(text)) if is_number.false_count else cells


def _number_cells(numbers: pa.Array) -> pa.Array:
    text = as_text(numbers)
    finite = pc.fill_null(pc.is_finite(numbers), False)
    cells = joined("<c><v>", text, "</v></c>")
    return pc.if_else(finite, cells, _text_cells(text)) if finite.false_count else cells


def _text_cells(text: pa.Array) -> pa.Array:
    if (
        holds_any(text, _SIGNS_OF_UNWRITABLE)
        and (odd := pc.match_substring_regex(text, _UNWRITABLE)).true_count
    ):
        mended = [
            _ESCAPED.sub(lambda m: f"_x{ord(m[0]):04X}_", cell) for cell in text.filter(odd).to_pylist()
        ]
        text = pc.replace_with_mask(text, odd, pa.array(mended, text.type))
    for mark, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        if holds_any(text, mark.encode()):
            text = pc.replace_substring(text, mark, entity)
    cells = joined('<c t="inlineStr"><is><t xml:space="preserve">', text, "</t></is></c>")
    return pc.if_else(pc.equal(text, ""), pa.scalar("<c/>", text.type), cells)
