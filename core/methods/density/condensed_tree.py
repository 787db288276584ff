"""HDBSCAN's choice of clusters from a tree of merges: those with the greatest excess of mass."""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled


def lasting_clusters(merges: Floats, lengths: Floats, smallest: int) -> Ints:
    """`lengths` stand for the merges' heights, and are above 0. The whole is never a cluster; noise is -1."""
    rows = len(merges) + 1
    most = 2 * (rows // smallest) + 2
    within, parents = np.zeros(2 * rows - 1, dtype=np.int64), np.zeros(most, dtype=np.int64)
    masses, labels = np.zeros(most), np.full(most, -1)
    count = _condense(merges, lengths, smallest, within, parents, np.zeros(most), masses)
    _choose(parents[:count], masses, np.zeros(most), labels)
    return labels[within[:rows]]


@compiled
def _condense(
    merges: Floats,
    lengths: Floats,
    smallest: int,
    within: Ints,
    parents: Ints,
    births: Floats,
    masses: Floats,
) -> int:
    """From the top down, as density rises. A cluster ends only where it parts into two large ones."""
    rows, count = len(merges) + 1, 1
    for step in range(len(merges) - 1, -1, -1):
        left, right, cluster = int(merges[step, 0]), int(merges[step, 1]), within[rows + step]
        within[left] = within[right] = cluster
        if merges[step, 3] < smallest:  # these rows have left their cluster already
            continue
        first = 1.0 if left < rows else merges[left - rows, 3]
        second, density = merges[step, 3] - first, 1 / lengths[step]
        leaving = merges[step, 3]
        if min(first, second) >= smallest:
            for child in (left, right):
                within[child], parents[count], births[count] = count, cluster, density
                count += 1
        elif max(first, second) >= smallest:
            leaving = min(first, second)
        masses[cluster] += leaving * (density - births[cluster])
    return count


@compiled
def _choose(parents: Ints, masses: Floats, below: Floats, labels: Ints) -> None:
    """A cluster is chosen unless the best of its descendants outweigh it, or an ancestor is chosen."""
    for cluster in range(len(parents) - 1, 0, -1):
        below[parents[cluster]] += max(masses[cluster], below[cluster])
    chosen = 0
    for cluster in range(1, len(parents)):
        labels[cluster] = labels[parents[cluster]]
        if labels[cluster] < 0 and masses[cluster] >= below[cluster]:
            labels[cluster] = chosen
            chosen += 1
