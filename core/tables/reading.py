"""A file, as its owner saved it, into a Table."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..arrays import Ints
from ..errors import AmbiguousFile, InputError
from .formats.containers import Workbook, kind_of, read_parquet
from .formats.delimited import ENCODINGS, SEPARATORS, find_separator, split_text, to_utf8
from .layout.table import Layout, find_layout
from .limits import check_file_size
from .matrix import read_matrix, text_grids, typed_grids
from .roles import Guess, guess_roles
from .table import ReadOptions, Table, table_from_frame
from .values.columns import Columns, as_series, read_columns, read_words
from .values.numbers import Texts

_MOST_CELLS_NAMED = 3


def read_table(path: str | PathLike[str], **options: Any) -> Table:
    """Read CSV, TSV, TXT, xlsx, xls, ods or Parquet. `options` are the fields of ReadOptions."""
    file = Path(path)
    try:
        check_file_size(file.stat().st_size)
        data = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    return read_bytes(data, file.name, ReadOptions(**options))


def read_bytes(data: bytes, name: str, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    check_file_size(len(data))
    if not re.search(rb'[^\s,;|"]', data):
        raise InputError("The file is empty. Choose one with a header and at least one row.")
    kind = kind_of(data)
    if kind == "parquet":
        table = replace(table_from_frame(read_parquet(data), name), how_read="Read as Parquet.")
        return read_matrix(typed_grids(table, options), name, options) or table
    if kind == "workbook":
        return _from_workbook(Workbook(data), name, options)
    text, encoding = to_utf8(data, options.encoding)
    if matrix := read_matrix(text_grids(text, options), name, replace(options, encoding=encoding)):
        return matrix
    found = replace(options, encoding=encoding, separator=options.separator or find_separator(text))
    grid = split_text(text, str(found.separator))
    del text
    label = ENCODINGS.get(encoding.lower().removesuffix("-sig"), encoding.title().replace("Ascii", "plain"))
    return _from_grid(grid, name, found, f"{label} text separated by {SEPARATORS[str(found.separator)]}")


def _from_workbook(book: Workbook, name: str, options: ReadOptions) -> Table:
    """Unless a sheet is named: the first that holds something to cluster, not a cover or notes."""
    outcomes: list[Table | InputError] = []
    for sheet in [options.sheet] if options.sheet else book.sheets:
        try:
            grid, found = book.grid(sheet), replace(options, sheet=sheet)
            table = read_matrix([(grid, None)], name, found) or _from_grid(
                grid, name, found, f"the sheet “{sheet}”"
            )
        except AmbiguousFile:
            raise
        except InputError as error:
            outcomes.append(error)
            continue
        outcomes.append(replace(table, sheets=book.sheets))
        if len(table.features) * len(table.frame) >= 10:
            break
    tables = [outcome for outcome in outcomes if isinstance(outcome, Table)]
    if not tables:
        raise next(
            (error for error in outcomes if isinstance(error, InputError)),
            InputError("The workbook has no sheets."),
        )
    return max(tables, key=lambda table: len(table.features) * len(table.frame))


def _from_grid(grid: list[Texts], name: str, options: ReadOptions, source: str) -> Table:
    layout = find_layout(grid, options.header_row)
    cells = {
        column: pc.fill_null(_rows_of(grid[place], layout.rows), "")
        for column, place in zip(layout.names, layout.columns, strict=True)
    }
    set_aside = {int(np.searchsorted(layout.rows, row)): reason for row, reason in layout.set_aside.items()}
    kept = np.delete(np.arange(len(layout.rows)), list(set_aside))
    texts = {column: _rows_of(values, kept) for column, values in cells.items()}
    columns = read_columns(texts, options)
    if (total := _sum_of_the_rest(columns)) is not None:
        set_aside[int(kept[total])] = "it is the sum of the other rows"
        kept = np.delete(kept, total)
        texts = {column: _rows_of(values, kept) for column, values in cells.items()}
        columns = read_columns(texts, options)
    frame = pd.DataFrame(columns.values, copy=False)
    guesses = guess_roles(frame, columns.coded)
    for column, guess in guesses.items():
        if column in columns.coded or (guess.role == "identifier" and column in columns.unreadable):
            frame[column] = read_words(texts[column])
    for column in columns.doubtful_dates:
        guesses[column] = Guess(
            guesses[column].role, "Dates, but nothing shows whether the day or the month comes first."
        )
    lines = layout.rows + 1
    notes = [
        f"Line {lines[row]:,} is left out because {why}."
        for row, why in sorted(set_aside.items())[:_MOST_CELLS_NAMED]
    ]
    notes += [f"{len(set_aside):,} such lines are left out in all."] * (len(set_aside) > _MOST_CELLS_NAMED)
    wrong = {
        column: rows for column, rows in columns.unreadable.items() if guesses[column].role != "identifier"
    }
    return Table(
        name,
        frame,
        guesses,
        lambda: pd.DataFrame({column: as_series(values) for column, values in cells.items()}, copy=False),
        set_aside,
        _how_read(source, layout, columns, frame),
        (*notes, *_unreadable_cells(wrong, texts, lines[kept])),
        replace(options, header_row=layout.header_row, decimal=columns.decimal),
        doubtful_dates=tuple(columns.doubtful_dates),
    )


def _rows_of(column: Texts, rows: Ints) -> Texts:
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return column.slice(int(rows[0]), len(rows)) if unbroken else column.take(rows)


def _sum_of_the_rest(columns: Columns) -> int | None:
    """A last or first row that totals the others, whatever it is called."""
    numeric = [values.to_numpy() for values in columns.values.values() if values.dtype.kind == "f"]
    if not numeric or len(numeric[0]) < 5:
        return None
    for row in (len(numeric[0]) - 1, 0):
        # A total of mixed signs, or of one other value, could be chance.
        filled = [values for values in numeric if np.isfinite(values[row])]
        largest = [
            values
            for values in filled
            if values[row]
            > max(0, np.nanmax(np.delete(values[:1000], row) if row < 1000 else values[:1000], initial=0))
        ]
        with np.errstate(over="ignore", invalid="ignore"):
            sums = sum(abs(np.nansum(values) / values[row] - 2) < 1e-3 for values in largest)
        if sums >= 2 and sums > len(filled) / 2:
            return row
    return None


def _unreadable_cells(wrong: dict[str, Ints], texts: dict[str, Texts], lines: Ints) -> list[str]:
    named = [
        f"“{texts[column][int(row)].as_py()[:30]}” in row {row + 1:,} (line {lines[row]:,}), "
        f"column “{column}”"
        for column, rows in wrong.items()
        for row in rows[:_MOST_CELLS_NAMED]
    ][:_MOST_CELLS_NAMED]
    more = sum(map(len, wrong.values())) - len(named)
    return [
        f"Not a number, and so treated as blank: {'; '.join(named)}{f'; and {more:,} more' * (more > 0)}."
    ] * bool(named)


def _how_read(source: str, layout: Layout, columns: Columns, frame: pd.DataFrame) -> str:
    parts = [f"the header on line {layout.header_row}" if layout.header_row else "no header"]
    parts += ["decimal commas"] * (columns.decimal == ",")
    gaps = int(layout.rows[-1] - layout.rows[0]) + 1 - len(layout.rows)
    outside = (
        (layout.titles, "line", "above"),
        (gaps, "empty line", "in"),
        (layout.footnotes, "line", "below"),
    )
    skipped = [f"{count:,} {line}{'s' * (count > 1)} {where}" for count, line, where in outside if count]
    return (
        f"Read {len(frame):,} rows and {frame.shape[1]:,} columns from {source}, with {' and '.join(parts)}."
        + f" Skipped {' and '.join(skipped)} the table." * bool(skipped)
    )
