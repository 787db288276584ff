import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import core
from benchmarks.families import (
    NO_GROUPS,
    SPOILERS,
    TUNED_ON,
    as_frame,
    blobs,
    plain_groups,
    with_noise_columns,
)
from core.model.file import model_bytes, model_from_bytes
from core.tables.reading import read_bytes
from tests.findings.tables import with_labels


def table_of(values):
    return read_bytes(as_frame(values).to_csv(index=False).encode(), "table.csv")


def slanted(rng):
    groups = rng.integers(3, size=900)
    return (rng.normal(size=(900, 2)) * [8, 1] + np.outer(groups, [0, 5])) @ [[1, 1], [-1, 1]], groups


def planted(family, seed=0):
    values, groups = (TUNED_ON | {"long and slanted": slanted})[family](np.random.default_rng(seed))
    return as_frame(values), groups


def agreement(result, groups):
    own = groups[result.prepared.rows]
    return adjusted_rand_score(own[own >= 0], result.labels[own >= 0])


@pytest.mark.parametrize(
    ("family", "method"),
    [
        ("blobs in 20 columns", "kmeans"),
        ("many blobs", "kmeans"),
        ("categories", "kmeans"),
        ("long and slanted", "mixture"),
        ("rings", "graph"),
        ("spirals", "graph"),
        ("moons in a background", "graph"),
    ],
)
def test_the_simplest_method_that_finds_the_groups_wins_and_can_be_saved(family, method):
    frame, groups = planted(family)
    table = table_of(frame)
    found = core.suggest(table)
    assert agreement(found.best, groups) > 0.9
    assert found.best.settings.method == method
    assert found.verdict.is_real
    assert ("k-means would" in found.sentence) == (method != "kmeans")
    assert np.array_equal(core.run(table, found.best.settings).labels, found.best.labels)
    model = model_from_bytes(model_bytes(core.make_model(found.best)))
    assert (model.assign(table.frame).labels == found.best.labels).mean() > 0.97


@pytest.mark.parametrize("kind", NO_GROUPS)
def test_a_table_without_groups_gets_useful_slices(kind):
    found = core.suggest(table_of(NO_GROUPS[kind](np.random.default_rng(1), 400, 3)))
    assert found.verdict.grade == "slices"
    assert "could not be confirmed" in found.sentence
    assert 2 <= found.best.k <= 6 and found.best.sizes.min() > 10
    assert found.others == ()


@pytest.mark.parametrize("spoil", [*SPOILERS.values(), with_noise_columns])
def test_plain_groups_outlast_a_spoiler(spoil):
    rng = np.random.default_rng(2)
    values, groups = plain_groups(rng)
    assert agreement(core.suggest(table_of(spoil(rng, as_frame(values)))).best, groups) > 0.85


@pytest.mark.parametrize("family", ["touching blobs", "unequal spreads", "rings", "categories", "uniform"])
def test_the_order_of_rows_and_columns_and_the_units_do_not_count(family):
    rng = np.random.default_rng(3)
    frame = as_frame(rng.random((500, 4))) if family == "uniform" else planted(family)[0]
    order = rng.permutation(len(frame))
    changed = frame.iloc[order, ::-1].copy()
    if family != "categories":
        changed.iloc[:, 0] = changed.iloc[:, 0] * 2.54 + 7
    first, second = core.suggest(table_of(frame)), core.suggest(table_of(changed))
    assert first.sentence == second.sentence
    assert adjusted_rand_score(first.best.labels[order], second.best.labels) == 1


def test_the_seed_does_not_change_k():
    pipeline = core.Pipeline(table_of(np.random.default_rng(0).random((300, 5))))
    assert len({core.suggest(pipeline, core.Settings(seed=seed)).best.k for seed in range(4)}) == 1


def test_a_method_or_a_k_narrows_the_search():
    table = table_of(planted("rings")[0])
    best = core.suggest(table).best
    assert core.suggest(table, k=best.k).best.settings == best.settings
    assert core.suggest(table, k=7).best.k == 7
    for method in ("kmeans", "hierarchical", "density"):
        assert core.suggest(table, method=method).best.settings.method == method
    assert core.suggest(table, method="spanning_tree").best.k == best.k
    assert not core.suggest(table, method="kmeans").verdict.is_real


def test_groups_within_groups_give_a_coarser_reading():
    rng = np.random.default_rng(0)
    pairs = np.array([[x + step, y] for x, y in [(0, 0), (40, 5), (15, 30)] for step in (0, 4.5)])
    found = core.suggest(table_of(pairs.repeat(150, axis=0) + rng.normal(size=(900, 2))))
    assert (found.best.k, [each.k for each in found.others]) == (6, [3])


