"""Finding a matrix in a grid: full or triangular, with or without names or a diagonal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Floats, Ints
from ...errors import InputError
from ...words import plural
from ..grid import Cells, end_to_end, picking
from ..values.decimal_mark import settle_decimal
from ..values.numbers import BLANKS, is_number, read_numbers, tidied, tidy_cell

MOST_TITLES = 3
_NO_VALUE = [*BLANKS, "x", "×", "\\"]


class NoMatrix(InputError):
    """The cells are nowhere near a square or a triangle."""


@dataclass(frozen=True, eq=False)
class Square:
    values: Floats
    """NaN where nothing was given."""
    names: list[str] | None
    shape: str
    headed_alike: bool
    """Rows and columns bear the same names."""
    headed_differently: bool


@dataclass(frozen=True, eq=False)
class Reading:
    """One guess at which cells are names. `filled` marks the values in `body`."""

    header: list[str] | None
    names: list[str] | None
    has_corner: bool
    body: list[Cells]
    filled: Bools
    lines: Ints

    @property
    def headed_alike(self) -> bool:
        if self.header is None or self.names is None:
            return False
        return len({*self.header} & {*self.names}) >= max(2, len(self.names) - 1)


def readings(cells: list[Cells], aligned: bool) -> Iterator[Reading]:
    """The likeliest first. In an `aligned` grid, empty cells keep their places."""
    grid = [pc.fill_null(column.texts, "") for column in cells]
    if not grid:
        return
    tidy = pc.utf8_lower(
        tidied(pa.chunked_array([chunk for column in grid for chunk in column.chunks], pa.string()))
    )
    written, filled = (
        ~np.asarray(pc.is_in(tidy, pa.array(nothing))).reshape(len(grid), -1).T
        for nothing in ([""], _NO_VALUE)
    )
    del tidy
    lines, columns = np.flatnonzero(written.any(axis=1)), np.flatnonzero(written.any(axis=0))
    if not len(lines):
        return
    grid, written, filled = [grid[c] for c in columns], written[:, columns], filled[:, columns]
    first = [cell.strip() for cell in grid[0].to_pylist()]
    while len(lines) > 2 and written[lines[-1]].sum() == 1 and _is_remark(first[lines[-1]]):
        lines = lines[:-1]
    for skip in range(min(MOST_TITLES, len(lines) - 1) + 1):
        if skip and aligned and written[lines[skip - 1]].sum() > 1:
            return
        top = [cell for column in grid if (cell := column[int(lines[skip])].as_py().strip())]
        if skip and not _is_title(
            [column[int(lines[skip - 1])].as_py() for column in grid], len(lines) - skip
        ):
            return
        found = []
        for headed, named in product((False, True), repeat=2):
            rows = lines[skip + headed :]
            names = [first[row] for row in rows] if named else None
            if not len(rows) or len(grid) <= named or (names and not all(names)):
                continue
            corner = headed and named and aligned and written[lines[skip], 0] and written[lines[skip], -1]
            body = [cells[column].take(picking(rows)) for column in columns[named:]]
            reading = Reading(
                top if headed else None, names, bool(corner), body, filled[rows, named:], rows + 1
            )
            if _labels_are_credible(reading, first, rows):
                found.append(reading)
        yield from sorted(found, key=lambda reading: not reading.headed_alike)


def _is_remark(cell: str) -> bool:
    return len(cell) > 40 or ":" in cell or "：" in cell


def _is_title(cells: list[str], lines_below: int) -> bool:
    """Words, or the count of things that PHYLIP writes."""
    words = [tidy_cell(cell) for cell in cells if cell.strip()]
    return (not is_number(words[0]) and not is_number(words[-1])) or words == [str(lines_below)]


def _labels_are_credible(reading: Reading, first: list[str], rows: Ints) -> bool:
    """Numbers serve as names only if they count the rows, or head both rows and columns."""
    if reading.names is None and any(_is_word(first[row]) for row in rows[:1]) and _is_word(first[rows[-1]]):
        return False
    header, names = reading.header, reading.names
    if reading.headed_alike and header and names:
        # The first row and column of a bare matrix are alike too, but meet in a number or a blank diagonal.
        if len(header) > len(names) and is_number(tidy_cell(header[0])) and not _counts(header, 1):
            return False
        return bool(reading.filled[0, 0]) or all(map(_are_labels, (header, names)))
    return all(_are_labels(labels) for labels in (header, names) if labels)


def _is_word(cell: str) -> bool:
    return not is_number(tidy_cell(cell)) and tidy_cell(cell).lower() not in _NO_VALUE


def _counts(labels: list[str], *starts: int) -> bool:
    return any(labels == [str(start + place) for place in range(len(labels))] for start in starts)


def _are_labels(labels: list[str]) -> bool:
    if 2 * len(set(labels)) <= len(labels):  # "Site 1", "Site 2", cut at the space
        return False
    numbers = [label for label in labels if is_number(tidy_cell(label))]
    if len(numbers) <= len(labels) / 2:
        return any(not is_number(tidy_cell(label)) and label.strip("-–—") for label in labels)
    return len(numbers) > 1 and _counts(numbers, 0, 1, 2)


def find_square(reading: Reading, decimal: str | None, separator: str | None) -> Square | None:
    """None if the count of values on each line suits no matrix."""
    counts, rows = reading.filled.sum(axis=1), len(reading.filled)
    steps, size = np.arange(rows), rows
    masks = {
        "full": np.ones((rows, rows), dtype=bool),
        "lower triangle": np.tri(rows, dtype=bool),
        "upper triangle": np.tri(rows, dtype=bool).T,
        "lower triangle with no diagonal": np.tri(rows, k=-1, dtype=bool),
        "upper triangle with no diagonal": np.tri(rows, k=-1, dtype=bool).T,
        "full with no diagonal": steps != steps[:, None],
    }
    shape = next((name for name, mask in masks.items() if (mask.sum(axis=1) == counts).all()), None)
    if shape is None or not counts.any():
        return None
    if shape == "full with no diagonal" and not np.array_equal(reading.filled[:, :rows], masks[shape]):
        return None
    values, names, header = np.full((rows, rows), np.nan), reading.names, reading.header
    if header and not rows - 1 <= len(header) <= rows + 2:
        return None
    values[masks[shape]] = _numbers(reading, decimal, separator)
    if shape.endswith("triangle") and not _has_diagonal(values, reading):
        lower, size, shape = shape.startswith("lower"), rows + 1, f"{shape} with no diagonal"
        values = np.pad(values, ((1, 0), (0, 1)) if lower else ((0, 1), (1, 0)), constant_values=np.nan)
        if names and lower:
            before = (
                header[: header.index(names[0])]
                if header and names[0] in header
                else header and header[-rows:][:1]
            )
            names = [before[-1] if before else "Item 1", *names]
        elif names:
            names = [*names, header[-1] if header else f"Item {size}"]
    elif names and header and sorted(names) == sorted(across := header[-rows:]) and names != across:
        if shape != "full" or len(set(names)) < rows:
            raise InputError(
                "The rows and the columns name the same things in different orders. Put them in one order."
            )
        places = {name: place for place, name in enumerate(across)}
        values = values[:, [places[name] for name in names]]
    if names is None and header:
        if len(header) != size:
            return None
        names = header
    alike = reading.headed_alike
    return Square(values, names, shape, alike, bool(reading.header and reading.names) and not alike)


def _has_diagonal(values: Floats, reading: Reading) -> bool:
    header, names, diagonal = reading.header, reading.names, values.diagonal()
    if header and names and reading.headed_alike:
        return sorted(header[reading.has_corner :]) == sorted(names) or (
            header[1:] == names and (diagonal == diagonal[0]).all()
        )
    if header and names is None:
        return len(header) == len(values)
    return not diagonal.any() or bool((diagonal == np.nanmax(values)).all() and diagonal[0] in (1, 100))


def _numbers(reading: Reading, decimal: str | None, separator: str | None) -> Floats:
    """The values, line by line."""
    rows, columns = np.nonzero(reading.filled)
    cells = end_to_end(reading.body).take(columns * len(reading.filled) + rows)
    numbers = read_numbers(replace(cells, written=pc.utf8_trim_whitespace(cells.written)))
    values = numbers.by_decimal[decimal or settle_decimal(numbers, (), separator, "the matrix")]
    if len(wrong := np.flatnonzero(~np.isfinite(values))):
        cell = cells.take(wrong[:1]).texts[0].as_py().strip()[:30]
        raise InputError(
            f"“{cell}” on line {reading.lines[rows[wrong[0]]]:,} is not a finite number. Correct it."
        )
    return values


def why_no_square(reading: Reading) -> InputError:
    """Names the first line that strays from the nearest shape."""
    counts, rows = reading.filled.sum(axis=1), len(reading.filled)
    steps = np.arange(rows)
    shapes = (np.full(rows, rows), steps + 1, rows - steps, steps, rows - 1 - steps, np.full(rows, rows - 1))
    nearest = min(shapes, key=lambda shape: np.count_nonzero(shape != counts))
    strays = np.flatnonzero(nearest != counts)
    if not 0 < len(strays) <= max(1, rows // 2):
        return NoMatrix(
            f"This is no matrix of distances: it has {plural(rows, 'line')} with up to "
            f"{counts.max():,} values each. A matrix is a square or a triangle, with a line for each thing."
        )
    line, found = reading.lines[strays[0]], int(counts[strays[0]])
    return InputError(
        f"Line {line:,} of the matrix has {plural(found, 'value')}, and should have "
        f"{nearest[strays[0]]:,}. Every pair needs a value: check that line for a missing or an extra one."
    )
