"""Weka's ARFF. Its rows are read as CSV, since SciPy's reader takes no strings or sparse rows."""

import csv
import re
from collections.abc import Iterator

from ...errors import InputError
from ..grid import Cells, Grid
from .containers import Container, parsing
from .delimited import columns_of
from .text import to_utf8

_ATTRIBUTE = re.compile(r"""(?i)@attribute\s+(?:'((?:\\.|[^'])*)'|"([^"]*)"|([^\s{]+))\s*(.*)""")


def open_file(data: bytes, encoding: str | None) -> Container:
    text, encoding = to_utf8(data, encoding)
    with parsing("ARFF"):
        lines = (line for line in map(str.strip, text.decode().split("\n")) if line and line[0] != "%")
        names, types = [], []
        for line in lines:
            if line.lower().startswith("@data"):
                break
            if found := _ATTRIBUTE.match(line):
                names.append((found[1] or found[2] or found[3] or "").replace("\\", ""))
                types.append(found[4])
        columns = [Cells(column) for column in columns_of(_rows(lines, types), len(types) or 1)]
    if not columns:
        raise InputError("The file has no rows under @data. Choose one with data in it.")
    categories = [place for place, kind in enumerate(types) if kind.startswith("{")]
    grid = Grid(columns, "an ARFF file", names=names, roles=dict.fromkeys(categories, "category"))
    return Container(lambda _: grid, encoding=encoding)


def _rows(lines: Iterator[str], types: list[str]) -> Iterator[list[str]]:
    # What a sparse row leaves out is 0, or a category's first value.
    defaults = [_fields(kind.strip("{} "))[0] if kind.startswith("{") else "0" for kind in types]
    for number, line in enumerate(lines, 1):
        if line.startswith("{"):
            row = defaults.copy()
            for place, value in re.findall(r"""(\d+)\s+('[^']*'|"[^"]*"|[^,}]+)""", line):
                row[int(place)] = value.strip().strip("'\"")
        else:
            row = _fields(line)
        if len(row) < len(types) or any(extra and extra[0] != "{" for extra in row[len(types) :]):
            raise InputError(
                f"Row {number:,} of the data has {len(row):,} values for {len(types):,} attributes."
            )
        yield row[: len(types)]


def _fields(line: str) -> list[str]:
    quote = next(iter(re.findall("['\"]", line)), "'")
    separator = "," if "," in line else "\t" if "\t" in line else " "
    row = next(
        csv.reader([line], delimiter=separator, quotechar=quote, escapechar="\\", skipinitialspace=True)
    )
    return [cell.strip() for cell in row]
