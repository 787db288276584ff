"""Clustering the columns instead of the rows: the distances between them become a matrix of their own."""

import numpy as np

from ...errors import InputError
from ...metrics import Metric, embed
from ...prepare.data_matrix import Prepared
from ...prepare.distance_matrix import prepare_matrix
from ...tables.column_names import unique_names
from ...tables.matrix import MOST_THINGS, matrix_table


def column_matrix(prepared: Prepared, metric: Metric) -> Prepared:
    """Its table has a row for each feature of `prepared`."""
    rows, columns = prepared.X.shape
    if not 2 <= columns <= MOST_THINGS:
        raise InputError(
            f"Clustering columns needs from 2 to {MOST_THINGS:,} that vary, and there "
            f"{'is 1' if columns == 1 else f'are {columns:,}'}. Choose others, or cluster the rows."
        )
    if rows < metric.least_features:
        raise InputError(
            f"{metric.label} needs at least {metric.least_features} rows to compare columns, not {rows}."
        )
    space, points = embed(np.ascontiguousarray(prepared.X.T), metric)
    note = f"Each item is a column, compared over {rows:,} rows. Where a definition says row, read column."
    notes = (note, *prepared.notes)
    names = unique_names(prepared.features)
    return prepare_matrix(
        matrix_table(space.distances(points, points), names, prepared.table.name, notes), prepared
    )
