import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from core import Preparation, labelled_table, make_model, table_from_frame
from core.model.file import model_bytes, model_from_bytes
from core.prepare.columns.wide import on_leading_components
from core.prepare.fitting import prepare
from core.prepare.steps import StepKind

from . import planted
from .planted import GROUPS, N, clustered, found, steps


def chance(seed=1):
    return np.random.default_rng(seed)


def with_typo(frame):
    frame.loc[7, "Income"] = 80_000
    return frame


def in_cents(values):
    return values.mask((values.name == "Income") & (values.index % 30 == 1), values * 100)


TABLES = {
    "typo": (lambda: with_typo(planted.plain()), StepKind.WILD),
    "typos": (lambda: planted.plain().apply(in_cents), StepKind.WILD),
    "boxes": (lambda: (planted.ratings() > 3).map(lambda yes: "x" if yes else None), StepKind.TICKS),
    "numbered curves": (lambda: planted.curves().set_axis(range(24), axis=1), StepKind.SHAPE),
    "counts": (
        lambda: np.exp(planted.genes(columns=600) + chance().normal(-4, 2, 600)).round(),
        StepKind.LOGS,
    ),
    "many units": (
        lambda: (planted.genes(columns=600) - 8) * 10 ** chance().uniform(0, 3, 600),
        StepKind.QUIET,
    ),
    "skew": (lambda: np.exp(planted.plain()[["Age", "Income"]] / 9), StepKind.LOGS),
    "coin": (lambda: planted.plain().assign(Coin=chance().integers(2, size=N)), StepKind.UNRELATED),
    "rare flag": (
        lambda: planted.plain().assign(Won=1.0 * ((GROUPS == 1) & (chance().random(N) < 0.2))),
        StepKind.RARE,
    ),
    "blanks": (lambda: planted.plain().mask(chance(2).random((N, 4)) < [0.1, 0.1, 0, 0]), StepKind.BLANKS),
    "noise": (
        lambda: planted.plain().assign(**{f"n{n}": chance(n + 5).normal(size=N) for n in range(25)}),
        StepKind.UNRELATED,
    ),
    "categories": (planted.categories, StepKind.CATEGORIES),
    "mixed": (
        lambda: planted.categories().assign(Age=chance().normal(40, 9, N), Pay=chance(2).normal(size=N)),
        StepKind.CATEGORIES,
    ),
    "words": (lambda: planted.in_words(planted.ratings()), StepKind.RANKS),
    "survey": (lambda: planted.ratings().assign(age=chance().integers(18, 80, N)), StepKind.BACKGROUND),
    "short survey": (
        lambda: planted.ratings().iloc[:, :6].assign(age=GROUPS[::-1] * 9.5, income=chance().normal(size=N)),
        StepKind.BACKGROUND,
    ),
    "curves": (planted.curves, StepKind.SHAPE),
    "genes": (planted.genes, StepKind.QUIET),
}


@pytest.mark.parametrize("name", TABLES)
def test_planted_groups_are_found_and_a_saved_model_repeats_them(name):
    make, kind = TABLES[name]
    result = clustered(make())
    assert found(result) >= 0.9 and kind in steps(result)
    model = model_from_bytes(model_bytes(make_model(result, include_rows=True)))
    assert (model.recipe.apply(make()).X == result.prepared.X).all()
    assert (model.assign(make()).labels == result.labels).all()


@pytest.mark.parametrize("name", TABLES)
def test_each_step_can_be_undone(name):
    make, kind = TABLES[name]
    table = table_from_frame(make().assign(Other=chance().normal(size=len(make()))))
    assert kind in {step.kind for step in prepare(table, Preparation()).steps}
    assert kind not in {step.kind for step in prepare(table, Preparation().undoing(kind)).steps}
    as_given = prepare(table, Preparation(as_given=True))
    numbers = table.frame[table.features].fillna(table.frame[table.features].median())
    seen = table.frame[table.features]
    assert not as_given.steps
    assert_allclose(as_given.X, (numbers - seen.mean()) / seen.std(), atol=1e-9)


@pytest.mark.parametrize("name", ["typo", "skew", "blanks", "mixed"])
def test_neither_the_order_of_rows_and_columns_nor_a_unit_matters(name):
    frame = TABLES[name][0]()
    rows = chance().permutation(N)
    other = frame.assign(Age=frame.Age * 1000).iloc[rows, ::-1]
    first, second = (prepare(table_from_frame(f), Preparation()).X for f in (frame, other))
    assert_allclose(pdist(first[rows]), pdist(second), atol=1e-6)


def test_a_wild_value_is_limited_and_its_row_is_marked():
    frame = with_typo(planted.plain())
    result = clustered(frame)
    assert result.prepared.recipe.features[1].high == frame.Income.drop(7).max()
    assert labelled_table(result)["wild_value_in"].dropna().to_dict() == {7: "Income"}
    assert found(clustered(frame, as_given=True)) < 0.9


def test_a_small_far_group_is_no_typo():
    frame = pd.DataFrame(chance().normal(size=(1000, 2)), columns=["a", "b"])
    frame.loc[:11, "a"] += 40
    assert not steps(clustered(frame))


def test_a_rate_that_is_often_zero_is_not_logged():
    rates = chance().choice([0] * 30 + [0.2] * 20 + [0.1, 0.15, 0.3, 0.32, 0.4, 0.5, 0.6, 0.7, 0.8, 0.8], N)
    assert StepKind.LOGS not in steps(clustered(planted.plain().assign(Discount=rates)))


