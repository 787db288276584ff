import datetime
import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from numpy.testing import assert_allclose

import core
from core.errors import AmbiguousFile
from core.tables import limits

from .files import read, sheet

CLEAN = "name,x,y\nAnn,1.5,20\nBob,2.25,30\nCy,-4,45\nDi,7,51\n"
X, Y = [1.5, 2.25, -4, 7], [20, 30, 45, 51]


def column(*cells, beside="1"):
    """The cells as the column v of a tab-separated file."""
    return read("v\tother\n" + "".join(f"{cell}\t{beside}\n" for cell in cells))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        *(CLEAN.replace(",", mark) for mark in (";", "\t", "|", " ", "    ", ", ", " ; ", " | ")),
        *(
            CLEAN.replace("\n", end)
            for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",\n", ",,,\n", "\n,,\n", "  \n")
        ),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.strip(),
        "\ufeff" + CLEAN,
        "sep=,\n" + CLEAN,
        "Sales report\nExported: 2024-01-05\n\n" + CLEAN,
        "Sales report, spring,\nYear,2024,\n,,\n" + CLEAN,
        "# made by a script, version 2\n# 3 columns\n" + CLEAN,
        "% 4 rows\n% 9,1,1\n@data\n" + CLEAN,
        CLEAN + "\nRows exported,4\n",
        CLEAN + "min,-4,20\nmax,7,51\n",
        ",Sizes,\n" + CLEAN,
        CLEAN.replace("y\n", "y\n,cm,kg\n"),
        CLEAN.replace("y\n", "y\n,-,-\n"),
        CLEAN + "\nFigures are provisional\nSource: the office, 2024\n",
        CLEAN + "注：数据来源于统计局,,\n",
        CLEAN + "Total,6.75,146\n",
        CLEAN + "\n合计,6.75,146\nSource: us\n",
        CLEAN.replace("Cy", "name,x,y\nCy"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("30\n", "30,,check this\n"),
        CLEAN.replace("Bob", '"Bob, ""B""\nJr"'),
        "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
        "name       x      y\nNew York   1.5    20\nBonn       2.25   30\n"
        "La Paz     -4     45\nRome       7      51\n",
        CLEAN.replace(",", "\t").replace("Bob\t", "Bob\t\t"),
        *(CLEAN.replace(",", mark) for mark in "，~^"),
        *("".join(form % line for line in CLEAN.splitlines()) for form in ('"%s"\n', "%s;;\r\n", '"%s",\n')),
        "".join(f"{line},,\n" for line in CLEAN.replace(",", ";").splitlines()),
        sheet([[line] for line in CLEAN.splitlines()]),
        CLEAN.replace(",", " | ").replace("y\n", "y\n-----+-----+---\n"),
        re.sub(r",([-0-9.]+)", r',="\1"', CLEAN),
        re.sub(r",([-0-9.]+)", r",'\1'", CLEAN),
        re.sub(r",([-0-9.]+)", ",\u200e\\1\u200b", CLEAN),
        CLEAN.replace("30\n", "30,check this\n"),
    ],
)
def test_every_layout_gives_the_clean_table(text):
    table = read(text)
    assert table.features == ["x", "y"]
    assert (table.frame["x"].tolist(), table.frame["y"].tolist()) == (X, Y)
    assert table.guesses["name"].role == "name"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(
            (name, ["北京市", "上海市", "广东省", "黑龙江省"])
            for name in ("utf-8", "utf-16", "utf-16-le", "gbk")
        ),
        ("cp1252", ["Brésil", "Suède", "Côte d'Ivoire", "Algérie"]),
    ],
)
def test_encodings(encoding, names):
    text = "name,x\n" + "".join(f"{name},{x}\n" for name, x in zip(names, X, strict=True))
    assert read(text.encode(encoding)).frame["name"].tolist() == names


def test_an_accent_far_down_the_file_is_found():
    table = read(("name,x\n" + "plain,1\nwords,2\n" * 20_000 + "Côte d'Ivoire été,3\n").encode("cp1252"))
    assert table.frame["name"].iloc[-1] == "Côte d'Ivoire été"


