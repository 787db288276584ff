"""Fisher's ordered partition: the exact best cuts of a series, for every k at once, with no n x n table.

least[k, end] is the lowest loss of the rows before `end` in k runs. The kernel takes TILE ends at a
time and grows their runs backwards by Welford's update, which loses no digits on large close values.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, as_count
from ..compute import Progress, compiled, silent, spans
from ..errors import InputError
from ..metrics import Metric, MetricLike
from ..metrics.forms import SQUARES
from ..metrics.kernel import TILE, empty_tiles, tile_costs
from ..metrics.lanes import Lanes, if_less, lane, lane_numbers, lesser, load, spread, store
from .labels import cluster_means, too_many_clusters
from .method import Fit, Job, Method, Summary
from .options import SAMPLE

MOST_ROWS = 100_000
USUAL_MOST_K = 20


@dataclass(frozen=True, eq=False)
class OrderedResult(Fit):
    """Runs are numbered in the order of the series."""

    loss: float
    order: Ints
    """The rows, as the series has them. Places below count along it."""
    least: Floats = field(repr=False)
    """least[k, end]: the lowest loss of the first `end` rows in k runs; infinite if there is none."""
    series: Floats = field(repr=False)

    @property
    def losses(self) -> Floats:
        """The best loss for k = 1, 2, ..."""
        return self.least[1:, -1]

    def run_losses(self, end: int) -> Floats:
        """The sum of squares of series[start:end], for each start."""
        return _run_losses(self.series, end)

    def edges(self, k: int, end: int | None = None) -> Ints:
        """The k + 1 places that bound the best k runs of the first `end` rows."""
        if as_count(k, "k") >= len(self.least):
            raise InputError(f"The cuts were worked out up to k = {len(self.least) - 1}, not {k}.")
        return _trace_back(self.series, self.least, k, end or len(self.series))

    def cut(self, k: int) -> Ints:
        """The labels for any k that `losses` covers."""
        return _labels(self.edges(k), self.order)


def ordered_partition(
    X: ArrayLike,
    k: int,
    metric: MetricLike = "euclidean",
    *,
    most_k: int = USUAL_MOST_K,
    progress: Progress = silent,
) -> OrderedResult:
    """Cut the rows of X, kept in order, into k runs. `.losses` goes up to `most_k`, or k if larger."""
    return ORDERED.run(ORDERED.job(X, metric, k, progress=progress), most_k=most_k)


def fit_ordered(
    points: Floats, order: Ints, k: int, most_k: int = USUAL_MOST_K, progress: Progress = silent
) -> OrderedResult:
    k, series = as_count(k, "k"), points[order]
    stretches = 1 + int((series[1:] != series[:-1]).any(axis=1).sum())
    if k > stretches:
        raise too_many_clusters(k, stretches, remark="Only neighbours that differ count as distinct here.")
    series -= series[0].copy()
    (count, features), layers = series.shape, min(max(k, as_count(most_k, "most_k")), stretches)
    tiles = -(-count // TILE)
    least = np.full((layers + 1, tiles * TILE + 1), np.inf)
    least[0, 0] = 0.0
    means, squares = empty_tiles(1, features), empty_tiles(2, TILE)
    for start, stop in spans(tiles, count * TILE * (2 * features + layers) / 2):
        progress((start / tiles) ** 2, "Trying every cut")
        _solve(series, start, stop, means, squares, least)
    least = least[:, : count + 1]
    labels = _labels(_trace_back(series, least, k, count), order)
    return OrderedResult(labels, float(least[k, count]), order, least, series)


def _trace_back(series: Floats, least: Floats, k: int, end: int) -> Ints:
    edges = [end]
    for runs in range(k - 1, 0, -1):
        edges.append(int((least[runs, : edges[-1]] + _run_losses(series, edges[-1])).argmin()))
    return np.array([0, *edges[::-1]])


def _labels(edges: Ints, order: Ints) -> Ints:
    labels = np.empty(len(order), dtype=np.int64)
    labels[order] = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    return labels


def _run_losses(series: Floats, end: int) -> Floats:
    losses = np.empty(end)
    _grow_one_run(series, empty_tiles(1, series.shape[1]), losses)
    return losses


@compiled(inline=True)
def _take_in(series: Floats, row: int, lengths: Lanes, means: Floats, losses: Lanes) -> Lanes:
    """Add a row to the front of TILE runs, which then have these lengths. One below 1 has not begun."""
    share = if_less(0.0, lengths, 1.0 / lengths, 1.0)
    gaps = tile_costs(SQUARES.code, 2.0, series, row, means, np.int64(0))
    for f in range(series.shape[1]):
        mean, value = load(means, f * TILE), series[np.uint64(row), f]
        store(means, f * TILE, if_less(1.0, lengths, mean + (value - mean) * share, value))
    return losses + gaps * (1.0 - share)


@compiled
def _grow_one_run(series: Floats, means: Floats, found: Floats) -> None:
    means.fill(0.0)
    losses = spread(0.0)
    for row in range(len(found) - 1, -1, -1):
        losses = _take_in(series, row, spread(len(found) - row), means, losses)
        found[row] = lane(losses, 0)


@compiled(inline=True)
def _try_starts(least: Floats, first_start: int, first_end: int, squares: Floats, which: int) -> None:
    """Offer TILE ends a last run from each of TILE starts, for every k."""
    for runs in range(1, len(least)):
        place = runs * least.shape[1] + first_end + 1
        best = load(least, place)
        for step in range(TILE):
            before = least[np.uint64(runs - 1), np.uint64(first_start + step)]
            best = lesser(before + load(squares, (which * TILE + step) * TILE), best)
        store(least, place, best)


@compiled
def _solve(series: Floats, start: int, stop: int, means: Floats, squares: Floats, least: Floats) -> None:
    for first in range(start * TILE, stop * TILE, TILE):
        means.fill(0.0)
        losses, ends = spread(0.0), lane_numbers() + (first + 1)
        for block in range(first, -1, -TILE):
            which = np.int64(block < first)
            for step in range(TILE - 1, -1, -1):
                lengths = ends - (block + step)
                losses = _take_in(series, min(block + step, len(series) - 1), lengths, means, losses)
                store(squares, (which * TILE + step) * TILE, if_less(0.0, lengths, losses, np.inf))
            if which:
                _try_starts(least, block, first, squares, which)
        # Runs that start inside the tile come last, since they build on its own ends.
        _try_starts(least, first, first, squares, np.int64(0))


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if not metric.is_euclidean:
        return (
            "An ordered partition adds up squared gaps from each run's average, which needs straight lines."
        )
    return None


def _fit(job: Job, most_k: int = USUAL_MOST_K) -> OrderedResult:
    order = np.arange(len(job.points)) if job.order is None else job.order
    return fit_ordered(job.points, order, job.k, most_k, job.progress)


def _blocks(job: Job, most: int) -> Summary:
    """Averages of neighbouring rows. A random sample would blur each cut; these move it by under a block."""
    count = len(job.points)
    order = np.arange(count) if job.order is None else job.order
    size = -(-count // most)
    firsts = order[::size]
    rows, pieces = np.sort(firsts), np.empty(count, dtype=np.int64)
    turns = np.searchsorted(rows, firsts)
    pieces[order] = turns.repeat(size)[:count]
    note = (
        f"The series was averaged in blocks of {size:,} rows, so cuts fall only between blocks. Pictures "
        "show each block's first row, and losses are those of the averages."
    )
    return Summary(
        rows, np.ascontiguousarray(cluster_means(job.points, pieces, len(rows))), note, pieces, order=turns
    )


ORDERED = Method(
    "ordered",
    "Ordered partition",
    _fit,
    (SAMPLE,),
    objection=_objection,
    most_rows=lambda metric, options, features: MOST_ROWS,
    summary_rows=20_000,
    summarise=_blocks,
    follows_order=True,
)
