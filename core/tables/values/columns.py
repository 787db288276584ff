"""Columns of cells into numbers, durations, dates and words."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...compute import in_parallel
from ..column_names import CODE, IDENTIFIER, NUMBERING, words_of
from ..grid import Cells, Texts, end_to_end, text_cells
from .dates import COMPACT, is_date, read_dates
from .decimal_mark import settle_decimal
from .durations import Timing, counts_hours, is_timing, read_durations, timing_of
from .numbers import (
    TEXT_BLANKS,
    Numbers,
    are_blank,
    is_blank,
    is_limit,
    is_number,
    matches,
    read_numbers,
    tidied,
    tidy_cell,
)
from .stored import Meaning, as_moments
from .units import Units, units_of

_MOST_SAMPLED, _MOST_CELLS_SAMPLED = 200, 40_000
_LEAST_READABLE = 0.8
_WIDE, _CELLS_IN_A_BLOCK = 100, 200_000
_DATE_NAME = re.compile(
    r"(?i)(?<![a-z])(?:date|datum|dob|birthday|joined|created)(?![a-z])|^day$|(?-i:Date$)|日期"
)
_DAY_COUNT = re.compile(r"[2-5][0-9]{4}(\.[0-9]+)?")  # a spreadsheet's date that lost its format
_WORD_BLANKS = {form for blank in TEXT_BLANKS for form in (blank, blank.upper(), blank.title())} | {"NaN"}


class Kind(Enum):
    NUMBERS = auto()
    DURATIONS = auto()
    DATES = auto()
    TIMES_OF_DAY = auto()
    WORDS = auto()


@dataclass(frozen=True, eq=False)
class Column:
    """The values, how they were read, and what was noticed on the way."""

    kind: Kind
    values: Any = None
    """Floats, moments, or pandas' strings."""
    decimal: str = "."
    units: Units = field(default_factory=Units)
    in_hours: bool = False
    day_first: bool | None = None
    in_doubt: bool = False
    """Of dates, whether the day comes first; of durations, whether they are times of day."""
    coded: bool = False
    """Numbers that are written as codes are."""
    numbers: Numbers | None = None
    unreadable: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    stray_word: str | None = None
    """In a column of mostly numbers that has too many others to be trusted, one of those."""


