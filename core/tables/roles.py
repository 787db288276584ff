"""What each column seems to be for, and why.

A name settles a role first, then the set of values. The order of the rows counts only where neither does.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, sample_rows
from ..words import plural
from . import column_names as named

Role = Literal["feature", "name", "identifier", "category", "date", "ignored"]
ROLES: dict[Role, str] = {
    "feature": "Feature",
    "name": "Row name",
    "identifier": "Identifier",
    "category": "Category",
    "date": "Date",
    "ignored": "Ignored",
}
MOST_LEVELS = 50
_ROWS_JUDGED = 20_000
_MOST_COLUMNS_COMPARED = 200
_NUMBER = r"-?[0-9]+(?:[.,][0-9]+)?"
_PAIR = rf"{_NUMBER} ?[/x×] ?{_NUMBER}(?: ?[a-zA-Z]{{1,4}})?|(?:POINT ?)?\(?{_NUMBER},? {_NUMBER}\)?"
_UNNAMED = re.compile(r"Column \d+")


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str
    doubtful: bool = False
    """The column holds mostly numbers, and only the look of them keeps it from being a feature."""


_NUMBERS = Guess("feature", "Numbers.")
_COUNTS_ROWS = Guess("identifier", "It counts or ranks the rows.")
_RUNNING_CODE = Guess("identifier", "Whole numbers that never repeat, as codes are given out.", doubtful=True)
_BLOCK_OF_CODES = Guess(
    "identifier", "Long whole numbers that follow one another, as codes do.", doubtful=True
)
_LONG_CODES = Guess(
    "identifier",
    "Very long whole numbers of one length, as phone numbers and time stamps are.",
    doubtful=True,
)
_SORTED_CODES = Guess("category", "A few whole-number codes, in blocks.", doubtful=True)
_REPEATED_CODES = Guess(
    "identifier", "Whole numbers that come back on many lines, as customers' numbers do.", doubtful=True
)
_ODD_CODES = Guess("category", "A few large whole numbers with no pattern, as codes are.", doubtful=True)
_MANY_WORDS = Guess("ignored", "Text with too many different values to be a category.")
_EMPTY = Guess("ignored", "It is empty.")
_CONSTANT = Guess("ignored", "Every row has the same value.")
_EARLIER_RESULT = Guess("ignored", "It comes from an earlier clustering.")
_BOOKKEEPING = Guess("ignored", "The survey tool recorded it: it is not an answer.")


@dataclass(frozen=True, eq=False)
class _Numbers:
    """The numeric columns of some rows, summed up all at once because a table can have 60,000."""

    names: list[str]
    values: Floats
    """A line for each column, with NaN for what is not finite."""
    seen: list[int]
    distinct: list[int]
    low: list[float]
    high: list[float]
    whole: list[bool]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "_Numbers":
        values = frame.to_numpy(np.float64).T
        values = np.where(np.isfinite(values), values, np.nan)
        ordered = np.sort(values, axis=1)
        seen = np.isfinite(ordered).sum(axis=1)
        distinct = (ordered[:, 1:] > ordered[:, :-1]).sum(axis=1) + (seen > 0)
        high = ordered[np.arange(len(ordered)), seen - 1]
        whole = ~(np.floor(ordered) < ordered).any(axis=1)
        facts = (seen, distinct, ordered[:, 0], high, whole)
        return cls(frame.columns.tolist(), values, *(fact.tolist() for fact in facts))

    def filled(self, place: int) -> Floats:
        return self.values[place][~np.isnan(self.values[place])]


def guess_roles(frame: pd.DataFrame, coded: Collection[str] = ()) -> dict[str, Guess]:
    """`coded` names the numeric columns that are written as codes are: with leading zeros, or very long."""
    sample = frame.iloc[sample_rows(len(frame), _ROWS_JUDGED)] if len(frame) > _ROWS_JUDGED else frame
    names, is_numeric = frame.columns.tolist(), np.array([kind.kind == "f" for kind in frame.dtypes])
    numbers = _Numbers.of(sample.loc[:, is_numeric])
    guesses = dict.fromkeys(names, _NUMBERS)
    for name in frame.columns[~is_numeric]:
        guesses[name] = _text_role(name, frame[name], sample[name])
    for place, name in enumerate(numbers.names):
        guesses[name] = _number_role(numbers, place, frame, name in coded)
    _judge_first_numbers(guesses, numbers, len(frame))
    _judge_repeated_codes(guesses, numbers)
    _judge_sorted_blocks(guesses, numbers)
    _judge_unnamed_ends(guesses, numbers)
    for name in named.survey_bookkeeping(names[:500]):
        if guesses[name].role not in ("identifier", "date"):
            guesses[name] = _BOOKKEEPING
    guesses |= dict.fromkeys(named.added_by_flockview(names), _EARLIER_RESULT)
    _drop_mostly_empty(guesses, numbers, sample)
    _keep_one_name(guesses, sample)
    roles = Counter(guess.role for guess in guesses.values())
    if not roles["feature"] and roles["category"] < 3:
        # A doubt about a column's shape is not worth leaving the user with nothing.
        doubted = [name for name in numbers.names if guesses[name].doubtful or guesses[name] is _COUNTS_ROWS]
        guesses |= dict.fromkeys(doubted[-1:], Guess("feature", "The only column of numbers."))
    return guesses


def _number_role(numbers: _Numbers, place: int, frame: pd.DataFrame, coded: bool) -> Guess:
    name = numbers.names[place]
    if numbers.distinct[place] < 2 and len(frame) > _ROWS_JUDGED:  # the sample may miss rare exceptions
        numbers, place = _Numbers.of(frame[[name]]), 0
    if numbers.distinct[place] == 0:
        return _EMPTY
    if coded:
        return Guess("identifier", "It is written like a code, with leading zeros or very many digits.")
    if numbers.distinct[place] == 1 and len(frame) > 1:
        return _CONSTANT
    return _whole_number_role(numbers, place) if numbers.whole[place] else _NUMBERS


def _whole_number_role(numbers: _Numbers, place: int) -> Guess:
    words, seen, distinct = named.words_of(numbers.names[place]), numbers.seen[place], numbers.distinct[place]
    low, high = numbers.low[place], numbers.high[place]
    few, unique = distinct <= min(20, seen // 2), distinct == seen
    # "Phone" may hold yes and no, "key" a musical key, and "order number" is no "number of orders".
    identifies = named.IDENTIFIER.search(words) and not (few and high < 100 and not words.endswith("id"))
    numbered = named.NUMBERING.search(words) and (
        named.COUNTED.search(words) or (unique and " " not in words)
    )
    if identifies and few:
        return Guess("category", "Its name says that the numbers are codes.")
    if (
        identifies
        or words == "#"
        or (numbered and not named.CALENDAR.match(words))
        or (unique and named.UNIT_OF_STUDY.match(words))
    ):
        return Guess("identifier", "Its name says that it identifies, not measures.")
    if named.CODE.search(words):
        return Guess("category" if few else "identifier", "Its name says that the numbers are codes.")
    if distinct <= min(MOST_LEVELS, seen - 1) and named.ANSWER.search(words):
        return Guess("category", "Its name says that the numbers are codes for groups.")
    if named.CALENDAR.match(words) and (high <= 53 or 1500 < low < high < 2200):
        return Guess(
            "category" if distinct <= MOST_LEVELS and not unique else "identifier", "Part of a date."
        )
    if unique and seen >= 3 and low in (0, 1) and high - low == seen - 1 and named.ROW_COUNTER.match(words):
        return _COUNTS_ROWS
    if (
        seen >= 30
        and distinct > 0.9 * seen
        and 1e8 <= low < high < 10 * low
        and not named.MEASURE.search(words)
    ):
        return _LONG_CODES if (numbers.filled(place) % 10 == 0).mean() < 0.5 else _NUMBERS
    # Customers 50000 to 50149, each on many lines. Measurements that large do not fill so narrow a range.
    is_block = low >= max(10_000, 10 * (high - low)) and distinct >= max(20, 0.7 * (high - low))
    return (
        _BLOCK_OF_CODES
        if is_block and not named.MEASURE.search(words) and _is_flat(numbers, place)
        else _NUMBERS
    )


def _is_flat(numbers: _Numbers, place: int) -> bool:
    """A reading that wavers round a level is bell-shaped instead."""
    return bool(numbers.filled(place).std() > 0.23 * (numbers.high[place] - numbers.low[place]))


def _text_role(name: str, values: pd.Series, sample: pd.Series) -> Guess:
    seen, distinct = int(sample.count()), sample.nunique()
    if distinct < 2:
        seen, distinct = int(values.count()), values.nunique()
    if distinct == 0:
        return _EMPTY
    if distinct == 1 and seen == len(values) > 1:
        return _CONSTANT
    if values.dtype.kind == "M":
        return Guess("date", "Dates.")
    words = named.words_of(name)
    if distinct <= MOST_LEVELS and distinct <= 0.6 * seen:
        return Guess("category", f"{plural(distinct, 'different value')}.")
    if named.IDENTIFIER.search(words) or named.CODE.search(words) or named.NUMBERING.search(words):
        return Guess("identifier", "Its name says that it identifies.")
    if (first := sample.dropna().head(200).astype("str")).str.fullmatch(_PAIR).mean() >= 0.8:
        reason = f"Its cells hold two numbers, as in “{first.iloc[0][:30]}”. To use them, give each a column."
        return Guess("ignored", reason, doubtful=True)
    if distinct > 0.6 * seen or seen == 1:
        return Guess("name", "Text that differs from row to row.")
    return _MANY_WORDS


def _judge_first_numbers(guesses: dict[str, Guess], numbers: _Numbers, rows: int) -> None:
    """Row names, ranks and codes stand before the measurements, under any name or none."""
    if not numbers.names or guesses[name := numbers.names[0]] is not _NUMBERS:
        return
    names, words, values = list(guesses), named.words_of(name), numbers.filled(0)
    is_first, unique, whole = name == names[0], numbers.distinct[0] == len(values), numbers.whole[0]
    only_one_unnamed = _UNNAMED.fullmatch(name) and len(names) > 1 and not _UNNAMED.fullmatch(names[1])
    if is_first and (named.ROW_NAMES.match(words) or (only_one_unnamed and (unique or whole))):
        guesses[name] = Guess("identifier", "It holds the row names that R or pandas wrote.")
    elif not whole or named.MEASURE.search(words):
        return
    elif _are_ranks(values, rows) and (is_first or unique):
        others = (numbers.filled(place) for place in range(1, min(4, len(numbers.names))))
        if sum(_are_ranks(other, rows) for other in others) < 2:  # or else it is a table of rankings
            guesses[name] = _COUNTS_ROWS
    elif is_first and unique and len(values) >= 5 and numbers.low[0] >= 0:
        before_names = len(names) > 1 and guesses[names[1]].role == "name"
        if _are_running_codes(values, before_names or bool(named.ROW_COUNTER.match(words))):
            guesses[name] = _RUNNING_CODE


def _are_ranks(values: Floats, rows: int) -> bool:
    """1 to n in any order, with a few ties."""
    if len(values) < 12 or values.min() not in (0, 1) or len(np.unique(values)) < 0.7 * len(values):
        return False
    if rows > _ROWS_JUDGED:
        return bool(0.99 * rows < values.max() <= rows and len(np.unique(values)) == len(values))
    ordered = np.sort(values) - values.min()
    return bool((ordered == np.searchsorted(ordered, ordered)).mean() > 0.9)


def _are_running_codes(values: Floats, expected: bool) -> bool:
    """Measurements that lay this close together would have had some ties."""
    ties_expected = len(values) / (2 * np.median(np.diff(np.sort(values))))
    if ties_expected >= 10:
        return True
    steps = np.diff(values)
    if (steps <= 0).any() or expected:
        return bool((steps > 0).all())
    unbroken = steps.max() <= np.ptp(values) / 3  # as two clumps of sorted measurements are not
    return bool(
        unbroken and (ties_expected >= 6 or (len(values) >= 8 and values[0] >= 100 and ties_expected >= 1.5))
    )


def _judge_repeated_codes(guesses: dict[str, Guess], numbers: _Numbers) -> None:
    """The numbers of customers or branches, under any name."""
    if len(guesses) > _MOST_COLUMNS_COMPARED:
        return
    is_log = any(guess.role == "date" for guess in guesses.values())
    for place, name in enumerate(numbers.names):
        repeats = numbers.whole[place] and 3 <= numbers.distinct[place] <= numbers.seen[place] / 2
        if guesses[name] is not _NUMBERS or not repeats or named.MEASURE.search(named.words_of(name)):
            continue
        levels, counts = np.unique(numbers.filled(place), return_counts=True)
        if len(levels) > MOST_LEVELS and is_log and _number_things(levels, counts, _is_flat(numbers, place)):
            guesses[name] = _REPEATED_CODES
        elif len(levels) <= 20 and counts.min() >= 3 and _are_arbitrary(levels):
            # Engine sizes look arbitrary too, but other measurements rise with them.
            others = pd.DataFrame(np.delete(numbers.values, place, axis=0).T)
            with np.errstate(all="ignore"):
                follows = others.corrwith(pd.Series(numbers.values[place])).abs() > 0.7
            guesses[name] = _NUMBERS if follows.any() else _ODD_CODES


def _number_things(levels: Floats, counts: Ints, is_flat: bool) -> bool:
    low, span = levels[0], np.ptp(levels)
    if span > 20 * len(levels):  # amounts this far apart would not come back, unless they were round
        return bool(low >= max(100_000, span / 9) and _are_round(levels).mean() < 0.45)
    if low < 0 or len(levels) < 0.6 * span or not is_flat:
        return False
    # Neighbouring amounts are about equally common, round ones aside. Neighbouring customers are not.
    plain = counts[~_are_round(levels)]
    is_ragged = (np.diff(plain) ** 2).sum() > 5 * plain.sum()
    return bool(is_ragged or (low >= max(1000, 3 * span) and not 1800 < low < 2100))


def _are_arbitrary(levels: Floats) -> bool:
    """Unlike counts, which lie close together; doses and prices, which are round; and years."""
    low, high = levels[0], levels[-1]
    if low < 100 or high >= min(10 * low, 1e15) or high - low < 10 * len(levels) or 1500 < low < high < 2200:
        return False
    return bool(_are_round(levels).mean() <= 0.5 and np.gcd.reduce(levels.astype(np.int64)) == 1)


def _are_round(levels: Floats) -> Bools:
    return np.isin(levels % 10, (0, 5, 9))


def _judge_sorted_blocks(guesses: dict[str, Guess], numbers: _Numbers) -> None:
    """Known groups are often coded 1, 2, 3 and sorted. An item on the same scale as others is not that."""
    small = [
        place
        for place, name in enumerate(numbers.names)
        if guesses[name] is _NUMBERS and numbers.whole[place] and numbers.low[place] >= -1
        if numbers.high[place] <= 12
    ]
    scales = Counter((numbers.low[place], numbers.high[place]) for place in small)
    for place in small:
        name, distinct, high = numbers.names[place], numbers.distinct[place], numbers.high[place]
        if scales[numbers.low[place], high] > 1 or not high <= distinct <= numbers.seen[place] // 5:
            continue
        runs = 1 + np.count_nonzero(np.diff(numbers.filled(place)))
        if runs == distinct and not named.MEASURE.search(named.words_of(name)):
            guesses[name] = _SORTED_CODES


def _judge_unnamed_ends(guesses: dict[str, Guess], numbers: _Numbers) -> None:
    """Research data without a header often has an identifier first and the answer last."""
    names, rows = list(guesses), numbers.values.shape[1]
    if rows < 30 or not all(map(_UNNAMED.fullmatch, names)):
        return
    features = [place for place, name in enumerate(numbers.names) if guesses[name].role == "feature"]
    if len(features) < 3:
        return
    first, last = features[0], features[-1]
    if numbers.names[last] == names[-1] and numbers.whole[last] and np.abs(numbers.filled(last)).max() <= 100:
        others = np.median([numbers.distinct[place] for place in features[:-1]])
        if numbers.distinct[last] <= min(26, rows / 10, others / 1.5):
            reason = "A few whole-number codes, in the last column of a file with no header."
            guesses[names[-1]] = Guess("category", reason, doubtful=True)
    if numbers.names[first] == names[0] and numbers.whole[first] and numbers.distinct[first] > 0.9 * rows:
        typical = pd.DataFrame(np.abs(numbers.values[features[:200]].T)).median().to_numpy()
        if typical[0] > max(10_000, 100 * np.nanmax(typical[1:], initial=0)):
            reason = "Long whole numbers, in the first column of a file with no header."
            guesses[names[0]] = Guess("identifier", reason, doubtful=True)


def _drop_mostly_empty(guesses: dict[str, Guess], numbers: _Numbers, sample: pd.DataFrame) -> None:
    def mostly_empty(blank_share: float) -> Guess:
        return Guess("ignored", f"Mostly empty: {blank_share:.0%} of its cells are blank.")

    features = [place for place, name in enumerate(numbers.names) if guesses[name].role == "feature"]
    filled = ~np.isnan(numbers.values)[features]
    if filled.any():
        # Judged on the rows that hold any number, and more kindly where no column is even half full.
        shares = filled.sum(axis=1) / filled.any(axis=0).sum()
        least = 0.5 if shares.max() >= 0.6 else 0.8 * shares.max()
        for sparse in np.flatnonzero(shares < least):
            guesses[numbers.names[features[sparse]]] = mostly_empty(1 - filled[sparse].mean())
    for name, guess in guesses.items():
        if guess.role in ("name", "category", "date") and sample[name].count() < 0.3 * len(sample):
            guesses[name] = mostly_empty(sample[name].isna().mean())


def _keep_one_name(guesses: dict[str, Guess], sample: pd.DataFrame) -> None:
    names = [name for name, guess in guesses.items() if guess.role == "name"]
    names.sort(key=lambda name: sample[name].nunique() < 0.95 * len(sample))
    if not names and (repeated := [name for name, guess in guesses.items() if guess is _MANY_WORDS]):
        guesses[repeated[0]] = Guess("name", "Text with many different values.")
    for name in names[1:]:
        guesses[name] = Guess("identifier", "Text that differs from row to row, beside the row names.")
