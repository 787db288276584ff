"""Where a table ends: at another table, at its footnotes, or at rows that wait to be filled in."""

import re
from statistics import median

import numpy as np

from ...arrays import Ints
from ..grid import Cells, Grid, after_gaps
from ..values.dates import is_date
from ..values.numbers import matches
from .header import Header
from .lines import (
    NOTE,
    Line,
    numbers_are_labels,
    plain_values,
    read_lines,
)
from .totals.vocabulary import NAMES_A_TOTAL

_LEAST_USED = 5


def find_next_header(lines: list[Line], own: list[Line]) -> int | None:
    """The row of a line that heads another table, below some rows of data. `own` are this table's labels."""
    own, data = own.copy(), list[Line]()
    for place, line in enumerate(lines):
        below, before = lines[place + 1 : place + 9], lines[place - 1]
        after_gap = bool(data) and (
            line.number > before.number + 1 or before.filled == 1 < data[-1].filled - 1
        )
        compared = list(range(len(line.cells))) if after_gap or not data else data[-1].places("n")
        is_new = len(data) >= 2 and not any(says_the_same(line, known, compared) for known in own)
        if is_new and _heads_a_table(line, data[-1], below, after_gap) and not is_like_the_rows(line, lines):
            return line.number
        if "n" in line.kinds and not (line.reads_as_a_note and line.filled <= 2):
            is_header = not data and numbers_are_labels(line, below, line.places("n"))
            (own if is_header else data).append(line)
        elif not data:
            own.append(line)
    return None


def _heads_a_table(line: Line, above: Line, below: list[Line], after_gap: bool) -> bool:
    data = next((row for row in below[:4] if "n" in row.kinds), None)
    if line.filled < 2 or data is None:
        return False
    numeric, labels = data.places("n"), [cell for cell in line.cells if cell]
    following = [row for row in below if row.number > data.number and row.filled >= data.filled][:4]
    if 2 * sum(row.count("n", numeric) > 0 for row in following) < len(following):
        return False
    unbroken, words = below[0].number == line.number + 1, line.count("t", numeric)
    if "n" in line.kinds:
        years = all(1800 <= value <= 2100 for value in plain_values([line], numeric))
        named = after_gap and unbroken and line.kinds[0] != "n" and line.count("n", numeric) > 1
        return named and years and numbers_are_labels(line, below, numeric)
    if words <= len(numeric) / 2 or len(set(labels)) < 0.8 * len(labels):
        return False
    # A row such as "Bob, absent, ill" must not cut a table in two.
    same_shape = not above.count("t", numeric) and (data.filled == above.filled or not after_gap)
    if after_gap and unbroken:
        return words > 1 or not same_shape or line.filled >= data.filled
    return (
        words == len(numeric)
        and words >= (3 if same_shape else 2)
        and not any(row.count("t", numeric) for row in following)
    )


def is_like_the_rows(line: Line, lines: list[Line]) -> bool:
    """Whether it has a date or a word where other rows have that too, as a header or a footnote has not."""
    others = [other for other in lines if other.cells != line.cells and other.filled > 1]
    for place in line.places("t"):
        cell, beside = line.cells[place], [other.cells[place] for other in others]
        if beside.count(cell) > 1 or (is_date(cell) and sum(map(is_date, beside[:6])) > 1):
            return True
    return False


def says_the_same(line: Line, label_line: Line, numeric: list[int]) -> bool:
    places = [place for place in numeric if label_line.cells[place]]
    return bool(places) and all(line.cells[place] == label_line.cells[place] for place in places)


def header_further_down(
    view: list[Cells], body: Ints, top: list[Line], odd: list[Line], header: Header, numeric: list[int]
) -> int | None:
    """Past the first lines, only those after a gap or with words among the numbers are looked at."""
    wordy = np.searchsorted(
        body, [line.number for line in odd if line.count("t", numeric) and line.filled > 1]
    )
    gaps = after_gaps(body)
    places = np.union1d(wordy, gaps if len(gaps) < len(body) / 4 else []).astype(np.int64)
    for place in places[body[places] > top[-1].number - 8][:60].tolist():
        around = read_lines(view, body[max(place - 6, 0) : place + 10])
        if (found := find_next_header(around, header.lines + header.remarks)) is not None and found > top[
            0
        ].number:
            return found
    return None


