"""A grid's lines, seen as numbers, words and blanks."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np
import pyarrow.compute as pc

from ...arrays import Bools, Ints
from ..grid import Cells
from ..values.numbers import is_blank, is_number, matches, tidy_cell

NOTE = re.compile(
    r"(?i)^(?:[*#†©]|\(\d+ rows?|(?:notes?|sources?|quelle|anmerkung(?:en)?|fuente|fonte|"
    r"notas?|bron|źródło|zdroj|"
    r"источник|примечание|kaynak|data from|last updated|generated|exported|printed|end of|"
    r"(?:total |number of )?(?:rows|records)|page \d)\b|注|备注|说明|数据来源|资料来源|出典|資料|출처|자료)"
)
_HEADER_LINES = 3
_PLAIN = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)(?:\*+| [a-z]| ?\([a-z]\)| ?\[\w+\])?")  # 2024 (p) is a year
_COLON = re.compile(r":(?: |$|[^\x00-\x7f])")
_STARTS_AS_A_NUMBER = r"^\s*(?:[A-Z]{1,3} ?\p{Sc}|[A-Z]{3} )?[^\pL0-9]*[0-9]"


@dataclass(frozen=True)
class Line:
    number: int
    """The grid's row."""
    cells: list[str]
    """Tidied, so "" where empty."""
    length: int
    """How many cells the line itself had."""
    kinds: str
    """A letter a cell: n for a number, t for text or a date, and a space for a blank."""

    @cached_property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def first(self) -> str:
        return next(filter(None, self.cells), "")

    @property
    def reads_as_a_note(self) -> bool:
        return bool(NOTE.search(self.first) or _COLON.search(self.first))

    def count(self, kind: str, columns: list[int]) -> int:
        return sum(self.kinds[column] == kind for column in columns)

    def places(self, kind: str) -> list[int]:
        return [place for place, found in enumerate(self.kinds) if found == kind]


def read_lines(columns: list[Cells], rows: Ints) -> list[Line]:
    lines, texts = [], [column.take(rows).texts.to_pylist() for column in columns]
    for number, raw in zip(rows.tolist(), zip(*texts, strict=True), strict=True):
        cells = [tidy_cell(cell or "") for cell in raw]
        kinds = "".join(map(_kind_of, cells))
        lines.append(Line(number, cells, len(raw) - raw.count(None), kinds))
    return lines


def _kind_of(cell: str) -> str:
    """65+ is more often a band of ages, and a column's name, than a value."""
    return " " if is_blank(cell) else "n" if is_number(cell) and cell[-1] != "+" else "t"


def filled_rows(columns: list[Cells]) -> Ints:
    filled = ~columns[0].is_empty if columns else np.zeros(0, dtype=bool)
    empty = np.flatnonzero(~filled)
    for column in columns[1:]:
        if len(empty):
            filled[empty] = found = ~column.take(empty).is_empty
            empty = empty[~found]
    return np.flatnonzero(filled)


def rows_without_numbers(columns: list[Cells], rows: Ints) -> Ints:
    """Those of `rows` in which no cell of these columns even starts as a number."""
    for place, column in enumerate(columns):
        if len(rows):
            rows = rows[_lacks_number(column)[rows] if place == 0 else _lacks_number(column.take(rows))]
    return rows


def _lacks_number(cells: Cells) -> Bools:
    if cells.stored is None:  # no pattern is as quick as a look at the first letter
        digit_first = pc.and_(pc.greater_equal(cells.written, "0"), pc.less(cells.written, ":"))
        lacks = ~np.asarray(pc.fill_null(digit_first, False))
    else:
        lacks = np.isnan(cells.stored)
    unsure = np.flatnonzero(lacks)
    lacks[unsure] = ~matches(cells.take(unsure).written, _STARTS_AS_A_NUMBER)
    return lacks


def numeric_columns(lines: list[Line]) -> list[int]:
    """Judged on the lines that hold numbers, so that titles and footnotes have no say.

    Full lines of words do, beyond as many as a header has: among answers in words, a few may be numbers.
    """
    body = [line for line in lines if "n" in line.kinds] or lines
    full = 0.8 * median(line.filled for line in body)
    worded = [line for line in lines if "n" not in line.kinds and line.filled >= max(full, 2)][_HEADER_LINES:]
    columns = ("".join(kinds) for kinds in zip(*(line.kinds for line in body + worded), strict=True))
    return [place for place, kinds in enumerate(columns) if kinds.count("n") > max(kinds.count("t") - 1, 0)]


def plain_values(lines: list[Line], columns: list[int]) -> list[float]:
    found = (_PLAIN.fullmatch(line.cells[column]) for line in lines for column in columns)
    return [float(match[1]) for match in found if match]


def numbers_are_labels(line: Line, below: list[Line], numeric: list[int]) -> bool:
    """Years, or an even count such as 0, 1, 2, above values of another sort."""
    columns = [column for column in numeric if line.kinds[column] == "n"]
    labels = plain_values([line], columns)
    if not below or not labels or len(labels) < len(columns):
        return False
    values, steps = plain_values(below, columns), {round(b - a, 6) for a, b in pairwise(labels)}
    named = line.kinds[0] != "n"
    years = all(label % 1 == 0 and 1800 <= label <= 2100 for label in labels)
    if years and named and not any(200 < value < 20_000 for value in values):
        return True
    low, high = min(labels) - 30, max(labels) + 30
    alike = sum(value % 1 == 0 and low <= value <= high for value in values)
    if years and named and line.count("t", numeric) and not alike:
        return True
    if not steps or alike > 0.5 * len(values):
        return line.count("t", numeric) > 0 and len(columns) > 2 and steps == {1}
    if years and (all(0 < step <= 25 for step in steps) or all(-25 <= step < 0 for step in steps)):
        return True
    if years and line.count("t", numeric) + named and len(labels) >= 2 * len(set(labels)) > 2 and not alike:
        return True  # the same years under each of several titles
    even = len(steps) == 1 and min(steps) > 0
    return even and (len(labels) + named > 4 or labels[:3] == [0, 1, 2] or not line.cells[0])
