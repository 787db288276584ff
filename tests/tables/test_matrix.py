import io
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import core
from core.errors import AmbiguousFile
from core.tables import matrix
from core.tables.reading import read_bytes
from core.tables.table import ReadOptions

NAMES = ["Oslo", "Rome", "Bern", "Riga"]
D = np.array([[0, 7, 4.5, 2], [7, 0, 3, 8], [4.5, 3, 0, 6], [2, 8, 6, 0]])
SHAPES = {
    "full": lambda i, j: True,
    "lower": lambda i, j: j <= i,
    "upper": lambda i, j: j >= i,
    "strictly lower": lambda i, j: j < i,
    "strictly upper": lambda i, j: j > i,
    "no diagonal": lambda i, j: j != i,
}


def read(text, **options):
    return read_bytes(text.encode(), "m.csv", ReadOptions(**options))


def contents(table):
    assert table.is_matrix
    return table.frame.iloc[:, 0].tolist(), table.frame.iloc[:, 1:].to_numpy()


def written(values, names, shape, separator, header, named):
    lines = [[""] * named + names] * header
    for i, row in enumerate(values):
        lines.append([names[i]] * named + [f"{v:g}" * SHAPES[shape](i, j) for j, v in enumerate(row)])
    return "\n".join(separator.join(line) for line in lines)


@pytest.mark.parametrize(("shape", "separator"), list(product(SHAPES, [",", ";", "\t", " "])))
def test_every_layout_is_recognised(shape, separator):
    for header, named in product((False, True), repeat=2):
        if (shape, separator) != ("no diagonal", " "):  # spaces cannot show where the gap is
            names, values = contents(read(written(D, NAMES, shape, separator, header, named)))
            assert names == (NAMES if header or named else ["Item 1", "Item 2", "Item 3", "Item 4"])
            assert_allclose(values, D)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("     Oslo Rome Bern\nRome  7.0\nBern  4.5  3.0\nRiga  2.0  8.0  6.0\n", NAMES),  # R prints this
        ("  1 2 3\n2 7\n3 4.5 3\n4 2 8 6\n", list("1234")),
        (",Rome,Bern,Riga\nOslo,7,4.5,2\nRome,,3,8\nBern,,,6\n", NAMES),
        (",0,1,2,3\n0,0,7,4.5,2\n1,7,0,3,8\n2,4.5,3,0,6\n3,2,8,6,0\n", list("0123")),  # pandas
        (
            '"Oslo" "Rome" "Bern" "Riga"\n"Oslo" 0 7 4.5 2\n"Rome" 7 0 3 8\n"Bern" 4.5 3 0 6\n"Riga" 2 8 6 0',
            NAMES,
        ),
        ("4\nOslo\nRome 7\nBern 4.5 3\nRiga 2 8 6\n", NAMES),  # PHYLIP
        (
            "Roads\n\nCity;Oslo;Rome;Bern;Riga\nOslo;-\nRome;7;-\nBern;4,5;3;-\nRiga;2;8;6;-\nBy: us",
            NAMES,
        ),
        ("Oslo\t0\nRome\t7\t0\nBern\t4,5\t3\t0\nRiga\t2\t8\t6\t0\r\n\r\n", NAMES),
        ("0\n7 0\n4,5 3 0\n2 8 6 0", ["Item 1", "Item 2", "Item 3", "Item 4"]),
        (
            "New York  0\nRome      7  0\nSan José  4.5  3  0\n北京  2  8  6  0",
            ["New York", "Rome", "San José", "北京"],
        ),
        ("x,Riga,Oslo,Bern,Rome\nOslo,2,0,4.5,7\nRome,8,7,3,0\nBern,6,4.5,0,3\nRiga,0,2,6,8", NAMES),
        (",Oslo,Rome,Bern,Riga\nOslo,0,0,0,0\nRome,7,0,0,0\nBern,4.5,3,0,0\nRiga,2,8,6,0", NAMES),
        (",OS,RO,BE,RI\nOslo,0,7,4.5,2\nRome,7,0,3,8\nBern,4.5,3,0,6\nRiga,2,8,6,0", NAMES),
        (",101,205,33,7\n101,0,7,4.5,2\n205,7,0,3,8\n33,4.5,3,0,6\n7,2,8,6,0", ["101", "205", "33", "7"]),
        (",US,NA,ZA,X\nUS,0,7,4.5,2\nNA,7,0,3,8\nZA,4.5,3,0,6\nX,2,8,6,0", ["US", "NA", "ZA", "X"]),
        ("A,0\nA,7,0\nName,4.5,3,0\nB,2,8,6,0", ["A", "A (2)", "Name", "B"]),
    ],
)
def test_matrices_as_people_save_them(text, names):
    for options in ({}, {"matrix": "yes"}):
        found, values = contents(read(text, **options))
        assert found == names
        assert_allclose(values, D)


