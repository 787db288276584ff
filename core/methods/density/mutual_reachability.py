"""How crowded each row's surroundings are, and the tree along which crowded regions join up."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, in_parallel, part_of, spans
from ...metrics import Space
from ...metrics.kernel import TILE, empty_tiles, tile_costs
from ...metrics.lanes import greater, least_of, lesser, load, spread, store
from ..trees.spanning_tree import grow_tree

_FEW, _MANY = 4, 16


@dataclass(frozen=True, eq=False)
class MutualReachability:
    """Two rows are in reach at a radius that covers their distance and both their core radii."""

    core_radii: Floats
    """For each row, the least radius that holds enough rows, counting itself."""
    widening: Floats
    """How much wider a radius holds 16 rows than 4: about 5 along a line, 2.3 on a plane, less in more."""
    edges: Ints
    lengths: Floats
    """Of the minimum spanning tree under reachability. It holds all that HDBSCAN and DBSCAN need."""


def mutual_reachability(
    space: Space, points: Floats, neighbours: int, progress: Progress
) -> MutualReachability:
    (form, p), count = space.formula, len(points)
    tiles = space.tiles(points, np.arange(count))
    nearest = empty_tiles(len(tiles), min(count, max(neighbours, _MANY)))
    parts = spans(len(tiles), TILE * count * (tiles.shape[1] + 2), most_work=1e9)
    in_parallel(
        lambda task: _keep_nearest(form, p, points, tiles, *parts[task], nearest),
        len(parts),
        part_of(progress, 0, 0.5),
        "Finding neighbours",
    )
    floors, few, many = (
        nearest[:, min(rank, count) - 1].reshape(-1)[:count].copy() for rank in (neighbours, _FEW, _MANY)
    )
    widening = np.divide(space.lengths(many), space.lengths(few), out=np.ones(count), where=few > 0)
    tree = grow_tree(space, points, part_of(progress, 0.5, 1, "Joining crowded regions"), floors)
    return MutualReachability(space.as_distances(floors), widening, tree.edges, tree.lengths)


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
