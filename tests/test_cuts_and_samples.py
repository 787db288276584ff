"""Through the pipeline: cutting a tree, and what happens past a method's row limit."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import core
from core.methods.registry import METHODS
from core.pipeline import Pipeline
from core.tables.reading import read_bytes

from .oracles import clumps
from .runs import FIVE_ROWS, run_on, table_of, unscaled

CUTS = {
    "hierarchical": {"height": 2.0},
    "spanning_tree": {"longest_edge": 2.0},
    "fuzzy_equivalence": {"level": 0.8},
}


def no_work(share, task):
    raise AssertionError(f"work began: {task}")


@pytest.fixture
def limit_of_50(monkeypatch):
    for name in ("hierarchical", "kmedoids", "ordered"):
        monkeypatch.setitem(METHODS, name, replace(METHODS[name], most_rows=lambda *_: 50))


@pytest.mark.parametrize("method", CUTS)
def test_moving_the_cut_keeps_the_tree(method):
    pipeline, settings = Pipeline(table_of(clumps(0))), unscaled(method)
    tree = pipeline.run(settings).fit.tree
    for moved in (*map(settings.with_k, range(1, 40)), settings.with_options(**CUTS[method])):
        assert pipeline.run(moved, no_work).fit.tree is tree
    assert pipeline.run(replace(settings, metric="manhattan")).fit.tree is not tree


@pytest.mark.parametrize("method", CUTS)
def test_choosing_k_takes_over_from_a_cut(method):
    assert unscaled(method, **CUTS[method]).with_k(3) == unscaled(method)


def test_a_threshold_decides_the_number_of_clusters():
    assert run_on([0, 1, 5, 7, 20], "spanning_tree", 2, longest_edge=2).labels.tolist() == [0, 0, 1, 1, 2]
    assert run_on([0, 1, 5, 7, 20], "hierarchical", 2, linkage="complete", height=1.5).k == 4
    with pytest.raises(core.InputError, match="leaves 600 clusters"):
        run_on(np.arange(600), "spanning_tree", longest_edge=0.5)


def test_the_level_shown_for_k_gives_those_classes():
    levels = [run_on(FIVE_ROWS, "fuzzy_equivalence", k, "manhattan", c=0.1).fit.level for k in range(1, 6)]
    assert levels == [0.4, 0.5, 0.6, 0.8, 1]
    for k in range(1, 12):
        by_k = run_on(clumps(0), "fuzzy_equivalence", k)
        assert by_k.k == k == run_on(clumps(0), "fuzzy_equivalence", level=by_k.fit.level).k


def test_fuzzy_equivalence_never_splits_a_tie():
    assert run_on([1, 2, 3, 4, 10], "fuzzy_equivalence", 3).labels.tolist() == [0, 0, 0, 0, 1]
    with pytest.raises(core.InputError, match="only 2 distinct"):
        run_on([1, 1, 1, 5, 5], "fuzzy_equivalence", 3)


def test_given_similarities_are_cut_as_they_were_given():
    table = read_bytes(b",a,b,c\na,1,0.8,0.3\nb,0.8,1,0.5\nc,0.3,0.5,1\n", "alike.csv")
    fit = core.run(table, core.Settings("fuzzy_equivalence").with_options(level=0.5)).fit
    assert fit.relation.closure()[0] == pytest.approx([1, 0.8, 0.5]) and fit.labels.tolist() == [0, 0, 0]


def test_the_limit_follows_the_linkage_and_is_met_before_any_work():
    settings = unscaled("hierarchical", metric="manhattan", sample=False)
    with pytest.raises(core.InputError, match=r"at most 20,000 rows.*20,001.*“sample”"):
        core.run(table_of(clumps(0, 20_001, 2)), settings, no_work)
    method, X = METHODS["hierarchical"], clumps(0, 10, 2)
    for name in ("auto", "single", "ward", "centroid", "median", "direct"):
        limit = method.row_limit(method.job(X, "euclidean", linkage=name))
        assert limit >= (1_000_000 if name == "single" else 100_000)


def test_wards_pieces_merge_as_their_rows_would(limit_of_50):
    rng = np.random.default_rng(0)
    X = np.repeat(rng.normal(size=(40, 3)), rng.integers(1, 30, 40), axis=0)
    result, full = run_on(X, "hierarchical", 5), linkage(X, "ward")
    assert result.fit.tree.heights == pytest.approx(full[-39:, 2])
    assert adjusted_rand_score(fcluster(full, 5, "maxclust"), result.labels) == 1
    assert "40 small pieces" in result.summary and (np.diff(result.sizes) <= 0).all()
    assert np.array_equal(result.labels[result.sample.rows], result.fitted.labels)


def test_a_long_series_is_cut_between_blocks_in_its_own_order(limit_of_50):
    times = np.random.default_rng(0).permutation(499)
    table = table_of(np.column_stack([np.digitize(times, [120, 303]) % 2, times]))
    result = core.run(table, unscaled("ordered").with_preparation(features=("x0",), order_by="x1"))
    assert result.labels.tolist() == np.digitize(times, [120, 300]).tolist()
    assert "blocks of 10 rows" in result.summary


def test_other_rows_join_their_nearest_sampled_row(limit_of_50):
    X = clumps(0, 300)
    pipeline, settings = Pipeline(table_of(X)), unscaled("hierarchical", linkage="average")
    result = pipeline.run(settings)
    rows, own = result.sample.rows, result.fitted.labels
    assert own.tolist() == core.hierarchical(X[rows], "average").cut(3).tolist() and len(rows) == 50
    assert result.labels.tolist() == own[cdist(X, X[rows]).argmin(axis=1)].tolist()
    assert result.sizes.sum() == 300 and "A random 50 rows were clustered" in result.summary
    assert pipeline.run(settings.with_k(5), no_work).k == 5


def test_other_rows_join_their_nearest_medoid(limit_of_50):
    X = clumps(0, 300)
    result = run_on(X, "kmedoids")
    assert (
        result.labels.tolist() == cdist(X, X[result.sample.rows[result.fit.medoids]]).argmin(axis=1).tolist()
    )


def test_within_the_limit_nothing_is_sampled():
    result = run_on(clumps(0), "hierarchical")
    assert result.sample is None and result.fitted is result and "random" not in result.summary
