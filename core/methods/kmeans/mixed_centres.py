"""Centres for the weighted forms, whose points hold values and then weights, with none for a blank."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compute import compiled, in_parallel, spans
from ...metrics import Space
from ...metrics.mixed import weight_shares
from .centres import Mean
from .medians import RunningMedians

_WHOLE_PULL = 2**24  # pulls are whole numbers, so that adding and removing them leaves no error behind
_LEAST_SHARE_OF_COMMONEST = 1 / 8
_LEAST_GAIN = 1e-12


class _Weighted(Mean):
    slowness = 2

    def __init__(self, space: Space, points: Floats) -> None:
        super().__init__(space, points)
        assert space.coding is not None
        self._coding, self._shares = space.coding, weight_shares(points)
        self.unbounded = np.flatnonzero(self._shares < 1)

    def as_centres(self, points: Floats) -> Floats:
        """A centre has no blanks."""
        assert self._coding.typical is not None
        is_seen = np.tile(np.hsplit(points, 2)[1] > 0, 2)
        return np.where(is_seen, points, self._coding.embed(self._coding.typical[None]))


class MedianAndMode(_Weighted):
    """Each number's median and each category's commonest level, which makes Gower's loss least.

    A row with blanks spreads its distance over fewer columns, so it pulls harder in each of those.
    """

    name = "median and mode"

    def __init__(self, space: Space, points: Floats) -> None:
        super().__init__(space, points)
        (values, weights), is_category = np.hsplit(points, 2), self._coding.is_category
        self._numbers = np.flatnonzero(~is_category)
        self._pulls = np.rint(_WHOLE_PULL / self._shares).astype(np.int64)
        numbers = np.where(weights[:, self._numbers] > 0, values[:, self._numbers], np.inf)
        self._medians = RunningMedians(np.ascontiguousarray(numbers), self._pulls)
        # The tally has a line for each level of a category, and one for all the values of a number.
        self._lowest = values.min(axis=0)
        lines = np.where(is_category, values.max(axis=0) - self._lowest + 1, 1).astype(np.int64)
        self._edges = np.append(0, np.cumsum(lines))
        self._tally: Ints | None = None

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        if self._tally is None:
            self._tally = np.zeros((self._edges[-1], len(centres)), dtype=np.int64)
        moves, moved = self._medians.note_moves(labels, len(centres)), centres.copy()
        layout = (self._coding.is_category, self._lowest, self._edges)
        _tally_modes(self.points, self._pulls, labels, moves, *layout, self._tally, moved)
        totals = self._tally[self._edges[self._numbers]]
        moved[:, self._numbers] = self._medians.find(moves, centres[:, self._numbers], totals)
        return moved


class CommonestYeses(_Weighted):
    """A cluster's commonest yeses, as many of them as lowers Jaccard's loss most.

    The majority's answer is often "no" to everything, which is as far as can be from every row.
    """

    name = "commonest yeses"

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        k, shares = len(centres), np.hsplit(means, 2)[0]
        order = np.argsort(-shares, axis=1, kind="stable")
        tried = (shares > _LEAST_SHARE_OF_COMMONEST * shares.max(axis=1, keepdims=True)).sum(axis=1)
        parts = spans(len(labels), 8 * shares.shape[1], most_work=np.inf)

        def measure(task: int) -> Floats:
            losses = np.zeros((k, tried.max() + 1))
            _add_losses(self.points, labels, changed, order, tried, *parts[task], losses)
            return losses

        losses = np.add.reduce(in_parallel(measure, len(parts)))
        losses[np.arange(losses.shape[1]) > tried[:, None]] = np.inf
        now = np.bincount(labels, self.space.own_costs(self.points, centres, labels), k)
        moved = centres.copy()
        for cluster in np.flatnonzero(changed & (losses.min(axis=1) < now * (1 - _LEAST_GAIN))):
            moved[cluster, order[cluster]] = np.arange(order.shape[1]) < losses[cluster].argmin()
        return moved


@compiled
def _tally_modes(
    points: Floats,
    pulls: Ints,
    labels: Ints,
    moves: Ints,
    is_category: Bools,
    lowest: Floats,
    edges: Ints,
    tally: Ints,
    centres: Floats,
) -> None:
    """Enter the rows that moved, and give each centre its commonest levels: the first, in a tie."""
    count = len(is_category)
    for move in range(len(moves)):
        row, left = moves[move, 0], moves[move, 1]
        for f in range(count):
            if points[row, count + f] > 0:
                line = edges[f] + (int(points[row, f] - lowest[f]) if is_category[f] else 0)
                tally[line, labels[row]] += pulls[row]
                if left >= 0:
                    tally[line, left] -= pulls[row]
    for f in range(count):
        for cluster in range(len(centres) if is_category[f] else 0):
            most = 0
            for line in range(edges[f], edges[f + 1]):
                if tally[line, cluster] > most:
                    most, centres[cluster, f] = tally[line, cluster], lowest[f] + line - edges[f]


@compiled
def _add_losses(
    points: Floats,
    labels: Ints,
    changed: Bools,
    order: Ints,
    tried: Ints,
    start: int,
    stop: int,
    losses: Floats,
) -> None:
    """losses[c, t] is cluster c's loss with a centre that says yes to the first t columns of its order."""
    count = order.shape[1]
    for row in range(start, stop):
        cluster, own = labels[row], 0.0
        if not changed[cluster]:
            continue
        for f in range(count):
            own += points[row, f] * points[row, count + f]
        shared, either = 0.0, own
        losses[cluster, 0] += own > 0
        for t in range(tried[cluster]):
            f = order[cluster, t]
            yes, weight = points[row, f], points[row, count + f]
            shared += weight * yes
            either += weight * (1 - yes)
            losses[cluster, t + 1] += 1 - shared / either if either > 0 else 0.0
