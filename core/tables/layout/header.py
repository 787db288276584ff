"""The header: which lines it has, and the one name that they give each column."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from ..column_names import JOINT, letters_of, survey_bookkeeping
from ..grid import Grid, Span
from ..roles import Role
from ..values.dates import is_date
from ..values.durations import is_timing
from .lines import Line, numbers_are_labels, numeric_columns, plain_values

_MOST_LINES = 5
_YEAR_WORD = re.compile(
    r"(?i)^(?:years?|period|time|date|jahr|ann[ée]e|a[ñn]o|anno|rok|год|yıl|年份?|年度|연도)$"
)
_SAYS_NOTHING = ("Response", "Open-Ended Response")  # SurveyMonkey's second line, under a plain question
_ORANGE_TYPE = re.compile(r"(?:c|continuous|d|discrete|s|string|t|time|\S+(?: \S+)+|)$")
_ORANGE_FLAG = re.compile(r"(?:(?:c|class|m|meta|i|ignore|w|weight|\S+=\S+) ?)*$")


@dataclass(frozen=True, eq=False)
class Header:
    lines: list[Line] = field(default_factory=list)
    """Those that make the names."""
    remarks: list[Line] = field(default_factory=list)
    """Those under them that hold units, years or the wording of questions."""
    roles: dict[int, Role] = field(default_factory=dict)

    @property
    def end(self) -> int:
        return max((line.number + 1 for line in self.lines), default=0)


def below_comments(head: list[Line]) -> list[Line]:
    """Programs put lines that start with # % or @ on top. The last of them may be the header."""
    count = next((place for place, line in enumerate(head) if line.first[:1] not in ("#", "%", "@")), 0)
    if not count or any(line.first[:1] in ("#", "%", "@") for line in head[count : count + 5]):
        return head
    data = head[count]
    for _ in range(2 if "n" in data.kinds else 0):  # names, and perhaps units
        if (
            count
            and head[count - 1].filled >= data.filled
            and (head[count] is data or head[count - 1].filled == head[count].filled)
        ):
            count -= 1
    return head[count:]


def is_title(line: Line, numeric: list[int]) -> bool:
    return line.reads_as_a_note and line.count("n", numeric) < len(numeric) / 2


