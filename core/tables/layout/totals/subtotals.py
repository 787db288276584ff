"""Rows that sum up the run of rows just above them, or just below."""

import numpy as np

from ....arrays import Ints
from ..reasons import LeftOut
from .arithmetic import ENOUGH, Parts, Rows, as_reasons, evidence, total_of_all

_MOST_ANCHORS, _NEARLY_ALL = 4, 4
_ENOUGH_ALONE = 6.0


def find_subtotals(rows: Rows) -> dict[int, LeftOut]:
    if not rows.are_labelled:
        return {}
    return max((_after_their_runs(side) for side in (rows, rows[::-1])), key=lambda found: found[0])[1]


def _after_their_runs(rows: Rows) -> tuple[float, dict[int, LeftOut]]:
    places, starts, stops = np.hstack([_runs_that_add_up(rows), _runs_between_cues(rows)])
    if not len(places):
        return 0, {}
    parts = Parts.of_runs(rows.values, starts, stops)
    digits, sums = evidence(rows.values[places], parts, rows.units)
    cue = rows.cue[places]
    # "Total, men, women" may hold rates, which only lie between their parts.
    between = ~((rows.values[places] < parts.low) | (rows.values[places] > parts.high)).any(axis=1)
    regular = rows.only_word[places] & between & (stops - starts > 1)
    if (
        len(set(places[regular])) >= max(3, 0.9 * rows.only_word.sum())
        and np.ptp((stops - starts)[regular]) == 0
    ):
        digits = np.where(regular, digits.clip(min=1.5), digits)
    likely = np.flatnonzero(
        (digits >= 0.5) & (digits + cue >= 1.2) & ((stops - starts > 1) | rows.word[places])
    )
    likely = likely[np.lexsort((-digits[likely], places[likely]))]
    likely = likely[np.diff(places[likely], prepend=-1) > 0]
    # A run cannot hold another subtotal, which it would count twice. The weaker of the two is chance.
    kept: list[int] = []
    for one in likely.tolist():
        inner = [other for other in kept[-50:] if starts[one] <= places[other] < stops[one]]
        if digits[one] + cue[one] > sum(digits[other] + cue[other] for other in inner):
            kept[len(kept) - len(inner) :] = [one]
    if not kept:
        return 0, {}
    places, starts, stops = places[kept], starts[kept], stops[kept]
    digits, sums, cue = digits[kept], sums[kept], cue[kept]
    worth, covered = digits + cue, (np.unique(stops * len(rows) + starts, return_index=True)[1])
    share = ((stops - starts)[covered].sum() + len(places)) / len(rows)
    chosen = np.ones(len(places), dtype=bool)
    if not (len(covered) > 1 and share >= 0.6 and (worth - 1).sum() >= ENOUGH and worth.mean() >= 1.5):
        named = rows.word[places] & (worth >= ENOUGH + 0.5) & (2 * rows.word[places].sum() >= rows.word.sum())
        alone = (
            sums & (worth >= _ENOUGH_ALONE + np.log10(len(rows)) + (stops - starts == 2)) & (share >= 0.15)
        )
        # The total of all is judged apart, with the statistics beside it.
        chosen = (named | alone) & (starts + len(rows) - stops > _NEARLY_ALL)
        rest = np.delete(np.arange(len(rows)), places)
        if (
            not chosen.all()
            and len(places) < 20
            and sums.all()
            and not total_of_all(rows)
            and total_of_all(rows[rest], False)
        ):
            chosen[:] = True
    found = as_reasons(rows.places[places[chosen]], sums[chosen])
    # An average may follow each sum.
    room = chosen & (places + 1 < len(rows))
    if room.sum() > 1:
        following, parts = places[room] + 1, Parts.of_runs(rows.values, starts[room], stops[room])
        digits, sums = evidence(rows.values[following], parts, rows.units)
        if (digits > 0).mean() >= 0.8 and digits.sum() >= ENOUGH and not sums.any():
            found = as_reasons(rows.places[following], sums) | found
    return float(worth[chosen].sum()), found


def _runs_that_add_up(rows: Rows) -> Ints:
    """Each row, start and stop where the row is the sum of that run in some column with no negative
    values."""
    values, found = np.nan_to_num(rows.values), [np.zeros((3, 0), dtype=np.int64)]
    fineness = np.where(values.min(axis=0) >= 0, np.median(values, axis=0) / rows.units, 0)
    # Where some columns are averaged, those that are summed have the longest tails.
    order = np.argsort(-np.nan_to_num(values.max(axis=0) / np.median(values, axis=0)) * (fineness > 0))
    for column in order[fineness[order] > 0][:_MOST_ANCHORS]:
        own, before = values[:, column], np.append(0, np.cumsum(values[:, column]))
        slack = 1.5 * rows.units[column] * (fineness[column] > 30) + 1e-12 * before[-1]
        wanted = before[:-1] - own
        starts = np.searchsorted(before, wanted + slack, "right") - 1
        places = np.flatnonzero((before[starts] >= wanted - slack) & (starts >= 0) & (own > 0))
        places = places[starts[places] <= places - 2]
        found.append(np.array([places, starts[places], places]))
    return np.unique(np.hstack(found), axis=1)


def _runs_between_cues(rows: Rows) -> Ints:
    """For each row that looks like a total, the ordinary rows above it."""
    found = [np.zeros((3, 0), dtype=np.int64)]
    for cued in (rows.word | rows.statistic, rows.hole):
        steps = np.arange(len(rows))
        stops = np.maximum.accumulate(np.where(cued, 0, steps + 1))
        starts = np.maximum.accumulate(np.where(cued, steps + 1, 0))
        places = np.flatnonzero(cued & (stops > 0) & (steps - stops < 3))
        found.append(np.array([places, starts[stops[places] - 1], stops[places]]))
    return np.hstack(found)
