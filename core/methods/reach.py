"""How crowded each row's surroundings are, and the tree along which crowded regions join up."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..compute import Progress, compiled, in_parallel, part_of, spans
from ..metrics import Space
from ..metrics.kernel import TILE, empty_tiles, tile_costs, tiled
from ..metrics.lanes import greater, if_less, lane, least_of, lesser, load, spread, store


@dataclass(frozen=True, eq=False)
class Reach:
    """Two rows are in reach at a radius that covers their distance and both their core radii."""

    core_radii: Floats
    """For each row, the least radius that holds enough rows, counting itself."""
    edges: Ints
    lengths: Floats
    """Of the minimum spanning tree under reach. It holds all that HDBSCAN and DBSCAN need."""


def find_reach(space: Space, points: Floats, neighbours: int, progress: Progress) -> Reach:
    form, p, count = space.metric.form, space.metric.p, len(points)
    tiles = tiled(points if space.metric.has_coordinates else points[:, :1].copy())
    nearest = empty_tiles(len(tiles), neighbours)
    parts = spans(len(tiles), TILE * count * (tiles.shape[1] + 2), most_work=1e9)
    in_parallel(
        lambda task: _keep_nearest(form, p, points, tiles, *parts[task], nearest),
        len(parts),
        part_of(progress, 0, 0.5),
        "Finding neighbours",
    )
    floors = nearest[:, -1].reshape(-1)[:count].copy()
    edges, costs = _prim(space, points, tiles, floors, part_of(progress, 0.5, 1))
    return Reach(space.as_distances(floors), edges, space.as_distances(costs))


@compiled
def _keep_nearest(
    form: int, p: float, points: Floats, tiles: Floats, start: int, stop: int, nearest: Floats
) -> None:
    """nearest[t, :, j]: the lowest costs from row j of tile t, in order."""
    kept = nearest.shape[1]
    for t in range(start, stop):
        worst = spread(np.inf)
        for rank in range(kept):
            store(nearest, (t * kept + rank) * TILE, worst)
        for row in range(len(points)):
            costs = tile_costs(form, p, points, row, tiles, t)
            if least_of(costs - worst) < 0:
                for rank in range(kept):
                    held = load(nearest, (t * kept + rank) * TILE)
                    worst, costs = lesser(costs, held), greater(costs, held)
                    store(nearest, (t * kept + rank) * TILE, worst)


def _prim(
    space: Space, points: Floats, tiles: Floats, floors: Floats, progress: Progress
) -> tuple[Ints, Floats]:
    count = len(points)
    state = np.full((4, len(tiles) * TILE), np.inf)
    state[0, :count], state[1, :count] = floors, np.arange(count)
    edges, costs = np.zeros((count, 2), np.int64), np.zeros(count)
    for a, b in spans(count - 1, count * (tiles.shape[1] + 2) / 2, most_work=1e9):
        progress(a / count, "Joining")
        _grow(space.metric.form, space.metric.p, points, tiles, floors, state, a, b, edges, costs)
    return edges[1:], costs[1:]


@compiled
def _grow(
    form: int,
    p: float,
    points: Floats,
    tiles: Floats,
    floors: Floats,
    state: Floats,
    a: int,
    b: int,
    edges: Ints,
    costs: Floats,
) -> None:
    w = state.shape[1]
    for step in range(a, b):
        new = edges[step, 1]
        state[0, new] = state[2, new] = np.inf
        best, where = spread(np.inf), spread(0.0)
        for t in range(len(tiles)):
            c = greater(
                greater(tile_costs(form, p, points, new, tiles, t), floors[new]), load(state, t * TILE)
            )
            old = load(state, 2 * w + t * TILE)
            store(state, 3 * w + t * TILE, if_less(c, old, new, load(state, 3 * w + t * TILE)))
            c = lesser(c, old)
            store(state, 2 * w + t * TILE, c)
            where = if_less(c, best, t, where)
            best = lesser(c, best)
        low = least_of(best)
        for j in range(TILE):
            if lane(best, j) == low:
                r = int(lane(where, j)) * TILE + j
                edges[step + 1, 0], edges[step + 1, 1], costs[step + 1] = int(state[3, r]), r, low
