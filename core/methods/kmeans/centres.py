"""Where a centre moves to. Each metric has a rule under which no move raises its loss."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compute import compiled, in_parallel, spans
from ...metrics import Space
from ...metrics.kernel import TILE, empty_tiles, gather, tile_costs
from ...metrics.lanes import if_less, lane_numbers, load, prefetch, store

_STEPS_TOWARDS_MEAN = np.array([0, 1, 1 / 3, 1 / 10])


class Mean:
    """The plainest rule, and the base of the others. One rule serves every run on its points."""

    name = "mean"
    may_raise_loss = False
    slowness = 1
    """How many times as long as the mean's a pass takes."""

    def __init__(self, space: Space, points: Floats) -> None:
        self.space, self.points = space, points
        self.summed = points
        """The rows whose means `move` is given."""

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        """`changed` marks the clusters whose rows or centre differ from those at their last move."""
        return means

    def on_rows(self, rows: Ints) -> "Mean":
        return type(self)(self.space, self.points[rows])


class AlwaysMean(Mean):
    """The textbook's rule. For an angle, it averages the rows before they are cut to length 1."""

    may_raise_loss = True

    def __init__(self, space: Space, points: Floats, X: Floats) -> None:
        super().__init__(space, points)
        self.summed = X if space.metric.is_angle else points

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        return directions(self.space.embed(means), centres) if self.space.metric.is_angle else means

    def on_rows(self, rows: Ints) -> Mean:
        return AlwaysMean(self.space, self.points[rows], self.summed[rows])


class Direction(Mean):
    name = "direction"

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        return directions(means, centres)


