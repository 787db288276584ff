"""Merging on a stored matrix, for the linkages that no single point can stand for.

The plan is that of merging.py, with look-ups in place of measurements. The lower triangle is stored row after
row, so that the search for a cluster's nearest earlier one reads memory in order.
"""

import numpy as np

from ...arrays import Floats, Ints, row_keys
from ...compute import Progress, compiled, in_parallel, part_of, silent, spans
from ...metrics import Space
from ...metrics.kernel import TILE, distance_of, first_lowest, tile_costs
from ...metrics.lanes import if_less, lane, lane_numbers, least_of, lesser, load, prefetch, spread, store
from .centroid_linkage import TASK
from .tree import linkage_matrix

_WARD, _CENTROID, _MEDIAN, _AVERAGE, _WEIGHTED, _COMPLETE, _SINGLE, _DIRECT = range(8)
FORMULAS = {
    "ward": _WARD,
    "centroid": _CENTROID,
    "median": _MEDIAN,
    "average": _AVERAGE,
    "weighted": _WEIGHTED,
    "complete": _COMPLETE,
    "single": _SINGLE,
    "direct": _DIRECT,
}

_CELLS_BETWEEN_REPORTS = 5_000_000
_LOOK_AHEAD = 16


def merge_matrix(space: Space, points: Floats, linkage: str, progress: Progress = silent) -> Floats:
    """SciPy's linkage matrix."""
    rows = np.arange(len(points))
    # Equal rows merge first and change no distance but Ward's, so the matrix needs only one of each.
    originals = rows if linkage == "ward" or not space.metric.has_coordinates else _first_equals(points)
    distinct, copies = rows[originals == rows], rows[originals != rows]
    sizes = np.bincount(originals)[distinct].astype(np.float64)
    pairs, heights = _merges(
        space, points[distinct] if len(copies) else points, sizes, FORMULAS[linkage], progress
    )
    return linkage_matrix(
        np.vstack([np.column_stack([originals[copies], copies]), distinct[pairs]]),
        np.concatenate([np.zeros(len(copies)), heights]),
    )


def _first_equals(points: Floats) -> Ints:
    """For each row, the first that equals it."""
    _, firsts, kinds = np.unique(row_keys(points), return_index=True, return_inverse=True)
    return firsts[kinds]


