"""Finding the table in a grid: under titles, above footnotes, among empty rows, totals and side notes."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import numpy as np
import pyarrow.compute as pc

from ...arrays import Ints
from ...errors import InputError
from ..values.dates import is_date
from ..values.numbers import Texts, is_blank, is_number, tidy_cell
from .headers import unique_names

_MOST_ROWS_READ, _MOST_CELLS_READ = 80, 20_000
_TOTAL = re.compile(
    r"(?i)^(?:(?:grand |sub-? ?)?totals?(?: général| general| geral)?|totale|totaal|"
    r"sum|summe|(?:ins)?gesamt|average|mean|median|min(?:imum)?|max(?:imum)?|std|"
    r"[合总小共] *计|合計|总和|平均值?) *:?$"
)
_SUBTOTALS = ["Subtotal", "subtotal", "SUBTOTAL", "Sub-total", "小计"]
_NOTE = re.compile(
    r"(?i)^(?:[*#†©]|\(\d+ rows?|(?:notes?|sources?|quelle|fuente|fonte|data from|last updated|"
    r"generated|exported|printed|end of|(?:total |number of )?(?:rows|records)|page \d)\b|"
    r"注|备注|说明|数据来源|资料来源)|:(?: |$|[^\x00-\x7f])"
)


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    columns: list[int]
    rows: Ints
    """The grid's rows that belong to the table, those set aside included."""
    header_row: int
    """Counting from 1; 0 if there is none."""
    titles: int
    footnotes: int
    set_aside: dict[int, str] = field(default_factory=dict)
    """By the grid's row number."""


@dataclass(frozen=True)
class _Line:
    number: int
    cells: list[str]
    """Tidied, so "" where empty."""
    length: int
    """How many cells the line itself had."""
    kinds: str
    """A letter a cell: n for a number, t for text or a date, and a space for a blank."""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def first(self) -> str:
        return next(filter(None, self.cells), "")

    def count(self, kind: str, columns: list[int]) -> int:
        return sum(self.kinds[column] == kind for column in columns)


def find_layout(grid: list[Texts], header_row: int | None) -> Layout:
    rows = np.delete(np.arange(len(grid[0]) if grid else 0), _empty_rows(grid))
    if not len(rows):
        raise InputError("The file is empty. Choose one with a header and at least one row.")
    read = max(16, min(_MOST_ROWS_READ, _MOST_CELLS_READ // len(grid)))
    head = _lines(grid, rows[rows >= (header_row or 1) - 1][:read])
    if not head:
        raise InputError(f"The header cannot be on line {header_row}: the table ends on line {rows[-1] + 1}.")
    head = head if header_row is not None else _below_comments(head)
    numeric = _numeric_columns(head)
    header = _find_header(head, numeric) if header_row is None else head[0] if header_row else None
    if header is None:
        least = 0 if header_row == 0 else min(2, median(line.filled for line in head))
        start = next(
            (line for line in head if line.filled >= least and not _is_title(line, numeric)), head[0]
        ).number
    else:
        start = header.number + 1
    body = rows[rows >= start]
    if not len(body):
        raise InputError("The file has a header but no rows below it. Choose one with data in it.")
    top, tail = [line for line in head if line.number >= start], _lines(grid, body[-read:])
    end = _table_end(tail, top, numeric)
    tail, body = tail[:end], body[: len(body) - len(tail) + end]
    names = _names(grid, header, [line for line in top if line.number <= body[-1]])
    columns = [
        place for place, name in enumerate(names) if name.strip() or _holds_anything(grid[place], body)
    ]
    set_aside = _rows_to_set_aside(grid, body, header, top, tail, numeric)
    if len(set_aside) == len(body):
        raise InputError("The file has a header but no rows of data below it. Choose one with data in it.")
    return Layout(
        unique_names(names[place] for place in columns),
        columns,
        body,
        header.number + 1 if header else 0,
        int((rows < start).sum()) - bool(header),
        int((rows > body[-1]).sum()),
        set_aside,
    )


def _is_empty(cells: Texts) -> np.ndarray:
    return np.asarray(pc.fill_null(pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)), True))


