import datetime

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.errors import AmbiguousFile
from core.prepare.fitting import prepare
from core.prepare.options import Preparation
from core.tables.formats import delimited, plain_rows

from .files import lines, read, sheet

RNG = np.random.default_rng(5)


def column(cells, name="v", separator="\t", **options):
    rows = ((f"r{n}", cell) for n, cell in enumerate(cells))
    return read(lines(("who", name), *rows, separator=separator), **options)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["2.007", "843", "1.458", "689"], [2007, 843, 1458, 689]),
        (["1.025", "2", "1.333"], [1.025, 2, 1.333]),
        (["5", "1,200", "12", "3,400"], [5, 1200, 12, 3400]),
        (["<0,5", "1,5", "> 20", "≤3", "2"], [0.5, 1.5, 20, 3, 2]),
        (["0", "1", "2", "3+"], [0, 1, 2, 3]),
        (
            ["25535 ", "17151 b", ": c", "12 ep", "4 (p)", "7¹", "8 [1]", "x"],
            [25535, 17151, np.nan, 12, 4, 7, 8, np.nan],
        ),
        (["%12,5", "%3"], [12.5, 3]),
        (["24歳", "61歳"], [24, 61]),
        (["445 g", "5,2 kg", "18kg"], [0.445, 5.2, 18]),
        (["£900", "£2.5k", "£1m"], [900, 2500, 1e6]),
    ],
)
def test_spellings(cells, values):
    assert_allclose(column(cells).frame["v"], values)


def test_dollars_follow_the_files_decimal_commas():
    assert read("a;b\n$1.250;10,2\n$2.400;11,5\n").frame["a"].tolist() == [1250, 2400]


def test_one_slip_does_not_change_the_other_cells():
    values = [6.725, 1.118, 4.333, 1.071]
    assert read(sheet([["v"], *zip([*values, "2,5"])])).frame["v"].tolist() == [*values, 2.5]
    assert column([*values, '"2,5"'], separator=",").frame["v"].tolist() == [*values, 2.5]
    with pytest.raises(AmbiguousFile, match=r"6\.725"):
        column([*values, "2,5"], separator=";")


def test_a_matrix_has_the_same_parser():
    text = ";A;B;C\nA;0;2.007;843\nB;2.007;0;1.600\nC;843;1.600;0\n"
    assert read(text).frame["B"].tolist() == [2007, 0, 1600]
    stored = [(None, *"ABC"), ("A", 0, 6.725, "2,5"), ("B", 6.725, 0, 1.125), ("C", 2.5, 1.125, 0)]
    assert read(sheet(stored)).frame["A"].tolist() == [0, 6.725, 2.5]


def test_cells_that_end_in_spaces_and_flags_do_not_split_there():
    rows = [
        ("geo", "2019 ", "2020 ", "2021 "),
        ("AA", "25535 ", "17151 b", ": "),
        ("BB", ": ", "4270 ", "4420 p"),
    ]
    assert read(lines(*rows)).frame["2020"].tolist() == [17151, 4270]


def test_bands_are_categories():
    assert column(["<3", ">=3", "<3", "<3", ">=3"]).guesses["v"].role == "category"


@pytest.mark.parametrize(
    ("name", "cells", "minutes"),
    [
        ("v", ["2:35:12", "0:45:00", "3:00:30"], [155.2, 45, 180.5]),
        ("v", ["34:00", "12:30", "-"], [34, 12.5, np.nan]),
        ("v", ["58:30", "1:02:00", "DNF", "59:00"], [58.5, 62, np.nan, 59]),
        ("v", ["3:45", "4:30", "2:15.6"], [3.75, 4.5, 2.26]),
        ("v", ["54:00:00", "02:00:00"], [3240, 120]),
        ("v", ["1 days 02:00:00", "0 days 00:30:00"], [1560, 30]),
        ("v", ["1h 20m", "45m", "2h", "1h 5m 30s"], [80, 45, 120, 65.5]),
        ("Hours worked", ["7:30", "8:15"], [450, 495]),
        ("Duration", ["12:30:00", "09:15:00"], [750, 555]),
    ],
)
def test_durations(name, cells, minutes):
    table = column(cells, name)
    assert table.features == [name]
    assert_allclose(table.frame[name], minutes)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("v", ["9:30 AM", "1:15 PM", "11:00 am"]),
        ("v", ["08:30", "17:45", "12:00", "21:10"]),
        ("Time", [f"{hour}:00:00" for hour in range(24)]),
        ("Arrival", ["1:30", "2:45", "4:00"]),
    ],
)
def test_times_of_day_are_no_features(name, cells):
    assert column(cells, name).features == []


def test_a_workbooks_times_and_durations():
    rows = [
        (
            datetime.time(9 + n, 30),
            datetime.timedelta(hours=9 * n + 1),
            datetime.timedelta(seconds=500 + n * 30),
        )
        for n in range(4)
    ]
    table = read(sheet([("a", "b", "c"), *rows], {0: "hh:mm", 1: "[h]:mm:ss", 2: "mm:ss"}))
    assert table.features == ["b", "c"]
    assert_allclose(table.frame[["b", "c"]].iloc[3], [28 * 60, 590 / 60])


