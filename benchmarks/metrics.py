"""What an iteration costs in each metric, against a Euclidean one from the same start."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

import core
from core.arrays import Floats
from core.metrics import MetricLike, as_metric

from .harness import Line, Timed, best_time, duration, versus
from .inputs import make_rows

NAMES = ("manhattan", "chebyshev", "mahalanobis", "oblique", "cosine", "correlation", "lance", "canberra")
ITERATIONS = 30


def per_iteration(X: Floats, k: int, metric: MetricLike) -> Timed:
    """The whole call, set-up included, divided by its passes over the rows."""
    timed = best_time(partial(core.kmeans, X, k, metric, X[:k], max_iter=ITERATIONS))
    return Timed(timed.seconds / len(timed.value.history), timed.value)


def cdist_iteration(X: Floats, centres: Floats, p: float) -> tuple[np.ndarray, Floats]:
    labels = cdist(X, centres, "minkowski", p=p).argmin(axis=1)
    return labels, np.array([X[labels == cluster].mean(axis=0) for cluster in range(len(centres))])


def run() -> Iterator[Line]:
    shapes = [("overlapping", 100_000, 8, 10), ("uniform", 30_000, 20, 6), ("heavy-tailed", 300_000, 4, 15)]
    tables = [(make_rows(kind, rows, features, seed=3) + 5, k) for kind, rows, features, k in shapes]
    plain = [per_iteration(X, k, "euclidean").seconds for X, k in tables]
    sizes = ", ".join(f"{rows:,} x {features}" for _, rows, features, _ in shapes)
    yield Line(f"Euclidean iteration at {sizes}", ", ".join(map(duration, plain)))
    for metric in (*map(as_metric, NAMES), core.minkowski(3)):
        costs = [
            per_iteration(X, k, metric).seconds / base for (X, k), base in zip(tables, plain, strict=True)
        ]
        measured = ", ".join(f"{cost:.1f}x" for cost in costs) + " the time"
        yield Line(metric.name, measured, "at most 3x", max(costs) <= 3)
    X, k = tables[0]
    ours = per_iteration(X, k, core.minkowski(1.7))
    peer = best_time(partial(cdist_iteration, X, ours.value.centers, 1.7))
    yield versus(
        "minkowski, p = 1.7", ours, "a cdist loop", peer, 2, (ours.value.labels == peer.value[0]).all()
    )
