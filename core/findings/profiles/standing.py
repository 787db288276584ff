"""How far each cluster's average stands from the overall one."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...methods.labels import cluster_sums
from ...result import Result


@dataclass(frozen=True, eq=False)
class Standing:
    """Blanks and noise are left out."""

    gaps: Floats
    """Clusters x columns, in standard deviations of the column. NaN where a cluster has no value."""
    effects: Floats
    """Eta squared: the share of a column's variation that lies between clusters."""


def clustered_standing(result: Result) -> Standing:
    """On the scale that was clustered: after a logarithm, $15 is as far from $49 as $1,500 from $4,900."""

    def find() -> Standing:
        prepared = result.prepared
        if not result.dataset.space.metric.has_coordinates:
            return Standing(np.zeros((result.k, 0)), np.zeros(0))
        blank = np.isnan(prepared.observed)
        return standing_of(
            np.where(blank, np.nan, prepared.X) if blank.any() else prepared.X, result.labels, result.k
        )

    return result.remember("standing", find)


def standing_of(values: Floats, labels: Ints, k: int) -> Standing:
    blank = np.isnan(values)
    has_blanks = blank.any()
    # Measured from one of its own values, a column keeps its digits when it is squared.
    centred = np.ascontiguousarray(values - np.nan_to_num(np.fmin.reduce(values[:1000])))
    if has_blanks:
        centred[blank] = 0
    sums = cluster_sums(centred, labels, k)
    counts = (
        cluster_sums(np.ascontiguousarray(~blank, float), labels, k)[:, :-1] if has_blanks else sums[:, -1:]
    )
    with np.errstate(all="ignore"):
        seen = counts.sum(axis=0)
        overall = sums[:, :-1].sum(axis=0) / seen
        variance = (
            cluster_sums(np.square(centred, out=centred), labels, k)[:, :-1].sum(axis=0) / seen - overall**2
        )
        gaps = (sums[:, :-1] / counts - overall) / np.sqrt(np.where(variance > 0, variance, np.inf))
        return Standing(gaps, np.nan_to_num(np.nansum(counts * gaps**2, axis=0) / seen).clip(0, 1))
