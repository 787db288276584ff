"""Lloyd and the silhouette on tables of hundreds or thousands of columns, beside scikit-learn."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples

import core

from .harness import Line, best_time, versus
from .inputs import make_rows

CASES = [  # kind, rows, features, k, the ratio to reach
    ("overlapping", 9_000, 400, 10, 2),
    ("uniform", 9_000, 400, 30, 2),
    ("overlapping", 300, 4_500, 5, 1),
    ("separated", 300, 4_500, 12, 1),
    ("heavy-tailed", 2_000, 1_500, 7, 1),
]


def run() -> Iterator[Line]:
    for kind, rows, features, k, least in CASES:
        X, work = make_rows(kind, rows, features, seed=4), f"{rows:,} x {features:,}, k = {k}, {kind}"
        ours = best_time(partial(core.kmeans, X, k, init=X[:k], max_iter=100), 7, 0.7)
        models = (
            KMeans(k, init=X[:k], n_init=1, tol=0, max_iter=100, algorithm=way) for way in ("lloyd", "elkan")
        )
        peer = min(
            (best_time(partial(model.fit, X), 7, 0.7) for model in models), key=lambda timed: timed.seconds
        )
        labels = ours.value.labels
        yield versus(
            f"Lloyd, {work}", ours, "scikit-learn", peer, least, (labels == peer.value.labels_).all()
        )
        ours, peer = (
            best_time(partial(score, X, labels), 7, 0.7) for score in (core.silhouette, silhouette_samples)
        )
        yield versus(
            f"silhouette, {work}", ours, "scikit-learn", peer, least, np.allclose(ours.value, peer.value)
        )
