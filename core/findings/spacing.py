"""The survey of pairs of rows for a result, from which the distances between its clusters are read."""

import numpy as np

from ..analysis.geometry import exact_rows, survey_sample
from ..analysis.pair_survey import PairSurvey
from ..compute import Progress, silent
from ..result import Result
from ..settings import MOST_CLUSTERS

MOST_SURVEYED = MOST_CLUSTERS


def pair_survey(result: Result, progress: Progress = silent, every_row: bool = False) -> PairSurvey:
    """Of the first MOST_SURVEYED clusters. A large table is sampled, unless `every_row` is asked for."""
    data, k = result.dataset, min(result.k, MOST_SURVEYED)
    clustered = int(result.sizes[:k].sum())
    count = clustered if every_row else min(clustered, exact_rows(data.space, data.points))

    def survey() -> PairSurvey:
        labels = np.where(result.labels < k, result.labels, -1)
        return survey_sample(data.space, data.points, labels, k, count, progress)

    return result.remember(("pair survey", count < clustered), survey)


def survey_note(result: Result) -> str:
    """What `pair_survey` leaves out by default; empty if nothing."""
    most = exact_rows(result.dataset.space, result.dataset.points)
    sampled = f"Pairs are estimated from a random sample of about {most:,} rows. "
    cut = f"Only the first {MOST_SURVEYED} clusters are compared."
    return (
        sampled * int(result.sizes[:MOST_SURVEYED].sum() > most) + cut * (result.k > MOST_SURVEYED)
    ).strip()