class Median(Mean):
    """Each column is sorted once. A cursor per cluster and column then steps to the median as rows move."""

    name = "median"
    slowness = 3

    def __init__(self, space: Space, points: Floats) -> None:
        super().__init__(space, points)
        count, features = points.shape
        self._order, self._ranks = np.empty((2, features, count), dtype=np.int32)
        self._parts = spans(features, 2 * count)

        def sort(task: int) -> None:
            for f in range(*self._parts[task]):
                self._order[f] = np.argsort(np.ascontiguousarray(points[:, f]))
                self._ranks[f, self._order[f]] = np.arange(count, dtype=np.int32)

        in_parallel(sort, len(self._parts))
        self._known = np.full(count, -1, dtype=np.int32)
        self._cursors: Ints | None = None

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        if self._cursors is None:
            self._sizes = np.zeros(len(centres), dtype=np.int64)
            self._cursors = np.full((*centres.shape[::-1], 2), [len(labels) // 2, 0])
            self._moves = np.empty((len(labels), 2), dtype=np.int32)
        moves = self._moves[: _note_moves(labels, self._known, self._sizes, self._moves)]
        medians, parts = np.empty_like(centres), self._parts
        shared = (
            self.points,
            self._order,
            self._ranks,
            self._known,
            moves,
            self._sizes,
            self._cursors,
            medians,
        )
        in_parallel(lambda task: _find_medians(*shared, *parts[task]), len(parts))
        return medians


class GuardedMean(Mean):
    """The step towards the mean that lowers the cluster's loss most.

    Where the loss is a sum over features, each takes its own step, so that one cannot hold back the rest.
    """

    name = "guarded mean"
    slowness = 3

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        (k, features), steps = centres.shape, _STEPS_TOWARDS_MEAN
        groups = features if self.space.metric.form.adds_up else 1
        candidates = centres[:, None] + steps[:, None] * (means - centres)[:, None]
        pieces = candidates.reshape(-1, features // groups)
        parts = spans(len(labels), features * len(steps), most_work=np.inf)

        def measure(task: int) -> Floats:
            tile, losses = empty_tiles(1, features), np.zeros((k, len(steps), groups, TILE))
            queues, lengths = np.empty(k * TILE, dtype=np.int64), np.zeros(k, dtype=np.int64)
            tiles = (tile, tile.reshape(groups, -1, TILE))
            rows = (self.points, labels, changed, *parts[task])
            _add_losses(*self.space.formula, *rows, pieces, *tiles, queues, lengths, losses)
            return losses.sum(axis=3)

        best = np.add.reduce(in_parallel(measure, len(parts))).argmin(axis=1)
        return candidates[np.arange(k)[:, None], best, np.arange(features)]


RULES = {rule.name: rule for rule in (Mean, Direction, Median, GuardedMean)}


def matching_rule(space: Space, points: Floats) -> Mean:
    return RULES[str(space.metric.centre)](space, points)


def directions(means: Floats, centres: Floats) -> Floats:
    """The means at length 1. Rows that cancel out leave their centre where it was."""
    lengths = np.sqrt(np.square(means).sum(axis=1, keepdims=True))
    return np.divide(means, lengths, out=centres.copy(), where=lengths > 0)


@compiled
def _note_moves(labels: Ints, known: Ints, sizes: Ints, moves: Ints) -> int:
    """Bring `known` and `sizes` up to date, listing each row that moved with the cluster that it left."""
    count = 0
    for row in range(len(labels)):
        if labels[row] != known[row]:
            moves[count, 0], moves[count, 1] = row, known[row]
            count += 1
            sizes[labels[row]] += 1
            sizes[known[row]] -= known[row] >= 0
            known[row] = labels[row]
    return count


@compiled
def _find_medians(
    points: Floats,
    order: Ints,
    ranks: Ints,
    labels: Ints,
    moves: Ints,
    sizes: Ints,
    cursors: Ints,
    medians: Floats,
    start: int,
    stop: int,
) -> None:
    """cursors[f, c] holds a place in column f's order, and how many of cluster c's rows come before it."""
    for f in range(start, stop):
        for move in range(len(moves)):
            row, left = np.uint32(moves[move, 0]), moves[move, 1]
            joined = np.uint32(labels[row])
            cursors[f, joined, 1] += ranks[f, row] < cursors[f, joined, 0]
            if left >= 0:
                cursors[f, left, 1] -= ranks[f, row] < cursors[f, left, 0]
        for cluster in range(len(sizes)):
            place, before, middle = cursors[f, cluster, 0], cursors[f, cluster, 1], (sizes[cluster] - 1) // 2
            while before > middle:
                place -= 1
                before -= labels[np.uint32(order[f, np.uint64(place)])] == cluster
            while before <= middle:
                before += labels[np.uint32(order[f, np.uint64(place)])] == cluster
                place += 1
            cursors[f, cluster, 0], cursors[f, cluster, 1] = place, before
            median = points[order[f, place - 1], f]
            if sizes[cluster] % 2 == 0:
                while labels[order[f, place]] != cluster:
                    place += 1
                median = (median + points[order[f, place], f]) / 2
            medians[cluster, f] = median


@compiled
def _add_losses(
    form: int,
    p: float,
    points: Floats,
    labels: Ints,
    changed: Bools,
    start: int,
    stop: int,
    pieces: Floats,
    tile: Floats,
    tile_pieces: Floats,
    queues: Ints,
    lengths: Ints,
    losses: Floats,
) -> None:
    """Rows queue by cluster, and a full queue is measured against that cluster's candidates."""
    k, steps, groups, _ = losses.shape
    for row in range(start, stop + k):  # the last k turns empty the queues
        if row < stop:
            cluster = labels[np.uint64(row)]
            queues[np.uint64(cluster * TILE + lengths[np.uint64(cluster)])] = row
            prefetch(points, row * points.shape[1])  # queues read out of order, which no processor foresees
            lengths[np.uint64(cluster)] += changed[np.uint64(cluster)]
        else:
            cluster = row - stop
        count = lengths[np.uint64(cluster)]
        if count == TILE or (row >= stop and count):
            gather(points, queues, cluster * TILE, count, tile, np.int64(0))
            lengths[cluster] = 0
            for step in range(cluster * steps, (cluster + 1) * steps):
                for group in range(groups):
                    piece = step * groups + group
                    costs = if_less(
                        lane_numbers(), count, tile_costs(form, p, pieces, piece, tile_pieces, group), 0.0
                    )
                    store(losses, piece * TILE, load(losses, piece * TILE) + costs)
