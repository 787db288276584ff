"""How far apart a result's clusters are, from a survey of their pairs of rows."""

from ..analysis.geometry.definitions import LINKAGES, between, between_means, exact_rows, survey_sample
from ..analysis.geometry.pair_survey import PairSurvey
from ..arrays import Floats
from ..compute import Progress, silent
from ..result import Result


def sample_size(result: Result) -> int | None:
    """About how many rows `pair_survey` takes by default; None if it takes them all."""
    most = exact_rows(result.dataset.space, result.dataset.points)
    return most if result.sizes.sum() > most else None


def pair_survey(result: Result, progress: Progress = silent, every_row: bool = False) -> PairSurvey:
    data, count = result.dataset, (not every_row and sample_size(result)) or int(result.sizes.sum())
    return result.remember(
        ("pair survey", count),
        lambda: survey_sample(data.space, data.points, result.labels, result.k, count, progress),
    )


def linkage_tables(result: Result, survey: PairSurvey) -> dict[str, Floats]:
    """The k x k distances by each linkage that the metric allows."""
    data = result.dataset
    tables = {linkage: between(survey, linkage) for linkage in LINKAGES if linkage != "centroid"}
    if data.space.metric.has_coordinates:
        tables["centroid"] = result.remember(
            "between means",
            lambda: between_means(data.space, data.prepared.X, data.points, result.labels, result.k),
        )
    return tables
