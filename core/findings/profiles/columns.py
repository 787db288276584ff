"""One column, clustered on or not, summed up for each cluster by the figure that suits it."""

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from ...analysis.scores.agreement import cross_table
from ...arrays import Floats, Ints, sample_rows
from ...metrics import globe
from ...prepare.columns.answers import yes_or_no
from ...prepare.recipe import Feature, coded
from ...result import Result
from ...words import numbers, percent
from .categories import cramers_v, pooled
from .standing import clustered_standing, standing_of

MOST_DESCRIBING = 100
_SKEWED, _LEAST_DIFFERENT_AMOUNTS, _ROWS_FOR_SHAPE = 1.0, 12, 20_000
_MOST_LEVELS = 500
_TAKINGS = re.compile(
    r"revenue|sales|spend(?!ing score)|spent|amount|turnover|monetary|mnt|umsatz|金额|销售", re.I
)
_NO_TOTAL = re.compile(r"average|mean|score|rate|share|per\b|%", re.I)


class Statistic(StrEnum):
    AVERAGE = "average"
    MEDIAN = "median"
    YES = "% yes"
    COMMONEST = "commonest"


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """Blanks are left out. `values` and `texts` have an entry for each cluster, then one for them all."""

    column: str
    is_clustered: bool
    statistic: Statistic
    values: Floats
    """For a category, the share of its commonest level."""
    texts: list[str]
    counts: Ints
    """Of each cluster's rows that are not blank."""
    gaps: Floats
    """Each cluster's standing, in standard deviations. NaN for a category."""
    effect: float
    """Eta squared, or for a category the square of Cramér's V."""
    levels: tuple[str, ...] = ()
    level_shares: Floats | None = None
    """Clusters, then all rows, by levels."""


def summarise(result: Result, column: str) -> ColumnSummary:
    summaries = result.remember("column summaries", dict[str, ColumnSummary])
    if column not in summaries:
        summaries[column] = _summary(result, column)
    return summaries[column]


def describing_columns(result: Result) -> list[str]:
    """Those that were not clustered on."""
    if not result.dataset.space.metric.has_coordinates:
        return []
    return [
        name for name in result.prepared.describing if result.prepared.table.frame[name].dtype.kind != "M"
    ][:MOST_DESCRIBING]


def takings_column(result: Result) -> str | None:
    """The amount whose total people would ask about, such as revenue: the largest of those named so."""
    if not result.dataset.space.metric.has_coordinates:
        return None
    frame, names = result.prepared.table.frame, [*result.prepared.recipe.columns, *describing_columns(result)]
    named = [name for name in names if _TAKINGS.search(name) and not _NO_TOTAL.search(name)][:MOST_DESCRIBING]
    totals = {name: frame[name].sum() for name in named if total_shares(result, name) is not None}
    return max(totals, key=totals.__getitem__, default=None)


def total_shares(result: Result, column: str) -> Floats | None:
    """Each cluster's share of the column's sum over all clusters. None unless it holds amounts."""
    values = result.prepared.column(column)
    if values.dtype.kind != "f" or result.prepared.roles[column] == "category":
        return None
    sums = np.bincount(result.labels + 1, np.nan_to_num(values.to_numpy(), posinf=0, neginf=0))[1:]
    return sums / sums.sum() if sums.min() >= 0 and 0 < sums.sum() < np.inf else None


def numbers_in(result: Result, column: str) -> Floats:
    """Of a column that is no category, for the rows of X. NaN for a blank."""
    place = _place_of(result, column)
    return (
        Feature(column).read(result.prepared.column(column))
        if place is None
        else result.prepared.observed[:, place]
    )


def _place_of(result: Result, column: str) -> int | None:
    features = result.prepared.recipe.features
    places = result.dataset.remember("places", lambda: {each.column: at for at, each in enumerate(features)})
    return places.get(column)


