"""Where a centre moves to. Each metric has a rule under which no move raises its loss."""

import numpy as np

from ..arrays import Floats, Ints
from ..compute import compiled, in_parallel
from ..metrics import Metric, kernel
from ..metrics.kernel import TILE, empty_tiles, gather, tile_costs, tiled
from ..metrics.lanes import if_less, lane_numbers, load, store
from .labels import members_of

_STEPS_TOWARDS_MEAN = np.array([0, 1, 1 / 2, 1 / 4, 1 / 16])
_LEAST_CELLS_FOR_THREADS = 40_000


def directions(means: Floats, centres: Floats) -> Floats:
    """The means at length 1. Rows that cancel out leave their centre where it was."""
    lengths = np.sqrt(np.square(means).sum(axis=1, keepdims=True))
    return np.divide(means, lengths, out=centres.copy(), where=lengths > 0)


def searched_centres(
    metric: Metric, points: Floats, labels: Ints, centres: Floats, means: Floats, changed: Ints
) -> Floats:
    """Medians or guarded means. Only the `changed` clusters are worked out again."""
    members, moved = members_of(labels, len(centres)), centres.copy()
    batches = np.array_split(changed, 1 if points.size < _LEAST_CELLS_FOR_THREADS else len(changed) or 1)

    def move(task: int) -> None:
        for cluster in batches[task]:
            if metric.centre == "median":
                moved[cluster] = _median(points, members[cluster])
            else:
                moved[cluster] = _guarded_mean(
                    metric, points, members[cluster], centres[cluster], means[cluster]
                )

    in_parallel(move, len(batches))
    return moved


def _median(points: Floats, members: Ints) -> Floats:
    values = tiled(points, members).transpose(1, 0, 2).reshape(points.shape[1], -1)[:, : len(members)]
    middle = len(members) // 2
    values.partition(middle, axis=1)
    upper = values[:, middle]
    return upper if len(members) % 2 else (values[:, :middle].max(axis=1) + upper) / 2


def _guarded_mean(metric: Metric, points: Floats, members: Ints, centre: Floats, mean: Floats) -> Floats:
    """The step towards the mean that lowers the cluster's loss most.

    Where the loss is a sum over features, each takes its own step, so that one cannot hold back the rest.
    """
    features = len(centre)
    parts = 1 if metric.form == kernel.LARGEST else features
    candidates = centre + _STEPS_TOWARDS_MEAN[:, None] * (mean - centre)
    losses = np.zeros((len(candidates), parts, TILE))
    tile = empty_tiles(1, features)
    pieces, tile_pieces = (
        candidates.reshape(-1, features // parts),
        tile.reshape(parts, features // parts, -1),
    )
    _add_losses(metric.form, metric.p, points, members, pieces, tile, tile_pieces, losses)
    return candidates[np.broadcast_to(losses.sum(axis=2).argmin(axis=0), features), np.arange(features)]


@compiled
def _add_losses(
    form: int,
    p: float,
    points: Floats,
    members: Ints,
    pieces: Floats,
    tile: Floats,
    tile_pieces: Floats,
    losses: Floats,
) -> None:
    candidates, parts, _ = losses.shape
    for first in range(0, len(members), TILE):
        count = min(TILE, len(members) - first)
        gather(points, members, first, count, tile, np.int64(0))
        for part in range(parts):
            for candidate in range(candidates):
                piece = candidate * parts + part
                costs = if_less(
                    lane_numbers(), count, tile_costs(form, p, pieces, piece, tile_pieces, part), 0.0
                )
                store(losses, piece * TILE, load(losses, piece * TILE) + costs)
