"""Every metric at once on one table, each with the scaling that it would have in a run."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, silent
from ...errors import InputError
from ...metrics import METRICS, Metric, Space, fit_space, minkowski
from ...metrics.prepared import coding_of, is_offered, weighted_space
from ...metrics.space import check_magnitude
from ...metrics.transforms import undefined_reason, undefined_rows
from ...prepare.data_matrix import Prepared
from ...prepare.recipe import Encoded, Feature, Recipe
from ...prepare.values.learning import fit_values

_CELLS_AT_ONCE = 1_000_000
_MOST_FITTED_COLUMNS = 500  # fitting S or r takes time that grows with the cube of this
_LEARNT = ("whiten", "oblique", "ranges")
LEANING_ROWS = np.array([[2.0, 2], [-2, -2], [1, -1], [-1, 1]]) * 0.3**0.5
"""Two columns with variance 1 and correlation 0.6, for pictures where the data has none to offer."""


@dataclass(frozen=True, eq=False)
class FittedMetric:
    """Measures between rows given in original units."""

    space: Space
    recipe: Recipe | None = None
    """None leaves the values as they are."""
    scaling: str = "None"

    def scaled(self, values: Floats) -> Floats:
        """Blanks are filled, unless the metric can tell that they are there."""
        if self.recipe is None:
            return values
        X = self.recipe.to_scaled(values)
        if not self.space.metric.sees_blanks:
            self.recipe.filled(Encoded(X, values, np.arange(len(X)), {}))
        return X


@dataclass(frozen=True, eq=False)
class Reading:
    """One metric on two rows."""

    fitted_metric: FittedMetric
    pair: Floats
    """The two rows, scaled."""
    distance: float
    """NaN where there is a problem."""
    problem: str = ""


def every_metric() -> list[Metric]:
    """Those that measure between values, similarities last. Minkowski's p is 3: see `with_exponent`."""
    return sorted(
        (metric for metric in METRICS.values() if metric.has_coordinates),
        key=lambda metric: (metric.has_similarity, metric.is_angle),
    )


def why_left_out(prepared: Prepared, metric: Metric) -> str:
    if not metric.takes_categories and any(feature.kind == "level" for feature in prepared.recipe.features):
        return "Rules that make no sense for a category are left out."
    if metric.transform in ("whiten", "oblique") and len(prepared.features) > _MOST_FITTED_COLUMNS:
        return f"Past {_MOST_FITTED_COLUMNS} columns, Mahalanobis and oblique are left out as too slow."
    return ""


def fit_every_metric(prepared: Prepared, progress: Progress = silent) -> list[FittedMetric]:
    metrics = [
        metric
        for metric in every_metric()
        if is_offered(metric, prepared) and not why_left_out(prepared, metric)
    ]
    fitted_metrics = {}
    wishes = list(dict.fromkeys(metric.auto_scaling for metric in metrics))
    for done, wish in enumerate(wishes):
        progress(done / len(wishes), "Scaling for each distance")
        recipe, scaling = _recipe_for(prepared, wish)
        rescaled = replace(prepared, recipe=recipe, scaling=scaling)  # its X is not rescaled
        wanting = [metric for metric in metrics if metric.auto_scaling == wish]
        # A table can be large, so it is scaled again only for metrics that learn from it.
        if recipe != prepared.recipe and any(metric.transform in _LEARNT for metric in wanting):
            encoded = recipe.filled(recipe.encode(prepared.observed.T, prepared.rows, {}))
            rescaled = replace(rescaled, X=encoded.X, observed=encoded.observed, rows=encoded.rows)
        for metric in wanting:
            label = "Each column's range" if metric.transform == "ranges" else rescaled.scaling_label
            if not (metric.is_on_globe and rescaled.is_scaled):
                fitted_metrics[metric] = FittedMetric(_fitted(metric, rescaled), recipe, label)
    return [fitted_metrics[metric] for metric in metrics if metric in fitted_metrics]


def _recipe_for(prepared: Prepared, wish: str) -> tuple[Recipe, str]:
    """The same columns as a metric with this wish would scale them, and that scaling's name."""
    own = prepared.recipe
    bare = [Feature(f.column, f.kind, f.level, levels=f.levels, any_case=f.any_case) for f in own.features]
    fitted = fit_values(
        bare, prepared.observed.T, prepared.preparation, wish, bool(prepared.course), prepared.is_place
    )
    recipe = replace(own, features=tuple(fitted.features))
    if recipe == own or len(recipe.features) < len(bare):  # a column may vary only in rows that were left out
        return own, prepared.scaling
    typical = None if own.typical is None else recipe.to_scaled(own.to_original(own.typical))
    return replace(recipe, typical=typical), fitted.scaling


def unfitted_metrics(features: int) -> list[FittedMetric]:
    """For values used as typed. With no table to learn them from, S and r are the identity.

    Gower has no such stand-in for its ranges, and is left out.
    """
    maps = {"whiten": np.eye(features), "oblique": np.eye(features) / features}
    return [
        FittedMetric(
            fit_space(metric, np.zeros((1, features)))
            if metric.skips_blanks
            else Space(metric, np.zeros(features), maps.get(metric.transform))
        )
        for metric in every_metric()
        if metric.transform != "ranges" and (features == 2 or not metric.is_on_globe)
    ]


