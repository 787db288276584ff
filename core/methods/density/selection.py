"""HDBSCAN with nothing to tune: try several least cluster sizes, and keep what stands apart best."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compute import Progress, compiled
from ..labels import members_of
from ..trees.tree import root_of
from .condensed_tree import lasting_clusters
from .mutual_reachability import MutualReachability

_SIZES_TRIED = (1.5, 1.0, 0.5, 0.25)  # times the root of the row count
_WEAK, _PLAIN = 0.3, 0.75  # separations
_LEAST_PLAIN_ROWS = 10
_THIN = 2.7  # see MutualReachability.widening
_CHANCE_GAPS = (0.35, 0.43, 0.48)  # times a cluster's median edge, times the log of the row count


@dataclass(frozen=True, eq=False)
class Choice:
    labels: Ints
    """All -1 if no two clusters stand apart."""
    smallest: int
    mended: bool = False
    weak: bool = False


def choose_clusters(reachability: MutualReachability, smallest: int, progress: Progress) -> Choice:
    """Any `smallest` but 0 gives plain HDBSCAN with that least size."""
    edges, lengths, count = reachability.edges, reachability.lengths, len(reachability.core_radii)
    least = 2 if count < 20 or smallest else 4
    wanted = [smallest] if smallest else [round(share * count**0.5) for share in _SIZES_TRIED]
    sizes = list(dict.fromkeys(max(least, size) for size in wanted))
    best, best_merit = Choice(np.full(count, -1), sizes[-1]), (0, -np.inf)
    if not lengths.any():
        return best
    # Lengths are relative and above 0, so that their inverses cannot overflow.
    lengths = np.maximum(lengths / lengths.max(), 1e-30)
    # The widest of n random gaps grows as log n, so a small table gets less benefit of the doubt.
    gaps = [] if smallest else [gap * np.log(count) for gap in _CHANCE_GAPS]
    for done, size in enumerate(sizes):
        progress(done / len(sizes), "Picking the clusters that last")
        labels = lasting_clusters(reachability.merges, lengths, size)
        has_thin = bool(gaps) and labels.max() > 1 and _thin(labels, reachability).any()
        mended = (_mended(labels, reachability, gap) for gap in gaps if has_thin)
        for found in (labels, *(fewer for fewer in mended if 0 < fewer.max() < labels.max())):
            if found.max() < 1:
                continue
            members, apart = np.bincount(found + 1)[1:], _separations(found, edges, lengths)
            scores = np.sort(members * apart)
            # Each cluster but the best must pay its way, or a few stray rows would count as one.
            earned = (scores[:-1] - np.log(count) / 2).sum()
            # Lumping small plain clusters together would raise the score, so their number comes first.
            plain = ((apart >= _PLAIN) & (members >= _LEAST_PLAIN_ROWS) & ~_thin(found, reachability)).sum()
            merit = (max(plain, 2), earned + scores[-1])  # any split in two can look plain
            if (smallest or earned > 0) and merit > best_merit:
                best, best_merit = (
                    Choice(found, size, found is not labels, scores.sum() < _WEAK * count),
                    merit,
                )
    return best


def joined_by(edges: Ints, count: int) -> Ints:
    """A number for each row, the same for rows that these edges connect."""
    parents = np.arange(count)
    _connect(edges, parents)
    return parents


@compiled
def _connect(edges: Ints, parents: Ints) -> None:
    for edge in range(len(edges)):
        first, second = root_of(parents, edges[edge, 0]), root_of(parents, edges[edge, 1])
        parents[max(first, second)] = min(first, second)
    for row in range(len(parents)):  # a parent comes before its children
        parents[row] = parents[parents[row]]


def _median_edges(labels: Ints, edges: Ints, lengths: Floats) -> Floats:
    """Edges are in order of length, so each median stands in the middle."""
    first, second = labels[edges.T]
    inner = members_of(np.where(first == second, first, -1), int(labels.max()) + 1)
    return np.array(
        [
            (lengths[own[len(own) // 2]] + lengths[own[(len(own) - 1) // 2]]) / 2 if len(own) else np.inf
            for own in inner
        ]
    )


def _separations(labels: Ints, edges: Ints, lengths: Floats) -> Floats:
    """For each cluster: 1 - its median edge / the shortest edge out of it."""
    (first, second), k = labels[edges.T], int(labels.max()) + 1
    ways_out, crossing = np.full(k + 1, np.inf), first != second
    for side in (first, second):
        np.minimum.at(ways_out, side[crossing], lengths[crossing])
    scores = 1 - _median_edges(labels, edges, lengths) / ways_out[:k]
    return scores.clip(0)


def _thin(labels: Ints, reachability: MutualReachability) -> Bools:
    """Which clusters are more like a line than a patch."""
    return 2 * np.bincount(labels + 1, reachability.widening > _THIN)[1:] > np.bincount(labels + 1)[1:]


def _mended(labels: Ints, reachability: MutualReachability, gap: float) -> Ints:
    """HDBSCAN breaks a thin, sparse shape at its chance gaps. This joins the pieces again."""
    edges, lengths = reachability.edges, reachability.lengths
    thin = _thin(labels, reachability)
    (first, second), medians = labels[edges.T], np.where(thin, _median_edges(labels, edges, lengths), 0.0)
    limits = gap * np.append(medians, medians.max())  # the last is for noise
    kept = ((first == second) & (first >= 0)) | (lengths <= np.minimum(limits[first], limits[second]))
    parts = joined_by(edges[kept], len(labels))
    is_cluster = np.zeros(len(labels), dtype=bool)
    is_cluster[parts[labels >= 0]] = True
    return np.where(is_cluster, is_cluster.cumsum() - 1, -1)[parts]