def _summary(result: Result, column: str) -> ColumnSummary:
    prepared = result.prepared
    if (place := _place_of(result, column)) is not None:
        feature, standing = prepared.recipe.features[place], clustered_standing(result)
        if feature.kind == "level":
            return _category(result, column, True)
        return _amount(
            result, feature, prepared.observed[:, place], standing.gaps[:, place], standing.effects[place]
        )
    cells = prepared.column(column)
    different = cells.dropna().unique()
    is_flag = len(different) <= 4 and all(
        value in (0, 1) or yes_or_no(str(value)) is not None for value in different
    )
    if not is_flag and (
        cells.dtype.kind != "f"
        or prepared.table.guesses[column].role == "category"
        or dict(prepared.preparation.roles).get(column) == "category"
    ):
        return _category(result, column, False)
    feature = Feature(column, "flag" if is_flag else "number")
    values = feature.read(cells)
    usual = np.nanmean(np.abs(values)) if np.nan_to_num(values).any() else 1.0
    evened = np.arcsinh(values / usual * 10) if _is_skewed(values) else values / usual
    standing = standing_of(evened[:, None], result.labels, result.k)
    return _amount(result, feature, values, standing.gaps[:, 0], standing.effects[0], is_clustered=False)


def _amount(
    result: Result, feature: Feature, values: Floats, gaps: Floats, effect: float, is_clustered: bool = True
) -> ColumnSummary:
    statistic = Statistic.AVERAGE
    if feature.kind == "flag":
        statistic = Statistic.YES
    elif (
        feature.kind == "number"
        and not result.prepared.course
        and (feature.log != "none" or _is_skewed(values))
    ):
        statistic = Statistic.MEDIAN
    middle = np.median if statistic is Statistic.MEDIAN else np.mean
    groups = [*(values[rows] for rows in result.members), values[result.labels >= 0]]
    groups = [own[~np.isnan(own)] for own in groups]
    if result.dataset.space.metric.is_on_globe and _place_of(result, feature.column) == 1:
        groups = [globe.within_half_a_turn(own, globe.middle_longitude(own)) for own in groups]
    found = np.array([middle(own) if len(own) else np.nan for own in groups])
    if statistic is Statistic.YES:
        texts = [percent(value) for value in found]
    elif are_years(feature, found):
        texts = [text.replace(",", "") for text in numbers(found)]
    elif feature.kind == "rank":
        texts = ["–" if np.isnan(value) else f"{value:.1f} ({feature.word(value)})" for value in found]
    else:
        texts = numbers(found)
    counts = np.array([len(own) for own in groups[:-1]])
    return ColumnSummary(feature.column, is_clustered, statistic, found, texts, counts, gaps, float(effect))


def are_years(feature: Feature, values: Floats) -> bool:
    """Years are written with no comma."""
    return feature.kind == "date" or not ((values <= 1800) | (values >= 2100)).any()


def _category(result: Result, column: str, is_clustered: bool) -> ColumnSummary:
    codes, levels = coded(result.prepared.column(column))
    if len(levels) > _MOST_LEVELS:  # the rarest count as one level, which is never named
        codes, kept = pooled(codes, _MOST_LEVELS)
        levels = [levels[code] for code in kept]
    counts = np.zeros((result.k, len(levels) + 1), dtype=np.int64)
    if ((codes >= 0) & (result.labels >= 0)).any():
        found = cross_table(result.labels, codes)
        counts[: found.shape[0], : found.shape[1]] = found
    every = np.vstack([counts, counts.sum(axis=0)])
    shares = (every / np.maximum(every.sum(axis=1, keepdims=True), 1))[:, : max(len(levels), 1)]
    texts = [f"{levels[own.argmax()]} ({percent(own.max())})" if own.any() else "–" for own in shares]
    # Levels that each hold a few rows match any clusters by chance.
    effect = cramers_v(counts) ** 2 - (max(result.k, len(levels)) - 1) / max(every[-1].sum(), 1)
    figures = shares.max(axis=1), texts, counts.sum(axis=1), np.full(result.k, np.nan), max(effect, 0.0)
    return ColumnSummary(column, is_clustered, Statistic.COMMONEST, *figures, tuple(levels), shares)


def _is_skewed(values: Floats) -> bool:
    seen = pd.Series(values[sample_rows(len(values), _ROWS_FOR_SHAPE)]).dropna()
    return seen.nunique() >= _LEAST_DIFFERENT_AMOUNTS and abs((seen / seen.abs().max()).skew()) > _SKEWED
