"""Where a centre moves to. Each metric has a rule under which no move raises its loss."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compute import compiled, in_parallel, spans
from ...metrics import Space
from ...metrics.kernel import TILE, empty_tiles, gather, tile_costs
from ...metrics.lanes import if_less, lane_numbers, load, prefetch, store
from .medians import RunningMedians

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
        self.unbounded = np.zeros(0, dtype=np.int64)
        """The rows for which the triangle inequality may fail."""

    def as_centres(self, points: Floats) -> Floats:
        """Centres that stand at these points."""
        return points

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
        if self.space.metric.centre != "direction":
            return means
        return directions(
            self.space, self.space.embed(means) if self.space.metric.is_angle else means, centres
        )

    def on_rows(self, rows: Ints) -> Mean:
        return AlwaysMean(self.space, self.points[rows], self.summed[rows])


class Direction(Mean):
    name = "direction"

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        return directions(self.space, means, centres)


class Median(Mean):
    name = "median"
    slowness = 3

    def __init__(self, space: Space, points: Floats) -> None:
        super().__init__(space, points)
        self._medians = RunningMedians(points)

    def move(self, centres: Floats, means: Floats, labels: Ints, changed: Bools) -> Floats:
        return self._medians.find(self._medians.note_moves(labels, len(centres)), centres)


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


def directions(space: Space, means: Floats, centres: Floats) -> Floats:
    """The means, as far from the origin as every point is. Rows that cancel out leave their centre be."""
    lengths = np.sqrt(np.square(means).sum(axis=1, keepdims=True)) / space.metric.radius
    return np.divide(means, lengths, out=centres.copy(), where=lengths > 0)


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
