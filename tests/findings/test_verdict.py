import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from core.analysis.null_model.tables import NullModel
from core.analysis.scores.mixing import Neighbourhood
from core.findings.verdict import verdict
from core.metrics import embed
from core.pipeline import run
from core.settings import Settings
from core.tables.generators import Blueprint, generate
from core.tables.reading import read_bytes
from tests.findings.tables import NOISE, pipeline_of, separated, with_labels
from tests.runs import run_on


def test_look_alikes_keep_skew_and_correlation():
    rng = np.random.default_rng(0)
    X = NOISE["correlated lognormal"](rng, (1000, 3))
    drawn = NullModel(X, rng).draw(5000)
    assert stats.spearmanr(drawn).statistic == pytest.approx(stats.spearmanr(X).statistic, abs=0.04)
    assert stats.ks_2samp(drawn, X).statistic.max() < 0.04


def test_look_alikes_of_a_survey_keep_its_steps_and_correlation():
    rng = np.random.default_rng(0)
    X = NOISE["correlated survey"](rng, (1000, 3))
    drawn = NullModel(X, rng).draw(5000)
    assert set(drawn.ravel()) == {1, 2, 3, 4, 5}
    assert np.corrcoef(drawn.T) == pytest.approx(np.corrcoef(X.T), abs=0.04)


def test_look_alikes_fill_a_valley():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 1)) + 12 * rng.integers(2, size=(1000, 1))
    counts = np.histogram(NullModel(X, rng).draw(20_000), np.arange(1, 12, 2))[0]
    assert counts.min() > 0.7 * counts.mean() > 1000


def test_mixing_against_scikit_learn_neighbours():
    X = np.random.default_rng(0).random((200, 2))
    labels = (X[:, 0] > 0.3).astype(np.int64)
    crossing = labels[NearestNeighbors(n_neighbors=10).fit(X).kneighbors()[1]] != labels[:, None]
    found = Neighbourhood(*embed(X, "euclidean")).mixing(labels)
    assert found.by_cluster == pytest.approx([crossing[labels == cluster].mean() for cluster in (0, 1)])


def test_rings_are_real_when_found_and_slices_when_cut_across():
    table = generate(Blueprint("rings", groups=2))
    result = run(table, Settings(k=2))
    assert verdict(result).grade == "slices"
    found = verdict(with_labels(result, table.frame["True group"].factorize()[0]))
    assert found.grade == "clear"
    assert found.silhouette < found.chance_silhouette


def test_a_stray_row_does_not_make_groups():
    X = np.vstack([np.random.default_rng(0).normal(size=(300, 3)), [80, 80, 80]])
    found = verdict(pipeline_of(X).run(Settings(k=2).with_preparation(as_given=True)))
    assert found.silhouette > 0.9
    assert found.grade == "slices"


def test_strays_do_not_hide_groups():
    X = np.vstack([separated(np.random.default_rng(0), 3, 2, 300), [900, 900]])
    found = verdict(pipeline_of(X).run(Settings(k=4).with_preparation(scaling="none")))
    assert found.grade == "clear"
    assert "1 very small cluster is not counted" in found.note


def test_groups_in_survey_answers():
    rng = np.random.default_rng(0)
    X = np.array([[1.5, 1.5], [4.5, 1.5], [3, 4.6]])[rng.integers(3, size=2000)]
    found = verdict(pipeline_of(np.round(X + 0.6 * rng.normal(size=X.shape)).clip(1, 5)).run(Settings(k=3)))
    assert found.is_real
    assert "a random 1,000 of 2,000 rows" in found.note


@pytest.mark.parametrize("has_groups", [True, False])
def test_a_distance_matrix(has_groups):
    rng = np.random.default_rng(0)
    X = separated(rng, 3, 4, 80) if has_groups else rng.normal(size=(80, 4))
    names = [f"p{row}" for row in range(80)]
    lines = [
        ",".join([name, *map(str, line.round(4))]) for name, line in zip(names, cdist(X, X), strict=True)
    ]
    table = read_bytes("\n".join([",".join(["", *names]), *lines]).encode(), "matrix.csv")
    assert verdict(run(table, Settings("kmedoids", 3))).grade == ("clear" if has_groups else "slices")


@pytest.mark.parametrize("k", [1, 3])
def test_no_verdict_without_a_silhouette(k):
    assert verdict(pipeline_of([1, 2, 9]).run(Settings(k=k))).grade == "undefined"


@pytest.mark.parametrize("seed", range(6))
def test_plain_groups_in_a_tiny_table_are_never_called_slices(seed):
    X = np.array([[0, 0], [10, 0], [5, 9]]).repeat(4, axis=0) + np.random.default_rng(seed).normal(
        size=(12, 2)
    )
    found = verdict(run_on(X, "kmeans", 3))
    assert found.grade == "clear" or (found.grade == "undefined" and "so few rows" in found.meaning)
