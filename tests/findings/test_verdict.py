import numpy as np
import pytest
from scipy.spatial.distance import cdist

from core.findings.verdict import verdict
from core.pipeline import Pipeline, run
from core.settings import Settings
from core.tables.generators import Blueprint, generate
from core.tables.reading import read_bytes
from tests.findings.tables import pipeline_of, separated, with_labels
from tests.runs import run_on


@pytest.mark.parametrize("k", [2, 8])
def test_slices_of_rings_cut_across_the_groups_and_the_better_reading_is_offered(k):
    pipeline = Pipeline(generate(Blueprint("rings", groups=2)))
    result = pipeline.run(Settings(k=k))
    judged = verdict(result)
    assert judged.grade in ("crossing", "split") and not judged.is_real
    assert "2 groups that a neighbour graph finds" in judged.meaning
    assert verdict(pipeline.run(judged.better.applied_to(result.settings))).grade == "clear"
    assert verdict(with_labels(result, pipeline.table.frame["True group"].factorize()[0])).grade == "clear"


@pytest.mark.parametrize(("k", "grade"), [(2, "coarse"), (4, "clear"), (5, "split"), (8, "split")])
def test_only_the_right_k_is_clear(k, grade):
    X = np.array([[0, 0], [0, 9], [30, 0], [30, 9]]).repeat(100, axis=0)
    judged = verdict(run_on(X + np.random.default_rng(0).normal(size=X.shape), "kmeans", k))
    assert judged.grade == grade
    assert grade == "clear" or judged.better.k == 4


def test_a_cluster_of_strays_parts_no_groups():
    X = np.vstack([separated(np.random.default_rng(0), 3, 2, 300), [900, 900]])
    assert not verdict(run_on(X, "kmeans", 2)).is_real


def test_groups_that_overlap_are_weak():
    X = np.random.default_rng(0).normal(size=(1200, 2)) + [[0, 0], [3.4, 0]] * 600
    assert verdict(run_on(X, "kmeans", 2)).grade == "weak"


def test_a_stray_row_does_not_make_groups():
    X = np.vstack([np.random.default_rng(0).normal(size=(300, 3)), [80, 80, 80]])
    found = verdict(pipeline_of(X).run(Settings(k=2).with_preparation(as_given=True)))
    assert found.grade == "slices"


def test_strays_do_not_hide_groups():
    X = np.vstack([separated(np.random.default_rng(0), 3, 2, 300), [900, 900]])
    found = verdict(pipeline_of(X).run(Settings(k=4).with_preparation(scaling="none")))
    assert found.is_real


def test_groups_in_survey_answers():
    rng = np.random.default_rng(0)
    X = np.array([[1.5, 1.5], [4.5, 1.5], [3, 4.6]])[rng.integers(3, size=2000)]
    found = verdict(pipeline_of(np.round(X + 0.6 * rng.normal(size=X.shape)).clip(1, 5)).run(Settings(k=3)))
    assert found.is_real


def test_a_sample_is_declared():
    X = separated(np.random.default_rng(0), 3, 2, 9000)
    assert "8,000 of 9,000 rows" in verdict(run_on(X, "kmeans", 3)).note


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
def test_no_verdict_on_three_rows(k):
    assert verdict(pipeline_of([1, 2, 9]).run(Settings(k=k))).grade == "undefined"


@pytest.mark.parametrize("seed", range(6))
def test_plain_groups_in_a_tiny_table_are_never_called_slices(seed):
    X = np.array([[0, 0], [10, 0], [5, 9]]).repeat(4, axis=0) + np.random.default_rng(seed).normal(
        size=(12, 2)
    )
    found = verdict(run_on(X, "kmeans", 3))
    assert found.grade == "clear" or (found.grade == "undefined" and "so few rows" in found.meaning)