def _merges(
    space: Space, points: Floats, sizes: Floats, formula: int, progress: Progress
) -> tuple[Ints, Floats]:
    count, (form, p) = len(points), space.formula
    alive, squared = np.arange(count), formula <= _MEDIAN
    tiles, parts = space.tiles(points, alive), spans(count, count * (points.shape[1] + 8) / 2)
    # Both arrays end in a spare tile, which searches may read.
    cells, bounds = np.empty(count * (count - 1) // 2 + TILE), np.empty(count + TILE)
    neighbours = np.empty(count, dtype=np.int64)
    in_parallel(
        lambda task: _fill(form, p, squared, points, tiles, *parts[task], cells, bounds, neighbours),
        len(parts),
        part_of(progress, 0, 0.3),
        "Measuring distances",
    )
    pairs, heights, done = np.empty((count - 1, 2), dtype=np.int64), np.empty(count - 1), 0
    while (left := count - done) > 1:
        progress(1 - 0.7 * (left / count) ** 2, TASK)
        stop = min(count - 1, done + _CELLS_BETWEEN_REPORTS // left)
        _merge(formula, cells, bounds, neighbours, sizes, alive, done, stop, pairs, heights)
        done = stop
    return pairs, np.sqrt(heights) if squared else heights


@compiled(inline=True)
def lance_williams(
    formula: int, a: float, b: float, gap: float, size_a: float, size_b: float, size: float
) -> float:
    """The distance from a merged cluster to another of `size` rows, which was `a` and `b` from its two parts.

    The parts were `gap` apart. For Ward, centroid and median linkage, every distance is squared.
    """
    if formula >= _COMPLETE:
        return max(a, b) if formula == _COMPLETE else min(a, b) if formula == _SINGLE else a
    if formula == _WARD:
        return ((size_a + size) * a + (size_b + size) * b - size * gap) / (size_a + size_b + size)
    share = 0.5 if formula in (_MEDIAN, _WEIGHTED) else size_b / (size_a + size_b)
    mean = a + share * (b - a)
    return mean if formula >= _AVERAGE else max(mean - share * (1 - share) * gap, 0.0)


@compiled(inline=True)
def _line(row: int) -> int:
    """Where a row of the triangle starts."""
    return row * (row - 1) >> 1


@compiled
def _least(values: Floats, start: int, count: int) -> tuple[float, int]:
    """The least of values[start : start + count], and its first place among them."""
    lowest, where = spread(np.inf), spread(-1.0)
    for at in range(0, count, TILE):
        places = lane_numbers() + at
        some = if_less(places, count, load(values, start + at), np.inf)
        where = if_less(some, lowest, places, where)
        lowest = lesser(some, lowest)
    return least_of(lowest), int(first_lowest(lowest, where))


@compiled
def _fill(
    form: int,
    p: float,
    squared: bool,
    points: Floats,
    tiles: Floats,
    start: int,
    stop: int,
    cells: Floats,
    bounds: Floats,
    neighbours: Ints,
) -> None:
    for batch in range(start, stop, 8):  # several rows per visit keep a tile in cache
        end = min(batch + 8, stop)
        for t in range((end + TILE - 2) // TILE):
            for row in range(batch, end):
                costs = tile_costs(form, p, points, row, tiles, t)
                values, at = costs if squared else distance_of(form, p, costs), _line(row) + t * TILE
                if (t + 1) * TILE <= row:
                    store(cells, at, values)
                else:
                    for j in range(row - t * TILE):
                        cells[at + j] = lane(values, j)
        for row in range(batch, end):
            bounds[row], neighbours[row] = _least(cells, _line(row), row)


@compiled
def _merge(
    formula: int,
    cells: Floats,
    bounds: Floats,
    neighbours: Ints,
    sizes: Floats,
    alive: Ints,
    start: int,
    stop: int,
    pairs: Ints,
    heights: Floats,
) -> None:
    """Make merges start to stop. The cells of a cluster that has gone become infinite."""
    for step in range(start, stop):
        while True:
            gap, gone = _least(bounds, np.int64(0), len(sizes))
            kept = neighbours[gone]
            if cells[_line(gone) + kept] == gap:
                break
            bounds[gone], neighbours[gone] = _least(cells, _line(gone), gone)
        pairs[step, 0], pairs[step, 1], heights[step] = kept, gone, gap
        size_a, size_b, left = sizes[kept], sizes[gone], len(sizes) - step - 1
        for place in range(np.searchsorted(alive[:left], gone), left):
            alive[np.uint64(place)] = alive[np.uint64(place + 1)]
        for place in range(left):
            other, coming = alive[np.uint64(place)], alive[np.uint64(min(place + _LOOK_AHEAD, left - 1))]
            if coming > kept:  # reading down a column misses the cache at every step
                prefetch(cells, _line(coming) + kept)
                prefetch(cells, _line(coming) + min(gone, coming))
            if other == kept:
                continue
            to_kept = np.uint64(_line(max(other, kept)) + min(other, kept))
            to_gone = np.uint64(_line(max(other, gone)) + min(other, gone))
            new = lance_williams(formula, cells[to_kept], cells[to_gone], gap, size_a, size_b, sizes[other])
            cells[to_kept], cells[to_gone] = new, np.inf
            if other > kept and new < bounds[other]:
                bounds[other], neighbours[other] = new, kept
        sizes[kept], bounds[gone] = size_a + size_b, np.inf
        bounds[kept], neighbours[kept] = _least(cells, _line(kept), kept)
