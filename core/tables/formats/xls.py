"""Excel's old binary format, through xlrd, which gives number formats too."""

import io

import xlrd

from ...errors import InputError
from ..grid import Grid, Span
from ..values.stored import DATE_FORMAT, Meaning, meaning_of
from .containers import PROTECTED, Container, parsing
from .sheets import placed_grid

_DAYS_TO_1904 = 1462


def open_file(data: bytes, encoding: str | None) -> Container:
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(PROTECTED)
    with parsing("a workbook"):
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
        formats = [
            getattr(book.format_map.get(style.format_key), "format_str", None) for style in book.xf_list
        ]

    def grid(name: str) -> Grid:
        with parsing("a workbook"):
            sheet, cells = book.sheet_by_name(name), []
            for row in range(sheet.nrows):
                for column, cell in enumerate(sheet.row(row)):
                    if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK, xlrd.XL_CELL_ERROR):
                        continue
                    is_date = cell.ctype == xlrd.XL_CELL_DATE
                    value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
                    code = formats[cell.xf_index] or (DATE_FORMAT if is_date else "General")
                    if is_date and book.datemode and meaning_of(code) is Meaning.DATE:
                        value += _DAYS_TO_1904
                    cells.append((row, column, value, code))
            spans = [
                Span(top, left, bottom - 1, right - 1) for top, bottom, left, right in sheet.merged_cells
            ]
            hidden = [row for row, about in sheet.rowinfo_map.items() if about.hidden]
            return placed_grid(f"the sheet “{name}”", cells, spans, hidden)

    return Container(
        grid, tuple(sheet.name for sheet in sorted(book.sheets(), key=lambda sheet: sheet.visibility))
    )