def test_a_model_is_judged_by_what_it_gives_on_the_whole_table(monkeypatch):
    pipeline, run = core.Pipeline(table_of(planted("long and slanted")[0])), core.Pipeline.run

    def gone_astray(self, settings, *more):
        result = run(self, settings, *more)
        return with_labels(result, np.arange(900) % result.k) if settings.method == "mixture" else result

    monkeypatch.setattr(core.Pipeline, "run", gone_astray)
    found = core.suggest(pipeline)
    assert found.best.settings.method != "mixture" and found.verdict.is_real


@pytest.mark.parametrize("seed", [101, 102])
def test_slices_of_a_curve_are_not_taken_for_overlapping_groups(seed):
    assert core.suggest(table_of(planted("linked rings", seed)[0])).best.k == 2


def test_a_grid_of_overlapping_groups():
    X = 3.6 * np.indices((3, 3)).reshape(2, -1).T.repeat(100, axis=0)
    assert core.suggest(table_of(X + np.random.default_rng(0).normal(size=X.shape))).best.k == 9


def test_a_small_group_is_seldom_split_at_a_chance_dip():
    tables = (table_of(blobs(np.random.default_rng(seed), 3, 4, 80, 9)[0]) for seed in range(30))
    assert sum(core.suggest(table).best.k != 3 for table in tables) <= 1


def test_copies_of_rows_are_no_evidence():
    X = np.random.default_rng(0).random((150, 2)).repeat(5, axis=0)
    assert core.suggest(table_of(X)).verdict.grade == "slices"


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "mahalanobis", "gower", "lance"])
def test_the_users_distance_is_kept(metric):
    X = np.array([[30, 10, 10], [10, 30, 10], [10, 10, 30]]).repeat(60, axis=0)
    table = table_of(X + np.random.default_rng(0).normal(size=X.shape))
    best = core.suggest(table, core.Settings(metric=metric)).best
    assert (best.k, best.settings.metric) == (3, metric)


@pytest.mark.parametrize("rows", [3, 4, 5, 8, 9, 13])
@pytest.mark.parametrize("columns", [1, 2, 30])
def test_tiny_tables_get_an_answer(rows, columns):
    X, _ = blobs(np.random.default_rng(rows), 2, columns, rows, 5)
    assert core.suggest(core.table_from_frame(as_frame(X))).best.k >= 2


def test_too_little_to_choose_from_is_refused_in_words():
    with pytest.raises(core.InputError, match="at least 3 rows"):
        core.suggest(core.table_from_frame(pd.DataFrame({"a": [1.5, 2.25], "b": [4.5, 1.25]})))


@pytest.mark.parametrize("seed", [38, 85, 118, 143, 209])
def test_a_dip_in_one_of_several_plain_groups_is_no_border(seed):
    X, groups = blobs(np.random.default_rng(seed), 4, 4, 120, 12)
    found = core.suggest(table_of(X))
    assert agreement(found.best, groups) == 1 and found.verdict.grade == "clear"


def test_two_pairs_and_a_loner_are_three():
    X = np.array([[0.5, 0.5], [1.5, 1.25], [20.5, 0.25], [21.25, 1.5], [11.5, 19.5]])
    assert core.suggest(core.table_from_frame(as_frame(X))).best.k == 3


def bells(rng, *groups):
    """Each group is its rows, its middle and what its noise is multiplied by."""
    X = np.vstack([rng.normal(size=(rows, 2)) @ shape + middle for rows, middle, shape in groups])
    return pd.DataFrame(X, columns=["x", "y"]), np.repeat(range(len(groups)), [each[0] for each in groups])


def test_small_groups_do_not_bite_into_a_wide_one():
    ears = [(100, [side, 2.5], 0.4 * np.eye(2)) for side in (-2.5, 2.5)]
    frame, groups = bells(np.random.default_rng(0), (300, [0, 0], np.eye(2)), *ears)
    assert agreement(core.suggest(table_of(frame)).best, groups) > 0.95


def test_two_long_groups_that_cross():
    arms = [(300, [0, 0], np.array([[2.3, 1.9 * way], [-0.2 * way, 0.23]])) for way in (-1, 1)]
    frame, groups = bells(np.random.default_rng(0), *arms)
    assert agreement(core.suggest(table_of(frame)).best, groups) > 0.7


def test_a_grid_of_groups_with_shallow_valleys():
    X = 2.0 * np.indices((3, 3)).reshape(2, -1).T.repeat(100, axis=0)
    assert core.suggest(table_of(X + np.random.default_rng(0).triangular(-1.3, 0, 1.3, X.shape))).best.k == 9


def test_cores_among_many_strewn_rows_are_not_clear_groups():
    rng = np.random.default_rng(0)
    frame, _ = bells(rng, *[(100, [x, 0.5], 0.02 * np.eye(2)) for x in (0.33, 0.66)])
    strewn = pd.DataFrame(rng.random((110, 2)), columns=frame.columns)
    assert core.suggest(table_of(frame)).verdict.grade == "clear"
    assert core.suggest(table_of(pd.concat([frame, strewn]))).verdict.grade == "weak"
