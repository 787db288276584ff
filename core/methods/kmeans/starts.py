"""Ways to choose the rows at which centres start."""

from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled, in_parallel, spans
from ...metrics import Space
from ...metrics.kernel import TILE, tile_costs, tiled
from ...metrics.lanes import lesser, load, store

STARTS = {"k-means++": "Spread out (k-means++)", "random": "Random rows", "farthest": "Farthest first"}


def draw_by_weight(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Positions drawn in proportion to their weights."""
    running = np.cumsum(weights)
    return np.searchsorted(running, (1 - rng.random(count)) * running[-1])


class StartChooser:
    def __init__(self, space: Space, points: Floats) -> None:
        self._formula, self._points = space.formula, points

    def rows(self, kind: str, k: int, rng: np.random.Generator) -> Ints:
        count = len(self._points)
        if kind == "random":
            return rng.choice(count, k, replace=False)
        # The cost from each row to the nearest start so far; the padding of the last tile weighs nothing.
        gaps = np.zeros((len(self._tiles), TILE))
        flat_gaps = gaps.reshape(-1)[:count]
        flat_gaps[:] = np.inf
        chosen = np.full(k, rng.integers(count))
        for place in range(1, k):
            self._losses_with(chosen[place - 1 : place], gaps, keep=True)
            if kind == "farthest":
                chosen[place] = flat_gaps.argmax()
            else:  # greedy k-means++: the best of a few draws
                candidates = draw_by_weight(flat_gaps, 2 + int(np.log(k)), rng)
                chosen[place] = candidates[self._losses_with(candidates, gaps, keep=False).argmin()]
        return chosen

    @cached_property
    def _tiles(self) -> Floats:
        return tiled(self._points)

    def _losses_with(self, candidates: Ints, gaps: Floats, keep: bool) -> Floats:
        (form, p), points, tiles = self._formula, self._points, self._tiles
        parts = spans(len(tiles), TILE * (points.shape[1] + 2) * len(candidates))
        losses = np.zeros((len(parts), len(candidates), TILE))
        in_parallel(
            lambda task: _cover(form, p, points, candidates, tiles, *parts[task], gaps, keep, losses[task]),
            len(parts),
        )
        return losses.sum(axis=(0, 2))


@compiled
def _cover(
    form: int,
    p: float,
    points: Floats,
    candidates: Ints,
    tiles: Floats,
    start: int,
    stop: int,
    gaps: Floats,
    keep: bool,
    losses: Floats,
) -> None:
    for t in range(start, stop):
        for place in range(len(candidates)):
            narrowed = lesser(tile_costs(form, p, points, candidates[place], tiles, t), load(gaps, t * TILE))
            if keep:
                store(gaps, t * TILE, narrowed)
            else:
                store(losses, place * TILE, load(losses, place * TILE) + narrowed)
