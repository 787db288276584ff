"""Finding the table in a grid: under titles, above footnotes and other tables, and among headings."""

import re
from dataclasses import dataclass, field
from statistics import median

import numpy as np
import pyarrow.compute as pc

from ...arrays import Ints
from ...errors import InputError
from ..column_names import unique_names
from ..grid import Cells, Grid, after_gaps
from ..roles import Role
from ..values.dates import is_date
from .ending import (
    find_next_header,
    header_further_down,
    is_like_the_rows,
    says_the_same,
    table_beside,
    table_end,
    unused_rows,
)
from .header import Header, below_comments, find_header, is_title, joined_names, main_line, whole_line
from .lines import (
    Line,
    filled_rows,
    numeric_columns,
    read_lines,
    rows_without_numbers,
)
from .overlong import shifted_lines
from .reasons import LeftOut

_MOST_ROWS_READ, _MOST_CELLS_READ, _MOST_COLUMNS_READ = 80, 20_000, 200
_MOST_ODD_CELLS, _MOST_TABLES = 200_000, 8
_RULE = re.compile(r"[-=_+|: ]{10,}")


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    columns: list[int]
    rows: Ints
    """The grid's rows that hold data, as far as their shape can tell."""
    header_row: int | None
    """Where the header starts, counting from 1; 0 if there is none, and None if the format has its own."""
    left_out: dict[int, LeftOut] = field(default_factory=dict)
    """By the grid's row."""
    header_lines: list[list[str]] = field(default_factory=list)
    """Of a header of several lines, each line's own names."""
    descriptions: dict[int, str] = field(default_factory=dict)
    roles: dict[int, Role] = field(default_factory=dict)
    other_header: int | None = None
    """The line of another table's header, counting from 1."""
    beside: list[int] = field(default_factory=list)
    """The columns of a shorter table to the right."""


@dataclass(frozen=True, eq=False)
class _Found:
    header: Header
    body: Ints
    top: list[Line]
    numeric: list[int]
    odd: list[Line]
    """The body's lines with no number in them."""
    next_header: int | None

    @property
    def width(self) -> float:
        return median(line.filled for line in self.top)


def find_layout(grid: Grid, header_row: int | None, data_rows: frozenset[int]) -> Layout:
    """`data_rows` are never taken into the column names."""
    if grid.names is not None:
        if not grid.height:
            raise InputError("The table has no rows or no columns.")
        places = list(range(len(grid.names)))
        return Layout(unique_names(grid.names), places, np.arange(grid.height), None)
    # The ends of a very wide table show its layout as well as the whole.
    wide = len(grid.columns) > _MOST_COLUMNS_READ
    view = grid.columns[: _MOST_COLUMNS_READ - 10] + grid.columns[-10:] if wide else grid.columns
    rows = filled_rows(grid.columns)
    if not len(rows):
        raise InputError("The file is empty. Choose one with a header and at least one row.")
    if header_row and header_row > rows[-1] + 1:
        raise InputError(f"The header cannot be on line {header_row}: the table ends on line {rows[-1] + 1}.")
    tables = [found := _first_table(grid, view, rows[rows >= (header_row or 1) - 1], header_row, data_rows)]
    while header_row is None and tables[-1].next_header is not None and len(tables) < _MOST_TABLES:
        try:
            tables.append(_first_table(grid, view, rows[rows > tables[-1].body[-1]], None, data_rows))
        except InputError:
            break
        found = tables[-1] if _outweighs(tables[-1], found) else found
    header, body = found.header, found.body
    left_out = dict.fromkeys(rows[rows < body[0]].tolist(), LeftOut.TITLE)
    below = LeftOut.FOOTNOTE if found.next_header is None else LeftOut.OTHER_TABLE
    left_out |= dict.fromkeys(rows[rows > body[-1]].tolist(), below)
    left_out |= {line.number: LeftOut.IN_NAMES for line in header.lines}
    if header.lines:
        del left_out[max(header.lines, key=lambda line: bool(line.cells[0])).number]
    inside = (
        _headings(found, grid)
        | _repeats(view, found)
        | {line.number: LeftOut.SUBHEADER for line in header.remarks}
        | dict.fromkeys(unused_rows(view, body, found.top).tolist(), LeftOut.UNUSED)
        | {line.number: LeftOut.RULE for line in found.odd if _RULE.fullmatch("".join(line.cells))}
    )
    if header.lines and not wide:
        inside = shifted_lines(grid, body, max(line.length for line in header.lines), found.numeric) | inside
    data = body[~np.isin(body, list(inside))] if inside else body
    if not len(data):
        raise InputError("The file has a header but no rows of data below it. Choose one with data in it.")
    lines = [(line.number, whole_line(grid, line.number)) for line in header.lines]
    names = _over_their_columns(joined_names(lines, grid.spans), found) if lines else [""] * len(grid.columns)
    columns = [
        place for place, name in enumerate(names) if name or not grid.columns[place].is_empty[body].all()
    ]
    wording = whole_line(grid, header.remarks[0].number) if header.remarks else []
    other = next(
        (table.header.lines[0].number for table in tables if table is not found and table.header.lines), None
    )
    other = found.next_header if other is None else other
    return Layout(
        unique_names(names[place] for place in columns),
        columns,
        data,
        header.lines[0].number + 1 if header.lines else 0,
        left_out | inside,
        [unique_names(cells[place] for place in columns) for _, cells in lines if len(lines) > 1],
        {place: text for place, text in enumerate(wording) if text and not text.startswith("{")},
        {} if wide else header.roles,
        None if other is None else other + 1,
        [] if wide else table_beside(grid, columns, data, found.top),
    )


