"""The four definitions of a cluster, and the four distances between clusters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, Ints, as_labels, as_rows, sample_rows
from ...compute import Progress, silent
from ...errors import InputError
from ...methods.kmeans.rules import cluster_averages
from ...methods.labels import cluster_means, members_of
from ...metrics import MetricLike, Space, embed
from ...metrics.transforms import undefined_rows
from .diameter import Diameters
from .pair_survey import PairSurvey, survey_pairs

LINKAGES = {
    "single": "Nearest pair",
    "complete": "Farthest pair",
    "average": "All pairs",
    "centroid": "Averages",
}
DEFINITIONS = ("every_pair", "some_neighbour", "row_mean", "pair_mean")
MOST_CLUSTERS = 5_000
NO_MEANS = "A distance matrix gives no coordinates, so its clusters have no means to measure between."

_EXACT_WORK = 4e10  # feature differences: a few seconds
_LEAST_SAMPLED = 20  # rows from each cluster, however small a share of the table it is
_ROUNDING = 1 + 1e-12  # 0.1 + 0.2 is within 0.3


def between_clusters(
    X: ArrayLike, labels: ArrayLike, linkage: str, metric: MetricLike = "euclidean"
) -> Floats:
    """The k x k distances between clusters, exact at any size. The diagonal is 0, and noise is left out.

    `single` is the least distance over pairs with a row in each cluster, `complete` the greatest and
    `average` their mean. `centroid` is the distance between the two means.
    """
    if not isinstance(linkage, str) or linkage not in LINKAGES:
        raise InputError(
            f"There is no linkage {linkage!r} between clusters. Choose from: {', '.join(LINKAGES)}."
        )
    space, points = embed(X, metric)
    checked = as_labels(labels, len(points))
    k = int(checked.max()) + 1
    if k > MOST_CLUSTERS:
        raise InputError(
            f"A table of distances takes at most {MOST_CLUSTERS:,} clusters, and there are {k:,}."
        )
    if k == 0:
        return np.zeros((0, 0))
    if linkage == "centroid":
        return between_means(space, X, points, checked, k)
    return between(survey_pairs(space, points, checked, k), linkage)


def between(survey: PairSurvey, linkage: str) -> Floats:
    """For any linkage but centroid."""
    table = {"single": survey.least, "complete": survey.greatest, "average": survey.mean}[linkage]
    return table - np.diag(table.diagonal())


def average_points(space: Space, X: ArrayLike, points: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's mean in X, as a point. Levels and longitudes are averaged as points instead."""
    if space.metric.skips_blanks or space.metric.is_on_globe:
        return cluster_averages(space, points, labels, k)
    rows = as_rows(X)
    # Summing gaps from the first row keeps the digits of large close values.
    origin = rows[0] if space.metric.is_euclidean else np.zeros(rows.shape[1])
    means = cluster_means(rows - origin, labels, k) + origin
    return np.where(undefined_rows(space.metric, means)[:, None], 0.0, space.embed(means))


def between_means(space: Space, X: ArrayLike, points: Floats, labels: Ints, k: int) -> Floats:
    """NaN where an angle is asked of a mean that has no direction."""
    if not space.metric.has_coordinates:
        raise InputError(f"{NO_MEANS} Use single, complete or average.")
    middles = average_points(space, X, points, labels, k)
    table = space.distances(middles, middles)
    if space.metric.is_angle or space.metric.is_on_globe:
        undefined = ~middles.any(axis=1)
        table[undefined] = table[:, undefined] = np.nan
    np.fill_diagonal(table, 0.0)
    return table


def dunn_index(survey: PairSurvey) -> float:
    """The narrowest gap between clusters over the largest diameter. NaN with no gap, or no diameter."""
    gaps = survey.least[np.triu_indices(len(survey.least), 1)]
    widest = survey.greatest.diagonal().max()
    return float(gaps.min() / widest) if len(gaps) and widest else np.nan


def exact_rows(space: Space, points: Floats) -> int:
    """How many rows can be compared pair by pair while someone waits."""
    return max(1_000, int(round((_EXACT_WORK / space.work_per_pair(points.shape[1])) ** 0.5, -3)))


def survey_sample(
    space: Space, points: Floats, labels: Ints, k: int, most: int, progress: Progress = silent
) -> PairSurvey:
    """The survey of about `most` rows, drawn from every cluster; of all rows, if there are no more."""
    members = members_of(labels, k)
    share = most / sum(map(len, members))
    kept = np.full(len(labels), -1)
    for cluster, own in enumerate(members):
        kept[own[sample_rows(len(own), max(_LEAST_SAMPLED, round(share * len(own))), cluster)]] = cluster
    return survey_pairs(space, points, kept, k, progress)


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The tightest form of one definition that each cluster meets."""

    T: Floats
    V: Floats | None
    """For the fourth definition only."""
    deciders: Ints
    """k x 2: the rows that set the threshold (V, where there is one). A single row is named twice."""
    needs: list[Floats]
    """What each surveyed row asks of that same threshold."""

    def passes(self, T: float, V: float) -> Bools:
        within = self.T <= T * _ROUNDING
        return within if self.V is None else within & (self.V <= V * _ROUNDING)

    def breaks(self, T: float, V: float) -> list[Bools]:
        """For each cluster, which of its surveyed rows break the definition."""
        return [need > (T if self.V is None else V) * _ROUNDING for need in self.needs]


def thresholds(survey: PairSurvey, definition: str, diameters: Diameters | None = None) -> Thresholds:
    """Pass the exact `diameters` with the survey of a sample. A cluster of one row meets everything at 0."""
    if definition in ("every_pair", "pair_mean"):
        widest = diameters or Diameters(
            survey.greatest.diagonal(), np.sort(survey.greatest_pairs.diagonal().T)
        )
        if definition == "every_pair":
            return Thresholds(widest.lengths, None, widest.pairs, survey.to_farthest)
        return Thresholds(survey.mean.diagonal(), widest.lengths, widest.pairs, survey.to_farthest)
    needs, partners = {
        "some_neighbour": (survey.to_nearest, survey.nearest),
        "row_mean": (survey.to_others, survey.members),
    }[definition]
    deciders = [
        (own[need.argmax()], partner[need.argmax()])
        for need, own, partner in zip(needs, survey.members, partners, strict=True)
    ]
    return Thresholds(np.array([need.max() for need in needs]), None, np.array(deciders), needs)


def threshold_steps(needed: Floats) -> tuple[list[float], float]:
    """Round thresholds from 0 to past the largest needed, and one that about half the clusters meet."""
    top = float(needed.max()) or 1.0
    power = np.floor(np.log10(top / 100))
    step = next(size for size in (1, 2, 5, 10) if size * 10**power * 200 >= top)
    steps = [float(f"{step * count}e{power:.0f}") for count in range(int(top * 1.1 / (step * 10**power)) + 2)]
    middle = np.sort(needed)[(len(needed) - 1) // 2]
    return steps, next(value for value in steps if value * _ROUNDING >= middle)
