"""The distance matrix of a result, with its rows ordered by cluster."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, sample_rows
from ...metrics import Space


@dataclass(frozen=True, eq=False)
class OrderedMatrix:
    rows: Ints
    """All of them or a sample: cluster by cluster, most central first, and noise last."""
    distances: Floats
    similarity_unit: float
    """The distance at which similarity is 0."""

    @property
    def similarities(self) -> Floats:
        return 1 - self.distances / self.similarity_unit


def ordered_matrix(space: Space, points: Floats, labels: Ints, most: int) -> OrderedMatrix:
    rows = sample_rows(len(labels), most)
    own, table = labels[rows], space.distances(points[rows], points[rows])
    order = np.lexsort((np.sum(table, axis=1, where=own == own[:, None]), own, own < 0))
    unit = 1.0 if space.metric.has_similarity else float(table.max()) or 1.0
    return OrderedMatrix(rows[order], table[np.ix_(order, order)], unit)
