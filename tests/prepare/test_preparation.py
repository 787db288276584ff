import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import MinMaxScaler, RobustScaler

from core import InputError
from core.examples import EXAMPLES
from core.pipeline import run
from core.prepare.fitting import prepare
from core.prepare.options import Preparation
from core.prepare.recipe import Recipe
from core.settings import Settings
from core.tables.generators import SHAPES, Blueprint, generate
from core.tables.reading import read_bytes
from core.tables.table import ReadOptions, table_from_frame

RNG = np.random.default_rng(0)
N = 60


def prepared(columns, **choices):
    return prepare(table_from_frame(pd.DataFrame(columns)), Preparation(**choices))


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("CustomerID", np.arange(1, N + 1), "identifier"),
        ("ID", RNG.permutation(N) + 1000, "identifier"),
        ("", np.arange(N), "identifier"),
        ("Postal Code", RNG.integers(10_000, 99_999, N), "identifier"),
        ("phone number", RNG.integers(2 * 10**9, 9 * 10**9, N), "identifier"),
        ("学号", RNG.permutation(N) + 20_240_000, "identifier"),
        ("class", RNG.integers(3, size=N), "category"),
        ("Channel", RNG.integers(1, 3, N), "category"),
        ("v8", np.repeat([1, 2, 3], N // 3), "category"),
        ("Year", RNG.integers(2010, 2020, N), "category"),
        ("constant", [0.1] * N, "ignored"),
        ("empty", [np.nan] * N, "ignored"),
        ("sparse", [1.5, 2.5] + [np.nan] * (N - 2), "ignored"),
        ("Q1", RNG.integers(1, 6, N), "feature"),
        ("income", np.sort(RNG.choice(90_000, N, replace=False)), "feature"),
        ("Number of orders", RNG.integers(40, size=N), "feature"),
        ("Amount paid", RNG.integers(999, size=N), "feature"),
        ("lipid", RNG.integers(999, size=N), "feature"),
        ("Phones (per 1000)", RNG.integers(999, size=N), "feature"),
        ("revenue", RNG.integers(4 * 10**9, 6 * 10**9, N), "feature"),
        ("town", [f"Town {n}" for n in range(N)], "name"),
        ("band", RNG.choice(["None", "Low", "High"], N), "category"),
    ],
)
def test_roles(name, values, role):
    text = pd.DataFrame({name: values, "x": np.linspace(0, 1, N) ** 2}).to_csv(index=False)
    assert next(iter(read_bytes(text.encode(), "t.csv").guesses.values())).role == role


def test_scalings_agree_with_r_and_scikit_learn(r):
    raw = pd.DataFrame(r["raw"], columns=list("abcd"))
    expected = {
        "auto": r["z"],
        "minmax": MinMaxScaler().fit_transform(raw),
        "robust": RobustScaler().fit_transform(raw),
        "none": raw,
    }
    for scaling, X in expected.items():
        ready = prepared(raw, scaling=scaling)
        assert_allclose(ready.X, X, atol=1e-12)
        assert_allclose(ready.recipe.to_original(ready.X), raw)


@pytest.mark.parametrize(
    ("example", "metric", "label"),
    [
        ("iris", "euclidean", "Automatic (z-score)"),
        ("iris", "cosine", "Automatic (none)"),
        ("wine", "lance", "Automatic (none)"),
        ("wine", "cosine", "Automatic (divided by typical size)"),
    ],
)
def test_automatic_scaling_follows_the_metric(example, metric, label):
    assert run(EXAMPLES[example].table, Settings(metric=metric)).prepared.scaling_label == label


def test_cosine_finds_the_irises_by_default():
    table = EXAMPLES["iris"].table
    assert adjusted_rand_score(table.frame["Species"], run(table, Settings(metric="cosine")).labels) > 0.9


@pytest.mark.parametrize("size", [1e300, 1e-300])
def test_extreme_sizes_scale_like_any_other(size):
    assert_allclose(prepared({"x": np.array([1, 2, 3]) * size}).X[:, 0], [-1, 0, 1], atol=1e-12)


def test_a_constant_that_is_asked_for_is_left_out_and_said_so():
    ready = prepared({"c": [0.1] * 3, "x": [1, 2, 4]}, features=("c", "x"))
    assert ready.features == ["x"] and "same value: c" in ready.notes[0]


