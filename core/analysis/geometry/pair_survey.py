"""One sweep over every pair of clustered rows, in linear memory: the least, greatest and mean distances."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, in_parallel, silent, spans
from ...methods.labels import members_of
from ...metrics import Space
from ...metrics.kernel import TILE, distance_of, empty_tiles, gather, tile_costs
from ...metrics.lanes import greater, if_less, lane_numbers, lesser, magnitude, spread, store

_LEAST, _LEAST_WITH, _GREATEST, _GREATEST_WITH, _SUM, _LEAST_ROW, _GREATEST_ROW = range(7)
_FAR = 1e308  # beyond any distance, yet short of infinity, so that a lone row names itself


@dataclass(frozen=True, eq=False)
class PairSurvey:
    """The k x k tables are symmetric. Their diagonals describe the pairs within each cluster."""

    least: Floats
    greatest: Floats
    mean: Floats
    least_pairs: Ints
    """k x k x 2: entry [a, b] names a row of cluster a, then one of cluster b."""
    greatest_pairs: Ints
    members: list[Ints]
    to_nearest: list[Floats]
    """For each cluster, from each of its `members` to the others. A lone row has 0."""
    to_farthest: list[Floats]
    to_others: list[Floats]
    """The mean."""
    nearest: list[Ints]
    """The rows that `to_nearest` reaches."""


def survey_pairs(
    space: Space, points: Floats, labels: Ints, k: int, progress: Progress = silent
) -> PairSurvey:
    """Noise is left out. There must be a cluster, and none may be empty."""
    members = members_of(labels, k)
    rows, sizes = np.concatenate(members), np.array([len(own) for own in members])
    edges, owners = np.append(0, np.cumsum(sizes)), np.repeat(np.arange(k), sizes)
    form, p = space.formula
    ordered, places, own = points[rows], np.arange(len(rows)), np.empty((5, len(rows)))
    parts = spans(-(-len(rows) // TILE), TILE * len(rows) * space.work_per_pair(points.shape[1]) / 2)

    def sweep(task: int) -> tuple[int, Floats]:
        start, stop = parts[task][0] * TILE, min(parts[task][1] * TILE, len(rows))
        first = owners[start]
        found = _blank(owners[stop - 1] + 1 - first, k)
        tile, lanes = empty_tiles(1, points.shape[1]), np.empty((5, TILE))
        _sweep(form, p, ordered, places, edges, owners, start, stop, tile, lanes, own, found)
        return first, found

    tables = _blank(k, k)
    for first, found in in_parallel(sweep, len(parts), progress, "Measuring every pair of rows"):
        _merge(tables[:, first : first + found.shape[1]], found)

    lower = np.tri(k, dtype=bool)
    counts = np.outer(sizes, sizes) - np.diag(sizes)

    def mirrored(table: Floats) -> Floats:
        return np.where(counts > 0, np.where(lower, table, table.T), 0.0)

    def pairs(row: int, partner: int) -> Ints:
        below = rows[np.stack([tables[row], tables[partner]], axis=-1).astype(np.int64)]
        return np.where(lower[..., None], below, below.transpose(1, 0, 2)[..., ::-1])

    return PairSurvey(
        mirrored(tables[_LEAST]),
        mirrored(tables[_GREATEST]),
        mirrored(tables[_SUM]) / np.maximum(counts, 1),
        pairs(_LEAST_ROW, _LEAST_WITH),
        pairs(_GREATEST_ROW, _GREATEST_WITH),
        members,
        np.split(np.where(sizes[owners] > 1, own[_LEAST], 0.0), edges[1:-1]),
        np.split(own[_GREATEST], edges[1:-1]),
        np.split(own[_SUM] / np.maximum(sizes - 1, 1)[owners], edges[1:-1]),
        np.split(rows[own[_LEAST_WITH].astype(np.int64)], edges[1:-1]),
    )


def _blank(height: int, k: int) -> Floats:
    tables = np.zeros((7, height, k))
    tables[_LEAST], tables[_GREATEST] = np.inf, -1.0
    return tables


def _merge(tables: Floats, found: Floats) -> None:
    tables[_SUM] += found[_SUM]
    for layers, better in (
        ((_LEAST, _LEAST_WITH, _LEAST_ROW), found[_LEAST] < tables[_LEAST]),
        ((_GREATEST, _GREATEST_WITH, _GREATEST_ROW), found[_GREATEST] > tables[_GREATEST]),
    ):
        for layer in layers:
            np.copyto(tables[layer], found[layer], where=better)


@compiled
def _sweep(
    form: int,
    p: float,
    points: Floats,
    places: Ints,
    edges: Ints,
    owners: Ints,
    start: int,
    stop: int,
    tile: Floats,
    lanes: Floats,
    own: Floats,
    found: Floats,
) -> None:
    """Measures each row from `start` to `stop` against its own cluster and every earlier one."""
    for at in range(start, stop, TILE):
        count = min(TILE, stop - at)
        gather(points, places, at, count, tile, np.int64(0))
        for other in range(owners[at + count - 1] + 1):
            _tile_to_rows(form, p, points, edges[other], edges[other + 1], tile, at, lanes)
            for j in range(count):
                cluster = owners[at + j]
                line = cluster - owners[start]
                if cluster < other:
                    continue
                if cluster == other:
                    for layer in range(len(lanes)):
                        own[layer, at + j] = lanes[layer, j]
                found[_SUM, line, other] += lanes[_SUM, j]
                if lanes[_LEAST, j] < found[_LEAST, line, other]:
                    found[_LEAST, line, other] = lanes[_LEAST, j]
                    found[_LEAST_WITH, line, other] = lanes[_LEAST_WITH, j]
                    found[_LEAST_ROW, line, other] = at + j
                if lanes[_GREATEST, j] > found[_GREATEST, line, other]:
                    found[_GREATEST, line, other] = lanes[_GREATEST, j]
                    found[_GREATEST_WITH, line, other] = lanes[_GREATEST_WITH, j]
                    found[_GREATEST_ROW, line, other] = at + j


@compiled
def _tile_to_rows(
    form: int, p: float, points: Floats, start: int, stop: int, tile: Floats, at: int, lanes: Floats
) -> None:
    """From each row of the tile, which holds points[at:], to points[start:stop]."""
    least, greatest, total = spread(np.inf), spread(0.0), spread(0.0)
    least_with = greatest_with = spread(start)
    for i in range(start, stop):
        lengths = distance_of(form, p, tile_costs(form, p, points, i, tile, np.int64(0)))
        total = total + lengths
        greatest_with = if_less(greatest, lengths, i, greatest_with)
        greatest = greater(lengths, greatest)
        if at <= i < at + TILE:  # a row is not its own neighbour
            lengths = if_less(magnitude(lane_numbers() - (i - at)), 0.5, _FAR, lengths)
        least_with = if_less(lengths, least, i, least_with)
        least = lesser(lengths, least)
    store(lanes, _LEAST * TILE, least)
    store(lanes, _LEAST_WITH * TILE, least_with)
    store(lanes, _GREATEST * TILE, greatest)
    store(lanes, _GREATEST_WITH * TILE, greatest_with)
    store(lanes, _SUM * TILE, total)
