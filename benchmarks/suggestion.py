"""The automatic answer, beside the usual loop over k, and as the table grows."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

import core
from core.arrays import Floats, Ints
from core.findings.suggestion import Suggestion

from .families import as_frame, blobs
from .harness import Line, Timed, best_time, duration, versus


def run() -> Iterator[Line]:
    _timed(_planted(1_500, 2)[0], 1)  # loads the kernels
    for rows, least in ((2_000, 1), (15_000, 10)):
        for columns in (2, 8, 20):
            yield _against_the_usual_loop(rows, columns, least)
    yield _growth(8)


def _planted(rows: int, columns: int) -> tuple[Floats, Ints]:
    values, groups = blobs(np.random.default_rng(columns), 5, columns, rows, 5.5)
    return np.asarray(values), groups


def _timed(X: Floats, repeats: int = 3) -> Timed:
    """From a table that is read already: the preparation, the search, the fit and the verdict."""

    def answer() -> Suggestion:
        return core.suggest(tables.pop())

    tables = [core.table_from_frame(as_frame(X)) for _ in range(repeats)]
    return best_time(answer, repeats, budget=4)


def _against_the_usual_loop(rows: int, columns: int, least: float) -> Line:
    X, groups = _planted(rows, columns)

    def usual_loop() -> Ints:
        z = (X - X.mean(axis=0)) / X.std(axis=0)
        fits = [KMeans(k, n_init=10, random_state=0).fit_predict(z) for k in range(2, 11)]
        return max(fits, key=lambda labels: silhouette_score(z, labels))

    ours, peer = _timed(X), best_time(usual_loop, 3, budget=3)
    own, theirs = (adjusted_rand_score(groups, each) for each in (ours.value.best.labels, peer.value))
    return versus(f"suggest, {rows:,} x {columns}", ours, "the usual loop", peer, least, own > theirs - 0.02)


def _growth(columns: int) -> Line:
    small, large = (_timed(_planted(rows, columns)[0], 2).seconds for rows in (100_000, 1_000_000))
    work = f"suggest, 100,000 then 1,000,000 x {columns}"
    return Line(work, f"{duration(small)}, then {large / small:.1f}x", "at most 3x", large <= 3 * small)