def test_values_that_happen_to_count_are_not_names():
    names, values = contents(read("a\tb\tc\n2\t\t\n3\t62\t", matrix="yes"))
    assert (names, values[2].tolist()) == (["a", "b", "c"], [3, 62, 0])


def test_a_workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 2, NAMES)
        for row, name in enumerate(NAMES):
            sheet.write_row(2 + row, 1, [name, *D[row, : row + 1]])
    names, values = contents(read_bytes(file.getvalue(), "m.xlsx"))
    assert names == NAMES
    assert_allclose(values, D)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(D, NAMES, NAMES),
        pd.DataFrame(D, NAMES, NAMES).rename_axis("city"),
        pd.DataFrame(D, NAMES, NAMES).reset_index(names="city"),
        pd.DataFrame(D, columns=NAMES),
        pd.DataFrame(np.where(np.tri(4), D, np.nan), NAMES, NAMES),
    ],
)
def test_parquet(frame):
    names, values = contents(read_bytes(frame.to_parquet(), "m"))
    assert names == NAMES and (values == D).all()
    assert not read_bytes(frame.to_parquet(), "m", ReadOptions(matrix="no")).is_matrix


def test_a_square_parquet_table_stays_a_table():
    frame = pd.DataFrame(np.random.default_rng(0).random((4, 4)), NAMES, list("abcd"))
    assert read_bytes(frame.to_parquet(), "m").features == list("abcd")
    with pytest.raises(core.InputError, match="matrix"):
        read_bytes(pd.concat([frame] * 3000).to_parquet(), "m", ReadOptions(matrix="distance"))


def test_similarities_become_distances_and_download_as_given():
    text = ",a,b,c\na,1\nb,0.8,1\nc,-0.9,0.1,1"
    table = read(text)
    assert_allclose(contents(table)[1][2], [1.9, 0.9, 0])
    assert "1 − s" in table.notes[0]
    assert table.cells().iloc[2].tolist() == ["c", "-0.9", "0.1", "1"]
    assert_allclose(contents(read(text, matrix="unsigned"))[1][2], [0.1, 0.9, 0])
    assert_allclose(contents(read("100\n80 100\n5 30 100"))[1][2], [95, 70, 0])


def test_with_no_diagonal_small_values_are_asked_about():
    text = "a\nb 0.9\nc 0.2 0.3\nd 0.1 0.4 0.8"
    with pytest.raises(AmbiguousFile, match="distances or similarities") as asked:
        read(text)
    assert list(asked.value.choices) == ["distance", "similarity", "no"]
    assert contents(read(text, matrix="distance"))[1][0, 1] == 0.9
    assert contents(read(text, matrix="similarity"))[1][0, 1] == pytest.approx(0.1)


