"""Lloyd from the same start, in float64, beside scikit-learn's faster algorithm and faiss (float32)."""

from collections.abc import Iterator
from functools import partial

import faiss
import numpy as np
from sklearn.cluster import KMeans

import core
from core.arrays import Floats

from .harness import Line, best_time, geometric_mean, peak_megabytes, versus
from .inputs import make_rows

ITERATIONS = 100
CASES = [
    ("overlapping", 200, 4, 3),
    ("overlapping", 10_000, 8, 10),
    ("overlapping", 100_000, 2, 10),
    ("overlapping", 100_000, 50, 10),
    ("overlapping", 1_000_000, 8, 10),
    ("separated", 40_000, 13, 12),
    ("uniform", 25_000, 6, 7),
    ("uniform", 60_000, 3, 100),
    ("heavy-tailed", 70_000, 30, 25),
    ("duplicates", 150_000, 5, 9),
    ("heavy-tailed", 200_000, 1, 6),
    ("uniform", 15_000, 120, 40),
    ("overlapping", 12_000, 500, 12),
]


def with_faiss(X: Floats, start: Floats, iterations: int) -> None:
    model = faiss.Kmeans(X.shape[1], len(start), niter=iterations, max_points_per_centroid=len(X))
    model.train(X, init_centroids=start)
    model.assign(X)


def run() -> Iterator[Line]:
    ratios = []
    for kind, rows, features, k in CASES:
        X = make_rows(kind, rows, features, seed=11)
        start = np.random.default_rng(1).permutation(np.unique(X[:5000], axis=0))[:k]
        ours = best_time(partial(core.kmeans, X, k, init=start, max_iter=ITERATIONS), 7)
        models = (
            KMeans(k, init=start, n_init=1, tol=0, max_iter=ITERATIONS, algorithm=name)
            for name in ("lloyd", "elkan")
        )
        peer = min((best_time(partial(model.fit, X), 7) for model in models), key=lambda timed: timed.seconds)
        work, same = (
            f"{rows:,} x {features}, k = {k}, {kind}",
            (ours.value.labels == peer.value.labels_).all(),
        )
        ratios.append(peer.seconds / ours.seconds)
        yield versus(work, ours, "scikit-learn", peer, 2 if features <= 50 else 1, same)
        single = partial(
            with_faiss, X.astype(np.float32), start.astype(np.float32), len(ours.value.history) - 1
        )
        yield versus("the same", ours, "faiss", best_time(single, 3), 1 if rows >= 10_000 else None, True)
    yield Line(
        "geometric mean", f"{geometric_mean(ratios):.2f}x scikit-learn", "4x", geometric_mean(ratios) >= 4
    )

    X = make_rows("overlapping", 1_000_000, 8, seed=11)
    small, large = (
        best_time(partial(core.kmeans, rows, 10, init=X[:10], max_iter=20)) for rows in (X[:100_000], X)
    )
    yield Line("ten times the rows", f"{large.seconds / small.seconds:.1f}x the time")
    added = peak_megabytes(partial(core.kmeans, X, 10)) * 1e6 / X.nbytes
    yield Line(
        "memory added by the default fit, 1,000,000 x 8", f"{added:.2f}x the array", "at most 3x", added <= 3
    )
