"""Merging in linear memory, for the linkages in which one point stands for a cluster.

Clusters keep the order of their first rows. Each remembers its nearest earlier cluster and the cost to it.
When that neighbour moves or goes, the cost is still a lower bound, so the search is repeated only once that
bound is the least of all.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, in_parallel, part_of, silent, spans
from ...metrics import Space
from ...metrics.forms import SQUARES
from ...metrics.kernel import TILE, first_lowest, tile_costs
from ...metrics.lanes import Lanes, if_less, lane_numbers, least_of, lesser, load, magnitude, spread, store
from .tree import linkage_matrix

_WARD, _CENTROID, _MEDIAN, _DIRECT = range(4)
RULES = {"ward": _WARD, "centroid": _CENTROID, "median": _MEDIAN, "direct": _DIRECT}
TASK = "Building the tree"

_SIZE, _BOUND, _NEIGHBOUR = range(3)  # the lines of `state`; a cluster that has gone has size 0
_UNKNOWN = -1.0
_WORK_BETWEEN_REPORTS = 4e8


def steps_between_reports(space: Space, features: int, rows: int) -> int:
    """How many passes over these rows make one short kernel call."""
    return max(1, int(_WORK_BETWEEN_REPORTS / (rows * space.work_per_pair(features))))


def merge_points(
    space: Space, points: Floats, linkage: str, progress: Progress = silent, weights: Floats | None = None
) -> Floats:
    """SciPy's linkage matrix. A point with a weight merges as that many equal rows would."""
    rule, (form, p), count = RULES[linkage], space.formula, len(points)
    # Averages of large close values keep their digits only near the origin.
    centres = points if rule == _DIRECT else points - np.partition(points, count // 2, axis=0)[count // 2]
    rows = np.arange(count)
    tiles, state = space.tiles(centres, rows), _padded(np.ones((3, count)))
    if weights is not None:
        state[_SIZE, :count] = weights
    parts = spans(count, count * (tiles.shape[1] + 2) / 2)
    in_parallel(
        lambda task: _look_back(form, p, rule, centres, rows, tiles, state, *parts[task]),
        len(parts),
        part_of(progress, 0, 0.15),
        TASK,
    )
    pairs, costs, done = np.empty((count - 1, 2), dtype=np.int64), np.empty(count - 1), 0
    while (left := count - done) > 1:
        progress(1 - 0.85 * (left / count) ** 2, TASK)
        if len(rows) - left > left // 16:
            rows, state = _without_gone(rows, state)
            tiles = space.tiles(centres, rows)
        steps = min(left - 1, max(256, left // 16), steps_between_reports(space, tiles.shape[1], 2 * left))
        _merge(form, p, rule, centres, rows, tiles, state, pairs[done : done + steps], costs[done:])
        done += steps
    return linkage_matrix(pairs, space.as_distances(costs))


def _padded(state: Floats) -> Floats:
    """Filled up to whole tiles with clusters that have gone."""
    spare = np.tile([[0.0], [np.inf], [_UNKNOWN]], -state.shape[1] % TILE)
    return np.ascontiguousarray(np.hstack([state, spare]))


def _without_gone(rows: Ints, state: Floats) -> tuple[Ints, Floats]:
    kept = np.flatnonzero(state[_SIZE])
    places = np.full(len(rows) + 1, _UNKNOWN)
    places[kept] = np.arange(len(kept))
    state = state[:, kept]
    state[_NEIGHBOUR] = places[state[_NEIGHBOUR].astype(np.int64)]
    return rows[kept], _padded(state)


@compiled(inline=True)
def _weighted(rule: int, costs: Lanes, size: float, sizes: Lanes) -> Lanes:
    if rule == _WARD:
        costs = costs * (2 * size * sizes / (size + sizes))
    return if_less(0.0, sizes, costs, np.inf)


@compiled
def _look_back(
    form: int,
    p: float,
    rule: int,
    centres: Floats,
    rows: Ints,
    tiles: Floats,
    state: Floats,
    start: int,
    stop: int,
) -> None:
    """Find the nearest earlier cluster for each of these."""
    for own in range(start, stop):
        lowest, where, size = spread(np.inf), spread(_UNKNOWN), state[_SIZE, own]
        for t in range((own + TILE - 1) // TILE):
            places = lane_numbers() + t * TILE
            costs = tile_costs(form, p, centres, rows[own], tiles, t)
            costs = if_less(places, own, _weighted(rule, costs, size, load(state, t * TILE)), np.inf)
            where = if_less(costs, lowest, places, where)
            lowest = lesser(costs, lowest)
        state[_BOUND, own], state[_NEIGHBOUR, own] = least_of(lowest), first_lowest(lowest, where)


@compiled
def _tell_later(rule: int, centres: Floats, rows: Ints, tiles: Floats, state: Floats, moved: int) -> None:
    """A cluster has moved: later ones may now have it as their nearest, or no longer."""
    width, size = state.shape[1], state[_SIZE, moved]
    for t in range(moved // TILE, len(tiles)):
        at = t * TILE
        costs = tile_costs(SQUARES.code, 2.0, centres, rows[moved], tiles, t)
        costs = if_less(moved, lane_numbers() + at, _weighted(rule, costs, size, load(state, at)), np.inf)
        bounds, neighbours = load(state, _BOUND * width + at), load(state, _NEIGHBOUR * width + at)
        neighbours = if_less(magnitude(neighbours - moved), 0.5, _UNKNOWN, neighbours)
        store(state, _NEIGHBOUR * width + at, if_less(costs, bounds, moved, neighbours))
        store(state, _BOUND * width + at, lesser(costs, bounds))


@compiled
def _least_bound(state: Floats) -> int:
    lowest, where, width = spread(np.inf), spread(0.0), state.shape[1]
    for at in range(0, width, TILE):
        bounds = load(state, _BOUND * width + at)
        where = if_less(bounds, lowest, lane_numbers() + at, where)
        lowest = lesser(bounds, lowest)
    return int(first_lowest(lowest, where))


@compiled
def _merge(
    form: int,
    p: float,
    rule: int,
    centres: Floats,
    rows: Ints,
    tiles: Floats,
    state: Floats,
    pairs: Ints,
    costs: Floats,
) -> None:
    """Make len(pairs) merges. The earlier cluster takes in the later."""
    for step in range(len(pairs)):
        while True:
            later = _least_bound(state)
            earlier = int(state[_NEIGHBOUR, later])
            if earlier >= 0 and state[_SIZE, earlier] > 0:
                break
            _look_back(form, p, rule, centres, rows, tiles, state, later, later + 1)
        kept, gone = rows[earlier], rows[later]
        pairs[step, 0], pairs[step, 1], costs[step] = kept, gone, state[_BOUND, later]
        state[_SIZE, earlier] += state[_SIZE, later]
        share = 0.5 if rule == _MEDIAN else state[_SIZE, later] / state[_SIZE, earlier]
        state[_SIZE, later], state[_BOUND, later] = 0.0, np.inf
        if rule != _DIRECT:
            for f in range(centres.shape[1]):
                centres[kept, f] += share * (centres[gone, f] - centres[kept, f])
                tiles[earlier // TILE, f, earlier % TILE] = centres[kept, f]
            _look_back(form, p, rule, centres, rows, tiles, state, earlier, earlier + 1)
            _tell_later(rule, centres, rows, tiles, state, earlier)
