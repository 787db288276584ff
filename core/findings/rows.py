"""Single rows: the most typical, the outliers, and why a row is where it is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..analysis.distances.contributions import column_parts
from ..arrays import Floats, Ints, sample_rows
from ..metrics import Space, forms
from ..result import Result
from .centres import centres_of, distances_to

_TYPICAL = 3
_MIDDLE_CANDIDATES = 500
_FENCE = 3.0  # Tukey's "far out": interquartile ranges beyond the upper quartile
_LEAST_ROWS_PER_STRAY = 50
_MOST_STRAYS_TOGETHER = 3


@dataclass(frozen=True, eq=False)
class Outliers:
    """Noise first, then tiny clusters, then the farthest."""

    rows: Ints
    times_usual: Floats
    """The row's distance to its centre over its cluster's median; NaN where that says nothing."""
    reasons: list[str]


@dataclass(frozen=True, eq=False)
class Explanation:
    cluster: int
    """-1 for noise."""
    distances: Floats
    """To each centre."""
    compared: tuple[int, ...]
    """Its own cluster (for noise, the nearest), then the runner-up if there is one."""
    parts: Floats
    """compared x features: each column's part of the cost. No columns for a distance matrix."""
    combine: Callable[..., Floats]
    """How parts make the cost: by their sum or, for Chebyshev, their largest."""
    notes: tuple[str, ...]
    sentence: str
    """It holds the user's names for the row and the clusters."""


def middles(result: Result) -> Floats:
    """The centres as points. Where the metric has none, each cluster's most central row, of a sample."""

    def find() -> Floats:
        if centres := centres_of(result):
            return centres.points
        space, points = result.dataset.space, result.dataset.points
        samples = (members[sample_rows(len(members), _MIDDLE_CANDIDATES)] for members in result.members)
        return points[
            [own[space.distances(points[own], points[own]).sum(axis=1).argmin()] for own in samples]
        ]

    return result.remember("middles", find)


def typical_rows(result: Result) -> list[Ints]:
    """The rows nearest to each centre. A filled blank looks typical by design, so whole rows come first."""
    distances = distances_to(result, middles(result))
    has_blank = np.isnan(result.prepared.observed).any(axis=1)
    ranks = distances + has_blank * 2 * np.nanmax(distances)
    typical = []
    for members in result.members:
        own, count = ranks[members], min(_TYPICAL, len(members))
        near = members[own <= np.partition(own, count - 1)[count - 1]]
        typical.append(near[np.argsort(ranks[near], kind="stable")[:count]])
    return typical


def outliers(result: Result) -> Outliers:
    return result.remember("outliers", lambda: _outliers(result))


def _outliers(result: Result) -> Outliers:
    reasons = ("The method left it as noise", "In a tiny cluster, away from the rest", "Far from its centre")
    kinds, times = np.where(result.labels < 0, 0, len(reasons)), np.full(len(result.labels), np.nan)
    distances = distances_to(result, middles(result))
    # An angle's distance is a square, and would put too many rows past the fence.
    lengths = np.sqrt(distances) if result.dataset.space.metric.is_angle else distances
    tiny = min(_MOST_STRAYS_TOGETHER, len(result.labels) // max(_LEAST_ROWS_PER_STRAY, 10 * result.k))
    for members in result.members:
        low, usual, high = np.quantile(lengths[members], [0.25, 0.5, 0.75])
        if len(members) <= tiny:
            kinds[members] = 1
        elif high > low:
            far = members[lengths[members] > high + _FENCE * (high - low)]
            kinds[far] = 2
            times[far] = distances[far] / np.median(distances[members]) if usual else np.nan
    rows = np.flatnonzero(kinds < len(reasons))
    rows = rows[np.lexsort((-times[rows], kinds[rows]))]
    return Outliers(rows, times[rows], [reasons[kind] for kind in kinds[rows].tolist()])


def explain(result: Result, row: int) -> Explanation:
    space, point, centres = result.dataset.space, result.dataset.points[row], middles(result)
    distances, cluster = space.distances(point[None], centres)[0], int(result.labels[row])
    order = sorted(range(result.k), key=lambda other: (other != cluster, distances[other]))
    compared = tuple(order[:2])
    parts = np.zeros((len(compared), 0))
    if space.metric.has_coordinates:
        parts = column_parts(space, np.tile(point, (len(compared), 1)), centres[list(compared)])
    sentence = _sentence(result, row, compared, distances)
    combine = np.max if space.metric.form == forms.LARGEST else np.sum
    return Explanation(cluster, distances, compared, parts, combine, _notes(result, row), sentence)


def _notes(result: Result, row: int) -> tuple[str, ...]:
    prepared, space = result.prepared, result.dataset.space
    if not space.metric.has_coordinates:
        return ("Each cluster's centre is its most central member.",)
    notes = [_parts_meaning(space), f"Distances are in {result.dataset.units}."]
    if result.assigner is None:
        notes.append("This method has no centres of its own, so each cluster's middle stands in for one.")
    if len(blank := np.flatnonzero(np.isnan(prepared.observed[row]))):
        columns = list(dict.fromkeys(prepared.recipe.features[place].column for place in blank))
        fate = "left out of the distance" if space.metric.skips_blanks else "filled in"
        notes.append(f"Blank, and {fate}: {', '.join(columns[:8])}.")
    return tuple(notes)


def _parts_meaning(space: Space) -> str:
    metric = space.metric
    if metric.form == forms.LARGEST:
        return "The longest bar is the distance."
    total = f"The bars of one colour add up to the {metric.cost_name}."
    if space.matrix is None:
        return total
    return f"{total} A bar below zero is a gap that the other columns lead one to expect."


def _sentence(result: Result, row: int, compared: tuple[int, ...], distances: Floats) -> str:
    name, names, first = result.prepared.row_names([row])[0], result.names, compared[0]
    if result.labels[row] < 0:
        return f"{name} is noise: the method put it in no cluster. The nearest is {names[first]}."
    if len(compared) == 1:
        return f"{name} is in {names[first]}, the only cluster."
    own, other = distances[list(compared)]
    rival = names[compared[1]]
    if other < own:
        return (
            f"{name} is in {names[first]}, although the middle of {rival} is nearer. "
            f"{result.settings.chosen_method.label} does not go by the nearest centre."
        )
    if other < 1.2 * own or other == own:
        return f"{name} is in {names[first]}, but it is a close call: {rival} is almost as near."
    margin = f"{other / own:.1f} times as far" if other < 100 * own else "much farther away"
    return f"{name} is in {names[first]}, whose centre is nearest. The runner-up, {rival}, is {margin}."
