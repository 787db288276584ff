"""The fitted preparation. It turns any table with the same columns into rows of X, the same way each time."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..tables.values.numbers import tidy_cell
from .columns.answers import plain, yes_or_no
from .reasons import Reason
from .values.blanks import fill_from

Kind = Literal["number", "date", "level", "flag", "rank"]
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
    levels: tuple[str, ...] = ()
    """The words of a rank, from 1 up; or of a flag, for 0 and 1."""
    any_case: bool = False
    """Whether `level` is matched however it is typed."""
    blank_is_no: bool = False
    """For a flag that is a box to tick."""
    log_unit: float = 1.0
    """The size below which a signed logarithm turns into a straight line."""
    low: float | None = None
    high: float | None = None
    """A wild value counts as the nearer of these."""
    one_hot: str = ""
    """For a flag that is one value of a category: the column after which its set is named."""

    @property
    def source(self) -> str:
        """Equal for all the features of one category."""
        return self.one_hot or self.column

    @property
    def name(self) -> str:
        if self.kind == "level":
            return f"{self.column} = {self.level}"
        return f"{self.column} (as a year)" if self.kind == "date" else self.column

    def word(self, value: float) -> str | None:
        """The answer nearest to a value in original units, if the answers are words."""
        place = int(np.clip(round(value) - (self.kind == "rank"), 0, max(len(self.levels) - 1, 0)))
        return self.levels[place] if self.levels else None

    def read(self, values: pd.Series) -> Floats:
        """In original units, with NaN for a blank or an infinity."""
        if self.blank_is_no:
            return np.where(values.isna() | (self.read_codes(*coded(values)) == 0), 0.0, 1.0)
        if self.kind in ("level", "rank") or (self.kind == "flag" and values.dtype.kind not in "iufb"):
            return self.read_codes(*coded(values))
        if values.dtype.kind == "M" and self.kind == "date":
            return as_years(values.dt.tz_localize(None))
        if values.dtype.kind == "M" and 19e6 < self.fill < 21e6:  # a saved model took 20190314 as a number
            return (values.dt.year * 1e4 + values.dt.month * 100.0 + values.dt.day).to_numpy(np.float64)
        if values.dtype.kind in "iufb" and self.kind != "date":
            return _finite(values.to_numpy(np.float64, na_value=np.nan))
        if values.isna().all():
            return np.full(len(values), np.nan)
        raise InputError(
            f"The column “{self.column}” should hold {self.kind}s, but it holds “{values.dropna().iloc[0]}”."
        )

    def read_codes(self, codes: Ints, texts: list[str]) -> Floats:
        """An answer that is not on the scale counts as a blank."""
        meanings: Iterable[float | None]
        if self.kind == "flag":
            meanings = ({"0": 0, "1": 1}.get(text, yes_or_no(text)) for text in texts)
        elif self.kind == "rank":
            ranks = {plain(level): rank for rank, level in enumerate(self.levels, 1)}
            meanings = (ranks.get(plain(text)) for text in texts)
        elif self.any_case:
            meanings = (level_key(text) == level_key(self.level) for text in texts)
        else:
            meanings = (text == self.level for text in texts)
        return np.array([*meanings, None], dtype=np.float64)[codes]

    def logged(self, values: Floats) -> Floats:
        if self.log == "signed log":
            return np.sign(values) * np.log1p(np.abs(values) / self.log_unit)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log(values) if self.log == "log" else values

    def unlogged(self, values: Floats) -> Floats:
        if self.log == "signed log":
            return np.sign(values) * np.expm1(np.abs(values)) * self.log_unit
        return np.exp(values) if self.log == "log" else values

    def limited(self, values: Floats) -> Floats:
        return values if self.low is None and self.high is None else np.clip(values, self.low, self.high)

    def scaled(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (self.logged(self.limited(values)) - self.shift) / self.divisor

    def original(self, scaled: Floats) -> Floats:
        return self.unlogged(scaled * self.divisor + self.shift)


@dataclass(frozen=True, eq=False)
class Encoded:
    X: Floats
    observed: Floats
    """Like X, but in original units, with NaN where a blank was filled."""
    rows: Ints
    """Where the rows of X stand in the frame."""
    reasons: dict[Reason, Ints]
    """Why each of the frame's other rows is missing."""


