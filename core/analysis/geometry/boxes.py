"""Rows in nested boxes, so that a search can rule out many at once."""

import numpy as np

from ...arrays import Floats, Ints

LEAF = 16
_KEPT_IN_ORDER = 16 * LEAF


def boxed(points: Floats, rows: Ints) -> tuple[Ints, Floats]:
    """The rows with near ones together, and the boxes' low and high corners.

    Box `2 * first + leaves - 1` holds that many leaves of LEAF rows, from leaf number `first`. `leaves` is
    a power of two that divides `first`. A row stays within its doubling of the given order (places 256 to
    511, 512 to 1,023, ...), so early rows stay early.
    """
    levels = ((len(rows) - 1) // LEAF).bit_length()
    rows = rows.copy()
    for level in range(levels):
        _sort_stretches(rows, points[:, level % points.shape[1]], LEAF << (levels - level))
    leaves = points[np.pad(rows, (0, -len(rows) % LEAF), "edge")].reshape(-1, LEAF, points.shape[1])
    boxes = np.full((2 << levels, 2, points.shape[1]), [[np.inf], [-np.inf]])
    for corner, outermost in enumerate((np.minimum, np.maximum)):
        corners = boxes[:, corner]
        corners[: 2 * len(leaves) : 2] = outermost.reduce(leaves, axis=1)
        for half in 2 ** np.arange(levels):
            left, parent, right = (corners[place * half - 1 :: 4 * half] for place in (1, 2, 3))
            outermost(left, right, out=parent)
    return rows, boxes


def _sort_stretches(rows: Ints, column: Floats, size: int) -> None:
    """Sort each stretch of `size` rows but the first."""
    start = max(size, _KEPT_IN_ORDER)
    later = rows[start:]
    values = np.pad(column[later], (0, -len(later) % size), constant_values=np.inf).reshape(-1, size)
    order = values.argsort(axis=1) + size * np.arange(len(values))[:, None]
    later[:] = later[order.ravel()[: len(later)]]
