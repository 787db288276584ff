"""Scores of a clustering that rest on means and squares, so hold in Euclidean geometry only."""

import numpy as np

from ...arrays import Floats, Ints
from ...methods.labels import cluster_means
from ...metrics import STRAIGHT_LINE
from ..geometry.scatter import scatter_traces


def calinski_harabasz(points: Floats, labels: Ints, k: int) -> float:
    """Scatter between clusters over scatter within, each per degree of freedom. Noise is left out."""
    scatter, count = scatter_traces(points, labels, k), int((labels >= 0).sum())
    within = float(scatter.within.sum())
    return scatter.between / within * (count - k) / (k - 1) if within and k > 1 else np.nan


def davies_bouldin(points: Floats, labels: Ints, k: int) -> float:
    """The mean, over clusters, of the worst ratio of two clusters' spreads to the gap between them."""
    if k < 2:
        return np.nan
    means = np.ascontiguousarray(cluster_means(points, labels, k))
    radii = np.sqrt(STRAIGHT_LINE.own_costs(points, means, np.maximum(labels, 0)))
    spreads = np.bincount(labels + 1, radii)[1:] / np.bincount(labels + 1)[1:]
    gaps = STRAIGHT_LINE.distances(means, means)
    return float(((spreads[:, None] + spreads) / np.where(gaps > 0, gaps, np.inf)).max(axis=1).mean())
