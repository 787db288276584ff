"""Gower, Jaccard and the great circle, against brute force, through every kind of caller."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.metrics.pairwise import haversine_distances

import core
from core.analysis.distances import fitted_metrics
from core.analysis.distances.contributions import column_parts
from core.figures.animations.kmeans import kmeans_animation
from core.figures.formulas import filled_formula
from core.metrics import METRICS, embed
from core.metrics.prepared import is_offered
from core.model.file import model_bytes, model_from_bytes
from core.pipeline import Pipeline
from core.tables.table import table_from_frame


def people(rows, seed=0, blanks=0.15):
    rng = np.random.default_rng(seed)
    groups = rng.integers(3, size=rows)

    def answers(levels):
        return np.where(rng.random(rows) < 0.9, np.array(levels)[groups], rng.choice(levels, rows))

    frame = pd.DataFrame(
        {
            "age": 30 + 15 * groups + rng.normal(0, 4, rows),
            "visits": rng.binomial(10, 0.2 + 0.3 * groups).astype(float),
            "town": answers(["Bath", "York", "Hull", "Ely"]),
            "job": answers(["cook", "nurse", "clerk"]),
            "pet": answers(["cat", "dog", "eel"]),
        }
    )
    blank = rng.random(frame.shape) < blanks
    blank[blank.sum(axis=1) > 2] = False
    return frame.mask(blank), groups


def baskets(rows, seed=0, blanks=0.05):
    """No item is bought by most of any group."""
    rng = np.random.default_rng(seed)
    groups = rng.integers(3, size=rows)
    bought = rng.random((rows, 45)) < np.where(np.arange(45) // 15 == groups[:, None], 0.4, 0.01)
    return pd.DataFrame(bought * 1.0).add_prefix("item ").mask(rng.random(bought.shape) < blanks), groups


def places(rows, seed=0):
    """One town lies across the date line, and one round the pole."""
    rng = np.random.default_rng(seed)
    groups = rng.integers(3, size=rows)
    degrees = np.array([[-17.0, 180], [51, 0], [86, 0]])[groups] + rng.uniform(-3, 3, (rows, 2))
    degrees[groups == 2, 1] *= 60
    return pd.DataFrame({"latitude": degrees[:, 0], "longitude": (degrees[:, 1] + 180) % 360 - 180}), groups


def gower(frame, weights=None):
    total, whole = np.zeros((2, len(frame), len(frame)))
    for name, column in frame.items():
        both = np.outer(column.notna(), column.notna()) * (weights or {}).get(name, 1)
        if column.dtype.kind == "f":
            values = column.fillna(0).to_numpy()
            gaps = np.abs(values[:, None] - values) / (column.max() - column.min())
        else:
            values = column.fillna("").to_numpy(dtype=str)
            gaps = values[:, None] != values
        total, whole = total + gaps * both, whole + both
    return total / whole


def jaccard(frame):
    yes, no = (frame == 1).to_numpy(float), (frame == 0).to_numpy(float)
    differ = yes @ no.T + no @ yes.T
    return differ / (differ + yes @ yes.T).clip(1)


KINDS = {
    "gower": (people, gower),
    "jaccard": (baskets, jaccard),
    "great_circle": (places, lambda frame: 6371 * haversine_distances(np.radians(frame))),
}
every_kind = pytest.mark.parametrize("name", KINDS)


def run(frame, name, **more):
    settings = core.Settings(metric=name, **more).with_preparation(features=tuple(frame.columns))
    return core.run(table_from_frame(frame), settings)


def test_every_specialised_metric_has_a_table_here():
    assert {name for name, metric in METRICS.items() if metric.is_specialised} <= KINDS.keys()


def test_gower_by_hand():
    frame = pd.DataFrame(
        {
            "height": [10, 30, 50],
            "colour": ["red", "red", None],
            "size": pd.Categorical(["small", "large", "medium"], ["small", "medium", "large"], ordered=True),
            "code": pd.Categorical([1, 2, 9]),
            "tame": pd.array([True, None, False]),
            "born": pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-05"]),
            "constant": 7,
            "empty": np.nan,
            "loose": pd.Series([1, None, 3.5], dtype=object),
        }
    )
    expected = [
        (0.5 + 0 + 1 + 1 + 0.25 + 0) / 6,
        (1 + 0.5 + 1 + 1 + 1 + 0 + 1) / 7,
        (0.5 + 0.5 + 1 + 0.75 + 0) / 5,
    ]
    assert_allclose(core.pairwise(frame, "gower"), squareform(expected))


def test_rows_with_no_column_in_common_are_as_far_apart_as_can_be():
    assert core.pairwise([[1, None], [None, "a"]], "gower").tolist() == [[0, 1], [1, 0]]


def test_jaccard_is_scipys():
    counts = np.random.default_rng(0).poisson(0.4, (70, 9))
    counts[:2] = 0
    assert_allclose(core.pairwise(counts, "jaccard"), squareform(pdist(counts > 0, "jaccard")))


def test_the_globe_has_no_border():
    D = core.pairwise([[0, 179.5], [0, -179.5], [0, 180.5], [90, 7], [90, -100], [-90, 0]], "great_circle")
    degree = 6371 * np.pi / 180
    assert_allclose([D[0, 1], D[1, 2], D[3, 4], D[3, 5]], [degree, 0, 0, 180 * degree], atol=1e-9)
    frame, _ = places(9)
    assert (core.pairwise(frame.iloc[:, ::-1], "great_circle") == core.pairwise(frame, "great_circle")).all()


@every_kind
def test_every_measure_agrees_with_brute_force(name):
    (frame, groups), D = KINDS[name][0](900), KINDS[name][1](KINDS[name][0](900)[0])
    assert_allclose(core.pairwise(frame, name), D, atol=1e-8)
    assert_allclose(core.silhouette(frame, groups, name), silhouette_samples(D, groups, metric="precomputed"))
    assert_allclose(
        core.diameters(frame, groups, name), [D[groups == c][:, groups == c].max() for c in range(3)]
    )
    for linkage, combine in (("single", np.min), ("complete", np.max), ("average", np.mean)):
        found = core.between_clusters(frame, groups, linkage, name)[0, 1]
        assert found == pytest.approx(combine(D[groups == 0][:, groups == 1]))
    apart = core.between_clusters(frame, groups, "centroid", name)[0, 1]
    assert apart == pytest.approx(D[groups == 0][:, groups == 1].mean(), rel=0.3)
    heights = core.hierarchical(frame, "single", name).merges[:, 2]
    assert_allclose(heights, hierarchy.single(squareform(D, checks=False))[:, 2], atol=1e-8)


@every_kind
@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "hierarchical"])
def test_a_run_measures_the_same_and_finds_the_groups(name, method):
    frame, groups = KINDS[name][0](200)
    result = run(frame, name, method=method)
    space, points = result.dataset.space, result.dataset.points
    assert_allclose(space.distances(points, points), KINDS[name][1](frame), atol=1e-8)
    assert adjusted_rand_score(groups, result.labels) > (0.85 if method == "kmeans" else 0.6)
    parts = column_parts(space, points[:50], points[50:100])
    assert_allclose(parts.sum(axis=1), space.costs(points[:50], points[50:100]).diagonal(), atol=1e-6)


@every_kind
@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "hierarchical"])
def test_a_saved_model_repeats_the_run(name, method):
    frame, _ = KINDS[name][0](200)
    result = run(frame, name, method=method)
    model = model_from_bytes(model_bytes(core.make_model(result, include_rows=True)))
    assert (model.assign(frame).labels == result.labels).mean() >= (model.agreement or 1)
    assert (model.assign(frame[7:8]).distances == model.assign(frame).distances[7]).all()


def test_a_new_level_and_a_wild_value_are_each_one_mismatch():
    frame, _ = people(90, blanks=0)
    model = core.make_model(run(frame, "gower", k=1))
    new = pd.DataFrame({"age": [1e9], "visits": [np.nan], "town": ["Oslo"], "job": ["spy"], "pet": ["emu"]})
    assert model.assign(new).distances == pytest.approx([1], abs=0.13)


@every_kind
def test_the_estimator_predicts_what_it_fitted(name):
    frame, _ = KINDS[name][0](100)
    fitted = core.Clusterer(3, metric=name).fit(X := frame.select_dtypes("number").fillna(0))
    assert (fitted.predict(X) == fitted.labels_).all()


def test_weights_count_in_gower():
    (frame, _), weights = people(60), {"age": 3, "town": 0.25}
    settings = core.Settings(metric="gower").with_preparation(features=tuple(frame.columns), weights=weights)
    data = Pipeline(table_from_frame(frame)).dataset(settings)
    assert_allclose(data.space.distances(data.points, data.points), gower(frame, weights), atol=1e-12)


@every_kind
@pytest.mark.parametrize("seed", range(6))
def test_no_step_raises_the_loss_and_every_row_ends_at_its_nearest_centre(name, seed):
    frame, _ = KINDS[name][0](400, seed)
    fit, (space, points) = core.kmeans(frame, 6, name, "random", seed, search=False), embed(frame, name)
    losses = [space.costs(points, step.points).min(axis=1).sum() for step in fit.history]
    assert (np.diff(losses) <= 1e-9 * losses[0]).all() and losses[-1] == pytest.approx(fit.loss)
    assert (space.nearest(points, fit.assigner.points, fit.assigner.tie_order).labels == fit.labels).all()


def test_centres_are_medians_and_commonest_levels():
    frame, _ = people(301, blanks=0)
    fit = core.kmeans(frame, 3, "gower")
    assert_allclose(fit.centers[:, :2], frame[["age", "visits"]].groupby(fit.labels).median())
    commonest = frame["town"].groupby(fit.labels).agg(lambda towns: towns.mode()[0])
    assert np.unique(frame["town"])[fit.centers[:, 2].astype(int)].tolist() == commonest.tolist()


def test_with_blanks_no_other_value_would_make_a_better_centre():
    frame, _ = people(120, blanks=0.3)
    fit, (space, points) = core.kmeans(frame, 2, "gower"), embed(frame, "gower")
    own, centre = points[fit.labels == 0], fit.assigner.points[:1]
    for column in range(frame.shape[1]):
        rivals = np.repeat(centre, len(points), axis=0)
        rivals[:, column] = points[:, column]
        assert space.costs(rivals, own).sum(axis=1).min() >= space.costs(centre, own).sum() - 1e-6


def test_a_town_on_the_date_line_is_one_town_everywhere():
    frame, groups = places(300)
    result = run(frame, "great_circle")
    town = result.labels[groups == 0][0]
    assert abs(result.averages[town, 1]) > 179 and abs(result.fit.centers[town, 1]) > 179
    assert 700 < result.diameters().lengths[town] < 1000 and result.dataset.units == "km"
    assert "widest gap, in km" in kmeans_animation(result).figure.to_json()
    assert result.scatter.within[town] / result.sizes[town] == pytest.approx(2 * (111 * 3) ** 2 / 3, rel=0.3)
    view = run(frame[groups < 2], "great_circle", k=2).dataset.view()
    assert view.titles == ("longitude", "latitude") and np.ptp(view.xy[groups[groups < 2] == 0, 0]) < 6
    assert adjusted_rand_score(groups, run(frame, "great_circle", method="fuzzy_cmeans").labels) == 1


def test_a_row_that_is_nowhere_is_left_out_and_not_guessed():
    frame, _ = places(30)
    frame.iloc[3, 0], frame.iloc[5, 1] = 95, np.nan
    assert run(frame, "great_circle").prepared.rows.tolist() == sorted(set(range(30)) - {3, 5})


@every_kind
def test_the_distances_page_shows_the_runs_own_number(name):
    frame, _ = KINDS[name][0](60)
    prepared, D = run(frame, name).prepared, KINDS[name][1](frame)
    (fitted,) = [each for each in fitted_metrics.fit_every_metric(prepared) if each.space.metric.name == name]
    for other in range(1, 20):
        reading = fitted_metrics.measure(fitted, prepared.observed[[0, other]])
        assert reading.distance == pytest.approx(D[0, other])
        formula = filled_formula(reading)
        assert "nan" not in formula and formula.count("{") == formula.count("}")


def test_gowers_formula_is_in_the_tables_own_units():
    frame = pd.DataFrame(
        {"age": [20.0, 30, 60, 41], "cars": [0.0, 1, 2, 4], "town": list("abab"), "pet": [None, *"xyx"]}
    )
    prepared = run(frame, "gower", k=2).prepared
    (fitted,) = [
        each for each in fitted_metrics.fit_every_metric(prepared) if each.space.metric.name == "gower"
    ]
    formula = filled_formula(fitted_metrics.measure(fitted, prepared.observed[:2]))
    assert formula == r"\frac1{3}\left(\frac{|20 - 30|}{40} + \frac{|0 - 1|}{4} + 1\right) = 0.5"


def test_menus_offer_a_specialised_metric_only_for_its_kind_of_table():
    for own in KINDS:
        prepared = run(KINDS[own][0](40)[0], own).prepared
        assert {name for name in KINDS if is_offered(METRICS[name], prepared)} == {"gower", own}


@pytest.mark.parametrize(
    ("X", "name", "message"),
    [
        ([[1, "a"], [None, None]], "gower", "row 1.*blank"),
        ([[1], [np.inf]], "gower", "infinity"),
        ([[1e308], [-1e308]], "gower", "too large"),
        ([[1j]], "gower", "real numbers"),
        ([], "gower", "at least one row"),
        (5, "gower", "must be a table"),
        (pd.DataFrame({"pet": ["cat", "dog"]}), "jaccard", "“pet” holds categories"),
        ([[1, 2, 3]], "great_circle", "two columns"),
        ([[10, 20], [120, 30]], "great_circle", "row 1.*globe"),
    ],
)
def test_bad_input_is_named(X, name, message):
    with pytest.raises(core.InputError, match=message):
        core.pairwise(X, name)


@pytest.mark.parametrize(("name", "message"), [("jaccard", "“age” is never 0"), ("great_circle", "latitude")])
def test_a_table_of_another_kind_is_refused(name, message):
    with pytest.raises(core.InputError, match=message):
        run(people(30)[0][["age"]], name)
