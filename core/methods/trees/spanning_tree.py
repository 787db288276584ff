"""The minimum spanning tree, by Prim's method in linear memory. Its cuts are single linkage's."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, silent
from ...metrics import MetricLike, Space
from ...metrics.kernel import TILE, first_lowest, tile_costs
from ...metrics.lanes import greater, if_less, lane_numbers, least_of, lesser, load, most_of, spread, store
from ..method import Job, Method
from ..options import SAMPLE, Option
from .centroid_linkage import TASK, steps_between_reports
from .tree import MOST_ROWS, Tree, TreeCut, cut_tree, linkage_matrix


@dataclass(frozen=True, eq=False)
class SpanningTree(Tree):
    """Merge number s of the tree is edge number s."""

    edges: Ints = field(repr=False)
    """(n - 1) x 2 rows, shortest edge first. The first row of each pair joined the tree before the second."""
    turns: Ints = field(repr=False)
    """When each edge was added, counting from 0. The tree grows from row 0."""
    largest_distance: float
    """Between any two rows. Growing the tree measures every pair."""

    @property
    def lengths(self) -> Floats:
        return self.heights


def spanning_tree(
    X: ArrayLike, metric: MetricLike = "euclidean", *, progress: Progress = silent
) -> SpanningTree:
    """`.cut(k)` removes the k - 1 longest edges, and `.cut_at(T)` all that are longer than T."""
    return SPANNING_TREE.run(SPANNING_TREE.job(X, metric, progress=progress)).tree


def grow_tree(
    space: Space, points: Floats, progress: Progress = silent, floors: Floats | None = None
) -> SpanningTree:
    """With `floors`, an edge costs at least the floor of each of its rows, as density clustering needs."""
    total, largest = len(points) - 1, 0.0
    edges, costs = np.empty((total, 2), dtype=np.int64), np.empty(total)
    if total:
        waiting = np.arange(1, total + 1)
        tiles = space.tiles(points, waiting)
        offers, sources = np.full(len(tiles) * TILE, np.inf), np.zeros(len(tiles) * TILE)
        held = None if floors is None else np.resize(floors[waiting], len(offers))
        (form, p), done = space.formula, 0
        while done < total:
            progress(1 - (1 - done / total) ** 2, TASK)
            stop = min(total, done + steps_between_reports(space, tiles.shape[1], total - done))
            seen = _grow(
                form, p, points, tiles, waiting, offers, sources, done, stop, edges, costs, floors, held
            )
            done, largest = stop, max(largest, seen)
    turns = np.argsort(costs, kind="stable")
    edges = edges[turns]
    merges = linkage_matrix(edges, space.as_distances(costs[turns]))
    return SpanningTree(merges, "single", space.metric, edges, turns, float(space.as_distances(largest)))


def shared_tree(job: Job) -> SpanningTree:
    """Single linkage and fuzzy equivalence cut this same tree."""
    return job.once("spanning tree", lambda: grow_tree(job.space, job.points, job.progress))


@compiled
def _grow(
    form: int,
    p: float,
    points: Floats,
    tiles: Floats,
    waiting: Ints,
    offers: Floats,
    sources: Floats,
    start: int,
    stop: int,
    edges: Ints,
    costs: Floats,
    floors: Floats | None,
    waiting_floors: Floats | None,
) -> float:
    """Add edges start to stop, and give the largest cost seen.

    Each waiting row keeps its cheapest offer from the tree, and the row that made it.
    """
    highest = spread(0.0)
    for turn in range(start, stop):
        newest, left = edges[turn - 1, 1] if turn else 0, len(edges) - turn
        lowest, where = spread(np.inf), spread(0.0)
        for t in range((left + TILE - 1) // TILE):
            places, old = lane_numbers() + t * TILE, load(offers, t * TILE)
            new = tile_costs(form, p, points, newest, tiles, t)
            if floors is not None and waiting_floors is not None:
                new = greater(new, greater(load(waiting_floors, t * TILE), floors[newest]))
            highest = greater(new, highest)
            store(sources, t * TILE, if_less(new, old, newest, load(sources, t * TILE)))
            new = if_less(places, left, lesser(new, old), np.inf)
            store(offers, t * TILE, new)
            where = if_less(new, lowest, places, where)
            lowest = lesser(new, lowest)
        costs[turn] = least_of(lowest)
        taken, last = int(first_lowest(lowest, where)), left - 1
        edges[turn, 0], edges[turn, 1] = int(sources[taken]), waiting[taken]
        # The last waiting row fills the gap, so that the tiles stay full.
        waiting[taken], offers[taken], sources[taken] = waiting[last], offers[last], sources[last]
        if waiting_floors is not None:
            waiting_floors[taken] = waiting_floors[last]
        for f in range(tiles.shape[1]):
            tiles[taken // TILE, f, taken % TILE] = tiles[last // TILE, f, last % TILE]
    return most_of(highest)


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
    most_rows=lambda metric, options: MOST_ROWS,
)
