"""Distances between clusters, beside SciPy's cdist on each pair of clusters."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

import core
from core.arrays import Floats, Ints

from .harness import Line, best_time, peak_megabytes, versus
from .inputs import make_rows

K = 8


def _with_cdist(X: Floats, labels: Ints, metric: str) -> Floats:
    table, clusters = np.zeros((K, K)), [X[labels == cluster] for cluster in range(K)]
    for a, b in combinations(range(K), 2):
        table[a, b] = table[b, a] = cdist(clusters[a], clusters[b], metric).mean()
    return table


def run() -> Iterator[Line]:
    for rows, features, metric, theirs in (
        (20_000, 2, "euclidean", "euclidean"),
        (20_000, 8, "euclidean", "euclidean"),
        (20_000, 8, "manhattan", "cityblock"),
        (5_000, 100, "cosine", "cosine"),
    ):
        X, labels = make_rows("overlapping", rows, features), np.arange(rows) % K
        core.between_clusters(X[:50], labels[:50], "average", metric)
        ours = best_time(partial(core.between_clusters, X, labels, "average", metric))
        peer = best_time(partial(_with_cdist, X, labels, theirs))
        work = f"average between {K} clusters, {rows:,} x {features}, {metric}"
        yield versus(work, ours, "cdist", peer, 2, np.allclose(ours.value, peer.value))
    X = make_rows("overlapping", 50_000, 8)
    peak = peak_megabytes(partial(core.between_clusters, X, np.arange(len(X)) % K, "single"))
    yield Line("memory, 50,000 x 8", f"{peak:.1f} MB, for an array of {X.nbytes / 1e6:.1f} MB")
