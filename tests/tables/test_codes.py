"""Whole numbers that are no amounts, and the amounts that resemble them."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, Preparation, Settings, make_model, run, table_from_frame
from core.prepare.fitting import prepare
from core.prepare.reshaping.things import likely_things
from core.tables.reading import read_bytes, read_table

LINES = 1500


def table_with(values, name="Karte", dated=False):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"x": rng.normal(size=len(values)), name: values})
    if dated:
        frame["When"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 365, len(values)), "D")
    return read_bytes(frame.to_csv(index=False).encode(), "t.csv")


def drawn(values, evenly=True):
    rng = np.random.default_rng(2)
    weights = np.ones(len(values)) if evenly else rng.choice([1, 3, 10], len(values))
    return rng.choice(values, LINES, p=weights / weights.sum())


@pytest.mark.parametrize(
    "cards",
    [
        drawn(np.arange(1, 151), evenly=False),
        drawn(np.arange(1001, 1151)),
        drawn(np.random.default_rng(3).integers(10**7, 10**8, 150)),
    ],
)
def test_a_repeating_number_in_a_log_names_the_things(cards):
    table = table_with(cards, dated=True)
    assert table.features == ["x"]
    assert likely_things(table)[0].column == "Karte"


@pytest.mark.parametrize(
    "amounts",
    [
        drawn(np.arange(1, 121)),
        drawn(np.arange(1940, 2005)),
        drawn([*range(1, 121), *list(range(5, 121, 5)) * 9]),
        drawn(np.arange(100, 900, 7) * 1000 - 1, evenly=False),
        np.random.default_rng(3).normal(1013, 12, LINES).round(),
        np.random.default_rng(3).geometric(0.03, LINES),
    ],
)
def test_amounts_in_a_log_repeat_too(amounts):
    assert table_with(amounts, dated=True).features == ["x", "Karte"]


def test_a_few_arbitrary_numbers_are_a_category():
    assert table_with(drawn([101, 205, 310, 412])).guesses["Karte"].role == "category"


@pytest.mark.parametrize(
    "levels",
    [
        [1, 2, 3, 4, 5],
        [101, 102, 104, 107],
        [125, 250, 500],
        [199, 249, 499],
        [128, 256, 512],
        [1952, 1987, 2011],
    ],
)
def test_ratings_counts_doses_and_prices_are_not(levels):
    assert table_with(drawn(levels)).features == ["x", "Karte"]


def test_nor_are_sizes_that_other_columns_follow():
    sizes = drawn([1198, 1598, 2993])
    frame = pd.DataFrame({"cc": sizes, "kW": sizes / 20 + np.linspace(0, 9, LINES)})
    assert table_from_frame(frame).features == ["cc", "kW"]


def test_whole_numbers_that_all_spell_a_day_are_dates():
    days = [20190314, 20051208, 20100323, 20240229]
    assert table_with(days, "Opened").frame.Opened.tolist() == [pd.Timestamp(str(day)) for day in days]
    assert table_with([*days, 20230231], "Opened").frame.Opened.dtype == float
    assert table_with(days, "Student ID").frame["Student ID"].dtype == float


def test_a_model_that_took_such_dates_as_numbers_still_does():
    table = table_with(drawn([20190314, 20051208, 20100323]))
    numbers = table.frame.assign(Karte=table.frame.Karte.dt.strftime("%Y%m%d").astype(float))
    result = run(table_from_frame(numbers, roles={"Karte": "feature"}), Settings(k=3))
    assert (make_model(result).assign(table.frame).labels == result.labels).all()


def test_two_numbers_in_a_cell_are_flagged():
    guess = table_with([f"{110 + n}/{70 + n % 20}" for n in range(40)], "BP").guesses["BP"]
    assert guess.doubtful and "110/70" in guess.reason
    assert table_with([f"Flat {n}/2" for n in range(40)], "BP").guesses["BP"].role == "name"


def test_a_sheet_without_numbers_is_named(tmp_path):
    with pd.ExcelWriter(file := tmp_path / "t.xlsx") as book:
        pd.DataFrame({"Note": ["One", "Two"]}).to_excel(book, sheet_name="Read me", index=False)
        pd.DataFrame({"x": [1.5, 2.5]}).to_excel(book, sheet_name="Marks", index=False)
    with pytest.raises(InputError, match="the sheet “Read me” of"):
        prepare(read_table(file, sheet="Read me"), Preparation())