def table_end(tail: list[Line], top: list[Line], numeric: list[int], another_follows: bool) -> int:
    """How many of the last lines belong to the table. Footnotes begin at the first sure sign of one."""
    usual = median(line.filled for line in top)
    wordy = sum(line.reads_as_a_note or len(line.first) > 50 for line in top) > len(top) / 2
    end = len(tail)
    # A few figures under a full table, such as a rate or a target.
    starts = [place for place in range(1, len(tail)) if tail[place - 1].number < tail[place].number - 1]
    if len(starts) == 1 and usual > 2 and len(extra := tail[starts[0] :]) <= 8 and starts[0] > 3:
        are_figures = all(line.filled <= 2 and not re.search(NAMES_A_TOTAL, line.first) for line in extra)
        if are_figures and all(line.filled > 2 for line in tail[: starts[0]]):
            return starts[0]
    for place in range(len(tail) - 1, 0, -1):
        line, short = tail[place], tail[place].filled < usual
        gap = tail[place - 1].number < line.number - 1
        if numbers := line.count("n", numeric):
            # A title with a colon in it is data. "Rows: 12" is not.
            labelled = NOTE.search(line.first) or line.first.endswith(":") or (gap and line.reads_as_a_note)
            if (
                wordy
                or not short
                or not labelled
                or numbers > 1
                or re.search(NAMES_A_TOTAL, line.first.strip(": "))
            ):
                break
        elif (
            (line.filled > 1 or not gap)
            and not line.reads_as_a_note
            and is_like_the_rows(line, top + tail[:place])
        ) or (not short and (not numeric or not gap) and not line.count("t", numeric)):
            break
        noted = (
            not wordy and (line.reads_as_a_note or len(line.first) > 50) and line.filled <= max(2, usual / 2)
        )
        cut_short = line.length == 1 < usual
        beside = line.filled == 1 and not line.cells[0] and line.kinds.count("t") == 1 < usual
        in_words = line.count("t", numeric) and (gap or (short and line.filled <= 2))
        if (
            numbers
            or noted
            or (gap and short)
            or cut_short
            or beside
            or in_words
            or (another_follows and line.filled == 1)
        ):
            end = place
    return end


def unused_rows(view: list[Cells], body: Ints, top: list[Line]) -> Ints:
    """A form's last rows, where formulas give 0 and the cells that the first rows all have are blank."""
    given = [place for place in range(len(view)) if all(line.cells[place] for line in top[:_LEAST_USED])]
    last = read_lines(view, body[-1:])[0]
    blank = [place for place in given if not last.cells[place]]
    if not blank or "n" not in last.kinds or any(re.search("[1-9]", cell) for cell in last.cells[1:]):
        return body[:0]
    is_unused = np.ones(len(body), dtype=bool)
    for place, column in enumerate(view):
        texts = column.take(body).texts
        is_unused &= ~matches(texts, r"\S" if place in blank else r"[1-9\pL]" if place else r"\pL")
    used = np.flatnonzero(~is_unused)
    return body[used[-1] + 1 :] if len(used) and len(body) - used[-1] > 2 else body[:0]


def table_beside(grid: Grid, columns: list[int], data: Ints, top: list[Line]) -> list[int]:
    """The last columns, from one of labels on, if they all stop at one row well before the others do."""
    right: list[int] = []
    for place in reversed(columns[2:]):
        if not grid.columns[place].take(data[-max(2, len(data) // 10) :]).is_empty.all():
            break
        right.insert(0, place)
    filled = [~grid.columns[place].take(data).is_empty for place in right]
    if (
        len(right) < 2
        or not all((own == filled[0]).all() for own in filled)
        or (np.diff(1 * filled[0]) > 0).any()
    ):
        return []
    return right if top[0].kinds[right[0]] == "t" else []
