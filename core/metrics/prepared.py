"""A metric on a prepared table, which knows each column's kind and where its blanks were."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Bools, Floats
from ..errors import InputError
from ..prepare.data_matrix import Prepared
from ..prepare.recipe import Encoded, Recipe
from . import globe
from .metric import METRICS, Metric
from .mixed import Coding
from .space import Space, embed
from .transforms import undefined_reason, undefined_rows


def embed_prepared(prepared: Prepared, metric: Metric) -> tuple[Space, Floats]:
    """For a table that has passed `measurable`."""
    if not metric.skips_blanks:
        return embed(prepared.X, metric)
    space = weighted_space(prepared, metric)
    return space, space.embed(measured_values(metric, prepared))


def weighted_space(prepared: Prepared, metric: Metric) -> Space:
    coding = coding_of(metric, prepared.recipe, dict(prepared.preparation.weights))
    return Space(metric, coding=coding.fitted_to(measured_values(metric, prepared)))


def measurable(prepared: Prepared, metric: Metric) -> Prepared:
    """Without the rows that the metric cannot measure. An InputError if it does not suit the columns."""
    if reason := objection(metric, prepared):
        raise InputError(reason)
    undefined = undefined_rows(metric, measured_values(metric, prepared))
    if prepared.X.shape[1] < metric.least_features or not undefined.any():
        return prepared
    if undefined.all():
        raise InputError(f"No row can be used: {undefined_reason(metric)}. Choose another distance.")
    return prepared.without(undefined, undefined_reason(metric))


def measured_values(metric: Metric, rows: Encoded) -> Floats:
    """X, with the blanks put back for a metric that `sees_blanks`."""
    if not metric.sees_blanks:
        return rows.X
    blank = np.isnan(rows.observed)
    return np.ascontiguousarray(np.where(blank, np.nan, rows.X)) if blank.any() else rows.X


def coding_of(metric: Metric, recipe: Recipe, weights: Mapping[str, float]) -> Coding:
    """All but the numbers' ranges. To Jaccard, each level of a category is a yes/no column."""
    features, is_yes_no = recipe.features, metric.transform == "yes/no"
    no, yes = _scaled_no_and_yes(recipe)
    is_level = np.array([feature.kind == "level" and not is_yes_no for feature in features])
    columns = np.array([feature.column for feature in features])
    is_first = ~(is_level & np.append(False, columns[1:] == columns[:-1]))
    counted = is_level | is_yes_no
    return Coding(
        np.where(counted, no, 0.0),
        np.where(counted & (yes > no), yes - no, 1.0),
        np.cumsum(is_first) - 1,
        is_level,
        is_level[is_first],
        np.array([weights.get(column, 1.0) for column in columns[is_first].tolist()], dtype=np.float64),
        is_yes_no,
    )


def objection(metric: Metric, prepared: Prepared) -> str | None:
    """Why the metric makes no sense for these columns."""
    features = prepared.recipe.features
    levels = (feature.column for feature in features if feature.kind == "level")
    if not metric.takes_categories and (category := next(levels, None)) is not None:
        return (
            f"{metric.label} makes no sense for a category such as “{category}”. Choose "
            f"{METRICS['gower'].label}, or stop using that column as a feature."
        )
    if metric.transform == "yes/no" and not (has_no := _has_a_no(prepared)).all():
        return (
            f"{metric.label} is for yes/no columns, where 0 means no, and "
            f"“{features[has_no.argmin()].column}” is never 0. Leave it out, or choose Gower."
        )
    if metric.is_on_globe and not _could_be_places(prepared):
        return f"{metric.label} needs two columns and no others: latitude, then longitude, in degrees."
    if metric.is_on_globe and prepared.is_scaled:
        return f"{metric.label} needs plain degrees. Use automatic scaling, with no weight or logarithm."
    return None


def is_offered(metric: Metric, prepared: Prepared) -> bool:
    """Menus leave out a metric for one kind of table, where the table is plainly not of that kind."""
    if metric.transform == "yes/no":
        return bool(_has_a_no(prepared).all())
    return _could_be_places(prepared) if metric.is_on_globe else True


def _could_be_places(prepared: Prepared) -> bool:
    return prepared.X.shape[1] == 2 and bool(globe.off_the_globe(prepared.observed).mean() <= 0.5)


def _has_a_no(prepared: Prepared) -> Bools:
    return (prepared.observed == 0).any(axis=0)


def _scaled_no_and_yes(recipe: Recipe) -> Floats:
    return np.nan_to_num(recipe.to_scaled(np.outer([0.0, 1.0], np.ones(len(recipe.features)))))