def _outweighs(later: _Found, first: _Found) -> bool:
    """The first table is the one, unless it is a mere preamble: a few settings, or a summary."""
    ratio = len(later.body) * later.width / (len(first.body) * first.width)
    slight = len(first.body) <= 3 or not first.header.lines or first.width <= 2 < later.width
    return ratio > (1 if slight else 8)


def _first_table(
    grid: Grid, view: list[Cells], rows: Ints, header_row: int | None, data_rows: frozenset[int]
) -> _Found:
    read = max(16, min(_MOST_ROWS_READ, _MOST_CELLS_READ // len(view)))
    head = read_lines(view, rows[:read])
    head = head if header_row is not None else below_comments(head)
    if (next_header := find_next_header(head, [])) is not None:
        head, rows = [line for line in head if line.number < next_header], rows[rows < next_header]
    numeric = numeric_columns(head)
    main = main_line(head, numeric) if header_row is None else 0 if header_row else None
    if main is None:
        least = 0 if header_row == 0 else min(2, median(line.filled for line in head))
        first = next((line for line in head if line.filled >= least and not is_title(line, numeric)), head[0])
        header, start = Header(), first.number
    else:
        header = find_header(head, main, grid.spans, data_rows)
        start = header.end
    body, top = rows[rows >= start], [line for line in head if line.number >= start]
    if not len(body):
        raise InputError("The file has a header but no rows below it. Choose one with data in it.")
    top = [line for line in top if line not in header.remarks] or read_lines(view, body[:read])
    numeric = numeric_columns(top)
    without = rows_without_numbers([view[place] for place in numeric], body) if numeric else body[:0]
    odd = read_lines(view, without[: _MOST_ODD_CELLS // len(view)])
    if (further := header_further_down(view, body, top, odd, header, numeric)) is not None:
        next_header, body = further, body[body < further]
    tail = read_lines(view, body[-read:])
    body = body[: len(body) - len(tail) + table_end(tail, top, numeric, next_header is not None)]
    top, odd = ([line for line in lines if line.number <= body[-1]] for lines in (top, odd))
    return _Found(header, body, top or tail[:1], numeric, odd, next_header)


def _over_their_columns(names: list[str], found: _Found) -> list[str]:
    """R leaves out the header's first cell, above the row names."""
    last, top = max(line.length for line in found.header.lines), found.top
    one_short = last < len(top[0].cells) and all(line.length > last and line.cells[last] for line in top)
    if one_short and len({line.cells[0] for line in top}) == len(top):
        rising = [line.cells[0] for line in top] == sorted(line.cells[0] for line in top) and len(top) > 3
        if rising or not re.search(r"[0-9][.,][0-9]", top[0].cells[0]):
            return ["", *names[:-1]]
    return names


def _repeats(view: list[Cells], found: _Found) -> dict[int, LeftOut]:
    """Files joined end to end, and printed pages, repeat their header."""
    repeats: dict[int, LeftOut] = {}
    for line in found.header.lines + found.header.remarks:
        places = [place for place in found.numeric if line.kinds[place] == "t"]
        if places:
            rows = np.array(
                [other.number for other in found.odd if says_the_same(other, line, found.numeric)], int
            )
            if len(found.odd) < _MOST_ODD_CELLS // len(view) and "n" not in line.kinds:
                repeats |= dict.fromkeys(rows.tolist(), LeftOut.REPEATED_HEADER)
                continue
        rows, places = found.body, places or [place for place, cell in enumerate(line.cells) if cell]
        for place in places if len(places) > 1 or found.numeric else ():
            if len(rows):
                cells = pc.utf8_trim_whitespace(view[place].take(rows).texts)
                rows = rows[np.asarray(pc.fill_null(pc.equal(cells, line.cells[place]), False))]
        if len(rows) < len(found.body):
            repeats |= dict.fromkeys(rows.tolist(), LeftOut.REPEATED_HEADER)
    return repeats


def _headings(found: _Found, grid: Grid) -> dict[int, LeftOut]:
    """A line with one cell is a heading, or a row whose values are blank. Its look and its place tell
    which."""
    lone = [
        line
        for line in found.odd
        if line.filled == 1 and line.kinds.strip() and line not in found.header.remarks
    ]
    lone = [line for line in lone if not is_date(line.first) or not is_like_the_rows(line, found.top)]
    data = [line for line in found.top if line.count("n", found.numeric)]
    if not lone or not data or found.width < 2:
        return {}
    body, merged = found.body, {span.top for span in grid.spans if span.right > span.left}
    gaps = set(body[after_gaps(body)].tolist())

    def stands_out(line: Line) -> bool:
        place = line.cells.index(line.first)
        labels = [row.cells[place] for row in data if row.kinds[place] == "t"]
        return (
            line.number in merged
            or (line.number in gaps and len(gaps) < len(body) / 3)
            or line.first.endswith(":")
            or (len(labels) < len(data) / 2 and (len(found.numeric) > 1 or place not in found.numeric))
            or (
                line.first.isupper()
                and len(line.first) > 3
                and sum(map(str.isupper, labels)) < len(labels) / 2
            )
        )

    marked = [line for line in lone if stands_out(line)]
    places = np.searchsorted(body, [line.number for line in lone])
    runs = np.diff(places, append=len(body)) - 1
    opens_every_run = (
        len(lone) > 1 and lone[0].number < data[0].number and runs[-1] > 0 and np.median(runs) >= 2
    )
    headings = lone if opens_every_run or len(marked) > len(lone) / 2 else marked
    return {line.number: LeftOut.HEADING for line in headings}
