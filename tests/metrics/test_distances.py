import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core
from core.metrics import METRICS, as_metric, embed
from core.pipeline import Pipeline
from core.tables.table import table_from_frame
from tests import oracles

A_AND_B = [[7, 5, 1], [7, 0, 8]]


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("euclidean", 8.602325),
        ("manhattan", 12),
        ("chebyshev", 7),
        (core.minkowski(3), 7.763936),
        (core.minkowski(1), 12),
        (core.minkowski(np.inf), 7),
        ("canberra", 1.777778),
        ("lance", 0.592593),
        ("correlation", 1.300376),
        ("abs_correlation", 1 - 0.300376),
        ("cosine", 1 - 0.619163),
    ],
)
def test_the_worked_pair(metric, expected):
    assert core.pairwise(A_AND_B, metric=metric)[0, 1] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("table", ["z", "raw"])
def test_usarrests_agrees_with_r(r, table):
    for name, expected in r[f"distances_on_{table}"].items():
        assert_allclose(
            core.pairwise(r[table], oracles.ALL_METRICS[name])[0], expected, atol=1e-9, err_msg=name
        )


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
@pytest.mark.parametrize("shape", [(31, 3), (32, 8), (33, 9), (101, 21)])
def test_agrees_with_scipy_around_the_edges_of_a_tile(name, shape):
    X = np.random.default_rng(1).normal(size=shape)
    assert_allclose(core.pairwise(X, oracles.ALL_METRICS[name]), oracles.distances(name, X, X, X), atol=1e-9)


@pytest.mark.parametrize(
    "name", [name for name, metric in METRICS.items() if metric.has_coordinates and not metric.is_specialised]
)
def test_declared_axioms_are_true_to_the_numbers(name):
    D = core.pairwise(np.random.default_rng(2).normal(size=(40, 4)), name)
    assert (D == D.T).all() and not D.diagonal().any()
    assert (D[:, None, :] <= D[:, :, None] + D[None] + 1e-12).all() == METRICS[name].obeys_axioms


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
def test_a_weight_counts_unless_declared_not_to(name):
    table = table_from_frame(pd.DataFrame(oracles.clumps(0, 20), columns=list("abcd")))
    metric = as_metric(oracles.ALL_METRICS[name])
    settings = core.Settings(metric=metric.name, p=metric.p)
    runs = (Pipeline(table).dataset(each) for each in (settings, settings.with_preparation(weights={"a": 3})))
    plain, weighted = (data.space.distances(data.points, data.points) for data in runs)
    assert np.allclose(plain, weighted) == metric.ignores_weights


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
def test_one_pair_costs_exactly_what_a_tile_says(name):
    space, points = embed(oracles.clumps(0, features=11), oracles.ALL_METRICS[name])
    nearest = space.nearest(points, points[:5])
    assert (space.own_costs(points, points[:5], nearest.labels) == nearest.costs).all()


def test_large_close_values_keep_their_gaps():
    assert core.pairwise(1.7e9 + np.array([0, 1, 12]))[0].tolist() == [0, 1, 12]


def test_mahalanobis_ignores_a_total_column():
    X = np.array([(0.1, 0.7), (0.2, 0.3), (0.5, 0.9), (0.8, 0.1), (0.4, 0.4)])
    found = core.pairwise(np.column_stack([X, X.sum(axis=1)]), "mahalanobis")[0, 1:]
    assert_allclose(found, [1.261, 1.969, 2.721, 1.224], atol=5e-4)


def test_mahalanobis_keeps_a_rate_beside_a_revenue():
    z = np.random.default_rng(3).normal(size=(30, 2))
    found = core.pairwise(z * [1e9, 0.05] + [5e9, 0.3], "mahalanobis")
    assert_allclose(found, oracles.distances("mahalanobis", z, z, z), atol=1e-8)


def test_zero_over_zero_counts_as_nothing():
    assert core.pairwise([[0, 1], [0, 3]], "canberra")[0, 1] == 0.5


def test_a_given_matrix_comes_back():
    D = oracles.distances("euclidean", *[oracles.clumps(1, 40)] * 3)
    assert (core.pairwise(D, "precomputed") == D).all()


@pytest.mark.parametrize("size", [1e300, 1e-300])
def test_extreme_sizes_give_the_right_answer_or_a_reason(size):
    X = oracles.clumps(4, 20)
    for name in ("cosine", "correlation", "mahalanobis"):
        assert_allclose(core.pairwise(X * size, name), oracles.distances(name, X, X, X), atol=1e-9)
    with pytest.raises(core.InputError, match="Scale the columns"):
        core.pairwise(X * size)


@pytest.mark.parametrize(
    ("X", "metric", "message"),
    [
        ([[1, 2], [0, 0]], "cosine", "row 1.*zero"),
        ([[1, 2, 3], [0.1, 0.1, 0.1]], "correlation", "row 1.*equal"),
        ([[1, 2], [3, 5]], "correlation", "at least 3"),
        ([[1, np.nan]], "euclidean", "row 0, column 1"),
        ([[1, 2], [-np.inf, 0]], "euclidean", "row 1, column 0"),
        (pd.DataFrame({"a": [1], "b": ["x"]}), "euclidean", "real numbers"),
        ([[1j]], "euclidean", "real numbers"),
        ([[1, 2], [3]], "euclidean", "real numbers"),
        (np.zeros((0, 2)), "euclidean", "at least one row"),
        (np.zeros((2, 2, 2)), "euclidean", "shape"),
        ([[1]], "hamming", "no metric"),
        (np.zeros((30_001, 1)), "euclidean", "at most 30,000"),
    ],
)
def test_bad_input_is_named(X, metric, message):
    with pytest.raises(core.InputError, match=message):
        core.pairwise(X, metric)


@pytest.mark.parametrize("p", [0.5, 51, np.nan, "3"])
def test_p_is_checked(p):
    with pytest.raises(core.InputError, match="between 1 and 50"):
        core.minkowski(p)
