"""The exact silhouette, and the sweep over k, beside scikit-learn."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples, silhouette_score

import core
from core.arrays import Floats
from core.findings.choose_k import Sweep, recommend_k
from core.pipeline import Pipeline
from core.settings import Settings
from core.tables.table import table_from_frame

from .harness import Line, best_time, duration, peak_megabytes, versus
from .inputs import make_rows

SILHOUETTES = (
    ("overlapping", 20_000, 8, 8, "euclidean", 10),
    ("overlapping", 20_000, 8, 8, "manhattan", 5),
    ("duplicates", 20_000, 2, 100, "euclidean", 10),
    ("heavy-tailed", 20_000, 30, 3, "euclidean", 10),
    ("uniform", 5_000, 500, 8, "euclidean", 10),
)


def run() -> Iterator[Line]:
    _sweep(make_rows("overlapping", 1_500, 8))  # loads the kernels
    for case in SILHOUETTES:
        yield _silhouette(*case)
    yield _memory()
    for kind in ("separated", "overlapping"):
        yield from _sweep_against_the_usual_loop(kind)
    X = make_rows("overlapping", 50_000, 8)
    yield Line("sweep k = 2..10, overlapping, 50,000 x 8", duration(best_time(lambda: _sweep(X), 1).seconds))


def _silhouette(kind: str, rows: int, features: int, k: int, metric: str, least: float) -> Line:
    X = make_rows(kind, rows, features)
    labels = core.kmeans(X, k, search=False).labels
    ours = best_time(lambda: core.silhouette(X, labels, metric))
    peer = best_time(lambda: silhouette_samples(X, labels, metric=metric), 2)
    work = f"silhouette, {metric}, {kind}, {rows:,} x {features}, k = {k}"
    return versus(work, ours, "scikit-learn", peer, least, np.allclose(ours.value, peer.value, atol=1e-6))


def _memory() -> Line:
    def peak(rows: int) -> float:
        X = make_rows("overlapping", rows, 8)
        labels = core.kmeans(X, 8, search=False).labels
        return peak_megabytes(lambda: core.silhouette(X, labels))

    small, large = peak(10_000), peak(100_000)
    measured = f"{small:.1f} MB at 10,000 rows, {large:.1f} MB at 100,000"
    return Line("silhouette, peak memory", measured, "at most 12x for 10x the rows", large <= 12 * small)


def _sweep(X: Floats) -> Sweep:
    """From nothing: the fits, every score, the search and the verdicts."""
    frame = pd.DataFrame(X).add_prefix("x")
    table = table_from_frame(frame, roles=dict.fromkeys(frame.columns, "feature"))
    return recommend_k(Pipeline(table), Settings().with_preparation(scaling="none"))


def _sweep_against_the_usual_loop(kind: str) -> Iterator[Line]:
    X = make_rows(kind, 20_000, 8)

    def usual_loop() -> list[tuple[float, float]]:
        fits = (KMeans(k, n_init=10, random_state=0).fit(X) for k in range(2, 11))
        return [(fit.inertia_, silhouette_score(X, fit.labels_)) for fit in fits]

    ours, peer = best_time(lambda: _sweep(X), 3, budget=4), best_time(usual_loop, 1)
    losses, silhouettes = np.transpose([(each.loss, each.silhouette) for each in ours.value.candidates])
    their_losses, their_silhouettes = np.transpose(peer.value)
    agree = (
        silhouettes.argmax() == their_silhouettes.argmax()
        and abs(silhouettes.max() - their_silhouettes.max()) < 0.01
    )
    work, excess = f"sweep k = 2..10, {kind}, 20,000 x 8", losses / their_losses - 1
    yield versus(work, ours, "the usual loop", peer, 8, agree)
    yield Line(
        f"{work}: loss against the loop's", f"{excess.mean():+.2%} on average, {excess.max():+.2%} at worst"
    )
