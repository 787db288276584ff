"""Each cluster's medians, kept up to date as rows change cluster."""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled, in_parallel, spans


class RunningMedians:
    """Each column is sorted once. A cursor per cluster and column then steps to the median as rows move.

    With `pulls`, a row counts that many times, and an infinite value is a blank that does not count.
    """

    def __init__(self, values: Floats, pulls: Ints | None = None) -> None:
        count, features = values.shape
        self._values, self._pulls = values, pulls
        self._order, self._ranks = np.empty((2, features, count), dtype=np.int32)
        self._parts = spans(features, 2 * count)

        def sort(task: int) -> None:
            for f in range(*self._parts[task]):
                self._order[f] = np.argsort(np.ascontiguousarray(values[:, f]))
                self._ranks[f, self._order[f]] = np.arange(count, dtype=np.int32)

        in_parallel(sort, len(self._parts))
        self._known = np.full(count, -1, dtype=np.int32)
        self._cursors: Ints | None = None

    def note_moves(self, labels: Ints, k: int) -> Ints:
        """Each row that moved since the last call, with the cluster that it left. Pass them to `find`."""
        if self._cursors is None:
            self._sizes = np.zeros(k, dtype=np.int64)
            self._cursors = np.zeros((len(self._order), k, 2), dtype=np.int64)
            # Blanks sort last, so a cursor that starts short of them never passes one.
            seen = len(labels) if self._pulls is None else np.isfinite(self._values).sum(axis=0)[:, None]
            self._cursors[:, :, 0] = seen // 2
            self._moves: np.ndarray = np.empty((len(labels), 2), dtype=np.int32)
        return self._moves[: _note_moves(labels, self._known, self._sizes, self._moves)]

    def find(self, moves: Ints, before: Floats, totals: Ints | None = None) -> Floats:
        """`totals[f, c]` is the pull on column f in cluster c. Where there is none, `before` stays."""
        medians, parts = np.array(before, order="C"), self._parts
        totals = np.tile(self._sizes, (len(self._order), 1)) if totals is None else totals
        columns = (self._values, self._order, self._ranks, self._pulls)
        shared = (*columns, self._known, moves, totals, self._cursors, medians)
        in_parallel(lambda task: _find_medians(*shared, *parts[task]), len(parts))
        return medians


@compiled
def _note_moves(labels: Ints, known: Ints, sizes: Ints, moves: Ints) -> int:
    """Bring `known` and `sizes` up to date, listing each row that moved with the cluster that it left."""
    count = 0
    for row in range(len(labels)):
        if labels[row] != known[row]:
            moves[count, 0], moves[count, 1] = row, known[row]
            count += 1
            sizes[labels[row]] += 1
            sizes[known[row]] -= known[row] >= 0
            known[row] = labels[row]
    return count


@compiled(inline=True)
def _pull(pulls: Ints | None, row: np.uint32) -> int:
    return 1 if pulls is None else pulls[row]


@compiled
def _find_medians(
    values: Floats,
    order: Ints,
    ranks: Ints,
    pulls: Ints | None,
    labels: Ints,
    moves: Ints,
    totals: Ints,
    cursors: Ints,
    medians: Floats,
    start: int,
    stop: int,
) -> None:
    """cursors[f, c] holds a place in column f's order, and the pull of cluster c's rows before it."""
    for f in range(start, stop):
        for move in range(len(moves)):
            row, left = np.uint32(moves[move, 0]), moves[move, 1]
            joined, pull = np.uint32(labels[row]), _pull(pulls, row)
            cursors[f, joined, 1] += pull * (ranks[f, row] < cursors[f, joined, 0])
            if left >= 0:
                cursors[f, left, 1] -= pull * (ranks[f, row] < cursors[f, left, 0])
        for cluster in range(len(medians)):
            place, before, total = cursors[f, cluster, 0], cursors[f, cluster, 1], totals[f, cluster]
            if not total:
                continue
            middle = (total - 1) // 2
            while before > middle:
                place -= 1
                row = np.uint32(order[f, np.uint64(place)])
                before -= _pull(pulls, row) * (labels[row] == cluster)
            while before <= middle:
                row = np.uint32(order[f, np.uint64(place)])
                before += _pull(pulls, row) * (labels[row] == cluster)
                place += 1
            cursors[f, cluster, 0], cursors[f, cluster, 1] = place, before
            median = values[order[f, place - 1], f]
            if 2 * before == total:
                while labels[order[f, place]] != cluster:
                    place += 1
                median = (median + values[order[f, place], f]) / 2
            medians[cluster, f] = median
