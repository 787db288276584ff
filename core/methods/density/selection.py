"""HDBSCAN with nothing to tune: try several least cluster sizes, and keep what stands apart best."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...compute import Progress
from ..labels import members_of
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
    from sklearn.cluster import HDBSCAN

    edges, lengths, count = reachability.edges, reachability.lengths, len(reachability.core_radii)
    least = 2 if count < 20 or smallest else 4
    wanted = [smallest] if smallest else [round(share * count**0.5) for share in _SIZES_TRIED]
    sizes = list(dict.fromkeys(max(least, size) for size in wanted))
    best, best_merit = Choice(np.full(count, -1), sizes[-1]), (0, -np.inf)
    if not lengths.any():
        return best
    # A sparse graph reads 0 as no edge. Lengths are relative, so that their inverses cannot overflow.
    lengths = np.maximum(lengths / lengths.max(), 1e-30)
    graph = _graph(edges, lengths, count)
    # The widest of n random gaps grows as log n, so a small table gets less benefit of the doubt.
    gaps = [] if smallest else [gap * np.log(count) for gap in _CHANCE_GAPS]
    for done, size in enumerate(sizes):
        progress(done / len(sizes), "Picking the clusters that last")
        labels = (
            HDBSCAN(size, min_samples=1, metric="precomputed", copy=True).fit(graph).labels_.astype(np.int64)
        )
        mended = (_mended(labels, reachability, gap) for gap in gaps if labels.max() > 1)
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
    from scipy.sparse.csgraph import connected_components

    return connected_components(_graph(edges, np.ones(len(edges)), count))[1]


def _graph(edges: Ints, weights: Floats, count: int) -> Any:
    from scipy.sparse import coo_array

    graph = coo_array((weights, edges.T.astype(np.int32)), shape=(count, count))
    return (graph + graph.T).tocsr()


def _median_edges(labels: Ints, edges: Ints, lengths: Floats) -> Floats:
    first, second = labels[edges.T]
    inner = members_of(np.where(first == second, first, -1), int(labels.max()) + 1)
    return np.array([np.median(lengths[own]) if len(own) else np.inf for own in inner])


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
    members = members_of(labels, int(labels.max()) + 1)
    return np.array([np.median(reachability.widening[own]) > _THIN for own in members])


def _mended(labels: Ints, reachability: MutualReachability, gap: float) -> Ints:
    """HDBSCAN breaks a thin, sparse shape at its chance gaps. This joins the pieces again."""
    edges, lengths = reachability.edges, reachability.lengths
    thin = _thin(labels, reachability)
    (first, second), medians = labels[edges.T], np.where(thin, _median_edges(labels, edges, lengths), 0.0)
    limits = gap * np.append(medians, medians.max())  # the last is for noise
    kept = ((first == second) & (first >= 0)) | (lengths <= np.minimum(limits[first], limits[second]))
    parts = joined_by(edges[kept], len(labels))
    clusters = np.unique(parts[labels >= 0])
    return np.where(np.isin(parts, clusters), np.searchsorted(clusters, parts), -1)
