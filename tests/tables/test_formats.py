import bz2
import datetime
import decimal
import gzip
import io
import lzma
import struct
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.export.xlsx import Sheet, xlsx_bytes
from core.tables import limits
from core.tables.formats import archives

from .files import libreoffice, lines, read, sheet

ROWS = [("shop", "visits", "spend"), ("Ash", 12, 30.5), ("Birch", 14, 28.125), ("Cedar", 51, 93.0)]
CSV = lines(*ROWS).encode()
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def excel_2003():
    def cell(value):
        return (
            f'<Cell><Data ss:Type="{"String" if isinstance(value, str) else "Number"}">{value}</Data></Cell>'
        )

    rows = "".join(f"<Row>{''.join(map(cell, row))}</Row>" for row in ROWS)
    return (
        f'<?xml version="1.0"?><Workbook xmlns:ss="s"><Worksheet><Table>{rows}</Table></Worksheet></Workbook>'
    )


ARFF = "% a\n@RELATION s\n@attribute shop string\n@attribute 'visits' integer\n@attribute spend real\n@data\n"
SAME = {
    "gzip": gzip.compress(CSV),
    "bzip2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "zip": zipped(
        {"d/": "", "d/t.csv": CSV, "README.txt": "hi", "__MACOSX/._t.csv": "x", "Metadata_t.csv": "a,b"}
    ),
    "zipped workbook": zipped({"t.xlsx": sheet(ROWS)}),
    "html": "<html><table><tr><td>Menu</table>" + FRAME.to_html(index=False),
    "html in UTF-16": FRAME.to_html(index=False).encode("utf-16"),
    "Excel's XML": excel_2003(),
    "arff": ARFF + "'Ash', 12, 30.5\n% b\nBirch,14,28.125\n{0 Cedar, 1 51, 2 93}\n",
    "cells with no addresses": xlsx_bytes({"S": Sheet(FRAME)}),
    "a shaded header": sheet(
        ROWS,
        finish=lambda page, book: [
            page.write_blank(0, n, None, style)
            for style in [book.add_format({"bg_color": "red"})]
            for n in range(3, 16_384)
        ],
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_every_container_gives_the_same_table(form):
    pd.testing.assert_frame_equal(read(SAME[form]).frame, read(CSV).frame)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Name;Größe\nAnna;1\nBen;2\n"),
        ("cp1252", "item;note;price\na;£ or €;1\nb;£;2\n"),
        ("cp1252", "site;PM (µg/m³);Area m²;Cost £m\na;1;2;3\nb;4;5;7\n"),
        ("cp1250", "Miasto;Ludność\nŁódź;1\nGdańsk;2\n"),
        ("cp1251", "Город;Население\nМосква;1\nКазань;2\n"),
        ("cp1254", "Şehir;Nüfus\nİstanbul;1\nMuğla;2\nEskişehir;3\n"),
        ("big5", "縣市;人口\n臺北市;1\n高雄市;2\n"),
        ("cp932", "都道府県;人口\n北海道;1\n東京都;2\n"),
        ("cp949", "지역;인구\n서울;1\n부산;2\n"),
        ("utf-16-be", "name;x\nAnna;1\nBen;2\n"),
    ],
)
def test_encodings(encoding, text):
    pd.testing.assert_frame_equal(read(text.encode(encoding)).frame, read(text).frame)


def test_archives_that_cannot_be_read(monkeypatch):
    with pytest.raises(core.InputError, match=r"2 tables \(a.csv, b.csv\)"):
        read(zipped({"a.csv": CSV, "b.csv": CSV}))
    with pytest.raises(core.InputError, match="damaged"):
        read(gzip.compress(CSV)[:-12])
    monkeypatch.setattr(archives, "MOST_BYTES", 1000)
    for data in (gzip.compress(CSV * 100), zipped({"t.csv": CSV * 100})):
        with pytest.raises(core.InputError, match="unpacks to"):
            read(data)


