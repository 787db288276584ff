"""Each row's cluster, distance and memberships, or why it has none."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..findings.centres import centres_of, distances_to
from ..prepare.reasons import Reason
from ..prepare.recipe import Recipe
from ..prepare.reshaping.tables import Summarised
from ..result import Result
from ..tables.column_names import unique_names
from ..tables.table import Table


@dataclass(frozen=True, eq=False)
class Assignment:
    """What is known of each row of a frame, clustered or not."""

    labels: Ints
    """From 0; -1 for a row in no cluster."""
    names: tuple[str, ...]
    """One for each cluster."""
    distances: Floats | None
    """To the cluster's centre, in the metric and after scaling. None where clusters have no centres."""
    reasons: Mapping[Any, Ints]
    """The rows in no cluster, by why not."""
    memberships: Floats | None = None
    far: Bools | None = None
    wild: np.ndarray | None = None
    """For each row, the first column in which a wild value was limited, or None."""

    def columns(self) -> pd.DataFrame:
        """As people read them, with clusters counted from 1."""
        unclustered = self.labels < 0
        columns = {
            "cluster": pd.arrays.IntegerArray(self.labels + 1, unclustered),
            "cluster_name": _texts(self.names, self.labels),
        }
        if self.distances is not None:
            columns["distance_to_centre"] = self.distances
        if self.memberships is not None:
            columns |= {f"membership_{c + 1}": shares for c, shares in enumerate(self.memberships.T)}
        if self.far is not None:
            columns["far_away"] = self.far
        if self.wild is not None:
            columns["wild_value_in"] = pd.array(self.wild, dtype="str")
        why = np.full(len(self.labels), -1)
        for code, rows in enumerate(self.reasons.values()):
            why[rows] = code
        return pd.DataFrame(columns | {"why_unclustered": _texts(tuple(self.reasons), why)}, copy=False)

    def spread(self, places: Ints, count: int, reasons: Mapping[Any, Ints]) -> "Assignment":
        """Within a frame of `count` rows, where these rows stand at `places` and `reasons` name the rest."""
        if len(places) == count:
            return self

        def widened(values: np.ndarray, blank: float | None) -> np.ndarray:
            wide = np.full((count, *values.shape[1:]), blank, values.dtype)
            wide[places] = values
            return wide

        own = {reason: places[rows] for reason, rows in self.reasons.items()}
        return Assignment(
            widened(self.labels, -1),
            self.names,
            None if self.distances is None else widened(self.distances, np.nan),
            {
                why: np.concatenate([found[why] for found in (own, reasons) if why in found])
                for why in {**own, **reasons}
            },
            None if self.memberships is None else widened(self.memberships, np.nan),
            None if self.far is None else widened(self.far, False),
            None if self.wild is None else widened(self.wild, None),
        )

    def of_lines(self, things: Summarised) -> "Assignment":
        """From the rows of a summarised table to the lines that they were made of."""
        places = np.flatnonzero(things.owners >= 0)
        owners = things.owners[places]

        def each(values: np.ndarray | None) -> np.ndarray | None:
            return None if values is None else values[owners]

        reasons = {why: np.flatnonzero(np.isin(owners, rows)) for why, rows in self.reasons.items()}
        facts = each(self.memberships), each(self.far), each(self.wild)
        lines = Assignment(self.labels[owners], self.names, each(self.distances), reasons, *facts)
        return lines.spread(places, len(things.owners), things.reasons)


def assignment_of(result: Result) -> Assignment:
    """For every row of the table's frame."""
    noise = np.flatnonzero(result.labels < 0)
    clustered = Assignment(
        result.labels,
        bare_names(result),
        distances_to_centres(result),
        {Reason.NOISE: noise} if len(noise) else {},
        result.memberships,
        wild=wild_columns(result.prepared.recipe, result.prepared.observed),
    )
    return clustered.spread(result.prepared.rows, len(result.dataset.table.frame), result.prepared.reasons)


def wild_columns(recipe: Recipe, observed: Floats) -> np.ndarray | None:
    """None if no value was limited."""
    if all(feature.low is None and feature.high is None for feature in recipe.features):
        return None
    wild = recipe.wild(observed)
    names = np.array([*(feature.column for feature in recipe.features), None], dtype=object)
    return names[np.where(wild.any(axis=1), wild.argmax(axis=1), -1)] if wild.any() else None


def bare_names(result: Result) -> tuple[str, ...]:
    """The names without their numbers, which have a column of their own."""
    return tuple(own or numbered for own, numbered in zip(result.own_names, result.names, strict=True))


def distances_to_centres(result: Result) -> Floats | None:
    centres = centres_of(result)
    return None if centres is None else distances_to(result, centres.points)


def beside_cells(table: Table, assignment: Assignment) -> pd.DataFrame:
    """Rows that reading set aside, such as a totals row, come back in their place."""
    cells = table.cells().reset_index(drop=True)
    set_aside: dict[str, list[int]] = {}
    for row, reason in table.set_aside.items():
        set_aside.setdefault(reason, []).append(row)
    reasons = {reason: np.array(rows) for reason, rows in set_aside.items()}
    return beside(cells, assignment.spread(frame_places(table), len(cells), reasons))


def beside_lines(table: Table, assignment: Assignment) -> pd.DataFrame:
    """Like beside_cells, but for a summarised table it gives the file's own lines."""
    if isinstance(table, Summarised):
        return beside_cells(table.source, assignment.of_lines(table))
    return beside_cells(table, assignment)


def frame_places(table: Table) -> Ints:
    """Where the rows of the table's frame stand among its cells."""
    return np.delete(np.arange(len(table.frame) + len(table.set_aside)), list(table.set_aside))


def beside(frame: pd.DataFrame, assignment: Assignment) -> pd.DataFrame:
    """The frame's own columns keep their names: if one is called "cluster", ours is "cluster (2)"."""
    added = assignment.columns()
    added.columns = unique_names(added.columns, taken=map(str, frame.columns))
    return pd.concat([frame.reset_index(drop=True), added], axis=1).set_axis(frame.index)


def _texts(texts: tuple[str, ...], codes: Ints) -> pd.api.extensions.ExtensionArray:
    """texts[code], and a blank for -1."""
    return pd.array([*texts, None], dtype="str").take(codes)
