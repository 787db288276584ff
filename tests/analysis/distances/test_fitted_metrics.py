import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import core
from core.analysis.distances import fitted_metrics
from core.analysis.geometry.definitions import threshold_steps
from core.figures.formulas import filled_formula
from core.metrics import embed
from core.pipeline import Pipeline
from core.settings import Settings
from core.tables.table import table_from_frame
from core.tables.values.typed_row import read_row
from tests import oracles

TEXTBOOK = np.array([[7.0, 5, 1], [7, 0, 8]])


def readings(pair):
    found = fitted_metrics.unfitted_metrics(len(pair[0]))
    return {
        fitted_metric.space.metric.name: fitted_metrics.measure(fitted_metric, np.array(pair, dtype=float))
        for fitted_metric in found
    }


def pipeline_of(X):
    return Pipeline(table_from_frame(pd.DataFrame(X).add_prefix("x")))


def test_the_textbooks_two_rows():
    expected = {
        **{"euclidean": 8.602325, "manhattan": 12, "chebyshev": 7, "minkowski": 7.763936},
        **{"mahalanobis": 8.602325, "oblique": 8.602325 / 3, "lance": 0.592593, "canberra": 1.777778},
        **{"cosine": 1 - 0.619163, "correlation": 1.300376, "abs_correlation": 1 - 0.300376},
        "jaccard": 1 / 3,
    }
    found = {name: reading.distance for name, reading in readings(TEXTBOOK).items()}
    assert found == pytest.approx(expected, abs=1e-6)


def test_formulas_hold_the_rows_numbers():
    found = {name: filled_formula(reading) for name, reading in readings(TEXTBOOK).items()}
    assert found["euclidean"] == r"\sqrt{(7 - 7)^2 + (5 - 0)^2 + (1 - 8)^2} = 8.602"
    assert (
        found["cosine"]
        == r"1 - \frac{7 \cdot 7 + 5 \cdot 0 + 1 \cdot 8}{8.66 \cdot 10.63} = 1 - 0.6192 = 0.3808"
    )
    assert found["correlation"].endswith("= 1 - (-0.3004) = 1.3")
    assert r"\frac{|1 - 8|}{1 + 8}" in found["lance"]
    long = readings([np.arange(9), -np.arange(9)])
    assert filled_formula(long["manhattan"]) == r"|0 - 0| + |1 - (-1)| + \cdots + |8 - (-8)| = 72"
    assert all(text.count("{") == text.count("}") for text in map(filled_formula, long.values()))


@pytest.mark.parametrize("name", ["mahalanobis", "oblique"])
def test_the_matrix_in_a_formula_is_the_tables(name):
    prepared = pipeline_of(oracles.clumps(0, 50, 3)).prepared(Settings())
    fitted_metric = next(
        fitted_metric
        for fitted_metric in fitted_metrics.fit_every_metric(prepared)
        if fitted_metric.space.metric.name == name
    )
    formula = filled_formula(fitted_metrics.measure(fitted_metric, prepared.observed[:2].copy()))
    shown = np.array(re.findall(r"-?[\d.]+", formula.split(r"\begin{pmatrix}")[2]), dtype=float)
    r = np.corrcoef(prepared.X.T)
    assert_allclose(shown.reshape(3, 3), r if name == "oblique" else np.linalg.inv(r), rtol=1e-3)


def test_what_cannot_be_measured_says_why():
    found = readings([[0, 0], [1, 2]])
    assert "no direction" in found["cosine"].problem and "3 columns" in found["correlation"].problem
    assert "too large" in readings([[1e140], [0]])["minkowski"].problem


def test_neighbours_are_those_of_a_run_with_each_metric(monkeypatch):
    monkeypatch.setattr(fitted_metrics, "_CELLS_AT_ONCE", 100)
    X = oracles.clumps(1, 200) * [1, 50, 1, 1]
    X[3, 0] = X[150, 0] = 0
    X[9, 2] = np.nan
    pipeline = pipeline_of(X)
    prepared = pipeline.prepared(Settings())
    found = fitted_metrics.neighbours(fitted_metrics.fit_every_metric(prepared), prepared, 150, 5)
    assert len(found) == 12
    for metric, (rows, lengths) in found.items():
        scaled = pipeline.prepared(Settings(metric=metric.name)).X
        name = {"minkowski": "minkowski3", "abs_correlation": "correlation"}.get(metric.name, metric.name)
        expected = oracles.distances(name, scaled[[150]], scaled, scaled)[0]
        if name == "gower":  # skips the blank
            expected = np.nanmean(np.abs(X - X[150]) / (np.nanmax(X, axis=0) - np.nanmin(X, axis=0)), axis=1)
        expected = 1 - np.abs(1 - expected) if metric.name == "abs_correlation" else expected
        assert rows.tolist() == np.argsort(expected)[1:6].tolist()
        assert_allclose(lengths, expected[rows], atol=1e-12)


