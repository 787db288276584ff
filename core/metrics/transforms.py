"""Row transforms that reduce a metric to one of the kernel's base forms."""

import numpy as np

from ..arrays import Bools, Floats
from ..errors import InputError
from ..prepare.reasons import Reason
from . import globe
from .metric import Metric

_NEGLIGIBLE_VARIANCE = 1e-12  # as a share of the largest; rounding in a covariance reaches about 1e-15


def linear_map(metric: Metric, X: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean; the M for which the metric is Euclidean between rows of (X - mean) @ M; and the way back."""
    if len(X) < 2:
        raise InputError(f"{metric.label} needs at least two rows, to see how the columns vary together.")
    centred = X.T.copy()  # NumPy is several times faster along a row than down a column
    highs, lows, means = centred.max(axis=1), centred.min(axis=1), centred.mean(axis=1)
    varies = highs > lows
    # Rank is judged on standardised columns, or one near 5e9 would erase one near 0.3.
    size = np.where(varies, np.maximum(highs - means, means - lows), np.inf)
    centred -= means[:, None]
    centred /= size[:, None]
    deviation = np.where(varies, np.sqrt(np.einsum("ij,ij->i", centred, centred) / (len(X) - 1)), 1.0)
    centred /= deviation[:, None] * np.sqrt(len(X) - 1)
    variances, axes = _axes_of_correlation(centred, varies)
    kept = variances > _NEGLIGIBLE_VARIANCE * variances[-1]
    variances, axes = variances[kept], axes[:, kept]
    widths, units = np.sqrt(variances), size * deviation
    along = axes.T * np.where(varies, units, 0.0)  # the directions in which the rows vary, in their own units
    if metric.transform == "whiten":
        return means, axes / widths / units[:, None], along * widths[:, None]
    # Where one column follows from others, the way back must keep to those directions.
    back = axes.T if kept.all() else np.linalg.pinv(along @ axes) @ along
    return means, axes * widths / X.shape[1], back / widths[:, None] * X.shape[1]


def _axes_of_correlation(columns: Floats, varies: Bools) -> tuple[Floats, Floats]:
    """Rising variances and their axes, from columns of length 1 that are given as rows."""
    if len(columns) > columns.shape[1] and varies.all():  # most variances are 0, and need not be found
        axes, widths, _ = np.linalg.svd(columns, full_matrices=False)
        return np.square(widths[::-1]), axes[:, ::-1]
    correlation = columns @ columns.T
    np.fill_diagonal(correlation, 1.0)
    return np.linalg.eigh(correlation)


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
