"""A spreadsheet that does not know a file's separator puts each whole line in one cell. This undoes that."""

import re

from ..grid import Grid, Texts
from .delimited import delimited_grid, header_separator

_MOST_ROWS_JUDGED, _MOST_BYTES_JUDGED = 100, 100_000


def unwrapped_text(text: bytes) -> bytes:
    """Saved again as text, such lines stand in quotation marks or before empty cells."""
    head = text[:_MOST_BYTES_JUDGED].splitlines()
    end = next((line[-1:] for line in head if line), b"")
    if end not in (b'"', b";", b",", b"\t"):
        return text
    outer = b";" if end == b'"' else end
    wrapped = re.compile(rb'(?:"((?:[^"]|"")*+)"|([^"%b]*+))%b*' % (outer, outer))

    def insides(lines: list[bytes]) -> bytes:
        """Empty unless every line is wrapped."""
        found = [match for line in lines if (match := wrapped.fullmatch(line))]
        cells = ((match[1] or match[2] or b"").replace(b'""', b'"') + b"\n" for match in found)
        return b"".join(cells) if len(found) == len(lines) else b""

    return (header_separator(insides(head[:-1])) and insides(text.splitlines())) or text


def unwrapped_sheet(grid: Grid, decimal: str | None) -> Grid:
    if len(grid.columns) != 1 or grid.names is not None:
        return grid
    cells = grid.columns[0].texts
    separator = header_separator(_lines(cells[:_MOST_ROWS_JUDGED]))
    return delimited_grid(_lines(cells), separator, decimal, "one column of") if separator else grid


def _lines(cells: Texts) -> bytes:
    return "".join(f"{cell}\n" for cell in cells.fill_null("").to_pylist()).encode()
