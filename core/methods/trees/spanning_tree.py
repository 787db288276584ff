"""The minimum spanning tree, in linear memory. Its cuts are single linkage's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, read_only
from ...compute import Progress, compiled, part_of, silent
from ...metrics import Metric, MetricLike, Space
from ...metrics.spatial_tree import Found, SpatialTree
from ..method import Job, Method
from ..options import SAMPLE, Option
from .boruvka import boruvka
from .prim import prim
from .tree import MOST_ROWS, Tree, TreeCut, cut_tree, linkage_matrix

MOST_BOXED_ROWS, MOST_BOXED_FEATURES = 2_000_000, 8
_LEAST_BOXED_ROWS = 2_000
_MOST_VISITED = 0.75  # of all pairs; past that, Prim's one pass is faster than Borůvka's rounds
_LISTED = 5  # neighbours


@dataclass(frozen=True, eq=False)
class SpanningTree(Tree):
    """Merge number s of the tree is edge number s."""

    links: Ints = field(repr=False)
    """The edges, with their two rows in either order."""
    largest_cost: float | None
    """Between any two rows, if finding the tree measured every pair."""

    @property
    def lengths(self) -> Floats:
        return self.heights

    @property
    def edges(self) -> Ints:
        """Pairs of rows, shortest edge first. The first of a pair is in the tree before the second."""
        return self._growth[0]

    @property
    def turns(self) -> Ints:
        """When Prim's method, growing the tree from row 0, adds each edge."""
        return self._growth[1]

    @cached_property
    def _growth(self) -> tuple[Ints, Ints]:
        edges, turns = self.links.copy(), np.empty(len(self.links), dtype=np.int64)
        firsts, nexts = np.full(self.row_count, -1), np.empty(edges.size, dtype=np.int64)
        _replay_prim(edges, firsts, nexts, np.empty_like(turns), turns)
        return read_only(edges), read_only(turns)


def spanning_tree(
    X: ArrayLike, metric: MetricLike = "euclidean", *, progress: Progress = silent
) -> SpanningTree:
    """`.cut(k)` removes the k - 1 longest edges, and `.cut_at(T)` all that are longer than T."""
    return SPANNING_TREE.run(SPANNING_TREE.job(X, metric, progress=progress)).tree


def most_rows_for_a_tree(metric: Metric, options: Mapping[str, Any], features: int) -> int:
    """With few columns, boxes keep the time nearly linear."""
    is_boxed = metric.form.fits_boxes and features <= MOST_BOXED_FEATURES
    return MOST_BOXED_ROWS if is_boxed else MOST_ROWS


def shared_tree(job: Job) -> SpanningTree:
    """Single linkage and fuzzy equivalence cut this same tree."""
    return job.once("spanning tree", lambda: grow_tree(job.space, job.points, job.progress))


def grow_tree(space: Space, points: Floats, progress: Progress = silent) -> SpanningTree:
    floors = np.zeros(len(points))
    if len(points) >= _LEAST_BOXED_ROWS and space.metric.form.fits_boxes:
        tree = SpatialTree(space, points)
        if tree.share_visited(_LISTED) <= _MOST_VISITED:
            near = tree.neighbours(_LISTED, part_of(progress, 0, 0.5))
            return _in_order(space, *boruvka(tree, near, floors, part_of(progress, 0.5, 1)))
    return _in_order(space, *prim(space, points, floors, progress))


def tree_above_floors(tree: SpatialTree, near: Found, floors: Floats, progress: Progress) -> SpanningTree:
    """An edge costs at least the floor of each of its rows, as density clustering needs. Given by place."""
    if len(floors) >= _LEAST_BOXED_ROWS:
        return _in_order(tree.space, *boruvka(tree, near, floors, progress))
    return _in_order(tree.space, *prim(tree.space, tree.points, tree.by_row(floors), progress)[:2])


def _in_order(space: Space, edges: Ints, costs: Floats, largest: float | None = None) -> SpanningTree:
    order = _stable_order(costs)
    edges = edges.take(order, axis=0)
    merges = linkage_matrix(edges, space.as_distances(costs[order]))
    return SpanningTree(merges, "single", space.metric, edges, largest)


def _stable_order(costs: Floats) -> Ints:
    """A stable argsort from two of NumPy's quick ones, which together take a third of the time."""
    order = costs.argsort()
    is_new = np.diff(costs[order], prepend=-1.0) > 0
    return order if is_new.all() else np.sort(is_new.cumsum() << 32 | order) & 0xFFFF_FFFF


@compiled
def _replay_prim(edges: Ints, firsts: Ints, nexts: Ints, heap: Ints, turns: Ints) -> None:
    """Edges are sorted, so the heap holds their ends' numbers. Each is turned to lead out of the tree."""
    for end in range(edges.size):  # a linked list of each row's ends
        row = edges[end // 2, end % 2]
        nexts[end], firsts[row] = firsts[row], end
    row, arrival, size = 0, -1, 0
    for turn in range(len(edges)):
        end = firsts[row]
        while end >= 0:
            if end // 2 != arrival:
                at, size = size, size + 1
                while at and heap[(at - 1) // 2] > end:
                    heap[at], at = heap[(at - 1) // 2], (at - 1) // 2
                heap[at] = end
            end = nexts[end]
        arrival, side, size, at = heap[0] // 2, heap[0] % 2, size - 1, 0
        while 2 * at + 1 < size:
            child = 2 * at + 1
            child += heap[child + 1] < heap[child]
            if heap[size] <= heap[child]:
                break
            heap[at], at = heap[child], child
        heap[at] = heap[size]
        row, turns[arrival] = edges[arrival, 1 - side], turn
        edges[arrival, 0], edges[arrival, 1] = edges[arrival, side], row


def _fit(job: Job) -> TreeCut[SpanningTree]:
    return cut_tree(shared_tree(job), job.k, job.options["longest_edge"])


SPANNING_TREE = Method(
    "spanning_tree",
    "Spanning tree",
    _fit,
    (
        Option(
            "longest_edge",
            "Cut edges longer than",
            None,
            bounds=(0, 1e300),
            replaces_k=True,
            depends_on_scale=True,
        ),
        SAMPLE,
    ),
    most_rows=most_rows_for_a_tree,
)
