"""The default fit beside KMeans(n_init=10), in time and in loss.

BENCHMARK_SETS may name a folder of public sets, which are not ours to ship: CSV files whose last column is a
label, listed in an expected.json as {"file", "k", "best_known_loss"}.
"""

import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

import core
from core.arrays import Floats

from .harness import Line, duration, geometric_mean
from .inputs import make_rows

CASES = [
    ("separated", 3_000, 5, 8),
    ("separated", 20_000, 8, 3),
    ("overlapping", 8_000, 12, 6),
    ("uniform", 12_000, 4, 12),
    ("heavy-tailed", 15_000, 9, 8),
    ("duplicates", 30_000, 16, 10),
    ("overlapping", 6_000, 200, 8),
    ("overlapping", 200_000, 8, 8),
]


def over_seeds(fit: Callable[[int], float], seeds: int) -> tuple[float, Floats]:
    began = time.perf_counter()
    losses = np.array([fit(seed) for seed in range(seeds)])
    return (time.perf_counter() - began) / seeds, losses


def tables() -> Iterator[tuple[str, Floats, int, float | None]]:
    for kind, rows, features, k in CASES:
        yield f"{rows:,} x {features}, k = {k}, {kind}", make_rows(kind, rows, features, seed=21), k, None
    if folder := os.environ.get("BENCHMARK_SETS"):
        for entry in json.loads(Path(folder, "expected.json").read_text(encoding="utf-8")):
            X = np.ascontiguousarray(pd.read_csv(Path(folder, entry["file"])).iloc[:, :-1], dtype=float)
            if len(X) >= 3_000:
                yield entry["file"].split(".")[0], X, entry["k"], entry["best_known_loss"]


def run() -> Iterator[Line]:
    core.kmeans(make_rows("uniform", 500, 2), 5)
    ratios = []
    for name, X, k, best in tables():
        seconds, losses = over_seeds(lambda seed, X=X, k=k: core.kmeans(X, k, seed=seed).loss, 10)
        peer_seconds, peer_losses = over_seeds(
            lambda seed, X=X, k=k: KMeans(k, n_init=10, random_state=seed).fit(X).inertia_,
            3 if len(X) >= 1e5 else 10,
        )
        ratios.append(peer_seconds / seconds)
        excess = losses.mean() / peer_losses.mean() - 1
        measured = f"{ratios[-1]:.1f}x ({duration(seconds)} against {duration(peer_seconds)})"
        measured += f"; mean loss {excess:+.2%}"
        yield Line(name, measured, "loss at most +0.2%", excess <= 0.002)
        if best:
            near = int((losses <= best * 1.002).sum())
            yield Line(f"{name}, within 0.2% of the best known loss", f"{near} of 10 seeds", "10", near == 10)
    yield Line(
        "geometric mean", f"{geometric_mean(ratios):.1f}x scikit-learn", "4x", geometric_mean(ratios) >= 4
    )
