"""The gap statistic of Tibshirani, Walther and Hastie, with unsquared distances, as R's clusGap has it."""

import numpy as np

from ...arrays import Floats, Ints
from ...methods.kmeans.fit import fit_kmeans
from ...methods.kmeans.search import QUICK
from ...methods.labels import members_of
from ...metrics import STRAIGHT_LINE

MOST_ROWS = 1_000
_ROWS_DRAWN, _LEAST_TABLES, _MOST_TABLES = 5_000, 8, 40


class GapStatistic:
    """Reference tables are drawn uniformly from a box on the principal axes, and clustered by k-means."""

    def __init__(self, points: Floats) -> None:
        self._points = points
        centred, rng = points - points.mean(axis=0), np.random.default_rng(0)
        axes, lengths, _ = np.linalg.svd(centred, full_matrices=False)
        turned = axes * lengths
        count = int(np.clip(_ROWS_DRAWN // len(points), _LEAST_TABLES, _MOST_TABLES))
        self._tables = rng.uniform(turned.min(axis=0), turned.max(axis=0), (count, *turned.shape))
        self._expected: dict[int, Floats] = {}

    def of(self, labels: Ints) -> tuple[float, float]:
        """The gap and its standard error. NaN where the clusters have no spread."""
        k, own = int(labels.max()) + 1, _dispersion(self._points, labels)
        if not own:
            return np.nan, np.nan
        if k not in self._expected:
            fits = ((each, fit_kmeans(STRAIGHT_LINE, each, k, effort=QUICK)) for each in self._tables)
            self._expected[k] = np.log([_dispersion(table, fit.labels) for table, fit in fits])
        logs = self._expected[k]
        return float(logs.mean() - np.log(own)), float(logs.std(ddof=1) * np.sqrt(1 + 1 / len(logs)))


def _dispersion(points: Floats, labels: Ints) -> float:
    clusters = (points[rows] for rows in members_of(labels, int(labels.max()) + 1) if len(rows))
    return float(sum(STRAIGHT_LINE.distances(own, own).sum() / len(own) for own in clusters))