@pytest.mark.parametrize("place", ["XFD1048576", "ALL60000", "B900000"])
def test_a_stray_far_cell_is_named_and_costs_nothing(place):
    data = sheet(ROWS, finish=lambda page, _: page.write(place, 1))
    tracemalloc.start()
    table, (_, peak) = read(data), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert table.frame.shape == (3, 3) and place in table.notes[0] and peak < 2e7


def test_hidden_rows_and_formulas_with_no_value_are_mentioned():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [*ROWS, ("Dale", 9, "=B5*2")]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(file)
    notes = " ".join(read(file.getvalue()).notes)
    assert "1 formula was saved with no value, starting at C5" in notes
    assert "1 row is hidden in the sheet, starting at line 3" in notes


def test_the_other_spreadsheet_formats_keep_types_merges_and_hidden_rows(tmp_path):
    def finish(page, book):
        page.merge_range("A2:A3", "North")
        page.set_row(3, None, None, {"hidden": True})

    rows = [
        (land, 0.07 * n, 1250.5 * n, datetime.date(2024, 3, n), datetime.timedelta(hours=11 * n))
        for n, land in enumerate("NNSW", 1)
    ]
    data = sheet(
        [("land", "share", "cost", "on", "took"), *rows],
        {1: "0%", 2: "[$€-407] #,##0.00", 4: "[h]:mm"},
        finish,
    )
    (path := tmp_path / "t.xlsx").write_bytes(data)
    assert read(data).frame["share"].tolist() == pytest.approx([7, 14, 21, 28])
    for target in ("xls", "ods"):
        table = core.read_table(libreoffice(tmp_path, target, path)[0])
        pd.testing.assert_frame_equal(table.frame, read(data).frame)
        assert table.notes == read(data).notes and "hidden" in table.notes[-1]


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_labels_and_declared_missing_values(suffix, tmp_path):
    answers = {f"q{n}": [1, 2, 3, 3, 2, 1][n:] + [2] * n for n in range(2)}
    frame = pd.DataFrame({"kind": [1, 2, 1, 2, 2, 1], "age": [30, 41, 0, 25, 62, 37], **answers})
    labels = {"kind": {1: "Car", 2: "Van"}} | {name: {1: "No", 2: "Maybe", 3: "Yes"} for name in answers}
    options = {"variable_value_labels": labels, "column_labels": {"age": "Age in years"}}
    if suffix == "sav":
        pyreadstat.write_sav(frame, tmp_path / "t", missing_ranges={"age": [0]}, **options)
    else:
        pyreadstat.write_dta(frame.replace({"age": {0: np.nan}}), tmp_path / "t", **options)
    table = core.read_table(tmp_path / "t")
    assert table.frame["kind"][:2].tolist() == ["Car", "Van"] and table.features == ["age", "q0", "q1"]
    assert np.isnan(table.frame["age"][2]) and table.origin.descriptions == {"age": "Age in years"}


def test_arff_categories_that_are_numbers_stay_categories():
    table = read("@relation r\n@attribute a numeric\n@attribute b {1,2}\n@data\n1.5,2\n?,1\n3,2\n")
    assert table.features == ["a"] and np.isnan(table.frame["a"][1])


def test_parquets_odd_columns():
    frame = pd.DataFrame(
        {
            "bytes": [b"\xff\x00", b"ab", None],
            "price": [decimal.Decimal("1.10"), decimal.Decimal("2.35"), None],
            "month": pd.period_range("2024-01", periods=3, freq="M"),
            "took": pd.to_timedelta([30, 90, 150], "s"),
            "tags": [[1], [2, 3], []],
            "at": pd.date_range("2024-03-01 09:00", periods=3, tz="Europe/Paris"),
        }
    )
    table = read(frame.to_parquet())
    assert table.features == ["price", "took"]
    assert table.frame.iloc[1].tolist() == [
        "6162",
        2.35,
        pd.Timestamp(2024, 2, 1),
        1.5,
        "[2, 3]",
        pd.Timestamp(2024, 3, 2, 9),
    ]


