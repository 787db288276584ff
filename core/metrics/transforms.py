"""Row transforms that reduce a metric to one of the kernel's base forms."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Bools, Floats
from ..errors import InputError
from ..prepare.reasons import Reason
from . import globe
from .metric import Metric

_CELLS_AT_ONCE = 100_000
_NEGLIGIBLE_VARIANCE = 1e-12  # as a share of the largest; rounding in a covariance reaches about 1e-15


def linear_map(metric: Metric, X: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean; the M for which the metric is Euclidean between rows of (X - mean) @ M; and the way back."""
    if len(X) < 2:
        raise InputError(f"{metric.label} needs at least two rows, to see how the columns vary together.")
    summaries = [(block.max(axis=1), block.min(axis=1), (block / len(X)).sum(axis=1)) for block in _turned(X)]
    tops, bottoms, shares = zip(*summaries, strict=True)
    highs, lows, means = np.max(tops, axis=0), np.min(bottoms, axis=0), np.sum(shares, axis=0)
    varies = highs > lows
    # Rank is judged on standardised columns, or one near 5e9 would erase one near 0.3.
    size = np.where(varies, np.maximum(highs - means, means - lows), np.inf)
    centred = ((block - means[:, None]) / size[:, None] for block in _turned(X))
    if X.shape[1] > len(X) and varies.all():  # most variances are 0, and need not be found
        columns = np.hstack(list(centred))
        lengths = np.sqrt(np.einsum("ij,ij->i", columns, columns))
        axes, widths, _ = np.linalg.svd(columns / lengths[:, None], full_matrices=False)
        variances, axes = np.square(widths[::-1]), axes[:, ::-1]
    else:
        products = sum((block @ block.T for block in centred), np.zeros(1))
        lengths = np.sqrt(np.where(varies, products.diagonal(), 1.0))
        correlation = products / np.outer(lengths, lengths)
        np.fill_diagonal(correlation, 1.0)
        variances, axes = np.linalg.eigh(correlation)
    deviation = lengths / np.sqrt(len(X) - 1)
    kept = variances > _NEGLIGIBLE_VARIANCE * variances[-1]
    variances, axes = variances[kept], axes[:, kept]
    widths, units = np.sqrt(variances), size * deviation
    along = axes.T * np.where(varies, units, 0.0)  # the directions in which the rows vary, in their own units
    if metric.transform == "whiten":
        return means, axes / widths / units[:, None], along * widths[:, None]
    # Where one column follows from others, the way back must keep to those directions.
    back = axes.T if kept.all() else np.linalg.pinv(along @ axes) @ along
    return means, axes * widths / X.shape[1], back / widths[:, None] * X.shape[1]


def _turned(X: Floats) -> Iterator[Floats]:
    """Blocks of rows, transposed: NumPy is several times faster along a row than down a column."""
    step = max(X.shape[1], _CELLS_AT_ONCE // X.shape[1])
    return (X[start : start + step].T.copy() for start in range(0, len(X), step))


def undefined_rows(metric: Metric, X: Floats) -> Bools:
    """Rows that the metric cannot measure, such as all zeros for cosine or a flat one for correlation."""
    if metric.is_on_globe and X.shape[1] == 2:
        return globe.off_the_globe(X)
    if metric.skips_blanks:
        return np.logical_and.reduce(np.isnan(X), axis=1)
    if metric.transform == "unit":
        return np.count_nonzero(X, axis=1) == 0
    if metric.transform == "centred unit":
        return np.count_nonzero(X[:, :1] != X, axis=1) == 0
    return np.zeros(len(X), dtype=bool)


def undefined_reason(metric: Metric) -> Reason:
    if metric.is_on_globe:
        return Reason.NO_PLACE
    if metric.skips_blanks:
        return Reason.ALL_BLANK
    return Reason.NO_DIRECTION if metric.transform == "unit" else Reason.NO_PATTERN


def unit_rows(metric: Metric, X: Floats) -> Floats:
    """Each row at length 1. A row with no direction comes back as zeros."""
    rows = X - X.mean(axis=1, keepdims=True) if metric.transform == "centred unit" else X.copy()
    squares = np.einsum("ij,ij->i", rows, rows)
    extreme = np.flatnonzero((squares < 1e-280) | (squares > 1e280))
    if len(extreme):
        largest = np.abs(rows[extreme]).max(axis=1, keepdims=True)
        rows[extreme] /= np.where(largest > 0, largest, 1.0)
        squares[extreme] = np.maximum(np.square(rows[extreme]).sum(axis=1), 1.0)
    rows /= np.sqrt(squares)[:, None]
    return rows


def indexed_rows(matrix: Floats) -> Floats:
    """A distance matrix as rows for the LOOKUP form, so that any subset of them still works."""
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"A distance matrix must be square, but this one is {matrix.shape}.")
    if matrix.min() < 0 or matrix.diagonal().any() or not np.allclose(matrix, matrix.T, rtol=1e-9, atol=0):
        raise InputError("A distance matrix must be symmetric, never negative, and zero on its diagonal.")
    return np.column_stack([np.arange(len(matrix), dtype=np.float64), matrix])
