"""Frames as the sheets of an Excel workbook, in which text is always text and never a formula.

XlsxWriter lays out the workbook and its headers. It would take minutes over a million rows, one cell at a
time, so the rows' XML is made here, a column at a time, and spliced in.
"""

import io
import re
import zipfile
from collections import Counter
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
from ..tables.grid import Cells
from ..tables.values.stored import DURATION_FORMAT, MOMENT_FORMAT, TIME_FORMAT, Meaning, meaning_of
from .cells import as_arrow, as_text, batches, characters, holds_any, is_numeric, joined

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_MOST_FORMATS = 180  # Excel refuses a workbook with many more
_PLAIN_FORMATS = {
    Meaning.NUMBER: "General",
    Meaning.PERCENT: "0.00%",
    Meaning.DATE: MOMENT_FORMAT,
    Meaning.TIME: TIME_FORMAT,
    Meaning.DURATION: DURATION_FORMAT,
}
# Excel writes what XML cannot hold as _x001F_, so text of that very form needs escaping too.
_NOT_IN_XML = r"[\x00-\x08\x0b-\x1f" + "\ufffe\uffff]"
_UNWRITABLE = _NOT_IN_XML + "|_x[0-9A-Fa-f]{4}"
_ESCAPED = re.compile(_NOT_IN_XML + "|_(?=x[0-9A-Fa-f]{4})")
_SIGNS_OF_UNWRITABLE = bytes([*range(9), *range(11, 32)]) + b"_\xef"


@dataclass(frozen=True, eq=False)
class Sheet:
    frame: pd.DataFrame
    stored: Mapping[int, Cells] = field(default_factory=dict)
    """By a column's place, the numbers and dates to write in place of its text, each with its format."""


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


def _outline(sheets: Mapping[str, Sheet]) -> tuple[zipfile.ZipFile, dict[str, int]]:
    """The workbook without its rows, and the number of the style for each number format."""
    used: Counter[str] = Counter()
    for cells in (cells for sheet in sheets.values() for cells in sheet.stored.values()):
        counts = np.bincount(cells.each_style, minlength=len(cells.formats)).tolist()
        for code, count in zip(cells.formats, counts, strict=True):
            used[code] += count
    codes = [*_PLAIN_FORMATS.values(), *(code for code, count in used.most_common(_MOST_FORMATS) if count)]
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#F2F4F9", "num_format": "@"})
        styles = {code: book.add_format({"num_format": code}) for code in dict.fromkeys(codes)}
        for title, sheet in sheets.items():
            page, (rows, columns) = book.add_worksheet(title), sheet.frame.shape
            for place, (name, column) in enumerate(sheet.frame.head(50).items()):
                page.write_string(0, place, str(name), header)
                shown = [] if column.dtype.kind in "iuf" else column.dropna().tolist()
                if place in sheet.stored and sheet.stored[place].storing(Meaning.DATE).any():
                    shown.append(MOMENT_FORMAT)  # a date that does not fit shows as ###
                page.set_column(place, place, np.clip(max(len(str(x)) for x in [name, *shown]) + 4, 12, 70))
            page.freeze_panes(1, 0)
            page.autofilter(0, 0, rows, columns - 1)
            page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            # Only styles in use reach the file, so these rows stand in until the real ones replace them.
            for row, style in enumerate(styles.values(), 1):
                page.set_row(row, None, style)
    return zipfile.ZipFile(file), {code: style.xf_index or 0 for code, style in styles.items()}


def _rows(sheet: Sheet, styles: dict[str, int], progress: Progress) -> Iterator[memoryview]:
    columns = [as_arrow(column) for _, column in sheet.frame.items()]
    done = 0
    for batch in batches(columns):
        count = len(batch[0])
        cells = []
        for place, column in enumerate(batch):
            if place in sheet.stored:
                cells.append(
                    _stored_cells(
                        as_text(column), sheet.stored[place].take(slice(done, done + count)), styles
                    )
                )
            else:
                cells.append(_number_cells(column) if is_numeric(column) else _text_cells(as_text(column)))
        row_numbers = as_text(pa.array(np.arange(done + 2, done + count + 2)))
        yield characters(joined('<row r="', row_numbers, '">', *cells, "</row>"))
        done += count
        progress(done / len(sheet.frame), "Writing the workbook")


def _stored_cells(text: pa.Array, cells: Cells, styles: dict[str, int]) -> pa.Array:
    found = [styles.get(code, styles[_PLAIN_FORMATS[meaning_of(code)]]) for code in cells.formats]
    openings = pa.array([f'<c s="{style}"><v>' for style in found], text.type).take(cells.each_style)
    numbers = pa.array(cells.stored)
    written, is_number = joined(openings, as_text(numbers), "</v></c>"), pc.is_finite(numbers)
    return pc.if_else(is_number, written, _text_cells(text)) if is_number.false_count else written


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