def test_halves_that_disagree_are_named_and_can_be_averaged():
    text = ",a,b,c\na,0,5,2\nb,9,0,3\nc,2,3,0"
    with pytest.raises(AmbiguousFile, match="5 from “a” to “b”, but 9"):
        read(text)
    averaged = read(text, matrix="averaged")
    assert contents(averaged)[1][0, 1] == 7 and "averaged" in averaged.notes[0]
    assert not read(text, matrix="no").is_matrix


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",a,b,c\na,0,1,2\nb,1,0,\nc,2,3,0", "Line 3 of the matrix has 2 values, and should have 3"),
        (",a,b,c\na,0,1,2\nb,1,0,3O\nc,2,3,0", "“3O” on line 3"),
        (",a,b,c\na,0,-1,2\nb,-1,0,3\nc,2,3,0", "cannot be negative"),
        (",a,b,c\na,1,0.5,2\nb,0.5,1,0.3\nc,2,0.3,1", "cannot exceed"),
        ("0\n1 0\n2 inf 0", "“inf” on line 3"),
        ("0\n1e300 0\n2 3 0", "too extreme"),
        (",a,b,c\na,4,1,2\nb,1,9,3\nc,2,3,5", "diagonal holds 4 for “a”"),
        ("x,y\n1,2\n3,4\n5,6\n7,8\n9,1\n2,3\n4,4", "no matrix"),
        ("0", "at least two"),
        ("0,1\n" * 6_000, "at most 3,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_flaw_is_named(text, cause):
    with pytest.raises(core.InputError, match=cause):
        read(text, matrix="yes")


def test_a_flaw_in_a_plain_matrix_is_not_clustered_as_a_table(monkeypatch):
    with pytest.raises(AmbiguousFile, match=r"looks like a matrix.*Line 3"):
        read(",a,b,c\na,0,1,2\nb,1,0,\nc,2,3,0")
    monkeypatch.setattr(matrix, "MOST_THINGS", 3)
    with pytest.raises(core.InputError, match="at most 3 things"):
        read(written(D, NAMES, "full", ",", True, True))


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y,z\na,1,2,3\nb,4,5,6\nc,7,8,10",
        "x,y\n0,1\n1,0",
        "x,y,z\n1,0,0\n0,1,0\n0,0,1",
        "x\n1\n2\n3",
        "cohort,m0,m1,m2,m3\nJan,100,60,50,40\nFeb,100,65,45,\nMar,100,55,,\nApr,100,,,",
        "truth,cat,dog,fox\ncat,50,3,1\ndog,7,40,2\nfox,0,9,33",
        "x,y,z\n1,2,3\n4,5,\n6,,",
    ],
)
def test_ordinary_tables_stay_tables(text):
    assert not read(text).is_matrix


@given(
    st.integers(0, 10_000), st.integers(4, 14), st.sampled_from(list(SHAPES)), st.booleans(), st.booleans()
)
def test_any_matrix_comes_back(seed, size, shape, header, named):
    values = np.triu(np.random.default_rng(seed).integers(8, 4_000, (size, size)) / 4, 1)
    values += values.T
    text = written(values, [f"n{place}" for place in range(size)], shape, "\t", header, named)
    assert_allclose(contents(read(text, matrix="yes"))[1], values)


CELLS = [
    "0",
    "0",
    "0",
    "1",
    "1",
    "2",
    "0.5",
    "0,5",
    "1,234",
    "-1",
    "",
    "",
    "-",
    "a",
    "b",
    "c",
    "1e308",
    "-1e308",
    "inf",
    '"',
]


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.sampled_from([*CELLS, None])), max_size=12),
    st.sampled_from(list(SHAPES)),
    st.sampled_from([",", "\t", " ", ";"]),
    st.sampled_from([None, *matrix.MATRIX_KINDS]),
    st.tuples(st.booleans(), st.booleans(), st.integers(1, 4)),
)
@example([], "full", ",", "similarity", (True, True, 2))
def test_fuzz_gives_a_sound_matrix_or_a_message(damage, shape, separator, kind, layout):
    header, named, size = layout
    text = written(D[:size, :size], list("abcd")[:size], shape, "|", header, named)
    lines = [line.split("|") for line in text.split("\n")]
    for row, column, cell in damage:
        lines[row % len(lines)][column : column + 1] = [] if cell is None else [cell]
    with suppress(core.InputError):
        table = read("\n".join(map(separator.join, lines)), matrix=kind)
        assert table.is_matrix or kind in (None, "no")
        if table.is_matrix:
            names, values = contents(table)
            assert values.shape == (len(set(names)),) * 2 and len(table.cells()) == len(names)
            assert np.isfinite(values).all() and values.min() == 0 == values.trace()
            assert (values == values.T).all()
