"""Prim's minimum spanning tree, in linear memory. It measures every pair once, so it needs no boxes."""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled
from ...metrics import Space
from ...metrics.kernel import TILE, first_lowest, tile_costs
from ...metrics.lanes import greater, if_less, lane_numbers, least_of, lesser, load, most_of, spread, store
from .centroid_linkage import TASK, steps_between_reports


def prim(space: Space, points: Floats, floors: Floats, progress: Progress) -> tuple[Ints, Floats, float]:
    """The edges as they were added, their costs, and the greatest cost of any pair."""
    total, largest = len(points) - 1, 0.0
    edges, costs = np.empty((total, 2), dtype=np.int64), np.empty(total)
    if total:
        waiting = np.arange(1, total + 1)
        tiles = space.tiles(points, waiting)
        offers, sources = np.full(len(tiles) * TILE, np.inf), np.zeros(len(tiles) * TILE)
        held, done = np.resize(floors[waiting], len(offers)), 0
        while done < total:
            progress(1 - (1 - done / total) ** 2, TASK)
            stop = min(total, done + steps_between_reports(space, tiles.shape[1], total - done))
            state = (points, tiles, waiting, offers, sources)
            seen = _grow(*space.formula, *state, done, stop, edges, costs, floors, held, bool(floors.any()))
            done, largest = stop, max(largest, seen)
    return edges, costs, largest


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
    floors: Floats,
    waiting_floors: Floats,
    has_floors: bool,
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
            if has_floors:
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
        waiting_floors[taken] = waiting_floors[last]
        for f in range(tiles.shape[1]):
            tiles[taken // TILE, f, taken % TILE] = tiles[last // TILE, f, last % TILE]
    return most_of(highest)
