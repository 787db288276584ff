"""A sample of the rows in a few coordinates, with each row's nearest neighbours. Borders are judged on it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints, row_keys
from ...metrics import STRAIGHT_LINE
from ...metrics.spatial_tree import nearest_neighbours
from ..labels import members_of
from ..method import Job
from ..row_order import evenly

SCALES = np.array([2, 4, 8, 16, 32])
"""The numbers of neighbours at which crowding is measured."""
MOST_COORDINATES = 20
_MOST_ROWS, _LEAST_ROWS = 8_000, 500
_MOST_WORK, _MOST_CELLS = 60_000, 1_500_000
_MIXING_NEIGHBOURS = 5
_SHARE_ON_STEPS, _COMMON = 0.75, 0.03
_FEW_LEVELS, _STREWN = 5, 4
_WHOLE_STEP, _SHARE_STUCK, _LEADING_SHARE = 1.3, 0.25, 0.4
_COARSE = 0.25  # of a column's deviation


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    rows: Ints
    """Those of the table that it holds, in their own order. Everything else is by position in these."""
    points: Floats
    neighbours: Ints
    distances: Floats
    radii: Floats
    """Scales x rows: the radius that holds so many neighbours. Never less than a column's step."""
    loadings: Floats
    """Features x coordinates."""
    steps: Floats
    """For each feature, the distance between its usual values; 0 where it is measured finely."""
    sources: Ints
    """For each feature, the column of the table that it comes from."""
    is_coarse: Bools
    """For each feature, whether it takes only a few values."""
    jitter: Floats
    """A standard normal number for each row."""

    def jumps(self, axis: Floats) -> Floats:
        """For each feature, how much of the way along this axis is a jump between two of its values."""
        return np.minimum(self.steps, _WHOLE_STEP * np.abs(self.loadings @ axis))

    def is_cut_by_a_step(self, first: Ints, second: Ints) -> bool:
        """Whether one column's step parts the two, so that few neighbours cross whatever the rows do."""
        if not self.steps.any():
            return False
        axis = self.points[second].mean(axis=0) - self.points[first].mean(axis=0)
        parts = np.bincount(self.sources, (self.loadings @ axis) ** 2)
        if parts.max() < _LEADING_SHARE * (axis @ axis):
            return False
        if self.is_coarse[self.sources == parts.argmax()].any():
            return True
        jumps = self.jumps(axis)
        widest = 1.001 * np.sqrt(np.bincount(self.sources, jumps**2).max())
        reaches = self.distances[:, min(SCALES[2], self.distances.shape[1]) - 1]
        return all((reaches[own] <= widest).mean() > _SHARE_STUCK for own in (first, second))

    def share_strewn(self, labels: Ints) -> float:
        """Of the clustered rows, those with far more room than the core of their own cluster has."""
        radii = [self.radii[2, own] for own in members_of(labels, int(labels.max()) + 1) if len(own)]
        return float(np.concatenate([own > _STREWN * np.quantile(own, 0.25) for own in radii]).mean())

    def mixing(self, labels: Ints) -> Floats:
        """For each row, the share of its nearest neighbours that are in another cluster."""
        nearest = self.neighbours[:, :_MIXING_NEIGHBOURS]
        # A small cluster cannot supply every neighbour, so its rows are asked for fewer.
        asked = (np.bincount(labels + 1)[labels + 1] - 1).clip(1, nearest.shape[1])
        is_other = (labels[nearest] != labels[:, None]) & (np.arange(nearest.shape[1]) < asked[:, None])
        return is_other.sum(axis=1) / asked


def rows_to_judge(job: Job) -> Ints:
    features = job.X.shape[1]
    affordable = min(_MOST_WORK // (min(features, MOST_COORDINATES) + 4), _MOST_CELLS // features)
    rows = evenly(job.own_order, int(np.clip(affordable, _LEAST_ROWS, _MOST_ROWS)))
    values = job.X[rows]
    firsts = np.sort(np.unique(row_keys(values), return_index=True)[1])
    # Where a column is measured finely, equal rows are copies, and would count as evidence twice over.
    is_fine = len(firsts) < len(rows) and any(len(np.unique(own)) > len(firsts) / 2 for own in values.T)
    return rows[firsts] if is_fine and len(firsts) > SCALES[-1] else rows


def neighbourhood_of(job: Job) -> Neighbourhood:
    """For metrics under which rows that are close in the columns, or as directions, are close."""

    def build() -> Neighbourhood:
        rows = rows_to_judge(job)
        if job.space.metric.is_angle:
            return neighbourhood(rows, job.points[rows])
        return neighbourhood(rows, job.X[rows], job.sources)

    return job.once("neighbourhood", build)


def neighbourhood(rows: Ints, values: Floats, sources: Ints | None = None) -> Neighbourhood:
    count, features = values.shape
    centred = values - values.mean(axis=0)
    unit = float(np.abs(centred).max()) or 1.0
    centred /= unit
    loadings = _principal_axes(centred, min(features, int(np.clip(count // 8, 4, MOST_COORDINATES))))
    points = np.ascontiguousarray(centred @ loadings)
    neighbours, costs = nearest_neighbours(STRAIGHT_LINE, points, int(SCALES[-1]))
    distances = np.sqrt(costs)
    steps = np.array([_step(own) for own in values.T]) / unit
    sources = np.arange(features) if sources is None else sources
    levels = np.bincount(sources)[sources]
    widest = float((steps * np.sqrt(np.minimum(levels, 2))).max())  # another level moves two features
    radii = np.ascontiguousarray(distances[:, np.minimum(SCALES, count - 1) - 1].T)
    return Neighbourhood(
        rows,
        points,
        np.ascontiguousarray(neighbours, dtype=np.int64),
        np.ascontiguousarray(distances),
        np.maximum(radii, max(widest, 1e-9)),
        loadings,
        steps,
        sources,
        steps > _COARSE * centred.std(axis=0),
        np.random.default_rng(0).standard_normal((count,)),
    )


def _principal_axes(centred: Floats, count: int) -> Floats:
    if count == centred.shape[1]:
        return np.eye(count)
    if len(centred) >= centred.shape[1]:
        return np.linalg.eigh(centred.T @ centred)[1][:, : -count - 1 : -1]
    axes = centred.T @ np.linalg.eigh(centred @ centred.T)[1][:, : -count - 1 : -1]
    return axes / np.linalg.norm(axes, axis=0).clip(1e-9)


def _step(values: Floats) -> float:
    """Between the values that most rows have, so that filled blanks and typos do not hide it."""
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) > _FEW_LEVELS and _COMMON * len(values) < counts[0] > 2 * counts[1:].max():
        little, usual = np.quantile(values[values > levels[0]] - levels[0], (0.1, 0.5))
        if little > usual / 3:  # none or some, like a flag
            return float(usual)
    if len(levels) < 2 or 2 * counts[counts > 1].sum() < len(values):
        return 0.0
    commonest = np.argsort(-counts, kind="stable")
    needed = np.searchsorted(counts[commonest].cumsum(), _SHARE_ON_STEPS * len(values)) + 1
    gaps = np.diff(np.sort(levels[commonest[: max(2, needed)]]))
    is_logged = (np.diff(gaps) < 0).all()  # a logarithm stretches the first steps of a count
    return float(gaps[0] if is_logged and len(gaps) > 2 else np.sort(gaps)[(len(gaps) - 1) // 2])
