import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

import core
from tests import oracles


def groups(names, labels):
    return [
        {name for name, label in zip(names, labels, strict=True) if label == c}
        for c in range(max(labels) + 1)
    ]


def test_football_from_japan_bahrain_and_thailand(football):
    teams, X = football
    fit = core.kmeans(X, 3, init=X[[teams.index(team) for team in ("Japan", "Bahrain", "Thailand")]])
    assert groups(teams, fit.labels)[:2] == [
        {"Japan", "South Korea"},
        {"Iran", "Saudi Arabia", "Uzbekistan", "Bahrain", "North Korea"},
    ]
    assert fit.loss == pytest.approx(1.163178, abs=1e-6)


def test_the_lectures_groups_are_a_resting_point(football):
    means = [(0.22727, 0.41463, 0.15625), (0.69697, 0.69106, 0.58333), (1, 0.93902, 0.40625)]
    fit = core.kmeans(football[1], 3, init=means)
    assert_allclose(fit.centers, means, atol=1e-5)
    assert fit.loss == pytest.approx(1.219477, abs=1e-6)


def test_the_default_finds_the_best_partition_for_any_seed(football, r):
    for seed in range(60):
        assert core.kmeans(football[1], 3, seed=seed).loss == pytest.approx(1.135704, abs=1e-6)
        assert core.kmeans(r["z"], r["k"], seed=seed).loss == pytest.approx(r["best_kmeans_loss_on_z"])


def test_lloyd_agrees_with_r(r):
    z, expected = np.array(r["z"]), r["lloyd_on_z"]
    fit = core.kmeans(z, r["k"], init=z[expected["start_rows"]])
    assert fit.labels.tolist() == expected["labels"]
    assert_allclose(fit.centers, expected["centers"])
    assert fit.loss == pytest.approx(expected["loss"])


@pytest.mark.parametrize(("rows", "features", "k"), [(500, 1, 4), (3000, 2, 20), (30_000, 9, 7)])
def test_lloyd_agrees_with_scikit_learn(rows, features, k):
    X = oracles.clumps(rows, rows, features, 5)
    peer = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    fit = core.kmeans(X, k, init=X[:k])
    assert_array_equal(fit.labels, peer.labels_)
    assert_allclose(fit.centers, peer.cluster_centers_)


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
@pytest.mark.parametrize("seed", range(4))
def test_no_step_raises_the_loss_and_rows_end_at_their_nearest_centre(name, seed):
    X = oracles.clumps(seed, 150)
    fit = core.kmeans(X, 4, oracles.ALL_METRICS[name], init="random", seed=seed, search=False)
    tables = [oracles.distances(name, X, fit.space.restore(step.points), X) for step in fit.history]
    losses = [(table.min(axis=1) ** oracles.loss_exponent(name)).sum() for table in tables]
    assert (np.diff(losses) <= 1e-9).all() and losses[-1] < losses[0]
    assert fit.loss == pytest.approx(losses[-1])
    assert_array_equal(fit.labels, tables[-1].argmin(axis=1))
    switched = (np.diff([table.argmin(axis=1) for table in tables], axis=0) != 0).sum(axis=1)
    assert [step.changed for step in fit.history[1:]] == switched.tolist()
    assert (np.diff(np.bincount(fit.labels)) <= 0).all()


@pytest.mark.parametrize(
    ("metric", "always_mean", "centre"),
    [
        ("manhattan", False, lambda rows: np.median(rows, axis=0)),
        ("manhattan", True, lambda rows: rows.mean(axis=0)),
        ("mahalanobis", False, lambda rows: rows.mean(axis=0)),
        ("oblique", False, lambda rows: rows.mean(axis=0)),
        ("cosine", False, lambda rows: unit(unit(rows).mean(axis=0))),
        ("cosine", True, lambda rows: unit(rows.mean(axis=0))),
        ("correlation", False, lambda rows: unit(unit(rows - rows.mean(axis=1, keepdims=True)).mean(axis=0))),
    ],
)
@pytest.mark.parametrize("rows", [101, 12_000])
def test_the_centre_matches_the_metric(metric, always_mean, centre, rows):
    X = oracles.clumps(7, rows)
    fit = core.kmeans(X, 3, metric, always_mean=always_mean)
    assert fit.ending == "settled"
    assert_allclose(fit.centers, [centre(X[fit.labels == c]) for c in range(3)], atol=1e-9)


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def test_always_the_mean_can_cycle_and_says_so():
    endings = set()
    for seed in range(150):
        X = np.random.default_rng(seed).normal(size=(40, 3))
        endings.add(core.kmeans(X, 4, "canberra", init=X[:4], always_mean=True).ending)
    assert endings == {"settled", "cycle"}


def test_a_relocation_escapes_what_plain_lloyd_cannot():
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(25), 200)
    X = np.column_stack(divmod(truth, 5)) * 10 + rng.normal(size=(5000, 2))
    best = sum(np.square(X[truth == c] - X[truth == c].mean(axis=0)).sum() for c in range(25))
    assert core.kmeans(X, 25, init="random", search=False).loss > 2 * best
    searched = core.kmeans(X, 25, init="random")
    assert searched.loss == pytest.approx(best)
    assert "relocate" in {step.kind for step in searched.history}


