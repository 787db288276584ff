"""A distance or similarity matrix as the user's data: a Table whose frame holds the distances."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arrays import Floats
from ..errors import AmbiguousFile, InputError
from .column_names import unique_names
from .formats.delimited import has_more_lines, split_text
from .grid import Cells, Grid, end_to_end, text_cells
from .layout.square import MOST_TITLES, NoMatrix, Reading, Square, find_square, readings, why_no_square
from .roles import Guess
from .table import ReadOptions, Table

MOST_THINGS = 3_000
MATRIX_KINDS = {
    "no": "An ordinary table",
    "yes": "A matrix: tell its kind from the diagonal",
    "distance": "Distances: large means unlike",
    "similarity": "Similarities: large means alike",
    "unsigned": "Correlations, whose sign does not count",
    "averaged": "Distances, averaging the two directions",
}
_SPARE_LINES = MOST_TITLES + 4
_MOST_LINES = 5_000  # a square with more is not even looked at
_ROUNDING = 1e-9
_PRINTED_ROUNDING = 0.002  # of the largest value: two halves that were rounded separately

Cut = tuple[list[Cells], str | None]
"""A way to cut a file into columns of cells, with its separator; None for a sheet."""


def text_cuts(text: bytes, options: ReadOptions) -> Iterator[Cut]:
    """Only the cuts that could give a square, so that an ordinary table costs next to nothing."""
    asked = options.matrix not in (None, "no")
    if options.matrix == "no" or has_more_lines(text, _MOST_LINES + _SPARE_LINES):
        if asked:
            raise InputError(
                f"A matrix can hold at most {MOST_THINGS:,} things, and this has far more lines."
            )
        return
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    ends = lines[:_SPARE_LINES] + lines[-_SPARE_LINES:]
    for separator in [options.separator] if options.separator else ("\t", ";", "|", ",", " ", "  "):
        gap = {"  ": rb"\s{2,}|\t", " ": rb"\s+"}.get(separator, re.escape(separator.encode()))
        widths = [len(re.split(gap, line[: 40 * _MOST_LINES])) for line in ends]
        square = any(width > 1 and abs(width - len(lines)) <= _SPARE_LINES for width in widths)
        if square or (asked and (max(widths, default=0) > 1 or separator == " ")):
            try:
                yield [Cells(column) for column in split_text(text, separator)], separator
            except InputError:  # a wrong separator can make nonsense of quotes
                continue


def sheet_cuts(grid: Grid, options: ReadOptions) -> Iterator[Cut]:
    if len(grid.columns) > _MOST_LINES:
        return
    if grid.names is None:
        yield grid.columns, None
    elif grid.height <= _MOST_LINES and (len(grid.columns) - grid.height in (0, 1) or options.matrix):
        named = list(zip(grid.names, grid.columns, strict=True))
        # pandas puts names last.
        named.sort(key=lambda pair: pair[0] != "index" and pair[1].stored is not None)
        yield [end_to_end([text_cells([name]), cells]) for name, cells in named], None


def read_matrix(cuts: Iterable[Cut], name: str, options: ReadOptions) -> Table | None:
    """Unless `options.matrix` asks for one, None for anything that is not plainly a matrix."""
    if options.matrix not in (None, *MATRIX_KINDS):
        raise InputError(
            f"The matrix option must be one of {', '.join(MATRIX_KINDS)}, not {options.matrix!r}."
        )
    asked, problems = options.matrix not in (None, "no"), list[tuple[tuple[int, int], InputError]]()
    for grid, separator in cuts if options.matrix != "no" else ():
        width, height = len(grid), len(grid[0]) if grid else 0
        if not asked and (height > 2 * width + _SPARE_LINES or width > 4 * height + _SPARE_LINES):
            continue
        for reading in readings(grid, separator not in (" ", "  ")):
            square, recognised = None, False
            try:
                if (square := find_square(reading, options.decimal, separator)) is None:
                    raise why_no_square(reading)
                if recognised := asked or _is_plainly_a_matrix(square) or _looks_meant(reading):
                    table = _as_table(square, name, options.matrix)
                    return replace(
                        table, found=replace(options, separator=separator, matrix=table.found.matrix)
                    )
            except InputError as error:
                if asked or recognised or _looks_meant(reading):
                    fit = 2 if square else 0 if isinstance(error, NoMatrix) else 1
                    values = 0 if fit else int(reading.filled.sum())
                    problems.append(((fit + 2 if reading.headed_alike else fit, values), error))
                    if square and (reading.headed_alike or isinstance(error, AmbiguousFile)):
                        break
    if not problems:
        if asked:
            raise InputError(
                "No matrix was found. Give one line for each thing, with its distances to the others."
            )
        return None
    problem = max(problems, key=lambda found: found[0])[1]
    if asked:
        raise problem
    if isinstance(problem, AmbiguousFile):
        others = {"no": MATRIX_KINDS["no"]} if problem.option == "matrix" else {}
        raise AmbiguousFile(str(problem), problem.option, problem.choices | others)
    raise AmbiguousFile(f"This looks like a matrix of distances. {problem}", "matrix", _kinds("no"))


def _kinds(*names: str) -> dict[str, str]:
    return {name: MATRIX_KINDS[name] for name in names}


def _looks_meant(reading: Reading) -> bool:
    """Named alike down and across, with a diagonal of zeros or ones: a flaw is then worth pointing out."""
    if not reading.headed_alike or not 3 <= len(reading.filled) <= len(reading.body):
        return False
    columns = enumerate(reading.body[: len(reading.filled)])
    diagonal = {(column.take(slice(row, row + 1)).texts[0].as_py() or "").strip() for row, column in columns}
    return any(all(re.fullmatch(rf"{level}([.,]0*)?%?", cell) for cell in diagonal) for level in "01")


def _agrees(values: Floats) -> bool:
    with np.errstate(over="ignore"):
        return not (np.abs(values - values.T) > _PRINTED_ROUNDING * np.nanmax(np.abs(values))).any()


def _is_plainly_a_matrix(square: Square) -> bool:
    values, diagonal = square.values, square.values.diagonal()
    if len(values) < 3 or (square.headed_differently and square.shape != "full"):
        return False  # a staircase under other headings may be cohorts by month
    if np.isnan(diagonal).all():
        return (square.headed_alike or len(values) > 3) and _agrees(values)
    # Tiny tables of counts can be symmetric by chance.
    convincing = square.headed_alike or square.shape != "full" or len(np.unique(values)) > 2
    level = np.allclose(diagonal, 0, atol=_ROUNDING * np.nanmax(np.abs(values))) or np.allclose(
        diagonal, np.nanmax(values), atol=0
    )
    return convincing and level and _agrees(_without_padding(values) if square.headed_alike else values)


def _without_padding(values: Floats) -> Floats:
    """Some programs fill the unused triangle with zeros."""
    below = np.tri(len(values), k=-1, dtype=bool)
    for unused in (below, below.T):
        if len(values) > 2 and not values[unused].any() and np.nan_to_num(values[unused.T]).any():
            return np.where(unused, np.nan, values)
    return values


def _as_table(square: Square, name: str, kind: str | None) -> Table:
    size, values = len(square.values), _without_padding(square.values)
    if size < 2:
        raise InputError("A matrix needs at least two things. Give one line for each.")
    if size > MOST_THINGS:
        raise InputError(
            f"A matrix can hold at most {MOST_THINGS:,} things, and this has {size:,}. Save a part of it."
        )
    names = unique_names(square.names or [f"Item {place + 1}" for place in range(size)])
    given, notes = _symmetric(values, names, kind == "averaged")
    kind = kind if kind not in (None, "yes") else _kind_of(given)
    distances, note = _as_distances(given, names, kind)
    if note:
        notes.append(note)
    what = "distances" if kind in ("distance", "averaged") else "similarities"
    table = matrix_table(distances, names, name, tuple(notes), given)
    shape = square.shape if square.names else f"{square.shape}, no names"
    how = f"Read a matrix of {what} between {size:,} things ({shape})."
    return replace(table, how_read=how, found=ReadOptions(matrix=kind))


def _symmetric(values: Floats, names: list[str], average: bool) -> tuple[Floats, list[str]]:
    both = np.where(np.isnan(values), values.T, values)
    gaps = np.nan_to_num(np.abs(both / 2 - both.T / 2))
    if not average and not _agrees(both):
        a, b = np.unravel_index(gaps.argmax(), gaps.shape)
        raise AmbiguousFile(
            f"The matrix gives {both[a, b]:g} from “{names[a][:40]}” to “{names[b][:40]}”, but "
            f"{both[b, a]:g} the other way. Correct one of them, or average the two directions.",
            "matrix",
            _kinds("averaged"),
        )
    differs = gaps.max() > _ROUNDING * np.nanmax(np.abs(both))
    note = f"The two halves of the matrix differ by up to {2 * gaps.max():.3g}, and were averaged."
    return np.where(gaps > 0, both / 2 + both.T / 2, both), [note] if differs else []


def _kind_of(given: Floats) -> str:
    diagonal = given.diagonal()
    if not np.isnan(diagonal).all():
        return "similarity" if diagonal.max() > _ROUNDING * np.abs(given).max() else "distance"
    if np.nanmax(np.abs(given)) > 1:
        return "distance"
    if np.nanmin(given) < 0:
        return "similarity"
    raise AmbiguousFile(
        "The matrix has no diagonal and its values lie between 0 and 1, so they could be distances or "
        "similarities. Say which.",
        "matrix",
        _kinds("distance", "similarity"),
    )


def _as_distances(given: Floats, names: list[str], kind: str) -> tuple[Floats, str]:
    diagonal, largest = np.nan_to_num(given.diagonal()), float(np.nanmax(np.abs(given)))
    if largest > 1e200 or 0 < largest < 1e-200:
        raise InputError(f"Values near {largest:.0e} are too extreme to cluster. Rescale the matrix.")
    if kind in ("distance", "averaged"):
        top, distances, note = 0.0, given.copy(), ""
        if np.isnan(given[0, 0]):
            note = "The matrix has no diagonal. Its values are read as distances, so large means unlike."
    else:
        # A diagonal of zeros says nothing about how alike a thing is to itself.
        top = float(diagonal.max()) or max(largest, 1.0)
        distances = top - (np.abs(given) if kind == "unsigned" else given)
        note = f"Each similarity s became the distance {top:g} − {'|s|' if kind == 'unsigned' else 's'}."
    if diagonal.any() and len(odd := np.flatnonzero(np.abs(diagonal - top) > _ROUNDING * largest)):
        rule = "A distance from a thing to itself is 0" if not top else f"All must equal the largest, {top:g}"
        raise InputError(
            f"The diagonal holds {diagonal[odd[0]]:g} for “{names[odd[0]][:40]}”. {rule}: correct it."
        )
    np.fill_diagonal(distances, 0.0)
    if distances.min() < -_ROUNDING * largest:
        a, b = np.unravel_index(distances.argmin(), distances.shape)
        rule = (
            f"A similarity cannot exceed that of a thing to itself, {top:g}"
            if top
            else "A distance cannot be negative"
        )
        raise InputError(
            f"The matrix gives {given[a, b]:g} for “{names[a][:40]}” and “{names[b][:40]}”. {rule}."
        )
    return np.maximum(distances, 0.0), note


def matrix_table(
    distances: Floats, names: list[str], name: str, notes: tuple[str, ...] = (), given: Floats | None = None
) -> Table:
    """`names` must be unique. `given` are the values to show in downloads, if they are not the distances."""
    heading = unique_names(["Name"], taken=names)[0]

    def framed(values: np.ndarray) -> pd.DataFrame:
        frame = pd.DataFrame(values, columns=names, copy=False)
        frame.insert(0, heading, pd.array(names, dtype="str"))
        return frame

    def cells() -> pd.DataFrame:
        values = distances if given is None else given
        texts = pa.array(values.ravel(), from_pandas=True).cast(pa.string()).fill_null("")
        columns = {name: texts.slice(place * len(names), len(names)) for place, name in enumerate(names)}
        return pd.DataFrame(
            {key: pd.array(text, dtype="str") for key, text in ({heading: names} | columns).items()}
        )

    guesses = {heading: Guess("name", "It names the things that the matrix compares.")}
    guesses |= dict.fromkeys(names, Guess("feature", "Distances to this thing."))
    return Table(name, framed(distances), guesses, cells, notes=notes, is_matrix=True)
