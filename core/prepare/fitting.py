"""Table + Preparation -> Prepared: choose columns, fill blanks, scale."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..tables.roles import MOST_LEVELS
from ..tables.table import Table
from .data_matrix import Prepared
from .options import Preparation
from .recipe import Feature, Recipe, rows_with_enough_values, without
from .scaling import (
    automatic_scaling,
    deviation,
    fit_scaling,
    scaled_as_one_column,
)

EXTREME_REASON = "it was set aside as extreme"


def prepare(table: Table, preparation: Preparation, auto_scaling: str = "zscore") -> Prepared:
    """`auto_scaling` is the metric's wish, for when the preparation says "auto"."""
    preparation.require_columns(table)
    if doubted := [
        name
        for name in table.doubtful_dates
        if name in (*preparation.features_of(table), preparation.order_by)
    ]:
        raise InputError(
            f"In “{doubted[0]}”, a date such as 03/04 could be in March or April. Say whether the day "
            "comes first: on the Data page, under “Change how it is read”."
        )
    features = tuple(f for name in preparation.features_of(table) for f in _unfitted(table, name))
    if not features:
        raise InputError(_why_no_features(table, preparation))
    most_blank_share = 0.5 if preparation.blanks == "fill" else 0.0
    values = [feature.read(table.frame[feature.column]) for feature in features]
    rows, _ = rows_with_enough_values(features, values, most_blank_share)
    rows = rows[~np.isin(rows, preparation.set_aside)] if preparation.set_aside else rows
    if not len(rows):
        raise InputError("No row has enough values in the chosen columns. Choose columns with fewer blanks.")
    columns = values if len(rows) == len(table.frame) else [column[rows] for column in values]
    fitted, scaling = _fit(features, columns, preparation, auto_scaling)
    recipe = Recipe(tuple(fitted), most_blank_share)
    encoded = recipe.apply(table.frame)
    if preparation.set_aside:
        encoded = without(encoded, np.isin(encoded.rows, preparation.set_aside), EXTREME_REASON)
    constants = tuple(name for name in preparation.features_of(table) if name not in recipe.columns)
    return Prepared(
        encoded.X,
        encoded.observed,
        encoded.rows,
        encoded.reasons,
        table,
        preparation,
        recipe,
        scaling,
        constants,
    )


def _unfitted(table: Table, name: str) -> list[Feature]:
    values = table.frame[name]
    if values.dtype.kind in "fM":
        return [Feature(name, "date" if values.dtype.kind == "M" else "number")]
    levels = values.dropna().unique()
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"“{name}” is text with {len(levels):,} different values. "
            f"As a feature, a category can have at most {MOST_LEVELS}."
        )
    return [Feature(name, "level", level) for level in sorted(levels)]


def _fit(
    features: tuple[Feature, ...], columns: list[Floats], preparation: Preparation, auto_scaling: str
) -> tuple[list[Feature], str]:
    """Fills, logarithms and scales, learnt from the observed values. Columns that do not vary are dropped."""
    numeric: list[tuple[Feature, Floats]] = []
    categories: dict[str, list[Feature]] = {}
    for feature, column in zip(features, columns, strict=True):
        seen = column[~np.isnan(column)] if np.isnan(column).any() else column
        if not len(seen) or (least := seen.min()) == seen.max():
            continue
        if feature.kind == "level":
            categories.setdefault(feature.column, []).append(replace(feature, fill=float(seen.mean())))
            continue
        feature = replace(feature, fill=_median(seen))
        if feature.column in preparation.logs:
            feature = replace(feature, log="log" if least > 0 else "signed log")
        numeric.append((feature, feature.logged(seen)))
    if not numeric and not categories:
        raise InputError(
            "Every row has the same values in the chosen columns, so there is nothing to cluster."
        )
    scaling = preparation.scaling
    if scaling == "auto":
        scaling = automatic_scaling(auto_scaling, [seen for _, seen in numeric])
    fitted = []
    for feature, seen in numeric:
        shift, divisor = fit_scaling(scaling, seen)
        if not 0 < divisor < np.inf:
            raise InputError(
                f"The values of “{feature.column}” are too extreme to scale. Rescale or leave it out."
            )
        fitted.append(replace(feature, shift=shift, divisor=divisor))
    if categories:
        spreads = [
            deviation(seen) / feature.divisor for feature, (_, seen) in zip(fitted, numeric, strict=True)
        ]
        for levels in categories.values():
            fitted += scaled_as_one_column(levels, float(np.median(spreads or [1.0])))
    weights = dict(preparation.weights)
    return [
        replace(feature, divisor=feature.divisor / weights.get(feature.column, 1)) for feature in fitted
    ], scaling


def _median(values: Floats) -> float:
    """Twice as fast as NumPy's, which selects two values and looks for NaN."""
    middle = len(values) // 2
    parted = np.partition(values, middle)
    return float(parted[middle] if len(values) % 2 else parted[:middle].max() / 2 + parted[middle] / 2)


def _why_no_features(table: Table, preparation: Preparation) -> str:
    if preparation.features is not None or table.features:
        return "No column is chosen. Pick at least one under “Columns and scaling”."
    numeric = [
        name for name, values in table.frame.items() if values.dtype.kind == "f" and values.notna().any()
    ]
    if not numeric:
        return (
            f"{table.name} has no column of numbers to cluster. Check on the Data page that it was read "
            "as you expect, or make a category a feature there."
        )
    reasons = " ".join(f"“{name}”: {table.guesses[name].reason}" for name in numeric[:3])
    return (
        f"No column of {table.name} looks like a measurement. {reasons} "
        "You can change a column's role on the Data page."
    )