@pytest.mark.parametrize(
    ("text", "names", "first"),
    [
        ("5.1,3.5,a\n4.9,3.0,b\n", ["Column 1", "Column 2", "Column 3"], [5.1, 3.5, "a"]),
        ("Flowers\n5.1,3.5\n4.9,3.0\n", ["Column 1", "Column 2"], [5.1, 3.5]),
        ("1,2,3,4,5\n2,2,1,5,3\n4,1,1,2,2\n", [f"Column {n}" for n in range(1, 6)], [1, 2, 3, 4, 5]),
        ("a,b,c\n1,2,3,\n4,5,6,\n", ["a", "b", "c"], [1, 2, 3]),
        ('a,b\n"r1",1,2\n"r2",4,5\n', ["Column 1", "a", "b"], ["r1", 1, 2]),
        ('a b\n"1" 1.5 2\n"2" 4 5\n', ["Column 1", "a", "b"], [1, 1.5, 2]),
        (",a,b\nr1,1,2\nr2,4,5\n", ["Column 1", "a", "b"], ["r1", 1, 2]),
        ("a,a,a (2)\n1,2,3\n4,5,6\n", ["a", "a (3)", "a (2)"], [1, 2, 3]),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", ["land", "2019", "2020"], ["A", 1.5, 2]),
        ("2021,2020,2019\n1.5,2,3\n3,4,5\n", ["2021", "2020", "2019"], [1.5, 2, 3]),
        ("0,1,2\n0.5,0.7,0.1\n0.3,0.2,0.9\n", ["0", "1", "2"], [0.5, 0.7, 0.1]),
        ("body weight\n1,5\n2,25\n", ["body weight"], [1.5]),
        ("land,2020\nA,1.5\nB,3\n", ["land", "2020"], ["A", 1.5]),
        ("Al,2000\nBo,3500\n", ["Column 1", "Column 2"], ["Al", 2000]),
        (
            ",M,,F,\nland,2019,2020,2019,2020\nA,1,2,3,5\nB,3,4,1,1\n",
            ["land", "M - 2019", "M - 2020", "F - 2019", "F - 2020"],
            ["A", 1, 2, 3, 5],
        ),
        ("nm,400.5,401,401.5,402\nA,1,2,3,5\n", ["nm", "400.5", "401", "401.5", "402"], ["A", 1, 2, 3, 5]),
        (
            '18.0   8\t"big car"\n15.5   6\t"old car"\n',
            ["Column 1", "Column 2", "Column 3"],
            [18, 8, "big car"],
        ),
        ("#1,2.5\n#2,3\n", ["Column 1", "Column 2"], ["#1", 2.5]),
        ("x\n1\n2\n", ["x"], [1]),
        ("x,y\n1,5\n2,25\n", ["x", "y"], [1, 5]),
    ],
)
def test_headers(text, names, first):
    frame = read(text).frame
    assert (list(frame.columns), frame.iloc[0].tolist()) == (names, first)


def test_rows_that_are_blank_or_short_are_kept():
    frame = read("name,x,y\nAl,,\nBo,1,2\nCy,3\nDi,4,5\nEd,,\n").frame
    assert frame["name"].tolist() == ["Al", "Bo", "Cy", "Di", "Ed"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,232", "48,0", "1,234"], [0.232, 48, 1.234]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "2.000.000"], [1234.5, 1234, 2e6]),
        (["1 234,5", "1\u00a0234", "1\u202f000"], [1234.5, 1234, 1000]),
        (["1'234.5", "1’000", "'12"], [1234.5, 1000, 12]),
        (["$1,200", "-$3", "US$ 4", "$(5)", "($6)", " $-   "], [1200, -3, 4, -5, -6, 0]),
        (["12,50 €", "3 EUR", "¥7", "8元"], [12.5, 3, 7, 8]),
        (["72%", "0.5 %", "-3%"], [72, 0.5, -3]),
        (["(5)", "-", "7-"], [-5, 0, -7]),
        (["−5", "１２．５", "+3", "1E3"], [-5, 12.5, 3, 1000]),
        (["1.5万", "2亿", "3"], [15_000, 2e8, 3]),
        (["1", "n/a", "?", "--", "-", "#N/A", "NULL", "..", "2"], [1, *[np.nan] * 7, 2]),
        (["5.1 cm", "4cm", "n/a"], [5.1, 4, np.nan]),
        (["1e300", "inf", "1e-300"], [1e300, np.inf, 1e-300]),
    ],
)
def test_number_forms(cells, values):
    table = column(*cells)
    assert_allclose(table.frame["v"], values)
    assert table.cells()["v"].tolist() == cells and not table.notes


