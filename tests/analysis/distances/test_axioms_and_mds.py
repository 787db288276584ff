import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

from core.analysis.distances.axioms import MOST_ROWS, check_axioms
from core.analysis.projection.mds import MOST_LANDMARKS, fit_map
from core.metrics import as_metric, embed
from tests import oracles


def axioms_of(X, metric):
    space, points = embed(X, metric)
    return check_axioms(space, np.array(X, dtype=float).reshape(len(X), -1), points)


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
def test_only_angles_break_the_triangle_inequality(name):
    X, metric = oracles.clumps(1, 70), oracles.ALL_METRICS[name]
    found, table = axioms_of(X, metric), oracles.distances(name, X, X, X)
    savings = table - (table[:, None] + table).min(axis=2)
    assert (found.least, found.asymmetry, found.false_twins) == (0, 0, None)
    assert found.pairs_with_shortcut == np.count_nonzero(np.triu(savings) > 1e-12)
    assert (found.shortcut is None) == as_metric(metric).obeys_axioms
    if cut := found.shortcut:
        assert cut.direct - sum(cut.legs) == pytest.approx(savings.max())
        assert_allclose(cut.legs, (table[cut.start, cut.via], table[cut.via, cut.end]))


def test_rounding_on_a_line_and_equal_rows_break_nothing():
    found = axioms_of([*np.arange(200) * 0.1, 0.1, -0.0], "euclidean")
    assert found.shortcut is None and found.false_twins is None


def test_rows_in_proportion_are_false_twins():
    assert axioms_of([[1, 5], [0.1, 0.3], [0.7, 2.1]], "cosine").false_twins == (1, 2)


def test_a_given_matrix_with_a_shortcut():
    cut = axioms_of([[0, 1, 5], [1, 0, 2], [5, 2, 0]], "precomputed").shortcut
    assert (cut.start, cut.via, cut.end, cut.direct, cut.legs) == (0, 1, 2, 5, (1, 2))


def test_a_long_table_is_sampled():
    X = oracles.clumps(0, 5_000)
    found = axioms_of(X, "cosine")
    assert len(found.rows) == MOST_ROWS
    assert found.shortcut.direct == pytest.approx(
        pdist(X[[found.shortcut.start, found.shortcut.end]], "cosine")
    )


def test_mds_of_euclidean_distances_is_pca():
    X = oracles.clumps(4, 60, 5)
    space, points = embed(squareform(pdist(X)), "precomputed")
    found, pca = fit_map(space, points), PCA(2).fit(X)
    assert_allclose(np.abs(found.place(points)), np.abs(pca.transform(X)), atol=1e-8)
    assert_allclose(found.shares, pca.explained_variance_ratio_)


@pytest.mark.parametrize(("count", "features"), [(2, 1), (9, 1), (MOST_LANDMARKS + 50, 2)])
def test_mds_recovers_what_is_flat(count, features):
    distances = pdist(np.random.default_rng(0).normal(size=(count, features)))
    space, points = embed(squareform(distances) * 1e200, "precomputed")
    assert_allclose(pdist(fit_map(space, points).place(points) / 1e200), distances, atol=1e-9)


@pytest.mark.parametrize("count", [1, 3])
def test_mds_of_things_in_one_spot(count):
    space, points = embed(np.zeros((count, count)), "precomputed")
    assert not fit_map(space, points).place(points).any()
