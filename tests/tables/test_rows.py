"""Rows that are not data, and data that only looks like them. Labels are made up, so no word list can
help."""

import numpy as np
import pytest

from core import InputError
from core.tables.layout.reasons import LeftOut

from .files import lines, read, sheet

HEAD = ("shop", "sales", "staff", "margin")


def shops(count=9, seed=0, first=0):
    rng = np.random.default_rng(seed)
    return [
        (
            f"Shop {first + n}",
            round(rng.uniform(900, 9000), 2),
            int(rng.integers(12, 95)),
            round(rng.uniform(5, 30), 1),
        )
        for n in range(count)
    ]


def summary(label, rows, *ways):
    columns = list(zip(*rows, strict=True))[-len(ways) :]
    return (label, *(way and round(float(way(values)), 2) for way, values in zip(ways, columns, strict=True)))


def total(label, rows):
    return summary(label, rows, sum, sum, np.mean)


def names(table, column=0):
    return table.frame.iloc[:, column].tolist()


A, B, C = shops(4, 1), shops(5, 2, 4), shops(3, 3, 9)
ALL = A + B + C


def each(label, way):
    return summary(label, ALL, way, way, way)


NOT_DATA = {
    "last": [*ALL, total("Kopā", ALL)],
    "first": [total("Kopā", ALL), *ALL],
    "in the middle": [*A, total("Kopā", ALL), *B, *C],
    "no label": [*ALL, total(None, ALL)],
    "one column": [*ALL, summary("Kopā", ALL, sum, None, None)],
    "a weighted average": [*ALL, (*total("Kopā", ALL)[:3], 16.4)],
    "a mean after the sum": [*ALL, each("Kopā", sum), each("Vidēji", np.mean)],
    "a mean before the sum": [*ALL, each("Vidēji", np.mean), (), each("Kopā", sum)],
    "a mean alone": [*ALL, each("Vidēji", np.mean)],
    "statistics": [
        *ALL,
        each("Vid.", np.mean),
        each("Nov.", lambda v: np.std(v, ddof=1)),
        each("Maz.", min),
        each("Liel.", max),
    ],
    "named statistics": [*ALL, each("Median", np.median), each("Max", max)],
    "subtotals after": [*A, total("Z", A), *B, total("Y", B), *C, total("X", C), total("Kopā", ALL)],
    "subtotals before": [total("Z", A), *A, total("Y", B), *B, total("X", C), *C],
    "three levels": [
        total("W", ALL),
        total("V", A + B),
        total("Z", A),
        *A,
        total("Y", B),
        *B,
        total("X", C),
        *C,
    ],
    "one part only": [*A, total("Z", A), *B, *C],
    "parts at the end": [*ALL, total("Z", A), total("Y", B), total("X", C)],
    "parts and the whole on top": [total("W", ALL), total("Z", A + C), total("Y", B), *ALL],
    "sums and means of groups": [
        row
        for part in (A, B, C)
        for row in (*part, summary("Z", part, *[sum] * 3), summary("Y", part, *[np.mean] * 3))
    ],
    "averages of groups": [
        row for part in (A, B, C) for row in (*part, summary("Z Average", part, *[np.mean] * 3))
    ],
    "a group of one": [
        *A,
        total("A Total", A),
        *B,
        total("B Total", B),
        *C[:2],
        total("C Total", C[:2]),
        C[2],
        total("D Total", C[2:]),
    ],
    "a total of more than is shown": [*ALL, ("World", 950_000.5, 9_120, 17.2)],
    "headings": [("Ziemeļi",), *A, ("Dienvidi",), *B, ("Austrumi",), *C],
    "a heading in capitals": [*A, ("SOUTH", None, None, None), *B, *C],
    "headings and totals": [
        ("Z",),
        *A,
        total("Kopā", A),
        (),
        ("Y",),
        *B,
        total("Kopā", B),
        (),
        ("X",),
        *C,
        total("Kopā", C),
    ],
    "years": [(None, 2023, 2024, 2024), *ALL],
    "one unit": [(None, None, None, "%"), *ALL],
    "units with a number": [(None, "EUR", 1000, "%"), *ALL],
    "column numbers": [(1, 2, 3, 4), *ALL],
    "bracketed column numbers": [("(1)", "(2)", "(3)", "(4)"), *ALL],
    "pages": [(None, "EUR", "n", "%"), *A, (), HEAD, (None, "EUR", "n", "%"), *B, *C],
    "a second table": [*ALL, (), ("Costs",), ("item", "cost"), ("rent", 40), ("wages", 90), ("power", 12)],
    "a second table with no gap": [*ALL, ("depot", "trucks", "docks", "area"), *shops(5, 8)],
    "a second table by years": [*ALL, (), ("depot", 2021, 2022, 2023), *shops(5, 8)],
    "a second table of the same columns": [*ALL, (), ("By region",), ("region", *HEAD[1:]), *shops(3, 8)],
    "figures below": [*ALL, (), ("Target", 5000), ("Rate", 0.2)],
    "a second table of words": [*ALL, (), ("column", "meaning"), ("sales", "in euros"), ("staff", "heads")],
}


