"""What the names of columns say: a course in time, a place on the globe, a numbered series, an answer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from ...arrays import Floats
from ...tables.values.dates import is_date, read_dates
from ..recipe import as_years
from .calendars import MONTHS, WEEKDAYS, place_in

LEAST_TIMES = 5
_PERIOD = re.compile(
    r"(?:^|[^a-z])(?:t|time|d|day|w|wk|week|month|h|hr|hour|year|yr|period|min|minute|sec|visit)(?:$|[^a-z])"
    r"|[月周日年时]"
)
_DIGITS = re.compile(r"[0-9]+")
_YEAR = re.compile(r"(?<![0-9])(?:1[89]|2[01])[0-9]{2}(?![0-9])")
_CLOCK = re.compile(r"([0-9]{1,2})(?::([0-9]{2})(?::[0-9]{2})? ?([ap]m)?| ?([ap]m))")
_LATITUDE = re.compile(r"\b(?:lat|latitude|latitud|breitengrad)\b|纬度")
_LONGITUDE = re.compile(r"\b(?:lon|lng|long|longitude|longitud|längengrad)\b|经度")
_ANSWER = re.compile(
    r"(?:^| )(?:class|classes|label|labels|target|cluster|segment|species|variety|cultivar|outcome|diagnosis|"
    r"churn|churned|exited|survived|attrition|response|result|party|true group|ground truth)$"
    r"|^(?:group|type|category)$|类别|标签|分类|分组"
)
_TIME = re.compile(
    r"(?:(?:fiscal|order|calendar) )?(?:year|yr|quarter|month|week|weekday|day|date|hour|time|t|period|wave|"
    r"visit|trial|round|season|semester|"
    r"time period|jahr|monat|année|año)(?: (?:no|number|of \w+))?|年份?|月份?|日期"
)
_BACKGROUND = re.compile(r"\b(?:age|sex|gender|education|educ|income|year|region|weight)\b")


@dataclass(frozen=True, eq=False)
class Course:
    """Columns that follow one quantity through time."""

    labels: tuple[str, ...]
    times: Floats
    """Rising. Dates are given as years."""
    by_shape: bool = False
    """Each row is in per cent of its own peak."""


def words(name: str) -> str:
    """ "PickupLat" and "pickup_lat" both become "pickup lat"."""
    return " ".join(re.sub(r"[\W_]|(?<=[a-z])(?=[A-Z])", " ", name).lower().split())


def is_answer(name: str) -> bool:
    """Whether a category of this name is what the clusters would be compared with."""
    return bool(_ANSWER.search(words(name)))


def is_background(name: str) -> bool:
    """Whether a survey would ask this to describe who answered."""
    return bool(_BACKGROUND.search(words(name)))


def is_time(name: str) -> bool:
    """Whether a column of this name says when, and measures nothing."""
    return bool(_TIME.fullmatch(words(name)))


def place_among(frame: pd.DataFrame, names: Sequence[str]) -> tuple[str, str] | None:
    """The latitude and the longitude."""

    def first(form: re.Pattern[str], least: float, most: float) -> str | None:
        likely = (name for name in names if "l" in name.lower() or "grad" in name or not name.isascii())
        named = (name for name in likely if form.search(words(name)) and frame[name].dtype.kind == "f")
        # A stray value out of range is a slip, and does not make the column something else.
        return next((name for name in named if frame[name].dropna().between(least, most).mean() > 0.95), None)

    latitude, longitude = first(_LATITUDE, -90, 90), first(_LONGITUDE, -180, 360)
    return (latitude, longitude) if latitude and longitude and latitude != longitude else None


def series_among(names: Sequence[str]) -> list[list[str]]:
    """Columns named alike but for a number, as pixel1 and pixel2 are; and x, y and z. The longest first."""
    alike = defaultdict(list)
    for name in names:
        alike[() if name.lower() in ("x", "y", "z") else tuple(_DIGITS.split(name))].append(name)
    return sorted((group for group in alike.values() if len(group) > 1), key=len, reverse=True)


def course_among(names: Sequence[str]) -> Course | None:
    """The columns that are named for times, if they are most of these."""
    least = max(LEAST_TIMES, 0.6 * len(names))
    for read in (_dates, _clock_times, _calendar_places, _numbered_periods):
        times = read(names) if len(names) >= least else {}
        if len(set(times.values())) == len(times) >= least:
            labels = sorted(times, key=times.__getitem__)
            return Course(tuple(labels), np.array([times[label] for label in labels], dtype=np.float64))
    return None


def _dates(names: Sequence[str]) -> dict[str, float]:
    """Also after a word, or the X that R puts first."""
    if not any(is_date(text) for name in (names[len(names) // 2], names[-1]) for text in _spellings(name)):
        return {}
    texts = {name: text for name in names for text in _spellings(name)[::-1] if is_date(text)}
    moments = read_dates(pa.chunked_array([list(texts.values())], pa.string()), None).values
    return {name: year for name, year in zip(texts, as_years(moments), strict=True) if not np.isnan(year)}


def _spellings(name: str) -> list[str]:
    return [name, re.sub(r"^[^0-9]+", "", name).replace("_", "-")]


def _clock_times(names: Sequence[str]) -> dict[str, float]:
    times = {}
    for name in names:
        if clock := _CLOCK.fullmatch(name.lower()):
            half = clock[3] or clock[4]
            hour = int(clock[1]) % 12 + 12 * (half == "pm") if half else int(clock[1])
            times[name] = hour + int(clock[2] or 0) / 60
    return times


def _calendar_places(names: Sequence[str]) -> dict[str, float]:
    """In the file's order, since a year or a week may start anywhere."""
    if len(names) > 500:
        return {}
    found = ([name for name in names if place_in(kind, name) is not None] for kind in (MONTHS, WEEKDAYS))
    named = max(found, key=len)
    rest = {re.sub(r"[0-9.]+", "", re.sub(r"[^\W\d_]{3,}", _unless_calendar, name)) for name in named}
    places = {place_in([*MONTHS, *WEEKDAYS], name) for name in named}  # set1 and set2 are no Septembers
    return {name: place for place, name in enumerate(named, 1)} if len(rest) == 1 < len(places) else {}


def _unless_calendar(word: re.Match[str]) -> str:
    return word[0] if place_in([*MONTHS, *WEEKDAYS], word[0]) is None else ""


def _numbered_periods(names: Sequence[str]) -> dict[str, float]:
    """ "1990", "sales 1990", "2021 Q3", "Week 10"."""
    group = next(iter(series_among(names)), [])
    if not group:
        return {}
    if all(years := [_YEAR.search(name) for name in group]):
        parts = [re.findall(r"[0-9]{1,9}", _YEAR.sub("", name)) for name in group]
        within = np.array([int(found[-1]) if found else 1 for found in parts])
        starts = np.array([int(year[0]) for year in years if year])
        return dict(zip(group, starts + (within - 1) / max(within.max(), 1), strict=True))
    if _PERIOD.search(group[0].lower()):
        return {name: float(re.findall(r"[0-9]{1,9}", name)[-1]) for name in group}
    return {}