def read_columns(
    cells: dict[str, Cells], separator: str | None, decimal: str | None, day_first: bool | None
) -> dict[str, Column]:
    """Each column is read by the evidence in it, and failing that by the evidence in its file."""
    columns = _read_blocks(cells, decimal) if len(cells) > _WIDE else {}
    names = [name for name in cells if name not in columns]
    most = max(20, min(_MOST_SAMPLED, _MOST_CELLS_SAMPLED // len(cells)))
    samples = [_sample(cells[name], most) for name in names]
    dated = any(is_date(tidy_cell(sample[0].as_py() or "")) for sample in samples[:_WIDE])

    def read(task: int) -> Column:
        return _read(names[task], cells[names[task]], samples[task], day_first, dated)

    # Threads gain nothing on short columns, where the time goes to Python.
    is_long = names and len(cells[names[0]]) > 5_000
    columns |= zip(
        names, in_parallel(read, len(names)) if is_long else map(read, range(len(names))), strict=True
    )
    timed = [name for name in names if columns[name].kind is Kind.DURATIONS]
    if not dated and not all(columns[name].in_doubt for name in timed):  # a race's longest stage
        to_the_second = [
            name for name in timed if ((columns[name].values % 1 > 0) & (columns[name].values > 25)).any()
        ]
        columns |= {name: replace(columns[name], in_doubt=False) for name in to_the_second}
    shown = [(name, column.numbers.evidence) for name, column in columns.items() if column.numbers]
    showing = {mark: [name for name, found in shown if found == mark][:2] for mark in ".,"}
    for name in names:
        if numbers := columns[name].numbers:
            elsewhere = [mark for mark, holders in showing.items() if holders not in ([], [name])]
            mark = decimal or settle_decimal(numbers, elsewhere, separator, f"the column “{name}”")
            columns[name] = _settled(columns[name], numbers, mark)
    return {name: columns[name] for name in cells}


def _settled(column: Column, numbers: Numbers, mark: str) -> Column:
    return replace(
        column, values=numbers.by_decimal[mark], decimal=mark, numbers=replace(numbers, by_decimal={})
    )


def read_words(cells: Cells) -> Column:
    """Trimmed, with blanks as NaN. Among two-letter codes, NA is Namibia."""
    words = pc.utf8_trim_whitespace(cells.texts)
    blank = pc.is_in(words, pa.array(_WORD_BLANKS))
    if pc.any(blank).as_py():
        first = words[:1000]
        if matches(first, "^([A-Z]{2,5}|)$").all() and matches(first, "^([A-MO-Z][A-Z]|N[B-Z])$").any():
            blank = pc.and_(blank, pc.not_equal(words, "NA"))
        words = pc.if_else(blank, None, words)
    return Column(Kind.WORDS, pd.array(words, dtype="str"))


def _read_blocks(cells: dict[str, Cells], decimal: str | None) -> dict[str, Column]:
    """Runs of plainly numeric columns, each parsed as one: a call for each of 60,000 would take a minute."""
    names = [
        name for name, column in cells.items() if _starts_plainly(column) and not _DATE_NAME.search(name)
    ]
    size = max(_CELLS_IN_A_BLOCK // len(next(iter(cells.values()))), 1)
    waiting, columns = [names[start : start + size] for start in range(0, len(names), size)], {}
    while waiting:
        if len(block := waiting.pop()) < 4:
            continue
        joined = end_to_end([cells[name] for name in block])
        joined = replace(joined, written=pa.chunked_array([joined.written.combine_chunks()]))
        numbers = read_numbers(joined)
        marks = [mark for mark, votes in numbers.votes.items() if votes]
        slips = numbers.unreadable is not None and numbers.unreadable.any()
        if slips or numbers.limit or numbers.in_percent or len(marks) > 1:
            step = len(block) // 4
            waiting += [block[start : start + step] for start in range(0, len(block), step)]
            continue
        mark = decimal or (marks[0] if marks else None if numbers.doubtful else ".")
        if mark is not None:
            values, found = numbers.by_decimal[mark].reshape(len(block), -1), replace(numbers, by_decimal={})
            none = np.zeros(0, dtype=np.int64)
            for name, row in zip(block, values, strict=True):
                columns[name] = Column(Kind.NUMBERS, row, mark, numbers=found, unreadable=none)
    return columns


def _starts_plainly(cells: Cells) -> bool:
    if cells.stored is not None and abs(cells.stored[0]) < 1e10:
        return cells.styles is None or not cells.formats[cells.styles[0]].startswith("000")
    first = (cells.written[0].as_py() or "").strip()
    return is_blank(first) or (is_number(first) and not re.fullmatch(r"[+']\d+|0\d+|\d{5,}", first))


def _sample(cells: Cells, most: int) -> Texts:
    """Filled cells from all along the column."""
    if len(cells) <= most:
        return cells.texts
    starts = np.linspace(0, len(cells) - most // 10, 10).astype(int).tolist()
    sample = end_to_end([cells.take(slice(start, start + most // 10)) for start in starts]).texts
    if sum(not is_blank((cell or "").strip()) for cell in sample.to_pylist()) >= most // 10:
        return sample
    return pa.chunked_array([*sample.chunks, pc.unique(cells.texts)[:most]])


def _read(name: str, cells: Cells, sample: Texts, day_first: bool | None, beside_dates: bool) -> Column:
    typed = [cell for cell in sample.to_pylist() if cell]
    filled = [cell for cell in map(tidy_cell, typed) if not is_blank(cell)]
    if filled and _are_compact_dates(name, filled):
        return read_as_dates(cells, day_first)
    if filled and _DATE_NAME.search(name) and all(map(_DAY_COUNT.fullmatch, filled)):
        return Column(Kind.DATES, as_moments(read_numbers(cells, sample).by_decimal["."]))
    if (units := units_of(filled)).powers:
        filled = units.removed_from(text_cells(filled)).written.to_pylist()
    others = [cell for cell in filled if not is_number(cell)]
    limits = sum(map(is_limit, filled))
    are_bands = limits and len({cell for cell in filled if is_number(cell) and not is_limit(cell)}) < 2
    if len(others) <= 0.6 * len(filled) and not are_bands:  # as "<3" and ">=3" are
        numbers = read_numbers(units.removed_from(cells), None if units.powers else sample)
        column = Column(Kind.NUMBERS, units=units, coded=_is_coded(typed), numbers=numbers)
        if numbers.unreadable is None or not len(wrong := np.flatnonzero(numbers.unreadable)):
            return column
        right = int(np.count_nonzero(~np.isnan(numbers.by_decimal["."])))
        codes = {
            cell for cell in others if re.search("[0-9]", cell)
        }  # many of these are no slips: "PC 17599"
        if _mostly(right, right + len(wrong)) and len(codes) <= max(2, 0.1 * len(filled)):
            return replace(column, unreadable=wrong)
        if right > len(wrong):
            return replace(
                column, unreadable=wrong, stray_word=cells.take(wrong[:1]).texts[0].as_py().strip()
            )
    if filled and _mostly(sum(map(is_date, filled)), len(filled)):
        dates = read_as_dates(cells, day_first)
        if not np.isnat(dates.values).all():
            return dates
    elif filled and _mostly(sum(map(is_timing, filled)), len(filled), 0.6):
        return _read_timings(name, cells, filled, beside_dates)
    return read_words(cells)


def _are_compact_dates(name: str, filled: list[str]) -> bool:
    """Several amounts would not all spell a day, as 20190314 does. Codes may be made to."""
    if not all(re.match(COMPACT, cell) for cell in filled):
        return False
    if _DATE_NAME.search(name):
        return True
    if len(set(filled)) < 3 or any(form.search(words_of(name)) for form in (IDENTIFIER, NUMBERING, CODE)):
        return False
    return bool(read_dates(text_cells(filled).texts, None).values.notna().all())


def _mostly(count: int, total: int, share: float = _LEAST_READABLE) -> bool:
    """One slip is forgiven even in a short column."""
    return count >= share * total or (count >= 2 and count == total - 1)


def read_as_dates(cells: Cells, day_first: bool | None) -> Column:
    moments = as_moments(cells.values(Meaning.DATE))
    others = np.flatnonzero(np.isnat(moments))
    if not len(others):
        return Column(Kind.DATES, moments)
    dates = read_dates(cells.texts if cells.stored is None else cells.take(others).texts, day_first)
    moments[others] = dates.values
    return Column(Kind.DATES, moments, day_first=dates.day_first, in_doubt=dates.in_doubt)


def _read_timings(name: str, cells: Cells, filled: list[str], beside_dates: bool) -> Column:
    timing = (
        Timing.DURATION if cells.storing(Meaning.DURATION).any() else timing_of(name, filled, beside_dates)
    )
    if timing is Timing.TIME_OF_DAY:
        return replace(read_words(cells), kind=Kind.TIMES_OF_DAY)
    in_hours = counts_hours(name, filled)
    minutes = read_durations(cells, in_hours)
    unread = np.flatnonzero(np.isnan(minutes))
    wrong = unread[~are_blank(tidied(cells.take(unread).texts.fill_null("")))] if len(unread) else unread
    return Column(
        Kind.DURATIONS, minutes, in_hours=in_hours, in_doubt=timing is Timing.UNCLEAR, unreadable=wrong
    )


def _is_coded(sample: list[str]) -> bool:
    cells = [cell for cell in map(tidy_cell, sample) if not is_blank(cell)]
    if not cells or not all(re.fullmatch(r"'?\+?[0-9]+", cell) for cell in cells):
        return False
    long_and_even = len(cells[0]) >= 16 and len(set(map(len, cells))) == 1
    phones = len(cells) > 4 and all(re.fullmatch(r"\+[0-9]{10,}|1[3-9][0-9]{9}", cell) for cell in cells)
    return long_and_even or phones or any(re.match("'?0[0-9]{2}", cell) for cell in cells)
