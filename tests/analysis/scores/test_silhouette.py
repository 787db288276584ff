import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import silhouette_samples

import core
from core.analysis.scores.silhouette import find_silhouette
from core.metrics import embed
from tests.oracles import ALL_METRICS, clumps, distances


def test_agrees_with_r(r):
    run = r["lloyd_on_z"]
    assert core.silhouette(r["z"], run["labels"]) == pytest.approx(run["silhouette"], abs=1e-12)


@pytest.mark.parametrize("name", ALL_METRICS)
def test_agrees_with_scikit_learn_in_every_metric(name):
    X, labels = clumps(1, rows=150), np.random.default_rng(1).integers(4, size=150)
    matrix = distances(name, X, X, X)
    np.fill_diagonal(matrix, 0)
    expected = silhouette_samples(matrix, labels, metric="precomputed")
    assert core.silhouette(X, labels, ALL_METRICS[name]) == pytest.approx(expected, abs=1e-9)
    assert core.silhouette((matrix + matrix.T) / 2, labels, "precomputed") == pytest.approx(
        expected, abs=1e-9
    )


@settings(max_examples=40)
@given(st.integers(3, 200), st.integers(2, 40), st.integers(1, 12), st.integers(0, 99))
def test_any_sizes_with_ties_and_lone_rows(rows, k, features, seed):
    rng = np.random.default_rng(seed)
    X, labels = rng.integers(3, size=(rows, features)), rng.permutation(np.arange(rows) % min(k, rows - 1))
    expected = silhouette_samples(X, labels, metric="manhattan")
    assert core.silhouette(X, labels, "manhattan") == pytest.approx(expected, abs=1e-12)


def test_a_table_large_enough_for_threads():
    X = clumps(2, rows=4000, features=8)
    labels = core.kmeans(X, 3).labels
    assert core.silhouette(X, labels) == pytest.approx(silhouette_samples(X, labels), abs=1e-9)


def test_large_close_values():
    X = 1.7e9 + np.array([0, 1, 2, 10, 11, 12])
    assert core.silhouette(X, [0, 0, 0, 1, 1, 1]).mean() == pytest.approx(0.866, abs=5e-4)


def test_noise_is_left_out():
    X, labels = clumps(3), np.arange(90) % 4 - 1
    values, kept = core.silhouette(X, labels), labels >= 0
    assert np.isnan(values[~kept]).all()
    assert values[kept] == pytest.approx(silhouette_samples(X[kept], labels[kept]))


@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2], [-1, -1, -1]])
def test_not_defined(labels):
    assert np.isnan(core.silhouette([1, 2, 9], labels)).all()
    assert find_silhouette(*embed([1, 2, 9], "euclidean"), np.array(labels)).text == "not defined"


def test_neighbours_are_the_next_nearest_clusters():
    found = find_silhouette(*embed([0, 1, 10, 11, 13, 14], "euclidean"), np.array([1, 1, 2, 2, 0, 0]))
    assert found.neighbours.tolist() == [2, 2, 0, 0, 2, 2]


def test_a_sample_is_exact_row_by_row_and_states_its_error():
    X = clumps(4, rows=5000)
    labels = core.kmeans(X, 4).labels
    exact, found = (
        core.silhouette(X, labels),
        find_silhouette(*embed(X, "euclidean"), labels, most_exact=2000),
    )
    assert found.values == pytest.approx(exact[found.rows])
    assert 0 < abs(found.mean - exact.mean()) < found.error < 0.02
    assert "±" in found.text
    assert "1,000 of 5,000" in found.note
