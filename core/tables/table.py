"""A table as it was read: parsed values, each cell's text, and what each column seems to be."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa

from ..arrays import as_count
from ..errors import InputError
from ..fields import CHOICE, ONE_TABLE
from .column_names import unique_names
from .formats.delimited import SEPARATORS
from .layout.reasons import LeftOut
from .origin import Origin
from .roles import Guess, Role, guess_roles

PERCENTS = "percents"
"""In a frame's `attrs`: the columns in percent, and for each whether the file stored it as fractions."""


@dataclass(frozen=True)
class ReadOptions:
    """None means "work it out"."""

    encoding: str | None = field(default=None, metadata=CHOICE)
    separator: str | None = field(default=None, metadata=CHOICE)
    header_row: int | None = field(default=None, metadata=CHOICE)
    """The line of the column names, counting from 1; 0 if there is none."""
    decimal: str | None = field(default=None, metadata=CHOICE)
    sheet: str | None = None
    day_first: bool | None = None
    matrix: str | None = field(default=None, metadata=ONE_TABLE)
    """One of matrix.MATRIX_KINDS."""
    missing_codes: bool | None = None
    """False keeps numbers such as -999 that look like codes for a missing value."""
    keep_lines: tuple[int, ...] | None = field(default=None, metadata=ONE_TABLE)
    """Lines that are rows of data, whatever they look like. They count from 1."""
    skip_lines: tuple[int, ...] | None = field(default=None, metadata=ONE_TABLE)

    def __post_init__(self) -> None:
        for name in ("keep_lines", "skip_lines"):
            if not isinstance(given := getattr(self, name), Iterable | None):
                raise InputError(f"{name} is a list of line numbers, not {given!r}.")
            lines = {as_count(line, "A line's number") for line in (() if given is None else given)}
            object.__setattr__(self, name, tuple(sorted(lines)) or None)
        if both := {*(self.keep_lines or ())} & {*(self.skip_lines or ())}:
            raise InputError(f"Line {min(both):,} cannot be both kept and left out.")
        if self.separator not in (None, *SEPARATORS):
            raise InputError(
                f"The separator must be a comma, semicolon, tab, bar or space, not {self.separator!r}."
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        if self.header_row is not None:
            as_count(self.header_row, "The header's line", 0)
        if not isinstance(self.encoding, str | None) or not isinstance(self.sheet, str | None):
            raise InputError("The encoding and the sheet are given by name.")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame = field(repr=False)
    """Parsed values under unique names: float64 numbers, datetimes, and text."""
    guesses: Mapping[str, Guess]
    cells: Callable[[], pd.DataFrame] = field(repr=False)
    """Gives every cell as it was typed, under the same names. It includes the rows set aside."""
    set_aside: Mapping[int, LeftOut] = field(default_factory=dict)
    """Rows of `cells()` that are not in `frame`, such as a totals row, and why."""
    how_read: str = ""
    notes: tuple[str, ...] = ()
    """What was left out or could not be read."""
    found: ReadOptions = field(default_factory=ReadOptions)
    """The options that reading settled on."""
    sheets: tuple[str, ...] = ()
    doubtful_dates: tuple[str, ...] = ()
    """Columns in which nothing tells the day from the month. They cannot be used until the user says."""
    is_matrix: bool = False
    """The frame is a column of names, then the distances between the things named."""
    origin: Origin | None = field(default=None, repr=False)
    """For a table that was read from a file's rows."""

    @property
    def features(self) -> list[str]:
        """The columns that are clustered by default."""
        return [name for name, guess in self.guesses.items() if guess.role == "feature"]

    def require_clear_dates(self, used: Collection[object]) -> None:
        if doubted := [name for name in self.doubtful_dates if name in used]:
            raise InputError(
                f"In “{doubted[0]}”, a date such as 03/04 could be in March or April. Say whether the day "
                "comes first: on the Data page, under “Change how it is read”, or with --day-first."
            )


def table_from_frame(
    frame: pd.DataFrame, name: str = "table", roles: Mapping[str, Role] | None = None
) -> Table:
    """A Table from values that are typed already. `roles` replace the guesses."""
    if frame.empty:
        raise InputError("The table has no rows or no columns.")
    given = frame.reset_index(drop=True).set_axis(
        unique_names([str(column) for column in frame.columns]), axis=1
    )
    typed = pd.DataFrame({column: _typed(values) for column, values in given.items()}, copy=False)
    stated = {column: Guess(role, "Set by whoever made the table.") for column, role in (roles or {}).items()}
    unstated = [column for column in typed.columns if column not in stated]
    guesses = (guess_roles(typed[unstated]) if unstated else {}) | stated
    return Table(
        name, typed, {column: guesses[column] for column in typed.columns}, lambda: as_written(given)
    )


def as_written(frame: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({column: _written(values) for column, values in frame.items()}, copy=False)


def _written(values: pd.Series) -> pd.Series:
    """Arrow writes floats several times faster than pandas, and keeps every digit too."""
    if values.dtype == "float64":
        return pd.Series(pa.array(values).cast(pa.large_string()).fill_null(""), dtype="str")
    return values.astype("str").fillna("")


def _typed(values: pd.Series) -> pd.Series:
    if values.dtype.kind in "iuf":
        return values.astype("float64")
    if values.dtype.kind == "M":
        return values.dt.tz_localize(None)
    return values.astype("str")
