"""Each cluster's exact diameter, and the two rows that reach it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, Ints, as_labels, row_keys, sample_rows
from ...compute import Progress, compiled, in_parallel, part_of, silent, spans
from ...methods.kmeans.rules import cluster_averages
from ...methods.labels import cluster_means, members_of
from ...metrics import MetricLike, Space, embed, forms
from ...metrics.kernel import TILE, length_of, tile_costs, tiled
from ...metrics.lanes import greater, if_less, lane, most_of, spread
from ...metrics.mixed import weight_shares
from ...metrics.spatial_tree import SpatialTree

_ROUNDING = 1e-9
_TIE = 1e-13  # costs this close are one cost, added up in another order
_MANY_PARTNERS = 2_000  # for each row; fewer are measured in the time it takes to rule them out
_ROWS_WORTH_BOXES = 16_000
_MOST_BOXED_FEATURES = 24  # with more, a box is never cut along most of them
_ROWS_JUDGED = 500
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

    Categories, equal rows and spheres leave many, and each has a way of its own to rule out more.
    """
    radii = _radii(space, points, labels, k)
    costs, pairs = np.zeros(k), np.full((k, 2), -1)
    for cluster, members in enumerate(members_of(labels, k)):
        if not len(members):
            continue
        search = _Search(space, points, radii, members, part_of(progress, cluster / k, (cluster + 1) / k))
        cost, pair = search.farthest_pair()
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


class _Search:
    """One cluster's costliest pair so far, and the rows that could still be in a costlier one."""

    def __init__(self, space: Space, points: Floats, radii: Floats, rows: Ints, progress: Progress) -> None:
        self._space, self._points, self._radii, self._progress = space, points, radii, progress
        self._rows, self._cost, self._pair = rows, 0.0, (rows[0], rows[0])

    def farthest_pair(self) -> tuple[float, tuple[int, int]]:
        radii = self._radii[self._rows]
        if len(self._rows) > _SCOUTS:
            self._scout(radii)
        partners = self._partners(radii)
        for narrow in (self._span_widest_column, self._bound_two_valued_columns, self._drop_copies):
            if partners > _MANY_PARTNERS:
                narrow()
                partners = self._partners(self._radii[self._rows])
        has_boxes = self._space.metric.form.fits_boxes and self._points.shape[1] <= _MOST_BOXED_FEATURES
        if has_boxes and partners > _MANY_PARTNERS and len(self._rows) > _ROWS_WORTH_BOXES:
            self._search_boxes()
        elif partners:
            self._measure(self._rows)
        return self._cost, self._pair

    def _partners(self, radii: Floats) -> float:
        """Drops the rows that the radii rule out. Gives how many others each one has left, on average."""
        if not len(self._rows) or self._cost >= self._space.metric.form.ceiling:
            return 0
        length = self._space.lengths(self._cost)
        is_left = radii > length - radii.max()
        self._rows, radii = self._rows[is_left], radii[is_left]
        if len(radii) <= _MANY_PARTNERS:
            return len(radii)
        return max(1, len(radii) - np.searchsorted(np.sort(radii), length - radii[::16], "right").mean())

    def _scout(self, promise: Floats) -> None:
        self._measure(self._rows[np.argpartition(promise, -_SCOUTS)[-_SCOUTS:]])

    def _span_widest_column(self) -> None:
        """Under the largest gap, its two ends are the answer."""
        if self._space.metric.form == forms.LARGEST:
            own = self._points[self._rows]
            widest = own[:, np.ptp(own, axis=0).argmax()]
            self._rows = self._rows[[widest.argmin(), widest.argmax()]]

    def _bound_two_valued_columns(self) -> None:
        """A category's 0-or-1 columns put every row equally far from the mean, which blunts the radii.

        But in such a column, a pair costs something only if one of its rows is above the lower value. So it
        costs at most the sum of its rows' heights there, and radii are left to bound the other columns.
        """
        space, judged = self._space, self._points[self._rows[sample_rows(len(self._rows), _ROWS_JUDGED)]]
        if not space.metric.form.adds_up or not space.metric.form.of_gaps or not _is_two_valued(judged).any():
            return
        own = self._points[self._rows]
        is_two_valued, labels = _is_two_valued(own), np.zeros(len(own), dtype=np.int64)
        steps, others = own.compress(is_two_valued, axis=1), own.compress(~is_two_valued, axis=1)
        heights = space.own_costs(steps, steps.min(axis=0, keepdims=True), labels)
        end = self._pair[0]
        for _ in range(3):  # the row farthest from one end of a long pair ends a longer one
            costs = space.own_costs(own, self._points[[end]], labels)
            start, end = end, self._rows[costs.argmax()]
            self._offer(costs.max(), start, end)
        middle = self._points[list(self._pair)].compress(~is_two_valued, axis=1).mean(axis=0, keepdims=True)
        radii = space.lengths(space.own_costs(others, middle, labels))
        most = heights + heights.max() + (radii + radii.max()) ** space.metric.cost_power
        self._rows = self._rows[most > self._cost * (1 + _TIE)]

    def _drop_copies(self) -> None:
        judged = self._points[self._rows[sample_rows(len(self._rows), 4 * _ROWS_JUDGED)]]
        if len(np.unique(row_keys(judged))) < len(judged):
            self._rows = self._rows[np.unique(row_keys(self._points[self._rows]), return_index=True)[1]]

    def _search_boxes(self) -> None:
        tree = SpatialTree(self._space, self._points[self._rows])
        cost, first, second = tree.farthest_pair(self._cost, self._progress)
        self._offer(cost, self._rows[first], self._rows[second])

    def _measure(self, rows: Ints) -> None:
        """Every pair of these rows that the radii allow."""
        rows, points = rows[np.argsort(-self._radii[rows])], self._points
        shared = (*self._space.formula, points, rows, self._radii[rows], tiles := tiled(points, rows))
        tasks = len(spans(len(tiles), TILE * len(rows) * (points.shape[1] + 2) / 8))
        found = in_parallel(
            lambda task: _search(*shared, task, tasks, self._cost),
            tasks,
            self._progress,
            "Measuring diameters",
        )
        self._offer(*max(found))

    def _offer(self, cost: float, first: int, second: int) -> None:
        if cost > self._cost:
            self._cost, self._pair = cost, (first, second)


def _is_two_valued(rows: Floats) -> Bools:
    return np.logical_and.reduce((rows == rows.min(axis=0)) | (rows == rows.max(axis=0)))


@compiled
def _search(
    form: int,
    p: float,
    points: Floats,
    rows: Ints,
    radii: Floats,
    tiles: Floats,
    start: int,
    step: int,
    best: float,
) -> tuple[float, int, int]:
    first = second = -1
    for t in range(start, len(tiles), step):
        needed = length_of(form, p, best) - radii[t * TILE]
        top, partner = spread(best), spread(0.0)
        place = t * TILE
        while place < len(rows) and radii[place] > needed:
            costs = tile_costs(form, p, points, rows[place], tiles, t)
            partner = if_less(top, costs, place, partner)
            top = greater(costs, top)
            place += 1
        if most_of(top) > best:
            for j in range(min(TILE, len(rows) - t * TILE)):
                if lane(top, j) > best:
                    best, first, second = lane(top, j), rows[t * TILE + j], rows[int(lane(partner, j))]
    return best, first, second
