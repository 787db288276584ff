"""How much of a distance each column is responsible for."""

import numpy as np

from ...arrays import Floats
from ...metrics import Space, forms
from ...metrics.mixed import Coding


def column_parts(space: Space, points: Floats, others: Floats) -> Floats:
    """For points[i] against others[i]: a part for each column of X, adding up to the pair's cost.

    Where a metric discounts overlap between columns, a part can be negative. For Chebyshev, the parts
    are the gaps, and the largest is the cost.
    """
    metric = space.metric
    if space.coding is not None:
        return _weighted_parts(space.coding, points, others)
    if metric.is_on_globe:
        return _globe_parts(space, points, others)
    if space.matrix is not None:
        return (space.restore(points) - space.restore(others)) * ((points - others) @ space.matrix.T)
    if metric.form == forms.UNSIGNED_ANGLE:
        others = others * np.where((points * others).sum(axis=1, keepdims=True) < 0, -1, 1)
    # Every other form works column by column, so each cell is measured as a row of its own.
    cells, other_cells = (np.array(side).reshape(-1, 1) for side in (points, others))
    parts = space.own_costs(cells, other_cells, np.arange(len(cells))).reshape(points.shape)
    return parts / points.shape[1] if metric.form == forms.MEAN_RATIO else parts


def weighted_terms(coding: Coding, points: Floats, others: Floats) -> tuple[Floats, Floats]:
    """For each value of each pair: its gap, and how much it counts towards their weighted mean."""
    (values, weights), (other_values, other_weights) = np.hsplit(points, 2), np.hsplit(others, 2)
    counted = np.minimum(weights, other_weights)
    if coding.is_yes_no:
        counted *= np.maximum(values, other_values)
    return np.minimum(np.abs(values - other_values), 1.0), counted


def _weighted_parts(coding: Coding, points: Floats, others: Floats) -> Floats:
    """A category's part stands at the level that the point has."""
    gaps, counted = weighted_terms(coding, points, others)
    parts = (gaps * counted / counted.sum(axis=1, keepdims=True).clip(1e-300))[:, coding.owners]
    return np.where(coding.is_level & (points[:, coding.owners] != np.arange(len(coding.owners))), 0.0, parts)


def _globe_parts(space: Space, points: Floats, others: Floats) -> Floats:
    """The two terms of the haversine formula."""
    here, there = np.radians(space.restore(points)), np.radians(space.restore(others))
    parts = np.square(2 * forms.EARTH_RADIUS * np.sin((here - there) / 2))
    parts[:, 1] *= np.cos(here[:, 0]) * np.cos(there[:, 0])
    return parts