@dataclass(frozen=True)
class Recipe:
    features: tuple[Feature, ...]
    most_blank_share: float
    """A row with more of its columns blank than this stays unclustered."""
    by_shape: bool = False
    """Each row is first turned into per cent of its own peak."""
    typical: Floats | None = field(default=None, compare=False)
    """Rows of X, the nearest of which fills a row's blanks. Without them, each feature's own fill does."""

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(feature.column for feature in self.features))

    @cached_property
    def fills(self) -> Floats:
        """As a row of X."""
        return np.array([feature.scaled(np.array(feature.fill)) for feature in self.features])

    def apply(self, frame: pd.DataFrame) -> Encoded:
        values = read_features(self.features, match_columns(self.columns, frame))
        rows, reasons = rows_with_enough_values(self.features, values, self.most_blank_share)
        observed = values[:, rows] if reasons else values
        observed = shares_of_peak(observed) if self.by_shape else observed
        return self.filled(self.encode(observed, rows, reasons))

    def encode(self, observed: Floats, rows: Ints, reasons: dict[Reason, Ints]) -> Encoded:
        """`observed` has a row for each feature. Blanks stay NaN."""
        X, usable = np.empty(observed.shape), np.ones(len(rows), dtype=bool)
        for place, feature in enumerate(self.features):
            X[place] = feature.scaled(observed[place])
            usable &= (np.abs(X[place]) < _LARGEST_SCALED) | np.isnan(observed[place])
        encoded = Encoded(np.ascontiguousarray(X.T), observed.T, rows, reasons)
        return without(encoded, ~usable, Reason.OUT_OF_RANGE)

    def filled(self, encoded: Encoded) -> Encoded:
        """The same value, with the blanks in its X filled."""
        if (blanks := np.isnan(encoded.X)).any():
            if self.typical is None:
                np.copyto(encoded.X, self.fills, where=blanks)
            else:
                fill_from(self.typical, encoded.X, np.flatnonzero(blanks.any(axis=1)))
        return encoded

    def wild(self, observed: Floats) -> Bools:
        """The cells that count as less extreme than they are."""
        lows = [-np.inf if feature.low is None else feature.low for feature in self.features]
        highs = [np.inf if feature.high is None else feature.high for feature in self.features]
        return (observed < lows) | (observed > highs)

    def to_scaled(self, values: Floats) -> Floats:
        return np.column_stack([feature.scaled(values[:, f]) for f, feature in enumerate(self.features)])

    def to_original(self, X: Floats) -> Floats:
        return np.column_stack([feature.original(X[:, f]) for f, feature in enumerate(self.features)])

    def to_json(self) -> dict[str, Any]:
        return {
            "features": [asdict(feature) for feature in self.features],
            "most_blank_share": self.most_blank_share,
            "by_shape": self.by_shape,
            "typical": None if self.typical is None else self.typical.tolist(),
        }

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            features = tuple(
                Feature(**{**feature, "levels": tuple(feature.get("levels", ()))})
                for feature in data["features"]
            )
            typical = None if data.get("typical") is None else np.array(data["typical"], dtype=np.float64)
            recipe = cls(features, data["most_blank_share"], data.get("by_shape", False), typical)
            sound = (
                features
                and 0 <= recipe.most_blank_share <= 1
                and all(map(_is_sound, features))
                and isinstance(recipe.by_shape, bool)
                and (
                    typical is None or (typical.shape[1:] == (len(features),) and np.isfinite(typical).all())
                )
            )
        except (TypeError, KeyError, ValueError, AttributeError, OverflowError):
            sound = False
        if not sound:
            raise InputError("The saved preparation of the columns is damaged.")
        return recipe


def as_years(moments: pd.Series) -> Floats:
    return 1970 + (moments - pd.Timestamp(0)).dt.total_seconds().to_numpy() / 31_556_952


def level_names(values: pd.Series) -> pd.Series:
    """A category as text, with the code 1.0 as "1". Blanks stay blank."""
    return values.astype("str").str.removesuffix(".0") if values.dtype.kind == "f" else values.astype("str")


def level_key(level: str) -> str:
    """Equal for "Male" and "male", but not for short codes such as the genotypes "Aa" and "aa"."""
    return plain(level) if len(level) > 2 else level


