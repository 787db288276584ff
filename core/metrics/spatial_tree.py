"""A k-d tree whose leaves are the kernel's tiles, and exact searches of it.

A search takes TILE rows down the tree together. One vector operation bounds their costs to a box, and only
the rows that the box may still help are measured against its leaves. Where boxes bound nothing, every leaf
is visited, so the same code serves every metric.

A *place* is a position in the tree's order of the rows.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, sample_rows
from ..compute import Progress, compiled, in_parallel, silent, spans
from .forms import SQUARES
from .kernel import TILE, close, empty_tiles, fold, gather, most_costs, tile_costs
from .lanes import (
    Lanes,
    bits_less,
    greater,
    if_less,
    lane_numbers,
    least_of,
    lesser,
    load,
    lowest_bit,
    magnitude,
    most_of,
    spread,
)
from .space import Space

_FIRST, _STOP, _RIGHT, _FEATURE = range(4)  # of a node: its leaves, its second child, the feature it cuts
_BOUND, _GROUP, _FLOOR, _HOME = range(4)  # the lines of a search's scratch tile
_MOST_BOXED_FEATURES = 64
_ROWS_JUDGED = 32  # to choose the feature that a node cuts
_STACK = 64 + TILE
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
        _lay_out(self._nodes)
        if self.has_boxes:
            self._sort_rows()
        self._tiles = space.tiles(self.points, self.order)
        self._marks = empty_tiles(self.leaf_count, 2)
        self._boxes = np.empty((len(self._nodes), 2, features if self.has_boxes else 0))
        _fit_boxes(self._nodes, self._tiles, self._boxes)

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
            _find_homes(points, self._nodes, self._cuts, homes)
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
            lambda task: _farthest(*shared, task, tasks, guess[0]), tasks, progress, "Measuring diameters"
        )
        return max([guess, *found], key=lambda pair: pair[0])

    def _sort_rows(self) -> None:
        keys, end = np.empty(len(self.order)), len(self._nodes)
        shared = (*self.space.formula, self.points, self.order, keys, self._nodes, self._cuts)
        if self.leaf_count < 128:
            return _split(*shared, 0, end)
        _split(*shared, 0, 1)
        halves = (1, self._nodes[0, _RIGHT]), (self._nodes[0, _RIGHT], end)
        in_parallel(lambda task: _split(*shared, *map(int, halves[task])), 2)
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
        _mark(groups, floors, self._nodes, marks, node_groups)
        queries = (source, rows, homes, own_groups, np.zeros(len(rows)) if least is None else least)
        tree = (self._nodes, self._cuts, self._boxes, self._tiles, marks, node_groups)
        parts = spans(-(-len(rows) // TILE), TILE * self._work_per_query(), most_work=1e9)

        def search(task: int) -> int:
            # Each task lowers its own copy of the limits, so that no race between threads settles a tie.
            own_limits = _NO_FLOORS if limits is None else limits.copy()
            room = empty_tiles(1, self._boxes.shape[2]), empty_tiles(1, 4)
            return _search(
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


@compiled
def _lay_out(nodes: Ints) -> None:
    """Nodes in preorder, so a first child follows its parent, and a subtree is a stretch."""
    nodes[0, _STOP] = (len(nodes) + 1) // 2
    for node in range(len(nodes)):
        first, stop = nodes[node, _FIRST], nodes[node, _STOP]
        if stop - first > 1:
            middle = (first + stop) // 2
            right = nodes[node, _RIGHT] = node + 2 * (middle - first)
            nodes[node + 1, _FIRST], nodes[node + 1, _STOP] = first, middle
            nodes[right, _FIRST], nodes[right, _STOP] = middle, stop


@compiled
def _split(
    form: int,
    p: float,
    points: Floats,
    order: Ints,
    keys: Floats,
    nodes: Ints,
    cuts: Floats,
    start: int,
    stop: int,
) -> None:
    """Halve each node's rows along the feature in which they differ most."""
    for node in range(start, stop):
        if not nodes[node, _RIGHT]:
            continue
        low, high = nodes[node, _FIRST] * TILE, min(nodes[node, _STOP] * TILE, len(order))
        step, widest = max(2, (high - low) // _ROWS_JUDGED), -1.0
        half = (high - low) // (2 * step) * step + 1
        for f in range(points.shape[1]):
            width = 0.0
            for at in range(low, high - half, step // 2):
                width += fold(form, p, 0.0, points[order[at], f], points[order[at + half], f])
            if width > widest:
                widest, nodes[node, _FEATURE] = width, f
        feature, middle = np.uint64(nodes[node, _FEATURE]), nodes[nodes[node, _RIGHT], _FIRST] * TILE
        for at in range(low, high):
            keys[np.uint64(at)] = points[np.uint64(order[np.uint64(at)]), feature]
        _select(keys, order, low, high, middle)
        cuts[node] = keys[middle]


@compiled(inline=True)
def _select(keys: Floats, order: Ints, low: int, high: int, middle: int) -> None:
    """Quickselect: nothing before `middle` is above it, and nothing after is below."""
    chance = middle
    while high - low > 1:
        chance = (chance * 1103515245 + 12345) & 0x7FFFFFFF  # no order of the rows is slow
        third = (high - low + 2) // 3
        at = low + (chance * third >> 31)
        a, b, c = keys[at], keys[min(at + third, high - 1)], keys[min(at + 2 * third, high - 1)]
        pivot = greater(lesser(a, b), lesser(greater(a, b), c))
        below = _partition(keys, order, low, high, pivot, False)
        if middle < below:
            high = below
        elif below > low:
            low = below
        else:  # the pivot is the least, so set its equals aside
            low = _partition(keys, order, low, high, pivot, True)
            if middle < low:
                return


@compiled(inline=True)
def _partition(keys: Floats, order: Ints, low: int, high: int, pivot: float, with_equals: bool) -> int:
    """Always swapping costs less than a branch that is guessed wrong half the time."""
    edge = np.uint64(low)
    for at in range(np.uint64(low), np.uint64(high)):
        key, row = keys[at], order[at]
        keys[at], order[at] = keys[edge], order[edge]
        keys[edge], order[edge] = key, row
        edge += np.uint64(key <= pivot if with_equals else key < pivot)
    return np.int64(edge)


@compiled
def _fit_boxes(nodes: Ints, tiles: Floats, boxes: Floats) -> None:
    features = boxes.shape[2]
    for node in range(len(nodes) - 1, -1, -1):
        right = nodes[node, _RIGHT]
        for f in range(features):
            if right:
                boxes[node, 0, f] = lesser(boxes[node + 1, 0, f], boxes[right, 0, f])
                boxes[node, 1, f] = greater(boxes[node + 1, 1, f], boxes[right, 1, f])
            else:
                column = load(tiles, (nodes[node, _FIRST] * features + f) * TILE)
                boxes[node, 0, f], boxes[node, 1, f] = least_of(column), most_of(column)


@compiled
def _mark(groups: Ints, floors: Floats, nodes: Ints, marks: Floats, node_groups: Floats) -> None:
    """Each place's group and floor, as tiles; and each node's group, or -1 if it holds several."""
    for t in range(len(marks)):
        size = min(TILE, len(groups) - t * TILE)
        for j in range(size):
            marks[t, 0, j] = groups[np.uint64(t * TILE + j)]
        for j in range(size):
            marks[t, 1, j] = floors[np.uint64(t * TILE + j)] if len(floors) else 0.0
        for j in range(size, TILE):
            marks[t, 0, j], marks[t, 1, j] = marks[t, 0, 0], np.inf
    for node in range(len(nodes) - 1, -1, -1):
        right = nodes[node, _RIGHT]
        if right:
            low, high = node_groups[node + 1], node_groups[right]
        else:
            own = load(marks, 2 * nodes[node, _FIRST] * TILE)
            low, high = least_of(own), most_of(own)
        node_groups[node] = low if low == high else -1.0


@compiled
def _find_homes(points: Floats, nodes: Ints, cuts: Floats, homes: Ints) -> None:
    for row in range(len(points)):
        node = 0
        while nodes[node, _RIGHT]:
            node = node + 1 if points[row, nodes[node, _FEATURE]] < cuts[node] else nodes[node, _RIGHT]
        homes[row] = nodes[node, _FIRST]


@compiled(inline=True)
def _gaps_to_box(form: int, p: float, boxes: Floats, node: int, tile: Floats) -> Lanes:
    total, at = spread(0.0), np.uint64(node)
    for f in range(boxes.shape[2]):
        column = load(tile, f * TILE)
        total = fold(form, p, total, lesser(greater(column, boxes[at, 0, f]), boxes[at, 1, f]), column)
    return total


@compiled(inline=True)
def _least_costs(form: int, p: float, boxes: Floats, node: int, tile: Floats) -> Lanes:
    """From each row of the tile to the nearest corner, edge or side of a box."""
    if form == SQUARES.code:  # named, so that the commonest form runs without branches
        return _gaps_to_box(SQUARES.code, p, boxes, node, tile)
    if not boxes.shape[2]:
        return spread(0.0)
    return close(form, _gaps_to_box(form, p, boxes, node, tile), boxes.shape[2])


@compiled(inline=True)
def _if_equal(a: Lanes, b: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    """For whole numbers."""
    return if_less(magnitude(a - b), 0.5, then, otherwise)


@compiled(inline=True)
def _keep_nearest(offers: Lanes, leaf: int, query: int, places: Ints, costs: Floats) -> float:
    """Merge a leaf's costs into a query's sorted list, and give the cost that is now last."""
    own, last = np.uint64(query), costs.shape[1] - 1
    while True:
        cost = least_of(offers)
        j, at = lowest_bit(~bits_less(cost, offers)), last
        while at and cost < costs[own, np.uint64(at - 1)]:
            costs[own, np.uint64(at)] = costs[own, np.uint64(at - 1)]
            places[own, np.uint64(at)] = places[own, np.uint64(at - 1)]
            at -= 1
        costs[own, np.uint64(at)], places[own, np.uint64(at)] = cost, leaf * TILE + j
        offers = _if_equal(lane_numbers(), j, np.inf, offers)
        if not last or not bits_less(offers, costs[own, np.uint64(last)]):
            return costs[own, np.uint64(last)]


@compiled
def _search(
    form: int,
    p: float,
    source: Floats,
    rows: Ints,
    homes: Ints,
    own_groups: Ints,
    least: Floats,
    nodes: Ints,
    cuts: Floats,
    boxes: Floats,
    tiles: Floats,
    marks: Floats,
    node_groups: Floats,
    limits: Floats,
    start: int,
    stop: int,
    tile: Floats,
    state: Floats,
    places: Ints,
    costs: Floats,
) -> int:
    stack, visits = np.empty(_STACK, np.int64), 0
    for first in range(start * TILE, min(stop * TILE, len(rows)), TILE):
        size, depth = min(TILE, len(rows) - first), 1
        stack[0] = 0
        if boxes.shape[2]:
            gather(source, rows, first, size, tile, np.int64(0))
        for j in range(TILE):
            query = first + min(j, size - 1)
            bound = limits[own_groups[query]] if len(limits) else np.inf
            state[0, _BOUND, j] = bound if j < size else -1.0
            state[0, _GROUP, j], state[0, _FLOOR, j] = own_groups[query], least[query]
            state[0, _HOME, j] = homes[query]
            for rank in range(costs.shape[1]):
                places[query, rank], costs[query, rank] = -1, bound
            if stack[depth - 1] != -1 - homes[query]:  # each row's own leaf comes first, for a tight bound
                stack[depth] = -1 - homes[query]
                depth += 1
        while depth:
            depth -= 1
            node, lows = stack[depth], load(state, _FLOOR * TILE)
            if node < 0:
                leaf = -1 - node
                lows = _if_equal(load(state, _HOME * TILE), leaf, lows, np.inf)
            else:
                lows = greater(_least_costs(form, p, boxes, node, tile), lows)
                if node_groups[node] >= 0:
                    lows = _if_equal(load(state, _GROUP * TILE), node_groups[node], np.inf, lows)
                right = nodes[node, _RIGHT]
                if right:
                    if bits_less(lows, load(state, _BOUND * TILE)):
                        is_left = source[rows[first + size // 2], nodes[node, _FEATURE]] < cuts[node]
                        stack[depth], stack[depth + 1] = (right, node + 1) if is_left else (node + 1, right)
                        depth += 2
                    continue
                leaf = nodes[node, _FIRST]
                lows = _if_equal(load(state, _HOME * TILE), leaf, np.inf, lows)
            waiting = bits_less(lows, load(state, _BOUND * TILE))
            while waiting:
                j = np.uint64(lowest_bit(waiting))
                query, bound = first + np.int64(j), state[0, _BOUND, j]
                waiting &= waiting - 1
                visits += 1
                offers = tile_costs(form, p, source, rows[np.uint64(query)], tiles, leaf)
                if bits_less(offers, bound):
                    offers = greater(greater(offers, load(marks, (2 * leaf + 1) * TILE)), state[0, _FLOOR, j])
                    offers = _if_equal(load(marks, 2 * leaf * TILE), state[0, _GROUP, j], np.inf, offers)
                    if bits_less(offers, bound):
                        state[0, _BOUND, j] = _keep_nearest(offers, leaf, query, places, costs)
        for query in range(first, first + size if len(limits) else first):
            limits[own_groups[query]] = lesser(costs[query, 0], limits[own_groups[query]])
    return visits


@compiled
def _farthest(
    form: int,
    p: float,
    points: Floats,
    order: Ints,
    nodes: Ints,
    boxes: Floats,
    tiles: Floats,
    start: int,
    step: int,
    best: float,
) -> tuple[float, int, int]:
    stack, first, second = np.empty(_STACK, np.int64), -1, -1
    for t in range(start, len(tiles), step):
        stack[0], depth = 0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            if nodes[node, _STOP] <= t:  # a pair is met from its earlier leaf
                continue
            highs = most_costs(form, p, boxes, node, tiles, t) if boxes.shape[2] else spread(np.inf)
            waiting = bits_less(best, highs)
            if waiting and nodes[node, _RIGHT]:
                stack[depth], stack[depth + 1] = node + 1, nodes[node, _RIGHT]
                depth += 2
                continue
            while waiting:
                row = order[min(t * TILE + lowest_bit(waiting), len(order) - 1)]
                waiting &= waiting - 1
                found = tile_costs(form, p, points, row, tiles, nodes[node, _FIRST])
                if bits_less(best, found):
                    best, first = most_of(found), row
                    second = order[nodes[node, _FIRST] * TILE + lowest_bit(~bits_less(found, best))]
    return best, first, second
