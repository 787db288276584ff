"""How crowded each row's surroundings are, and the tree along which crowded regions join up."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, part_of
from ...metrics import Space
from ...metrics.spatial_tree import SpatialTree
from ..trees.spanning_tree import tree_above_floors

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
    """Of the minimum spanning tree under reachability, shortest first. It holds all that HDBSCAN and DBSCAN
    need."""
    merges: Floats
    """The same tree as a linkage matrix."""


def mutual_reachability(
    space: Space, points: Floats, neighbours: int, progress: Progress
) -> MutualReachability:
    tree, count = SpatialTree(space, points), len(points)
    near = tree.neighbours(max(neighbours, _MANY) - 1, part_of(progress, 0, 0.6))

    def cost_to_hold(rows: int) -> Floats:
        others = min(rows, count) - 1
        return near.costs[:, others - 1].copy() if others else np.zeros(count)

    floors, few, many = map(cost_to_hold, (neighbours, _FEW, _MANY))
    widening = np.divide(space.lengths(many), space.lengths(few), out=np.ones(count), where=few > 0)
    joined = tree_above_floors(tree, near, floors, part_of(progress, 0.6, 1, "Joining crowded regions"))
    radii = space.as_distances(tree.by_row(floors))
    return MutualReachability(radii, tree.by_row(widening), joined.links, joined.lengths, joined.merges)
