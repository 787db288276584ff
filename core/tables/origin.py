"""How a table's rows and columns stand to the file that they were read from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .grid import Cells, Grid, picking
from .layout.reasons import LeftOut
from .values.columns import Column
from .values.for_spreadsheets import as_stored

_MOST_CELLS_QUOTED = 12


@dataclass(frozen=True, eq=False)
class Blanked:
    """A column's cells that held a missing-value code."""

    rows: Ints
    codes: Floats


@dataclass(frozen=True, eq=False)
class Origin:
    grid: Grid
    places: Mapping[str, int]
    """Each column's place in the grid."""
    columns: Mapping[str, Column]
    lines: Ints
    """Each row's line in the file, counting from 1."""
    exported: Ints
    """The grid's rows that `Table.cells()` gives."""
    left_out: Mapping[int, LeftOut]
    """By line."""
    blanked: Mapping[str, Blanked]
    descriptions: Mapping[str, str]
    """The file's own words for a column: a label, a unit or a question."""
    header_lines: Sequence[Sequence[str]]
    """Of a header of several lines, the names that each would give alone."""

    def cells(self, name: str) -> Cells:
        columns = self.grid.as_typed() if self.grid.as_typed else self.grid.columns
        return columns[self.places[name]].take(picking(self.exported))

    def for_spreadsheet(self, name: str) -> Cells:
        return as_stored(self.cells(name), self.columns[name])

    def quote(self, lines: Sequence[int]) -> list[str]:
        """The start of each line."""
        rows = np.array(lines, dtype=np.int64) - 1
        cells = [column.take(rows).texts.to_pylist() for column in self.grid.columns[:_MOST_CELLS_QUOTED]]
        return [
            " | ".join(cell.strip() for cell in line if cell and cell.strip())
            for line in zip(*cells, strict=True)
        ]
