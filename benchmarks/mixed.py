"""Gower's distance and k-means on numbers and categories, beside the `gower` and `kmodes` packages."""

from collections.abc import Iterator

import gower
import numpy as np
import pandas as pd
from kmodes.kprototypes import KPrototypes
from sklearn.metrics import adjusted_rand_score

import core
from core.arrays import Ints

from .harness import Line, best_time, duration, versus

NUMBERS, LEVELS, GROUPS = 6, (2, 3, 4, 5, 8, 12), 5


def mixed_rows(rows: int) -> tuple[pd.DataFrame, Ints]:
    rng = np.random.default_rng(rows)
    groups = rng.integers(GROUPS, size=rows)
    frame = pd.DataFrame(rng.normal(0, 1.5, (GROUPS, NUMBERS))[groups] + rng.normal(size=(rows, NUMBERS)))
    frame = frame.add_prefix("number ")
    for count in LEVELS:
        usual, other = rng.integers(count, size=GROUPS)[groups], rng.integers(count, size=rows)
        names = np.array([f"level {level}" for level in range(count)], dtype=object)
        frame[f"one of {count}"] = pd.Series(
            names[np.where(rng.random(rows) < 0.8, usual, other)], dtype=object
        )
    return frame, groups


def run() -> Iterator[Line]:
    frame, _ = mixed_rows(5_000)
    ours, peer = (
        best_time(lambda: core.pairwise(frame, "gower")),
        best_time(lambda: gower.gower_matrix(frame), 2),
    )
    same = np.allclose(ours.value, peer.value, atol=1e-5)  # the package works in float32
    yield versus("Gower, 5,000 x 12", ours, "gower", peer, 5, same)

    frame, groups = mixed_rows(50_000)
    ours = best_time(lambda: core.kmeans(frame, GROUPS, "gower").labels)
    model, categories = KPrototypes(GROUPS, n_init=1, random_state=0), list(range(NUMBERS, frame.shape[1]))
    peer = best_time(lambda: model.fit_predict(frame.to_numpy(), categorical=categories), 1)
    # Their losses differ, so each is judged by the groups that were planted.
    own, other = (adjusted_rand_score(groups, timed.value) for timed in (ours, peer))
    yield versus("default k-means, 50,000 x 12", ours, "one start of k-prototypes", peer, 20, own > 0.85)
    yield Line("the same: agreement with the planted groups", f"ARI {own:.3f} against {other:.3f}")

    frame, _ = mixed_rows(1_000_000)
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.02)
    fit = best_time(lambda: core.kmeans(frame, GROUPS, "gower").labels, 1)
    yield Line("default k-means, 1,000,000 x 12, 2% blank", duration(fit.seconds))
    yield Line(
        "its diameters", duration(best_time(lambda: core.diameters(frame, fit.value, "gower"), 1).seconds)
    )
