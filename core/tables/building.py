"""A grid into a Table: its layout, then its values, then the rows and numbers that are not data."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from . import notes
from .grid import Cells, Grid, after_gaps, picking
from .layout.locating import Layout, find_layout
from .layout.reasons import LeftOut
from .layout.totals.search import find_totals
from .origin import Blanked, Origin
from .roles import Guess, guess_roles
from .table import PERCENTS, ReadOptions, Table
from .values.columns import Column, Kind, read_columns, read_words
from .values.missing_codes import find_missing_codes
from .values.stored import Meaning

_MOST_LABELS, _WIDE = 6, 200


@np.errstate(over="ignore")  # 1e308 is a number too
def build_table(grid: Grid, name: str, options: ReadOptions) -> Table:
    wanted, unwanted = (_rows_named(lines, grid) for lines in (options.keep_lines, options.skip_lines))
    layout = find_layout(grid, options.header_row, frozenset(wanted | unwanted))
    places = dict(zip(layout.names, layout.columns, strict=True))

    def read(rows: Ints) -> tuple[dict[str, Cells], dict[str, Column], dict[str, Guess]]:
        chosen = picking(rows)
        cells = {column: grid.columns[place].take(chosen) for column, place in places.items()}
        columns = read_columns(cells, options.separator, options.decimal, options.day_first)
        return cells, columns, _guesses(cells, columns)

    cells, columns, guesses = read(rows := layout.rows)
    # Totals are found among all the rows, so that leaving one row out does not spoil a sum.
    left_out = layout.left_out | _totals(cells, columns, guesses, layout)
    put_back = wanted & left_out.keys()
    left_out = {row: why for row, why in left_out.items() if row not in wanted}
    left_out |= dict.fromkeys(rows[np.isin(rows, list(unwanted))].tolist() if unwanted else [], LeftOut.ASKED)
    if put_back or left_out.keys() - layout.left_out.keys():
        rows = np.setdiff1d(np.append(rows, list(put_back)).astype(np.int64), list(left_out))
        if not len(rows):
            raise InputError("Every row is left out. Put some back.")
        cells, columns, guesses = read(rows)
    filled = _filled_down(grid, layout, rows, columns)
    blanked = {} if options.missing_codes is False else _blank_codes(columns, guesses, grid, places)
    if filled or blanked:
        guesses = _guesses(cells, columns)
    for column, place in places.items() if grid.roles or layout.roles else ():
        if (role := grid.roles.get(place) or layout.roles.get(place)) and guesses[column].role == "feature":
            guesses[column] = Guess(role, "The file says so.")
    for column in (column for column, place in places.items() if place in layout.beside):
        guesses[column] = Guess("ignored", "It belongs to a shorter table beside this one.", doubtful=True)
    aside = {row: why for row, why in left_out.items() if not why.is_outside}
    aside |= _empty_rows_among(rows, left_out) if grid.has_empty_rows else {}
    exported = np.union1d(rows, list(aside)) if aside else rows
    places_aside = np.searchsorted(exported, sorted(aside)).tolist()
    set_aside = {place: aside[row] for place, row in zip(places_aside, sorted(aside), strict=True)}
    described = {**layout.descriptions, **grid.descriptions}
    origin = Origin(
        grid,
        places,
        columns,
        rows + 1,
        exported,
        {row + 1: why for row, why in sorted(left_out.items())},
        blanked,
        {column: described[place] for column, place in places.items() if place in described},
        layout.header_lines,
    )
    marks = Counter(
        found.decimal
        for found in columns.values()
        if found.numbers and (found.numbers.evidence or found.numbers.doubtful)
    )
    with_commas = marks[","] > marks["."] and options.separator is not None
    # Whole numbers show no mark, but semicolons go with decimal commas.
    decimal = options.decimal or ("," if with_commas or (options.separator == ";" and not marks) else ".")
    frame = _frame(columns)
    if percents := [name for name, found in columns.items() if found.numbers and found.numbers.in_percent]:
        frame.attrs[PERCENTS] = {name: bool(cells[name].storing(Meaning.PERCENT).any()) for name in percents}
    return Table(
        name,
        frame,
        guesses,
        lambda: _as_typed(origin),
        set_aside,
        notes.how_read(origin, layout, with_commas),
        notes.about_reading(origin, layout, guesses, filled),
        replace(options, header_row=layout.header_row, decimal=decimal),
        doubtful_dates=tuple(
            name for name, found in columns.items() if found.kind is Kind.DATES and found.in_doubt
        ),
        origin=origin,
    )


def _rows_named(lines: tuple[int, ...] | None, grid: Grid) -> set[int]:
    if lines and lines[-1] > grid.height:
        raise InputError(f"The file has no line {lines[-1]:,}: it ends on line {grid.height:,}.")
    return {line - 1 for line in lines or ()}


def _frame(columns: dict[str, Column]) -> pd.DataFrame:
    numbers = {name: column.values for name, column in columns.items() if column.kind is Kind.NUMBERS}
    if len(columns) <= _WIDE or not numbers:
        return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    # pandas is quick on many columns only if they are one block.
    others = pd.DataFrame({name: column.values for name, column in columns.items() if name not in numbers})
    block = pd.DataFrame(np.array(list(numbers.values())).T, columns=list(numbers), copy=False)
    return pd.concat([others, block], axis=1)[list(columns)]


def _as_typed(origin: Origin) -> pd.DataFrame:
    texts = {name: pd.array(origin.cells(name).texts.fill_null(""), dtype="str") for name in origin.places}
    return pd.DataFrame(texts, copy=False)


def _guesses(cells: dict[str, Cells], columns: dict[str, Column]) -> dict[str, Guess]:
    """Columns that prove to be codes or categories, though mostly numbers, become text in `columns`."""
    for name, column in columns.items():
        if column.stray_word is not None and column.kind is Kind.NUMBERS:
            words = replace(read_words(cells[name]), stray_word=column.stray_word)
            if guess_roles(_frame({name: words}))[name].role in ("category", "identifier"):
                columns[name] = words
    guesses = guess_roles(_frame(columns), {name for name, column in columns.items() if column.coded})
    for name, column in columns.items():
        role = guesses[name].role
        if column.kind is Kind.NUMBERS and (
            column.coded or (role == "identifier" and len(column.unreadable))
        ):
            columns[name] = read_words(cells[name])
        elif column.kind is Kind.TIMES_OF_DAY:
            guesses[name] = Guess("ignored", "Times of day.")
        elif column.kind is Kind.DATES and column.in_doubt:
            guesses[name] = Guess(role, "Dates, but nothing shows whether the day or the month comes first.")
        elif column.kind is Kind.DURATIONS and column.in_doubt:
            guesses[name] = Guess("ignored", "They may be times of day rather than durations.", doubtful=True)
        elif column.kind is Kind.NUMBERS and column.stray_word is not None:
            reason = f"Mostly numbers, but many cells are not, such as “{column.stray_word[:30]}”."
            guesses[name] = Guess("ignored", reason, doubtful=True)
    return guesses


def _totals(
    cells: dict[str, Cells], columns: dict[str, Column], guesses: dict[str, Guess], layout: Layout
) -> dict[int, LeftOut]:
    measured = {name: None for name, guess in guesses.items() if guess.role == "feature"}
    # "Total" may be typed in a first column of numbers.
    first = layout.names[0]
    labels = [name for name in layout.names if name not in measured and guesses[name].role != "ignored"]
    if first not in labels and (first not in measured or len(columns[first].unreadable)):
        labels.insert(0, first)
    labels += [
        name
        for name in layout.names[:_MOST_LABELS]
        if name not in labels and columns[name].kind is Kind.WORDS
    ]
    # Empty lines part the rows. A heading alone does not.
    gaps, known = after_gaps(layout.rows), sorted(layout.left_out)
    above, below = layout.rows[gaps - 1], layout.rows[gaps]
    after_gap = np.zeros(len(layout.rows), dtype=bool)
    after_gap[gaps] = below - above > 1 + np.searchsorted(known, below) - np.searchsorted(known, above)
    found = find_totals(
        [columns[name].values for name in measured],
        [cells[name] for name in labels[:_MOST_LABELS]],
        after_gap,
    )
    return {int(layout.rows[place]): why for place, why in found.items()}


def _filled_down(grid: Grid, layout: Layout, rows: Ints, columns: dict[str, Column]) -> list[str]:
    """A category that is written once above its rows, as merged cells are saved in a CSV."""
    headings = [row for row, why in layout.left_out.items() if why is LeftOut.HEADING]
    filled = []
    for place, name in enumerate(layout.names[: min(3, len(layout.names) - 2)]):
        blanks = np.count_nonzero(pd.isna(columns[name].values[:1000]))
        if blanks < 0.45 * min(len(rows), 1000) or grid.names is not None:
            break
        every = np.union1d(rows, headings).astype(np.int64)
        labels = pd.Series(read_words(grid.columns[layout.columns[place]].take(every)).values)
        starts = np.flatnonzero(labels.notna())
        among_numbers = columns[name].kind is columns[layout.names[place + 1]].kind is Kind.NUMBERS
        if len(starts) < 2 or starts[0] or among_numbers:
            break
        if (np.diff(starts, append=len(every)) > 1).mean() < 0.7:
            break
        columns[name] = Column(Kind.WORDS, labels.ffill().array[np.searchsorted(every, rows)])
        filled.append(name)
    return filled


def _blank_codes(
    columns: dict[str, Column], guesses: dict[str, Guess], grid: Grid, places: dict[str, int]
) -> dict[str, Blanked]:
    """Blanks them in `columns`. What the file declares counts, whatever it looks like."""
    numbers: dict[str, Floats] = {
        name: column.values
        for name, column in columns.items()
        if column.kind is Kind.NUMBERS and guesses[name].role != "identifier"
    }
    codes = find_missing_codes(numbers)
    codes |= {name: tuple(found) for name in numbers if (found := grid.missing_codes.get(places[name]))}
    blanked = {}
    for name, found in codes.items():
        coded = np.isin(numbers[name], found)
        blanked[name] = Blanked(np.flatnonzero(coded), numbers[name][coded])
        columns[name] = replace(columns[name], values=np.where(coded, np.nan, numbers[name]))
    return blanked


def _empty_rows_among(rows: Ints, left_out: dict[int, LeftOut]) -> dict[int, LeftOut]:
    """They keep their place in the export, so that its rows line up with the file's."""
    if rows[-1] - rows[0] + 1 == len(rows) or rows[-1] - rows[0] > 1.5 * (len(rows) + len(left_out)):
        return {}
    missing = np.setdiff1d(np.arange(rows[0], rows[-1]), rows, assume_unique=True).tolist()
    return {row: LeftOut.EMPTY for row in missing if row not in left_out}
