"""Table + Preparation -> Prepared: choose columns, fill blanks, scale."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from .recipe import Encoded, Feature, Recipe, level_names, rows_with_enough_values, without
from .roles import MOST_LEVELS, ROLES, Role
from .scaling import (
    CHOSEN_AUTOMATICALLY,
    SCALINGS,
    automatic_scaling,
    deviation,
    fit_scaling,
    scaled_as_one_column,
)
from .table import Table

BLANKS = {"fill": "Fill with the column's median", "skip": "Leave the row unclustered"}
WEIGHT_RANGE = (0.01, 100.0)
EXTREME_REASON = "it was set aside as extreme"


@dataclass(frozen=True)
class Preparation:
    """The defaults mean "as guessed"."""

    features: tuple[str, ...] | None = None
    roles: tuple[tuple[str, Role], ...] = ()
    """Roles that replace the guesses, for columns that are not features."""
    weights: tuple[tuple[str, float], ...] = ()
    """Each multiplies its column after scaling."""
    logs: tuple[str, ...] = ()
    scaling: str = "auto"
    blanks: str = "fill"
    """Even "fill" leaves a row unclustered if most of it is blank."""
    known_groups: str | None = None
    order_by: str | None = None
    set_aside: tuple[int, ...] = ()
    """Rows of the table to leave unclustered as extreme."""

    def __post_init__(self) -> None:
        try:
            for name in ("features", "roles", "weights", "logs", "set_aside"):
                if (items := getattr(self, name)) is not None or name != "features":
                    items = (
                        [items]
                        if isinstance(items, str)
                        else items.items()
                        if isinstance(items, dict)
                        else items
                    )
                    frozen = (tuple(item) if isinstance(item, list) else item for item in items)
                    object.__setattr__(self, name, tuple(dict.fromkeys(frozen)))
            problem = self._problem()
        except (TypeError, ValueError):
            problem = "a list is malformed"
        if problem:
            raise InputError(f"The preparation of the columns cannot be used: {problem}.")

    def _problem(self) -> str | None:
        if self.scaling not in SCALINGS:
            return f"scaling must be one of {', '.join(SCALINGS)}, not {self.scaling!r}"
        if self.blanks not in BLANKS:
            return f"blanks must be one of {', '.join(BLANKS)}, not {self.blanks!r}"
        if not all(WEIGHT_RANGE[0] <= weight <= WEIGHT_RANGE[1] for _, weight in self.weights):
            return "weights must lie between {:g} and {:g}".format(*WEIGHT_RANGE)
        if not all(role in ROLES and role != "feature" for _, role in self.roles):
            return "a role is unknown"
        if not all(isinstance(row, int) and 0 <= row < 2**31 for row in self.set_aside):
            return "rows are set aside by their number"
        return (
            None if all(isinstance(name, str) for name in self.named_columns) else "column names must be text"
        )

    @property
    def named_columns(self) -> list[str]:
        singles = [name for name in (self.known_groups, self.order_by) if name is not None]
        return [*(self.features or ()), *dict(self.roles), *dict(self.weights), *self.logs, *singles]

    def renamed(self, rename: Callable[[str], str]) -> Self:
        return replace(
            self,
            features=None if self.features is None else tuple(map(rename, self.features)),
            roles=tuple((rename(name), role) for name, role in self.roles),
            weights=tuple((rename(name), weight) for name, weight in self.weights),
            logs=tuple(map(rename, self.logs)),
            known_groups=self.known_groups and rename(self.known_groups),
            order_by=self.order_by and rename(self.order_by),
        )

    def require_columns(self, table: Table) -> None:
        if unknown := [name for name in self.named_columns if name not in table.guesses]:
            raise InputError(f"The settings name a column “{unknown[0]}”, which {table.name} does not have.")

    def features_of(self, table: Table) -> list[str]:
        if self.features is not None:
            return list(self.features)
        return [name for name in table.features if name not in dict(self.roles)]

    def roles_of(self, table: Table) -> dict[str, Role]:
        """Every column's role, with the user's choices applied."""
        roles: dict[str, Role] = {
            name: "ignored" if guess.role == "feature" else guess.role
            for name, guess in table.guesses.items()
        }
        return roles | dict(self.roles) | dict.fromkeys(self.features_of(table), "feature")

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            return cls(**data)
        except TypeError as error:
            raise InputError(f"The preparation of the columns cannot be used: {error}.") from None


@dataclass(frozen=True, eq=False)
class Prepared(Encoded):
    """`X`, `observed`, `rows` and `reasons` are described in Encoded."""

    table: Table
    preparation: Preparation
    recipe: Recipe
    scaling: str
    """The one that was used."""
    constants: tuple[str, ...]

    @cached_property
    def features(self) -> list[str]:
        """A name for each column of X."""
        return [feature.name for feature in self.recipe.features]

    @cached_property
    def roles(self) -> dict[str, Role]:
        return self.preparation.roles_of(self.table)

    @property
    def scaling_label(self) -> str:
        if self.preparation.scaling == "auto":
            return f"Automatic ({CHOSEN_AUTOMATICALLY[self.scaling]})"
        return SCALINGS[self.scaling]

    @property
    def is_scaled(self) -> bool:
        """Whether X differs from the original units."""
        return any((f.log, f.shift, f.divisor) != ("none", 0, 1) for f in self.recipe.features)

    @property
    def units(self) -> str:
        return "scaled units" if self.is_scaled else "the table's own units"

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was filled in or left out."""
        notes = [
            f"{len(rows):,} row{'s are' if len(rows) > 1 else ' is'} not clustered{', each' * (len(rows) > 1)} because {reason}."
            for reason, rows in self.reasons.items()
        ]
        firsts = list({feature.column: place for place, feature in enumerate(self.recipe.features)}.values())
        blank = np.isnan(self.observed)[:, firsts]
        if cells := int(blank.sum()):
            rows = int(blank.any(axis=1).sum())
            notes.append(
                f"{cells:,} blank cell{'s' * (cells > 1)} in {rows:,} row{'s' * (rows > 1)} "
                f"{'were' if cells > 1 else 'was'} filled with the column's median."
            )
        if self.constants:
            notes.append(f"Left out because every row has the same value: {', '.join(self.constants[:8])}.")
        return (*self.table.notes, *notes)

    @cached_property
    def known_groups(self) -> np.ndarray | None:
        """Each row's known group as text; "(blank)" where it has none."""
        if self.preparation.known_groups is None:
            return None
        return self.category(self.preparation.known_groups).to_numpy(dtype=object)

    @cached_property
    def order(self) -> Ints | None:
        """The rows of X sorted by the chosen column, blanks last."""
        if self.preparation.order_by is None:
            return None
        return np.array(self.column(self.preparation.order_by).sort_values(kind="stable").index)

    def column(self, name: str) -> pd.Series:
        """Any column of the table, for the rows of X."""
        return self.table.frame[name].iloc[self.rows].reset_index(drop=True)

    def category(self, name: str) -> pd.Series:
        return level_names(self.column(name)).fillna("(blank)")

    def row_names(self, positions: ArrayLike) -> list[str]:
        """For rows of X: the name column, else the identifier, else "Row 12"."""
        rows = self.rows[np.asarray(positions, dtype=np.int64)]
        numbers = [f"Row {row + 1}" for row in rows.tolist()]
        if self._naming_column is None:
            return numbers
        values = self.table.frame[self._naming_column].iloc[rows]
        prefix = f"{self._naming_column} " * (values.dtype.kind == "f")
        names = level_names(values).fillna("").tolist()
        return [prefix + name if name else number for name, number in zip(names, numbers, strict=True)]

    def find_rows(self, text: str, most: int) -> Ints:
        """The first rows of X whose name holds the text, or whose number it is."""
        text = text.strip()
        found = np.full(len(self.rows), not text)
        if text.removeprefix("Row ").isdecimal():
            found |= self.rows + 1 == float(text.removeprefix("Row "))
        if text and self._naming_column is not None:
            sought = text.removeprefix(f"{self._naming_column} ")
            found |= (
                self.category(self._naming_column).str.contains(sought, case=False, regex=False).to_numpy()
            )
        return np.flatnonzero(found)[:most]

    def without(self, mask: Bools, reason: str) -> Self:
        """With some rows of X left unclustered. The reason completes "not clustered because ..."."""
        kept = without(self, mask, reason)
        return replace(self, X=kept.X, observed=kept.observed, rows=kept.rows, reasons=kept.reasons)

    @cached_property
    def _naming_column(self) -> str | None:
        names = [name for name, role in self.roles.items() if role == "name"]
        head = self.table.frame.head(1000)
        unique = (name for name, role in self.roles.items() if role == "identifier" and head[name].is_unique)
        return names[0] if names else next(unique, None)


def prepare(table: Table, preparation: Preparation, auto_scaling: str = "zscore") -> Prepared:
    """`auto_scaling` is the metric's wish, for when the preparation says "auto"."""
    preparation.require_columns(table)
    if doubted := [
        name
        for name in table.doubtful_dates
        if name in (*preparation.features_of(table), preparation.order_by)
    ]:
        raise InputError(
            f"In “{doubted[0]}”, a date such as 03/04 could be in March or April. Say whether the day comes first: "
            "on the Data page, under “Change how it is read”."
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
            f"“{name}” is text with {len(levels):,} different values. As a feature, a category can have at most {MOST_LEVELS}."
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
            f"{table.name} has no column of numbers to cluster. Check on the Data page that it was read as you "
            "expect, or make a category a feature there."
        )
    reasons = " ".join(f"“{name}”: {table.guesses[name].reason}" for name in numeric[:3])
    return f"No column of {table.name} looks like a measurement. {reasons} You can change a column's role on the Data page."
