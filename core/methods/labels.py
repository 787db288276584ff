"""What every method does with labels: number them, group rows by them, and check that k can be met."""

from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints, read_only, row_keys
from ..compute import compiled, in_parallel, spans
from ..errors import InputError
from ..metrics import Space
from ..words import plural, sentences

MOST_CLUSTERS = 500
NO_DISTANCE_REMARK = "Rows with no distance between them count as one."


def order_by_size(labels: Ints, k: int) -> Ints:
    """The cluster numbers, largest cluster first. Equal sizes go by their first row."""
    return np.lexsort(_census(labels, k))


def renumber(labels: Ints, order: Ints) -> Ints:
    """Labels in which cluster order[i] is called i. Noise stays -1."""
    return np.append(np.argsort(order), -1)[labels]


def numbered_by_size(labels: Ints) -> Ints:
    return renumber(labels, order_by_size(labels, int(labels.max()) + 1))


def members_of(labels: Ints, k: int) -> list[Ints]:
    """Each cluster's row numbers, in order. Noise is left out."""
    edges = np.concatenate([[0], np.cumsum(-_census(labels, k)[1])])
    rows = np.empty(edges[-1], dtype=np.int64)
    _deal(read_only(labels), edges[:-1].copy(), rows)
    return [rows[start:stop] for start, stop in pairwise(edges.tolist())]


def cluster_sums(rows: Floats, labels: Ints, k: int) -> Floats:
    """k x (features + 1): each cluster's column sums, then its size. Noise is left out."""
    parts, labels = spans(len(rows), 2 * rows.shape[1]), read_only(labels)
    sums = np.zeros((len(parts), k + 4, rows.shape[1] + 1))  # spare lines keep threads off each other's cache
    in_parallel(lambda task: _add_up(rows, labels, *parts[task], sums[task]), len(parts))
    return sums.sum(axis=0)[:k]


def cluster_means(rows: Floats, labels: Ints, k: int) -> Floats:
    """Zeros for a cluster with no rows."""
    sums = cluster_sums(rows, labels, k)
    return sums[:, :-1] / np.maximum(sums[:, -1:], 1)


def count_distinct(space: Space, points: Floats) -> int:
    # Parallel rows differ by rounding once they are scaled to length 1.
    return len(set(row_keys(points.round(12) if space.metric.is_angle else points).tolist()))


def require_distinct(space: Space, points: Floats, k: int) -> None:
    """Refuse a k that the rows cannot fill."""
    for candidates in (points[: 4 * k], points[: 1000 * k], points):
        distinct = count_distinct(space, candidates)
        if distinct >= k:
            return
    raise too_many_clusters(k, distinct, "direction" if space.metric.is_angle else "row")


def too_many_clusters(k: int, distinct: int, thing: str = "row", remark: str = "") -> InputError:
    advice = f"Choose a k of {distinct} or less." if distinct > 1 else "Choose k = 1, or columns that vary."
    found = f"k = {k} is too many: the data has only {plural(distinct, f'distinct {thing}')}."
    return InputError(sentences(found, remark, advice))


def _census(labels: Ints, k: int) -> Ints:
    """Per cluster: its first row, and its size negated."""
    census = np.zeros((2, k), dtype=np.int64)
    _count(read_only(labels), census)
    return census


@compiled
def _count(labels: Ints, census: Ints) -> None:
    for row in range(len(labels) - 1, -1, -1):
        if labels[row] >= 0:
            census[0, labels[row]] = row
            census[1, labels[row]] -= 1


@compiled
def _add_up(rows: Floats, labels: Ints, start: int, stop: int, sums: Floats) -> None:
    for row in range(start, stop):
        cluster = labels[np.uint64(row)]
        if cluster >= 0:
            for f in range(rows.shape[1]):
                sums[cluster, f] += rows[np.uint64(row), f]
            sums[cluster, -1] += 1


@compiled
def _deal(labels: Ints, places: Ints, rows: Ints) -> None:
    for row in range(len(labels)):
        if labels[row] >= 0:
            rows[places[labels[row]]] = row
            places[labels[row]] += 1
