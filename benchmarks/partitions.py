"""Fuzzy c-means, ordered partition, k-medoids and density clustering, each beside its peer."""

from collections.abc import Iterator

import kmedoids
import numpy as np
import ruptures
import skfuzzy
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score, pairwise_distances

from core.methods.density.fit import density_clusters
from core.methods.fuzzy_cmeans.fit import iterate
from core.methods.fuzzy_cmeans.iteration import Sweeper, memberships_at
from core.methods.kmedoids.fit import kmedoids as our_kmedoids
from core.methods.ordered import ordered_partition
from core.metrics import embed

from .harness import Line, Timed, best_time, duration, peak_megabytes, versus
from .inputs import make_rows

_ROUNDS = 10
_SEEDS = range(3)


def run() -> Iterator[Line]:
    for shape in (
        ("overlapping", 2_000, 2, 4, 2.0),
        ("overlapping", 100_000, 8, 8, 2.0),
        ("heavy-tailed", 20_000, 50, 20, 2.0),
        ("uniform", 50_000, 4, 10, 1.5),
        ("duplicates", 50_000, 4, 10, 1.7),
    ):
        yield _cmeans(*shape)
    for series in (
        ("separated", 2_000, 1, 5),
        ("overlapping", 20_000, 1, 5),
        ("uniform", 10_000, 8, 20),
        ("heavy-tailed", 5_000, 50, 8),
    ):
        yield _ordered(*series)
    X = make_rows("uniform", 20_000, 4)
    used = peak_megabytes(lambda: ordered_partition(X, 8))
    yield Line("ordered partition, memory at 20,000 x 4", f"{used:.0f} MB", "no n x n table", used < 100)
    for table in (
        ("overlapping", 2_000, 2, 5, "euclidean"),
        ("separated", 8_000, 8, 8, "euclidean"),
        ("uniform", 5_000, 8, 30, "manhattan"),
        ("heavy-tailed", 4_000, 100, 10, "euclidean"),
    ):
        yield from _kmedoids(*table)
    took = best_time(lambda: our_kmedoids(X, 8), 1).seconds
    used = peak_megabytes(lambda: our_kmedoids(X, 8))
    yield Line("k-medoids, uniform 20,000 x 4, k = 8", f"{duration(took)}, {used:.0f} MB")
    yield _density("separated", 10_000, 8)
    yield _density("separated", 20_000, 2)


def _density(kind: str, rows: int, features: int) -> Line:
    X = make_rows(kind, rows, features)
    ours = best_time(lambda: density_clusters(X, smallest=100, neighbours=8).labels)
    peer = best_time(lambda: HDBSCAN(100, 8, copy=True).fit(X).labels_)
    agree = adjusted_rand_score(ours.value, peer.value) > 0.99
    return versus(f"HDBSCAN, {kind} {rows:,} x {features}", ours, "scikit-learn on the rows", peer, 2, agree)


def _cmeans(kind: str, rows: int, features: int, k: int, m: float) -> Line:
    """The same rounds from the same start."""
    space, X = embed(make_rows(kind, rows, features, k), "euclidean")
    start = X[:k] + 0.01
    shares = memberships_at(space, X, start, m).T.copy()
    ours = best_time(lambda: iterate(Sweeper(space, X, k), start, m, _ROUNDS)[0])
    rounds = len(ours.value) - 1
    peer = best_time(lambda: skfuzzy.cmeans(X.T, k, m, 0.0, rounds, init=shares))
    return versus(
        f"c-means per iteration, {kind} {rows:,} x {features}, k = {k}, m = {m:g}",
        Timed(ours.seconds / len(ours.value), None),
        "scikit-fuzzy",
        Timed(peer.seconds / peer.value[5], None),
        5,
        np.allclose(ours.value[-1].points, peer.value[0], atol=1e-6),
    )


def _ordered(kind: str, rows: int, features: int, k: int) -> Line:
    X = make_rows(kind, rows, features)
    X[:, 0] += np.arange(rows) * k // rows % 2
    ours = best_time(lambda: ordered_partition(X, k))
    peer = best_time(lambda: ruptures.KernelCPD("linear", min_size=1).fit(X).predict(n_bkps=k - 1))
    loss = sum(np.square(run - run.mean(axis=0)).sum() for run in np.split(X, peer.value[:-1]))
    work = f"ordered partition, {kind} {rows:,} x {features}, k = {k}"
    return versus(work, ours, "ruptures", peer, 2, bool(np.isclose(ours.value.loss, loss, rtol=1e-9)))


def _kmedoids(kind: str, rows: int, features: int, k: int, metric: str) -> Iterator[Line]:
    """Means over seeds, since both searches are random. The peer's time includes its quickest matrix."""
    X = make_rows(kind, rows, features, k)
    our_kmedoids(X[:300], k, metric)
    builders = (
        lambda: cdist(X, X, metric.replace("manhattan", "cityblock")),
        lambda: pairwise_distances(X, metric=metric),
    )
    matrix = min((best_time(build, 2, 0.5) for build in builders), key=lambda timed: timed.seconds)
    ours = best_time(lambda: np.mean([our_kmedoids(X, k, metric, seed).loss for seed in _SEEDS]))
    peer = best_time(
        lambda: np.mean([kmedoids.fasterpam(matrix.value, k, random_state=s).loss for s in _SEEDS])
    )
    excess = ours.value / peer.value - 1
    work = f"k-medoids, {kind} {rows:,} x {features}, k = {k}, {metric} (loss {excess:+.2%})"
    each, search = Timed(ours.seconds / len(_SEEDS), None), peer.seconds / len(_SEEDS)
    yield versus(
        work, each, "fasterpam with its matrix", Timed(search + matrix.seconds, None), 1, excess < 0.003
    )
    yield versus("the same, the peer's matrix not timed", each, "fasterpam", Timed(search, None), None, True)
