"""A table of points drawn by hand."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from .table import ReadOptions, Table, table_from_frame

COLUMNS = ("x", "y")
SHEET = ((0.0, 150.0), (0.0, 100.0))
"""The range of each column."""
MOST_POINTS = 2_000


@dataclass(frozen=True, eq=False)
class Drawing:
    points: Floats
    name: str = "drawing.csv"
    options: ReadOptions = field(default_factory=ReadOptions)
    """With `name`, how to read it back once it is downloaded."""

    @classmethod
    def of(cls, points: ArrayLike) -> "Drawing":
        xy, (low, high) = as_spots(points, "point"), np.transpose(SHEET)
        if len(xy) > MOST_POINTS:
            raise InputError(f"A drawing holds at most {MOST_POINTS:,} points, not {len(xy):,}.")
        if len(outside := np.flatnonzero(((xy < low) | (xy > high)).any(axis=1))):
            raise InputError(
                f"Point {outside[0] + 1} is off the sheet. Keep x from {low[0]:g} to {high[0]:g}, and y from "
                f"{low[1]:g} to {high[1]:g}."
            )
        return cls(xy)

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.points, columns=list(COLUMNS))

    def table(self) -> Table:
        return table_from_frame(self.frame, "Your drawing", dict.fromkeys(COLUMNS, "feature"))


def as_spots(values: ArrayLike, thing: str) -> Floats:
    """Pairs of numbers, as clicked or typed. A line left wholly blank is no spot."""
    xy = np.array(values, dtype=np.float64).reshape(-1, 2)
    blank = np.isnan(xy).all(axis=1)
    if len(broken := np.flatnonzero(~np.isfinite(xy).all(axis=1) & ~blank)):
        raise InputError(f"Line {broken[0] + 1} needs two numbers to be a {thing}. Fill it in, or delete it.")
    return xy[~blank]
