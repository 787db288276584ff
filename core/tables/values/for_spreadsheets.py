"""Columns as a spreadsheet would store them, so that what was read as a number or a date goes out as one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ..grid import Cells
from .columns import Column, Kind, read_as_dates
from .durations import read_durations
from .numbers import format_like, matches, read_numbers, tidy_cell
from .stored import (
    DATE_FORMAT,
    DURATION_FORMAT,
    MINUTES_A_DAY,
    MOMENT_FORMAT,
    Meaning,
    as_days,
    meaning_of,
    shifted,
)

_FIRST_SOUND_DAY = 61  # spreadsheets disagree on the dates before March 1900
_ONE_DIGIT = bytes.maketrans(b"0123456789", b"1111111111")


def as_stored(cells: Cells, column: Column) -> Cells:
    """Cells that store a value keep it and its format. Text gets the format that shows it as it was typed."""
    stored = np.full(len(cells), np.nan) if cells.stored is None else cells.stored.copy()
    styles, formats = cells.each_style.astype(np.int32), list(cells.formats)
    typed = np.flatnonzero(np.isnan(stored))
    if len(typed) and column.kind in (Kind.NUMBERS, Kind.DURATIONS, Kind.DATES) and not column.in_doubt:
        values, shapes, found = _from_text(cells if cells.stored is None else cells.take(typed), column)
        stored[typed], styles[typed] = values, shapes + len(formats)
        formats += found
    result = Cells(cells.written, stored, styles, formats)
    stored[~np.isfinite(stored) | (result.storing(Meaning.DATE) & (stored < _FIRST_SOUND_DAY))] = np.nan
    return result


def _from_text(cells: Cells, column: Column) -> tuple[Floats, np.ndarray, list[str]]:
    """The values, each one's place among the formats, and the formats."""
    cells = Cells(cells.written.fill_null(""))
    same = np.zeros(len(cells), dtype=np.int32)
    if column.kind is Kind.DURATIONS:
        days = read_durations(cells, column.in_hours) / MINUTES_A_DAY
        fractions = matches(cells.written, r":[0-9]+[.,][0-9]").any()
        return days, same, [f"{DURATION_FORMAT}.000" if fractions else DURATION_FORMAT]
    if column.kind is Kind.DATES:
        days = as_days(read_as_dates(cells, column.day_first).values)
        days[matches(cells.written, r":[0-9]{2}[^-+]*[-+][0-9]")] = np.nan  # a cell cannot hold a time zone
        return days, same, [MOMENT_FORMAT if (days % 1 > 0).any() else DATE_FORMAT]
    cells = column.units.removed_from(cells)
    values = read_numbers(cells).by_decimal[column.decimal].copy()
    shapes = _shapes(cells)
    codes = [format_like(tidy_cell(shape), column.decimal) for shape in shapes.dictionary.to_pylist()]
    places = shapes.indices.to_numpy()
    values[np.array([code is None for code in codes])[places]] = np.nan
    percent = np.array([meaning_of(code or "") is Meaning.PERCENT for code in codes])[places]
    values[percent] = shifted(values[percent], -2)
    unit = f'" {column.units.name}"' if column.units.name else ""
    return values, places, [(code or "General") + unit for code in codes]


def _shapes(cells: Cells) -> pa.DictionaryArray:
    """With every digit as 1, a column has few spellings."""
    texts = cells.written.combine_chunks()
    valid, offsets, data = texts.buffers()
    ones = pa.py_buffer(bytes(data or b"").translate(_ONE_DIGIT))
    return pc.dictionary_encode(
        pa.Array.from_buffers(texts.type, len(texts), [valid, offsets, ones], 0, texts.offset)
    )
