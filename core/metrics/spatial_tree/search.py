"""The walks down the tree, a tile of rows at a time."""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled
from ..forms import SQUARES
from ..kernel import TILE, close, fold, gather, most_costs, tile_costs
from ..lanes import (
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
from .nodes import FEATURE, FIRST, RIGHT, STOP

_BOUND, _GROUP, _FLOOR, _HOME = range(4)  # the lines of a search's scratch tile
_STACK = 64 + TILE  # the depth of any tree, and a home leaf for each row


@compiled
def mark_groups(groups: Ints, floors: Floats, nodes: Ints, marks: Floats, node_groups: Floats) -> None:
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
        right = nodes[node, RIGHT]
        if right:
            low, high = node_groups[node + 1], node_groups[right]
        else:
            own = load(marks, 2 * nodes[node, FIRST] * TILE)
            low, high = least_of(own), most_of(own)
        node_groups[node] = low if low == high else -1.0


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
def search_nearest(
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
                right = nodes[node, RIGHT]
                if right:
                    if bits_less(lows, load(state, _BOUND * TILE)):
                        is_left = source[rows[first + size // 2], nodes[node, FEATURE]] < cuts[node]
                        stack[depth], stack[depth + 1] = (right, node + 1) if is_left else (node + 1, right)
                        depth += 2
                    continue
                leaf = nodes[node, FIRST]
                lows = _if_equal(load(state, _HOME * TILE), leaf, np.inf, lows)
            waiting = bits_less(lows, load(state, _BOUND * TILE))
            while waiting:
                query = first + lowest_bit(waiting)
                own = np.uint64(query - first)
                bound = state[0, _BOUND, own]
                waiting &= waiting - 1
                visits += 1
                offers = tile_costs(form, p, source, rows[np.uint64(query)], tiles, leaf)
                if bits_less(offers, bound):
                    offers = greater(
                        greater(offers, load(marks, (2 * leaf + 1) * TILE)), state[0, _FLOOR, own]
                    )
                    offers = _if_equal(load(marks, 2 * leaf * TILE), state[0, _GROUP, own], np.inf, offers)
                    if bits_less(offers, bound):
                        state[0, _BOUND, own] = _keep_nearest(offers, leaf, query, places, costs)
        for query in range(first, first + size if len(limits) else first):
            limits[own_groups[query]] = lesser(costs[query, 0], limits[own_groups[query]])
    return visits


@compiled
def search_farthest(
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
            if nodes[node, STOP] <= t:  # a pair is met from its earlier leaf
                continue
            highs = most_costs(form, p, boxes, node, tiles, t) if boxes.shape[2] else spread(np.inf)
            waiting = bits_less(best, highs)
            if waiting and nodes[node, RIGHT]:
                stack[depth], stack[depth + 1] = node + 1, nodes[node, RIGHT]
                depth += 2
                continue
            while waiting:
                row = order[min(t * TILE + lowest_bit(waiting), len(order) - 1)]
                waiting &= waiting - 1
                found = tile_costs(form, p, points, row, tiles, nodes[node, FIRST])
                if bits_less(best, found):
                    best, first = most_of(found), row
                    second = order[nodes[node, FIRST] * TILE + lowest_bit(~bits_less(found, best))]
    return best, first, second