def main_line(head: list[Line], numeric: list[int]) -> int | None:
    """The place of the fullest line of labels above the numbers; of equals, the first after the last gap."""
    best: int | None = None
    data: list[Line] = []
    least = 0.4 * median(line.filled for line in head[len(head) // 2 :])
    for place, line in enumerate(head):
        words, numbers = line.count("t", numeric), line.count("n", numeric)
        follows = best is not None and head[place - 1].number == line.number - 1
        if (
            best is not None
            and not numeric
            and follows
            and _lies_under(line, head[best])
            and place == best + 1
        ):
            return best
        if not numeric or words > numbers or numbers_are_labels(line, head[place + 1 : place + 9], numeric):
            outranks = best is None or _outranks(line, head[best], head[place - 1], head[-1], bool(numeric))
            if outranks and line.filled >= least and all(row.filled < line.filled for row in data):
                best, data = place, []
        elif numbers and not is_title(line, numeric):
            data.append(line)
            if len(data) > 3:
                break
        elif follows and best == place - 1 and _lies_under(line, head[place - 1]):
            return best
    if best is None and head[0].filled > 1 and "n" not in head[0].kinds and len(head) > 2:
        return 0 if _lies_under(head[1], head[0]) else None
    if best is not None and head[best].filled == 1 and len(numeric) > 1 + (not head[best].cells[0]):
        return None  # a title over a table with no header
    return best


def _outranks(line: Line, best: Line, before: Line, last: Line, has_numbers: bool) -> bool:
    if line.filled == best.filled < 4:  # no title has as many cells as a longer header
        return best.reads_as_a_note or (has_numbers and before.number < line.number - 1)
    # A logger's first line, about itself, has more cells than its rows do.
    about_itself = (
        best is before and "n" in best.kinds and best.length > line.filled == line.length == last.length > 2
    )
    return line.filled > best.filled or about_itself


def _lies_under(line: Line, upper: Line) -> bool:
    """It names what the line above leaves blank, and is blank under that line's first name."""
    fills = sum(bool(below) and not above for above, below in zip(upper.cells, line.cells, strict=True))
    return (
        upper.filled > 1
        and bool(upper.cells[0])
        and not line.cells[0]
        and fills > 0
        and "n" not in line.kinds
    )


def find_header(head: list[Line], main: int, spans: Sequence[Span], data_lines: Collection[int]) -> Header:
    """Lines around the main one join it for as long as the names need them."""
    body = head[main + 1 :]
    numeric = numeric_columns(body) if body else []
    if orange := _orange(head[main], body):
        return orange
    later = body[min(_MOST_LINES, len(body) // 2) :]
    used = [place for place in range(len(head[main].cells)) if any(line.cells[place] for line in later)]
    lines = [head[main]]

    def sorted_out(candidates: list[Line]) -> int:
        names = joined_names([(line.number, line.cells) for line in candidates], spans)
        return len({names[place] for place in used} - {""})

    def is_complete() -> bool:
        names = joined_names([(line.number, line.cells) for line in lines], spans)
        return sorted_out(lines) >= len(used) - (not names[used[0]] if used else 0) and not any(
            span.top == lines[-1].number and span.right > span.left for span in spans
        )

    for above in reversed(head[max(main - _MOST_LINES, 0) : main]):
        if (
            above.number != lines[0].number - 1
            or above.number in data_lines
            or _is_a_title_line(above, used, spans)
        ):
            break
        if sorted_out([above, *lines]) <= sorted_out(lines) and not _groups_columns(above, lines[0], spans):
            break
        lines.insert(0, above)
    remarks: list[Line] = []
    for place, line in enumerate(body[: min(_MOST_LINES, len(body) - 1)]):
        below = body[place + 1 : place + 12]
        joins = not remarks and line.number not in data_lines
        if joins and not is_complete() and _can_name(line, lines, below, numeric):
            helps = sorted_out([*lines, line]) > sorted_out(lines) or _lies_under(line, lines[-1])
        else:
            helps = joins and _restates_a_survey(line, lines)
        if helps or (joins and len(lines) > 1 and _names_only_the_index(line, lines)):
            lines.append(line)
        elif line.first.startswith('{"ImportId"') or (len(body) > 3 and _describes(line, below, numeric)):
            remarks.append(line)
        elif line.filled > 1 or "n" in line.kinds:
            break
    return Header(lines, remarks)


def _is_a_title_line(line: Line, used: list[int], spans: Sequence[Span]) -> bool:
    if line.filled > 1:
        return line.reads_as_a_note and line.filled == 2 and bool(line.cells[0])
    place = line.cells.index(line.first)
    across = [span for span in spans if (span.top, span.left) == (line.number, place)]
    return not used or place <= used[0] or any(span.right - span.left >= len(used) - 2 > 2 for span in across)


def _groups_columns(line: Line, below: Line, spans: Sequence[Span]) -> bool:
    """Titles over groups of columns whose own names differ already."""
    merged = any(span.top == line.number and span.right > span.left for span in spans)
    over_names = all(name for title, name in zip(line.cells, below.cells, strict=True) if title)
    spaced = line.filled > 1 and not line.cells[0] and 2 * line.filled <= below.filled and over_names
    return (merged and line.filled > 1) or spaced


def _can_name(line: Line, above: list[Line], below: list[Line], numeric: list[int]) -> bool:
    return _lies_under(line, above[-1]) or _describes(line, below, numeric)


def _names_only_the_index(line: Line, above: list[Line]) -> bool:
    """pandas writes the name of the first column on a line of its own."""
    return (
        line.filled == 1
        and line.kinds[0] == "t"
        and not any(upper.cells[0] for upper in above)
        and (all(upper.filled == len(upper.cells) - 1 for upper in above))
    )


def _restates_a_survey(line: Line, above: list[Line]) -> bool:
    """Qualtrics has a short code for each question, and then its wording."""
    if len(above) > 1 or "n" in line.kinds:
        return False
    pairs = zip(above[0].cells, line.cells, strict=True)
    same = sum(bool(upper) and letters_of(upper) == letters_of(lower) for upper, lower in pairs)
    return line.cells != above[0].cells and (same >= 3 or bool(survey_bookkeeping(line.cells)))


def _describes(line: Line, below: list[Line], numeric: list[int]) -> bool:
    """Units, wording, years or column numbers, where the lines below hold values."""
    words, numbers = line.count("t", numeric), line.count("n", numeric)
    labels = [
        place
        for place in range(len(line.cells))
        if sum(row.kinds[place] == "t" for row in below) > len(below) / 2
    ]
    unlabelled = bool(labels) and not any(line.cells[place] for place in labels)
    if not numeric or any(is_date(line.cells[place]) or is_timing(line.cells[place]) for place in labels):
        return False
    if not numbers:
        said = [place for place in numeric if line.kinds[place] == "t"]  # "absent" would come again
        repeats = any(
            row.cells[place] == line.cells[place] for row in below if "n" in row.kinds for place in said
        )
        wordy = (
            words > len(numeric) / 2 or (words > 0 and (unlabelled or line.filled > words))
        ) and not repeats
        return (wordy and (line.filled > 1 or unlabelled or not labels)) or (
            line.kinds.isspace() and unlabelled
        )
    columns = [place for place in numeric if line.kinds[place] == "n"]
    counts = [cell.strip("()[]") for cell in line.cells if re.fullmatch(r"[(\[]?[0-9]+[)\]]?", cell)]
    if len(counts) >= max(3, numbers) and counts == [
        str(int(counts[0]) + step) for step in range(len(counts))
    ]:
        numbered_labels = any(line.kinds[place] == "n" for place in labels)
        if int(counts[0]) <= 3 and (unlabelled or numbered_labels or line.cells[columns[-1]][0] in "(["):
            return True
    years = plain_values([line], columns)
    if len(years) < numbers or not all(year % 1 == 0 and 1900 <= year <= 2100 for year in years):
        return words > numbers and unlabelled
    apart = sum(
        not any(abs(value - 2000) < 150 for value in plain_values(below, [place])) for place in columns
    )
    if unlabelled or words or _YEAR_WORD.match(line.first):
        return apart >= numbers / 2
    return apart == numbers == len(numeric) > 2 and max(years) - min(years) <= 10 * numbers


def _orange(main: Line, body: list[Line]) -> Header | None:
    """Orange has a line of types under the names, then one that marks the class and the like."""
    known = {"c", "continuous", "d", "discrete", "s", "string", "t", "time"}
    if len(body) < 2 or not all(map(_ORANGE_TYPE.match, body[0].cells)):
        return None
    flagged = body[1].number == body[0].number + 1 and all(map(_ORANGE_FLAG.match, body[1].cells))
    spelled_out = any(len(cell) > 1 and cell in known for cell in body[0].cells)
    if not known & {*body[0].cells} or not (spelled_out or flagged or body[1].number > body[0].number + 1):
        return None
    roles: dict[int, Role] = {}
    for place, kind in enumerate(body[0].cells):
        flags = body[1].cells[place].split() if flagged else []
        if {"m", "meta", "i", "ignore", "w", "weight", "c", "class"} & {*flags} or kind[:1] == "s":
            roles[place] = "ignored"
        if kind in ("d", "discrete") or " " in kind:
            roles[place] = "ignored" if {"i", "ignore"} & {*flags} else "category"
    return Header([main], body[: 1 + flagged], roles)


def joined_names(lines: list[tuple[int, list[str]]], spans: Sequence[Span]) -> list[str]:
    """From each line's row and cells. A title holds for the columns after it, as far as they have names."""
    parts: list[list[str]] = [[] for _ in lines[0][1]]
    starts: set[int] = set()
    for depth, (row, cells) in enumerate(lines):
        cells, merged = cells.copy(), [span for span in spans if span.top == row and span.right > span.left]
        for span in merged:
            for place in range(span.left + 1, min(span.right + 1, len(cells))):
                cells[place] = cells[span.left]
        own = {place for place, cell in enumerate(lines[depth][1]) if cell}
        if not merged and depth + 1 < len(lines):
            for place in range(2, len(cells)):
                if not cells[place] and place not in starts and lines[depth + 1][1][place]:
                    cells[place] = cells[place - 1] if lines[depth + 1][1][place - 1] else ""
        starts |= own
        for found, cell in zip(parts, cells, strict=True):
            if cell and not (
                found and (cell in _SAYS_NOTHING or letters_of(found[-1]) == letters_of(cell) != "")
            ):
                found.append(cell)
    return [found[0] if len(found) == 1 else JOINT.join(found).replace(f"{JOINT}(", " (") for found in parts]


def whole_line(grid: Grid, row: int) -> list[str]:
    """As typed, in every column."""
    cells = (column.written[row].as_py() for column in grid.columns)
    return [
        (column.take(np.array([row])).texts[0].as_py() or "" if cell is None else cell).strip()
        for cell, column in zip(cells, grid.columns, strict=True)
    ]
