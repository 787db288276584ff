"""A table made ready to cluster, with the way back to its rows, names and units."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Bools, Ints
from ..tables.roles import Role
from ..tables.table import Table
from ..words import listed, plural, quoted
from .columns.answers import natural_order
from .columns.headings import Course
from .options import Preparation
from .reasons import Reason
from .recipe import Encoded, Recipe, level_names, without
from .rows.filters import in_words
from .steps import Step, StepKind
from .values.scaling import CHOSEN_AUTOMATICALLY, SCALINGS


@dataclass(frozen=True, eq=False)
class Prepared(Encoded):
    """`X`, `observed`, `rows` and `reasons` are described in Encoded."""

    table: Table
    preparation: Preparation
    recipe: Recipe
    scaling: str
    """The one that was used."""
    constants: tuple[str, ...]
    steps: tuple[Step, ...] = ()
    """What was done without being asked."""
    course: Course | None = None
    """Set if the columns of X follow one quantity through time."""
    is_place: bool = False
    """Whether X is a latitude and a longitude, in that order."""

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
        """What was changed, filled in or left out."""
        return (*self.table.notes, *(step.text for step in self.steps), *self.omissions)

    @cached_property
    def omissions(self) -> tuple[str, ...]:
        """What was left out or filled in, other than by an automatic step."""
        notes = [
            f"{plural(len(rows), 'row is not clustered', 'rows are not clustered, each')} because {reason}."
            for reason, rows in self.reasons.items()
        ]
        firsts = list({feature.column: place for place, feature in enumerate(self.recipe.features)}.values())
        if self.recipe.typical is None and (blank := np.isnan(self.observed)[:, firsts]).any():
            cells, rows = int(blank.sum()), int(blank.any(axis=1).sum())
            notes.append(
                f"{plural(cells, 'blank cell')} in {plural(rows, 'row')} "
                f"{'were' if cells > 1 else 'was'} filled with the column's median."
            )
        if Reason.FILTERED in self.reasons:
            notes.append(f"Kept: rows where {listed([in_words(each) for each in self.preparation.keep])}.")
        if self.constants:
            notes.append(f"Left out because every row has the same value: {', '.join(self.constants[:8])}.")
        return tuple(notes)

    @property
    def kind(self) -> str:
        """What sort of table it was taken for, in a few words. Empty for plain numbers."""
        kinds = {feature.kind for feature in self.recipe.features}
        if self.course:
            return "Curves, by shape" if self.course.by_shape else "Curves, by level"
        if self.is_place:
            return "Places"
        if kinds == {"flag"}:
            return "Yes or no"
        if "number" in kinds:
            return "Numbers and categories" if "level" in kinds else ""
        return "Categories" if "level" in kinds else "Ordered answers" if "rank" in kinds else ""

    @cached_property
    def wild(self) -> Bools:
        """The cells of X that count as less extreme than they are."""
        return self.recipe.wild(self.observed)

    @cached_property
    def describing(self) -> list[str]:
        """The numbers and categories that are not clustered on, but can tell the clusters apart."""
        quiet = {name for step in self.steps if step.kind == StepKind.QUIET for name in step.columns}
        passed_over = {*self.recipe.columns, *self.constants, *quiet}
        roles = {name: guess.role for name, guess in self.table.guesses.items()} | dict(
            self.preparation.roles
        )
        return [name for name in roles if roles[name] in ("feature", "category") and name not in passed_over]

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
        name = self.preparation.order_by
        values, given = self.column(name), dict(self.preparation.orders).get(name)
        if given or values.dtype.kind not in "fM":
            values = level_names(values)
            values = values.map(
                {level: place for place, level in enumerate(given or natural_order(values.dropna().unique()))}
            )
        return np.array(values.sort_values(kind="stable").index)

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
        prefix = f"{self._naming_column} " if values.dtype.kind == "f" else ""
        names = level_names(values)
        if self.stand_in_column:
            names = names.fillna(self.table.frame[self.stand_in_column].iloc[rows])
        names = names.fillna("").tolist()
        return [prefix + name if name else number for name, number in zip(names, numbers, strict=True)]

    def pair_name(self, positions: ArrayLike) -> str:
        """Two rows of X, or one that is listed twice."""
        return " and ".join(self.row_names(pd.unique(np.asarray(positions))))

    def measured(self, on_globe: bool, skipping_blanks: bool) -> Self:
        """With the steps as they are under a distance that has these properties."""
        steps = list(self.steps)
        if skipping_blanks:
            text = "Blank cells are left out of the distance, and filled from similar rows only to draw them."
            steps = [replace(step, text=text) if step.kind == StepKind.BLANKS else step for step in steps]
        if on_globe and self.is_place and self.preparation.allows(StepKind.GLOBE):
            text = f"{quoted(self.features)} give a place, so distances are measured on the globe, in km."
            steps.append(Step(StepKind.GLOBE, tuple(self.features), text))
        return self if tuple(steps) == self.steps else replace(self, steps=tuple(steps))

    def without(self, mask: Bools, reason: Reason) -> Self:
        """With some rows of X left unclustered."""
        kept = without(self, mask, reason)
        return replace(self, X=kept.X, observed=kept.observed, rows=kept.rows, reasons=kept.reasons)

    @cached_property
    def stand_in_column(self) -> str | None:
        """The column that names the rows with no name, as a country does where there is no province."""
        frame = self.table.frame.head(1000)
        if self._naming_column is None or frame[self._naming_column].dtype.kind == "f":
            return None
        unnamed = frame[frame[self._naming_column].isna()].select_dtypes("str")
        return next((name for name in unnamed if 1 < len(unnamed) == unnamed[name].nunique()), None)

    @cached_property
    def _naming_column(self) -> str | None:
        names = [name for name, role in self.roles.items() if role == "name"]
        head = self.table.frame.head(1000)
        unique = (name for name, role in self.roles.items() if role == "identifier" and head[name].is_unique)
        return names[0] if names else next(unique, None)
