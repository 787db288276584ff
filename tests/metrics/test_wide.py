"""The kernels for long rows, against SciPy and the tiled kernel."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

import core
from core.analysis.scores.silhouette import find_silhouette
from core.metrics import embed, wide
from tests.oracles import clumps

names = pytest.mark.parametrize("name", ["euclidean", "cosine"])


@names
@pytest.mark.parametrize("shape", [(1, 1, 192), (5, 7, 195), (26, 101, 1030)])
def test_distances_around_the_edges_of_a_block(name, shape):
    X = clumps(0, 110, shape[2])
    (space, points), rows, others = embed(X, name), np.arange(shape[0]), np.arange(shape[1])[::-1].copy()
    assert space.is_wide(points)
    expected = cdist(X[others], X[rows], name)
    assert_allclose(wide.distances(space.formula[0], points, rows, others), expected, atol=1e-13)
    own = space.as_distances(space.own_costs(points[others], points[rows], np.zeros(len(others), int)))
    assert_allclose(own, expected[:, 0], atol=1e-13)


@pytest.mark.parametrize(("name", "offset"), [("euclidean", 0), ("euclidean", 1.7e9), ("cosine", 0)])
@pytest.mark.parametrize("count", [20, 530])
def test_silhouettes_with_noise_lone_rows_and_large_offsets(name, offset, count):
    X, labels = clumps(1, count, 200) + offset, np.arange(count) % 6 - 1
    labels[3] = 5
    kept = labels >= 0
    D = cdist(X[kept], X[kept], name) * (1 - np.eye(kept.sum()))
    expected = silhouette_samples(D, labels[kept], metric="precomputed")
    assert_allclose(core.silhouette(X, labels, name)[kept], expected, atol=1e-10)
    found = find_silhouette(*embed(X, name), labels, most_exact=10)  # each row against all, one way
    assert_allclose(found.values, expected, atol=1e-10)


@names
@pytest.mark.parametrize("k", [1, 2, 7])
def test_lloyd_takes_the_steps_of_the_tiled_kernel_even_through_ties(name, k, monkeypatch):
    rng = np.random.default_rng(k)
    X = rng.permuted(np.tile(rng.choice([0.1, 0.7], 200), (300, 1)), axis=1)  # equal sums, in other orders
    fit = core.kmeans(X, k, name, init=X[:k])
    monkeypatch.setattr(wide, "LEAST_FEATURES", 10**6)
    tiled = core.kmeans(X, k, name, init=X[:k])
    assert [step.changed for step in fit.history] == [step.changed for step in tiled.history]
    assert (fit.labels == tiled.labels).all() and fit.loss == pytest.approx(tiled.loss, rel=1e-12)
