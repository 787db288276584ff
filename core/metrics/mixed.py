"""Rows of numbers, categories and blanks as points for the weighted forms: values, then their weights."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints, sample_rows
from ..compute import compiled, in_parallel, spans
from ..errors import InputError

_UNSEEN_LEVEL = -1.0
_TYPICAL_ROWS = 2_000
_NUMBERS_AMONG_BLANKS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")


@dataclass(frozen=True, eq=False)
class Coding:
    """How the columns of X become values. Numbers run from 0 to 1, and levels lie 1 or more apart.

    So a gap that is capped at 1 serves both. `is_category` and `weights` have an entry for each value,
    and the other arrays one for each column of X.
    """

    origin: Floats
    unit: Floats
    owners: Ints
    """The value that each column goes into. A category's levels stand side by side, and share one."""
    is_level: Bools
    """The column is 1 for one level of a category, and 0 for the others."""
    is_category: Bools
    weights: Floats
    is_yes_no: bool = False
    """Whatever differs from its column's origin is a yes."""
    typical: Floats | None = None
    """A row of X that stands in for blanks where a point must be drawn, or become a centre."""

    @classmethod
    def plain(cls, is_category: Bools, is_yes_no: bool) -> Self:
        """A value for each column, as it stands."""
        count = len(is_category)
        no_levels = np.zeros(count, dtype=bool)
        return cls(
            np.zeros(count),
            np.ones(count),
            np.arange(count),
            no_levels,
            is_category,
            np.ones(count),
            is_yes_no,
        )

    def fitted_to(self, X: Floats) -> Self:
        """With each number measured against its range, blanks aside."""
        sample = np.sort(X[sample_rows(len(X), _TYPICAL_ROWS)], axis=0)  # blanks go last
        seen = np.count_nonzero(~np.isnan(sample), axis=0).clip(1)
        middles = np.nan_to_num(sample[(seen - 1) // 2, np.arange(X.shape[1])])
        typical = np.where(self.is_level, np.nansum(sample, axis=0, where=self.is_level) / seen, middles)
        if self.is_yes_no:
            return replace(self, typical=typical)
        low, is_number = np.nan_to_num(np.fmin.reduce(X)), ~self.is_category[self.owners]
        with np.errstate(over="ignore"):
            reach = np.nan_to_num(np.fmax.reduce(X)) - low
        if np.isinf(reach).any():
            raise InputError("A column's range is too large to work with. Scale the columns first.")
        origin, unit = (
            np.where(is_number, low, self.origin),
            np.where(is_number & (reach > 0), reach, self.unit),
        )
        return replace(self, origin=origin, unit=unit, typical=typical)

    def embed(self, X: Floats) -> Floats:
        """A blank, NaN in X, has the value 0 and no weight."""
        X, points = np.require(X, np.float64, ("C", "W")), np.zeros((len(X), 2 * len(self.weights)))
        coding = (self.origin, self.unit, self.owners, self.is_level, self.weights, self.is_yes_no)
        parts = spans(len(X), 8 * X.shape[1])
        in_parallel(lambda task: _code(X, *coding, *parts[task], points), len(parts))
        return points

    def restore(self, points: Floats) -> Floats:
        values, weights = (half[:, self.owners] for half in np.hsplit(points, 2))
        values = np.where(self.is_level, values == np.arange(len(self.owners)), values)
        return np.where(
            weights > 0, values * self.unit + self.origin, np.nan if self.typical is None else self.typical
        )


def weight_shares(points: Floats) -> Floats:
    """For each point, the share of the full weight that its blanks leave it. Exactly 1 if it has none."""
    weights = points[:, points.shape[1] // 2 :]
    full = weights.max(axis=0)
    return 1 - (weights == 0) @ full / full.sum()


def read_mixed(table: Any, is_yes_no: bool) -> tuple[Floats, Coding]:
    """A DataFrame or array as X, with NaN for blanks and a category as the number of its level."""
    try:
        frame = pd.DataFrame(table).infer_objects()
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a table of numbers and categories ({error}).") from None
    if frame.empty:
        raise InputError(f"X must have at least one row and one column, but its shape is {frame.shape}.")
    columns, is_category = zip(*(_read_column(values) for _, values in frame.items()), strict=True)
    if is_yes_no and any(is_category):
        raise InputError(
            f"Jaccard compares yes/no columns, and “{frame.columns[is_category.index(True)]}” holds "
            "categories. Give it as 1 and 0, or True and False, or use Gower."
        )
    X = np.column_stack(columns)
    return X, Coding.plain(np.array(is_category), is_yes_no).fitted_to(X)


def _read_column(values: pd.Series) -> tuple[Floats, bool]:
    """Its values, and whether they only name levels."""
    kind = values.dtype.kind
    if kind in "mM":
        return ((values - values.min()) / pd.Timedelta(days=1)).to_numpy(np.float64, na_value=np.nan), False
    if kind == "c":
        raise InputError(f"The column “{values.name}” must hold real numbers or categories.")
    if kind in "iufb" or (
        values.dtype == object and pd.api.types.infer_dtype(values) in _NUMBERS_AMONG_BLANKS
    ):
        numbers = values.to_numpy(np.float64, na_value=np.nan)
        if np.isinf(numbers).any():
            raise InputError(f"The column “{values.name}” holds an infinity. Make it a blank, or a number.")
        return numbers, False
    levels = (
        values.cat
        if isinstance(values.dtype, pd.CategoricalDtype)
        else values.astype("str").astype("category").cat
    )
    return np.where(levels.codes < 0, np.nan, levels.codes), not levels.ordered


@compiled
def _code(
    X: Floats,
    origin: Floats,
    unit: Floats,
    owners: Ints,
    is_level: Bools,
    weights: Floats,
    is_yes_no: bool,
    start: int,
    stop: int,
    points: Floats,
) -> None:
    count, top = len(weights), 0.0
    for row in range(start, stop):
        for f in range(X.shape[1]):
            value, owner = (X[row, f] - origin[f]) / unit[f], owners[f]
            if np.isnan(value):
                continue
            if is_level[f]:  # of an average of rows, the commonest level
                if points[row, count + owner] == 0:
                    points[row, owner], top = _UNSEEN_LEVEL, 0.0
                if value > top:
                    points[row, owner], top = f, value
            else:
                points[row, owner] = 1.0 if is_yes_no and value != 0 else value
            points[row, count + owner] = weights[owner]