@pytest.mark.parametrize(
    ("usual", "codes"),
    [
        (RNG.normal(0, 1, 60).round(2), [-999] * 3),
        (RNG.normal(0, 1, 60).round(2), [-9999]),
        (RNG.integers(1, 6, 60), [99, 99, 98]),
        (RNG.integers(1, 6, 60), [-9, -8, -9]),
        (RNG.integers(18, 80, 60), [999] * 2),
        (RNG.integers(18, 80, 60), [-1] * 4),
        (RNG.integers(2, 1500, 60), [-200] * 5),
        (RNG.integers(0, 2, 60), [99] * 5),
        (RNG.lognormal(10, 0.6, 60).round(), [999999] * 3),
        (RNG.uniform(980, 1040, 60).round(1), [9999.9] * 2),
        (RNG.normal(10, 8, 60).round(1), [-99.9] * 2),
        (RNG.normal(10, 8, 60).round(1), [-200] * 4),
        (RNG.uniform(1, 9, 60).round(1), [-999, 999, -999, 999]),
    ],
)
def test_missing_value_codes_are_blanks_and_said_so(usual, codes):
    cells = [*usual[:30], *codes, *usual[30:]]
    table = column(cells)
    assert table.frame["v"].dropna().tolist() == usual.tolist()
    assert f"{codes[0]} is taken as a code" in " ".join(table.notes)
    assert column(cells, missing_codes=False).frame["v"].tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        [*RNG.integers(100, 1500, 60), 999, 999],
        [*RNG.integers(100, 950, 60), 999, 999],
        [*RNG.integers(5, 120, 60), 999],
        [9, 19, 29, 49, 99, 199, 49, 19, 999, 999],
        [*RNG.integers(18, 85, 60), 99, 99],
        [*RNG.integers(60, 120, 60), 0, 0, 0],
        [*RNG.integers(-1, 6, 60)],
        [*RNG.integers(0, 5, 60), 9, 9],
        [*RNG.integers(-150, 400, 60), -200, -200],
        [*RNG.integers(200, 2000, 60), 10_000, 10_000],
        [1, 1, 1, 500, 500],
    ],
)
def test_real_values_stay(cells):
    assert column(cells).frame["v"].tolist() == cells


def test_a_code_in_one_column_is_a_real_value_in_another():
    rows = [
        (age, price) for age, price in zip(RNG.integers(18, 80, 40), RNG.integers(100, 990, 40), strict=True)
    ]
    frame = read(lines(("age", "price"), *rows, (999, 500), (999, 999), (30, 999))).frame
    assert frame.isna().sum().tolist() == [2, 0]


def test_a_column_of_mostly_numbers_that_is_left_out_is_flagged():
    table = column([1.5, "trace", 2.5, 3.5, "low", 4.5, "high", 6.5, 7.5, 8.5])
    assert table.guesses["v"].doubtful and table.features == []
    assert "“trace”" in table.notes[0] and table.frame["v"].sum() == 34.5


def test_a_wide_table_reads_as_its_columns_would():
    values = RNG.uniform(0, 50, (6, 400)).round(2)
    rows = [[f"r{n}", *map(str, row), f"0{n}17", f"{n}%"] for n, row in enumerate(values)]
    rows[2][150], values[2, 149] = "12O", np.nan
    for separator, mark in (",.", ";,"):
        text = lines(["who", *(f"g{n}" for n in range(400)), "zip", "share"], *rows, separator=separator)
        table = read(text.replace(".", mark))
        assert_allclose(table.frame[table.features[:400]], values)
        assert table.frame["zip"][1] == "0117" and "12O" in table.notes[0]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "odd",
    [
        "a,1.50,2",
        '"b, c",NA,',
        ",,",
        "a,1e-7,2",
        "a,0.30000000000000004,2",
        "a,12O,007",
        '"b\n""c""",-.5,1.250',
        "a,1",
        "",
    ],
)
def test_a_large_file_reads_as_a_small_one_does(odd, end, monkeypatch):
    values = RNG.normal(0, 10.0 ** RNG.integers(-2, 4, 2000))
    rows = [f"é{n},{value:.{n % 9}f},{n % 7}" for n, value in enumerate(values)]
    text = end.join(["Title", "who,x,y", *rows[:900], odd, *rows[900:], "Source: us", ""])
    usual = read(text)
    monkeypatch.setattr(delimited, "_LARGE", 0)
    monkeypatch.setattr(delimited, "_EDGE_BYTES", 4000)
    monkeypatch.setattr(plain_rows, "_BLOCK", 5000)
    large = read(text)
    assert (large.origin.grid.as_typed is not None) == (odd in ("a,1.50,2", '"b, c",NA,', ",,"))
    assert (
        large.frame.equals(usual.frame) and large.cells().equals(usual.cells()) and large.notes == usual.notes
    )


def test_a_category_in_another_case_or_width_is_the_same_category():
    table = column([*["Café", "Tea"] * 9, "TEA", "Tea.", "Ｔｅａ", "Cafe\u0301", "Tea\0"])
    assert len(prepare(table, Preparation(features=("v",))).recipe.features) <= 2


def test_a_long_stage_among_durations_is_one_too():
    rows = [("1:02:10", "9:30:12"), ("0:58:41", "10:12:55"), ("1:15:03", "12:01:37")]
    assert read(lines(("a", "b"), *rows)).features == ["a", "b"]


def test_hours_past_a_day_in_a_format_that_hides_the_day():
    table = read(sheet([("a", "x"), (0.25, 1), (1.25, 5), (2.0, 2), (0.5, 9)], {0: "h:mm:ss"}))
    assert table.frame["a"].tolist() == [360, 1800, 2880, 720]


@pytest.mark.parametrize("cells", [["4K", "8K", "4K"], ["3B", "4B", "2M"], ["5", "2 kg", "300 g", "7 g"]])
def test_endings_that_may_be_names_or_are_missing_give_no_numbers(cells):
    assert column(cells).features == []
