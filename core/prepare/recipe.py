"""The fitted preparation. It turns any table with the same columns into rows of X, the same way each time."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..tables.values.numbers import tidy_cell

Kind = Literal["number", "date", "level"]
Log = Literal["none", "log", "signed log"]

_LARGEST_SCALED = 1e307


@dataclass(frozen=True)
class Feature:
    """One column of X: (log(value) - shift) / divisor. A category has one for each of its levels."""

    column: str
    kind: Kind = "number"
    level: str = ""
    fill: float = 0.0
    log: Log = "none"
    shift: float = 0.0
    divisor: float = 1.0

    @property
    def name(self) -> str:
        if self.kind == "level":
            return f"{self.column} = {self.level}"
        return f"{self.column} (as a year)" if self.kind == "date" else self.column

    def read(self, values: pd.Series) -> Floats:
        """In original units, with NaN for a blank or an infinity."""
        if self.kind == "level":
            return np.where(values.isna(), np.nan, level_names(values) == self.level)
        if values.dtype.kind == "M" and self.kind == "date":
            return (
                1970
                + (values.dt.tz_localize(None) - pd.Timestamp(0)).dt.total_seconds().to_numpy() / 31_556_952
            )
        if values.dtype.kind in "iufb" and self.kind == "number":
            numbers = values.to_numpy(np.float64, na_value=np.nan)
            return np.where(np.isinf(numbers), np.nan, numbers) if np.isinf(numbers).any() else numbers
        if values.isna().all():
            return np.full(len(values), np.nan)
        raise InputError(
            f"The column “{self.column}” should hold {self.kind}s, but it holds “{values.dropna().iloc[0]}”."
        )

    def logged(self, values: Floats) -> Floats:
        if self.log == "signed log":
            return np.sign(values) * np.log1p(np.abs(values))
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log(values) if self.log == "log" else values

    def scaled(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (self.logged(values) - self.shift) / self.divisor

    def original(self, scaled: Floats) -> Floats:
        values = scaled * self.divisor + self.shift
        if self.log == "signed log":
            return np.sign(values) * np.expm1(np.abs(values))
        return np.exp(values) if self.log == "log" else values


@dataclass(frozen=True, eq=False)
class Encoded:
    X: Floats
    observed: Floats
    """Like X, but in original units, with NaN where a blank was filled."""
    rows: Ints
    """Where the rows of X stand in the frame."""
    reasons: dict[str, Ints]
    """Why each of the frame's other rows is missing."""


@dataclass(frozen=True)
class Recipe:
    features: tuple[Feature, ...]
    most_blank_share: float
    """A row with more of its columns blank than this stays unclustered."""

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(feature.column for feature in self.features))

    def apply(self, frame: pd.DataFrame) -> Encoded:
        """Columns are matched by name, ignoring letter case and spacing where there is no exact match."""
        found = match_columns(self.columns, frame)
        values = [feature.read(found[feature.column]) for feature in self.features]
        rows, reasons = rows_with_enough_values(self.features, values, self.most_blank_share)
        observed, X = np.empty((len(values), len(rows))), np.empty((len(values), len(rows)))
        for place, feature in enumerate(self.features):
            observed[place] = values[place][rows] if reasons else values[place]
            X[place] = feature.scaled(observed[place])
            X[place, np.isnan(observed[place])] = feature.scaled(np.array(feature.fill))
        encoded = Encoded(np.ascontiguousarray(X.T), observed.T, rows, reasons)
        usable = np.logical_and.reduce((X < _LARGEST_SCALED) & (X > -_LARGEST_SCALED))
        return without(encoded, ~usable, "a value is too large, or not positive where a logarithm is taken")

    def to_scaled(self, values: Floats) -> Floats:
        return np.column_stack([feature.scaled(values[:, f]) for f, feature in enumerate(self.features)])

    def to_original(self, X: Floats) -> Floats:
        return np.column_stack([feature.original(X[:, f]) for f, feature in enumerate(self.features)])

    def to_json(self) -> dict[str, Any]:
        return {
            "features": [asdict(feature) for feature in self.features],
            "most_blank_share": self.most_blank_share,
        }

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            recipe = cls(tuple(Feature(**feature) for feature in data["features"]), data["most_blank_share"])
            sound = (
                recipe.features and 0 <= recipe.most_blank_share <= 1 and all(map(_is_sound, recipe.features))
            )
        except (TypeError, KeyError, OverflowError):
            sound = False
        if not sound:
            raise InputError("The saved preparation of the columns is damaged.")
        return recipe


def level_names(values: pd.Series) -> pd.Series:
    """A category as text, with the code 1.0 as "1". Blanks stay blank."""
    return values.astype("str").str.removesuffix(".0") if values.dtype.kind == "f" else values.astype("str")


def rows_with_enough_values(
    features: tuple[Feature, ...], values: list[Floats], most_blank_share: float
) -> tuple[Ints, dict[str, Ints]]:
    by_column = {feature.column: column for feature, column in zip(features, values, strict=True)}
    blanks = np.zeros(len(values[0]), dtype=np.int16)
    for column in by_column.values():
        blanks += np.isnan(column)
    sparse = blanks > most_blank_share * len(by_column)
    empty = blanks == len(by_column)
    partly = "most of its values are blank" if most_blank_share else "it has a blank"
    reasons = {"all its values are blank": np.flatnonzero(empty), partly: np.flatnonzero(sparse & ~empty)}
    return np.flatnonzero(~sparse), {reason: rows for reason, rows in reasons.items() if len(rows)}


def without(encoded: Encoded, mask: np.ndarray, reason: str) -> Encoded:
    if not mask.any():
        return encoded
    kept = ~mask
    return Encoded(
        encoded.X[kept],
        encoded.observed[kept],
        encoded.rows[kept],
        encoded.reasons | {reason: encoded.rows[mask]},
    )


def match_columns(wanted: list[str], frame: pd.DataFrame) -> dict[str, pd.Series]:
    def loose(name: object) -> str:
        return " ".join(tidy_cell(str(name)).replace("_", " ").casefold().split())

    exact, alike = {str(name): place for place, name in enumerate(frame.columns)}, dict[str, list[int]]()
    for place, name in enumerate(frame.columns):
        if str(name) not in wanted:
            alike.setdefault(loose(name), []).append(place)
    places = {name: [exact[name]] if name in exact else alike.get(loose(name), []) for name in wanted}
    if missing := [name for name, found in places.items() if len(found) != 1]:
        raise InputError(
            f"The table has no column named {', '.join(f'“{name}”' for name in missing[:8])}. "
            f"Its columns are: {', '.join(map(str, frame.columns[:20]))}."
        )
    return {name: frame.iloc[:, found[0]] for name, found in places.items()}


def _is_sound(feature: Feature) -> bool:
    return (
        isinstance(feature.column, str)
        and isinstance(feature.level, str)
        and feature.kind in ("number", "date", "level")
        and feature.log in ("none", "log", "signed log")
        and all(map(math.isfinite, (feature.fill, feature.shift, feature.divisor)))
        and feature.divisor > 0
    )