def coded(values: pd.Series) -> tuple[Ints, list[str]]:
    """Each row's place among the column's different texts; -1 for a blank."""
    codes, distinct = pd.factorize(values)
    return codes, level_names(pd.Series(distinct)).tolist()


def read_features(features: Sequence[Feature], columns: Mapping[str, pd.Series] | pd.DataFrame) -> Floats:
    """A row for each feature. A category is looked through once, however many levels it has."""
    values = np.empty((len(features), len(columns[features[0].column])))
    category, codes = None, (np.zeros(0, np.int64), list[str]())
    for place, feature in enumerate(features):
        if feature.kind != "level":
            values[place] = feature.read(columns[feature.column])
            continue
        if feature.column != category:
            category, codes = feature.column, coded(columns[feature.column])
        values[place] = feature.read_codes(*codes)
    return values


def numbers_of(frame: pd.DataFrame, names: Sequence[str], scales: Mapping[str, tuple[str, ...]]) -> Floats:
    """A row for each column of numbers or of ordered answers."""
    values = np.empty((len(names), len(frame)))
    is_ranked = np.array([name in scales for name in names], dtype=bool)
    values[~is_ranked] = _finite(frame[[name for name in names if name not in scales]].to_numpy(np.float64).T)
    for place in np.flatnonzero(is_ranked).tolist():
        values[place] = Feature(names[place], "rank", levels=scales[names[place]]).read(frame[names[place]])
    return values


def shares_of_peak(curves: Floats) -> Floats:
    """Each column of `curves` in per cent of its largest size. One of zeros stays so."""
    peaks = np.fmax.reduce(np.abs(curves), axis=0)
    return curves / np.where(peaks > 0, peaks, 1.0) * 100


def rows_with_enough_values(
    features: Sequence[Feature], values: Floats, most_blank_share: float
) -> tuple[Ints, dict[Reason, Ints]]:
    by_column = {feature.column: column for feature, column in zip(features, values, strict=True)}
    blanks = np.zeros(values.shape[1], dtype=np.int32)
    for column in by_column.values():
        blanks += np.isnan(column)
    sparse = blanks > most_blank_share * len(by_column)
    empty = blanks == len(by_column)
    partly = Reason.MOSTLY_BLANK if most_blank_share else Reason.HAS_BLANK
    reasons = {Reason.ALL_BLANK: np.flatnonzero(empty), partly: np.flatnonzero(sparse & ~empty)}
    return np.flatnonzero(~sparse), {reason: rows for reason, rows in reasons.items() if len(rows)}


def without(encoded: Encoded, mask: np.ndarray, reason: Reason) -> Encoded:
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
    found = find_columns(wanted, frame)
    if missing := [name for name in wanted if name not in found]:
        raise InputError(
            f"The table has no column named {', '.join(f'“{name}”' for name in missing[:8])}. "
            f"Its columns are: {', '.join(map(str, frame.columns[:20]))}."
        )
    return found


def find_columns(wanted: list[str], frame: pd.DataFrame) -> dict[str, pd.Series]:
    """Those that the frame has, ignoring letter case and spacing where there is no exact match."""

    def loose(name: object) -> str:
        return " ".join(tidy_cell(str(name)).replace("_", " ").casefold().split())

    exact, alike = {str(name): place for place, name in enumerate(frame.columns)}, dict[str, list[int]]()
    if not exact.keys() >= (sought := set(wanted)):
        for place, name in enumerate(frame.columns):
            if str(name) not in sought:
                alike.setdefault(loose(name), []).append(place)
    places = {name: [exact[name]] if name in exact else alike.get(loose(name), []) for name in wanted}
    return {name: frame.iloc[:, found[0]] for name, found in places.items() if len(found) == 1}


def _finite(numbers: Floats) -> Floats:
    return np.where(np.isinf(numbers), np.nan, numbers) if np.isinf(numbers).any() else numbers


def _is_sound(feature: Feature) -> bool:
    limits = [limit for limit in (feature.low, feature.high) if limit is not None]
    return (
        all(
            isinstance(text, str)
            for text in (feature.column, feature.level, feature.one_hot, *feature.levels)
        )
        and feature.kind in get_args(Kind)
        and feature.log in get_args(Log)
        and all(map(math.isfinite, (feature.fill, feature.shift, feature.divisor, feature.log_unit, *limits)))
        and min(feature.divisor, feature.log_unit) > 0
        and limits == sorted(limits)
    )
