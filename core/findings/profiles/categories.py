"""Each cluster's make-up by a category."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...analysis.scores.agreement import cross_table
from ...arrays import Ints
from ...result import Result

_MOST_LEVELS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class MakeUp:
    column: str
    levels: list[str]
    counts: Ints
    """Clusters x levels."""
    effect: float
    """Cramér's V: 0 if every cluster has the same mix, 1 if cluster and category settle each other."""


def category_columns(result: Result) -> list[str]:
    """The categories that were not clustered on."""
    return [name for name, role in result.prepared.roles.items() if role == "category"]


def make_up(result: Result, column: str) -> MakeUp:
    """The commonest levels, and the others as one."""

    def count() -> MakeUp:
        clustered = result.labels >= 0
        codes, levels = pd.factorize(result.prepared.category(column)[clustered], sort=True)
        if len(levels) > _MOST_LEVELS_SHOWN:
            codes, kept = pooled(codes, _MOST_LEVELS_SHOWN - 1)
            levels = [*levels[kept], f"({len(levels) - len(kept):,} others)"]
        counts = cross_table(result.labels[clustered], codes)
        return MakeUp(column, list(levels), counts, cramers_v(counts))

    return result.remember(("make-up", column), count)


def pooled(codes: Ints, most: int) -> tuple[Ints, Ints]:
    """New codes, in which all but the `most` commonest share the last; and the old codes of those."""
    common = np.argsort(-np.bincount(codes + 1)[1:], kind="stable")
    return np.append(np.minimum(np.argsort(common), most), -1)[codes], common[:most]


def cramers_v(counts: Ints) -> float:
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return 0.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    chi_squared = (np.square(counts - expected) / expected).sum()
    return float(np.sqrt(chi_squared / counts.sum() / (min(counts.shape) - 1)))
