import numpy as np
import pytest
from numpy.testing import assert_allclose

import core
from core.analysis.geometry import diameter
from core.analysis.geometry.diameter import find_diameters
from core.analysis.geometry.scatter import ellipses, scatter_traces
from core.metrics import embed
from tests import oracles


def figures(values, blank):
    return np.where(np.array(values, dtype=object) == "NA", blank, np.array(values, dtype=object)).astype(
        float
    )


def test_usarrests_agrees_with_r(r):
    z, expected = r["z"], r["lloyd_on_z"]
    labels = expected["labels"]
    assert_allclose(core.diameters(z, labels), figures(expected["diameters"], 0))
    assert_allclose(core.scatter_matrices(z, labels), expected["scatter_matrices"], atol=1e-12)
    assert_allclose(core.covariances(z, labels), figures(expected["covariances"], np.nan))


def test_the_textbooks_covariance():
    scatter = np.array([[8433.115386, 3932.461538], [3932.461538, 22535.846154]])
    noise = np.random.default_rng(0).normal(size=(26, 2))
    rows = np.linalg.qr(noise - noise.mean(axis=0))[0] @ np.linalg.cholesky(scatter).T
    assert_allclose(core.covariances(rows, [0] * 26)[0], [[337.324615, 157.298462], [157.298462, 901.433846]])


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
@pytest.mark.parametrize("shape", ["clumps", "sphere", "ties", "levels", "levels and numbers"])
@pytest.mark.parametrize("narrowed", [False, True])
def test_diameters_and_their_rows_match_brute_force(name, shape, narrowed, monkeypatch):
    if narrowed:
        monkeypatch.setattr(diameter, "_MANY_PARTNERS", 2)
        monkeypatch.setattr(diameter, "_ROWS_WORTH_BOXES", 2)
        monkeypatch.setattr(diameter, "_SCOUTS", 2)  # so that the search itself must find the pair
    rng = np.random.default_rng(1)
    X = oracles.clumps(3, 1400)
    if shape == "sphere":
        X = rng.normal(size=X.shape)
        X /= np.linalg.norm(X, axis=1, keepdims=True)
    elif shape == "ties":
        X = rng.integers(0, 3, X.shape) + np.array([0, 3, 6, 9.0])
    elif shape.startswith("levels"):
        levels = [
            np.eye(count)[rng.integers(count, size=len(X))] * size for count, size in ((9, 3), (3, 0.7))
        ]
        X = np.hstack([*levels, X[:, :2]] if shape.endswith("numbers") else levels) + 1
    labels = rng.choice([-1, 0, 1], len(X), p=[0.1, 0.8, 0.1])
    if name in ("mahalanobis", "oblique") and shape.startswith("levels"):
        pytest.skip("takes no categories")
    table = oracles.distances(name, X, X, X)
    found = find_diameters(*embed(X, oracles.ALL_METRICS[name]), labels, 2)
    assert_allclose(found.lengths, [table[np.ix_(labels == c, labels == c)].max() for c in (0, 1)])
    assert_allclose(table[*found.pairs.T], found.lengths)
    assert labels[found.pairs].tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize("numbers", [0, 1])
def test_a_category_of_many_levels_does_not_cost_every_pair(numbers, monkeypatch):
    rng, measured, measure = np.random.default_rng(0), [], diameter._Search._measure
    X = np.hstack([np.eye(50)[np.sort(rng.integers(50, size=6000))], rng.random((6000, numbers)) ** 3 / 2])
    monkeypatch.setattr(
        diameter._Search, "_measure", lambda search, rows: measured.append(len(rows)) or measure(search, rows)
    )
    assert core.diameters(X, [0] * 6000)[0] == pytest.approx(np.sqrt(2 + 0.25 * numbers), abs=2e-3)
    assert sum(measured) < 1000


def test_diameters_of_a_given_matrix():
    table = oracles.distances("cosine", *[oracles.clumps(1, 400)] * 3)
    np.fill_diagonal(table, 0)
    assert core.diameters(table, [0] * 400, "precomputed")[0] == table.max()


def test_total_scatter_is_within_plus_between():
    X, labels = oracles.clumps(0), np.arange(90) % 3
    traces = scatter_traces(X, labels, 3)
    assert_allclose(traces.within, [X[labels == c].var(axis=0).sum() * 30 for c in range(3)])
    assert traces.within.sum() + traces.between == pytest.approx(X.var(axis=0).sum() * 90)


def test_an_ellipse_lies_two_deviations_out():
    xy = oracles.clumps(0, features=2) * [1, 1000]
    outline = ellipses(xy, np.zeros(90, dtype=np.int64), 1)[0]
    assert_allclose(oracles.distances("mahalanobis", outline, xy.mean(axis=0)[None], xy), 2)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], "3 rows"),
        ([0, 0, 2], "label 1"),
        ([0, -2, 0], "between"),
        ([0, 0.5, 1], "whole"),
        ("abc", "shape"),
    ],
)
def test_labels_are_checked(labels, message):
    with pytest.raises(core.InputError, match=message):
        core.diameters([1, 2, 3], labels)
