"""Numbers such as -200 or 9999 that stand for a missing value: repeated, and far outside their column."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Floats

# Nines, their neighbours for "refused" and "not asked", and the ends of a program's integers.
_CUSTOMARY = re.compile(
    r"-?(?:9+[6789](?:\.9+)?|9+\.9+|7{2,}|8{2,}|999\.25|3276[78]|65535|214748364[78])|-[789]"
)
_MOST_CODES = 3
_MOST_JUDGED = 50_000


@dataclass(frozen=True)
class _Suspect:
    """The values at one end of a column."""

    values: tuple[float, ...]
    count: int
    gap: float
    """To the rest of the column, in lengths of the rest's range."""
    apart_in_sign: bool
    """Negative, and well clear of a rest that never is."""
    levels: int
    """Different values in the rest."""
    in_keeping: bool
    """The rest has a long tail or ends in nines, so that 999 would be no surprise."""


def find_missing_codes(columns: Mapping[str, Floats]) -> dict[str, tuple[float, ...]]:
    codes = _outermost_codes(columns)
    # -999 at one end of a column hides how far out 999 is at the other.
    rests = {
        name: np.where(np.isin(columns[name], found), np.nan, columns[name]) for name, found in codes.items()
    }
    return codes | {name: codes[name] + more for name, more in _outermost_codes(rests).items()}


def _outermost_codes(columns: Mapping[str, Floats]) -> dict[str, tuple[float, ...]]:
    suspects = {name: found for name, values in columns.items() if (found := list(_suspects(values)))}
    holders = Counter(
        value
        for found in suspects.values()
        for value in {value for suspect in found if _stands_apart(suspect) for value in suspect.values}
    )
    # Among thousands of columns, a few end in the same value by chance.
    shared = {value: count if count >= len(columns) / 20 else 1 for value, count in holders.items()}
    known = {
        value
        for found in suspects.values()
        for suspect in found
        if _is_code(suspect, min(shared.get(value, 0) for value in suspect.values))
        for value in suspect.values
    }
    # A value that is a code in one column needs less proof in the next.
    codes = {
        name: {
            value
            for one in found
            if known.issuperset(one.values) and _stands_apart(one)
            for value in one.values
        }
        for name, found in suspects.items()
    }
    return {name: tuple(sorted(values)) for name, values in codes.items() if values}


@lru_cache(maxsize=4096)
def _is_customary(value: float) -> bool:
    return abs(value) >= 1e30 or bool(_CUSTOMARY.fullmatch(f"{value:.12g}"))


def _stands_apart(suspect: _Suspect) -> bool:
    return suspect.apart_in_sign or (suspect.gap >= 0.5 and not suspect.in_keeping)


def _is_code(suspect: _Suspect, columns: int) -> bool:
    if not _stands_apart(suspect):
        return False
    value, repeated = max(suspect.values, key=abs), suspect.count > 1 or columns > 1
    if all(map(_is_customary, suspect.values)):
        if abs(value) > 90 and value < 0 and (suspect.apart_in_sign or suspect.gap >= 5):
            return True
        return repeated and (suspect.apart_in_sign or suspect.gap >= (1 if columns > 1 else 2))
    if value == 9:  # on a short scale of answers
        return columns > 1 and suspect.levels <= 7 and suspect.gap >= 0.75
    if (
        not repeated
        or suspect.levels < 4
        or (suspect.count < 2 and columns < 3 and not suspect.apart_in_sign)
    ):
        return False
    if value < 0 and value % 100 == 0 and suspect.gap >= 2:
        return True
    if suspect.apart_in_sign:
        return value == -1 or value % 100 == 0 or suspect.gap >= 5 or columns > 2
    return (
        suspect.levels >= 5 and suspect.count > 1 and suspect.gap >= (10 if columns > 1 or value < 0 else 50)
    )


def _suspects(values: Floats) -> Iterator[_Suspect]:
    for sign, end in ((-1, np.fmin.reduce(values)), (1, np.fmax.reduce(values))):
        # Zero is too often real, and so is a fraction.
        if not 0 < sign * end < np.inf or (end % 1 and not _is_customary(end)):
            continue
        if end > 0 and end != 9 and not _is_customary(end):  # then it must be repeated, and very far out
            below = values[values < end] if np.count_nonzero(values == end) > 1 else values[:0]
            if not len(below) or end - below.max() < 10 * (below.max() - below.min()):
                continue
        outward = sign * values[:: len(values) // _MOST_JUDGED + 1]
        distinct = np.unique(np.append(outward[np.isfinite(outward)], sign * end))
        for count in range(1, min(_MOST_CODES, len(distinct) - 2) + 1):
            ends = (sign * distinct[-count:]).tolist()
            if count > 1 and not all(_is_customary(value) or value in (8, 9) for value in ends):
                break
            yield _suspect(values, ends, distinct[:-count], sign)


def _suspect(values: Floats, ends: list[float], rest: Floats, sign: int) -> _Suspect:
    """`rest` are the other distinct values, times `sign` and in order."""
    nearest = min(map(abs, ends))
    with np.errstate(over="ignore"):
        gap, reach = nearest - rest[-1], rest[-1] - rest[0]
        clear = gap >= 4 * np.median(np.diff(rest)) or gap >= reach / 4
        apart = sign < 0 and rest[-1] <= 0 and bool(clear) and (len(rest) > 4 or nearest > 6)
        long_tail = rest[-1] > 5 * np.median(np.abs(rest)) and nearest < 5 * rest[-1] and len(rest) > 7
        nines = len(rest) > 2 and np.mean(np.floor(rest) % 10 == 9) > 0.5
        count = sum(np.count_nonzero(values == value) for value in ends)
        return _Suspect(
            tuple(ends), int(count), float(gap / reach), apart, len(rest), bool(long_tail or nines)
        )
