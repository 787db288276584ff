"""Excel's xlsx, xlsm and xlsb.

Calamine reads the values. It gives no number formats, hidden rows or formulas, and holds the whole rectangle
out to the farthest cell, so the sheet's XML is surveyed first.
"""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass, replace
from itertools import chain, islice
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlrd.formatting import std_format_strings

from ...arrays import Bools, Ints
from ...errors import InputError
from ...words import plural
from ..grid import Cells, Grid, Span, end_to_end
from ..limits import check_shape
from ..values.stored import Meaning, meaning_of
from .containers import Container, parsing
from .sheets import address, sheet_grid, stray_note, strays, typed_cells

_BYTES_AT_A_TIME, _CELLS_AT_A_TIME = 1 << 23, 200_000
_TIMES = (Meaning.DATE, Meaning.TIME, Meaning.DURATION)


@dataclass(frozen=True, eq=False)
class _Survey:
    """Of the cells that hold a value or a formula."""

    starts: Ints
    rows: Ints
    columns: Ints
    styles: Ints
    has_value: Bools
    has_formula: Bools
    is_zero: Bools
    hidden_rows: Ints


def open_workbook(data: bytes, archive: zipfile.ZipFile) -> Container:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    listed.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)

    def grid(name: str) -> Grid:
        with parsing("a workbook"):
            if "xl/workbook.xml" not in archive.namelist():  # xlsb
                return sheet_grid(f"the sheet “{name}”", *_values(book, name))
            return _grid(book, archive, name)

    return Container(grid, tuple(sheet.name for sheet in listed))


def _grid(book: CalamineWorkbook, archive: zipfile.ZipFile, name: str) -> Grid:
    path = _sheet_path(archive, name)
    xml = archive.read(path)
    if prefix := re.search(rb"<(\w+:)worksheet\b", xml[:2000]):
        xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
    found = _survey(xml)
    merged = re.findall(rb'<mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"', xml[xml.rfind(b"</sheetData>") :])
    spans = [
        Span(int(top) - 1, _place(left), int(bottom) - 1, _place(right))
        for left, top, right, bottom in merged
    ]
    stray = strays(found.rows, found.columns)
    if stray.any():
        book = _without_cells(archive, path, xml, found.starts[stray])
    del xml
    if len(found.rows):
        _check_extent(name, found.rows[~stray], found.columns[~stray])
    cells, rows, columns = _values(book, name)
    cells = _formatted(cells, rows, columns, found, _formats(archive))
    notes = [stray_note(found.rows[stray], found.columns[stray]), _formula_note(found)]
    return sheet_grid(f"the sheet “{name}”", cells, rows, columns, spans, found.hidden_rows.tolist(), notes)


def _check_extent(name: str, rows: Ints, columns: Ints) -> None:
    try:
        check_shape(int(np.ptp(rows)) + 1, int(np.ptp(columns)) + 1)
    except InputError as refusal:
        corner = address(int(rows.max()), int(columns.max()))
        raise InputError(f"The sheet “{name}” has cells as far as {corner}. {refusal}") from None


def _values(book: CalamineWorkbook, name: str) -> tuple[Cells, Ints, Ints]:
    """The sheet's rectangle row by row, with each cell's row and column."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None or not sheet.height:
        return typed_cells([]), np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64)
    check_shape(sheet.height, sheet.width)
    lines, parts = islice(sheet.iter_rows(), sheet.start[0], None), []
    while batch := list(chain.from_iterable(islice(lines, _CELLS_AT_A_TIME // sheet.width + 1))):
        parts.append(typed_cells(batch))
    rows, columns = np.divmod(np.arange(sheet.height * sheet.width), sheet.width)
    return end_to_end(parts), rows + sheet.start[0], columns + sheet.start[1]


def _formatted(cells: Cells, rows: Ints, columns: Ints, found: _Survey, formats: list[str]) -> Cells:
    """With the workbook's own formats, but where Calamine has read a date that the format does not show."""
    if not len(cells) or not formats:
        return cells
    inside = (found.rows >= rows[0]) & (found.rows <= rows[-1]) & (found.styles < len(formats))
    inside &= (found.columns >= columns[0]) & (found.columns <= columns[-1])
    places = ((found.rows - rows[0]) * (columns[-1] - columns[0] + 1) + found.columns - columns[0])[inside]
    known = {code: place for place, code in enumerate(dict.fromkeys([*cells.formats, *formats]))}
    own = np.array([known[code] for code in formats])[found.styles[inside]]
    shows_time = np.array([meaning_of(code) in _TIMES for code in known])
    styles = cells.each_style.copy()
    styles[places] = np.where(shows_time[styles[places]] & ~shows_time[own], styles[places], own)
    return replace(cells, styles=styles, formats=tuple(known))


def _formula_note(found: _Survey) -> str:
    empty = found.has_formula & ~found.has_value
    advice = "Open the workbook in a spreadsheet program, recalculate it and save it again."
    if empty.any():
        first = address(found.rows[empty][0], found.columns[empty][0])
        return (
            f"{plural(int(empty.sum()), 'formula was', 'formulas were')} saved with no "
            f"value, starting at {first}. "
            f"Such a cell is blank here. {advice}"
        )
    if found.has_formula.sum() > 2 and found.is_zero[found.has_formula].all():
        return f"Every formula was saved with the value 0, so they may never have been worked out. {advice}"
    return ""


