"""The labelled table: every original row in order, every cell as typed, and then its cluster."""

import numpy as np
import pandas as pd

from ..model.assignment import assignment_of, beside_cells, beside_lines
from ..prepare.reshaping.tables import Reshaped
from ..result import Result
from ..tables.formats.frames import series_cells
from ..tables.grid import Cells
from ..tables.table import Table
from ..tables.values.columns import Column, Kind
from ..tables.values.for_spreadsheets import as_stored
from .spreadsheet import csv_bytes

_MOST_IN_EXCEL = 1e15  # it rounds a number with more digits


def labelled_table(result: Result) -> pd.DataFrame:
    """The table as it was typed, then each row's cluster (from 1), name, distance and memberships."""
    return beside_cells(result.dataset.table, assignment_of(result))


def labelled_lines(result: Result) -> pd.DataFrame:
    """Where one row was made for each customer: the file's own lines, each with its customer's cluster."""
    return beside_lines(result.dataset.table, assignment_of(result))


def labelled_csv(result: Result) -> bytes:
    return csv_like_its_file(result.dataset.table, labelled_table(result))


def csv_like_its_file(table: Table, labelled: pd.DataFrame) -> bytes:
    """With the separator and decimal mark of the file that the table came from."""
    found = (table.source if isinstance(table, Reshaped) else table).found
    if found.separator is None:
        return csv_bytes(labelled)
    if found.decimal == "," and isinstance(table, Reshaped) and len(labelled) == len(table.frame):
        built = table.frame.select_dtypes("float").columns.intersection(labelled.columns)
        built = [name for name in built if table.guesses[name].role != "identifier"]
        labelled = pd.concat([labelled.drop(columns=built), table.frame[built].round(10)], axis=1)[
            labelled.columns
        ]
    # Spreadsheets do not split at spaces.
    separator = found.separator if found.separator in ",;|\t" else ";" if found.decimal == "," else ","
    return csv_bytes(labelled, separator, found.decimal or ".")


def stored_columns(table: Table, labelled: pd.DataFrame) -> dict[int, Cells]:
    """By their places, the table's columns that hold numbers or dates, as a spreadsheet stores those."""
    columns = {}
    for place, name in enumerate(table.guesses):
        if table.origin:
            cells = table.origin.for_spreadsheet(name)
        elif (values := table.frame.iloc[:, place]).dtype.kind not in "fM":
            continue
        elif table.is_matrix:  # its cells may be similarities, where the frame has distances
            cells = as_stored(series_cells(labelled.iloc[:, place]), Column(Kind.NUMBERS))
        else:
            cells = series_cells(values)
        if cells.stored is None or np.isnan(cells.stored).all():
            continue
        if table.guesses[name].role == "feature" or not (np.abs(cells.stored) >= _MOST_IN_EXCEL).any():
            columns[place] = cells
    return columns
