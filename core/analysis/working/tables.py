"""“Show the working”: a method's intermediate tables, laid out as a student would write them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...errors import InputError
from ...prepare.data_matrix import Prepared

MOST_ROWS = 30
MOST_COLUMNS = 60


@dataclass(frozen=True, eq=False)
class WorkedTable:
    """All text is plain, and may hold the user's names."""

    title: str
    sentence: str
    cells: pd.DataFrame
    """The index names the rows. Names may repeat. NaN is an empty cell."""
    marked: tuple[tuple[int, int], ...] = ()
    """The (row, column) positions of the cells that decide the step."""


def worked(
    title: str,
    sentence: str,
    cells: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    marked: ArrayLike = (),
) -> WorkedTable:
    """`marked` is a list of (row, column) positions, such as np.argwhere gives."""
    frame = pd.DataFrame(np.array(cells), index=list(rows), columns=list(columns))
    return WorkedTable(title, sentence, frame, tuple(map(tuple, np.reshape(marked, (-1, 2)).tolist())))


def require_small(prepared: Prepared) -> None:
    rows, columns = prepared.X.shape
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"The working is written out for tables of up to {MOST_ROWS} rows and {MOST_COLUMNS} columns, "
            f"and this one is {rows:,} by {columns:,}. Try the farming or football example, or a small file."
        )


def all_row_names(prepared: Prepared) -> list[str]:
    return list(prepared.row_names(np.arange(len(prepared.X))))


def scaled_data(prepared: Prepared) -> WorkedTable:
    """The first table of every method's working."""
    sentence = f"The numbers that are clustered. Scaling: {prepared.scaling_label}."
    return worked("The data", sentence, prepared.X, all_row_names(prepared), prepared.features)


def as_sheet(tables: Sequence[WorkedTable]) -> pd.DataFrame:
    """Every table, one below the other, as text with every digit. Marked cells are listed under each."""
    lines: list[list[Any]] = []
    for table in tables:
        cells = table.cells
        lines += [[table.title], [table.sentence], [None, *cells.columns]]
        lines += [list(row) for row in cells.itertuples(name=None)]
        if table.marked:
            lines.append(["Marked", *(f"{cells.index[i]} × {cells.columns[j]}" for i, j in table.marked)])
        lines.append([])
    columns = zip_longest(*lines)
    sheet = pd.DataFrame([["" if pd.isna(cell) else str(cell) for cell in column] for column in columns]).T
    return sheet.set_axis(["The working", *[""] * (sheet.shape[1] - 1)], axis=1)
