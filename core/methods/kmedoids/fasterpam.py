"""FasterPAM's swap search: one look at the rows prices a candidate against all k medoids.

Candidates are tried a tile at a time, and a swap that helps is made at once. Distances are measured
as they are needed, so memory is linear, unless they are slow to measure and few enough to keep.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compute import Progress, compiled, in_parallel
from ...metrics import Space, kernel
from ...metrics.kernel import TILE, distance_of, empty_tiles, tile_costs
from ...metrics.lanes import greater, lesser, load, spread, store

_LEAST_GAIN = 1e-12
_MOST_KEPT_ROWS = 10_000  # 800 MB
_MOST_QUICK_FEATURES = 24
_TASK_WORK = (3e6, 1e8)  # feature differences: worth a thread; short enough to report between


@dataclass(frozen=True, eq=False)
class Swap:
    """The medoids after a swap, or at the start."""

    medoids: Ints
    loss: float


class SwapSearch:
    def __init__(self, space: Space, points: Floats) -> None:
        self._space, self._points = space, points
        self._tiles = space.tiles(points, np.arange(len(points)))
        slow = space.metric.form.is_slow or self._tiles.shape[1] > _MOST_QUICK_FEATURES
        keep = slow and len(points) <= _MOST_KEPT_ROWS
        self._kept = empty_tiles(len(self._tiles) * keep, len(points))
        self._is_kept = np.zeros(len(self._tiles), dtype=np.bool_)

    def run(self, medoids: Ints, rng: np.random.Generator, progress: Progress) -> list[Swap]:
        """Swap until no exchange of a medoid for another row lowers the loss."""
        turns, tile_work = (
            rng.permutation(len(self._tiles)),
            TILE * len(self._points) * (self._tiles.shape[1] + 8),
        )
        least, most = (max(1, int(work / tile_work)) for work in _TASK_WORK)
        labels, distances = self._measure(medoids)
        history = [Swap(medoids, float(distances[0].sum()))]
        at, quiet, batch = 0, 0, least
        while quiet < len(turns):
            progress(quiet / len(turns), f"Trying swaps ({len(history) - 1} made)")
            chosen = turns.take(range(at, at + min(2 * batch, len(turns) - quiet)), mode="wrap")
            at, quiet, batch = at + len(chosen), quiet + len(chosen), min(2 * batch, most)
            changes, rows = self._best_swaps(chosen, labels, distances, len(medoids))
            # Swaps in different clusters seldom interfere, so each medoid's best is tried in turn.
            for place in np.argsort(changes, kind="stable")[
                : (changes < -_LEAST_GAIN * history[-1].loss).sum()
            ]:
                trial = history[-1].medoids.copy()
                trial[place] = rows[place]
                measured = self._measure(trial)
                if (loss := float(measured[1][0].sum())) >= history[-1].loss * (1 - _LEAST_GAIN):
                    break
                (labels, distances), quiet, batch = measured, 0, least
                history.append(Swap(trial, loss))
        return history

    def _measure(self, medoids: Ints) -> tuple[Ints, Floats]:
        """Each row's nearest medoid, and its distances to that one and to the next."""
        ranks = empty_tiles(3, len(self._tiles))
        _rank(*self._space.formula, self._points[medoids], self._tiles, ranks)
        ranks = ranks.reshape(3, -1)[:, : len(self._points)]
        return ranks[0].astype(np.int64), np.ascontiguousarray(ranks[1:])

    def _best_swaps(self, chosen: Ints, labels: Ints, distances: Floats, k: int) -> tuple[Floats, Ints]:
        """For each medoid, the best change in the loss from a row of those tiles, and that row."""
        changes = empty_tiles(len(chosen), k)
        shared = (
            *self._space.formula,
            self._points,
            self._tiles,
            self._kept,
            self._is_kept,
            labels,
            distances,
        )
        tasks = min(2, len(chosen)) if len(self._points) > 8 * TILE else 1
        in_parallel(lambda task: _price(*shared, chosen, task, tasks, changes), tasks)
        by_medoid = changes.transpose(1, 0, 2).reshape(k, -1)
        best = by_medoid.argmin(axis=1)
        return by_medoid.min(axis=1), np.minimum(chosen[best // TILE] * TILE + best % TILE, len(labels) - 1)


@compiled
def _rank(form: int, p: float, centres: Floats, tiles: Floats, ranks: Floats) -> None:
    for t in range(len(tiles)):
        nearest, best, second = kernel.rank_centres(form, p, centres, tiles, t)
        store(ranks, t * TILE, nearest)
        store(ranks, (len(tiles) + t) * TILE, distance_of(form, p, best))
        store(ranks, (2 * len(tiles) + t) * TILE, distance_of(form, p, second))


@compiled
def _price(
    form: int,
    p: float,
    points: Floats,
    tiles: Floats,
    kept: Floats,
    is_kept: Bools,
    labels: Ints,
    distances: Floats,
    chosen: Ints,
    start: int,
    step: int,
    changes: Floats,
) -> None:
    """changes[place, medoid, j]: what the loss gains if row j of tile chosen[place] replaces that medoid."""
    count, k = len(points), changes.shape[1]
    for place in range(start, len(chosen), step):
        t, gain = chosen[place], spread(0.0)
        known, keep = is_kept[t], len(kept) > 0
        for medoid in range(k):
            store(changes, (place * k + medoid) * TILE, gain)
        for row in range(count):
            if known:
                gaps = load(kept, (t * count + row) * TILE)
            else:
                gaps = distance_of(form, p, tile_costs(form, p, points, row, tiles, t))
                if keep:
                    store(kept, (t * count + row) * TILE, gaps)
            nearest, second = distances[0, np.uint64(row)], distances[1, np.uint64(row)]
            gaps = gaps - nearest
            gain = gain + lesser(gaps, 0.0)  # whichever medoid goes
            at = (place * k + labels[np.uint64(row)]) * TILE
            store(changes, at, load(changes, at) + lesser(greater(gaps, 0.0), second - nearest))
        is_kept[t] = keep
        for medoid in range(k):
            at = (place * k + medoid) * TILE
            store(changes, at, load(changes, at) + gain)
