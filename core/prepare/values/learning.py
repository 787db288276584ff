"""Each feature's fill, logarithm, limits and scale, learnt from the values that it holds."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, sample_rows
from ...errors import InputError
from ...words import plural, quoted
from ..options import Preparation
from ..recipe import Feature
from ..steps import Step, StepKind
from .scaling import automatic_scaling, deviation, fit_scaling
from .tails import log_unit, ordinary_range
from .units import WIDE, on_one_scale, sharing_a_unit

_MOST_ROWS, _MOST_CELLS = 20_000, 4_000_000
_EVEN_SPLIT = 0.5  # the deviation of a flag that half of the rows have
_RARE = 0.1


@dataclass(frozen=True)
class Fitted:
    features: list[Feature]
    places: list[int]
    """Where each stood among the features that were given. Those that do not vary are gone."""
    scaling: str
    steps: list[Step]


@dataclass(eq=False)
class _Column:
    place: int
    feature: Feature
    seen: Floats
    """Without blanks; in time, after the logarithm and the limits."""
    least: float
    two_valued: bool


def fit_values(
    features: list[Feature],
    observed: Floats,
    preparation: Preparation,
    auto_scaling: str,
    is_course: bool,
    is_place: bool,
) -> Fitted:
    """`observed` has a row for each feature. The columns of a course or a place share their unit."""
    numeric, categories = _varying(features, observed)
    wish = auto_scaling if preparation.scaling == "auto" else preparation.scaling
    fitter = _Fitter(numeric, observed, preparation)
    fitter.take_asked_logs()
    # Distances that want values as they stand, such as the cosine, get them so.
    if wish not in ("none", "size") and not preparation.as_given and not is_place:
        fitter.find_shared_unit(is_course)
        fitter.take_logs(is_course)
        fitter.limit_wild_values()
    elif is_place:
        fitter.shared = numeric
    scaling = fitter.scale(automatic_scaling(wish, [column.seen for column in numeric]))
    levels = fitter.scale_categories(categories)
    weights, fitted = dict(preparation.weights), [*numeric, *levels]
    return Fitted(
        [replace(c.feature, divisor=c.feature.divisor / weights.get(c.feature.column, 1)) for c in fitted],
        [column.place for column in fitted],
        scaling,
        fitter.steps,
    )


def _varying(features: list[Feature], observed: Floats) -> tuple[list[_Column], list[list[_Column]]]:
    numeric, categories = [], dict[str, list[_Column]]()
    for place, (feature, values) in enumerate(zip(features, observed, strict=True)):
        seen = values[~np.isnan(values)] if np.isnan(values).any() else values
        if not len(seen) or (least := seen.min()) == (most := seen.max()):
            continue
        if feature.kind == "level" or feature.one_hot:
            column = _Column(place, replace(feature, fill=float(seen.mean())), seen, least, True)
            categories.setdefault(feature.source, []).append(column)
            continue
        two_valued = all(((part == least) | (part == most)).all() for part in (seen[:50], seen))
        kind = "flag" if two_valued and (least, most, feature.kind) == (0, 1, "number") else feature.kind
        numeric.append(
            _Column(place, replace(feature, kind=kind, fill=_median(seen)), seen, least, two_valued)
        )
    if not numeric and not categories:
        raise InputError(
            "Every row has the same values in the chosen columns, so there is nothing to cluster."
        )
    return numeric, list(categories.values())


class _Fitter:
    def __init__(self, numeric: list[_Column], observed: Floats, preparation: Preparation) -> None:
        self.numeric, self.observed, self.preparation = numeric, observed, preparation
        self.steps: list[Step] = []
        self.shared: list[_Column] = []
        self.bounded: list[_Column] = []
        self.rare: list[str] = []
        self.rows = sample_rows(
            observed.shape[1], int(np.clip(_MOST_CELLS // len(observed), 200, _MOST_ROWS))
        )
        self.is_automatic = preparation.scaling == "auto"

    def take_asked_logs(self) -> None:
        for column in self.numeric:
            if column.feature.column in self.preparation.logs:
                _log(column, 0.0 if column.least > 0 else 1.0)

    def find_shared_unit(self, is_course: bool) -> None:
        plain = [c for c in self.numeric if c.feature.kind != "date" and c.feature.log == "none"]
        if is_course:
            self.shared = plain
            return
        names, places = _names(plain), np.array([column.place for column in plain], int)
        sample = self.observed[np.ix_(places, self.rows)]
        bounded, shared = set(on_one_scale(names, sample)), set(sharing_a_unit(names, sample))
        scales = Counter(column.feature.levels for column in plain if column.feature.kind == "rank")
        if not shared and scales and scales[commonest := scales.most_common(1)[0][0]] > 1:
            shared = {column.feature.column for column in plain if column.feature.levels == commonest}
        self.bounded = [column for column in plain if column.feature.column in bounded]
        self.shared = [column for column in plain if column.feature.column in shared]
        if all(column.two_valued for column in self.shared):
            self.shared = []

    def take_logs(self, is_course: bool) -> None:
        if not self.preparation.allows(StepKind.LOGS) or is_course:
            return
        free = {c for c in self.numeric if c.feature.kind == "number" and c.feature.log == "none"}
        is_open_ended = 2 * len(self.bounded) < len(self.shared)
        together = self.shared if len(self.shared) >= WIDE and is_open_ended else []
        free -= {*self.bounded, *together}
        units = {c: log_unit(self._sampled(c)) for c in self.numeric if c in free and not c.two_valued}
        if together:  # all or none, or they would no longer share a unit
            some = together[:: len(together) // WIDE]
            pooled = np.concatenate([self._sampled(column)[:400] for column in some])
            if (unit := log_unit(pooled)) is not None:
                if not unit and min(column.least for column in together) <= 0:
                    unit = float(np.quantile(pooled, 0.1))
                units |= dict.fromkeys(together, unit)
        elif any(units.get(column) is not None for column in self.shared):
            self.shared = self.bounded
        skewed = [column for column, unit in units.items() if unit is not None]
        for column in skewed:
            unit = float(units[column] or 0)
            if not unit and column.least <= 0:  # outside the sample
                unit = float(np.quantile(np.abs(column.seen[column.seen != 0]), 0.1))
            _log(column, unit)
            if not unit:  # a new row with a zero is still labelled
                column.feature = replace(column.feature, low=float(column.least) / 2)
        if skewed:
            text = (
                f"In {quoted(_names(skewed))}, a few large values dwarf the rest, so values are compared by "
                "ratio (a logarithm)."
            )
            self.steps.append(Step(StepKind.LOGS, tuple(_names(skewed)), text))

    def limit_wild_values(self) -> None:
        if not self.preparation.allows(StepKind.WILD):
            return
        # What is far out for one pixel or one day may be ordinary for the others.
        shared = set(self.shared)
        some = self.shared[:: max(1, len(self.shared) // WIDE)]
        widths = [np.ptp(np.quantile(self._sampled(column), (0.02, 0.98))) for column in some]
        shared_width = max([*widths, 0.0]) * (3 if len(shared) >= WIDE else 1)
        limited, cells, example = [], 0, ""
        for column in self.numeric:
            feature, seen = column.feature, column.seen
            if column.two_valued or feature.kind == "rank":
                continue
            low, high = ordinary_range(seen, shared_width if column in shared else 0.0)
            if np.isinf(low) and np.isinf(high):
                continue
            limited.append(column)
            cells += int(np.count_nonzero((seen < low) | (seen > high)))
            column.seen = seen.clip(low, high)
            raw = self.observed[column.place]
            raw = raw[~np.isnan(raw)]
            ordinary = raw[column.seen == seen]
            column.feature = replace(
                feature,
                low=feature.low if np.isinf(low) else float(ordinary.min()),
                high=None if np.isinf(high) else float(ordinary.max()),
            )
            if not example and feature.kind == "number":
                was, now = (raw.min(), ordinary.min()) if np.isinf(high) else (raw.max(), ordinary.max())
                example = f" In “{feature.column}”, {was:,.10g} counts as {now:,.10g}."
        if limited:
            text = (
                f"{plural(cells, 'wild value')} in {quoted(_names(limited))} could take a cluster alone, so "
                f"each counts as the most extreme ordinary one.{example} Such rows are still labelled, "
                "and marked."
            )
            self.steps.append(Step(StepKind.WILD, tuple(_names(limited)), text))

    def scale(self, scaling: str) -> str:
        """Gives the name of the scaling that was used."""
        automatic = self.is_automatic and scaling == "zscore"
        shared = self.shared if automatic and self.preparation.allows(StepKind.COMMON_SCALE) else []
        shared = self.numeric if scaling == "common" else shared if len(shared) > 1 else []
        for column in self.numeric:
            shift, divisor = fit_scaling(scaling, column.seen)
            if not 0 < divisor < np.inf:
                raise InputError(
                    f"The values of “{column.feature.column}” are too extreme to scale. "
                    "Rescale or leave it out."
                )
            column.feature = replace(column.feature, shift=shift, divisor=divisor)
        if shared:
            spreads = np.array([column.feature.divisor for column in shared])
            common = float(np.sqrt(np.square(spreads / spreads.max()).mean()) * spreads.max())
            for column in shared:
                column.feature = replace(column.feature, divisor=common)
        if shared and automatic:
            which = (
                f"All {len(shared):,} columns"
                if len(shared) == len(self.numeric) > 4
                else quoted(_names(shared))
            )
            text = f"{which} seem to be in one unit, so they share one scale and keep their proportions."
            self.steps.append(Step(StepKind.COMMON_SCALE, tuple(_names(shared)), text))
        if automatic and self.preparation.allows(StepKind.RARE):
            for column in sorted(set(self.numeric) - set(shared), key=lambda column: column.place):
                if column.two_valued and len(column.seen) > 2:
                    gap = float(np.ptp(column.seen))
                    self._note_if_rare(column, (column.feature.divisor / gap) ** 2)
                    column.feature = replace(column.feature, divisor=gap * _EVEN_SPLIT)
        return "common" if shared and len(shared) == len(self.numeric) else scaling

    def scale_categories(self, categories: list[list[_Column]]) -> list[_Column]:
        """A category's levels together vary as much as one numeric column. A level's fill is its share."""
        modest = self.is_automatic and self.preparation.allows(StepKind.RARE)
        graded = [c for c in self.numeric if not (modest and c.two_valued)] if categories else []
        target = float(np.median([deviation(c.seen) / c.feature.divisor for c in graded] or [1.0]))
        for levels in categories:
            variance = sum(level.feature.fill * (1 - level.feature.fill) for level in levels)
            if modest:
                self._note_if_rare(levels[0], variance / 2)
                variance = max(variance, 2 * _EVEN_SPLIT**2)
            for level in levels:
                level.feature = replace(level.feature, divisor=float(np.sqrt(variance) / target))
        if spelt := _names([level for levels in categories for level in levels if level.feature.one_hot]):
            text = f"{quoted(spelt)} spell out categories, a column for each value. Each counts once."
            self.steps.append(Step(StepKind.REPEATS, tuple(spelt), text))
        if self.rare:
            text = (
                f"In {quoted(self.rare)}, nearly all rows say the same. A rare answer counts no more than a "
                "common one, so that it does not become a cluster."
            )
            self.steps.append(Step(StepKind.RARE, tuple(self.rare), text))
        return [level for levels in categories for level in levels]

    def _note_if_rare(self, column: _Column, variance: float) -> None:
        if variance < _RARE * (1 - _RARE):
            self.rare.append(column.feature.column)

    def _sampled(self, column: _Column) -> Floats:
        if len(self.rows) == self.observed.shape[1]:
            return column.seen
        values = column.feature.logged(self.observed[column.place, self.rows])
        return values[~np.isnan(values)] if not np.isnan(values).all() else column.seen


def _names(columns: list[_Column]) -> list[str]:
    return [column.feature.column for column in columns]


def _log(column: _Column, unit: float) -> None:
    column.feature = replace(column.feature, log="signed log" if unit else "log", log_unit=unit or 1.0)
    column.seen = column.feature.logged(column.seen)


def _median(values: Floats) -> float:
    """Twice as fast as NumPy's, which selects two values and looks for NaN."""
    middle = len(values) // 2
    parted = np.partition(values, middle)
    return float(parted[middle] if len(values) % 2 else parted[:middle].max() / 2 + parted[middle] / 2)
