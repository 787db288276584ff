"""The centre rule that each metric names."""

import numpy as np

from ...arrays import Floats, Ints
from ...metrics import Space
from ..labels import cluster_means
from .centres import Direction, GuardedMean, Mean, Median, directions
from .mixed_centres import CommonestYeses, MedianAndMode

RULES = {rule.name: rule for rule in (Mean, Direction, Median, GuardedMean, MedianAndMode, CommonestYeses)}


def matching_rule(space: Space, points: Floats) -> Mean:
    return RULES[str(space.metric.centre)](space, points)


def cluster_averages(space: Space, points: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's mean as a point, with the commonest answers where answers have no mean. Not of noise."""
    means = np.ascontiguousarray(cluster_means(points, labels, k))
    if space.metric.is_angle or space.metric.is_on_globe:
        return directions(space, means, means)
    if space.coding is None:
        return means
    if labels.min() < 0:
        points, labels = points[labels >= 0], labels[labels >= 0]
    rule = matching_rule(space, points)
    averages = rule.move(rule.as_centres(np.zeros_like(means)), means, labels, np.ones(k, dtype=bool))
    if not space.coding.is_yes_no:
        values, weights = np.hsplit(means, 2)  # a blank added 0 to both
        has_mean = ~space.coding.is_category & (weights > 0)
        np.divide(values * space.coding.weights, weights, out=np.hsplit(averages, 2)[0], where=has_mean)
    return averages