def test_a_few_blanks_are_filled_but_a_row_is_never_invented():
    columns = {"a": [1, np.inf, 3, np.nan, 8], "b": [1, 2, 3, np.nan, 5], "c": [5, 4, 3, 2, 0]}
    ready = prepared(columns, scaling="none")
    assert ready.X[:, 0].tolist() == [1, 3, 3, 8] and np.isnan(ready.observed[1, 0])
    assert {why: rows.tolist() for why, rows in ready.reasons.items()} == {
        "most of its values are blank": [3]
    }
    assert "1 blank cell in 1 row was filled" in ready.notes[1]
    assert prepared(columns, blanks="skip").rows.tolist() == [0, 2, 4]


def test_a_category_weighs_as_one_column():
    ready = prepared(
        {"x": RNG.normal(size=500), "kind": RNG.choice(list("abcd"), 500)}, features=("x", "kind")
    )
    assert ready.features[1] == "kind = a"
    assert ready.X[:, 1:].var(axis=0).sum() == pytest.approx(1)
    with pytest.raises(InputError, match="no sense for a category"):
        run(ready.table, Settings(metric="correlation", preparation=ready.preparation))


def test_weights_and_logarithms():
    ready = prepared({"a": [1, 10, 100], "b": [0, 1, 3]}, logs=("a", "b"), weights={"a": 2})
    assert_allclose(ready.X, [[-2, -1], [0, 0], [2, 1]], atol=1e-12)
    assert_allclose(ready.recipe.to_original(ready.X), ready.observed, atol=1e-12)


def test_a_date_orders_rows_or_joins_the_features_once_it_is_unambiguous():
    text = b"day,x\n03/04/2020,1\n02/05/2020,2\n01/06/2020,4\n"
    choices = Preparation(features=("day",), order_by="day", scaling="none")
    with pytest.raises(InputError, match="March or April"):
        prepare(read_bytes(text, "t"), choices)
    ready = prepare(read_bytes(text, "t", ReadOptions(day_first=False)), choices)
    assert ready.order.tolist() == [2, 1, 0]
    assert ready.X[2, 0] == pytest.approx(2020 + 5 / 365, abs=0.003)


def test_a_saved_recipe_prepares_a_new_table_with_the_old_scale():
    recipe = Recipe.from_json(prepared({"Net pay": [1, 2, 3], "y": [2, 4, 6]}).recipe.to_json())
    assert recipe.apply(pd.DataFrame({"y": [8], "net_pay": [np.nan]})).X.tolist() == [[0, 2]]
    with pytest.raises(InputError, match="no column named “Net pay”"):
        recipe.apply(pd.DataFrame({"y": [8]}))


def test_rows_with_no_direction_stay_unclustered_and_the_rest_go_on():
    result = run(
        table_from_frame(pd.DataFrame({"a": [1, 0, 2, 9], "b": [5, 0, 7, 1]})), Settings(k=2, metric="cosine")
    )
    assert result.prepared.rows.tolist() == [0, 2, 3] and result.labels.tolist() == [0, 0, 1]
    assert "no direction" in result.prepared.notes[0]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("features", [1, 2, 5])
def test_generators_are_seeded_and_give_what_was_asked(shape, features):
    plan = Blueprint(shape, rows=200, features=features, groups=3)
    table = generate(plan)
    assert table.frame[table.features].shape == (200, features)
    assert table.frame.equals(generate(plan).frame)
    assert not table.frame.equals(generate(Blueprint(shape, 200, features, 3, seed=1)).frame)


def test_generated_blobs_are_the_groups_they_claim():
    table = generate(Blueprint(groups=6))
    assert adjusted_rand_score(table.frame["True group"], run(table, Settings(k=6)).labels) > 0.98


def test_an_identifier_first_and_an_answer_last_in_a_file_with_no_header():
    rng = np.random.default_rng(1)
    columns = [rng.integers(10**5, 10**7, N), *rng.integers(1, 11, (3, N)), rng.choice([2, 4], N)]
    text = pd.DataFrame(np.transpose(columns)).to_csv(index=False, header=False)
    assert read_bytes(text.encode(), "t").features == ["Column 2", "Column 3", "Column 4"]
    survey = pd.DataFrame(rng.integers(1, 6, (N, 5))).to_csv(index=False, header=False)
    assert len(read_bytes(survey.encode(), "t").features) == 5
