"""Carries the clusters of a sample over to the other rows."""

import numpy as np

from ..arrays import Floats, Ints
from ..compute import Progress, silent, spans
from ..metrics import Space


def nearest_of(space: Space, points: Floats, sampled: Floats, progress: Progress = silent) -> Ints:
    """For each point, the position of the nearest sampled point."""
    nearest = np.empty(len(points), dtype=np.int64)
    for start, stop in spans(len(points), sampled.size, most_work=2e9):
        progress(start / len(points), "Assigning the other rows")
        nearest[start:stop] = space.nearest(points[start:stop], sampled).labels
    return nearest
