"""The silhouette: how much nearer each row is to its own cluster than to the next one. Memory is linear."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, as_labels, sample_rows
from ...compute import Progress, compiled, in_parallel, silent, spans
from ...methods.labels import members_of
from ...metrics import MetricLike, Space, embed, wide
from ...metrics.kernel import TILE, distance_of, tile_costs
from ...metrics.lanes import load, spread, store, sum_of

MOST_EXACT_ROWS = 50_000
_SAMPLE_SIZES = (1_000, 10_000)
_TASKS_AT_ONCE = 8  # each holds a sum for every row
_MOST_WIDE_SUMS = 10_000_000
_BAND = (24, 192)  # rows measured at once in a wide table
_TASK = "Measuring silhouettes"


@dataclass(frozen=True, eq=False)
class Silhouette:
    rows: Ints
    """The rows that were scored: every clustered row, or a sample. Empty where the score is not defined."""
    values: Floats
    """Exact even for a sample, since each row is measured against the whole table."""
    neighbours: Ints
    """Each row's next-best cluster."""
    clustered: int
    """How many rows are not noise."""

    @property
    def is_defined(self) -> bool:
        return len(self.rows) > 0

    @property
    def is_sample(self) -> bool:
        return 0 < len(self.rows) < self.clustered

    @property
    def mean(self) -> float:
        """NaN where not defined."""
        return float(self.values.mean()) if self.is_defined else np.nan

    @property
    def error(self) -> float:
        """Half the width of the mean's 95% interval; 0 if it is exact."""
        if not self.is_sample:
            return 0.0
        return float(1.96 * self.values.std(ddof=1) * np.sqrt(1 / len(self.rows) - 1 / self.clustered))

    @property
    def text(self) -> str:
        """The score as every page shows it."""
        if not self.is_defined:
            return "not defined"
        return f"{self.mean:.3f} ± {max(self.error, 0.001):.3f}" if self.is_sample else f"{self.mean:.3f}"

    @property
    def note(self) -> str:
        """What to say beside the score; empty if it is exact."""
        if not self.is_defined:
            return "The silhouette needs at least two clusters, and fewer clusters than rows."
        if not self.is_sample:
            return ""
        return (
            f"The silhouette is estimated from a random {len(self.rows):,} of {self.clustered:,} rows; "
            "± gives its 95% interval."
        )


def silhouette(X: ArrayLike, labels: ArrayLike, metric: MetricLike = "euclidean") -> Floats:
    """Each row's exact silhouette, from -1 to 1. A row alone in its cluster scores 0.

    Noise is left out and scores NaN. So does every row if there is one cluster, or one for each row.
    """
    space, points = embed(X, metric)
    found = find_silhouette(space, points, as_labels(labels, len(points)), most_exact=len(points))
    values = np.full(len(points), np.nan)
    values[found.rows] = found.values
    return values


def find_silhouette(
    space: Space, points: Floats, labels: Ints, progress: Progress = silent, most_exact: int = MOST_EXACT_ROWS
) -> Silhouette:
    """For a Result, call `result.silhouette()`, so that every page shows one number."""
    rows, k = np.flatnonzero(labels >= 0), int(labels.max()) + 1
    clustered = len(rows)
    if not 1 < k < clustered:
        return Silhouette(rows[:0], np.zeros(0), rows[:0], clustered)
    is_wide = space.is_wide(points) and len(points) * k <= _MOST_WIDE_SUMS
    sums = (_WideSums if is_wide else _TiledSums)(space, points, labels, k)
    if clustered <= most_exact:
        sums.add_every_pair(progress)
    else:
        rows = rows[sample_rows(clustered, int(np.clip(most_exact**2 / 2 / clustered, *_SAMPLE_SIZES)))]
        sums.add_rows(rows, progress)
    mates = sums.sizes[labels[rows]] - 1
    inside, outside = sums.own[rows] / np.maximum(mates, 1), sums.nearest[rows]
    larger = np.maximum(inside, outside)
    values = np.divide(outside - inside, larger, out=np.zeros(len(rows)), where=(larger > 0) & (mates > 0))
    return Silhouette(rows, values, sums.neighbours[rows], clustered)


class _Sums:
    """For each row: the sum of its distances within its cluster, and its least mean distance to another."""

    def __init__(self, space: Space, points: Floats, labels: Ints, k: int) -> None:
        self._members = members_of(labels, k)
        self.sizes = np.array([len(members) for members in self._members])
        self.own, self.nearest = np.zeros(len(points)), np.full(len(points), np.inf)
        self.neighbours = np.full(len(points), -1)
        self._formula, self._points, self._labels = space.formula, points, labels


