"""What sheets have in common: cells at given places, merged cells, strays and hidden rows."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa

from ...arrays import Bools, Ints
from ...words import plural
from ..grid import Cells, Grid, Span, end_to_end, text_cells
from ..limits import check_shape
from ..values.stored import DATE_FORMAT, DURATION_FORMAT, MOMENT_FORMAT, TIME_FORMAT

_FAR_ROWS, _FAR_COLUMNS = 100, 30
_SORTS: dict[type, int] = {str: 1, float: 2, int: 2}
_DAY_ZERO, _DAY = datetime.datetime(1899, 12, 30), datetime.timedelta(days=1)


def typed_cells(values: Sequence[Any], formats: Sequence[str] | None = None) -> Cells:
    """From Python's values. Without `formats`, dates and times get plain ones."""
    objects = np.fromiter(values, object, len(values))
    sorts = np.fromiter(map(_SORTS.get, map(type, values), repeat(0)), np.int8, len(values))
    is_text, is_number = sorts == _SORTS[str], sorts == _SORTS[float]
    stored, styles, known = np.full(len(values), np.nan), np.zeros(len(values), np.int16), {"General": 0}
    stored[is_number] = objects[is_number]
    for place in np.flatnonzero(~is_text & ~is_number).tolist():
        if isinstance(value := objects[place], bool):
            objects[place], is_text[place] = str(value).upper(), True
        else:
            stored[place], code = _in_days(value)
            styles[place] = known.setdefault(code, len(known))
    if formats is not None:
        styles[:] = [known.setdefault(code, len(known)) for code in formats]
    written = pa.array(objects, pa.string(), mask=~is_text)
    return Cells(pa.chunked_array([written]), stored, styles, tuple(known))


def _in_days(value: datetime.date | datetime.time | datetime.timedelta) -> tuple[float, str]:
    if isinstance(value, datetime.datetime):
        return _as_excel_counts((value.replace(tzinfo=None) - _DAY_ZERO) / _DAY), MOMENT_FORMAT
    if isinstance(value, datetime.date):
        return _as_excel_counts((value - _DAY_ZERO.date()).days), DATE_FORMAT
    if isinstance(value, datetime.time):
        return (datetime.datetime.combine(_DAY_ZERO, value) - _DAY_ZERO) / _DAY, TIME_FORMAT
    return value / _DAY, DURATION_FORMAT


def _as_excel_counts(days: float) -> float:
    """It believes in 29 February 1900. That matters for 30 hours shown as h:mm, which arrive as a date."""
    return days - 1 if 1 < days < 61 else days


def strays(rows: Ints, columns: Ints) -> Bools:
    """The few cells that lie far beyond all the others."""
    stray = np.zeros(len(rows), dtype=bool)
    for places, far in ((rows, _FAR_ROWS), (columns, _FAR_COLUMNS)) if len(rows) else ():
        used = np.flatnonzero(np.bincount(places))
        islands = np.searchsorted(used[1:][np.diff(used) > far], places, side="right")
        sizes = np.bincount(islands)
        stray |= (sizes <= min(max(10, len(rows) // 1000), sizes.max() // 4))[islands]
    return stray


def stray_note(rows: Ints, columns: Ints) -> str:
    if not len(rows):
        return ""
    return (
        f"{plural(len(rows), 'cell lies', 'cells lie')} far from the table and can be no part of it, "
        f"starting at {address(int(rows[0]), int(columns[0]))}."
    )


def address(row: int, column: int) -> str:
    letters, column = "", column + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(65 + letter) + letters
    return f"{letters}{row + 1}"


def sheet_grid(
    source: str,
    cells: Cells,
    rows: Ints,
    columns: Ints,
    spans: Sequence[Span] = (),
    hidden_rows: Collection[int] = (),
    notes: Sequence[str] = (),
) -> Grid:
    """Columns that hold nothing are dropped, so a sheet costs what its filled cells cost."""
    filled = np.flatnonzero(~cells.is_empty)
    stray = strays(rows[filled], columns[filled])
    notes = [*notes, stray_note(rows[filled[stray]], columns[filled[stray]])]
    filled = filled[~stray]
    rows, columns = rows[filled], columns[filled]
    if not len(filled):
        return Grid([], source)
    used, height = np.flatnonzero(np.bincount(columns)), int(rows.max()) + 1
    check_shape(height, len(used))
    places = np.full((len(used), height), len(cells))
    places[np.searchsorted(used, columns), rows] = filled
    spans = [
        Span(
            span.top, left, min(span.bottom, height - 1), int(np.searchsorted(used, span.right, "right")) - 1
        )
        for span in spans
        if (left := int(np.searchsorted(used, span.left))) < len(used)
        and used[left] == span.left
        and span.top < height
    ]
    for span in spans:  # what is merged downwards holds for each of its rows
        places[span.left, span.top : span.bottom + 1] = places[span.left, span.top]
    if len(hidden := np.intersect1d(list(hidden_rows), rows) if hidden_rows else rows[:0]):
        notes.append(
            f"{plural(len(hidden), 'row is', 'rows are')} hidden in the sheet, starting "
            f"at line {hidden[0] + 1:,}. "
            "Hidden rows are read like any other."
        )
    cells = end_to_end([cells, text_cells([""])])
    flat = replace(cells, written=pa.chunked_array([cells.written.combine_chunks()])).take(places.ravel())
    parts = [flat.take(slice(start, start + height)) for start in range(0, len(flat), height)]
    return Grid([_as_plain_as_it_is(part) for part in parts], source, spans, tuple(filter(None, notes)))


def _as_plain_as_it_is(cells: Cells) -> Cells:
    return cells if cells.written.null_count else Cells(cells.written)


def placed_grid(
    source: str, cells: list[tuple[int, int, Any, str]], spans: list[Span], hidden: Collection[int]
) -> Grid:
    """From each cell's row, column, value and format."""
    if not cells:
        return Grid([], source)
    rows, columns, values, formats = zip(*cells, strict=True)
    return sheet_grid(source, typed_cells(values, formats), np.array(rows), np.array(columns), spans, hidden)
