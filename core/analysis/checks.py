"""A look at the data before clustering: what would mislead, and the settings that mend it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, sample_rows
from ..metrics import STRAIGHT_LINE, Space, forms
from ..prepare.data_matrix import Prepared
from ..prepare.reshaping.tables import Reshaped
from ..prepare.rows.duplicates import suspect_rows
from ..prepare.steps import StepKind
from ..settings import Settings
from ..words import plural, quoted
from .distances.contributions import column_parts

_MOST_ROWS, _MOST_CELLS = 5_000, 1_000_000
_MOST_COMPARED = 200
_TAMING = (StepKind.LOGS, StepKind.COMMON_SCALE)
_HEAVY_SKEW = 2.0
_NEAR_DUPLICATE = 0.98
_EXTREME = 6.0  # times the typical row's distance from the middle


Mend = Callable[[Settings], Settings]


@dataclass(frozen=True)
class Flag:
    kind: str
    text: str
    """Holds the user's column names."""
    remedy: str
    mend: Mend


@dataclass(frozen=True, eq=False)
class Check:
    shares: dict[str, float]
    """Each column's share of the distance between random pairs of rows."""
    flags: list[Flag]
    rows_used: int


def check_data(prepared: Prepared, space: Space) -> Check:
    rows = sample_rows(len(prepared.X), min(_MOST_ROWS, _MOST_CELLS // prepared.X.shape[1]))
    X = prepared.X[rows]
    shares = _shares(prepared, space, X)
    numeric = [place for place, feature in enumerate(prepared.recipe.features) if feature.kind == "number"]
    # Neighbouring days, pixels and genes are meant to be alike, and must stay on their one scale.
    is_pivoted = isinstance(prepared.table, Reshaped) and prepared.table.plan.across is not None
    is_series = bool(prepared.course) or is_pivoted or len(numeric) > _MOST_COMPARED
    is_tamed = is_series or prepared.is_place or any(step.kind in _TAMING for step in prepared.steps)
    flags = [
        *_unsuitable_metric(prepared, space),
        *_dominant(shares, prepared, space),
        *(() if is_tamed else _skewed(prepared, prepared.observed[rows], numeric)),
        *(_extreme_rows(prepared, X) if space.metric.auto_scaling == "zscore" else ()),
        *(() if is_series or space.metric.transform == "whiten" else _near_duplicates(prepared, X, numeric)),
        *repeated_rows_flag(prepared),
    ]
    return Check(shares, flags, len(rows))


def _shares(prepared: Prepared, space: Space, X: Floats) -> dict[str, float]:
    if len(X) ** 2 * X.shape[1] <= _MOST_CELLS:
        first, second = np.indices((len(X), len(X))).reshape(2, -1)
    else:
        first, second = np.random.default_rng(0).integers(len(X), size=(2, _MOST_CELLS // X.shape[1] // 4))
    points = space.embed(X)
    parts = column_parts(space, points[first], points[second])
    if space.metric.form == forms.LARGEST:
        parts *= parts == parts.max(axis=1, keepdims=True)
    parts = parts.sum(axis=0).clip(0)
    shares = dict.fromkeys(prepared.recipe.columns, 0.0)
    for feature, part in zip(prepared.recipe.features, parts / (parts.sum() or 1.0), strict=True):
        shares[feature.column] += float(part)
    return shares


def _preparing(**changes: Any) -> Mend:
    return lambda settings: settings.with_preparation(**changes)


def _leaving_out(**changes: Any) -> Mend:
    """Starts that were given may refer to the rows or columns that go."""
    return lambda settings: settings.without_given_starts().with_preparation(**changes)


def _without_columns(prepared: Prepared, names: list[str]) -> Mend:
    chosen = prepared.preparation.features_of(prepared.table)
    return _leaving_out(features=tuple(name for name in chosen if name not in names))


def _unsuitable_metric(prepared: Prepared, space: Space) -> Iterator[Flag]:
    metric, (rows, features) = space.metric, prepared.X.shape
    straight = ("Use the straight-line distance", partial(replace, metric="euclidean"))
    automatic = ("Use automatic scaling", _preparing(scaling="auto"))
    centred = prepared.scaling in ("zscore", "robust")
    if metric.form.is_relative and prepared.X.min() < 0:
        text = (
            "Relative gaps are meant for positive values: any two values of opposite sign count as far apart."
        )
        yield Flag("metric", text, *(automatic if centred else straight))
    elif metric.is_angle and centred:
        yield Flag(
            "metric", "This scaling moves the zero point, from which directions are measured.", *automatic
        )
    elif metric.transform == "whiten" and rows <= 2 * features:
        text = f"With {rows} rows and {features} columns, Mahalanobis makes all rows about equally far apart."
        yield Flag("metric", text, *straight)


def _dominant(shares: dict[str, float], prepared: Prepared, space: Space) -> Iterator[Flag]:
    name = max(shares, key=shares.__getitem__)
    if (
        len(shares) < 2
        or space.metric.is_on_globe
        or shares[name] <= {2: 0.85, 3: 0.7, 4: 0.7}.get(len(shares), 0.5)
    ):
        return
    text = f"“{name}” makes up {shares[name]:.0%} of the distance, so it decides the clusters almost alone."
    if prepared.preparation.weights:
        yield Flag("dominant", text, "Weigh all columns equally", _preparing(weights=()))
    elif prepared.scaling != "zscore" and space.metric.auto_scaling == "zscore":
        yield Flag("dominant", text, "Put the columns on one scale", _preparing(scaling="zscore"))
    else:
        yield Flag("dominant", text, "Leave that column out", _without_columns(prepared, [name]))


def repeated_rows_flag(prepared: Prepared) -> Iterator[Flag]:
    if (
        prepared.preparation.drop_duplicates
        or isinstance(prepared.table, Reshaped)
        or prepared.table.is_matrix
    ):
        return
    if len(copies := np.flatnonzero(np.isin(prepared.rows, suspect_rows(prepared.table)))):
        text = (
            f"{plural(len(copies), 'row repeats', 'rows repeat')} an earlier one in everything but an "
            f"identifier, and may be the same thing twice: {quoted(prepared.row_names(copies[:3]))}"
        )
        text += ", and others." if len(copies) > 3 else "."
        yield Flag("repeated", text, "Leave the repeats out", _leaving_out(drop_duplicates=True))


def _skewness(values: Floats) -> float:
    centred = values - values.mean()
    centred /= np.abs(centred).max()
    return float((centred**3).mean() / (centred**2).mean() ** 1.5)


def _skewed(prepared: Prepared, observed: Floats, numeric: list[int]) -> Iterator[Flag]:
    names = []
    for place in numeric:
        feature, values = prepared.recipe.features[place], observed[:, place]
        values = feature.limited(values[~np.isnan(values)])
        if feature.log != "none" or len(np.unique(values)) < 8 or (skew := _skewness(values)) <= _HEAVY_SKEW:
            continue
        logged = replace(feature, log="log" if values.min() > 0 else "signed log").logged(values)
        if np.ptp(logged) and abs(_skewness(logged)) < skew / 2:
            names.append(feature.column)
    if names:
        text = f"In {quoted(names)}, a few large values dwarf the rest, which then all look alike."
        yield Flag(
            "skew",
            text,
            "Compare by ratio (take logarithms)",
            _preparing(logs=(*prepared.preparation.logs, *names)),
        )


def _extreme_rows(prepared: Prepared, sample: Floats) -> Iterator[Flag]:
    """Rows so far out that giving them a centre would beat splitting the rest."""
    X = prepared.X
    costs = STRAIGHT_LINE.own_costs(X, np.median(sample, axis=0)[None], np.zeros(len(X), np.int64))
    far = np.flatnonzero(costs > max(_EXTREME**2 * np.median(costs), 0.01 * costs.sum()))
    if 0 < len(far) <= max(2, 0.02 * len(X)) and len(X) >= 8 and costs[far].sum() > 0.1 * costs.sum():
        far, one = far[np.argsort(-costs[far])], len(far) == 1
        text = f"{quoted(prepared.row_names(far))} {'is' if one else 'are'} far from all other rows"
        text += ", and could take a whole cluster."
        rows = (*prepared.preparation.set_aside, *prepared.rows[far].tolist())
        remedy = "Set that row aside" if one else f"Set these {len(far)} rows aside"
        yield Flag("extreme", text, remedy, _leaving_out(set_aside=rows))


def _near_duplicates(prepared: Prepared, X: Floats, numeric: list[int]) -> Iterator[Flag]:
    if len(numeric) < 3 or len(X) < 8:
        return
    centred = X[:, numeric] - X[:, numeric].mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0).clip(1e-300)
    alike, kept = np.abs(centred.T @ centred) > _NEAR_DUPLICATE, np.ones(len(numeric), dtype=bool)
    for place in range(1, len(numeric)):
        kept[place] = not (alike[place, :place] & kept[:place]).any()
    # Where most columns move together, as years of one series do, that is the data and no slip.
    if 0 < (~kept).sum() <= len(numeric) / 2:
        copies = [prepared.features[numeric[place]] for place in np.flatnonzero(~kept)]
        original = prepared.features[numeric[alike[kept.argmin()].argmax()]]
        others = f" So do {quoted(copies[1:])}, with other columns." if len(copies) > 1 else ""
        text = f"“{copies[0]}” says nearly the same as “{original}”, so that fact counts twice.{others}"
        yield Flag("duplicate", text, "Leave the copies out", _without_columns(prepared, copies))
