"""A metric fitted to a table. It turns rows into *points*, between which the kernel measures."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, as_rows, largest_magnitude, read_only
from ..compute import Progress, compiled, in_parallel, silent, spans
from ..errors import InputError
from . import globe, transforms, wide
from .forms import SQUARES
from .kernel import (
    TILE,
    distance_of,
    empty_tiles,
    gather,
    length_of,
    pair_cost,
    rank_centres,
    tile_costs,
    tiled,
)
from .lanes import lane, store
from .metric import Metric, MetricLike, as_metric
from .mixed import Coding, read_mixed

MOST_PAIRWISE_ROWS = 30_000
_MOST_TILED_CELLS = 1_000_000


@dataclass(frozen=True)
class Nearest:
    labels: Ints
    costs: Floats
    runner_up_costs: Floats


@dataclass(frozen=True, eq=False)
class Space:
    metric: Metric
    origin: Floats | None = None
    matrix: Floats | None = None
    way_back: Floats | None = None
    """Undoes `matrix`. A saved model has no need of it."""
    coding: Coding | None = None
    """For the weighted forms."""

    @property
    def formula(self) -> tuple[int, float]:
        """The `form` and `p` that kernels take."""
        return self.metric.form.code, self.metric.p

    def embed(self, X: Floats) -> Floats:
        """Rows as points. For the metrics without a transform, that is X itself."""
        if self.coding is not None:
            return self.coding.embed(X)
        if self.metric.is_on_globe:
            return globe.as_points(X)
        if self.matrix is not None and self.origin is not None:
            return (X - self.origin) @ self.matrix
        if self.metric.is_angle:
            return transforms.unit_rows(self.metric, X)
        return X if self.metric.has_coordinates else transforms.indexed_rows(X)

    def restore(self, points: Floats) -> Floats:
        """Centres back in the columns of X. A direction stays a unit row."""
        if self.coding is not None:
            return self.coding.restore(points)
        if self.metric.is_on_globe:
            return globe.as_degrees(points)
        if self.matrix is None:
            return points
        assert self.way_back is not None and self.origin is not None
        return points @ self.way_back + self.origin

    def positions(self, X: Floats, points: Floats) -> Floats:
        """The rows whose scatter is reported. Degrees would part neighbours at the date line."""
        return points if self.metric.is_on_globe else X

    def costs(self, points: Floats, others: Floats, progress: Progress = silent) -> Floats:
        """Each pair's term in the k-means loss: len(points) x len(others). Put the longer list second."""
        return self._all_pairs(points, others, False, progress)

    def distances(self, points: Floats, others: Floats, progress: Progress = silent) -> Floats:
        """len(points) x len(others). Put the longer list second."""
        return self._all_pairs(points, others, True, progress)

    def as_distances(self, costs: ArrayLike) -> Floats:
        distances = np.array(costs, dtype=np.float64, order="C")
        _to_distances(*self.formula, distances.reshape(-1))
        return distances

    def lengths(self, costs: ArrayLike) -> Floats:
        """Like as_distances, but on a scale that obeys the triangle inequality for angles too."""
        lengths = np.array(costs, dtype=np.float64, order="C")
        _to_lengths(*self.formula, lengths.reshape(-1))
        return lengths

    def own_costs(self, points: Floats, centres: Floats, labels: Ints) -> Floats:
        """The cost from each point to centres[its label]. No label may be negative."""
        costs, labels = np.empty(len(points)), read_only(labels)
        (form, p), parts = self.formula, spans(len(points), 4 * points.shape[1])
        measure = partial(wide.own_costs, form) if self.is_wide(points) else partial(_own_costs, form, p)
        in_parallel(lambda task: measure(points, centres, labels, *parts[task], costs), len(parts))
        return costs

    def nearest(self, points: Floats, centres: Floats, tie_order: Ints | None = None) -> Nearest:
        """Each point's nearest centre. A tie goes to the one that comes first in `tie_order`."""
        ordered = np.ascontiguousarray(centres if tie_order is None else centres[tie_order])
        count, features = points.shape
        ranks = empty_tiles(3, -(-count // TILE))
        form, p = self.formula
        parts = spans(ranks.shape[1], TILE * (features + 2) * (len(centres) + 4))

        def rank(task: int) -> None:
            _nearest(
                form,
                p,
                points,
                ordered,
                *parts[task],
                empty_tiles(1, features),
                np.empty(TILE, np.int64),
                ranks,
            )

        in_parallel(rank, len(parts))
        nearest, costs, runner_up = ranks.reshape(3, -1)[:, :count]
        labels = nearest.astype(np.int64)
        return Nearest(labels if tie_order is None else tie_order[labels], costs, runner_up)

    def tiles(self, points: Floats, rows: Ints) -> Floats:
        """These rows as tiles. Of a row of a given matrix, the kernel reads only the index."""
        return tiled(points if self.metric.has_coordinates else np.ascontiguousarray(points[:, :1]), rows)

    def is_wide(self, points: Floats) -> bool:
        """Whether the kernels for long rows serve these points, and are the faster."""
        return wide.is_wide(self.metric.form, points.shape[1])

    def work_per_pair(self, features: int) -> float:
        """In feature differences, as `spans` counts. Roots and powers cost many of those."""
        return self.metric.form.work(features)

    def _all_pairs(self, points: Floats, others: Floats, rooted: bool, progress: Progress) -> Floats:
        step = max(TILE, _MOST_TILED_CELLS // others.shape[1])
        if len(others) > step and len(points) < others.shape[1]:  # the tiles would outweigh the answer
            stretches = (others[start : start + step] for start in range(0, len(others), step))
            return np.hstack([self._all_pairs(points, stretch, rooted, silent) for stretch in stretches])
        points, tiles = np.ascontiguousarray(points), tiled(np.ascontiguousarray(others))
        table = np.empty((len(points), len(others)))
        (form, p), parts = self.formula, spans(len(points), others.size + 4 * len(others))

        def fill(task: int) -> None:
            _all_pairs(form, p, points, tiles, *parts[task], rooted, table)

        in_parallel(fill, len(parts), progress, "Measuring distances")
        return table


STRAIGHT_LINE = Space(as_metric("euclidean"))


def fit_space(metric: MetricLike, X: Floats) -> Space:
    """Fit the metric to the whole table, once."""
    metric = as_metric(metric)
    check_rows(metric, X)
    if metric.transform in ("whiten", "oblique"):
        return Space(metric, *transforms.linear_map(metric, X))
    if metric.skips_blanks:
        coding = Coding.plain(np.zeros(X.shape[1], dtype=bool), metric.transform == "yes/no")
        return Space(metric, coding=coding.fitted_to(X))
    return Space(metric)


def check_rows(metric: Metric, X: Floats) -> None:
    """Refuse a table of the wrong width, or with a row that the metric cannot measure."""
    if metric.is_on_globe and X.shape[1] != 2:
        raise InputError(
            f"{metric.label} takes two columns, latitude and longitude, and the table has {X.shape[1]}."
        )
    if X.shape[1] < metric.least_features:
        raise InputError(
            f"{metric.label} needs at least {metric.least_features} feature columns, and the table has "
            f"{X.shape[1]}. Add columns or choose another distance."
        )
    if len(rows := np.flatnonzero(transforms.undefined_rows(metric, X))):
        listed = ", ".join(map(str, rows[:10])) + (", ..." if len(rows) > 10 else "")
        raise InputError(f"Remove row {listed} (counting from 0): {transforms.undefined_reason(metric)}.")


def embed(X: ArrayLike, metric: MetricLike) -> tuple[Space, Floats]:
    """The front door of every public function: check X, fit the metric, and give the points."""
    metric = as_metric(metric)
    if metric.skips_blanks:
        rows, coding = read_mixed(X, metric.transform == "yes/no")
        check_rows(metric, rows)
        return Space(metric, coding=coding), coding.embed(rows)
    rows = globe.read_places(X) if metric.is_on_globe else as_rows(X)
    space = fit_space(metric, rows)
    points = space.embed(rows)
    check_magnitude(points, space.metric.cost_power)
    return space, points


def pairwise(X: ArrayLike, metric: MetricLike = "euclidean") -> Floats:
    """The n x n distances between the rows of X. For Gower, a DataFrame may hold categories and blanks."""
    space, points = embed(X, metric)
    if len(points) > MOST_PAIRWISE_ROWS:
        raise InputError(
            f"A full distance matrix takes at most {MOST_PAIRWISE_ROWS:,} rows, and X has {len(points):,}."
        )
    return space.distances(points, points)


def check_magnitude(values: Floats, power: float) -> None:
    """Refuse values whose powers float64 cannot hold, rather than return infinities or zeros."""
    largest = largest_magnitude(values)
    if largest and not -270 < power * math.log10(largest) < 270:
        raise InputError(
            f"Values near {largest:.0e} are too {'large' if largest > 1 else 'small'} to work with. "
            "Scale the columns first, for instance to z-scores."
        )


@compiled
def _to_distances(form: int, p: float, costs: Floats) -> None:
    for j in range(len(costs)):
        costs[j] = distance_of(form, p, costs[j])


@compiled
def _to_lengths(form: int, p: float, costs: Floats) -> None:
    for j in range(len(costs)):
        costs[j] = length_of(form, p, costs[j])


@compiled
def _all_pairs(
    form: int, p: float, points: Floats, tiles: Floats, start: int, stop: int, rooted: bool, table: Floats
) -> None:
    width = table.shape[1]
    for batch in range(start, stop, 8):  # several rows per visit keep a tile in cache
        for t in range(len(tiles)):
            for i in range(batch, min(batch + 8, stop)):
                costs = tile_costs(form, p, points, i, tiles, t)
                values = distance_of(form, p, costs) if rooted else costs
                if (t + 1) * TILE <= width:
                    store(table, i * width + t * TILE, values)
                else:
                    for j in range(width - t * TILE):
                        table[i, t * TILE + j] = lane(values, j)


@compiled
def _own_costs(
    form: int, p: float, points: Floats, centres: Floats, labels: Ints, start: int, stop: int, costs: Floats
) -> None:
    if form == SQUARES.code:  # named, so that the commonest form runs without branches
        for i in range(start, stop):
            costs[i] = pair_cost(SQUARES.code, p, points, i, centres, labels[i])
    else:
        for i in range(start, stop):
            costs[i] = pair_cost(form, p, points, i, centres, labels[i])


@compiled
def _nearest(
    form: int,
    p: float,
    points: Floats,
    centres: Floats,
    start: int,
    stop: int,
    tile: Floats,
    rows: Ints,
    ranks: Floats,
) -> None:
    for t in range(start, stop):
        for j in range(TILE):
            rows[j] = t * TILE + j
        gather(points, rows, np.int64(0), min(TILE, len(points) - t * TILE), tile, np.int64(0))
        nearest, best, second = rank_centres(form, p, centres, tile, np.int64(0))
        store(ranks, t * TILE, nearest)
        store(ranks, (ranks.shape[1] + t) * TILE, best)
        store(ranks, (2 * ranks.shape[1] + t) * TILE, second)
