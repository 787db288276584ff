import numpy as np
import pandas as pd
import pytest

import core
from core.export.labelled import labelled_csv
from core.tables.reading import read_bytes

RNG = np.random.default_rng(4)


def features(columns, **written):
    frame = pd.DataFrame(columns)
    frame["x"] = np.linspace(0, 1, len(frame)) ** 2
    return read_bytes(frame.to_csv(**{"index": False} | written).encode(), "t.csv").features


@pytest.mark.parametrize(
    "names",
    [
        [1871, 1875, 1902, 1950],
        [1949.0, 1949.083, 1949.167, 1949.25],
        [20200107, 20200102, 20210101, 20190505],
    ],
)
@pytest.mark.parametrize("heading", ["", "rownames", "Unnamed: 0"])
def test_row_names_are_no_feature(names, heading):
    assert features({heading: names}) == ["x"]


def test_codes_are_known_by_their_values_in_any_order():
    codes = 500 + np.cumsum(RNG.integers(1, 3, 40))
    assert features({"nlc": codes}) == features({"nlc": RNG.permutation(codes)}) == ["x"]


def test_sparse_codes_rise_before_the_names():
    codes = [1004, 1850, 2210, 5007, 9120, 9900]
    assert features({"ags": codes, "town": list("abcdef")}) == ["x"]
    assert features({"ags": codes}) == ["ags", "x"]
    assert features({"income": codes, "town": list("abcdef")}) == ["income", "x"]


def test_ranks_with_ties_are_left_out_but_a_table_of_rankings_is_not():
    assert features({"Platz": [1, 2, 3, 3, 5, 6, 7, 8, 8, 10, 11, 12, 13]}) == ["x"]
    assert features({judge: RNG.permutation(15) + 1 for judge in "abc"}) == [*"abc", "x"]


@pytest.mark.parametrize("top", [1, 5])
def test_items_stay_features_when_the_rows_are_sorted_by_one(top):
    items = pd.DataFrame(RNG.integers(top > 1, top + 1, (60, 3)), columns=list("abc"))
    assert features(items.sort_values("a")) == features(items) == [*"abc", "x"]


def test_a_survey_tools_columns_are_left_out_only_among_their_kind():
    own = {"Progress": [100, 80, 100, 35], "Duration (in seconds)": [310, 95, 422, 188]}
    more = {"ResponseId": list("abcd"), "LocationLatitude": [46.1, 48.9, 52.5, 41.9]}
    assert features(own | more) == ["x"]
    assert features(own) == [*own, "x"]


def test_a_few_measurements_with_no_tie_are_no_codes():
    damp = [74, 76, 71, 73, 75, 72, 31, 28, 33, 30, 29, 32]
    assert features({"damp": damp}) == features({"damp": sorted(damp)}) == ["damp", "x"]


def test_a_customers_number_repeats_in_a_log():
    spend = {"spend": RNG.uniform(1, 90, 900)}
    assert features(spend | {"Nº cliente": RNG.integers(1, 400, 900)}) == ["spend", "x"]
    assert features(spend | {"klient": RNG.integers(50_000, 50_150, 900)}) == ["spend", "x"]
    others = {"Nº hijos": RNG.integers(0, 5, 900), "Pa": RNG.normal(101_300, 12, 900).round()}
    assert features(spend | others) == ["spend", *others, "x"]


def test_phone_numbers_and_time_stamps_under_any_name_but_not_large_amounts():
    long = {"contact": 2125550000 + RNG.integers(9e6, size=60), "made": 16e8 + RNG.integers(9e7, size=60)}
    assert features({"x": 0, **long, "budget": 1e6 * RNG.integers(100, 999, 60)}) == ["x", "budget"]


def test_a_labelled_table_that_comes_back_is_clustered_on_its_own_columns():
    first = core.run(core.EXAMPLES["iris"].table, core.Settings("fuzzy_cmeans"))
    again = core.run(read_bytes(labelled_csv(first), "iris-clusters.csv"))
    assert again.prepared.features == first.prepared.features
