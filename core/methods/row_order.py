"""An order of the rows that no shuffle, order of columns or change of unit alters."""

import numpy as np

from ..arrays import Floats, Ints
from ..compute import compiled

_GRAIN = 1e5 * np.pi  # far coarser than rounding error, and never on a tie between round numbers


def own_order(X: Floats) -> Ints:
    """As good as a random order, but decided by the rows' values alone. Equal rows are side by side."""
    keys = np.zeros(len(X), dtype=np.uint64)
    _scramble(X, X.min(axis=0), X.max(axis=0), keys)
    return keys.argsort()


def evenly(order: Ints, most: int) -> Ints:
    """At most `most` rows from all along the order, so that equal rows keep their share."""
    return order if len(order) <= most else order[np.arange(most) * len(order) // most]


@compiled
def _scramble(X: Floats, lows: Floats, highs: Floats, keys: np.ndarray) -> None:
    scales = _GRAIN / np.maximum(highs - lows, 1e-300)
    # Each column is told from the others by its mean, or rows that swap two answers would share a key.
    marks = np.zeros(X.shape[1])
    for row in range(len(X)):
        for f in range(X.shape[1]):
            marks[f] += (X[row, f] - lows[f]) * scales[f] / len(X)
    for row in range(len(X)):
        for f in range(X.shape[1]):
            bits = np.uint64((X[row, f] - lows[f]) * scales[f] + 0.5) + (np.uint64(marks[f]) << np.uint64(20))
            for _ in range(2):
                bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0x9E37_79B9_7F4A_7C15)
            keys[row] += bits ^ (bits >> np.uint64(32))