def _sheet_path(archive: zipfile.ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(found.attrib["Target"] for found in links if found.get("Id") == link)
    path = posixpath.normpath(posixpath.join("/xl", target))[1:].lower()
    return next(part for part in archive.namelist() if part.lower().replace("\\", "/") == path)


def _formats(archive: zipfile.ZipFile) -> list[str]:
    """The number format of each style."""
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {int(code.attrib["numFmtId"]): code.get("formatCode") for code in styles.iterfind("{*}numFmts/*")}
    codes = std_format_strings | own
    return [
        codes.get(int(style.get("numFmtId", 0))) or "General" for style in styles.iterfind("{*}cellXfs/*")
    ]


def _place(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _survey(xml: bytes) -> _Survey:
    parts, start, row = list[tuple](), 0, -1
    while not parts or start < len(xml):
        stop = xml.find(b"<row", start + _BYTES_AT_A_TIME) % (len(xml) + 1)
        *part, row = _survey_rows(np.frombuffer(xml[start:stop] + b"    ", np.uint8), row)
        parts.append((part[0] + start, *part[1:]))
        start = stop
    return _Survey(*(np.concatenate(pieces) for pieces in zip(*parts, strict=True)))


def _survey_rows(xml: np.ndarray, row_before: int) -> tuple:
    """The fields of a _Survey for whole rows of XML, then the last row's number."""
    tags = np.flatnonzero(xml == ord("<"))

    def spelled(text: bytes) -> Bools:
        found = xml[tags + 1] == text[0]
        for step, letter in enumerate(text[1:], 2):
            found[found] = xml[tags[found] + step] == letter
        return found

    is_row = spelled(b"row ") | spelled(b"row>") | spelled(b"row/")
    opens = is_row | spelled(b"c ") | spelled(b"c>") | spelled(b"c/")
    starts, is_row, owner = tags[opens], is_row[opens], np.cumsum(opens) - 1
    offsets = pa.py_buffer(np.append(starts, len(xml)))
    elements = pa.Array.from_buffers(pa.large_binary(), len(starts), [None, offsets, pa.py_buffer(xml)])

    def holding(*spellings: bytes) -> Bools:
        found = np.zeros(len(starts) + 1, dtype=bool)
        for text in spellings:
            found[owner[spelled(text)]] = True
        return found[:-1]

    def attribute(name: bytes) -> tuple[Ints, Ints]:
        """Its letters in base 26 and its digits in base 10; 0 for what is not there."""
        found = np.flatnonzero(xml[1:-3] == name[0]) + 1
        for step, letter in ((-1, b" "), (1, b"="), (2, b'"')):
            found = found[xml[found + step] == letter[0]]
        tags_of = np.searchsorted(tags, found) - 1
        found, holders = found[opens[tags_of]] + 3, owner[tags_of[opens[tags_of]]]
        numbers = np.zeros((2, len(starts)), dtype=np.int64)
        for number, (first, base, least) in zip(numbers, ((65, 26, 1), (48, 10, 0)), strict=True):
            going = np.arange(len(found))
            for _ in range(7 - 4 * least):
                going = going[xml[found[going]] - np.uint8(first) < base]
                number[holders[going]] = number[holders[going]] * base + xml[found[going]] - first + least
                found[going] += 1
        return numbers[0], numbers[1]

    # A row or a cell with no address follows the one before it.
    (letters, digits), steps = attribute(b"r"), np.arange(len(starts))
    counted = np.cumsum(is_row)
    numbered = np.maximum.accumulate(np.where(is_row & (digits > 0), steps, -1))
    rows = np.where(numbered >= 0, digits[numbered] - 1 + counted - counted[numbered], row_before + counted)
    lettered = np.maximum.accumulate(np.where(is_row | (letters > 0), steps, 0))
    columns = letters[lettered] - 1 + steps - lettered
    has_formula, has_value = holding(b"f>", b"f ", b"f/"), holding(b"v>", b"v ", b"is>")
    if len(unsure := np.flatnonzero(has_formula)):  # an empty value is a value only if it is text
        has_value[unsure] = pc.match_substring_regex(
            elements.take(unsure), r'<v[^>/]*>[^<]|<is>|t="str"[^>]*>.*<v'
        )
    hidden = pc.match_substring_regex(elements.filter(is_row), r'^[^>]* hidden="(1|true)"')
    kept = (has_value | has_formula) & ~is_row
    facts = starts, rows, columns, attribute(b"s")[1], has_value, has_formula, holding(b"v>0<")
    return (
        *(fact[kept] for fact in facts),
        rows[is_row][np.asarray(hidden)],
        rows[-1] if len(rows) else row_before,
    )


def _without_cells(archive: zipfile.ZipFile, path: str, xml: bytes, starts: Ints) -> CalamineWorkbook:
    ends = [0, *(xml.index(b"</c>", start) + len(b"</c>") for start in starts.tolist())]
    kept = b"".join(xml[end:start] for end, start in zip(ends, [*starts.tolist(), len(xml)], strict=True))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for part in archive.namelist():
            copy.writestr(
                part,
                re.sub(rb"<dimension [^>]*>", b"", kept, count=1) if part == path else archive.read(part),
            )
    return CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))
