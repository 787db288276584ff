"""Table + Preparation -> Prepared: choose columns, tame their tails, scale them, fill blanks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, sample_rows
from ..errors import InputError
from ..tables.table import Table
from ..words import plural, quoted
from .columns.encoding import unfitted_features
from .columns.headings import Course, place_among
from .columns.selection import select
from .columns.survey import survey
from .data_matrix import Prepared
from .options import Preparation
from .reasons import Reason
from .recipe import Encoded, Feature, Recipe, read_features, rows_with_enough_values, shares_of_peak
from .reshaping.planning import shaped
from .reshaping.tables import Reshaped
from .rows.duplicates import repeated_rows
from .rows.filters import kept_rows
from .steps import Step, StepKind
from .values import blanks
from .values.learning import fit_values

_ORDER_OF_MAGNITUDE = 10  # between the large curves and the small


def prepare(
    table: Table, preparation: Preparation, auto_scaling: str = "zscore", takes_categories: bool = True
) -> Prepared:
    """`auto_scaling` is the metric's wish, for when the preparation says "auto"."""
    table = shaped(table, preparation)
    preparation.require_columns(table)
    selection = select(table, preparation, takes_categories)
    names, steps = list(selection.features), list(selection.steps)
    table.require_clear_dates([*names, preparation.order_by])
    course, place = _course_or_place(table, names, preparation)
    features = unfitted_features(table, list(course.labels if course else place or names), preparation)
    if not features:
        raise InputError(_why_no_features(table, preparation))
    most_blank_share = 0.5 if preparation.blanks == "fill" and not place else 0.0
    values = read_features(features, table.frame)
    rows, reasons = _usable_rows(table, preparation, features, values, most_blank_share)
    observed = values if len(rows) == len(table.frame) else values[:, rows]
    steps += _ranking_step(features, preparation)
    if boxes := tuple(feature.column for feature in features if feature.blank_is_no):
        text = f"{quoted(boxes)} hold a mark or nothing, like boxes to tick, so a blank counts as no."
        steps.append(Step(StepKind.TICKS, boxes, text))
    if course and _by_shape(observed, preparation, steps, course):
        course, observed = replace(course, by_shape=True), shares_of_peak(observed)
    fitted = fit_values(features, observed, preparation, auto_scaling, bool(course), bool(place))
    recipe = Recipe(tuple(fitted.features), most_blank_share, bool(course and course.by_shape))
    kept = fitted.places
    encoded = recipe.encode(observed if kept == list(range(len(features))) else observed[kept], rows, reasons)
    steps += fitted.steps
    recipe = _with_typical_rows(recipe, encoded, preparation, steps)
    recipe.filled(encoded)
    if course:
        course = replace(course, labels=tuple(recipe.columns), times=course.times[kept])
    used = set(recipe.columns)
    return Prepared(
        encoded.X,
        encoded.observed,
        encoded.rows,
        encoded.reasons,
        table,
        preparation,
        recipe,
        fitted.scaling,
        tuple(name for name in names if name not in used),
        tuple(steps),
        course,
        bool(place) and len(used) == 2,
    )


def is_place(table: Table, preparation: Preparation) -> bool:
    """Whether a latitude and a longitude are all that is clustered."""
    if place_among(survey(table).sample, list(table.guesses)) is None:
        return False
    table = shaped(table, preparation)
    preparation.require_columns(table)
    return _course_or_place(table, preparation.features_of(table), preparation)[1] is not None


def _course_or_place(
    table: Table, names: list[str], preparation: Preparation
) -> tuple[Course | None, tuple[str, str] | None]:
    known = survey(table)
    worded = {*preparation.categories, *dict(preparation.orders)}
    if any(known.kinds[name] != "f" or name in worded for name in names):
        return None, None
    if len(names) == 2:
        return None, None if preparation.as_given else place_among(known.sample, names)
    course = known.course(names) if not preparation.as_given or preparation.compare != "auto" else None
    return course if course and len(course.labels) == len(names) else None, None


