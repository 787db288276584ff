"""Durations such as 2:35:12, 34:00 or 1h 20m, in minutes; and telling them from times of day."""

import re
from enum import Enum, auto

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ..column_names import words_of
from ..grid import Cells, Texts
from .numbers import tidied
from .stored import Meaning

_CLOCK = (
    r"^(?P<sign>[-+]?)(?:(?P<days>[0-9]{1,5})(?: days?,? | ?d |"
    r"\.))?(?P<first>[0-9]{1,6}):(?P<second>[0-5][0-9])"
    r"(?::(?P<third>[0-5][0-9]))?(?:[.,](?P<fraction>[0-9]{1,9}))?(?: ?(?:h|min))?$"
)
_IN_WORDS = (
    r"^(?:pt)?(?:(?P<days>[0-9]{1,5}) ?d(?:ays?)? ?)?(?:(?P<hours>[0-9]{1,6}) ?h(?:rs?|ours?)? ?)?"
    r"(?:(?P<minutes>[0-9]{1,6}) ?m(?:ins?|"
    r"inutes?)? ?)?(?:(?P<seconds>[0-9]{1,6}(?:\.[0-9]+)?) ?s(?:ecs?|econds?)?)?$"
)
_OF_DAY = re.compile(r"(?i)^[0-9]{1,2}[:.][0-5][0-9](?:[:.][0-5][0-9])? ?(?:[ap]\.?m\.?|uhr)$")
_LASTING = re.compile(
    r"duration|elapsed|\b(?:pace|split|lap|length|spent|usage|wait(?:ing)?|talk|hold|"
    r"handle|handling|aht|run ?time|"
    r"hours|hrs|minutes|mins?|total|average|avg|net|chip|gun|official|overall|swim|bike|"
    r"run|half|\d+ ?km?|asleep)\b|"
    r"dauer|stunden|durée|duración|duração|durata|длительн|süre|时长|用时|耗时|所要"
)
_MOMENT = re.compile(
    r"\b(?:start(?:ed)?|end(?:ed)?|begin|arriv\w+|depart\w+|dep|arr|open\w*|clos\w+|clock|"
    r"check ?(?:in|out)|in|out|"
    r"at|of day|timestamp|hour|sunrise|sunset|bed ?time|wake\w*|login|logout|uhrzeit|"
    r"beginn|ende|heure|hora|ora)$|"
    r"^(?:start|end|arrival|departure|opening|closing|login|logout|local) time|时刻|時刻"
)
_IN_HOURS = re.compile(r"\b(?:hours?|hrs?|h+ mm|h|stunden|heures|horas|sleep|asleep|worked)\b")


class Timing(Enum):
    DURATION = auto()
    TIME_OF_DAY = auto()
    UNCLEAR = auto()


def is_timing(tidy: str) -> bool:
    if re.match(_CLOCK, tidy) or _OF_DAY.match(tidy):
        return True
    return (
        bool(tidy)
        and bool(re.match(_IN_WORDS, tidy.lower()))
        and not re.fullmatch(r"[0-9]+ ?m|pt", tidy.lower())
    )


def timing_of(name: str, cells: list[str], beside_dates: bool) -> Timing:
    """`cells` are a sample of the column's filled cells."""
    if any(map(_OF_DAY.match, cells)):
        return Timing.TIME_OF_DAY
    clocks = [found for cell in cells if (found := re.match(_CLOCK, cell))]
    firsts = [int(found["first"]) for found in clocks]
    if not clocks or max(firsts) > 24 or any(found["sign"] or found["days"] for found in clocks):
        return Timing.DURATION
    words = words_of(name)
    if _LASTING.search(words):
        return Timing.DURATION
    if _MOMENT.search(words):
        return Timing.TIME_OF_DAY
    if len({bool(found["third"]) for found in clocks}) == 2:  # 58:10 and 1:02:44
        return Timing.DURATION
    # Little is timed between midnight and six, and little lasts for longer than six hours.
    early = np.quantile(firsts, 0.4, method="lower") < 6 or any(
        found["fraction"] and not found["third"] for found in clocks
    )
    if beside_dates and all(len(found["first"]) == 2 for found in clocks):
        return Timing.UNCLEAR if early else Timing.TIME_OF_DAY
    return Timing.DURATION if early else Timing.UNCLEAR


def counts_hours(name: str, cells: list[str]) -> bool:
    """Whether 7:30 is hours and minutes. It is minutes and seconds unless something says so."""
    return bool(_IN_HOURS.search(words_of(name))) or any(re.search(r":\d\d ?h$", cell) for cell in cells)


def read_durations(cells: Cells, in_hours: bool) -> Floats:
    minutes = cells.values(Meaning.DURATION, Meaning.TIME)
    encoded = pc.dictionary_encode(cells.written.combine_chunks().fill_null(""))
    texts = pc.utf8_lower(tidied(encoded.dictionary))
    clock, words = pc.extract_regex(texts, _CLOCK), pc.extract_regex(texts, _IN_WORDS)
    first, second, third, days = (_part(clock, name) for name in ("first", "second", "third", "days"))
    fraction = np.asarray(
        pc.cast(pc.binary_join_element_wise("0.", _field(clock, "fraction"), ""), pa.float64())
    )
    from_hours = np.asarray(pc.not_equal(_field(clock, "third"), "")) | in_hours
    seconds = (
        days * 86_400
        + np.where(from_hours, first * 3600 + second * 60 + third, first * 60 + second)
        + fraction
    )
    seconds *= np.where(np.asarray(pc.equal(_field(clock, "sign"), "-")), -1, 1)
    lengths = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
    spelled = sum(_part(words, name) * length for name, length in lengths.items())
    in_words = np.asarray(words.is_valid()) & np.asarray(pc.not_equal(texts, ""))
    seconds = np.where(np.asarray(clock.is_valid()), seconds, np.where(in_words, spelled, np.nan))
    return np.where(np.isnan(minutes), np.round(seconds * 1000)[encoded.indices.to_numpy()] / 60_000, minutes)


def _field(found: Texts, name: str) -> Texts:
    return pc.struct_field(found, name).fill_null("")


def _part(found: Texts, name: str) -> Floats:
    return np.asarray(pc.cast(pc.utf8_lpad(_field(found, name), 1, "0"), pa.float64()))