@pytest.mark.parametrize("rows", [3_000, 150_000])
def test_fewer_clusters_than_groups_still_end_near_the_best(rows):
    """Which groups share a centre is a choice that relocations alone seldom undo."""
    rng = np.random.default_rng(7)
    middles, truth = rng.normal(0, 10, (8, 8)), np.arange(rows) % 8
    X = middles[truth] + rng.normal(size=(rows, 8))
    means = np.array([X[truth == group].mean(axis=0) for group in range(8)])
    best = np.square(X - means[truth]).sum() + rows / 8 * min(
        sum(
            np.square(means[np.equal(ways, c)] - means[np.equal(ways, c)].mean(axis=0)).sum()
            for c in set(ways)
        )
        for ways in itertools.product([0], *[range(3)] * 7)
    )
    fits = [core.kmeans(X, 3, init="random", seed=seed) for seed in range(8)]
    assert np.mean([fit.loss for fit in fits]) < 1.005 * best
    assert any(fit.scouted_on for fit in fits) == (rows > 100_000)


def test_farthest_first_takes_the_far_row():
    fit = core.kmeans([0, 1, 2, 3, 100], 2, init="farthest", search=False)
    assert 100 in fit.history[0].points


def test_an_emptied_cluster_is_reseeded():
    fit = core.kmeans([1, 2, 3, 10, 11], 3, init=[2, 10, 100])
    assert np.bincount(fit.labels).min() >= 1 and len(set(fit.labels)) == 3
    assert "reseed" in {step.kind for step in fit.history}


def test_ties_survive_renumbering():
    X = np.random.default_rng(5).integers(1, 6, (400, 5)).astype(float)
    fit = core.kmeans(X, 5, "manhattan")
    table = oracles.distances("manhattan", X, fit.centers, X)
    assert ((table == table.min(axis=1, keepdims=True)).sum(axis=1) > 1).any()
    order = fit.assigner.tie_order
    assert_array_equal(order[table[:, order].argmin(axis=1)], fit.labels)


def test_a_huge_value_passing_through_a_cluster_leaves_no_error():
    X = np.array([0.1, 0.2, 0.4, 7.1, 7.2, 7.7, 1e16, 3e16])
    fit = core.kmeans(X, 3, init=[0, 7, 2.9e16])
    assert_allclose(fit.centers[:, 0], [X[fit.labels == c].mean() for c in range(3)], rtol=1e-12)


@pytest.mark.parametrize("k", [1, 6, 12])
@pytest.mark.parametrize("name", oracles.ALL_METRICS)
def test_k_from_one_to_n(name, k):
    assert len(set(core.kmeans(oracles.clumps(0, 12), k, oracles.ALL_METRICS[name]).labels)) == k


def test_the_limit_of_rounds_is_reported():
    X = np.random.default_rng(0).random((2000, 2))
    fit = core.kmeans(X, 9, init=X[:9], max_iter=2)
    assert (fit.ending, len(fit.history)) == ("limit", 3)


def test_the_input_is_left_alone_whatever_its_layout():
    X = oracles.clumps(2, 80, 8)
    before, expected = X.copy(), core.kmeans(X[:, ::2].copy(), 3).labels
    locked = X[:, ::2].copy()
    locked.flags.writeable = False
    for given in (X[:, ::2], np.asfortranarray(X[:, ::2]), locked):
        assert_array_equal(core.kmeans(given, 3).labels, expected)
    core.kmeans(X, 3, "manhattan", init=X[:3])
    assert_array_equal(X, before)


def test_the_number_of_threads_changes_nothing():
    script = (
        "import core, hashlib, numpy as np; X = np.random.default_rng(0).random((60000, 9));"
        "fits = [core.kmeans(X, 8, m, max_iter=12) for m in ('euclidean', 'manhattan', 'mahalanobis')];"
        "print([(f.loss, hashlib.md5(f.labels.tobytes() + f.centers.tobytes()).hexdigest()) for f in fits])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            env=os.environ | {"NUMBA_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": threads},
            cwd=Path(__file__).parents[2],
        )
        for threads in ("1", "5")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": [1, 1, 1, 5, 5], "k": 3}, "only 2 distinct rows"),
        ({"X": [0.0, -0.0], "k": 2}, "only 1 distinct row"),
        ({"X": [[1, 1], [3, 3], [7, 7], [1, 2]], "k": 3, "metric": "cosine"}, "only 2 distinct directions"),
        ({"k": 0}, "k must be"),
        ({"k": 2.5}, "k must be"),
        ({"seed": -1}, "seed must be"),
        ({"max_iter": 0}, "max_iter must be"),
        ({"init": "best"}, "no start"),
        ({"init": [[1, 2]]}, "1 starting centres"),
        ({"init": [[1, 2, 3], [4, 5, 6]]}, "2 columns.*have 3"),
        ({"init": [[0, 0], [1, 2]], "metric": "cosine"}, "no direction"),
        ({"X": np.eye(3), "metric": "abs_correlation"}, "no centre"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(core.InputError, match=message):
        core.kmeans(**{"X": [[1, 2], [3, 1], [5, 9]], "k": 2} | arguments)


@pytest.mark.parametrize("metric", ["mahalanobis", "oblique"])
def test_centres_are_the_means_even_where_one_column_follows_from_others(metric):
    X = oracles.clumps(0, 90, 3)
    for table in (
        np.column_stack([X, 5 * X[:, 0] - 300 * X[:, 1], np.full(90, 7.0)]),
        oracles.clumps(0, 6, 10),
    ):
        fit = core.kmeans(table, 2, metric)
        assert_allclose(
            fit.centers, [table[fit.labels == cluster].mean(axis=0) for cluster in range(2)], rtol=1e-8
        )
