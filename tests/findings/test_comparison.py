from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import core
from core.findings.comparison import compare
from core.pipeline import Pipeline
from tests.oracles import clumps


@pytest.fixture(scope="module")
def comparison():
    frame = pd.DataFrame(clumps(1, features=2), columns=["a", "b"]).assign(kind=["x", "y", None] * 30)
    frame.loc[5, ["a", "b"]] = 0.0  # it has no direction, so the cosine leaves it out
    preparation = core.Preparation(("a", "b"), scaling="none", known_groups="kind")
    metrics = ("euclidean", "cosine", "manhattan", "correlation")
    runs = {metric: core.Settings(metric=metric, preparation=preparation) for metric in metrics}
    return compare(runs, Pipeline(core.table_from_frame(frame)).run)


def test_a_run_that_cannot_be_made_says_why_and_the_rest_go_on(comparison):
    assert list(comparison.entries) == ["euclidean", "cosine", "manhattan"]
    assert "at least 3 feature columns" in comparison.refusals["correlation"]


def test_scores_match_scikit_learn_on_the_rows_that_count(comparison):
    straight, angle, _ = comparison.entries.values()
    labels = straight.result.labels
    expected = adjusted_rand_score(np.delete(labels, 5), angle.result.labels)
    assert comparison.agreement[0, 1] == comparison.agreement[1, 0] == pytest.approx(expected)
    kinds = np.arange(90) % 3
    assert straight.known_agreement == pytest.approx(adjusted_rand_score(kinds[kinds < 2], labels[kinds < 2]))
    assert straight.silhouette.mean == pytest.approx(silhouette_score(straight.result.prepared.X, labels))


def test_colours_are_renumbered_to_agree_most_with_the_reference(comparison):
    colours, own = comparison.colours("cosine", "euclidean"), comparison.entries["cosine"].result.labels
    target = np.delete(comparison.entries["euclidean"].result.labels, 5)
    assert colours[5] == -1
    assert adjusted_rand_score(np.delete(colours, 5), own) == 1
    best = max((np.array(order)[own] == target).sum() for order in permutations(range(3)))
    assert (np.delete(colours, 5) == target).sum() == best