def _empty_rows(grid: list[Texts]) -> Ints:
    empty = np.flatnonzero(_is_empty(grid[0])) if grid else np.zeros(0, dtype=np.int64)
    for column in grid[1:]:
        if len(empty):
            empty = empty[_is_empty(column.take(empty))]
    return empty


def _holds_anything(column: Texts, rows: Ints) -> bool:
    return not _is_empty(column)[rows].all()


def _lines(grid: list[Texts], numbers: Ints) -> list[_Line]:
    if not len(numbers):
        return []
    first, span = int(numbers[0]), int(numbers[-1] - numbers[0]) + 1
    columns = [column.slice(first, span).take(numbers - first).to_pylist() for column in grid]
    lines = []
    for number, raw in zip(numbers.tolist(), zip(*columns, strict=True), strict=True):
        cells = [tidy_cell(cell or "") for cell in raw]
        kinds = "".join(" " if is_blank(cell) else "n" if is_number(cell) else "t" for cell in cells)
        lines.append(_Line(number, cells, len(raw) - raw.count(None), kinds))
    return lines


def _below_comments(head: list[_Line]) -> list[_Line]:
    """Programs put lines that start with # % or @ on top. The last of them may be the header."""
    count = next((place for place, line in enumerate(head) if line.first[:1] not in ("#", "%", "@")), 0)
    if not count or any(line.first[:1] in ("#", "%", "@") for line in head[count : count + 5]):
        return head
    last = head[count - 1]
    return head[count - (last.filled >= head[count].filled and head[count].kinds.count("n") > 0) :]


def _numeric_columns(head: list[_Line]) -> list[int]:
    """Judged on the lines that hold numbers, so that titles and footnotes have no say."""
    counts = [line.kinds.count("n") for line in head]
    body = [line for line, count in zip(head, counts, strict=True) if count] or head
    columns = ("".join(kinds) for kinds in zip(*(line.kinds for line in body), strict=True))
    return [place for place, kinds in enumerate(columns) if kinds.count("n") > max(kinds.count("t") - 1, 0)]


