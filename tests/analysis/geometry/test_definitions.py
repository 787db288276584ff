import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import core
from core.analysis.geometry.definitions import DEFINITIONS, dunn_index, survey_sample, thresholds
from core.analysis.geometry.diameter import find_diameters
from core.analysis.geometry.pair_survey import survey_pairs
from core.metrics import embed
from tests import oracles

FOLDS = {"single": np.min, "complete": np.max, "average": np.mean}


def brute_between(table, labels, linkage):
    clusters = range(labels.max() + 1)
    return [
        [FOLDS[linkage](table[labels == a][:, labels == b]) * (a != b) for b in clusters] for a in clusters
    ]


def survey_of(X, labels, metric="euclidean"):
    labels = np.array(labels)
    return survey_pairs(*embed(X, metric), labels, labels.max() + 1)


def test_usarrests_agrees_with_r(r):
    z, expected = r["z"], r["lloyd_on_z"]
    assert_allclose(core.between_clusters(z, expected["labels"], "single"), expected["single_between"])
    assert_allclose(core.between_clusters(z, expected["labels"], "average"), expected["average_between"])
    assert dunn_index(survey_of(z, expected["labels"])) == pytest.approx(expected["dunn"])


@pytest.mark.parametrize("name", oracles.ALL_METRICS)
def test_every_linkage_and_its_pair_match_brute_force(name):
    X, metric = oracles.clumps(5, 700), oracles.ALL_METRICS[name]
    labels = np.random.default_rng(0).choice([-1, 0, 1, 2, 3], len(X), p=[0.1, 0.5, 0.02, 0.3, 0.08])
    table = oracles.distances(name, X, X, X)
    for linkage in FOLDS:
        found = core.between_clusters(X, labels, linkage, metric)
        assert_allclose(found, brute_between(table, labels, linkage), atol=1e-12)
    means = np.array([X[labels == cluster].mean(axis=0) for cluster in range(4)])
    expected = oracles.distances(name, means, means, X)
    assert_allclose(core.between_clusters(X, labels, "centroid", metric), expected, atol=1e-12)
    survey = survey_of(X, labels, metric)
    for lengths, pairs in ((survey.least, survey.least_pairs), (survey.greatest, survey.greatest_pairs)):
        assert_allclose(table[pairs[..., 0], pairs[..., 1]], lengths, atol=1e-12)
        assert (labels[pairs] == np.indices((4, 4)).transpose(1, 2, 0)).all()


@given(st.integers(0, 10_000), st.integers(1, 150), st.integers(1, 60), st.booleans())
def test_thresholds_match_brute_force_with_ties_and_lone_rows(seed, count, k, as_matrix):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 6, (count, 2)).astype(float)
    labels = np.unique(rng.integers(k, size=count), return_inverse=True)[1]
    table = cdist(X, X, "cityblock")
    survey = survey_of(table, labels, "precomputed") if as_matrix else survey_of(X, labels, "manhattan")
    every, some, row_mean, pair_mean = (thresholds(survey, name) for name in DEFINITIONS)
    for cluster in range(labels.max() + 1):
        own = np.flatnonzero(labels == cluster)
        block = table[np.ix_(own, own)]
        others = block[~np.eye(len(own), dtype=bool)].reshape(len(own), -1) if len(own) > 1 else block
        assert every.T[cluster] == pair_mean.V[cluster] == others.max() == table[*every.deciders[cluster]]
        assert some.T[cluster] == others.min(axis=1).max() == table[*some.deciders[cluster]]
        assert row_mean.T[cluster] == pytest.approx(others.mean(axis=1).max())
        assert pair_mean.T[cluster] == pytest.approx(others.mean())
        assert (some.breaks(1, 0)[cluster] == (others.min(axis=1) > 1)).all()
        for found in (every, some, row_mean, pair_mean):
            assert (labels[found.deciders[cluster]] == cluster).all()
            assert found.passes(every.T[cluster], every.T[cluster])[cluster]  # the first implies the others


def test_a_chain_by_hand():
    survey = survey_of([0, 1, 2, 6, 50], [0, 0, 0, 0, 1])
    every, some, row_mean, pair_mean = (thresholds(survey, name) for name in DEFINITIONS)
    assert (every.T.tolist(), every.deciders.tolist()) == ([6, 0], [[0, 3], [4, 4]])
    assert (some.T[0], some.deciders[0].tolist()) == (4, [3, 2])
    assert (row_mean.T[0], row_mean.deciders[0].tolist()) == (5, [3, 3])
    assert pair_mean.T[0] == pytest.approx(19 / 6)
    assert [pair_mean.passes(T, V)[0] for T, V in ((3.2, 6), (3.1, 6), (3.2, 5.9))] == [True, False, False]
    assert every.breaks(4.5, 0)[0].tolist() == [True, True, False, True]


def test_a_threshold_forgives_rounding():
    assert thresholds(survey_of([0.1, 0.4], [0, 0]), "every_pair").passes(0.3, 0).all()


def test_large_close_values_keep_their_digits():
    X, labels = 1.7e9 + np.array([0, 1, 2, 10, 11, 12]), [0, 0, 0, 1, 1, 1]
    found = [core.between_clusters(X, labels, linkage)[0, 1] for linkage in (*FOLDS, "centroid")]
    assert found == [8, 12, 10, 10]


def test_a_sample_keeps_small_clusters_and_bounds_the_truth():
    X = oracles.clumps(2, 3_000)
    labels = (X[:, 0] > np.median(X[:, 0])).astype(np.int64)
    labels[:3] = 2
    space, points = embed(X, "euclidean")
    exact, sampled = (survey_sample(space, points, labels, 3, most) for most in (3_000, 400))
    assert sum(map(len, exact.members)) == 3_000
    assert [len(own) for own in sampled.members] == [200, 200, 3]
    assert (sampled.least >= exact.least).all() and (sampled.greatest <= exact.greatest).all()
    assert_allclose(sampled.mean, exact.mean, rtol=0.1)
    widest = thresholds(sampled, "every_pair", find_diameters(space, points, labels, 3))
    assert_allclose(widest.T, exact.greatest.diagonal())


def test_long_work_reports_progress():
    shares, X = [], oracles.clumps(0, 3_000)
    survey_pairs(*embed(X, "euclidean"), np.arange(3_000) % 3, 3, lambda share, task: shares.append(share))
    assert shares and shares == sorted(shares)


def test_what_is_undefined_or_malformed():
    assert core.between_clusters([1, 2], [-1, -1], "single").shape == (0, 0)
    opposite = [[1, 0], [-1, 0], [0, 1]]
    assert np.isnan(core.between_clusters(opposite, [0, 0, 1], "centroid", "cosine")[0, 1])
    assert np.isnan(dunn_index(survey_of([1, 2], [0, 0])))
    with pytest.raises(core.InputError, match="no means"):
        core.between_clusters([[0, 1], [1, 0]], [0, 1], "centroid", "precomputed")
    with pytest.raises(core.InputError, match="single, complete, average, centroid"):
        core.between_clusters([1, 2], [0, 1], "ward")
    with pytest.raises(core.InputError, match="2 rows"):
        core.between_clusters([1, 2], [0], "single")
