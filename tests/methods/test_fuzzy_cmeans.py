import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import core
from tests.oracles import clumps, distances, loss_exponent


def test_it_reaches_the_loss_that_r_does(r):
    assert core.fuzzy_cmeans(r["z"], r["k"]).loss == pytest.approx(r["cmeans_loss_on_z"], rel=1e-7)


@pytest.mark.parametrize("m", [1.05, 1.37, 2.0, 3.0])
@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis", "oblique", "cosine", "correlation"])
@pytest.mark.filterwarnings("ignore:At m =")
def test_the_result_meets_the_textbook_equations(metric, m):
    X = clumps(3, features=3)
    fit = core.fuzzy_cmeans(X, 2, m, metric=metric)
    costs = distances(metric, X, fit.centers, X) ** loss_exponent(metric)
    expected = 1 / ((costs[:, :, None] / costs[:, None, :]) ** (1 / (m - 1))).sum(axis=2)
    assert fit.memberships == pytest.approx(expected, rel=1e-6, abs=1e-12)
    assert fit.loss == pytest.approx((expected**m * costs).sum())
    assert (fit.labels == expected.argmax(axis=1)).all()
    assert (np.diff([step.loss for step in fit.history]) <= 1e-12 * fit.loss).all()
    assert (np.diff(np.bincount(fit.labels)) <= 0).all()
    if loss_exponent(metric) == 2:
        weights = expected.T**m
        assert fit.centers == pytest.approx(weights @ X / weights.sum(axis=1, keepdims=True), abs=1e-3)


def test_a_table_shared_among_threads_gives_the_same_equations():
    X = clumps(1, rows=40_001)
    fit = core.fuzzy_cmeans(X, 3)
    closeness = distances("euclidean", X, fit.centers, X) ** -2
    assert np.allclose(fit.memberships, closeness / closeness.sum(axis=1, keepdims=True))
    assert fit.loss == pytest.approx((fit.memberships**2 / closeness).sum())


@pytest.mark.parametrize("m", [1.0001, 1.01, 2.0, 10.0])
@pytest.mark.parametrize(("X", "k"), [([0, 1000, 2000, 50000, 51000, 52000], 2), ([1, 2, 9], 3), ([4], 1)])
def test_memberships_stay_finite_near_m_1_and_on_a_centre(X, k, m):
    fit = core.fuzzy_cmeans(X, k, m)
    assert fit.memberships.sum(axis=1) == pytest.approx(1)
    assert np.bincount(fit.labels).tolist() == [len(X) // k] * k


@pytest.mark.parametrize("m", [1, 0.5, -2, np.nan, 11, "2"])
def test_an_impossible_m_is_refused(m):
    with pytest.raises(core.InputError, match="m must be above 1"):
        core.fuzzy_cmeans([1, 2, 3], 2, m)


def test_an_offset_changes_nothing():
    X = np.array([0, 1, 2, 10, 11, 12.0])
    far = core.fuzzy_cmeans(1.7e9 + X, 2)
    assert far.settled
    assert far.memberships == pytest.approx(core.fuzzy_cmeans(X, 2).memberships, abs=1e-5)


def twenty_groups(reach):
    rng = np.random.default_rng(0)
    groups = np.repeat(range(20), 40)
    return rng.normal(0, reach, (20, 20))[groups] + rng.normal(size=(800, 20)), groups


def test_twenty_clear_groups_in_twenty_features_are_found():
    X, groups = twenty_groups(5)
    fit = core.fuzzy_cmeans(X, 20)
    assert adjusted_rand_score(groups, fit.labels) == 1
    assert fit.memberships.max(axis=1).mean() > 0.5


def test_a_collapse_is_explained_with_an_m_that_avoids_it():
    X, groups = twenty_groups(1.5)
    automatic = core.fuzzy_cmeans(X, 20, None)
    assert automatic.m < 2 and f"lowered to {automatic.m:g}" in automatic.notes[0]
    assert adjusted_rand_score(groups, automatic.labels) > 0.98
    with pytest.raises(core.InputError, match=f"With m = {automatic.m:g} they stay apart"):
        core.fuzzy_cmeans(X, 20)
    with pytest.warns(UserWarning, match="centres merge"):
        merged = core.fuzzy_cmeans(np.random.default_rng(0).normal(size=(300, 20)), 2)
    assert merged.memberships == pytest.approx(0.5, abs=0.01)


def test_other_refusals_name_their_cause():
    with pytest.raises(core.InputError, match="only 2 distinct rows"):
        core.fuzzy_cmeans([1, 1, 1, 5, 5], 3)
    with pytest.raises(core.InputError, match="weighted averages"):
        core.fuzzy_cmeans([1, 2, 3], 2, metric="chebyshev")
    with pytest.raises(core.InputError, match="at most 100,000 rows"):
        core.fuzzy_cmeans(np.arange(200_000), 500)
