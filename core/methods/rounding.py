"""How coarsely a table was rounded. Density estimates must not take piles of equal values for clusters."""

import numpy as np

from ..arrays import Floats


def rounding_steps(X: Floats, least_values: int = 2) -> Floats:
    """Each column's least gap between two values; 0 where it has fewer than `least_values` distinct ones."""
    gaps = (np.diff(np.unique(column)) for column in X.T)
    return np.array([own.min() if len(own) >= least_values - 1 else 0.0 for own in gaps])
