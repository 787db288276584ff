"""How clusters spread around their averages: scatter matrices, covariances and their traces."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, as_labels, as_rows
from ...compute import in_parallel, spans
from ...methods.labels import cluster_means, cluster_sums, members_of
from ...metrics import STRAIGHT_LINE


@dataclass(frozen=True, eq=False)
class Scatter:
    """Traces of the scatter matrices. Noise rows count in none of them."""

    within: Floats
    between: float

    @property
    def between_share(self) -> float:
        total = self.within.sum() + self.between
        return float(self.between / total) if total else 0.0


def scatter_matrix(rows: Floats) -> Floats:
    centred = rows - np.einsum("ij->j", rows) / len(rows)  # several times faster than mean(axis=0)
    return centred.T @ centred


def covariance(rows: Floats) -> Floats:
    """NaN for a single row."""
    return scatter_matrix(rows) / (len(rows) - 1 or np.nan)


def scatter_matrices(X: ArrayLike, labels: ArrayLike) -> Floats:
    """k x m x m: each cluster's sum of (x - mean)(x - mean)ᵀ."""
    return _per_cluster(scatter_matrix, X, labels)


def covariances(X: ArrayLike, labels: ArrayLike) -> Floats:
    """k x m x m, dividing by the cluster's size less one. NaN for a cluster of one row."""
    return _per_cluster(covariance, X, labels)


def scatter_traces(X: Floats, labels: Ints, k: int) -> Scatter:
    if k == 0:
        return Scatter(np.zeros(0), 0.0)
    means, sizes = cluster_means(X, labels, k), np.bincount(labels + 1, minlength=k + 1)[1:]
    within = np.bincount(labels + 1, STRAIGHT_LINE.own_costs(X, means, np.maximum(labels, 0)), k + 1)[1:]
    between = sizes @ np.square(means - np.average(means, axis=0, weights=sizes)).sum(axis=1)
    return Scatter(np.asarray(within, dtype=float), float(between))


def ellipses(xy: Floats, labels: Ints, k: int, corners: int = 32) -> Floats:
    """k x corners x 2: each cluster's covariance ellipse, two standard deviations out."""
    rows, size = _within_one(xy)
    means = cluster_means(rows, labels, k)
    gaps = rows - means[labels]
    sums = cluster_sums(gaps.take([0, 0, 1, 1], axis=1) * gaps.take([0, 1, 0, 1], axis=1), labels, k)
    spreads = (sums[:, :-1] / np.maximum(sums[:, -1:] - 1, 1)).reshape(k, 2, 2)
    return np.where(sums[:, -1:, None] > 1, _outlines(means, spreads, corners) * size, np.nan)


def weighted_ellipses(xy: Floats, memberships: Floats, corners: int = 48) -> Floats:
    """Like `ellipses`, with each row counted by its membership."""
    (rows, size), totals = _within_one(xy), memberships.sum(axis=0)
    shares = (memberships / totals.clip(1e-300)).T
    means = shares @ rows
    spreads = np.array(
        [(own * (rows - mean).T) @ (rows - mean) for own, mean in zip(shares, means, strict=True)]
    )
    return np.where(totals[:, None, None] > 0, _outlines(means, spreads, corners) * size, np.nan)


def _within_one(xy: Floats) -> tuple[Floats, Floats]:
    """The rows over each column's size, and those sizes. Squares of the user's own units could overflow."""
    size = np.array([np.abs(column).max() for column in xy.T]).clip(1e-300)
    return np.ascontiguousarray(xy / size), size


def _outlines(means: Floats, spreads: Floats, corners: int) -> Floats:
    turn = np.linspace(0, 2 * np.pi, corners)
    circle = 2 * np.column_stack([np.cos(turn), np.sin(turn)])
    variances, axes = np.linalg.eigh(spreads)
    # The symmetric root keeps each corner on its own side as the ellipse changes, so that it glides.
    return means[:, None] + circle @ (axes * np.sqrt(variances.clip(0))[:, None]) @ axes.mT


def _per_cluster(measure: Callable[[Floats], Floats], X: ArrayLike, labels: ArrayLike) -> Floats:
    rows = as_rows(X)
    checked = as_labels(labels, len(rows))
    members = members_of(checked, int(checked.max()) + 1)
    matrices = np.empty((len(members), rows.shape[1], rows.shape[1]))
    parts = spans(len(members), 4 * rows.size / max(len(members), 1))

    def fill(task: int) -> None:
        for cluster in range(*parts[task]):
            matrices[cluster] = measure(rows.take(members[cluster], axis=0))

    in_parallel(fill, len(parts))
    return matrices
