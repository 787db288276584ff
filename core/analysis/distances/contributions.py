"""How much of a distance each column is responsible for."""

import numpy as np

from ...arrays import Floats
from ...metrics import Space, forms


def column_parts(space: Space, points: Floats, others: Floats) -> Floats:
    """For points[i] against others[i]: a part for each column of X, adding up to the pair's cost.

    Where a metric discounts overlap between columns, a part can be negative. For Chebyshev, the parts
    are the gaps, and the largest is the cost.
    """
    metric = space.metric
    if space.matrix is not None:
        return (space.restore(points) - space.restore(others)) * ((points - others) @ space.matrix.T)
    if metric.form == forms.UNSIGNED_ANGLE:
        others = others * np.where((points * others).sum(axis=1, keepdims=True) < 0, -1, 1)
    # Every other form works column by column, so each cell is measured as a row of its own.
    cells, other_cells = (np.array(side).reshape(-1, 1) for side in (points, others))
    parts = space.own_costs(cells, other_cells, np.arange(len(cells))).reshape(points.shape)
    return parts / points.shape[1] if metric.form == forms.MEAN_RATIO else parts
