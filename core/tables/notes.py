"""What reading did to a file, in sentences."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from ..words import listed, plural, quoted, sentences
from .layout.locating import Layout
from .layout.reasons import LeftOut
from .origin import Origin
from .roles import Guess
from .values.columns import Kind

_MOST_CELLS_NAMED, _MOST_LISTED = 3, 6


def how_read(origin: Origin, layout: Layout, decimal_commas: bool) -> str:
    parts = []
    if len(layout.header_lines) > 1 and layout.header_row:
        parts.append(f"a header of {len(layout.header_lines)} lines from line {layout.header_row}")
    elif layout.header_row is not None:
        parts.append(f"the header on line {layout.header_row}" if layout.header_row else "no header")
    if decimal_commas:
        parts.append("decimal commas")
    first, last = origin.lines[0], origin.lines[-1]
    counts = Counter(origin.left_out.values())
    empty = int(last - first) + 1 - len(origin.lines) - sum(first < line < last for line in origin.left_out)
    outside = (
        (counts[LeftOut.TITLE], "line", "above"),
        (empty, "empty line", "in"),
        (counts[LeftOut.FOOTNOTE], "line", "below"),
    )
    skipped = " and ".join(f"{plural(count, line)} {where}" for count, line, where in outside if count)
    size = f"{plural(len(origin.lines), 'row')} and {plural(len(origin.places), 'column')}"
    manner = f", with {' and '.join(parts)}" if parts else ""
    return sentences(
        f"Read {size} from {origin.grid.source}{manner}.", skipped and f"Skipped {skipped} the table."
    )


def about_reading(
    origin: Origin, layout: Layout, guesses: Mapping[str, Guess], filled: list[str]
) -> tuple[str, ...]:
    notes = [*_left_out(origin), *_missing_codes(origin), *_columns(origin, guesses), _unreadable(origin)]
    if layout.other_header:
        notes.append(
            f"The file holds another table. To read that one, say that the header is on "
            f"line {layout.other_header:,}."
        )
    if filled:
        notes.append(
            f"Blanks in {quoted(filled, _MOST_LISTED)} were filled with the label above "
            f"them, as merged cells are."
        )
    return tuple(filter(None, [*notes, *origin.grid.notes]))


def _left_out(origin: Origin) -> Iterator[str]:
    by_reason: dict[LeftOut, list[int]] = {}
    for line, why in origin.left_out.items():
        if not why.is_outside:
            by_reason.setdefault(why, []).append(line)
    for why, lines in by_reason.items():
        start = origin.quote(lines[:1])[0].partition(" | ")[0][:40]
        if len(lines) == 1:
            yield f"Line {lines[0]:,} is left out because {why} (“{start}”)."
        else:
            numbers = listed(list(map(str, lines)), _MOST_LISTED)
            yield f"Lines {numbers} are left out, each because {why} (the first is “{start}”)."


def _missing_codes(origin: Origin) -> Iterator[str]:
    holders: dict[float, dict[str, int]] = {}
    for name, blanked in origin.blanked.items():
        for code, count in zip(*np.unique(blanked.codes, return_counts=True), strict=True):
            holders.setdefault(code, {})[name] = int(count)
    for code, counts in list(holders.items())[:_MOST_LISTED]:
        cells = plural(sum(counts.values()), "cell")
        yield (
            f"{code:.12g} is taken as a code for a missing value, and so as blank: {cells} in "
            f"{quoted(list(counts), _MOST_LISTED)}."
        )
    if len(holders) > _MOST_LISTED:
        yield f"So are {plural(len(holders) - _MOST_LISTED, 'more code')}."


def _columns(origin: Origin, guesses: Mapping[str, Guess]) -> Iterator[str]:
    columns = origin.columns
    if timed := [
        name for name, found in columns.items() if found.kind is Kind.DURATIONS and not found.in_doubt
    ]:
        yield f"Durations are counted in minutes: {quoted(timed, _MOST_LISTED)}."
    if limits := {
        name: found.numbers.limit for name, found in columns.items() if found.numbers and found.numbers.limit
    }:
        yield (
            f"A cell such as “{next(iter(limits.values()))}” counts as its limit: "
            f"{quoted(list(limits), _MOST_LISTED)}."
        )
    for name, found in columns.items():
        if found.kind is Kind.NUMBERS and found.units.name and len(found.units.powers) > 1:
            yield f"“{name}” is in several units, and all were converted to {found.units.name}."
    if mixed := [
        name for name, found in columns.items() if found.stray_word and guesses[name].role != "identifier"
    ]:
        yield (
            f"Mostly numbers, but left out unless you choose it: "
            f"{quoted(mixed, _MOST_LISTED)}. Many cells, such as "
            f"“{str(columns[mixed[0]].stray_word)[:30]}”, are not numbers."
        )


def _unreadable(origin: Origin) -> str:
    wrong = {name: found.unreadable for name, found in origin.columns.items() if not found.stray_word}
    cells = [(name, int(row)) for name, rows in wrong.items() for row in rows[:_MOST_CELLS_NAMED]]
    named = []
    for name, row in cells[:_MOST_CELLS_NAMED]:
        line = origin.lines[row]
        text = origin.grid.columns[origin.places[name]].take(np.array([line - 1])).texts[0].as_py()
        named.append(f"“{text[:30]}” in row {row + 1:,} (line {line:,}), column “{name}”")
    if (more := sum(map(len, wrong.values())) - len(named)) > 0:
        named.append(f"and {more:,} more")
    return f"Not a number, and so treated as blank: {'; '.join(named)}." if named else ""
