import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import NearestNeighbors

from core.methods.borders.counts import thinning
from core.methods.borders.evidence import judge_borders
from core.methods.borders.neighbourhood import neighbourhood
from core.methods.row_order import evenly, own_order


def borders_of(X, labels):
    return judge_borders(neighbourhood(np.arange(len(X)), X), np.asarray(labels, dtype=np.int64))


def test_thinning_is_the_root_of_the_g_test():
    ratio = stats.power_divergence([40, 15], [55 / 3, 110 / 3], lambda_="log-likelihood").statistic
    assert thinning(40, 1, 15, 2) == pytest.approx(ratio**0.5)
    assert thinning(15, 2, 40, 1) == pytest.approx(-(ratio**0.5))


def test_mixing_against_scikit_learn_neighbours():
    X = np.random.default_rng(0).random((200, 2))
    labels = X[:, 0] > 0.3
    crossing = labels[NearestNeighbors(n_neighbors=5).fit(X).kneighbors()[1]] != labels[:, None]
    assert borders_of(X, labels).mixing == pytest.approx([crossing[~labels].mean(), crossing[labels].mean()])


@pytest.mark.parametrize("columns", [1, 2, 10, 200])
def test_a_cut_through_one_cloud_is_no_border_and_a_valley_is(columns):
    X = np.random.default_rng(columns).normal(size=(400, columns))
    assert not borders_of(X, X[:, 0] > 0).is_real.any()
    X[:200, 0] += 6
    assert borders_of(X, X[:, 0] > 3).is_real.all()
    assert not borders_of(X, X[:, 0] > 6).is_real.any()


def test_halves_of_a_ring_are_no_groups_though_they_show_a_valley_from_the_side():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 1000)
    X = np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 0.05, (1000, 2))
    assert borders_of(X, X[:, 0] > 0).score < 0


def test_one_flag_makes_no_border():
    rng = np.random.default_rng(0)
    flag = rng.integers(2, size=1000)
    assert borders_of(np.column_stack([rng.normal(size=(1000, 2)), 2.0 * flag]), flag).score < 0


def test_real_borders_earn_the_entropy_of_the_labels():
    labels = np.repeat([0, 1, 2], [300, 200, 100])
    X = 30 * np.eye(3)[labels] + np.random.default_rng(0).normal(size=(600, 3))
    assert borders_of(X, labels).score == pytest.approx(stats.entropy([300, 200, 100]), abs=1e-3)


def test_the_own_order_follows_the_values_alone():
    rng = np.random.default_rng(0)
    X, shuffle = rng.normal(size=(5000, 3)), rng.permutation(5000)
    assert np.array_equal(shuffle[own_order(X[shuffle][:, ::-1] * [3, 0.01, 7] + 5)], own_order(X))


def test_a_sample_keeps_the_share_of_equal_rows():
    X = np.repeat([[0.0, 1], [1, 0], [1, 1]], [7000, 2000, 1000], axis=0)
    counts = np.unique(X[evenly(own_order(X), 100)], axis=0, return_counts=True)[1]
    assert counts.tolist() == [70, 20, 10]