def with_exponent(fitted_metrics: list[FittedMetric], p: float) -> list[FittedMetric]:
    return [
        replace(r, space=Space(minkowski(p))) if r.space.metric.name == "minkowski" else r
        for r in fitted_metrics
    ]


def measure(fitted_metric: FittedMetric, two_rows: Floats) -> Reading:
    pair, space, metric = fitted_metric.scaled(two_rows), fitted_metric.space, fitted_metric.space.metric
    if pair.shape[1] < metric.least_features:
        return Reading(fitted_metric, pair, np.nan, f"It needs at least {metric.least_features} columns.")
    if not np.isfinite(pair[~np.isnan(two_rows)]).all():
        return Reading(
            fitted_metric, pair, np.nan, "A value is too large, or not positive where a logarithm is taken."
        )
    if undefined_rows(metric, pair).any():
        return Reading(
            fitted_metric, pair, np.nan, f"Not defined for one of the rows: {undefined_reason(metric)}."
        )
    try:
        points = np.ascontiguousarray(space.embed(pair))
        check_magnitude(points, metric.cost_power)
    except InputError as error:  # too large or too small to raise to a power
        return Reading(fitted_metric, pair, np.nan, str(error))
    return Reading(fitted_metric, pair, float(space.distances(points[:1], points[1:])[0, 0]))


def neighbours(
    fitted_metrics: list[FittedMetric], prepared: Prepared, row: int, count: int, progress: Progress = silent
) -> dict[Metric, tuple[Ints, Floats]]:
    """A row's nearest rows and their distances, exactly, for each metric that is defined on it."""
    own, (total, features) = prepared.observed[[row]], prepared.X.shape
    usable = [
        fitted_metric
        for fitted_metric in fitted_metrics
        if not measure(fitted_metric, np.vstack([own, own])).problem
    ]
    found: dict[Metric, list[tuple[Ints, Floats]]] = {
        fitted_metric.space.metric: [] for fitted_metric in usable
    }
    step = max(1, _CELLS_AT_ONCE // features)
    for start in range(0, total, step):
        progress(start / total, "Finding neighbours")
        values = np.vstack([own, prepared.observed[start : start + step]])
        blocks: dict[tuple[int, bool], Floats] = {}  # several metrics share a scaling
        for fitted_metric in usable:
            space = fitted_metric.space
            if (key := (id(fitted_metric.recipe), space.metric.sees_blanks)) not in blocks:
                blocks[key] = fitted_metric.scaled(values)
            block = blocks[key]
            with np.errstate(invalid="ignore"):
                points = space.embed(block)
            lengths = space.distances(points[:1], points[1:])[0]
            lengths[undefined_rows(space.metric, block[1:])] = np.inf
            places, nearest = shortest(lengths, row - start, count)
            found[space.metric].append((places + start, nearest))
    merged = {}
    for metric, parts in found.items():
        rows, lengths = map(np.concatenate, zip(*parts, strict=True))
        places, nearest = shortest(lengths, -1, count)
        merged[metric] = (rows[places], nearest)
    return merged


def shortest(lengths: Floats, own: int, count: int) -> tuple[Ints, Floats]:
    """The places and values of the `count` least finite lengths, other than at `own`. Ties go by place."""
    limit = np.partition(lengths, count)[count] if count < len(lengths) else np.inf
    places = np.flatnonzero((lengths <= limit) & np.isfinite(lengths))
    places = places[places != own]
    places = places[np.argsort(lengths[places], kind="stable")[:count]]
    return places, lengths[places]


def ball(space: Space, centre: Floats, radius: float, reach: float, corners: int = 360) -> Floats:
    """The outline of all spots within `radius` of a centre in the plane, cut off `reach` away from it."""
    turn = np.linspace(0, 2 * np.pi, corners + 1)
    rays, middle = np.column_stack([np.cos(turn), np.sin(turn)]), space.embed(centre[None])
    inside, outside = np.zeros(len(rays)), np.full(len(rays), reach)
    for _ in range(30):  # along each ray the distance only grows, so halving finds the edge
        tried = (inside + outside) / 2
        with np.errstate(invalid="ignore"):
            within = space.distances(middle, space.embed(centre + rays * tried[:, None]))[0] <= radius
        inside, outside = np.where(within, tried, inside), np.where(within, outside, tried)
    return centre + rays * inside[:, None]


def _fitted(metric: Metric, prepared: Prepared) -> Space:
    if metric.transform == "yes/no":
        return Space(metric, coding=coding_of(metric, prepared.recipe, dict(prepared.preparation.weights)))
    if metric.skips_blanks:
        return weighted_space(prepared, metric)
    return fit_space(metric, prepared.X) if metric.transform in ("whiten", "oblique") else Space(metric)
