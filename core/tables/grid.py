"""What every format gives: a grid of cells that keep their types."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Bools, Floats, Ints
from .values.stored import Meaning, in_our_units, meaning_of, shown

if TYPE_CHECKING:
    from .roles import Role

Texts = Any  # an Arrow array of strings


@dataclass(frozen=True, eq=False)
class Cells:
    """A run of cells, each of them text or a stored number."""

    written: Texts
    """In chunks. Null where only a number is stored, and past the end of a short line."""
    stored: Floats | None = None
    """As a spreadsheet stores them: 30% is 0.3, and dates and times count days. NaN for text."""
    styles: np.ndarray | None = None
    """Each cell's place in `formats`."""
    formats: Sequence[str] = ("General",)

    def __len__(self) -> int:
        return len(self.written)

    def take(self, rows: Ints | slice) -> "Cells":
        if isinstance(rows, slice):
            written = self.written.slice(rows.start, rows.stop - rows.start)
        else:
            written = _taken(self.written, rows)
        if self.stored is None:
            return Cells(written)
        return Cells(
            written, self.stored[rows], None if self.styles is None else self.styles[rows], self.formats
        )

    @cached_property
    def texts(self) -> Texts:
        """Stored numbers spelled out too: to show and to write, never to be parsed back."""
        if self.stored is None or self.written.null_count == 0:
            return self.written
        texts = self.written.combine_chunks()
        waiting = np.asarray(texts.is_null()) & ~np.isnan(self.stored)
        for style in np.unique(self.each_style[waiting]):
            chosen = waiting & (self.each_style == style)
            texts = pc.replace_with_mask(
                texts, pa.array(chosen), shown(self.stored[chosen], self.formats[style])
            )
        return pa.chunked_array([texts.fill_null("")])

    @property
    def each_style(self) -> np.ndarray:
        return np.zeros(len(self), np.int16) if self.styles is None else self.styles

    @property
    def is_empty(self) -> Bools:
        empty = np.asarray(
            pc.fill_null(pc.or_(pc.equal(self.written, ""), pc.utf8_is_space(self.written)), True)
        )
        return empty if self.stored is None else empty & np.isnan(self.stored)

    def storing(self, *meanings: Meaning) -> Bools:
        """The cells that store a value of these sorts."""
        fits = np.array([meaning_of(code) in meanings for code in self.formats])
        if self.stored is None or not fits.any():
            return np.zeros(len(self), dtype=bool)
        return fits[self.each_style] & ~np.isnan(self.stored)

    def values(self, *meanings: Meaning) -> Floats:
        """Those values, with 30% as 30 and durations in minutes. NaN for any other cell."""
        if (
            self.stored is not None
            and self.styles is None
            and (meaning := meaning_of(self.formats[0])) in meanings
        ):
            return in_our_units(self.stored, meaning)
        values = np.full(len(self), np.nan)
        for meaning in meanings:
            if self.stored is not None and (chosen := self.storing(meaning)).any():
                values[chosen] = in_our_units(self.stored[chosen], meaning)
        return values


def _taken(texts: Texts, rows: Ints) -> Texts:
    """Arrow joins all the chunks that it takes from, so a few runs of rows are sliced out instead."""
    breaks = np.flatnonzero(np.diff(rows) != 1) + 1
    if not len(rows) or len(breaks) > 50 or texts.num_chunks == 1:
        return texts.take(rows)
    runs = (texts.slice(int(run[0]), len(run)) for run in np.split(rows, breaks))
    return pa.chunked_array([chunk for run in runs for chunk in run.chunks], texts.type)


def text_cells(texts: Sequence[str | None]) -> Cells:
    return Cells(pa.chunked_array([texts], pa.string()))


def end_to_end(parts: Sequence[Cells]) -> Cells:
    written = pa.chunked_array([chunk for part in parts for chunk in part.written.chunks], pa.string())
    if all(part.stored is None for part in parts):
        return Cells(written)
    stored = [np.full(len(part), np.nan) if part.stored is None else part.stored for part in parts]
    formats: dict[str, int] = {}
    styles = [
        np.array([formats.setdefault(code, len(formats)) for code in part.formats], np.int16)[part.each_style]
        for part in parts
    ]
    return Cells(written, np.concatenate(stored), np.concatenate(styles), tuple(formats))


def after_gaps(rows: Ints) -> Ints:
    """The places among rising rows before which some are missing."""
    return rows[:0] if isinstance(picking(rows), slice) else np.flatnonzero(np.diff(rows) > 1) + 1


def picking(rows: Ints) -> Ints | slice:
    """Rising rows, as a slice where they are unbroken: that takes no copy."""
    return (
        slice(int(rows[0]), int(rows[-1]) + 1) if len(rows) and rows[-1] - rows[0] + 1 == len(rows) else rows
    )


class Span(NamedTuple):
    """Merged cells. The bottom and the right are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Grid:
    """Its first row is the file's line 1. The mappings hold what the file declares, by a column's place."""

    columns: list[Cells]
    source: str
    """Ends the sentence "Read 9 rows from ..."."""
    spans: Sequence[Span] = ()
    notes: tuple[str, ...] = ()
    has_empty_rows: bool = True
    """False where an empty line is only spacing, as one with no separators in it is."""
    as_typed: Callable[[], list[Cells]] | None = None
    """The columns as text alone, where numbers were converted as the text was cut."""
    separator: str = ""
    """Set where a line can have more cells than it should."""
    names: list[str] | None = None
    """If the format keeps them apart from the rows, which leaves no layout to find."""
    roles: Mapping[int, "Role"] = field(default_factory=dict)
    descriptions: Mapping[int, str] = field(default_factory=dict)
    missing_codes: Mapping[int, Sequence[float]] = field(default_factory=dict)

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0
