"""The one distance kernel: from a row to a tile of TILE rows held feature by feature.

Kernels work in *costs*: a pair's term in the k-means loss, such as the squared Euclidean distance.
Costs rank pairs as distances do, so roots are taken last. `form` is the code of a Form and `p` is
the Minkowski exponent: `Space.formula` gives both. Rows and tiles are passed with an index, because
slicing in a hot loop makes threads fight over a reference count.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..compute import compiled
from .forms import (
    ABSOLUTE,
    ANGLE,
    ARC,
    CAPPED,
    EARTH_RADIUS,
    LARGEST,
    LOOKUP,
    MEAN_RATIO,
    OVERLAP,
    POWER,
    RATIO,
    SQUARES,
    UNSIGNED_ANGLE,
    WHOLE_POWER,
)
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
from .power import arcsine, power

TILE = LANES
_TINY = float(np.finfo(np.float64).tiny)
_UNKNOWN = "The distance kernel does not know this form."


@compiled(inline=True)
def _sums_squares(form: int) -> bool:
    return form == SQUARES.code or form == ANGLE.code or form == UNSIGNED_ANGLE.code or form == ARC.code


@compiled(inline=True)
def fold(form: int, p: float, total: Lanes, a: Lanes, b: Lanes) -> Lanes:
    """Add one feature to a running cost. Not for LOOKUP or the weighted forms."""
    gap = a - b
    if _sums_squares(form):
        return total + gap * gap
    gap = magnitude(gap)
    if form == ABSOLUTE.code:
        return total + gap
    if form == LARGEST.code:
        return greater(gap, total)
    if form == RATIO.code or form == MEAN_RATIO.code:
        return total + gap / greater(magnitude(a) + magnitude(b), _TINY)  # 0/0 counts as 0
    if form == POWER.code:
        return total + power(gap, p)
    if form != WHOLE_POWER.code:
        raise ValueError(_UNKNOWN)
    product = gap
    for _ in range(int(p) - 2):
        product = product * gap
    return total + product * gap


@compiled(inline=True)
def close(form: int, total: Lanes, features: int) -> Lanes:
    """Turn the fold over every feature into the cost."""
    if form == ANGLE.code:
        return total * 0.5
    if form == UNSIGNED_ANGLE.code:
        return greater(lesser(total, 4.0 - total), 0.0) * 0.5
    return total * (1 / features) if form == MEAN_RATIO.code else total


@compiled(inline=True)
def _fold_weighted(
    form: int, total: Lanes, whole: Lanes, a: float, b: Lanes, weight: Lanes
) -> tuple[Lanes, Lanes]:
    """Add one feature to a running mismatch, and to the whole that it is a share of."""
    counted = weight * greater(a, b) if form == OVERLAP.code else weight
    return total + weight * lesser(magnitude(a - b), 1.0), whole + counted


@compiled(inline=True)
def _close_weighted(form: int, total: Lanes, whole: Lanes) -> Lanes:
    """Rows without a yes are alike. Rows without a column in common have nothing to show that they are."""
    return if_less(0.0, whole, total / whole, 0.0 if form == OVERLAP.code else 1.0)


@compiled(inline=True)
def _sweep(form: int, p: float, rows: Floats, i: int, tiles: Floats, t: int) -> Lanes:
    total, features = spread(0.0), rows.shape[1]
    for f in range(features):
        total = fold(form, p, total, rows[np.uint64(i), f], load(tiles, (t * features + f) * TILE))
    return total


@compiled(inline=True)
def _sweep_weighted(form: int, rows: Floats, i: int, tiles: Floats, t: int) -> Lanes:
    total, whole, features = spread(0.0), spread(0.0), rows.shape[1] // 2
    for f in range(features):
        at = (2 * t * features + f) * TILE
        weight = lesser(rows[np.uint64(i), np.uint64(features + f)], load(tiles, at + features * TILE))
        total, whole = _fold_weighted(form, total, whole, rows[np.uint64(i), f], load(tiles, at), weight)
    return _close_weighted(form, total, whole)


@compiled
def _costs_of_slow_forms(form: int, p: float, rows: Floats, i: int, tiles: Floats, t: int) -> Lanes:
    """A call costs these little, and keeps their code out of every caller's loop."""
    if form == CAPPED.code:
        return _sweep_weighted(CAPPED.code, rows, i, tiles, t)
    if form == OVERLAP.code:
        return _sweep_weighted(OVERLAP.code, rows, i, tiles, t)
    if form == POWER.code:
        return _sweep(POWER.code, p, rows, i, tiles, t)
    if form != LOOKUP.code:
        raise ValueError(_UNKNOWN)
    costs = spread(0.0)
    for j in range(TILE):
        costs = with_lane(costs, j, rows[i, 1 + int(tiles[t, 0, j])])
    return costs