def _find_header(head: list[_Line], numeric: list[int]) -> _Line | None:
    """The fullest line of labels above the numbers; of equals, the first after the last gap."""
    best: _Line | None = None
    data: list[_Line] = []
    least = 0.4 * median(line.filled for line in head[len(head) // 2 :])
    for place, line in enumerate(head):
        words, numbers = line.count("t", numeric), line.count("n", numeric)
        if not numeric or words > numbers or _numbers_are_labels(line, head[place + 1 : place + 9], numeric):
            after_gap = bool(numeric) and place > 0 and head[place - 1].number < line.number - 1
            outranks = (
                best is None or line.filled + (after_gap or bool(_NOTE.search(best.first))) > best.filled
            )
            if outranks and line.filled >= least and all(row.filled < line.filled for row in data):
                best, data = line, []
        elif numbers and not _is_title(line, numeric):
            data.append(line)
            if len(data) > 3:
                break
    if best and best.filled == 1 and len(numeric) > 1 + (not best.cells[0]):
        return None  # a title over a table with no header
    return best


def _is_title(line: _Line, numeric: list[int]) -> bool:
    return bool(_NOTE.search(line.first)) and line.count("n", numeric) < len(numeric) / 2


def _numbers_are_labels(line: _Line, below: list[_Line], numeric: list[int]) -> bool:
    """Years, or an even count such as 0, 1, 2, above values of another sort."""
    columns = [column for column in numeric if line.kinds[column] == "n"]
    labels = _plain_values([line], columns)
    if not below or not labels or len(labels) < len(columns):
        return False
    values, steps = _plain_values(below, columns), {round(b - a, 6) for a, b in pairwise(labels)}
    named = line.kinds[0] != "n"
    years = all(label % 1 == 0 and 1800 <= label <= 2100 for label in labels)
    if years and named and not any(200 < value < 20_000 for value in values):
        return True
    low, high = min(labels) - 30, max(labels) + 30
    alike = sum(value % 1 == 0 and low <= value <= high for value in values)
    if not steps or alike > 0.5 * len(values):
        return line.count("t", numeric) > 0 and len(columns) > 2 and steps == {1}
    if years and (all(0 < step <= 25 for step in steps) or all(-25 <= step < 0 for step in steps)):
        return True
    even = len(steps) == 1 and min(steps) > 0
    return even and (len(labels) + named > 4 or labels[:3] == [0, 1, 2] or not line.cells[0])


def _plain_values(lines: list[_Line], columns: list[int]) -> list[float]:
    cells = (line.cells[column] for line in lines for column in columns)
    return [float(cell) for cell in cells if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", cell)]


def _table_end(tail: list[_Line], top: list[_Line], numeric: list[int]) -> int:
    """How many of the last lines belong to the table. Footnotes begin at the first sure sign of one."""
    usual = median(line.filled for line in top or tail)
    wordy = sum(bool(_NOTE.search(line.first)) or len(line.first) > 50 for line in top) > len(top) / 2
    end = len(tail)
    for place in range(len(tail) - 1, 0, -1):
        line = tail[place]
        numbers = line.count("n", numeric)
        noted = not wordy and (bool(_NOTE.search(line.first)) or len(line.first) > 50)
        if (
            _TOTAL.match(line.first)
            or (numbers and not (noted and line.filled < usual))
            or (not numeric and line.filled >= usual)
        ):
            break
        after_gap = tail[place - 1].number < line.number - 1 and line.filled < usual
        cut_short = line.length == 1 < usual
        beside = line.filled == 1 and not line.cells[0] and line.kinds.count("t") == 1 < usual
        if noted or after_gap or cut_short or beside or (line.filled < usual and line.count("t", numeric)):
            end = place
    return end


def _names(grid: list[Texts], header: _Line | None, top: list[_Line]) -> list[str]:
    if header is None:
        return [""] * len(grid)
    names = [column[header.number].as_py() or "" for column in grid]
    # R leaves out the header's first cell, above the row names.
    last = header.length
    one_short = last < len(grid) and top and all(line.length > last and line.cells[last] for line in top)
    if (
        one_short
        and len({line.cells[0] for line in top}) == len(top)
        and not re.search(r"[0-9][.,][0-9]", top[0].cells[0])
    ):
        return ["", *names[:-1]]
    return names


def _rows_to_set_aside(
    grid: list[Texts],
    body: Ints,
    header: _Line | None,
    top: list[_Line],
    tail: list[_Line],
    numeric: list[int],
) -> dict[int, str]:
    found = {}
    for line in top[:3] if header and numeric and len(body) > 3 else []:
        wordy = line.count("t", numeric) > len(numeric) / 2 and not line.count("n", numeric)
        if not (wordy or line.kinds.isspace()) or any(map(is_date, line.cells)):
            break
        found[line.number] = "it holds units or sub-headings, not values"
    firsts = [line.first for line in tail]
    for line in reversed(tail[1:][-8:]):
        if not _TOTAL.match(line.first) or firsts.count(line.first) > 1:
            break
        found[line.number] = f"it is a summary row ({line.first})"
    for row in np.flatnonzero(np.asarray(pc.is_in(grid[0], pc.cast(_SUBTOTALS, "string")))).tolist():
        found[row] = "it is a subtotal"
    if header and header.count("t", numeric):  # files joined end to end repeat their header
        column = grid[next(place for place in numeric if header.kinds[place] == "t")]
        for row in np.flatnonzero(
            np.asarray(pc.fill_null(pc.equal(column, column[header.number]), False))
        ).tolist():
            found[row] = "it repeats the header"
    return {row: reason for row, reason in found.items() if body[0] <= row <= body[-1]}