# Each gives a cell's stored value, its number format, and the text that a spreadsheet would save.
KINDS = {
    "number": lambda n: (n / 1000, "General", f"{n / 1000}"),
    "percent": lambda n: (n / 10_000, "0.00%", f"{n / 100:.2f}%"),
    "money": lambda n: (n / 4, '"$"#,##0.00', f'"${n / 4:,.2f}"'),
    "duration": lambda n: (n / 1440, "[h]:mm:ss", f"{n // 60}:{n % 60:02}:00"),
    "date": lambda n: (40_000 + n, "yyyy-mm-dd", str(datetime.date(2009, 7, 6) + datetime.timedelta(n))),
    "word": lambda n: ("abc"[n % 3], "General", "abc"[n % 3]),
}


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.lists(st.sampled_from(list(KINDS)), max_size=4), st.booleans())
def test_the_same_rows_as_csv_and_as_a_workbook_give_the_same_table_and_labels(seed, kinds, titled):
    rng, kinds = np.random.default_rng(seed), ["percent", "number", *kinds]
    cells = [[KINDS[kind](int(rng.integers(1, 9000))) for kind in kinds] for _ in range(14)]
    cells[3][1] = (None, None, None)
    top = [("Report",), ()] if titled else []
    header = [f"{kind} {letter}" for kind, letter in zip(kinds, "abcdef", strict=False)]
    stored, typed = ([*top, header, *([cell[part] for cell in row] for row in cells)] for part in (0, 2))
    tables = read(sheet(stored, {place: cell[1] for place, cell in enumerate(cells[0])})), read(lines(*typed))
    pd.testing.assert_frame_equal(tables[0].frame, tables[1].frame, check_exact=True)
    assert tables[0].guesses == tables[1].guesses
    assert np.array_equal(*(core.run(table, core.Settings(k=3)).labels for table in tables))


def test_a_sheet_past_a_limit_does_not_give_way_to_the_next():
    def finish(page, book):
        for row in range(40):
            page.write(1_048_575 - row, 16_383, 1)
        for row in range(8):
            (book.get_worksheet_by_name("Rates") or book.add_worksheet("Rates")).write_row(
                row, 0, [row, 0.5 * row]
            )

    data = sheet(ROWS, finish=finish)
    with pytest.raises(core.InputError, match="as far as XFD1048576"):
        read(data)
    assert read(data, sheet="Rates").found.sheet == "Rates"


def xlsb(cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    rows, columns, _ = zip(*cells, strict=True)
    page = record(129) + record(148, struct.pack("<4I", 0, max(rows), 0, max(columns))) + record(145)
    for row, column, value in cells:
        page += record(0, struct.pack("<I13x", row)) + record(5, struct.pack("<I4xd", column, value))
    link = '<Relationship Id="rId1" Type="worksheet" Target="worksheets/sheet1.bin"/>'
    return zipped(
        {
            "xl/workbook.bin": record(156, bytes(8) + text("rId1") + text("S")) + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{link}</Relationships>",
            "xl/worksheets/sheet1.bin": page + record(146),
        }
    )


def test_a_far_cell_of_a_binary_workbook_is_refused_before_its_rectangle_is_made():
    cells = [(0, 0, 1.5), (0, 1, 7.25), (1, 0, 2.5), (1, 1, 3.5)]
    assert read(xlsb(cells)).frame.to_numpy().tolist() == [[1.5, 7.25], [2.5, 3.5]]
    with pytest.raises(core.InputError, match="limit"):
        read(xlsb([*cells, (1_048_575, 16_383, 1)]))


def test_a_text_document_is_no_spreadsheet():
    with pytest.raises(core.InputError, match="not a table"):
        read(zipped({"content.xml": "<document/>"}))


def test_the_header_does_not_count_against_the_limit_on_cells(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 9)
    assert read(CSV).frame.size == 9
    with pytest.raises(core.InputError, match="limit is 9"):
        read(lines(*ROWS, *ROWS[1:] * 50))
