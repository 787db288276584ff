"""A file, as its owner saved it, into a Table."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import AmbiguousFile, InputError
from .building import build_table
from .formats.containers import Container, open_container
from .formats.delimited import delimited_grid, find_separator
from .formats.one_column import unwrapped_sheet, unwrapped_text
from .formats.text import describe, to_utf8
from .limits import check_file_size
from .matrix import read_matrix, sheet_cuts, text_cuts
from .table import ReadOptions, Table

_ENOUGH_VALUES = 10


def read_table(path: str | PathLike[str], **options: Any) -> Table:
    """Read a table in any format that docs/files.md lists. `options` are the fields of ReadOptions."""
    file = Path(path)
    try:
        check_file_size(file.stat().st_size)
        data = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    return read_bytes(data, file.name, ReadOptions(**options))


def read_bytes(data: bytes, name: str, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    check_file_size(len(data))
    opened = open_container(data, options.encoding)
    if isinstance(opened, Container):
        return _from_container(opened, name, replace(options, encoding=opened.encoding, separator=None))
    if not re.search(rb'[^\s,;|"]', opened):
        raise InputError("The file is empty. Choose one with a header and at least one row.")
    text, encoding = to_utf8(opened, options.encoding)
    text, options = unwrapped_text(text), replace(options, encoding=encoding)
    if matrix := read_matrix(text_cuts(text, options), name, options):
        return matrix
    separator = options.separator or find_separator(text)
    grid = delimited_grid(text, separator, options.decimal, describe(encoding))
    del text, opened
    return build_table(grid, name, replace(options, separator=separator))


def _from_container(container: Container, name: str, options: ReadOptions) -> Table:
    """Unless a sheet is named: the first that holds something to cluster, not a cover or notes."""
    sheets = container.sheets
    if options.sheet and sheets and options.sheet not in sheets:
        raise InputError(f"The workbook has no sheet “{options.sheet}”. Its sheets are: {', '.join(sheets)}.")
    tables, errors = list[Table](), list[InputError]()
    for sheet in [options.sheet] if options.sheet and sheets else sheets or [""]:
        # A sheet that is damaged or too large may well be the data, so no other stands in for it.
        grid = unwrapped_sheet(container.grid(sheet), options.decimal)
        found = replace(options, sheet=sheet or None)
        try:
            table = read_matrix(sheet_cuts(grid, options), name, found) or build_table(grid, name, found)
        except AmbiguousFile:
            raise
        except InputError as error:
            errors.append(error)
            continue
        tables.append(replace(table, sheets=sheets))
        if _size(table) >= _ENOUGH_VALUES:
            break
    if not tables:
        raise errors[0]
    return max(tables, key=lambda table: (_size(table), table.frame.size))


def _size(table: Table) -> int:
    return len(table.features) * len(table.frame)
