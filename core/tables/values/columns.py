"""Columns of text into numbers, dates and words."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...compute import in_parallel
from ...errors import AmbiguousFile
from ..table import ReadOptions
from .dates import COMPACT, Dates, is_date, read_dates, read_serial_dates
from .numbers import (
    TEXT_BLANKS,
    Numbers,
    Texts,
    is_blank,
    is_number,
    matches,
    read_numbers,
    tidied,
    tidy_cell,
)

DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
_MOST_SAMPLED, _MOST_CELLS_SAMPLED = 200, 40_000
_LEAST_READABLE = 0.8
_DATE_NAME = re.compile(
    r"(?i)(?<![a-z])(?:date|datum|dob|birthday|joined|created)(?![a-z])|^day$|(?-i:Date$)|日期"
)
_UNIT = re.compile(
    r"[0-9] ?([cmk]?m[23]?|[mk]?g|t|lbs?|oz|ft|in|mi|[mcd]?[lL]|ha|km/h|mph|°[CF]?|m?s|min|h|days|years|"
    r"k?Wh?|k?cal|[KMG]B|岁|人|个|次|天|吨|米)$"
)


@dataclass(eq=False)
class Columns:
    values: dict[str, pd.Series] = field(default_factory=dict)
    decimal: str = "."
    coded: set[str] = field(default_factory=set)
    """Numbers that are written as codes are."""
    unreadable: dict[str, Ints] = field(default_factory=dict)
    doubtful_dates: list[str] = field(default_factory=list)


def read_columns(texts: dict[str, Texts], options: ReadOptions) -> Columns:
    """Each column is read by the evidence in it, and failing that by the evidence in its file."""
    names, sampled = list(texts), max(20, min(_MOST_SAMPLED, _MOST_CELLS_SAMPLED // len(texts)))
    samples = {name: _sample(texts[name], sampled) for name in names}
    read = in_parallel(
        lambda task: _read(names[task], texts[names[task]], samples[names[task]], options), len(names)
    )
    numbers = {name: column for name, column in zip(names, read, strict=True) if isinstance(column, Numbers)}
    shown = {column.evidence for column in numbers.values() if column.evidence}
    result = Columns(decimal=options.decimal or ("," if "," in shown else "."))
    for name, column in zip(names, read, strict=True):
        if isinstance(column, Numbers):
            mark = (
                options.decimal
                or column.evidence
                or _decimal_from_file(name, column, shown, options.separator)
            )
            result.values[name] = pd.Series(column.by_decimal[mark], copy=False)
            if column.unreadable is not None and column.unreadable.any():
                result.unreadable[name] = np.flatnonzero(column.unreadable)
            if _is_coded(samples[name]):
                result.coded.add(name)
        elif isinstance(column, Dates):
            result.values[name] = column.values
            result.doubtful_dates += [name] * column.in_doubt
        else:
            result.values[name] = column
    return result


def read_words(texts: Texts) -> pd.Series:
    """Trimmed, with blanks as NaN. Among two-letter codes, NA is Namibia."""
    words = pc.utf8_trim_whitespace(texts)
    blanks = {form for blank in TEXT_BLANKS for form in (blank, blank.upper(), blank.title())} | {"NaN"}
    if (
        matches(words[:1000], "^([A-Z]{2,5}|)$").all()
        and matches(words[:1000], "^([A-MO-Z][A-Z]|N[B-Z])$").any()
    ):
        blanks.discard("NA")
    return as_series(pc.if_else(pc.is_in(words, pa.array(blanks)), None, words))


def as_series(texts: Texts) -> pd.Series:
    return pd.Series(pd.array(texts, dtype="str"), copy=False)


def _sample(texts: Texts, most: int) -> Texts:
    """Filled cells from all along the column."""
    if len(texts) <= most:
        return texts
    starts = np.linspace(0, len(texts) - most // 10, 10).astype(int).tolist()
    sample = pa.concat_arrays([chunk for start in starts for chunk in texts.slice(start, most // 10).chunks])
    if sum(not is_blank(cell.strip()) for cell in sample.to_pylist()) >= most // 10:
        return sample
    return pa.concat_arrays([sample, pc.unique(texts)[:most]])


def _read(name: str, texts: Texts, sample: Texts, options: ReadOptions) -> Numbers | Dates | pd.Series:
    cells = [cell for cell in map(tidy_cell, sample.to_pylist()) if not is_blank(cell)]
    if cells and _DATE_NAME.search(name):
        if all(re.match(COMPACT, cell) for cell in cells):
            return read_dates(texts, options.day_first)
        if all(re.fullmatch(r"[2-5][0-9]{4}(\.[0-9]+)?", cell) for cell in cells):
            return read_serial_dates(read_numbers(texts, sample).by_decimal["."])
    # A unit that every cell shares is dropped. Mixed units are never guessed at.
    units = {found[1] if (found := _UNIT.search(cell)) else None for cell in cells}
    if (
        len(units) == 1
        and (unit := units.pop())
        and all(is_number(cell.removesuffix(unit).strip()) for cell in cells)
    ):
        cells = [cell.removesuffix(unit).strip() for cell in cells]
        texts, sample = (
            pc.replace_substring_regex(tidied(part), f" ?{unit}$", "") for part in (texts, sample)
        )
    others = [cell for cell in cells if not is_number(cell)]
    codes = {cell for cell in others if re.search("[0-9]", cell)}  # many of these are no slips: "PC 17599"
    if _mostly(len(cells) - len(others), len(cells), 0.6) and len(codes) <= max(2, 0.1 * len(cells)):
        numbers = read_numbers(texts, sample)
        wrong = 0 if numbers.unreadable is None else int(numbers.unreadable.sum())
        right = len(texts) - int(np.isnan(numbers.by_decimal["."]).sum())
        if _mostly(right, right + wrong, _LEAST_READABLE):
            return numbers
    elif _mostly(sum(map(is_date, cells)), len(cells), _LEAST_READABLE):
        dates = read_dates(texts, options.day_first)
        if dates.values.notna().any():
            return dates
    return read_words(texts)


def _mostly(count: int, total: int, share: float) -> bool:
    """One slip is forgiven even in a short column."""
    return count >= share * total or (count >= 2 and count == total - 1)


def _decimal_from_file(name: str, column: Numbers, shown: set[str], separator: str | None) -> str:
    if column.doubtful is None or column.in_dollars:
        return "."
    if len(shown) == 1:
        return next(iter(shown))
    # With no other sign, a point is a decimal point and a comma-separated file groups with commas.
    # Semicolons are how files with decimal commas are saved, so there nothing can be assumed.
    if not shown and separator != ";":
        small = (np.abs(column.by_decimal["."]) < 1000).any()
        if "." in column.doubtful or separator in (",", None) or small:
            return "."
    place = int(np.flatnonzero(np.abs(column.by_decimal["."] - column.by_decimal[","]) > 0)[0])
    readings = {mark: f"{column.by_decimal[mark][place]:.12g}" for mark in DECIMALS}
    raise AmbiguousFile(
        f"In the column “{name}”, {column.doubtful} could mean {readings['.']} or {readings[',']}, "
        "and nothing in the file settles it. Say whether the decimal mark is a point or a comma.",
        "decimal",
        {mark: f"It means {reading}" for mark, reading in readings.items()},
    )


def _is_coded(sample: Texts) -> bool:
    cells = [cell for cell in map(str.strip, sample.to_pylist()) if not is_blank(cell)]
    if not cells or not all(re.fullmatch(r"'?\+?[0-9]+", cell) for cell in cells):
        return False
    long_and_even = len(cells[0]) >= 16 and len(set(map(len, cells))) == 1
    phones = len(cells) > 4 and all(re.fullmatch(r"\+[0-9]{10,}|1[3-9][0-9]{9}", cell) for cell in cells)
    return long_and_even or phones or any(re.match("'?0[0-9]{2}", cell) for cell in cells)
