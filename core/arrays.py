"""Array types, and the checks that arguments pass before any kernel sees them."""

from numbers import Integral
from typing import Any, Final, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .compute import compiled, in_parallel, spans
from .errors import InputError

T = TypeVar("T")
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

_KERNEL_LAYOUT: Final = ("C_CONTIGUOUS", "ALIGNED", "WRITEABLE")


def as_rows(values: ArrayLike, name: str = "X") -> Floats:
    """Finite float64 rows in the one layout that kernels are compiled for. A flat list is one column."""
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM":
            raise TypeError(f"found {given.dtype}")
        rows = np.require(given, np.float64, _KERNEL_LAYOUT)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a table of real numbers ({error}).") from None
    if rows.ndim == 1:
        rows = rows.reshape(-1, 1)
    if rows.ndim != 2 or rows.size == 0:
        raise InputError(f"{name} must have at least one row and one column, but its shape is {given.shape}.")
    if not np.isfinite(largest_magnitude(rows)):
        row, column = np.argwhere(~np.isfinite(rows))[0]
        raise InputError(
            f"{name} holds {rows[row, column]} at row {row}, column {column} (counting from 0). "
            "Fill in or remove blanks and infinities first."
        )
    return rows


def largest_magnitude(values: Floats) -> float:
    """The largest absolute value of a contiguous array; NaN if there is one."""
    bits, parts = values.reshape(-1).view(np.int64), spans(values.size, 1)
    largest = max(in_parallel(lambda task: _largest_bits(bits, *parts[task]), len(parts)))
    return float(np.int64(largest).view(np.float64))


@compiled
def _largest_bits(bits: Ints, start: int, stop: int) -> int:
    # Without their sign bit, floats sort as integers do, with infinity and NaN on top.
    largest = 0
    for place in range(start, stop):
        largest = max(largest, bits[np.uint64(place)] & 0x7FFF_FFFF_FFFF_FFFF)
    return largest


def as_labels(values: ArrayLike, row_count: int) -> Ints:
    """One cluster number per row: 0, 1, 2, ... with none skipped, or -1 for noise."""
    given = np.asarray(values)
    if given.shape != (row_count,):
        raise InputError(f"There are {row_count} rows, but labels has shape {given.shape}.")
    if given.dtype.kind not in "iubf" or (given.dtype.kind == "f" and (given != np.round(given)).any()):
        raise InputError("Labels must be whole numbers, counting from 0 (-1 for noise).")
    if given.min() < -1 or given.max() >= row_count:
        raise InputError(
            f"Labels must lie between -1 and {row_count - 1}, "
            f"but they run from {given.min()} to {given.max()}."
        )
    labels = np.require(given, np.int64, _KERNEL_LAYOUT)
    unused = np.flatnonzero(np.bincount(labels + 1)[1:] == 0)
    if len(unused):
        raise InputError(f"No row has label {unused[0]}. Labels count from 0, with none skipped.")
    return labels


def as_count(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """A view that refuses writes. Numba compiles a kernel anew for one, so give each kernel one kind."""
    view = values.view()
    view.flags.writeable = False
    return view


def frozen(record: T, *names: str) -> T:
    """The same dataclass, with these arrays, or all that it holds directly, made read-only."""
    for name, value in list(vars(record).items()):
        if isinstance(value, np.ndarray) and (name in names or not names):
            object.__setattr__(record, name, read_only(value))
    return record


def row_keys(rows: Floats) -> NDArray[np.void]:
    """One value for each row, equal where the rows are."""
    plain = np.add(rows, 0.0, order="C")  # adding 0 turns -0 into 0
    return plain.view(f"V{plain.shape[1] * plain.itemsize}").ravel()


def sample_rows(row_count: int, most: int, seed: int = 0) -> Ints:
    """Every row number if there are at most `most`, otherwise a seeded sample, in order."""
    if row_count <= most:
        return np.arange(row_count)
    return np.sort(np.random.default_rng(seed).choice(row_count, most, replace=False))
