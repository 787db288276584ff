"""Mixing: the share of a cluster's nearest neighbours that belong to another cluster.

A border through a gap has little mixing, and one through a crowd has much, whatever the clusters' shapes.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, row_keys
from ...metrics import Space

NEIGHBOURS = 10


@dataclass(frozen=True)
class Mixing:
    by_cluster: Floats
    """Only for clusters of more than a handful of rows: a few strays are no group."""
    sizes: Floats

    @property
    def mean(self) -> float:
        """Weighed by the root of the size, so that neither one huge cluster nor a small one decides."""
        return float(np.average(self.by_cluster, weights=np.sqrt(self.sizes))) if len(self.sizes) else np.nan


class Neighbourhood:
    """Equal rows count as one heavier row, or in a survey each row's neighbours would be its own copies."""

    def __init__(self, space: Space, points: Floats) -> None:
        _, self._rows, self._copies = np.unique(row_keys(points), return_index=True, return_counts=True)
        distinct = points[self._rows]
        costs = space.costs(distinct, distinct)
        np.fill_diagonal(costs, np.inf)
        count = min(NEIGHBOURS, len(distinct) - 1)
        nearest = np.argpartition(costs, count, axis=1)[:, :count]
        self._nearest = np.take_along_axis(nearest, np.take_along_axis(costs, nearest, 1).argsort(axis=1), 1)

    def mixing(self, labels: Ints) -> Mixing:
        """A neighbour that is noise counts as belonging to another cluster."""
        groups, copies = labels[self._rows] + 1, self._copies
        # A small cluster cannot supply every neighbour, so its rows are asked for fewer.
        asked = np.arange(self._nearest.shape[1]) < np.maximum(np.bincount(groups)[groups, None] - 1, 1)
        links = copies[:, None] * copies[self._nearest] * asked
        crossing = np.bincount(groups, (links * (groups[self._nearest] != groups[:, None])).sum(axis=1))[1:]
        every = np.bincount(groups, links.sum(axis=1) + copies * (copies - 1))[1:]
        sizes = np.bincount(groups, copies)[1:]
        kept = sizes >= np.clip(len(labels) // (5 * max(len(sizes), 1)), 2, 5)
        return Mixing(crossing[kept] / every[kept], sizes[kept])