class _WideSums(_Sums):
    """Bands of rows meet the other rows in order of cluster, so that each cluster is one stretch."""

    def add_every_pair(self, progress: Progress) -> None:
        """Each pair is measured once, from the band that comes first, and counts for both."""
        rows = np.concatenate(self._members)
        sums, labels = np.zeros((len(rows), len(self.sizes))), self._labels[rows]
        height = int(np.clip(len(rows) // (10 * _BAND[0]) * _BAND[0], *_BAND))
        for start in range(0, len(rows), height):
            progress(1 - (1 - start / len(rows)) ** 2, _TASK)
            stop = start + height
            table = wide.distances(self._formula[0], self._points, rows[start:stop], rows[start:])
            _add_band(table, labels[start:], sums[start:])
        self._keep(rows, sums)

    def add_rows(self, rows: Ints, progress: Progress) -> None:
        others, firsts = np.concatenate(self._members), np.cumsum(self.sizes) - self.sizes
        for start in range(0, len(rows), _BAND[0]):
            progress(start / len(rows), _TASK)
            band = rows[start : start + _BAND[0]]
            table = wide.distances(self._formula[0], self._points, band, others)
            self._keep(band, np.add.reduceat(table, firsts).T)

    def _keep(self, rows: Ints, sums: Floats) -> None:
        own = np.arange(len(rows)), self._labels[rows]
        self.own[rows], sums[own] = sums[own], np.inf
        sums /= self.sizes
        self.nearest[rows], self.neighbours[rows] = sums.min(axis=1), sums.argmin(axis=1)


class _TiledSums(_Sums):
    def __init__(self, space: Space, points: Floats, labels: Ints, k: int) -> None:
        super().__init__(space, points, labels, k)
        # Each cluster starts a new tile; the spare places of its last one weigh nothing.
        self._edges = np.concatenate([[0], np.cumsum(-(-self.sizes // TILE))])
        self._slots = np.full(self._edges[-1] * TILE, -1)
        for members, edge in zip(self._members, self._edges * TILE, strict=False):
            self._slots[edge : edge + len(members)] = members
        self._weights = (self._slots >= 0).astype(np.float64)
        self._tiles = space.tiles(points, np.maximum(self._slots, 0))

    def add_every_pair(self, progress: Progress) -> None:
        """Each pair is measured once, from the row that comes first, and counts for both."""
        for cluster, members in enumerate(self._members):
            first, last = self._edges[cluster : cluster + 2]
            received = self._add(members, first, progress)
            self.own[members] += received[: len(members)]
            later, means = self._slots[last * TILE :], received[(last - first) * TILE :] / len(members)
            nearer = (later >= 0) & (means < self.nearest[later])
            self.nearest[later[nearer]], self.neighbours[later[nearer]] = means[nearer], cluster

    def add_rows(self, rows: Ints, progress: Progress) -> None:
        self._add(rows, -1, progress)

    def _add(self, rows: Ints, first_tile: int, progress: Progress) -> Floats:
        """Gives what each slot from `first_tile` on is owed. With -1, rows meet every tile, one way."""
        strips, tiles, mirrored = -(-len(rows) // TILE), self._tiles, first_tile >= 0
        parts = spans(strips, TILE * TILE * (len(tiles) - first_tile) * (tiles.shape[1] + 4), most_work=4e8)
        given = (*self._formula, self._points, self._labels, rows, tiles, self._weights)
        found = (self.own, self.nearest, self.neighbours)
        room = (len(tiles) - first_tile) * TILE if mirrored else 0
        owed = np.zeros((min(len(parts), _TASKS_AT_ONCE), room))

        def measure(batch: list[tuple[int, int]]) -> None:
            in_parallel(
                lambda task: _measure(
                    *given, self._edges, self.sizes, first_tile, *batch[task], owed[task], *found
                ),
                len(batch),
            )

        for start in range(0, len(parts), _TASKS_AT_ONCE):
            done = parts[start][0]
            progress(1 - (1 - (first_tile + done) / len(tiles)) ** 2 if mirrored else done / strips, _TASK)
            measure(parts[start : start + _TASKS_AT_ONCE])
        return owed.sum(axis=0)


@compiled(in_any_order=True)
def _add_band(table: Floats, labels: Ints, sums: Floats) -> None:
    """The table's columns are the first of its rows. `labels` are in order."""
    height = table.shape[1]
    edges = np.searchsorted(labels[:height], np.arange(labels[0], labels[height - 1] + 2))
    owed = np.zeros(height)
    for row in range(len(table)):
        line = table[row]
        for place in range(len(edges) - 1):
            total, stretch = 0.0, line[edges[place] : edges[place + 1]]
            for column in range(len(stretch)):
                total += stretch[column]
            sums[row, labels[0] + place] += total
        if row >= height:  # within the band, each pair is there both ways
            for column in range(height):
                owed[column] += line[column]
            if row + 1 == len(table) or labels[row + 1] != labels[row]:
                for column in range(height):
                    sums[column, labels[row]] += owed[column]
                owed[:] = 0.0


@compiled
def _measure(
    form: int,
    p: float,
    points: Floats,
    labels: Ints,
    rows: Ints,
    tiles: Floats,
    weights: Floats,
    edges: Ints,
    sizes: Ints,
    first_tile: int,
    start: int,
    stop: int,
    owed: Floats,
    own: Floats,
    nearest: Floats,
    neighbours: Ints,
) -> None:
    running = np.empty(TILE * TILE)
    for strip in range(start, stop):
        count = min(TILE, len(rows) - strip * TILE)
        diagonal = first_tile + strip if first_tile >= 0 else -1
        for cluster in range(labels[rows[0]] if first_tile >= 0 else 0, len(sizes)):
            running[:] = 0.0
            for t in range(max(edges[cluster], diagonal), edges[cluster + 1]):
                weight, down = load(weights, t * TILE), spread(0.0)
                for j in range(count):
                    row = rows[np.uint64(strip * TILE + j)]
                    distances = distance_of(form, p, tile_costs(form, p, points, row, tiles, t))
                    store(running, j * TILE, load(running, j * TILE) + distances * weight)
                    down = down + distances
                if t > diagonal >= 0:
                    place = (t - first_tile) * TILE
                    store(owed, place, load(owed, place) + down)
            for j in range(count):
                row, total = rows[strip * TILE + j], sum_of(load(running, j * TILE))
                if cluster == labels[row]:
                    own[row] = total
                elif total / sizes[cluster] < nearest[row]:
                    nearest[row], neighbours[row] = total / sizes[cluster], cluster
