"""Each cluster's average in the table's own units."""

import numpy as np

from ...arrays import Floats, Ints


def observed_averages(observed: Floats, labels: Ints, k: int) -> Floats:
    """k x features, from the values that were there; NaN where a cluster has none in a column."""
    averages = np.empty((k, observed.shape[1]))
    for feature, values in enumerate(observed.T):
        seen = ~np.isnan(values)
        bins = np.where(seen, labels + 1, 0)
        with np.errstate(invalid="ignore"):
            averages[:, feature] = (np.bincount(bins, values, k + 1) / np.bincount(bins, minlength=k + 1))[1:]
    return averages
