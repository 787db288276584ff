"""The Excel workbook: the labelled table, then centres, profiles, geometry and settings."""

import pandas as pd

from ..compute import Progress, part_of, silent
from ..findings.profiles.tables import profile_table, who_table
from ..model.new_rows import NewRows
from ..result import Result
from ..tables.table import Table
from .labelled import labelled_table, stored_columns
from .method_text import method_paragraph
from .summaries import between_table, centres_table, geometry_table, settings_table
from .xlsx import Sheet, check_fits, xlsx_bytes


def workbook_bytes(result: Result, progress: Progress = silent, reason: str = "") -> bytes:
    """`reason` is why the method was chosen."""
    table = result.dataset.table
    check_fits(*table.frame.shape)
    others = {
        "Clusters": who_table(result),
        "Centres": centres_table(result),
        "Profiles": profile_table(result),
        "Geometry": geometry_table(result, part_of(progress, 0, 0.1)),
    }
    if result.k > 1:
        others["Between clusters"] = between_table(result, part_of(progress, 0.1, 0.5))
    others["Settings"] = settings = settings_table(result)
    settings.loc[len(settings)] = ["Method, for a paper", method_paragraph(result, reason)]
    sheets = {"Rows": _rows_sheet(table, labelled_table(result))}
    return xlsx_bytes(
        sheets | {name: Sheet(frame) for name, frame in others.items()}, part_of(progress, 0.5, 1)
    )


def new_rows_workbook(new: NewRows, progress: Progress = silent) -> bytes:
    notes = pd.DataFrame({"Note": [new.verdict, new.model.rule, *new.notes]})
    sheets = {
        "Rows": _rows_sheet(new.table, new.labelled()),
        "Shares": Sheet(new.shares),
        "Notes": Sheet(notes),
    }
    return xlsx_bytes(sheets, progress)


def _rows_sheet(table: Table, labelled: pd.DataFrame) -> Sheet:
    return Sheet(labelled, stored_columns(table, labelled))