@compiled(inline=True)
def tile_costs(form: int, p: float, rows: Floats, i: int, tiles: Floats, t: int) -> Lanes:
    """The costs between rows[i] and each row of tile t."""
    # Naming the form in each branch gives each formula a loop of its own.
    if _sums_squares(form):
        total = _sweep(SQUARES.code, p, rows, i, tiles, t)
        if form == SQUARES.code:
            return total
    elif form == ABSOLUTE.code:
        total = _sweep(ABSOLUTE.code, p, rows, i, tiles, t)
    elif form == LARGEST.code:
        total = _sweep(LARGEST.code, p, rows, i, tiles, t)
    elif form == RATIO.code or form == MEAN_RATIO.code:
        total = _sweep(RATIO.code, p, rows, i, tiles, t)
    elif form == WHOLE_POWER.code:
        total = _sweep(WHOLE_POWER.code, p, rows, i, tiles, t)
    else:
        total = _costs_of_slow_forms(form, p, rows, i, tiles, t)
    return close(form, total, rows.shape[1])


@compiled(inline=True)
def pair_cost(form: int, p: float, rows: Floats, i: int, others: Floats, j: int) -> float:
    """The cost between rows[i] and others[j]: the very number that tile_costs gives."""
    if form == LOOKUP.code:
        return rows[i, 1 + int(others[j, 0])]
    total, a, b = 0.0, np.uint64(i), np.uint64(j)
    if form == CAPPED.code or form == OVERLAP.code:
        whole, features = 0.0, rows.shape[1] // 2
        for f in range(features):
            weight = lesser(rows[a, np.uint64(features + f)], others[b, np.uint64(features + f)])
            total, whole = _fold_weighted(form, total, whole, rows[a, f], others[b, f], weight)
        return _close_weighted(form, total, whole)
    for f in range(rows.shape[1]):
        total = fold(form, p, total, rows[a, f], others[b, f])
    return close(form, total, rows.shape[1])


@compiled(inline=True)
def most_costs(form: int, p: float, boxes: Floats, b: int, tiles: Floats, t: int) -> Lanes:
    """What each row of tile t can cost at most, to any row between boxes[b, 0] and boxes[b, 1].

    Only for a form that `fits_boxes`.
    """
    total, features = spread(0.0), boxes.shape[2]
    # Every term grows as the values part, so it is greatest at one end of the box.
    for f in range(features):
        column = load(tiles, (t * features + f) * TILE)
        total = greater(
            fold(form, p, total, boxes[b, 0, f], column), fold(form, p, total, boxes[b, 1, f], column)
        )
    return close(form, total, features)


@compiled
def _slow_distance_of(form: int, p: float, cost: Lanes) -> Lanes:
    if form == ARC.code:
        return arcsine(lesser(root(cost) * (0.5 / EARTH_RADIUS), 1.0)) * (2 * EARTH_RADIUS)
    return power(cost, 1 / p)


@compiled(inline=True)
def distance_of(form: int, p: float, cost: Lanes) -> Lanes:
    """For one cost or for lanes of them. A form of degree 1 needs no mention here."""
    if form == SQUARES.code:
        return root(cost)
    if form == WHOLE_POWER.code or form == POWER.code or form == ARC.code:
        return _slow_distance_of(form, p, cost)
    return cost


@compiled(inline=True)
def length_of(form: int, p: float, cost: Lanes) -> Lanes:
    """Like distance_of, but it obeys the triangle inequality for angles too, so it can prune."""
    return distance_of(SQUARES.code if _sums_squares(form) else form, p, cost)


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
