"""Hierarchical clustering and the spanning tree, beside fastcluster's fastest route to the same tree."""

from collections.abc import Iterator
from functools import partial

import fastcluster
import numpy as np

import core
from core.arrays import Floats

from .harness import Line, best_time, duration, peak_megabytes, versus
from .inputs import make_rows

_SHAPES = (
    ("separated", 10_000, 8),
    ("uniform", 10_000, 2),
    ("heavy-tailed", 4_000, 50),
    ("duplicates", 6_000, 5),
    ("overlapping", 1_500, 500),
)
_LINEAR = ("single", "ward", "centroid", "median")
_WITHIN_15_PERCENT = 1 / 1.15


def _peer(X: Floats, linkage: str) -> Floats:
    # With many features, fastcluster is faster from a matrix than in linear memory.
    if linkage == "single" or (linkage in _LINEAR and X.shape[1] <= 10):
        return fastcluster.linkage_vector(X, linkage)
    return fastcluster.linkage(X, linkage)


def _race(work: str, X: Floats, linkage: str) -> Line:
    ours = best_time(partial(core.hierarchical, X, linkage), 3, 0.6)
    peer = best_time(partial(_peer, X, linkage), 2, 0.6)
    agree = np.allclose(np.sort(ours.value.heights), np.sort(peer.value[:, 2]), atol=1e-9)
    name, least = ("single and spanning tree", 2) if linkage == "single" else (linkage, _WITHIN_15_PERCENT)
    return versus(f"{name}, {work}", ours, "fastcluster", peer, least, agree)


def run() -> Iterator[Line]:
    for linkage in ("single", "ward", "average"):  # compile first
        core.hierarchical(make_rows("uniform", 400, 2), linkage)
    for kind, rows, features in _SHAPES:
        X = make_rows(kind, rows, features)
        for linkage in (*_LINEAR, "complete", "average", "weighted"):
            yield _race(f"{kind} {rows:,} x {features}", X, linkage)
    X = make_rows("overlapping", 10_000, 8)
    ours = best_time(lambda: core.spanning_tree(X, "manhattan"))
    peer = best_time(lambda: fastcluster.linkage_vector(X, "single", "cityblock"))
    agree = np.allclose(ours.value.lengths, peer.value[:, 2])
    yield versus("spanning tree, Manhattan, 10,000 x 8", ours, "fastcluster", peer, 2, agree)

    for linkage, rows in (("single", 100_000), ("ward", 100_000), ("average", 20_000)):
        X = make_rows("overlapping", rows, 8)
        timed = best_time(partial(peak_megabytes, partial(core.hierarchical, X, linkage)), 1)
        measured = f"{duration(timed.seconds)}, {timed.value:,.0f} MB"
        if linkage == "average":
            yield Line(f"{linkage}, {rows:,} x 8", measured)
        else:
            linear = timed.value < 10 * X.nbytes / 1e6
            yield Line(f"{linkage}, {rows:,} x 8", measured, "under 10x the array", linear)
