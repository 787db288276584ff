"""Random tables in random forms come back equal, and random damage never gives a traceback."""

import contextlib
import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from core import InputError
from core.prepare.fitting import prepare
from core.prepare.options import Preparation
from core.tables.reading import read_bytes

WORDS = ["Île-de-France", "São Tomé", "Genève", "Köln, Süd", "Côte d'Azur", "Québec"]


def written(value, style, decimal):
    if np.isnan(value):
        return {"plain": "", "grouped": "n/a", "money": "NA", "percent": "?"}[style]
    digits = f"{abs(value):.2f}" if style in ("plain", "percent") else f"{abs(value):,.2f}"
    digits = digits.translate(str.maketrans(",.", ".,")) if decimal == "," else digits
    if style == "money":
        return f"({digits} €)".replace(" €)", ") €") if value < 0 else f"{digits} €"
    return "-" * int(value < 0) + digits + "%" * (style == "percent")


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(4, 40),
    styles=st.lists(st.sampled_from(["plain", "grouped", "money", "percent"]), min_size=2, max_size=6),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    extras=st.sets(
        st.sampled_from(["title", "footnote", "gaps", "trailing", "padded", "quoted", "no header"])
    ),
)
def test_a_table_in_any_form_reads_back_equal(
    seed, rows, styles, separator, decimal, line_end, encoding, extras
):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(rows, len(styles))) * 10.0 ** rng.integers(0, 7, len(styles))).round(2)
    values[rng.integers(1, rows), 0] = np.nan
    names = [f"{WORDS[row % len(WORDS)]} {chr(65 + row % 26)}{'x' * (row // 26)}" for row in range(rows)]
    lines = [
        [name, *map(written, row, styles, [decimal] * 6)] for name, row in zip(names, values, strict=True)
    ]
    if "gaps" in extras:
        lines.insert(2, [""] * len(lines[0]))
    if "no header" not in extras:
        lines.insert(0, ["place", *(f"size {letter}" for letter, _ in zip("abcdef", styles, strict=False))])
    lines = [
        [f" {cell} " if "padded" in extras else cell for cell in line] + [""] * ("trailing" in extras)
        for line in lines
    ]
    lines = (
        [["Regional figures"], []] * ("title" in extras)
        + lines
        + [[], ["Source: survey"]] * ("footnote" in extras)
    )
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if "quoted" in extras else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(lines)

    table = read_bytes(text.getvalue().encode(encoding), "t.csv")

    assert table.frame.iloc[:, 0].tolist() == names
    assert_allclose(table.frame[table.features], values)


PIECES = [
    *',;\t| \n\n\r"-()$%.',
    "1",
    "23",
    "4.5",
    "1,234",
    "1e999",
    "a",
    "NA",
    "Total",
    "2020",
    "2021",
    "1/2/2020",
    "万",
    "\0",
    "9" * 30,
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text(max_size=40))
def test_any_text_is_read_or_refused_in_words(text):
    with contextlib.suppress(InputError):
        table = read_bytes(text.encode(), "t.csv")
        assert len(table.cells()) == len(table.frame) + len(table.set_aside)
        assert np.isfinite(prepare(table, Preparation()).X).all()
