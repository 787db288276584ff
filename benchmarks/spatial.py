"""The methods on the spatial tree beside the fastest peers, how they grow, and Ward past its row limit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import fast_hdbscan
import numpy as np
import quitefastmst
from sklearn.metrics import adjusted_rand_score

import core
from core.arrays import Floats
from core.memo import Memo
from core.methods.registry import METHODS
from core.methods.sampling import run_at_any_size

from .harness import Line, best_time, duration, peak_megabytes, versus
from .inputs import make_rows

_SHAPES = ((90_000, 2, 1), (70_000, 4, 1), (50_000, 9, 2))  # with the least ratio for the spanning tree
_SMALLEST, _NEIGHBOURS = 200, 10
_AT_A_MILLION = {
    "spanning tree": lambda X: core.spanning_tree(X).cut(8),
    "single linkage": lambda X: core.hierarchical(X, "single").cut(8),
    "fuzzy equivalence": core.fuzzy_equivalence,
    "density": core.density_clusters,
}


def run() -> Iterator[Line]:
    yield from against_peers()
    yield from growth()
    yield from ward_on_pieces()


def against_peers() -> Iterator[Line]:
    for race in (_spanning_tree, _density):  # compile first
        race("", make_rows("separated", 5_000, 2), 1)
    for rows, features, least in _SHAPES:
        for kind in ("separated", "heavy-tailed"):
            work, X = f"{kind} {rows:,} x {features}", make_rows(kind, rows, features)
            yield _spanning_tree(work, X, least)
            yield _density(work, X, 2)


def _spanning_tree(work: str, X: Floats, least: float) -> Line:
    ours, peer = (
        best_time(lambda: core.spanning_tree(X), 3),
        best_time(lambda: quitefastmst.mst_euclid(X), 3, 1),
    )
    agree = np.allclose(ours.value.lengths, np.sort(peer.value[0]))
    return versus(f"spanning tree, {work}", ours, "quitefastmst", peer, least, agree)


def _density(work: str, X: Floats, least: float) -> Line:
    ours = best_time(lambda: core.density_clusters(X, smallest=_SMALLEST, neighbours=_NEIGHBOURS).labels, 3)
    automatic = best_time(lambda: core.density_clusters(X), 2)
    # This peer does not count a row among its own neighbours.
    model = fast_hdbscan.HDBSCAN(min_cluster_size=_SMALLEST, min_samples=_NEIGHBOURS - 1)
    peer = best_time(lambda: model.fit(X).labels_, 2, 1)
    # Where the peer finds only noise, Flockview calls all one cluster; both are one group to the index.
    agree = adjusted_rand_score(ours.value, peer.value) > 0.98
    work = f"density, {work} (all automatic: {duration(automatic.seconds)})"
    return versus(work, ours, "fast_hdbscan", peer, least, agree)


def growth() -> Iterator[Line]:
    for features in (2, 4):
        small, large = (make_rows("overlapping", rows, features) for rows in (100_000, 1_000_000))
        for name, work in _AT_A_MILLION.items():
            before, after = best_time(partial(work, small), 3), best_time(partial(work, large), 2)
            ratio, megabytes = after.seconds / before.seconds, peak_megabytes(partial(work, large))
            measured = f"{duration(after.seconds)}, {megabytes:,.0f} MB, {ratio:.1f}x its time on a tenth"
            yield Line(f"{name}, 1,000,000 x {features}", measured, "at most 15x", ratio <= 15)


def ward_on_pieces(rows: int = 40_000, seeds: int = 2) -> Iterator[Line]:
    """Agreement with the full tree, with the row limit lowered so that the full tree can be built too."""
    limited = replace(METHODS["hierarchical"], most_rows=lambda *_: 10_000)
    ways = {"pieces": limited, "a random 10,000": replace(limited, summarise=lambda *_: None)}
    for kind, features in (("separated", 2), ("overlapping", 2), ("overlapping", 8), ("heavy-tailed", 5)):
        scores: dict[str, list[float]] = {name: [] for name in ways}
        for seed in range(seeds):
            X = make_rows(kind, rows, features, seed=seed)
            full = core.hierarchical(X, "ward")
            for name, method in ways.items():
                job = replace(method.job(X, "euclidean"), remember=Memo(9).get)
                found = ((k, run_at_any_size(method, replace(job, k=k)).labels) for k in range(2, 13))
                scores[name] += [adjusted_rand_score(full.cut(k), labels) for k, labels in found]
        pieces, sample = (float(np.mean(found)) for found in scores.values())
        measured = f"mean ARI {pieces:.3f} on pieces, {sample:.3f} on a random 10,000"
        yield Line(
            f"Ward, {kind} {rows:,} x {features}, k = 2 to 12", measured, "pieces lead", pieces > sample
        )
