"""Distances: the Metric values, a metric fitted to a table, and the one kernel behind them."""

from .metric import METRICS, Metric, MetricLike, as_metric, minkowski
from .space import STRAIGHT_LINE, Space, embed, fit_space, pairwise

__all__ = [
    "METRICS",
    "STRAIGHT_LINE",
    "Metric",
    "MetricLike",
    "Space",
    "as_metric",
    "embed",
    "fit_space",
    "minkowski",
    "pairwise",
]
