"""Exact diameters, distance matrices and covariances, beside SciPy and NumPy."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans

import core
from core.arrays import Floats, Ints

from .harness import Line, best_time, peak_megabytes, versus
from .inputs import make_rows


def by_pdist(X: Floats, labels: Ints) -> list[float]:
    return [pdist(X[labels == cluster]).max() for cluster in range(labels.max() + 1)]


def on_sphere(rows: int, features: int) -> Floats:
    X = np.random.default_rng(5).normal(size=(rows, features))
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def run() -> Iterator[Line]:
    X = make_rows("overlapping", 20_000, 8, groups=5, seed=5)
    cases = [
        ("20,000 x 8, five clusters", X, core.kmeans(X, 5).labels, 50),
        ("a ring of 15,000", on_sphere(15_000, 2), np.zeros(15_000, int), 3),
        ("a sphere of 15,000 x 8", on_sphere(15_000, 8), np.zeros(15_000, int), 3),
        ("8,000 x 100", make_rows("uniform", 8_000, 100), np.zeros(8_000, int), 3),
    ]
    for name, rows, labels, least in cases:
        ours, peer = (best_time(partial(find, rows, labels)) for find in (core.diameters, by_pdist))
        yield versus(f"diameters, {name}", ours, "pdist", peer, least, np.allclose(ours.value, peer.value))
    peaks = [  # both sizes are past the one at which rows are put in boxes
        peak_megabytes(partial(core.diameters, on_sphere(n, 8), np.zeros(n, int))) for n in (20_000, 200_000)
    ]
    yield Line(
        "diameters, memory at ten times the rows",
        f"{peaks[1] / peaks[0]:.1f}x",
        "linear",
        peaks[1] <= 11 * peaks[0],
    )

    large = make_rows("overlapping", 1_000_000, 8, seed=5)
    fit = best_time(partial(KMeans(8, random_state=0).fit, large), 2)
    labels = fit.value.labels_
    yield versus(
        "diameters, 1,000,000 x 8",
        best_time(partial(core.diameters, large, labels)),
        "scikit-learn's fit",
        fit,
        1,
        True,
    )

    lance = best_time(partial(core.diameters, large, labels, "lance"))
    yield versus("the same under Lance, with mixed signs", lance, "scikit-learn's fit", fit, 1, True)

    levels = np.column_stack(
        [np.eye(50)[np.random.default_rng(5).integers(50, size=100_000)], large[:100_000, 0]]
    )
    fit = best_time(partial(KMeans(4, random_state=0).fit, levels), 2)
    ours = best_time(partial(core.diameters, levels, fit.value.labels_))
    yield versus(
        "diameters, 100,000 rows of 50 levels and a number", ours, "scikit-learn's fit", fit, None, True
    )

    ours = best_time(partial(core.covariances, large, labels))
    peer = best_time(lambda: [np.cov(large[labels == cluster].T) for cluster in range(8)])
    yield versus("covariances, 1,000,000 x 8", ours, "NumPy", peer, None, np.allclose(ours.value, peer.value))
    ours = best_time(partial(core.scatter_matrices, large, labels))
    same = np.allclose(ours.value, np.array(peer.value) * (np.bincount(labels) - 1)[:, None, None])
    yield versus("scatter matrices, the same", ours, "NumPy", peer, None, same)
    for rows in (X[:300], X[:5_000]):
        ours, peer = best_time(partial(core.pairwise, rows)), best_time(partial(cdist, rows, rows))
        yield versus(
            f"pairwise, {len(rows):,} x 8", ours, "cdist", peer, None, np.allclose(ours.value, peer.value)
        )
