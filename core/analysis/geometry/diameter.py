"""Each cluster's exact diameter, and the two rows that reach it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, as_labels
from ...compute import Progress, compiled, in_parallel, part_of, silent, spans
from ...methods.kmeans.rules import cluster_averages
from ...methods.labels import cluster_means, members_of
from ...metrics import MetricLike, Space, embed, forms
from ...metrics.kernel import TILE, length_of, most_costs, tile_costs, tiled
from ...metrics.lanes import Lanes, greater, if_less, lane, most_of, spread
from ...metrics.mixed import weight_shares
from .boxes import LEAF, boxed

_ROUNDING = 1e-9
_PAIRS_WORTH_BOXES = 16_000  # for each row; fewer are measured in the time it takes to sort them
_MOST_BOXED_FEATURES = 24  # with more, a box is never cut along most of them
_BOX_PRICE = 40  # trying the boxes at a leaf takes about as long as measuring this many rows
_SCOUTS = 8 * TILE  # the outermost rows, whose diameter is nearly always the cluster's


@dataclass(frozen=True, eq=False)
class Diameters:
    lengths: Floats
    pairs: Ints
    """k x 2 row numbers. A cluster of one row names it twice; an empty one has -1."""


def diameters(X: ArrayLike, labels: ArrayLike, metric: MetricLike = "euclidean") -> Floats:
    """The largest distance within each cluster."""
    space, points = embed(X, metric)
    checked = as_labels(labels, len(points))
    return find_diameters(space, points, checked, int(checked.max()) + 1).lengths


def find_diameters(
    space: Space, points: Floats, labels: Ints, k: int, progress: Progress = silent
) -> Diameters:
    """Two rows at r and s from their cluster's mean are at most r + s apart, which rules out most pairs.

    Where it leaves many, as on a sphere or among relative gaps near their ceiling, boxes rule out more.
    """
    radii = _radii(space, points, labels, k)
    costs, pairs = np.zeros(k), np.full((k, 2), -1)
    for cluster, members in enumerate(members_of(labels, k)):
        if not len(members):
            continue
        own, cost, pair = radii[members], 0.0, (members[0], members[0])
        if len(members) > _SCOUTS:
            scouts = members[np.argpartition(own, -_SCOUTS)[-_SCOUTS:]]
            cost, pair = _farthest_pair(space, points, scouts, radii, cost, pair, silent)
            members = members[own > space.lengths(cost) - own.max()]
        if len(members) and cost < space.metric.form.ceiling:
            report = part_of(progress, cluster / k, (cluster + 1) / k)
            cost, pair = _farthest_pair(space, points, members, radii, cost, pair, report)
        costs[cluster], pairs[cluster] = cost, sorted(pair)
    return Diameters(space.as_distances(costs), pairs)


def _radii(space: Space, points: Floats, labels: Ints, k: int) -> Floats:
    """For each row, a length such that two rows of a cluster are at most the sum of theirs apart."""
    form = space.metric.form
    if space.metric.centre is None or k == 0:  # no mean to measure from, so no pair can be ruled out
        return np.full(len(points), np.inf)
    middles = (
        cluster_averages(space, points, labels, k) if form.is_weighted else cluster_means(points, labels, k)
    )
    radii = space.lengths(space.own_costs(points, middles, np.maximum(labels, 0)))
    if form.is_weighted:
        shares = weight_shares(points)
        # Counting a blank as a full mismatch restores Gower's bound. Jaccard's is lost.
        radii = radii * shares + (1 - shares) if form == forms.CAPPED else np.where(shares < 1, 1.0, radii)
    return radii * (1 + _ROUNDING)


def _farthest_pair(
    space: Space,
    points: Floats,
    rows: Ints,
    radii: Floats,
    cost: float,
    pair: tuple[int, int],
    progress: Progress,
) -> tuple[float, tuple[int, int]]:
    """The costliest pair among `rows`, if it beats the one given."""
    rows, boxes = rows[np.argsort(-radii[rows])], None
    if (
        space.metric.form.fits_boxes
        and points.shape[1] <= _MOST_BOXED_FEATURES
        and len(rows) > _PAIRS_WORTH_BOXES
    ):
        partners = np.searchsorted(-radii[rows], radii[rows] - space.lengths(cost))
        if partners.mean() > _PAIRS_WORTH_BOXES:
            rows, boxes = boxed(points, rows)
    (form, p), tiles = space.formula, tiled(points, rows)
    radii = np.maximum.accumulate(radii[rows][::-1])[::-1].copy()  # the greatest from each place on
    tasks = len(spans(len(tiles), TILE * len(rows) * (points.shape[1] + 2) / 8))
    found = in_parallel(
        lambda task: _search(form, p, points, rows, radii, boxes, tiles, task, tasks, cost),
        tasks,
        progress,
        "Measuring diameters",
    )
    best, first, second = max(found)
    return (best, (first, second)) if best > cost else (cost, pair)


@compiled(inline=True)
def _ruled_out(form: int, p: float, boxes: Floats, place: int, tiles: Floats, t: int, top: Lanes) -> int:
    """How many rows from `place` on lie in a box that holds nothing farther from tile t than `top`."""
    first = place // LEAF
    leaves = first & -first
    while leaves and most_of(most_costs(form, p, boxes, 2 * first + leaves - 1, tiles, t)) > most_of(top):
        leaves //= 2
    return leaves * LEAF


@compiled
def _search(
    form: int,
    p: float,
    points: Floats,
    rows: Ints,
    radii: Floats,
    boxes: Floats | None,
    tiles: Floats,
    start: int,
    step: int,
    best: float,
) -> tuple[float, int, int]:
    first = second = -1
    saved = 0.0
    for t in range(start, len(tiles), step):
        needed = length_of(form, p, best) - radii[t * TILE]
        top, partner = spread(best), spread(0.0)
        place = t * TILE
        while place < len(rows) and radii[place] > needed:
            if boxes is not None and place % LEAF == 0:
                saved += LEAF / 10  # boxes that save nothing may still waste a tenth of the time
                if saved > 0:
                    passed = _ruled_out(form, p, boxes, place, tiles, t, top)
                    saved += passed - _BOX_PRICE
                    if passed:
                        place += passed
                        continue
            costs = tile_costs(form, p, points, rows[place], tiles, t)
            partner = if_less(top, costs, place, partner)
            top = greater(costs, top)
            place += 1
        if most_of(top) > best:
            for j in range(min(TILE, len(rows) - t * TILE)):
                if lane(top, j) > best:
                    best, first, second = lane(top, j), rows[t * TILE + j], rows[int(lane(partner, j))]
    return best, first, second
