"""The labelled table: every original row in order, every cell as typed, and then its cluster."""

import pandas as pd

from ..model.assignment import assignment_of, beside_cells, beside_lines
from ..result import Result
from .spreadsheet import csv_bytes


def labelled_table(result: Result) -> pd.DataFrame:
    """The table as it was typed, then each row's cluster (from 1), name, distance and memberships."""
    return beside_cells(result.dataset.table, assignment_of(result))


def labelled_lines(result: Result) -> pd.DataFrame:
    """Where one row was made for each customer: the file's own lines, each with its customer's cluster."""
    return beside_lines(result.dataset.table, assignment_of(result))


def labelled_csv(result: Result) -> bytes:
    return csv_bytes(labelled_table(result))
