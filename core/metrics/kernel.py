"""The one distance kernel: from a row to a tile of TILE rows held feature by feature.

Kernels work in *costs*: a pair's term in the k-means loss, such as the squared Euclidean distance.
Costs rank pairs as distances do, so roots are taken last. `form` picks the formula and `p` is the
Minkowski exponent. Rows and tiles are passed with an index, because slicing in a hot loop makes
threads fight over a reference count.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..compute import compiled
from .lanes import (
    LANES,
    SQUARE,
    Lanes,
    greater,
    if_less,
    least_of,
    lesser,
    load,
    magnitude,
    prefetch,
    root,
    spread,
    turn_square,
    with_lane,
)
from .power import power

SQUARES = 0
ANGLE = 1  # on unit rows, 1 - cosine is half the squared distance
UNSIGNED_ANGLE = 2  # 1 - |cosine|
ABSOLUTE = 3
LARGEST = 4
RATIO = 5
MEAN_RATIO = 6
WHOLE_POWER = 7  # up to MOST_WHOLE_POWER, by multiplication
POWER = 8
LOOKUP = 9  # a row is its own index, then its line of a given distance matrix

MOST_WHOLE_POWER = 15
TILE = LANES
_TINY = float(np.finfo(np.float64).tiny)


@compiled(inline=True)
def _fold(form: int, p: float, total: Lanes, a: float, b: Lanes) -> Lanes:
    """Add one feature to a running cost."""
    gap = a - b
    if form <= UNSIGNED_ANGLE:
        return total + gap * gap
    gap = magnitude(gap)
    if form == ABSOLUTE:
        return total + gap
    if form == LARGEST:
        return greater(gap, total)
    if form <= MEAN_RATIO:
        return total + gap / greater(magnitude(a) + magnitude(b), _TINY)  # 0/0 counts as 0
    if form == POWER:
        return total + power(gap, p)
    product = gap
    for _ in range(int(p) - 2):
        product = product * gap
    return total + product * gap


@compiled(inline=True)
def _close(form: int, total: Lanes, features: int) -> Lanes:
    """Turn the fold over every feature into the cost."""
    if form == ANGLE:
        return total * 0.5
    if form == UNSIGNED_ANGLE:
        return greater(lesser(total, 4.0 - total), 0.0) * 0.5
    return total * (1 / features) if form == MEAN_RATIO else total


@compiled(inline=True)
def _sweep(form: int, p: float, rows: Floats, i: int, tiles: Floats, t: int) -> Lanes:
    total, features = spread(0.0), rows.shape[1]
    for f in range(features):
        total = _fold(form, p, total, rows[np.uint64(i), f], load(tiles, (t * features + f) * TILE))
    return total


@compiled
def _sweep_slow_forms(form: int, p: float, rows: Floats, i: int, tiles: Floats, t: int) -> Lanes:
    if form == POWER:
        return _sweep(np.int64(POWER), p, rows, i, tiles, t)
    costs = spread(0.0)
    for j in range(TILE):
        costs = with_lane(costs, j, rows[i, 1 + int(tiles[t, 0, j])])
    return costs


@compiled(inline=True)
def tile_costs(form: int, p: float, rows: Floats, i: int, tiles: Floats, t: int) -> Lanes:
    """The costs between rows[i] and each row of tile t."""
    # Naming the form in each branch gives each formula a loop of its own.
    if form <= UNSIGNED_ANGLE:
        total = _sweep(np.int64(SQUARES), p, rows, i, tiles, t)
        if form == SQUARES:
            return total
    elif form == ABSOLUTE:
        total = _sweep(np.int64(ABSOLUTE), p, rows, i, tiles, t)
    elif form == LARGEST:
        total = _sweep(np.int64(LARGEST), p, rows, i, tiles, t)
    elif form <= MEAN_RATIO:
        total = _sweep(np.int64(RATIO), p, rows, i, tiles, t)
    elif form == WHOLE_POWER:
        total = _sweep(np.int64(WHOLE_POWER), p, rows, i, tiles, t)
    else:
        total = _sweep_slow_forms(form, p, rows, i, tiles, t)
    return _close(form, total, rows.shape[1])


@compiled(inline=True)
def pair_cost(form: int, p: float, rows: Floats, i: int, others: Floats, j: int) -> float:
    """The cost between rows[i] and others[j]: the very number that tile_costs gives."""
    if form == LOOKUP:
        return rows[i, 1 + int(others[j, 0])]
    total = 0.0
    for f in range(rows.shape[1]):
        total = _fold(form, p, total, rows[np.uint64(i), f], others[np.uint64(j), f])
    return _close(form, total, rows.shape[1])


@compiled(inline=True)
def most_costs(form: int, p: float, boxes: Floats, b: int, tiles: Floats, t: int) -> Lanes:
    """What each row of tile t can cost at most, to any row between boxes[b, 0] and boxes[b, 1].

    Not for UNSIGNED_ANGLE or LOOKUP.
    """
    total, features = spread(0.0), boxes.shape[2]
    # Every term grows as the values part, so it is greatest at one end of the box.
    for f in range(features):
        column = load(tiles, (t * features + f) * TILE)
        total = greater(
            _fold(form, p, total, boxes[b, 0, f], column), _fold(form, p, total, boxes[b, 1, f], column)
        )
    return _close(form, total, features)


@compiled(inline=True)
def distance_of(form: int, p: float, cost: Lanes) -> Lanes:
    """For one cost or for lanes of them."""
    if form == SQUARES:
        return root(cost)
    return power(cost, 1 / p) if WHOLE_POWER <= form <= POWER else cost


@compiled(inline=True)
def length_of(form: int, p: float, cost: Lanes) -> Lanes:
    """Like distance_of, but it obeys the triangle inequality for angles too, so it can prune."""
    return distance_of(SQUARES if form <= UNSIGNED_ANGLE else form, p, cost)


@compiled(inline=True)
def gather(rows: Floats, chosen: Ints, start: int, count: int, tiles: Floats, t: int) -> None:
    """Copy rows[chosen[start : start + count]] into tile t. Spare places repeat the last row."""
    features, last = rows.shape[1], start + count - 1
    for j in range(0, TILE, SQUARE):
        at = start + j
        eight = (
            chosen[min(at, last)], chosen[min(at + 1, last)], chosen[min(at + 2, last)],
            chosen[min(at + 3, last)], chosen[min(at + 4, last)], chosen[min(at + 5, last)],
            chosen[min(at + 6, last)], chosen[min(at + 7, last)],
        )  # fmt: skip
        if features < SQUARE:
            for f in range(features):
                for step in range(SQUARE):
                    tiles[np.uint64(t), f, j + step] = rows[np.uint64(eight[step]), f]
        else:
            for first in range(0, features, SQUARE):
                f = min(first, features - SQUARE)  # the last square overlaps the one before
                turn_square(rows, eight, f, tiles, (t * features + f) * TILE + j)


@compiled(inline=True)
def fetch_ahead(rows: Floats, chosen: Ints, start: int, stop: int) -> None:
    """Start loading rows that `gather` will want next."""
    features = rows.shape[1]
    for j in range(start, stop):
        for f in range(0, min(features, 64), SQUARE):
            prefetch(rows, chosen[np.uint64(j)] * features + f)


@compiled(inline=True)
def rank_centres(form: int, p: float, centres: Floats, tiles: Floats, t: int) -> tuple[Lanes, Lanes, Lanes]:
    """For each row of tile t: its nearest centre (the first, in a tie), that cost, and the runner-up's."""
    nearest, best, second = spread(0.0), spread(np.inf), spread(np.inf)
    for centre in range(len(centres)):
        costs = tile_costs(form, p, centres, centre, tiles, t)
        nearest = if_less(costs, best, centre, nearest)
        second = lesser(second, greater(costs, best))
        best = lesser(costs, best)
    return nearest, best, second


@compiled(inline=True)
def first_lowest(lowest: Lanes, where: Lanes) -> float:
    """Each lane has kept its lowest value and where it was. Of the lowest of all, the first place."""
    return least_of(if_less(least_of(lowest), lowest, np.inf, where))


@compiled
def _fill_tiles(rows: Floats, chosen: Ints, tiles: Floats) -> None:
    for t in range(len(tiles)):
        gather(rows, chosen, t * TILE, min(TILE, len(chosen) - t * TILE), tiles, t)


def empty_tiles(count: int, features: int) -> Floats:
    """Room for `count` tiles, on a cache-line boundary."""
    size = count * features * TILE
    spare = np.empty(size + 8)
    skip = -spare.__array_interface__["data"][0] % 64 // 8
    return spare[skip : skip + size].reshape(count, features, TILE)


def tiled(rows: Floats, chosen: Ints | None = None) -> Floats:
    """rows[chosen] as tiles: number r is at [r // TILE, :, r % TILE]. Spare places repeat the last row."""
    chosen = np.arange(len(rows)) if chosen is None else chosen
    tiles = empty_tiles(-(-len(chosen) // TILE), rows.shape[1])
    _fill_tiles(rows, chosen, tiles)
    return tiles
