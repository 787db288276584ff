"""OpenDocument spreadsheets, whose cells state their own types."""

import re
import zipfile
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from ..grid import Span
from ..limits import check_shape
from ..values.numbers import format_like, tidy_cell
from ..values.stored import DATE_FORMAT, DURATION_FORMAT, MOMENT_FORMAT, TIME_FORMAT, as_days
from .containers import Container, not_a_table
from .sheets import placed_grid

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("table", "office", "text")
)


@dataclass
class _Sheet:
    cells: list[tuple[int, int, Any, str]] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    hidden: list[int] = field(default_factory=list)
    height: int = 0


def open_spreadsheet(archive: zipfile.ZipFile) -> Container:
    sheets, sheet = {}, _Sheet()
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_TABLE}table-row":
            _add_row(sheet, element)
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")], sheet = sheet, _Sheet()
    if not sheets:
        raise not_a_table("a document")
    return Container(
        lambda name: placed_grid(
            f"the sheet “{name}”", sheets[name].cells, sheets[name].spans, sheets[name].hidden
        ),
        tuple(sheets),
    )


def _add_row(sheet: _Sheet, row: ElementTree.Element) -> None:
    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_TABLE}number-{what}", 1))

    rows, column = range(sheet.height, sheet.height + count(row, "rows-repeated")), 0
    sheet.height = rows.stop
    for cell in row:
        columns = range(column, column := column + count(cell, "columns-repeated"))
        value, code = _value(cell)
        if value == "":
            continue
        check_shape(rows.stop, columns.stop, len(sheet.cells) + len(rows) * len(columns))
        sheet.cells += [(down, across, value, code) for down in rows for across in columns]
        if (size := (count(cell, "rows-spanned"), count(cell, "columns-spanned"))) != (1, 1):
            sheet.spans.append(Span(rows[0], columns[0], rows[0] + size[0] - 1, columns[0] + size[1] - 1))
    if row.get(f"{_TABLE}visibility", "visible") != "visible" and sheet.cells and sheet.cells[-1][0] in rows:
        sheet.hidden += rows


def _value(cell: ElementTree.Element) -> tuple[Any, str]:
    """With a number format that shows it as the file does."""
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "float":
        return float(cell.attrib[f"{_OFFICE}value"]), "General"
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " " * min(int(space.get(f"{_TEXT}c", 1)), 100)
    text = "\n".join("".join(line.itertext()) for line in cell.iterfind(f"{_TEXT}p"))
    if kind in ("percentage", "currency"):
        code = format_like(tidy_cell(text), ".") or "General"
        code = "0%" if kind == "percentage" and "%" not in code else code
        return float(cell.attrib[f"{_OFFICE}value"]), code
    if kind == "date":
        days = float(as_days(np.array([cell.attrib[f"{_OFFICE}date-value"][:23]], "datetime64[ms]"))[0])
        return days, MOMENT_FORMAT if days % 1 else DATE_FORMAT
    if kind == "time":
        days = pd.Timedelta(cell.attrib[f"{_OFFICE}time-value"]) / pd.Timedelta(days=1)
        return days, TIME_FORMAT if 0 <= days < 1 and re.match(r"\d\d:|.*[AP]M|$", text) else DURATION_FORMAT
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value") == "true", "General"
    return text or cell.get(f"{_OFFICE}string-value", ""), "General"