@pytest.mark.parametrize("form", NOT_DATA)
@pytest.mark.parametrize("write", [lambda rows: lines(*rows), sheet], ids=["csv", "xlsx"])
def test_only_the_data_is_kept(form, write):
    table = read(write([HEAD, *NOT_DATA[form]]))
    assert names(table) == [row[0] for row in ALL]
    assert table.frame[table.features].to_numpy().tolist() == [list(row[1:]) for row in ALL]


DATA = {
    "Max": [*ALL, ("Max", 8100.25, 90, 12.5)],
    "Min and Sum": [("Sum", 1200.5, 20, 9.5), *ALL, ("Min", 1100.25, 13, 22.5)],
    "an oil company": [*A, ("Total", 5100.25, 40, 12.5), *B],
    "a name with Total in it": [*ALL, ("Total Wine", 5100.25, 40, 17.5)],
    "one column is a sum": [*A, ("Big", 4100.75, sum(row[2] for row in A), 7.5)],
    "a sum of two in two columns": [*A, ("Odd", round(A[2][1] + A[3][1], 2), A[2][2] + A[3][2], 28.9), *B],
    "round numbers": [
        ("a", 100, 2, 5),
        ("b", 200, 3, 1),
        ("c", 300, 5, 6),
        ("d", 150, 4, 2),
        ("e", 450, 9, 8),
    ],
    "multiples": [(f"r{n}", 113.25 * n, 17 * n, 4.75 * n) for n in range(1, 9)],
    "a giant": [*ALL, ("Giant", 250_000.5, 3000, 11.5)],
    "blank rows": [A[0], ("New",), *A[1:], ("Closed",), *B],
    "words for numbers": [*A, ("Away", "closed", "unknown", "closed"), *B],
    "colons": [*ALL, ("Shop: the return", 1200.5, None, None), ("Shop: again", None, 14, None)],
    "values like years": [("Old", 1999, 2001, 14.5), *ALL],
    "an empty line": [*A, (), *B],
}


@pytest.mark.parametrize("form", DATA)
def test_data_that_looks_like_something_else_stays(form):
    assert names(read(lines(HEAD, *DATA[form]))) == [row[0] for row in DATA[form] if row]


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_keep_every_row_and_value(seed):
    rng = np.random.default_rng(seed)
    shape = int(rng.choice([5, 8, 15, 40, 200])), int(rng.choice([1, 2, 3, 6, 20]))
    values = [
        rng.integers(1, 6, shape),
        rng.poisson(1, shape),
        rng.integers(1, 30, shape) * 50,
        rng.lognormal(3, 2, shape).round(1),
        rng.normal(0, 1, shape).round(2),
    ][seed % 5]
    table = read(
        lines(
            ["who", *(f"v{n}" for n in range(shape[1]))], *([f"r{n}", *row] for n, row in enumerate(values))
        )
    )
    assert np.array_equal(table.frame.iloc[:, 1:], values)


def test_totals_of_parts_in_a_long_table():
    rng = np.random.default_rng(1)
    pairs = {town: rng.integers(200, 9000, (2, 2)) for town in ("Aa", "Be", "Ce", "De")}
    parts = [(town, sex, *pairs[town][place]) for town in pairs for place, sex in enumerate("MF")]
    totals = [(town, "Abi", *pairs[town].sum(axis=0)) for town in pairs]
    for key in (lambda row: row[:2], lambda row: row[1], lambda row: row[2]):
        table = read(lines(("town", "sex", "born", "died"), *sorted(parts + totals, key=key)))
        assert sorted(names(table, 1)) == [*"FFFFMMMM"]


