from itertools import combinations

import numpy as np
import pytest

import core
from core.methods.kmedoids.fit import MOST_ROWS
from tests.oracles import ALL_METRICS, clumps, distances


def assert_no_swap_helps(fit, matrix):
    assert fit.loss == pytest.approx(matrix[fit.medoids].min(axis=0).sum())
    assert matrix[fit.medoids[fit.labels], np.arange(len(matrix))].sum() == pytest.approx(fit.loss)
    for place in range(len(fit.medoids)):
        others = matrix[np.delete(fit.medoids, place)].min(axis=0, initial=np.inf)
        assert np.minimum(matrix, others).sum(axis=1).min() >= fit.loss * (1 - 1e-9)


def test_it_does_at_least_as_well_as_pam_in_r(r):
    assert core.kmedoids(r["z"], r["k"]).loss == pytest.approx(r["pam_loss_on_z"])


@pytest.mark.parametrize("name", ALL_METRICS)
def test_every_metric_ends_where_no_swap_helps(name):
    X = clumps(2)
    assert_no_swap_helps(core.kmedoids(X, 4, ALL_METRICS[name]), distances(name, X, X, X))


@pytest.mark.parametrize(("rows", "features", "k"), [(1500, 3, 12), (700, 40, 5), (65, 2, 1)])
def test_so_do_larger_and_wider_tables(rows, features, k):
    X = np.random.default_rng(rows).random((rows, features))
    fit = core.kmedoids(X, k)
    matrix = distances("euclidean", X, X, X)
    assert_no_swap_helps(fit, matrix)
    losses = [matrix[swap.medoids].min(axis=0).sum() for swap in fit.history]
    assert losses == pytest.approx([swap.loss for swap in fit.history])
    assert (np.diff(losses) < 0).all()


@pytest.mark.parametrize("seed", range(12))
def test_small_tables_reach_the_best_of_all_choices(seed):
    X, k = np.random.default_rng(seed).normal(size=(11, 2)), 1 + seed % 4
    matrix = distances("manhattan", X, X, X)
    best = min(matrix[list(rows)].min(axis=0).sum() for rows in combinations(range(11), k))
    assert core.kmedoids(X, k, "manhattan").loss == pytest.approx(best)


def test_a_given_matrix_and_mirrored_patterns():
    X = clumps(5, features=6) * np.resize([1, -1], (90, 1))
    matrix = (1 - np.abs(np.corrcoef(X))).clip(0) * (1 - np.eye(90))
    assert_no_swap_helps(core.kmedoids(X, 3, "abs_correlation"), matrix)
    assert_no_swap_helps(core.kmedoids((matrix + matrix.T) / 2, 3, "precomputed"), matrix)


def test_assigning_tied_rows_again_gives_the_same_labels():
    X = np.random.default_rng(0).integers(1, 6, (400, 4)).astype(float)
    fit = core.kmedoids(X, 6, "manhattan")
    order = fit.assigner.tie_order
    assert (order[distances("manhattan", X, X[fit.medoids[order]], X).argmin(axis=1)] == fit.labels).all()
    assert (np.diff(np.bincount(fit.labels)) <= 0).all()


@pytest.mark.parametrize(
    ("X", "metric"),
    [
        ([1, 1, 1, 5, 5], "euclidean"),
        ([[0, 0, 4], [0, 0, 4], [4, 4, 0]], "precomputed"),
        ([[1, 2, 4], [-0.1, -0.2, -0.4], [5, 1, 3]], "abs_correlation"),
    ],
)
def test_too_few_distinct_rows_are_refused(X, metric):
    with pytest.raises(core.InputError, match="only 2 distinct rows"):
        core.kmedoids(X, 3, metric)


def test_one_cluster_for_each_row():
    fit = core.kmedoids([1, 2, 9], 3)
    assert (fit.loss, fit.medoids.tolist(), fit.labels.tolist()) == (0, [0, 1, 2], [0, 1, 2])


def test_past_the_limit_a_sample_is_used_and_the_rest_join_their_nearest_medoid():
    table = core.generate(core.Blueprint(rows=MOST_ROWS + 1))
    settings = core.Settings("kmedoids", k=4)
    with pytest.raises(core.InputError, match="at most 50,000 rows"):
        core.run(table, settings.with_options(sample=False))
    result = core.run(table, settings)
    X = result.prepared.X
    medoids = result.fitted.prepared.X[result.fit.medoids]
    assert (distances("euclidean", X, medoids, X).argmin(axis=1) == result.labels).all()
