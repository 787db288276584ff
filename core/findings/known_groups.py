"""How the clusters line up with groups that were known beforehand."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..analysis.scores.agreement import adjusted_rand, cross_table, matching
from ..arrays import Ints
from ..errors import InputError
from ..prepare.recipe import level_names
from ..result import Result
from ..words import plural
from .profiles import category_columns

MOST_GROUPS = 100
_GRADES = (
    (0.9, "almost exactly"),
    (0.65, "well"),
    (0.3, "in part"),
    (0.1, "only loosely"),
    (-1, "hardly at all"),
)


@dataclass(frozen=True, eq=False)
class KnownGroups:
    column: str
    groups: list[str]
    """Ordered so that the table's diagonal holds the matches."""
    clusters: list[str]
    """With "Noise" last, if there is any."""
    counts: Ints
    """Clusters x groups."""
    ari: float
    note: str

    @property
    def sentence(self) -> str:
        words = next(words for least, words in _GRADES if round(self.ari, 2) >= least)
        return f"The clusters match {self.column} {words} (ARI {self.ari:.2f})."


def group_columns(result: Result) -> list[str]:
    """The columns that could hold known groups; first the one that the settings name."""
    named = result.prepared.preparation.known_groups
    return list(dict.fromkeys([*([named] if named else []), *category_columns(result)]))


def known_groups(result: Result, column: str) -> KnownGroups:
    """Rows whose group is blank are left out, and noise counts as one more cluster."""
    return result.remember(("known groups", column, result.names), lambda: _compare(result, column))


def _compare(result: Result, column: str) -> KnownGroups:
    codes, groups = pd.factorize(level_names(result.prepared.column(column)), sort=True)
    if not 0 < len(groups) <= MOST_GROUPS:
        raise InputError(
            f"“{column}” has {len(groups):,} different values, and known groups can number 1 to "
            f"{MOST_GROUPS}. Pick another column."
        )
    labels, known = np.where(result.labels < 0, result.k, result.labels), codes >= 0
    counts, order = cross_table(labels, codes), np.argsort(matching(codes, labels))
    blanks = int((~known).sum())
    return KnownGroups(
        column,
        list(groups[order]),
        [*result.names, "Noise"][: len(counts)],
        counts[:, order],
        adjusted_rand(labels[known], codes[known]),
        f"{plural(blanks, 'row is', 'rows are')} left out for a blank in {column}." if blanks else "",
    )