@pytest.mark.parametrize("own", ["cosine", "lance"])
def test_the_other_rules_read_the_same_whichever_is_chosen(own):
    X = oracles.clumps(1, 200) * [1, 50, 1, 1]
    X[:, 2] = np.exp(2 * X[:, 2])
    pipeline = pipeline_of(X)

    def distances(name):
        fitted = fitted_metrics.fit_every_metric(pipeline.prepared(Settings(metric=name)))
        return [fitted_metrics.measure(each, X[:2]).distance for each in fitted]

    assert_allclose(distances(own), distances("euclidean"))


def test_the_page_makes_no_copy_of_a_large_table(monkeypatch):
    monkeypatch.setattr("core.metrics.space._MOST_TILED_CELLS", 10_000)
    data = pipeline_of(oracles.clumps(0, 60_000, 40)).dataset(Settings().with_preparation(as_given=True))
    first = data.space.distances(data.points[:1], data.points[:9])
    tracemalloc.start()
    fitted_metrics.fit_every_metric(data.prepared)
    found = data.space.distances(data.points[:1], data.points)
    peak, _ = tracemalloc.get_traced_memory()[1], tracemalloc.stop()
    assert peak < data.points.nbytes / 2 and (found[:, :9] == first).all()
    assert_allclose(found[0], np.linalg.norm(data.points - data.points[0], axis=1))


def test_a_very_wide_table_leaves_out_what_is_slow_to_fit():
    prepared = pipeline_of(oracles.clumps(0, 5, 501)).prepared(Settings())
    names = {fitted_metric.space.metric.name for fitted_metric in fitted_metrics.fit_every_metric(prepared)}
    assert len(names) == 10 and not names & {"mahalanobis", "oblique"}


def test_a_duplicate_is_a_neighbour_but_the_row_itself_is_not():
    assert fitted_metrics.shortest(np.array([0, 3, 0, np.inf, 0.0]), 2, 4)[0].tolist() == [0, 4, 1]


@pytest.mark.parametrize("name", [name for name in oracles.ALL_METRICS if name != "correlation"])
def test_a_balls_outline_is_at_its_radius(name):
    X, centre = oracles.clumps(2, 30, 2), np.ones(2)
    outline = fitted_metrics.ball(embed(X, oracles.ALL_METRICS[name])[0], centre, 0.2, 1e3)
    edge = outline[(np.hypot(*(outline - centre).T) < 999) & (np.hypot(*outline.T) > 0.1)]
    assert len(edge) > 200
    assert_allclose(oracles.distances(name, centre[None], edge, X), 0.2, rtol=1e-4)


@pytest.mark.parametrize("size", [0, 1e-200, 0.07, 1, 3e9, 1e200])
def test_threshold_steps_cover_what_is_needed(size):
    steps, default = threshold_steps(np.array([0.3, 1, 0.5]) * size)
    assert steps[0] == 0 and steps[-1] > size and 50 < len(set(steps)) == len(steps) < 250
    assert default in steps and 0.5 * size * (1 - 1e-9) <= default <= 0.52 * size


@pytest.mark.parametrize(
    "text", ["7, 1.5, -2", "7,1.5,-2", "(7 1.5 −2)", "7; 1,5; -2", "7\t1,5\t-2", "7，1.5，-2"]
)
def test_a_typed_row(text):
    assert read_row(text, "a").tolist() == [7, 1.5, -2]


@pytest.mark.parametrize(
    ("text", "cause"), [("", "Type from"), ("1, x", "“x”"), ("1,2, 3", "one number or two"), ("inf", "“inf”")]
)
def test_a_typed_row_with_a_flaw(text, cause):
    with pytest.raises(core.InputError, match=cause):
        read_row(text, "a")
