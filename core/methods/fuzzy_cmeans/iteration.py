"""One pass of fuzzy c-means over the rows: memberships from centres, and their pull on those centres."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...compute import compiled, in_parallel, spans
from ...metrics import Space
from ...metrics.kernel import TILE, empty_tiles, tile_costs, tiled
from ...metrics.lanes import if_less, lane_numbers, lesser, load, spread, store, sum_of
from ...metrics.power import power

_BATCH = 16  # tiles whose weights are held at once
_NO_MEMBERSHIPS = np.empty((0, 0))


@dataclass(frozen=True, eq=False)
class Pull:
    loss: float
    weights: Floats
    """Per centre, the sum of membership ** m."""
    means: Floats
    """The rows' means under those weights."""


class Sweeper:
    def __init__(self, space: Space, points: Floats, k: int) -> None:
        self.space, self._tiles, (self._count, features) = space, tiled(points), points.shape
        self._parts = spans(len(self._tiles), TILE * k * (2 * features + 16), least_work=1e6)
        self._k = k

    def pull(self, centres: Floats, m: float, memberships: Floats = _NO_MEMBERSHIPS) -> Pull:
        """Also fills `memberships`, if given."""
        parts = self._parts
        shared = (self.space.metric.form.code, m, centres, self._tiles, self._count)

        def sweep(task: int) -> Floats:
            sums = np.zeros((self._k, centres.shape[1] + 2))
            weights = empty_tiles(_BATCH + 2, self._k)
            _sweep(*shared, *parts[task], weights, sums, memberships)
            return sums

        sums = sum(in_parallel(sweep, len(parts)), np.zeros(1))
        weights = sums[:, -2]
        means = centres + sums[:, :-2] / np.maximum(weights, 1e-300)[:, None]
        return Pull(float(sums[0, -1]), weights, means)


def memberships_at(space: Space, points: Floats, centres: Floats, m: float) -> Floats:
    """len(points) x k, each line summing to 1."""
    memberships = np.empty((len(points), len(centres)))
    Sweeper(space, points, len(centres)).pull(np.ascontiguousarray(centres), m, memberships)
    return memberships


@compiled
def _sweep(
    form: int,
    m: float,
    centres: Floats,
    tiles: Floats,
    count: int,
    start: int,
    stop: int,
    weights: Floats,
    sums: Floats,
    memberships: Floats,
) -> None:
    k, features = centres.shape
    costs_at, shares_at, loss = _BATCH * k * TILE, (_BATCH + 1) * k * TILE, spread(0.0)
    for first in range(start, stop, _BATCH):
        batch = min(_BATCH, stop - first)
        for b in range(batch):
            t, least, total = first + b, spread(np.inf), spread(0.0)
            for c in range(k):
                costs = tile_costs(form, 2.0, centres, c, tiles, t)
                store(weights, costs_at + c * TILE, costs)
                least = lesser(costs, least)
            for c in range(k):
                # Costs are taken against the least, so no power overflows, and a row on a centre gets 1.
                costs = load(weights, costs_at + c * TILE)
                ratio = if_less(least, costs, least / costs, 1.0)
                share = ratio if m == 2 else power(ratio, 1 / (m - 1))
                store(weights, shares_at + c * TILE, share)
                store(weights, (b * k + c) * TILE, share * ratio)  # share ** m
                total = total + share
            scale = 1.0 / (total * total) if m == 2 else power(1.0 / total, m)
            scale = if_less(lane_numbers(), count - t * TILE, scale, 0.0)
            loss = loss + least * total * scale
            for c in range(k):
                store(weights, (b * k + c) * TILE, load(weights, (b * k + c) * TILE) * scale)
            if len(memberships):
                for c in range(k):
                    store(weights, shares_at + c * TILE, load(weights, shares_at + c * TILE) / total)
                for j in range(min(TILE, count - t * TILE)):
                    for c in range(k):
                        memberships[t * TILE + j, c] = weights[_BATCH + 1, c, j]
        for c in range(k):
            weight = spread(0.0)
            for b in range(batch):
                weight = weight + load(weights, (b * k + c) * TILE)
            sums[c, features] += sum_of(weight)
            for f in range(features):
                pull, centre = spread(0.0), centres[c, f]
                for b in range(batch):
                    gaps = load(tiles, ((first + b) * features + f) * TILE) - centre
                    pull = pull + gaps * load(weights, (b * k + c) * TILE)
                sums[c, f] += sum_of(pull)
    sums[0, features + 1] = sum_of(loss)