def test_filled_blanks_lie_within_their_own_group():
    whole = planted.plain()
    ready = prepare(table_from_frame(whole.mask(chance().random((N, 4)) < [0, 0.2, 0, 0])), Preparation())
    assert np.abs(ready.recipe.to_original(ready.X)[:, 1] - np.array([30, 90, 55])[GROUPS]).max() < 20


def test_a_rare_flag_parts_rows_no_more_than_a_common_one():
    frame = pd.DataFrame({"rare": 1.0 * (np.arange(N) < 6), "common": GROUPS % 2, "x": planted.plain().Age})
    assert_allclose(np.ptp(clustered(frame, features=list(frame)).prepared.X[:, :2], axis=0), 2)


def test_words_give_the_matrix_that_their_codes_give():
    codes = planted.ratings()
    codes.iloc[:, 0] = codes.iloc[:, 0].clip(2)  # nobody strongly disagrees with the first question
    words = planted.in_words(codes)
    words.iloc[3, 2], words.iloc[4, 2], codes.iloc[3, 2] = "Don't know", words.iloc[4, 2].upper(), np.nan
    assert_allclose(clustered(words).prepared.X, clustered(codes).prepared.X)


def test_shapes_in_the_plane_keep_their_proportions():
    angle = chance().uniform(0, 7, N)
    ring = pd.DataFrame({"x": 3 * np.cos(angle), "y": np.sin(angle) + 5})
    ratios = pdist(prepare(table_from_frame(ring), Preparation()).X) / pdist(ring)
    assert np.ptp(ratios) < 1e-6


def test_a_column_that_looks_like_the_answer_stays_out():
    assert (
        "Class" not in clustered(planted.categories().assign(Class=list("abc") * 100)).prepared.recipe.columns
    )
    votes = pd.DataFrame(np.where(planted.ratings() > 3, "y", "n")).assign(first=list("rdi") * 100)
    ready = clustered(votes).prepared
    assert {feature.kind for feature in ready.recipe.features} == {"flag"} and ready.describing == ["first"]


def test_what_the_user_sets_is_never_overridden():
    frame = TABLES["coin"][0]()
    assert "Coin" in clustered(frame, features=list(frame)).prepared.features
    assert "Coin" in clustered(frame, weights={"Coin": 2}).prepared.features
    frame = with_typo(TABLES["skew"][0]())
    assert_allclose(clustered(frame, scaling="none").prepared.X, frame)
    assert_allclose(clustered(planted.ratings(), scaling="zscore").prepared.X.std(axis=0, ddof=1), 1)
    assert not clustered(planted.curves(), compare="level").prepared.course.by_shape


def test_codes_can_be_a_category_and_any_words_an_order():
    frame = pd.DataFrame({"code": [1, 5, 9, 5], "size": ["Venti", "Tall", "Grande", "Tall"]})
    ready = clustered(frame, categories=["code"], orders={"size": ["Tall", "Grande", "Venti"]}).prepared
    assert ready.features == ["size", "code = 1", "code = 5", "code = 9"]
    assert ready.observed[:, 0].tolist() == [3, 1, 2, 1]


def test_a_category_is_one_level_however_it_is_typed():
    frame = planted.categories()
    typed = frame.copy()
    typed.iloc[::5] = typed.iloc[::5].map(str.upper)
    assert_allclose(clustered(typed).prepared.X, clustered(frame).prepared.X)


def test_a_hash_in_a_name_is_no_number_of_a_series():
    names = ["Week #", *(f"Week {week}" for week in range(1, 8))]
    frame = pd.DataFrame(chance().normal(size=(30, 8)), columns=names)
    assert prepare(table_from_frame(frame), Preparation()).course.labels == tuple(names[1:])


@pytest.mark.parametrize("rows", [60, 900])
def test_leading_components_come_from_the_shorter_side(rows, monkeypatch):
    columns = chance().normal(size=(300, rows))
    columns[:40] += 3 * (np.arange(rows) % 2)
    sides, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda square: sides.append(len(square)) or eigh(square))
    kept = on_leading_components(columns)
    assert kept[:40].all() and kept[40:].sum() < 10 and sides == [min(rows, 300)]


@pytest.mark.parametrize(
    "months",
    [
        "Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "ene feb mar abr may jun jul ago sep oct nov dic",
    ],
)
def test_a_year_of_months_is_a_whole_curve_in_other_languages_too(months):
    frame = planted.curves().iloc[:, ::2].set_axis(months.split(), axis=1)
    assert clustered(frame).prepared.course.labels == tuple(months.split())


def test_numbered_sets_are_no_septembers():
    frame = pd.DataFrame(chance().normal(size=(50, 6))).add_prefix("set")
    assert clustered(frame).prepared.course is None


def test_places_under_german_names():
    assert clustered(planted.places().set_axis(["Längengrad", "Breitengrad"], axis=1)).prepared.is_place


def test_things_with_equally_many_lines_of_noise_are_still_clustered():
    frame = pd.DataFrame(chance().normal(size=(600, 2)), columns=["pulse", "breath"])
    result = clustered(frame.assign(patient=[f"P{line // 10}" for line in range(600)]), per="patient")
    assert result.prepared.X.shape == (60, 2)
