import numpy as np
import pytest
from sklearn import metrics

from core import InputError, kmeans
from core.analysis.scores.gap import GapStatistic
from core.analysis.scores.indices import calinski_harabasz, davies_bouldin
from core.examples import EXAMPLES
from core.findings.choose_k import recommend_k
from core.pipeline import Pipeline, run
from core.settings import Settings
from core.tables.generators import Blueprint, generate
from tests.findings.tables import NOISE, pipeline_of, separated
from tests.oracles import clumps


@pytest.fixture(scope="module")
def wine():
    example = EXAMPLES["wine"]
    return recommend_k(Pipeline(example.table), example.settings)


def test_the_true_k_of_separated_groups():
    rng, found = np.random.default_rng(20), []
    for number in range(20):
        k, features = 2 + number % 9, (2, 3, 5, 10, 20)[number % 5]
        best = recommend_k(pipeline_of(separated(rng, k, features, 500)), Settings()).best
        found.append(best.k == k and best.verdict.grade == "clear")
    assert sum(found) >= 18


def test_pockets_of_outliers_do_not_raise_k():
    assert recommend_k(Pipeline(generate(Blueprint("outliers", groups=4))), Settings()).best.k == 4


def test_wine_has_three_real_groups(wine):
    assert wine.sentence.startswith("3 clusters fit this table best")
    assert wine.best.verdict.is_real
    assert f"The runner-up is {wine.runner_up.k}." in wine.sentence


def test_four_corners_and_a_crowded_middle():
    """The shape of income against spending, on which the usual gap rule answers k = 1."""
    rng = np.random.default_rng(3)
    groups = [((55, 50), 7, 80), ((87, 82), 12, 40), ((88, 17), 12, 35), ((26, 21), 9, 23), ((26, 79), 9, 22)]
    X = np.concatenate([rng.normal(middle, spread, (size, 2)).round() for middle, spread, size in groups])
    best = recommend_k(pipeline_of(X), Settings()).best
    assert (best.k, best.verdict.is_real) == (5, True)


@pytest.mark.parametrize("shape", [(60, 2), (450, 6)])
@pytest.mark.parametrize("kind", NOISE)
def test_noise_gets_a_k_and_is_called_slices(kind, shape):
    sweep = recommend_k(pipeline_of(NOISE[kind](np.random.default_rng(7), shape)), Settings())
    assert sweep.best.verdict.grade == "slices"
    assert f"{sweep.best.k} clusters are useful slices" in sweep.sentence


def test_each_score_is_that_of_the_result_that_applying_k_gives(wine):
    for candidate in wine.candidates:
        result = run(EXAMPLES["wine"].table, candidate.settings)
        X, labels = result.prepared.X, result.labels
        assert candidate.silhouette == result.silhouette().mean
        assert candidate.silhouette == pytest.approx(metrics.silhouette_score(X, labels))
        assert candidate.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(X, labels))
        assert candidate.davies_bouldin == pytest.approx(metrics.davies_bouldin_score(X, labels))
        assert candidate.loss == pytest.approx(result.fit.loss)


def test_the_gap_statistic_agrees_with_r(r):
    """clusGap gives about 0.29 for z-scored USArrests at k = 4, give or take its own simulation."""
    gap, error = GapStatistic(np.array(r["z"])).of(kmeans(r["z"], 4).labels)
    assert gap == pytest.approx(0.29, abs=0.03)
    assert 0.02 < error < 0.06


def test_the_sweep_goes_past_ten_where_the_table_does():
    X = 9 * np.indices((4, 4)).reshape(2, -1).T.repeat(40, axis=0)
    sweep = recommend_k(pipeline_of(X + np.random.default_rng(0).normal(size=X.shape)), Settings())
    assert sweep.best.k == 16
    assert sweep.best.border_score == max(each.border_score for each in sweep.candidates)


def test_flows_hold_every_row(wine):
    for before, flow, after in zip(wine.candidates, wine.flows, wine.candidates[1:], strict=False):
        assert flow.sum(axis=1).tolist() == before.sizes.tolist()
        assert flow.sum(axis=0).tolist() == after.sizes.tolist()


def test_calinski_harabasz_agrees_with_r(r):
    run = r["lloyd_on_z"]
    score = calinski_harabasz(np.array(r["z"]), np.array(run["labels"]), 4)
    assert score == pytest.approx(run["calinski_harabasz"])


def test_indices_leave_noise_out():
    X, labels = clumps(1), np.arange(90) % 4 - 1
    kept = X[labels >= 0], labels[labels >= 0]
    assert calinski_harabasz(X, labels, 3) == pytest.approx(metrics.calinski_harabasz_score(*kept))
    assert davies_bouldin(X, labels, 3) == pytest.approx(metrics.davies_bouldin_score(*kept))


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine", "mahalanobis", "lance"])
def test_other_metrics(metric):
    rng = np.random.default_rng(1)
    X = np.array([[30, 10, 10], [10, 30, 10], [10, 10, 30], [30, 30, 30]])[rng.integers(4, size=450)]
    best = recommend_k(pipeline_of(X + rng.normal(size=X.shape)), Settings(metric=metric), 6).best
    assert (best.k, best.verdict.grade) == (4, "clear")
    assert np.isnan(best.davies_bouldin) == (metric != "mahalanobis")


def test_a_method_that_takes_no_k_gives_way_to_kmeans():
    sweep = recommend_k(pipeline_of(separated(np.random.default_rng(0), 3, 2, 200)), Settings("density"), 4)
    assert (sweep.best.k, sweep.best.settings.method) == (3, "kmeans")
    assert "K-means is tried instead" in sweep.notes[0]


def test_the_sweep_stops_where_distinct_rows_run_out():
    sweep = recommend_k(pipeline_of([1, 1, 1, 5, 5, 9, 9, 9, 9, 9]), Settings())
    assert [each.k for each in sweep.candidates] == [2, 3]
    assert "only 3 distinct rows" in sweep.notes[0]
    with pytest.raises(InputError, match="at least 3 rows"):
        recommend_k(pipeline_of([1, 2]), Settings())
