"""Each cluster's centre, whichever method made the clusters."""

import numpy as np

from ..arrays import Floats
from ..methods.kmeans.rules import cluster_averages
from ..methods.labelling import Centres
from ..result import Result


def centres_of(result: Result) -> Centres | None:
    """The method's own centres, else the clusters' averages. None where the metric has no average."""
    metric = result.dataset.space.metric
    if result.assigner is not None or metric.centre is None:
        return result.assigner
    data = result.dataset
    return Centres(cluster_averages(data.space, data.points, result.labels, result.k), np.arange(result.k))


def distances_to(result: Result, centres: Floats) -> Floats:
    """From each row to its own cluster's centre; NaN for noise."""
    space, labels = result.dataset.space, result.labels
    costs = space.own_costs(result.dataset.points, centres, np.maximum(labels, 0))
    return np.where(labels < 0, np.nan, space.as_distances(costs))