def test_a_long_table_with_subtotals_and_one_with_a_second_table():
    groups = [shops(5, seed, 5 * seed) for seed in range(1500)]
    rows = [row for part in groups for row in part]
    assert (
        len(read(lines(HEAD, *(row for part in groups for row in (*part, total("Z", part))))).frame) == 7500
    )
    assert len(read(lines(HEAD, *rows, total("Z", rows))).frame) == 7500
    assert (
        len(read(lines(HEAD, *rows, (), ("depot", "trucks"), *((f"d{n}", n % 7) for n in range(300)))).frame)
        == 7500
    )


def test_the_table_under_a_block_of_settings_is_the_one():
    table = read(
        lines(("Setting", "Value"), ("Gain", 4), ("Rate", 50), ("Cycles", 3), ("Depth", 9), (), HEAD, *ALL)
    )
    assert (list(table.frame), len(table.frame)) == (list(HEAD), 12)
    assert "header is on line 1" in table.notes[0]


def test_averages_of_regions_after_the_ranked_rows():
    ranked = [(rank, *row) for rank, row in enumerate(ALL, 1)]
    regions = [
        (),
        (None, "North", 5000.5, 50, 14.5),
        (None, "South", 4000.5, 41, 19.5),
        (None, "World", 4600.5, 45, 17.5),
    ]
    assert len(read(lines(("rank", *HEAD), *ranked, *regions)).frame) == 12


def test_any_line_can_be_put_back_or_left_out():
    text = lines(("Title",), HEAD, *A, total("Kopā", A), ("Source: us",))
    assert read(text).origin.left_out == {1: LeftOut.TITLE, 7: LeftOut.TOTAL, 8: LeftOut.FOOTNOTE}
    assert names(read(text, keep_lines=[7, 8]))[-2:] == ["Kopā", "Source: us"]
    fewer = read(text, skip_lines=[4])
    assert names(fewer) == ["Shop 0", "Shop 2", "Shop 3"]
    assert fewer.set_aside == {1: LeftOut.ASKED, 4: LeftOut.TOTAL} and len(fewer.cells()) == 5
    for wrong, message in (({"skip_lines": [99]}, "no line 99"), ({"skip_lines": range(3, 7)}, "Every row")):
        with pytest.raises(InputError, match=message):
            read(text, **wrong)


def test_a_row_of_separators_keeps_its_place_in_the_export():
    table = read(lines(HEAD, *A, [None] * 4, *B))
    assert (len(table.frame), len(table.cells()), table.set_aside) == (9, 10, {4: LeftOut.EMPTY})


@pytest.mark.parametrize("seed", range(30))
def test_a_survey_in_words_with_a_few_numbers_keeps_its_header_and_every_row(seed):
    rng = np.random.default_rng(seed)
    answers = {
        "Age": ["<18", "18-29", "30-44", "45-64", "65+"],
        "Children": ["none", "1", "2", "three or more"],
        "Tea": ["Never", "Often", "Always", None],
        "Why": [None, None, "Price: too high", "10", "Friends", "-"],
        "Cars": ["0", "1", "more"],
    }
    asked = [name for name in answers if rng.random() < 0.7] or ["Age"]
    count = int(rng.choice([12, 40, 300]))
    rows = [
        [f"2024/03/{1 + n % 28} 9:{n % 60:02}", *(rng.choice(answers[name]) for name in asked)]
        for n in range(count)
    ]
    table = read(lines(["Timestamp", *asked], *rows))
    assert (list(table.frame), len(table.frame)) == (["Timestamp", *asked], count)
    assert "Age" not in table.features


@pytest.mark.parametrize("level", ["average", "N", "All", "max"])
@pytest.mark.parametrize("named", [True, False])
def test_a_category_that_is_also_a_word_for_a_summary(level, named):
    rng = np.random.default_rng(2)
    rows = [(f"p{n}", rng.choice([level, "other"]), *rng.integers(1, 6, 3)) for n in range(30)]
    rows = [("who", "kind", *"abc"), *rows[:25], (), *rows[25:], ("last", level, 3, 3, 3)]
    assert len(read(lines(*(row[not named :] for row in rows))).frame) == 31


def test_subtotals_that_no_longer_add_up():
    def block(region, part):
        return [
            *((None if n else region, *row) for n, row in enumerate(part)),
            (f"{region} Total", None, None, 980, None),
        ]

    table = read(lines(("region", *HEAD), *block("North", A), *block("South", B), *block("East", C)))
    assert names(table) == ["North"] * 4 + ["South"] * 5 + ["East"] * 3