@pytest.mark.parametrize(("beside", "expected"), [("0,5", [1.234, 5.678]), ("0.5", [1234, 5678])])
def test_a_doubtful_column_follows_its_file(beside, expected):
    assert column("1,234", "5,678", beside=beside).frame["v"].tolist() == expected


def test_a_true_ambiguity_is_asked_about():
    text = "a;b\n1,234;1\n5,678;2\n"
    with pytest.raises(AmbiguousFile, match=r"“a”, 1,234 could mean 1234 or 1\.234"):
        read(text)
    assert [read(text, decimal=mark).frame["a"][0] for mark in ".,"] == [1234, 1.234]


def test_mixed_units_are_not_taken_for_numbers():
    assert column("5 cm", "2 ft", "7 cm").guesses["v"].role != "feature"


def test_dates_that_lost_their_format():
    table = read("Order date,day,x\n45376,20240325,45376\n45293,20240102,45293\n")
    assert table.features == ["x"]
    assert table.frame.iloc[0, :2].tolist() == [pd.Timestamp(2024, 3, 25)] * 2


def test_a_typo_among_numbers_is_named():
    table = column("110", "12O", "130")
    assert table.features == ["v"]
    assert "“12O” in row 2 (line 3), column “v”" in table.notes[0]


def test_a_rare_blank_in_a_long_column():
    cells = [str(n + 0.5) for n in range(5000)]
    cells[1234] = "n/a"
    assert column(*cells).frame["v"].isna().sum() == 1


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-03-25", "2024-01-02"),
        ("2024/3/25", "2024年1月2日"),
        ("2024/03/25 1:00:00 AM GMT+1", "2024-01-02T00:00Z"),
        ("25/03/2024", "02/01/2024"),
        ("3/25/24", "1/2/24"),
        ("25.03.2024", "2.1.2024"),
        ("25-Mar-24", "2 January 2024"),
        ("March 25th, 2024", "Tue, Jan 2, 2024"),
        ("2024-03-25T02:00:00+02:00", "1/2/2024 12:00 AM"),
    ],
)
def test_dates(cells):
    table = column(*cells)
    assert table.guesses["v"].role == "date"
    assert table.frame["v"].tolist() == [pd.Timestamp(2024, 3, 25), pd.Timestamp(2024, 1, 2)]


@pytest.mark.parametrize("label", ["Total", "合计", "Whole country"])
def test_a_totals_row_is_left_out_but_kept_for_export(label):
    table = read(CLEAN.replace("-4", "4") + f"{label},14.75,146\n")
    assert (len(table.frame), len(table.cells()), list(table.set_aside)) == (4, 5, [4])
    assert "Line 6 is left out" in table.notes[0]


def test_codes_stay_as_typed():
    table = read("code,zip,big,x\nNA,02134,900000000000000011,1\nZA,00501,900000000000000012,2\n")
    assert table.features == ["x"]
    assert table.frame.iloc[0, :3].tolist() == ["NA", "02134", "900000000000000011"]


def test_options_override_the_guesses():
    table = read("1|2\n3|4\n5|6\n".encode("cp1252"), header_row=2, separator="|", encoding="cp1252")
    assert table.frame.to_dict("list") == {"3": [5], "4": [6]}
    assert len(read(CLEAN, header_row=0).frame) == 5


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in cells.items():
                sheet.write_row(place, row)
    return file.getvalue()


