from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from core.analysis.scores.agreement import adjusted_rand, best_jaccards, cross_table, matched

labellings = st.lists(st.tuples(st.integers(-1, 3), st.integers(-1, 3)), min_size=1).map(np.transpose)


@given(labellings)
def test_ari_agrees_with_scikit_learn(pair):
    assert adjusted_rand(*pair) == pytest.approx(adjusted_rand_score(*pair))


def test_ari_does_not_overflow():
    rng = np.random.default_rng(0)
    first = rng.integers(2, size=300_000)
    second = np.where(rng.random(300_000) < 0.1, 1 - first, first)
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


@given(labellings)
def test_matching_is_the_best_renumbering(pair):
    labels, target = pair
    best = max((np.array([*numbers, -1])[labels] == target).sum() for numbers in permutations(range(4)))
    renumbered = matched(labels, target)
    assert (renumbered == target).sum() == best
    assert adjusted_rand(renumbered, labels) == 1


def test_cross_table_and_jaccards_by_hand():
    labels, other = np.array([0, 0, 0, 1, 1, -1]), np.array([1, 1, 0, 0, -1, 1])
    assert cross_table(labels, other).tolist() == [[1, 2], [1, 0]]
    assert best_jaccards(labels, other, 3) == pytest.approx([2 / 4, 1 / 3, np.nan], nan_ok=True)
