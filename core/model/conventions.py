"""How the original table wrote its numbers, so that a new one is taken in the same way or stopped."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, sample_rows
from ..errors import InputError
from ..methods.labelling import require_entry
from ..prepare.recipe import Feature, Recipe, find_columns
from ..tables.table import PERCENTS, Table
from ..words import quoted

_ROWS_JUDGED, _LEAST_JUDGED = 5_000, 3


class Sizes(NamedTuple):
    """How large a column's values are, sign and zeros aside."""

    small: float
    typical: float
    large: float

    def misfit(self, values: Floats) -> float | None:
        """The typical size of these values, if most of them lie far beyond anything that the model saw."""
        if not len(sizes := _sizes(values)):
            return None
        low, middle, high = np.quantile(sizes, [0.25, 0.5, 0.75])
        too_small = high < self.small and middle < min(self.small / 3, self.typical / 5)
        too_large = low > self.large and middle > max(self.large * 3, self.typical * 5)
        return float(middle) if too_small or too_large else None


@dataclass(frozen=True)
class Conventions:
    sizes: Mapping[str, Sizes]
    missing_codes: Mapping[str, tuple[float, ...]] | None
    """None if the user had such codes kept as numbers."""
    knows_percents: bool = True
    """Format 1 does not say whether 30% was 30, as in a CSV, or 0.3, as in a workbook."""

    @classmethod
    def of(cls, table: Table, recipe: Recipe, scale_free: bool) -> Self:
        names = [] if scale_free else [feature.column for feature in _numbers(recipe)]
        rows = table.frame.iloc[sample_rows(len(table.frame), _ROWS_JUDGED)][names].to_numpy(np.float64)
        # Two digits say enough, and give no row away.
        sizes = {
            name: Sizes(*(float(f"{size:.2g}") for size in np.quantile(found, [0.02, 0.5, 0.98])))
            for name, values in zip(names, rows.T, strict=True)
            if len(found := _sizes(values))
        }
        source = getattr(table, "source", table)
        blanked = source.origin.blanked if source.origin else {}
        codes = {name: tuple(np.unique(cells.codes).tolist()) for name, cells in blanked.items()}
        return cls(sizes, None if source.found.missing_codes is False else codes)

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, entry: Any) -> Self:
        def finite(values: Any) -> tuple[float, ...]:
            require_entry(
                all(type(value) in (int, float) and abs(value) < np.inf for value in values), "conventions"
            )
            return tuple(map(float, values))

        try:
            sizes, codes = entry["sizes"], entry["missing_codes"]
            return cls(
                {name: Sizes(*finite(values)) for name, values in sizes.items()},
                None if codes is None else {name: finite(values) for name, values in codes.items()},
                bool(entry["knows_percents"]),
            )
        except (TypeError, AttributeError):
            raise InputError("Its entry 'conventions' is not as Flockview writes it.") from None

    @classmethod
    def of_format_1(cls, recipe: Recipe, centres: Floats | None) -> Self:
        """Generous sizes, from each column's median and scaling, and the centres if they are in its units."""
        sizes = {}
        for place, feature in enumerate(recipe.features):
            if feature.kind == "number":
                reach = [] if centres is None else centres[:, place].tolist()
                if (feature.shift, feature.divisor) != (0, 1):
                    reach += [-2, 2]
                with np.errstate(over="ignore"):
                    large = float(np.abs([2 * feature.fill, *feature.original(np.array(reach))]).max())
                typical = max(abs(feature.fill), large / 50)
                if 0 < large < np.inf:
                    sizes[feature.column] = Sizes(typical / 10, typical, large)
        return cls(sizes, {}, knows_percents=False)

    def applied_to(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With the original table's codes as blanks, and percentages on its scale."""
        changed = {}
        for name, values in _found(self.missing_codes or {}, frame).items():
            changed[values.name] = values.mask(values.isin((self.missing_codes or {})[name]))
        percents = {} if self.knows_percents else frame.attrs.get(PERCENTS, {})
        for name, values in _found(self.sizes if percents else {}, frame).items():
            if values.name in percents and _wants_fractions(
                self.sizes[name], values.to_numpy(), percents[values.name]
            ):
                changed[values.name] = values / 100
        return _with(frame, changed)

    def with_real_values(self, table: Table) -> Table:
        """What looks like a code in a few new rows may have been an ordinary value in the original."""
        changed = {}
        sizes = {values.name: self.sizes[name] for name, values in _found(self.sizes, table.frame).items()}
        for name, cells in table.origin.blanked.items() if table.origin else ():
            real = np.full(len(cells.rows), self.missing_codes is None)
            if name in sizes and self.knows_percents:
                real |= (cells.codes > 0) & (cells.codes <= sizes[name].large)
            if real.any() and name in table.frame:
                changed[name] = table.frame[name].copy()
                changed[name].iloc[cells.rows[real]] = cells.codes[real]
        if not changed:
            return table
        note = f"As in the original table, such values are numbers in {quoted(list(changed), 6)}."
        return replace(table, frame=_with(table.frame, changed), notes=(*table.notes, note))

    def check(self, frame: pd.DataFrame) -> None:
        frame = self.applied_to(frame)
        rows, misfits = sample_rows(len(frame), _ROWS_JUDGED), {}
        for name, column in _found(self.sizes, frame).items():
            values = column.iloc[rows].to_numpy(np.float64, na_value=np.nan)
            if len(_sizes(values)) >= _LEAST_JUDGED and (size := self.sizes[name].misfit(values)):
                misfits[name] = size
        if misfits:
            (name, size), *others = misfits.items()
            also = f" The same goes for {quoted([other for other, _ in others], 6)}." if others else ""
            raise InputError(
                f"The column “{name}” is on another scale than the model's: its values are about "
                f"{_rounded(size)} here, and were about {_rounded(self.sizes[name].typical)}.{also} "
                "Nothing was labelled. Put it in the original units, or cluster this table afresh."
            )


def _rounded(size: float) -> str:
    return f"{float(f'{size:.2g}'):,.12g}"


def _numbers(recipe: Recipe) -> list[Feature]:
    return [feature for feature in recipe.features if feature.kind == "number"]


def _sizes(values: Floats) -> Floats:
    return np.abs(values[np.isfinite(values) & (values != 0)])


def _found(names: Mapping[str, object], frame: pd.DataFrame) -> dict[str, pd.Series]:
    """Those of the columns that the frame has, as numbers. The recipe complains of the rest."""
    columns = find_columns(list(names), frame)
    return {name: values for name, values in columns.items() if values.dtype.kind in "iuf"}


def _with(frame: pd.DataFrame, columns: dict[Any, pd.Series]) -> pd.DataFrame:
    frame = frame.copy(deep=False) if columns else frame
    for name, values in columns.items():
        frame[name] = values
    return frame


def _wants_fractions(sizes: Sizes, percents: Floats, stored_as_fractions: bool) -> bool:
    """As this kind of file was read at the time, unless the model was plainly made from the other kind."""
    as_percents, as_fractions = (sizes.misfit(values) is None for values in (percents, percents / 100))
    if stored_as_fractions:
        return as_fractions or not (as_percents and sizes.typical > 1.5)
    return as_fractions and not as_percents and sizes.typical <= 1.5
