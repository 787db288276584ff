"""Dates as people write them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...arrays import Floats
from ..grid import Texts
from .numbers import tidied

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "(?P<month>(?:" + "|".join(_MONTHS) + r")(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?)\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _YEAR = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<year>[0-9]{4}|[0-9]{2})"
_TIME = (
    r"(?:(?:t|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}(?:\.[0-9]+)?))?"
    r" ?(?P<half>am|pm)? ?(?:z|utc|gmt)?(?:(?P<zone>[-+][0-9]{1,2}):?(?P<zone_minute>[0-9]{2})?)?)?$"
)
_EITHER_ORDER = rf"^(?P<day>[0-9]{{1,2}})[-/.](?P<month>[0-9]{{1,2}})[-/.]{_YEAR}{_TIME}"
_SPELLINGS = [
    rf"^(?P<year>[12][0-9]{{3}})[-/.年] ?(?P<month>[0-9]{{1,2}})[-/.月] ?(?P<day>[0-9]{{1,2}})日?{_TIME}",
    _EITHER_ORDER,
    rf"^{_WEEKDAY}{_DAY}[-/. ]*{_MONTH}[-/, ]*{_YEAR}{_TIME}",
    rf"^{_WEEKDAY}{_MONTH}[- ]{_DAY}[-, ]+{_YEAR}{_TIME}",
    r"^(?P<year>[12][0-9]{3})[-/年m](?P<month>0?[1-9]|1[0-2])月?$",
    rf"^{_MONTH}[-, ]+{_YEAR}$",
]
COMPACT = r"^(?P<year>(?:19|20)[0-9]{2})(?P<month>0[1-9]|1[0-2])(?P<day>[0-3][0-9])$"
_COMPILED = [re.compile(spelling) for spelling in _SPELLINGS]


@dataclass(frozen=True, eq=False)
class Dates:
    values: pd.Series
    day_first: bool | None
    in_doubt: bool
    """Whether nothing in the column tells day from month."""


def is_date(tidy: str) -> bool:
    return len(tidy) < 60 and any(spelling.match(tidy.lower()) for spelling in _COMPILED)


def read_dates(texts: Texts, day_first: bool | None) -> Dates:
    encoded = pc.dictionary_encode(texts.combine_chunks().fill_null(""))
    cells = pc.utf8_lower(tidied(encoded.dictionary))
    moments, in_doubt = np.full(len(cells), np.datetime64("NaT", "ms")), False
    for spelling in (*_SPELLINGS, COMPACT):
        waiting = np.flatnonzero(np.isnat(moments))
        found = pc.extract_regex(cells.take(waiting), spelling)
        matched = np.asarray(found.is_valid())
        if not matched.any():
            continue
        found = found.filter(matched)
        parts = {field.name: _part(field.name, found.field(field.name)) for field in found.type}
        if spelling == _EITHER_ORDER:
            dotted = "." in cells[int(waiting[matched][0])].as_py()[:3]
            shown = _day_comes_first(parts["day"], parts["month"], dotted)
            in_doubt = shown is None and day_first is None
            day_first = shown if day_first is None else day_first
            if not day_first:
                parts["day"], parts["month"] = parts["month"], parts["day"]
        moments[waiting[matched]] = _assemble(parts)
    return Dates(pd.Series(moments[encoded.indices.to_numpy()]), day_first, in_doubt)


def _part(name: str, texts: Texts) -> Floats:
    if name == "half":
        return np.asarray(pc.fill_null(pc.index_in(texts, pc.cast(["am", "pm"], "string")), -1))
    if name == "month" and texts[0].as_py().isalpha():
        return (
            np.asarray(pc.index_in(pc.utf8_slice_codeunits(texts, 0, 3), pc.cast(list(_MONTHS), "string")))
            + 1.0
        )
    return np.asarray(pc.cast(pc.if_else(pc.equal(texts, ""), "0", pc.utf8_ltrim(texts, "+")), "float64"))


def _day_comes_first(first: Floats, second: Floats, dotted: bool) -> bool | None:
    if (first > 12).any() or (second > 12).any():
        return bool((first > 12).sum() >= (second > 12).sum())
    if dotted or (first == second).all():
        return True
    # Monthly figures are dated the first.
    if (first == 1).all() and second.max() > 6:
        return True
    return False if (second == 1).all() and first.max() > 6 else None


def _assemble(parts: dict[str, Floats]) -> np.ndarray:
    zero = np.zeros(len(parts["year"]))
    year, month, day = parts["year"], parts["month"], parts.get("day", zero + 1)
    hour, minute, second, zone, zone_minute = (
        parts.get(name, zero) for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    year = np.where(year < 69, year + 2000, np.where(year < 100, year + 1900, year))
    half = parts.get("half", zero - 1)
    hour = np.where(half < 0, hour, hour % 12 + 12 * half) - zone
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    clock = (((hour * 60 + minute - np.copysign(zone_minute, zone)) * 60 + second) * 1000).astype(
        "timedelta64[ms]"
    )
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days + clock, np.datetime64("NaT", "ms"))