def test_a_workbook_opens_at_its_table():
    day = datetime.date(2024, 3, 5)
    rows = {
        f"C{n + 5}": [f"r{n}", x + 0.001, y, day.replace(day=n + 1)]
        for n, (x, y) in enumerate(zip(X, Y, strict=True))
    }
    data = workbook(
        Cover={"A1": ["Read me"], "A2": ["Hello"]},
        Figures={"B2": ["Title"], "C4": ["name", "x", "y", "on"], **rows},
    )
    table = read(data)
    assert (table.found.sheet, table.sheets, table.features) == ("Figures", ("Cover", "Figures"), ["x", "y"])
    assert_allclose(table.frame["x"], np.add(X, 0.001))
    assert table.frame["on"][1] == pd.Timestamp(2024, 3, 2)
    assert read(data, sheet="Cover").frame.columns.tolist() == ["Read me"]


@pytest.mark.parametrize("suffix", ["ods", "parquet"])
def test_other_containers(suffix, tmp_path):
    frame, path = pd.read_csv(io.StringIO(CLEAN)), tmp_path / f"t.{suffix}"
    frame.to_parquet(path) if suffix == "parquet" else frame.to_excel(path, index=False)
    table = core.read_table(path)
    assert table.frame[table.features].to_dict("list") == {"x": X, "y": Y}


def test_parquet_keeps_long_identifiers():
    frame = pd.DataFrame({"id": pd.array([900000000000000011, None, 3], "Int64"), "x": [1.0, 2, 4]})
    assert read(frame.to_parquet()).cells()["id"].tolist() == ["900000000000000011", "", "3"]


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


