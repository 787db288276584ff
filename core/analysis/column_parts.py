"""How much of a distance each column is responsible for."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..metrics import Space, kernel


def column_parts(space: Space, rows: Floats, others: Floats) -> Floats:
    """For rows[i] against others[i], both in the columns of X: parts that add up to the pair's cost.

    Where a metric discounts overlap between columns, a part can be negative.
    """
    metric = space.metric
    if space.matrix is not None:
        gaps = rows - others
        return gaps * (gaps @ space.matrix @ space.matrix.T)
    # Every other form works column by column, so each cell is measured as a row of its own.
    cells, other_cells = (np.ascontiguousarray(space.embed(side)).reshape(-1, 1) for side in (rows, others))
    alone = Space(replace(metric, form=kernel.ANGLE)) if metric.is_angle else space
    parts = alone.own_costs(cells, other_cells, np.arange(len(cells))).reshape(rows.shape)
    if metric.form == kernel.LARGEST:
        deciding = parts == parts.max(axis=1, keepdims=True)
        return parts * deciding / deciding.sum(axis=1, keepdims=True)
    return parts / rows.shape[1] if metric.form == kernel.MEAN_RATIO else parts
