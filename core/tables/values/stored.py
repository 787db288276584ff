"""Numbers as a spreadsheet stores them, whose format says what they mean."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats

DAY_ZERO = np.datetime64("1899-12-30", "ms")
DATE_FORMAT, MOMENT_FORMAT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
TIME_FORMAT, DURATION_FORMAT = "hh:mm:ss", "[h]:mm:ss"
MINUTES_A_DAY, _MS_A_DAY = 1440, 86_400_000
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[-+]')


class Meaning(Enum):
    NUMBER = auto()
    PERCENT = auto()
    DATE = auto()
    TIME = auto()
    """Of day, or a duration under 24 hours: the format does not tell."""
    DURATION = auto()


@lru_cache(maxsize=4096)
def meaning_of(number_format: str) -> Meaning:
    code = _LITERALS.sub("", number_format.lower()).split(";")[0]
    if "[" in code or re.fullmatch(r"m+:s+([.,]0+)?", code):
        return Meaning.DURATION
    if re.search("[yd]|mmm", code):
        return Meaning.DATE
    if re.search("[hs]", code) and ":" in number_format:
        return Meaning.TIME
    return Meaning.PERCENT if "%" in code else Meaning.NUMBER


def in_our_units(stored: Floats, meaning: Meaning) -> Floats:
    if meaning in (Meaning.TIME, Meaning.DURATION):
        return np.round(stored * _MS_A_DAY) / 60_000
    return shifted(stored, 2) if meaning is Meaning.PERCENT else stored


def shifted(values: Floats, places: int) -> Floats:
    """With the decimal point moved right, so that 0.07 gives 7 and not 7.000000000000001."""
    with np.errstate(all="ignore"):
        moved = values * 10.0**places
        scale = 10.0 ** np.clip(14 - np.floor(np.log10(np.abs(moved))), 0, 22)
        rounded = np.round(moved * scale) / scale
        return np.where(np.abs(rounded - moved) <= 4e-16 * np.abs(moved), rounded, moved)


def as_moments(days: Floats) -> np.ndarray:
    real = (days > -693_594) & (days < 2_958_466)  # the years 1 to 9999
    return DAY_ZERO + np.round(np.where(real, days, np.nan) * _MS_A_DAY).astype("timedelta64[ms]")


def as_days(moments: np.ndarray) -> Floats:
    return (moments.astype("datetime64[ms]") - DAY_ZERO) / np.timedelta64(1, "D")


def shown(stored: Floats, number_format: str) -> Any:
    """Arrow text that keeps every digit, whatever the format would round away."""
    meaning = meaning_of(number_format)
    if meaning is Meaning.DATE:
        texts = pa.array(as_moments(stored), from_pandas=True).cast(pa.string())
        needless = r" 00:00:00\.000$" if (stored % 1 == 0).all() else r"\.000$"
        return pc.coalesce(pc.replace_substring_regex(texts, needless, ""), _digits(stored))
    if meaning in (Meaning.TIME, Meaning.DURATION):
        return pa.array(
            [_clock(days, "hh" in number_format.lower()) for days in stored.tolist()], pa.string()
        )
    if meaning is Meaning.PERCENT:
        return pc.binary_join_element_wise(_digits(shifted(stored, 2)), "%", "")
    if re.fullmatch("0{3,}", number_format):  # postcodes
        return pc.utf8_lpad(_digits(stored), len(number_format), "0")
    return _digits(stored)


def _digits(values: Floats) -> Any:
    texts = pa.array(values).cast(pa.string())
    # Arrow would write 1e+10.
    long = (np.abs(values) >= 1e9) & (np.abs(values) < 1e18) & (np.floor(values) == values)
    if not long.any():
        return texts
    return pc.replace_with_mask(
        texts, pa.array(long), pa.array(values[long].astype(np.int64)).cast(pa.string())
    )


def _clock(days: float, padded: bool) -> str:
    if not abs(days) < 1e9:
        return str(days)
    minutes, ms = divmod(round(abs(days) * _MS_A_DAY), 60_000)
    text = f"{minutes // 60:0{1 + padded}}:{minutes % 60:02}:{ms / 1000:06.3f}".rstrip("0").removesuffix(".")
    return f"-{text}" if days < 0 else text
