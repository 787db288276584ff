from itertools import combinations

import numpy as np
import pytest

import core
from core.methods.ordered import MOST_ROWS, fit_ordered, ordered_partition


def squares(run):
    return np.square(run - run.mean(axis=0)).sum()


@pytest.mark.parametrize(
    ("k", "loss", "first_ages"),
    [(2, 0.909, [1, 2]), (3, 0.3675, [1, 2, 8]), (4, 0.1275, [1, 2, 5, 8]), (5, 0.065, [1, 2, 5, 8, 10])],
)
def test_the_weight_gain_example(k, loss, first_ages):
    gains = core.EXAMPLES["weight-gain"].table.frame["Weight gain (kg)"]
    fit = core.ordered_partition(gains, k)
    assert fit.loss == pytest.approx(loss)
    assert (np.flatnonzero(np.diff(fit.labels, prepend=-1)) + 1).tolist() == first_ages
    assert fit.losses[1:5] == pytest.approx([0.909, 0.3675, 0.1275, 0.065])


@pytest.mark.parametrize("seed", range(15))
def test_every_k_matches_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(1, 10), rng.integers(1, 4)))
    fit = ordered_partition(X, 1)
    for k in range(1, len(X) + 1):
        best = min(sum(map(squares, np.split(X, cuts))) for cuts in combinations(range(1, len(X)), k - 1))
        labels = fit.cut(k)
        assert fit.losses[k - 1] == pytest.approx(best, abs=1e-12)
        assert sum(squares(X[labels == run]) for run in range(k)) == pytest.approx(best, abs=1e-12)


@pytest.mark.parametrize("count", [31, 32, 33, 64, 101])
def test_series_of_several_tiles_match_the_textbook_recurrence(count):
    X = np.random.default_rng(count).normal(size=(count, 2)).cumsum(axis=0)
    cost = np.full((count + 1, count + 1), np.inf)
    for start, stop in combinations(range(count + 1), 2):
        cost[start, stop] = squares(X[start:stop])
    least, expected = cost[0], []
    for _ in range(25):
        expected.append(least[-1])
        least = (least[:, None] + cost).min(axis=0)
    fit = ordered_partition(X, 25)
    assert fit.losses == pytest.approx(expected)
    assert sum(squares(X[fit.labels == run]) for run in range(25)) == pytest.approx(expected[-1])


def test_large_close_values_and_a_huge_step_lose_nothing():
    small = np.array([0, 1, 2, 10, 11, 12.0])
    assert ordered_partition(1.7e9 + small, 2).loss == pytest.approx(4)
    fit = ordered_partition(np.concatenate([small, 1e12 + small]), 4)
    assert fit.labels.tolist() == np.repeat(range(4), 3).tolist()
    assert fit.loss == pytest.approx(8)


def test_runs_follow_the_given_order_and_the_input_is_kept():
    X = np.array([[9.0], [1], [9.5], [1.5], [5]])
    assert fit_ordered(X, np.array([1, 3, 4, 0, 2]), 3).labels.tolist() == [2, 0, 2, 0, 1]
    assert X[:, 0].tolist() == [9, 1, 9.5, 1.5, 5]


def test_equal_neighbours_are_never_split_but_a_return_is_a_new_run():
    assert ordered_partition([1, 1, 5, 1], 3).labels.tolist() == [0, 0, 1, 2]
    with pytest.raises(core.InputError, match="only 2 distinct rows"):
        ordered_partition([1, 1, 1, 5, 5], 3)


def test_refusals_name_their_cause():
    with pytest.raises(core.InputError, match="straight lines"):
        ordered_partition([1, 2, 3], 2, "manhattan")
    with pytest.raises(core.InputError, match="at most 100,000 rows"):
        ordered_partition(np.arange(MOST_ROWS + 1), 2)
    with pytest.raises(core.InputError, match="up to k = 3"):
        ordered_partition([1, 2, 3], 2).cut(4)


def test_twenty_thousand_rows_are_cut_at_their_steps():
    stages = np.repeat([0, 1, 2, 3], [7001, 31, 9000, 3968])
    X = stages % 2 + np.random.default_rng(0).normal(0, 0.05, len(stages))
    assert (ordered_partition(X, 4).labels == stages).all()
