"""Borůvka's minimum spanning tree: in each round, every group of rows takes its cheapest edge out.

Most of those edges are in the rows' lists of neighbours. A row searches the spatial tree only if an edge
beyond its list could beat the best that its group has. Everything here is in the tree's places.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, in_parallel, part_of, spans
from ...metrics.spatial_tree import Found, SpatialTree
from .centroid_linkage import TASK
from .tree import root_of

_UNKNOWN, _LIST_USED_UP = -1, -2
_COUNTED = 4_096  # rows, to see which group is largest


def boruvka(tree: SpatialTree, near: Found, floors: Floats, progress: Progress) -> tuple[Ints, Floats]:
    """The edges as pairs of rows, in no order, and their costs. None costs less than either end's floor."""
    count = len(tree.order)
    groups, left = np.arange(count), count
    # Each place's best known edge out of its group, and a cost that no such edge is below.
    partners, offers, least = np.full(count, _UNKNOWN), np.empty(count), floors.copy()
    edges, costs = np.empty((count - 1, 2), dtype=np.int64), np.empty(count - 1)
    room, numbers = np.empty(count), np.empty((2, count), dtype=np.int64)
    lists, parts = (groups, near.places, near.costs, floors, partners, offers, least), spans(count, 20)
    while left > 1:
        done, limits = 1 - np.log(left) / np.log(count), room[:left]
        progress(done, TASK)
        in_parallel(lambda task: _consult_lists(*lists, *parts[task]), len(parts))
        # The largest group would have the most to search, and the others will find it.
        resting = int(np.bincount(groups[:: 1 + count // _COUNTED]).argmax())
        asking = numbers[0, : _who_must_search(groups, resting, offers, least, limits, numbers[0])]
        if len(asking):
            report = part_of(progress, done, done, TASK)
            found = tree.nearest_outside(asking, groups, 1, limits, floors, least[asking], report)
            _take_offers(asking, found.places, found.costs, partners, offers, least)
        left = _join(groups, left, resting, partners, offers, room, numbers[0], numbers[1], edges, costs)
    return tree.order[edges], costs


@compiled
def _consult_lists(
    groups: Ints,
    near: Ints,
    near_costs: Floats,
    floors: Floats,
    partners: Ints,
    offers: Floats,
    least: Floats,
    start: int,
    stop: int,
) -> None:
    for place in range(np.uint64(start), np.uint64(stop)):
        own, partner = groups[place], partners[place]
        if partner == _UNKNOWN or (partner >= 0 and groups[np.uint64(partner)] == own):
            partner, best = _LIST_USED_UP, np.inf
            for rank in range(near.shape[1]):
                other, cost = np.uint64(near[place, rank]), max(near_costs[place, rank], floors[place])
                if cost >= best:
                    break
                if groups[other] != own and max(cost, floors[other]) < best:
                    partner, best = np.int64(other), max(cost, floors[other])
            partners[place], offers[place] = partner, best
            least[place] = max(least[place], min(best, near_costs[place, near.shape[1] - 1]))


@compiled
def _who_must_search(
    groups: Ints, resting: int, offers: Floats, least: Floats, limits: Floats, asking: Ints
) -> int:
    """Fill in each group's best offer, and list the places that might beat it. Gives their number."""
    for group in range(len(limits)):
        limits[group] = 0.0 if group == resting else np.inf
    for place in range(len(groups)):
        limits[np.uint64(groups[place])] = min(limits[np.uint64(groups[place])], offers[place])
    count = 0
    for place in range(len(groups)):
        asking[np.uint64(count)] = place
        count += int(least[place] < limits[np.uint64(groups[place])])
    return count


@compiled
def _take_offers(
    asking: Ints, found: Ints, found_costs: Floats, partners: Ints, offers: Floats, least: Floats
) -> None:
    for query, place in enumerate(asking):
        least[place] = max(least[place], found_costs[query, 0])
        if found[query, 0] >= 0:
            partners[place], offers[place] = found[query, 0], found_costs[query, 0]


@compiled
def _join(
    groups: Ints,
    left: int,
    resting: int,
    partners: Ints,
    offers: Floats,
    best: Floats,
    chosen: Ints,
    parents: Ints,
    edges: Ints,
    costs: Floats,
) -> int:
    """Add each group's best edge, number the groups afresh, and give how many there are."""
    for group in range(left):
        best[group], parents[group] = np.inf, group
    for place in range(len(groups)):
        own = np.uint64(groups[place])
        held, offer = best[own], offers[place]
        best[own], chosen[own] = min(held, offer), place if offer < held else chosen[own]
    made = len(groups) - left
    for group in range(left):
        if group != resting:
            place = chosen[group]
            first, second = root_of(parents, group), root_of(parents, groups[partners[place]])
            if first != second:  # equally cheap edges can form a ring, of which any one may go
                parents[max(first, second)] = min(first, second)
                edges[made, 0], edges[made, 1], costs[made] = place, partners[place], best[group]
                made += 1
    numbers, count = chosen, 0
    for group in range(left):  # a parent comes before its children
        numbers[group] = count if parents[group] == group else numbers[parents[group]]
        count += parents[group] == group
    for place in range(len(groups)):
        groups[place] = numbers[np.uint64(groups[place])]
    return count
