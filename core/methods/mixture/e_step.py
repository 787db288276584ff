"""One pass of a Gaussian mixture over the rows: probabilities from the Gaussians, and their pull on them."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled, in_parallel, spans
from ...metrics.kernel import TILE, empty_tiles, gather
from ...metrics.lanes import Lanes, greater, if_less, lane, lane_numbers, load, spread, store, sum_of
from ...metrics.power import exponential

_LEAST_LOG = -300.0  # products of far smaller probabilities are subnormal, and very slow
_CELLS_IN_CACHE, _MOST_BATCH = 24_000, 16
_NO_PROBABILITIES = np.empty((0, 0))


@dataclass(frozen=True, eq=False)
class Pull:
    """Sums over the rows, for each Gaussian, with each row counted by its probability."""

    log_likelihood: float
    sizes: Floats
    gaps: Floats
    """From the Gaussian's mean."""
    products: Floats
    """Of those gaps, in the shape of `whiten`."""


def sweep(
    X: Floats, means: Floats, whiten: Floats, log_peaks: Floats, probabilities: Floats = _NO_PROBABILITIES
) -> Pull:
    """`whiten` turns a gap into standard deviations: k lower triangles, or k x m factors if diagonal.

    Given `probabilities`, it fills them instead, and works out only the likelihood.
    """
    (k, features), upright = means.shape, whiten.ndim == 2
    factors = np.ascontiguousarray(whiten).reshape(k, -1, features)
    batch = int(np.clip(_CELLS_IN_CACHE // (features * TILE), 1, _MOST_BATCH))
    parts = spans(-(-len(X) // TILE), 2 * TILE * (factors.size + 16 * k), most_work=np.inf)

    def pull(task: int) -> tuple[Floats, ...]:
        sums = np.zeros(k), np.zeros((k, features)), np.zeros(factors.shape)
        room = empty_tiles(batch, features), empty_tiles(batch, k), empty_tiles(batch, 2)
        given = (X, np.ascontiguousarray(means), factors, upright, log_peaks, *parts[task])
        return _sweep(*given, np.empty(TILE, np.int64), *room, *sums, probabilities), *sums

    likelihood, sizes, gaps, products = (
        reduce(np.add, each) for each in zip(*in_parallel(pull, len(parts)), strict=True)
    )
    products = products[:, 0] if upright else products + np.tril(products, -1).mT
    return Pull(float(likelihood), sizes, gaps, products)


@compiled
def _sweep(
    X: Floats,
    means: Floats,
    factors: Floats,
    upright: bool,
    log_peaks: Floats,
    start: int,
    stop: int,
    rows: Ints,
    tiles: Floats,
    shares: Floats,
    scratch: Floats,
    sizes: Floats,
    gap_sums: Floats,
    products: Floats,
    probabilities: Floats,
) -> float:
    k, likelihood = len(means), 0.0
    for first in range(start, stop, len(tiles)):
        batch, tops, totals = min(len(tiles), stop - first), spread(0.0), spread(1.0)
        for b in range(batch):
            at = (first + b) * TILE
            count, top, total = min(TILE, len(X) - at), spread(-np.inf), spread(0.0)
            for j in range(TILE):
                rows[j] = at + j
            gather(X, rows, np.int64(0), count, tiles, b)
            for c in range(k):
                logs = log_peaks[c] - _squared_deviations(tiles, b, means, c, factors, upright) * 0.5
                store(shares, (b * k + c) * TILE, logs)
                top = greater(logs, top)
            for place in range(b * k * TILE, (b + 1) * k * TILE, TILE):
                share = exponential(greater(load(shares, place) - top, _LEAST_LOG))
                store(shares, place, share)
                total = total + share
            scale = if_less(lane_numbers(), count, 1.0 / total, 0.0)
            for place in range(b * k * TILE, (b + 1) * k * TILE, TILE):
                store(shares, place, load(shares, place) * scale)
            tops = tops + if_less(lane_numbers(), count, top, 0.0)
            totals = totals * if_less(lane_numbers(), count, total, 1.0)  # one logarithm serves the batch
            for j in range(count if len(probabilities) else 0):
                for c in range(k):
                    probabilities[at + j, c] = shares[b, c, j]
        for j in range(TILE):
            likelihood += lane(tops, j) + np.log(lane(totals, j))
        for c in range(0 if len(probabilities) else k):
            for b in range(batch):
                sizes[c] += sum_of(load(shares, (b * k + c) * TILE))
            _add_pull(tiles, shares, scratch, batch, means, c, upright, gap_sums, products)
    return likelihood


@compiled(inline=True)
def _gaps(tiles: Floats, b: int, means: Floats, c: int, f: int) -> Lanes:
    return load(tiles, (b * means.shape[1] + f) * TILE) - means[np.uint64(c), np.uint64(f)]


@compiled(inline=True)
def _squared_deviations(
    tiles: Floats, b: int, means: Floats, c: int, factors: Floats, upright: bool
) -> Lanes:
    total, features, own = spread(0.0), means.shape[1], np.uint64(c)
    if upright:
        for f in range(features):
            white = _gaps(tiles, b, means, c, f) * factors[own, 0, f]
            total = total + white * white
        return total
    for f in range(features - 1, -1, -2):  # two lines at a time share each gap, and never wait for each other
        lower, upper = np.uint64(f), np.uint64(max(f - 1, 0))
        first, second = _gaps(tiles, b, means, c, f) * factors[own, lower, lower], spread(0.0)
        for g in range(f):
            gaps = _gaps(tiles, b, means, c, g)
            first, second = first + gaps * factors[own, lower, g], second + gaps * factors[own, upper, g]
        total = total + first * first + second * second
    return total


@compiled(inline=True)
def _add_pull(
    tiles: Floats,
    shares: Floats,
    scratch: Floats,
    batch: int,
    means: Floats,
    c: int,
    upright: bool,
    gap_sums: Floats,
    products: Floats,
) -> None:
    """Fills the lower triangle of the products, or their one line for an upright Gaussian."""
    k, features = means.shape
    for f in range(features):
        pull, squares, line = spread(0.0), spread(0.0), 0 if upright else f
        for b in range(batch):
            gaps = _gaps(tiles, b, means, c, f)
            weighted = gaps * load(shares, (b * k + c) * TILE)
            pull, squares = pull + weighted, squares + weighted * gaps
            store(scratch, (2 * b + f % 2) * TILE, weighted)
        gap_sums[c, f] += sum_of(pull)
        products[c, line, f] += sum_of(squares)
        if upright or (f % 2 == 0 and f + 1 < features):
            continue
        even = f - f % 2  # its partner, as lines go in twos here too
        for g in range(f):
            first, second = spread(0.0), spread(0.0)
            for b in range(batch):
                gaps = _gaps(tiles, b, means, c, g)
                first = first + load(scratch, 2 * b * TILE) * gaps
                second = second + load(scratch, (2 * b + f % 2) * TILE) * gaps
            products[c, f, g] += sum_of(second)
            if g < even < f:
                products[c, even, g] += sum_of(first)
