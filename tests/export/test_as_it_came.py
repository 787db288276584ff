"""What goes out is what came in: types, formats, separators and decimal marks."""

import csv
import datetime
import io

import openpyxl
import pytest

import core
from core.export.labelled import labelled_csv
from core.export.workbook import workbook_bytes

from ..tables.files import libreoffice, lines, read, sheet

GERMAN = """\
Name;Tag;Anteil;Preis;Dauer;Genau;Blei
A;25.03.2024;30,5%;1.250,50 €;2:35:12;0,30000000000000004;<0,5
B;02.01.2024;7%;980,00 €;26:00:00;1,5;1,2
C;13.02.2024;12%;15,25 €;0:40:00;2,25;3,4
D;14.02.2024;55%;2.100,00 €;1:10:30;4;2,2
Summe;;;4.345,75 €;;;
"""
FORMATS = {1: "d mmm yyyy", 2: "0.0%", 3: '"£"#,##0.00', 4: "[h]:mm", 5: "00000"}
STORED = [
    (f"r{n}", datetime.datetime(2024, 3, n), n * n / 100, 1250.5 / n, n * 0.75, 500 + n**3)
    for n in range(1, 6)
]


def result_of(data, **options):
    return core.run(read(data, **options), core.Settings(k=2))


def rows_sheet(data):
    return openpyxl.load_workbook(io.BytesIO(workbook_bytes(result_of(data))))["Rows"]


def test_text_becomes_numbers_and_dates_that_show_as_typed():
    page = rows_sheet(GERMAN)
    assert [(cell.value, cell.number_format) for cell in page[2][1:7]] == [
        (datetime.datetime(2024, 3, 25), "yyyy-mm-dd"),
        (0.305, "0.0%"),
        (1250.5, '#,##0.00" €"'),
        (datetime.timedelta(hours=2, minutes=35, seconds=12), "[h]:mm:ss"),
        (0.30000000000000004, "General"),
        ("<0,5", "General"),
    ]
    assert (page["C3"].value, page["D6"].value, page["G3"].value) == (0.07, 4345.75, 1.2)


def test_a_workbooks_cells_keep_their_values_and_formats():
    row = rows_sheet(sheet([("a", "on", "share", "cost", "took", "zip"), *STORED], FORMATS))[3]
    assert [cell.value for cell in row[:6]] == [*STORED[1][:4], datetime.timedelta(days=1.5), 508]
    assert {place: row[place].number_format for place in FORMATS} == FORMATS


def test_codes_go_out_as_they_came():
    rows = [(f"0{n}1", 900000000000000011 + n, 20 + n if n % 4 else -999, n * n) for n in range(9)]
    page = rows_sheet(lines(("zip", "account", "age", "x"), *rows))
    assert [cell.value for cell in page[2][:3]] == ["001", "900000000000000011", -999]


@pytest.mark.parametrize(("separator", "decimal"), [";,", ";.", "\t,", ",.", "|.", ",,"])
def test_a_csv_keeps_its_separator_and_decimal_mark(separator, decimal):
    typed = [["name", "x", "y"], *([f"r{n}", f"{n * n}{decimal}5", f"{n % 3}{decimal}25"] for n in range(7))]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(typed)
    result = result_of(file.getvalue())
    rows = list(csv.reader(io.StringIO(labelled_csv(result).decode("utf-8-sig")), delimiter=separator))
    assert [row[:3] for row in rows] == typed
    distance = core.labelled_table(result)["distance_to_centre"][0]
    assert rows[1][5] == str(distance).replace(".", decimal)


def test_libreoffice_shows_the_workbook_as_it_was_typed(tmp_path):
    (path := tmp_path / "out.xlsx").write_bytes(workbook_bytes(result_of(GERMAN)))
    # As shown, with text in quotes: so what has none is a number or a date.
    (saved,) = libreoffice(tmp_path, "csv:Text - txt - csv (StarCalc):59,34,76,1,,1033,true,true,true", path)
    assert saved.read_text().splitlines()[1].startswith('"A";2024-03-25;30.5%;1,250.50 €;2:35:12;0.3;"<0,5";')


def test_a_german_libreoffice_takes_the_csvs_numbers_for_numbers(tmp_path):
    result = result_of(GERMAN)
    (path := tmp_path / "out.csv").write_bytes(labelled_csv(result))
    (saved,) = libreoffice(
        tmp_path, "xlsx", path, reading="Text - txt - csv (StarCalc):59,34,76,1,,1031,false,true"
    )
    row = [cell.value for cell in openpyxl.load_workbook(saved).active[2]]
    assert row[:4] == ["A", datetime.datetime(2024, 3, 25), 0.305, 1250.5]
    assert row[9] == pytest.approx(core.labelled_table(result)["distance_to_centre"][0])