REFUSED = {
    "empty": b"",
    "file is empty": b",,\n ,\n",
    "header but no rows": b"a,b,c\n\n",
    "a PDF": b"%PDF-1.7 ...",
    "an image": b"\x89PNG\r\n\x1a\n",
    "JSON": b'[{"a": 1}]',
    "not text": bytes(range(256)) * 9,
    "damaged": workbook(A={"A1": ["x"]})[:900],
    "not valid UTF-8": ("x,town\n" + "1,北京\n" * 50).encode()[:-2],
    "not a workbook": zipped("word/document.xml", "hello"),
    "not Parquet": b"PAR1 nothing",
    "password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
    "line 3 is not closed": b'x,name\n1,a\n2,"b\n3,c\n4,d\n',
    "60,001 columns": b"1," * 60_000 + b"1\n",
    "rows or more": b"1\n" * 5_100_000,
    "cells or more": workbook(
        A={f"{column}{row}": [1] for column in ("A", "XFD") for row in range(1, 9000, 90)}
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read_is_named(message):
    with pytest.raises(core.InputError, match=message):
        read(REFUSED[message])


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(core.InputError, match="limit is 200 MB"):
        core.read_table(tmp_path / "big.csv")
    with pytest.raises(core.InputError, match="Cannot read"):
        core.read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 10_000)
    for data in (zipped("xl/x.xml", " " * 20_000), pd.DataFrame({"a": ["x" * 99] * 999}).to_parquet()):
        with pytest.raises(core.InputError, match="unpacks to"):
            read(data)


def test_quotes_below_a_quoted_header_are_still_heeded():
    header, rows = '"name","x","y"\n', "".join(f"P{row},{row % 7}.5,{row % 5}\n" for row in range(90_000))
    assert len(read(header + rows).frame) == 90_000
    assert read(header + rows + '"two\nlines",1,2\n' + rows).frame["name"][90_000] == "two\nlines"
    with pytest.raises(core.InputError, match="quotation mark"):
        read(header + 'A,1,2\n"B,3,4\nC,5,6\nD,7,8\n')


def test_a_wide_table_may_hold_words_alone():
    names = [f"rs{place}" for place in range(250)]
    genotypes = [[("AA", "AB", "BB")[(row + place) % 3] for place in range(250)] for row in range(12)]
    table = read("\n".join(map(",".join, [names, *genotypes])))
    assert table.frame.columns.tolist() == names and table.frame.to_numpy().tolist() == genotypes


@pytest.mark.parametrize("line", ["Lee, Jr,3.5,25", "Lee,1,200.5,25", "Lee,3,5,25"])
def test_a_line_that_a_stray_comma_has_shifted_is_left_out_and_named(line):
    table = read(CLEAN.replace("Cy", f"{line}\nCy"))
    assert (table.frame["x"].tolist(), table.frame["y"].tolist()) == (X, Y)
    assert "Line 4 is left out because it has more cells than the header" in table.notes[0]


def test_thousands_without_quotation_marks_are_refused_and_not_taken_for_row_names():
    with pytest.raises(core.InputError, match=r"Line 3 .* the comma in 54,000"):
        read("name,pay,y\nAnn,21,500,1.5\nBob,54,000,2.5\nCy,98,250,4\n")


def test_one_column_with_commas_or_tildes_in_it_stays_one():
    assert read('"x"\n"1,5"\n"2,25"\n"4,5"\n').frame["x"].tolist() == [1.5, 2.25, 4.5]
    assert read("age\n18~29\n30~39\n18~29\n40~49\n").frame.columns.tolist() == ["age"]


@pytest.mark.parametrize("form", ["{} år", "{} stars", "{}/10", "{} ± 0.2", "ca. {}"])
def test_what_stands_beside_every_number_is_dropped(form):
    values = [1.5, 3, 7.25, 2, 9, 4.5, 6, 8]
    assert column(*map(form.format, values)).frame["v"].tolist() == values


@pytest.mark.parametrize("form", ["{} May", "{} pm", '="00{}"'])
def test_days_hours_and_codes_are_no_amounts(form):
    assert "v" not in column(*map(form.format, [1, 3, 7, 2, 9, 4, 6, 8])).features


def test_degrees_with_their_side_of_the_globe():
    table = column("33°52'S", "151°12′36″E", '"10° 30\' 0"" W"', "52.5° N", "0,25°S", "NA")
    assert_allclose(table.frame["v"], [-33 - 52 / 60, 151.21, -10.5, 52.5, -0.25, np.nan])


@pytest.mark.parametrize("form", ["({}.5, 13.4)", "POINT (-13.4 {}.5)"])
def test_a_place_in_one_cell_is_refused_with_the_cause(form):
    with pytest.raises(core.InputError, match="give each a column"):
        core.run(column(*map(form.format, range(40, 60))))


def test_answers_with_numbers_in_them_are_not_cut_at_their_spaces():
    rows = (
        f"{10 * age} to {10 * age + 9} years,{age % 3 * 100} - {age % 3 * 100 + 99} euros\n"
        for age in range(1, 9)
    )
    assert read("age,spend\n" + "".join(rows)).frame.columns.tolist() == ["age", "spend"]


@pytest.mark.parametrize("form", ["{}.-", "{},-", "CHF {}.–", "€ {},--"])
def test_a_price_with_no_cents_is_not_negative(form):
    assert column(*map(form.format, [25, 140, 7])).frame["v"].tolist() == [25, 140, 7]


@pytest.mark.parametrize("is_numbered", [False, True])
def test_a_forms_unused_rows_are_no_cluster_of_zeros(is_numbered):
    rows = [[f"Item {n}", n * n % 7 + 1, 2.5 * n, 2.5 * n * (n * n % 7 + 1)] for n in range(1, 13)]
    rows += [[None, None, None, 0]] * 9
    rows = [[n, *row] for n, row in enumerate(rows, 1)] if is_numbered else rows
    table = read(sheet([["No", "item", "count", "price", "cost"][-len(rows[0]) :], *rows]))
    assert len(table.frame) == 12 and "only zeros" in table.notes[0]
    assert len(read(CLEAN + "Ed,0,0\nFlo,,0\nGus,,0\n").frame) == 7


def test_a_shorter_table_beside_the_first_gives_it_no_features():
    rows = [[f"P{n}", n * n % 17 + 0.5, n % 5 + 0.25] for n in range(30)]
    for n, row in enumerate(rows[:20]):
        row += [None, f"Target {n}", 1.5 * n]
    assert read(sheet([["name", "x", "y", None, "target", "level"], *rows])).features == ["x", "y"]


def test_a_mean_with_its_deviation_is_no_row():
    assert read(CLEAN + "Mean ± SD,1.69 ± 4.51,36.5 ± 14.1\n").frame["x"].tolist() == X
