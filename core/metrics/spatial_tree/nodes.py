"""Halving the rows into nodes, and the box around each."""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled
from ..kernel import TILE, fold
from ..lanes import (
    greater,
    least_of,
    lesser,
    load,
    most_of,
)

FIRST, STOP, RIGHT, FEATURE = range(4)  # of a node: its leaves, its second child, the feature it cuts
_ROWS_JUDGED = 32  # to choose the feature that a node cuts


@compiled
def lay_out(nodes: Ints) -> None:
    """Nodes in preorder, so a first child follows its parent, and a subtree is a stretch."""
    nodes[0, STOP] = (len(nodes) + 1) // 2
    for node in range(len(nodes)):
        first, stop = nodes[node, FIRST], nodes[node, STOP]
        if stop - first > 1:
            middle = (first + stop) // 2
            right = nodes[node, RIGHT] = node + 2 * (middle - first)
            nodes[node + 1, FIRST], nodes[node + 1, STOP] = first, middle
            nodes[right, FIRST], nodes[right, STOP] = middle, stop


@compiled
def split_nodes(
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
        if not nodes[node, RIGHT]:
            continue
        low, high = nodes[node, FIRST] * TILE, min(nodes[node, STOP] * TILE, len(order))
        step, widest = max(2, (high - low) // _ROWS_JUDGED), -1.0
        half = (high - low) // (2 * step) * step + 1
        for f in range(points.shape[1]):
            width = 0.0
            for at in range(low, high - half, step // 2):
                width += fold(form, p, 0.0, points[order[at], f], points[order[at + half], f])
            if width > widest:
                widest, nodes[node, FEATURE] = width, f
        feature, middle = np.uint64(nodes[node, FEATURE]), nodes[nodes[node, RIGHT], FIRST] * TILE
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
    return int(np.int64(edge))


@compiled
def fit_boxes(nodes: Ints, tiles: Floats, boxes: Floats) -> None:
    features = boxes.shape[2]
    for node in range(len(nodes) - 1, -1, -1):
        right = nodes[node, RIGHT]
        for f in range(features):
            if right:
                boxes[node, 0, f] = lesser(boxes[node + 1, 0, f], boxes[right, 0, f])
                boxes[node, 1, f] = greater(boxes[node + 1, 1, f], boxes[right, 1, f])
            else:
                column = load(tiles, (nodes[node, FIRST] * features + f) * TILE)
                boxes[node, 0, f], boxes[node, 1, f] = least_of(column), most_of(column)


@compiled
def find_homes(points: Floats, nodes: Ints, cuts: Floats, homes: Ints) -> None:
    for row in range(len(points)):
        node = 0
        while nodes[node, RIGHT]:
            node = node + 1 if points[row, nodes[node, FEATURE]] < cuts[node] else nodes[node, RIGHT]
        homes[row] = nodes[node, FIRST]