def _usable_rows(
    table: Table, preparation: Preparation, features: list[Feature], values: Floats, most_blank_share: float
) -> tuple[Ints, dict[Reason, Ints]]:
    rows, reasons = rows_with_enough_values(features, values, most_blank_share)
    if not len(rows):
        raise InputError("No row has enough values in the chosen columns. Choose columns with fewer blanks.")
    done = table.plan.keep if isinstance(table, Reshaped) else ()
    if filters := [condition for condition in preparation.keep if condition not in done]:
        kept = kept_rows(table.frame, filters)
        reasons = {why: own[kept[own]] for why, own in reasons.items() if kept[own].any()}
        rows = rows[kept[rows]]
        if not kept.all():
            reasons[Reason.FILTERED] = np.flatnonzero(~kept)
    if preparation.drop_duplicates and (copies := np.isin(rows, repeated_rows(table))).any():
        rows, reasons = rows[~copies], reasons | {Reason.DUPLICATE: rows[copies]}
    if preparation.set_aside and (aside := np.isin(rows, preparation.set_aside)).any():
        rows, reasons = rows[~aside], reasons | {Reason.EXTREME: rows[aside]}
    if not len(rows):
        raise InputError("No row is left to cluster. Keep more of them.")
    return rows, reasons


def _ranking_step(features: list[Feature], preparation: Preparation) -> list[Step]:
    ranked = [f for f in features if f.kind == "rank" and f.column not in dict(preparation.orders)]
    if not ranked:
        return []
    names, scales = tuple(feature.column for feature in ranked), dict.fromkeys(f.levels for f in ranked)
    orders = "; ".join(" < ".join(scale) for scale in list(scales)[:3])
    return [Step(StepKind.RANKS, names, f"The answers in {quoted(names)} are ranked in order: {orders}.")]


def _by_shape(curves: Floats, preparation: Preparation, steps: list[Step], course: Course) -> bool:
    if preparation.compare != "auto":
        return preparation.compare == "shape"
    peaks = np.fmax.reduce(np.abs(curves), axis=0)
    if not preparation.allows(StepKind.SHAPE) or not preparation.changes_values or not (peaks > 0).any():
        return False
    small, large = np.quantile(peaks[peaks > 0], (0.05, 0.95))
    if large < _ORDER_OF_MAGNITUDE * small or preparation.logs:
        return False
    if large < _ORDER_OF_MAGNITUDE**2 * small and not _shapes_differ(curves):
        return False
    text = (
        f"The large curves are {large / small:,.0f} times the size of the small ones, so they are compared "
        "by shape: each in per cent of its own peak."
    )
    steps.append(Step(StepKind.SHAPE, course.labels, text))
    return True


def _shapes_differ(curves: Floats) -> bool:
    """Whether curves stray from their common shape for a while at a time, and not just as noise does."""
    shapes = pd.DataFrame(shares_of_peak(curves[:, sample_rows(curves.shape[1], 2_000)]))
    strays = shapes.sub(shapes.mean(axis=1), axis=0)
    strays = (strays - strays.mean()).fillna(0).to_numpy()
    return bool(np.abs((strays[1:] * strays[:-1]).sum()) > 0.25 * np.square(strays).sum())


def _with_typical_rows(
    recipe: Recipe, encoded: Encoded, preparation: Preparation, steps: list[Step]
) -> Recipe:
    if not preparation.allows(StepKind.BLANKS) or len(encoded.X) < blanks.LEAST_ROWS:
        return recipe
    places = {feature.column: place for place, feature in enumerate(recipe.features)}
    blank = np.isnan(encoded.X)
    if not blank.any():
        return recipe
    blank = blank[:, list(places.values())]
    text = (
        f"{plural(int(blank.sum()), 'blank cell')} in {plural(int(blank.any(axis=1).sum()), 'row')}: filled "
        "from rows that are alike in the other columns, so that blanks do not make a group."
    )
    columns = tuple(name for name, own in zip(places, blank.T, strict=True) if own.any())
    steps.append(Step(StepKind.BLANKS, columns, text))
    return replace(recipe, typical=blanks.typical_rows(encoded.X, recipe.fills))


def _why_no_features(table: Table, preparation: Preparation) -> str:
    if preparation.features is not None or table.features:
        return "No column is chosen. Pick at least one under “Columns and scaling”."
    numeric = [
        name for name, values in table.frame.items() if values.dtype.kind == "f" and values.notna().any()
    ]
    source = table.name
    if len(table.sheets) > 1:
        source = f"the sheet “{table.found.sheet}” of {table.name}"
    numeric += [name for name, guess in table.guesses.items() if guess.doubtful and name not in numeric]
    if not numeric:
        return (
            f"There is no column of numbers to cluster in {source}. Check on the Data page that it was "
            "read as you expect, or pick the categories to cluster under “Columns and scaling”."
        )
    reasons = " ".join(f"“{name}”: {table.guesses[name].reason}" for name in numeric[:3])
    return (
        f"No column of {source} looks like a measurement. {reasons} "
        "You can change a column's role on the Data page."
    )
