"""The tree as its callers see it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints, sample_rows
from ...compute import Progress, in_parallel, silent, spans
from ..kernel import TILE, empty_tiles
from ..space import Space
from .nodes import RIGHT, find_homes, fit_boxes, lay_out, split_nodes
from .search import mark_groups, search_farthest, search_nearest

_MOST_BOXED_FEATURES = 64
_PROBES = 6
_NO_FLOORS = np.empty(0)


@dataclass(frozen=True, eq=False)
class Found:
    places: Ints
    """Queries x count, nearest first; -1 where nothing was found."""
    costs: Floats
    """Where nothing was found, the cost below which there is nothing."""
    visits: int
    """How many times a row was measured against a leaf."""


class SpatialTree:
    """It serves one search at a time."""

    def __init__(self, space: Space, points: Floats) -> None:
        self.space, self.points = space, np.ascontiguousarray(points)
        count, features = points.shape
        self.leaf_count = -(-count // TILE)
        self.has_boxes = space.metric.form.fits_boxes and features <= _MOST_BOXED_FEATURES
        self.order = np.arange(count)
        """The row at each place."""
        self._nodes = np.zeros((2 * self.leaf_count - 1, 4), dtype=np.int64)
        self._cuts = np.zeros(len(self._nodes))
        lay_out(self._nodes)
        if self.has_boxes:
            self._sort_rows()
        self._tiles = space.tiles(self.points, self.order)
        self._marks = empty_tiles(self.leaf_count, 2)
        self._boxes = np.empty((len(self._nodes), 2, features if self.has_boxes else 0))
        fit_boxes(self._nodes, self._tiles, self._boxes)

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """From values that are given by place."""
        found = np.empty_like(values)
        found[self.order] = values
        return found

    def neighbours(self, count: int, progress: Progress = silent) -> Found:
        """For each place, the nearest others, or all of them."""
        places, count = np.arange(len(self.order)), min(count, len(self.order) - 1)
        if not count:
            return Found(np.empty((len(places), 0), dtype=np.int64), np.empty((len(places), 0)), 0)
        return self.nearest_outside(places, places, count, progress=progress)

    def nearest_outside(
        self,
        asking: Ints,
        groups: Ints,
        count: int = 1,
        limits: Floats | None = None,
        floors: Floats = _NO_FLOORS,
        least: Floats | None = None,
        progress: Progress = silent,
    ) -> Found:
        """For these places, in rising order, the nearest that are in another group.

        With `limits`, one for each group, a search ends once it cannot beat the best that its group has.
        No cost to a place is below its floor, and no cost from an asking place is below its `least`.
        """
        queries = (self.points, self.order[asking], asking // TILE, groups[asking])
        return self._search(*queries, groups, count, limits, floors, least, progress)

    def nearest_to(self, points: Floats, progress: Progress = silent) -> tuple[Ints, Floats]:
        """For each of these other points, the nearest row and the cost to it."""
        points, homes = np.ascontiguousarray(points), np.zeros(len(points), dtype=np.int64)
        if self.has_boxes:
            find_homes(points, self._nodes, self._cuts, homes)
        turns, groups = np.argsort(homes), np.zeros(len(self.order), dtype=np.int64)
        found = self._search(points, turns, homes[turns], np.ones_like(homes), groups, 1, progress=progress)
        rows, costs = np.empty_like(homes), np.empty(len(points))
        rows[turns], costs[turns] = self.order[found.places[:, 0]], found.costs[:, 0]
        return rows, costs

    def share_visited(self, count: int) -> float:
        """Of all pairs, the share that a search for this many neighbours measures. From a few tiles."""
        if not self.has_boxes:
            return 1.0
        places = np.arange(len(self.order))
        asking = (sample_rows(self.leaf_count, _PROBES)[:, None] * TILE + np.arange(TILE)).ravel()
        asking = asking[asking < len(places)]
        return self.nearest_outside(asking, places, count).visits / (len(asking) * self.leaf_count)

    def farthest_pair(self, beat: float = -1.0, progress: Progress = silent) -> tuple[float, int, int]:
        """The greatest cost and its two rows; or `beat`, -1 and -1 if no pair costs more than that."""
        shared = (*self.space.formula, self.points, self.order, self._nodes, self._boxes, self._tiles)
        tasks = len(spans(self.leaf_count, TILE * self._work_per_query()))
        guess, row = (beat, -1, -1), 0
        for _ in range(2):  # the row farthest from any row is one end of a good first guess
            costs = self.space.own_costs(self.points, self.points[[row]], np.zeros_like(self.order))
            guess = (float(costs.max()), row, int(costs.argmax())) if costs.max() > guess[0] else guess
            row = int(costs.argmax())
        found = in_parallel(
            lambda task: search_farthest(*shared, task, tasks, guess[0]),
            tasks,
            progress,
            "Measuring diameters",
        )
        return max([guess, *found], key=lambda pair: pair[0])

    def _sort_rows(self) -> None:
        keys, end = np.empty(len(self.order)), len(self._nodes)
        shared = (*self.space.formula, self.points, self.order, keys, self._nodes, self._cuts)
        if self.leaf_count < 128:
            return split_nodes(*shared, 0, end)
        split_nodes(*shared, 0, 1)
        halves = (1, self._nodes[0, RIGHT]), (self._nodes[0, RIGHT], end)
        in_parallel(lambda task: split_nodes(*shared, *map(int, halves[task])), 2)
        return None

    def _work_per_query(self) -> float:
        features = self._tiles.shape[1]
        measured = min(len(self.order), 100 * 2.0 ** min(features, 30)) if self.has_boxes else len(self.order)
        return measured * self.space.work_per_pair(features) / 2

    def _search(
        self,
        source: Floats,
        rows: Ints,
        homes: Ints,
        own_groups: Ints,
        groups: Ints,
        count: int,
        limits: Floats | None = None,
        floors: Floats = _NO_FLOORS,
        least: Floats | None = None,
        progress: Progress = silent,
    ) -> Found:
        places, costs = np.empty((len(rows), count), dtype=np.int64), np.empty((len(rows), count))
        marks, node_groups = self._marks, np.empty(len(self._nodes))
        mark_groups(groups, floors, self._nodes, marks, node_groups)
        queries = (source, rows, homes, own_groups, np.zeros(len(rows)) if least is None else least)
        tree = (self._nodes, self._cuts, self._boxes, self._tiles, marks, node_groups)
        parts = spans(-(-len(rows) // TILE), TILE * self._work_per_query(), most_work=1e9)

        def search(task: int) -> int:
            # Each task lowers its own copy of the limits, so that no race between threads settles a tie.
            own_limits = _NO_FLOORS if limits is None else limits.copy()
            room = empty_tiles(1, self._boxes.shape[2]), empty_tiles(1, 4)
            return search_nearest(
                *self.space.formula, *queries, *tree, own_limits, *parts[task], *room, places, costs
            )

        return Found(places, costs, sum(in_parallel(search, len(parts), progress, "Finding neighbours")))


def nearest_neighbours(
    space: Space, points: Floats, count: int, progress: Progress = silent
) -> tuple[Ints, Floats]:
    """For each row, the `count` nearest other rows (or all of them) and the costs to them, nearest first."""
    tree = SpatialTree(space, points)
    found = tree.neighbours(count, progress)
    return tree.by_row(tree.order[found.places]), tree.by_row(found.costs)
