import pandas as pd
import pytest

from .files import lines, read, sheet

ROWS = [
    ("North", 81, 83, 4.1, 5.2),
    ("South", 79, 85, 3.8, 4.9),
    ("East", 210, 221, 30.5, 34),
    ("West", 205, 218, 28, 32.5),
]
JOINED = ["Area", "Living - Men", "Living - Women", "Guests - Men", "Guests - Women"]


@pytest.mark.parametrize(
    "header",
    [
        [("Area", "Living", None, "Guests", None), (None, "Men", "Women", "Men", "Women")],
        [(None, "Living", None, "Guests", None), ("Area", "Men", "Women", "Men", "Women")],
        [("Area", "Living", "Living", "Guests", "Guests"), ("Area", "Men", "Women", "Men", "Women")],
        [("Census",), (None, "Living", None, "Guests", None), ("Area", "Men", "Women", "Men", "Women")],
        [(None, "Living", "Living", "Guests", "Guests"), (None, "Men", "Women", "Men", "Women"), ("Area",)],
    ],
)
def test_two_lines_give_one_name(header):
    table = read(lines(*header, *ROWS))
    assert (list(table.frame), len(table.frame)) == (JOINED, 4)
    assert list(read(lines(*header, *ROWS), header_row=table.found.header_row).frame) == JOINED


def test_three_merged_lines_under_a_merged_title():
    def merge(page, book):
        for cells, text in {
            "A1:E1": "Census",
            "A2:A4": "Area",
            "B2:E2": "People",
            "B3:C3": "Living",
            "D3:E3": "Guests",
        }.items():
            page.merge_range(cells, text)

    table = read(sheet([(), (), (), (None, "Men", "Women", "Men", "Women"), *ROWS], finish=merge))
    assert [name.removeprefix("People - ") for name in table.frame] == JOINED


def test_a_merged_title_covers_only_its_own_columns():
    rows = [("Area", None, None, "Rain", "Sun"), (None, "Men", "Women"), *ROWS]
    table = read(sheet(rows, finish=lambda page, _: page.merge_range("B1:C1", "Living")))
    assert list(table.frame) == ["Area", "Living - Men", "Living - Women", "Rain", "Sun"]


def test_years_and_quarters():
    table = read(lines(("Area", 2023, None, 2024, None), (None, "H1", "H2", "H1", "H2"), *ROWS))
    assert list(table.frame) == ["Area", "2023 - H1", "2023 - H2", "2024 - H1", "2024 - H2"]


def test_a_survey_in_words():
    answers = [
        (f"1140{n}77{n}", "Yes", "Good", "Bad", "Fair")
        if n % 2
        else (f"1140{n}77{n}", "No", "Bad", "Good", "Bad")
        for n in range(8)
    ]
    table = read(
        lines(
            ("Respondent ID", "Cook?", "Rate", None, None), (None, "Response", "Soup", "Pie", "Tea"), *answers
        )
    )
    assert list(table.frame) == ["Respondent ID", "Cook?", "Rate - Soup", "Rate - Pie", "Rate - Tea"]
    assert len(table.frame) == 8


@pytest.mark.parametrize("with_ids", [True, False])
def test_qualtrics(with_ids):
    codes = ("Status", "Progress", "Duration (in seconds)", "Finished", "ResponseId", "Q1", "Q2")
    wording = (
        "Response Type",
        "Progress",
        "Duration (in seconds)",
        "Finished",
        "Response ID",
        "Tea?",
        "Jam?",
    )
    ids = [['"{""ImportId"":""x""}"'] * 7] if with_ids else []
    rows = [(n % 2, 100 - n, 90 + 31 * n % 50, n % 3 // 2, f"R_{n}", 1 + n % 5, 5 - n % 3) for n in range(9)]
    table = read(lines(codes, wording, *ids, *rows))
    assert (table.features, len(table.frame)) == (["Q1 - Tea?", "Q2 - Jam?"], 9)


@pytest.mark.parametrize("types", [("string", "continuous", "continuous", "c", "discrete"), tuple("scccd")])
def test_orange(types):
    rows = [(*row[:4], n % 2) for n, row in enumerate(ROWS)]
    table = read(
        lines(
            ("area", "a", "b", "c", "kind"),
            types,
            ("meta", None, None, "ignore", "class"),
            *rows,
            separator="\t",
        )
    )
    assert (table.features, len(table.frame), table.guesses["kind"].role) == (["a", "b"], 4, "category")


def test_a_line_taken_into_the_names_can_be_put_back():
    text = lines(("Area", "Living", None, "Guests", None), (None, "Men", "Women", "Men", "Women"), *ROWS)
    assert len(read(text, keep_lines=[2]).frame) == 5


def test_merged_categories_fill_down_also_when_saved_as_csv():
    rows = [
        ("Land", "Area", "a", "b", "c", "d"),
        *((land, *row) for land, row in zip(["X", None, "Y", None], ROWS, strict=True)),
    ]

    def merge(page, book):
        page.merge_range("A2:A3", "X")
        page.merge_range("A4:A5", "Y")

    for data in (sheet(rows, finish=merge), lines(*rows)):
        assert read(data).frame["Land"].tolist() == [*"XXYY"]


def test_a_sparse_first_column_is_not_filled_down():
    rows = [
        ("Note", "Area", "a", "b", "c", "d"),
        *((note, *row) for note, row in zip([None, "new", None, "old"], ROWS, strict=True)),
    ]
    assert pd.isna(read(lines(*rows)).frame["Note"][2])


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ([("Area", 2021, "2022 (p)", "Gap", "Rate")], ["Area", "2021", "2022 (p)", "Gap", "Rate"]),
        ([("#Area", *"abcd"), ("#name", "m", "m", "kg", "s")], ["#Area", *"abcd"]),
        (
            [("LOG", "Site", 1000, "A", "B", 7, "Hourly"), ("Area", *"abcd"), ("-", "V", "V", "C", "%")],
            ["Area", *"abcd"],
        ),
    ],
)
def test_the_names_among_other_lines(top, names):
    frame = read(lines(*top, *ROWS)).frame
    assert (list(frame), len(frame)) == (names, 4)
