"""A new table labelled by a model, and how it compares with the table that the model came from."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..errors import AmbiguousFile
from ..prepare.recipe import Feature, level_names, match_columns, read_features
from ..tables.table import Table
from ..words import plural, sentences
from .assignment import Assignment, beside_cells
from .model import FAR_MEANS, Model

_WORRYING_FAR_SHARE, _LEAST_WORRYING_ROWS = 0.1, 3


@dataclass(frozen=True, eq=False)
class NewRows:
    model: Model
    table: Table
    assignment: Assignment

    def labelled(self) -> pd.DataFrame:
        return beside_cells(self.table, self.assignment)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """A line for each cluster. Shares are of the rows that have a cluster."""
        labels, k = self.assignment.labels, len(self.model.names)
        sizes = np.bincount(labels + 1, minlength=k + 1)[1:]
        return pd.DataFrame(
            {
                "Cluster": np.arange(1, k + 1),
                "Name": self.model.names,
                "Rows": sizes,
                "Share now": sizes / max(sizes.sum(), 1),
                "Share originally": self.model.sizes / self.model.sizes.sum(),
                "Far away": np.bincount(labels[self.assignment.far], minlength=k),
            }
        )

    @property
    def numbered_names(self) -> list[str]:
        """As a Result shows them."""
        names = enumerate(self.model.names, 1)
        return [name if name == f"Cluster {number}" else f"{number} · {name}" for number, name in names]

    @property
    def looks_different(self) -> bool:
        """So many rows are far away that the units or the population have probably changed."""
        far, rows = self.shares[["Far away", "Rows"]].sum()
        return bool(far >= _LEAST_WORRYING_ROWS and far > _WORRYING_FAR_SHARE * rows)

    @property
    def verdict(self) -> str:
        far, rows = self.shares[["Far away", "Rows"]].sum()
        found = (
            f"{rows:,} of {len(self.table.frame):,} rows were labelled, and {far:,} "
            f"({far / max(rows, 1):.1%}) {'is' if far == 1 else 'are'} far away."
        )
        advice = "That is many: check that the units are the same, or cluster this table afresh."
        return sentences(found, advice if self.looks_different else None)

    @cached_property
    def notes(self) -> list[str]:
        """What was filled in, left out or never seen before."""
        notes = [f"A row is far away if it is {FAR_MEANS}.", *self.table.notes]
        notes += [
            f"Not labelled, because {why}: {plural(len(rows), 'row')}."
            for why, rows in self.assignment.reasons.items()
        ]
        recipe, labelled = self.model.recipe, self.assignment.labels >= 0
        frame = self.model.conventions.applied_to(self.table.frame)
        blank = np.zeros(len(labelled), dtype=bool)
        by_column = {name: list(own) for name, own in groupby(recipe.features, lambda each: each.column)}
        for name, values in match_columns(recipe.columns, frame).items():
            missing = (values.isna() | values.isin([np.inf, -np.inf])).to_numpy()
            if not by_column[name][0].blank_is_no:
                blank |= missing
            worded = [f for f in by_column[name] if f.kind == "level" or f.levels]
            if worded and (new := _unknown(worded, values) & ~missing).any():
                example = level_names(values[new]).iloc[0]
                notes.append(
                    f"“{name}” has values that the model never saw, such as “{example}”: "
                    f"{plural(new.sum(), 'row')}."
                )
        if filled := (blank & labelled).sum():
            how = "with the original table's median" if recipe.typical is None else "from similar rows"
            notes.append(f"Blanks were filled {how}: {plural(filled, 'row')}.")
        return notes


def label_new_rows(model: Model, table: Table) -> NewRows:
    table = model.shaped(model.conventions.with_real_values(_under_known_names(table, model.columns)))
    used = match_columns(model.recipe.columns, table.frame).values()
    if doubted := [values.name for values in used if values.name in table.doubtful_dates]:
        raise AmbiguousFile(
            f"In “{doubted[0]}”, a date such as 03/04 could be in March or April. Say which comes first.",
            "day_first",
            {True: "The day comes first", False: "The month comes first"},
        )
    assignment = model.assign(table.frame)
    model.conventions.check(table.frame)
    return NewRows(model, table, assignment)


def _under_known_names(table: Table, wanted: list[str]) -> Table:
    """A model may know a column by one line of a header that has several."""
    names: dict[str, str] = {}
    missing = {*wanted} - {*table.frame.columns}
    for line in table.origin.header_lines if table.origin and missing else ():
        names |= {own: part for own, part in zip(table.frame.columns, line, strict=True) if part in missing}
        missing -= {*line}
    return replace(table, frame=table.frame.rename(columns=names)) if names else table


def _unknown(features: list[Feature], values: pd.Series) -> Bools:
    read = read_features(features, {features[0].column: values})
    return ~(read == 1).any(axis=0) if features[0].kind == "level" else np.isnan(read[0])
