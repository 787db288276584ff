"""Putting columns on a common scale."""

import numpy as np

from ...arrays import Floats

SCALINGS = {
    "auto": "Automatic",
    "zscore": "Z-score",
    "minmax": "From 0 to 1",
    "robust": "Robust (median and quartiles)",
    "common": "One scale for all columns",
    "none": "None",
}
CHOSEN_AUTOMATICALLY = {
    "zscore": "z-score",
    "common": "one scale for all",
    "minmax": "from 0 to 1",
    "none": "none",
    "rms": "divided by typical size",
}
_DECIDES_THE_ANGLE = 0.8  # one column's share of the rows' squared length


def automatic_scaling(wanted: str, columns: list[Floats]) -> str:
    """`wanted` is the metric's: "size" scales only if one column's sheer size would decide the angle."""
    if wanted != "size":
        return wanted
    sizes = np.array([_root_mean_square(column) for column in columns])
    return (
        "rms" if len(sizes) > 1 and 1 / np.square(sizes / sizes.max()).sum() > _DECIDES_THE_ANGLE else "none"
    )


def fit_scaling(scaling: str, values: Floats) -> tuple[float, float]:
    """The shift and divisor for a column that varies and has no blanks."""
    if scaling == "none":
        return 0.0, 1.0
    if scaling == "rms":
        return 0.0, _root_mean_square(values)
    if scaling == "minmax":
        return float(values.min()), float(values.max() - values.min())
    size = _size(values)
    if scaling == "robust":
        low, middle, high = np.percentile(values, [25, 50, 75])
        return float(middle), float(high - low) or deviation(values)
    return float((values if size == 1 else values / size).mean() * size), deviation(values)


def deviation(values: Floats) -> float:
    size = _size(values)
    return float((values if size == 1 else values / size).std(ddof=1) * size)


def _root_mean_square(values: Floats) -> float:
    size = _size(values)
    return float(np.sqrt(np.square(values / size).mean()) * size)


def _size(values: Floats) -> float:
    """What to divide by so that squares neither overflow nor vanish; 1 for everyday numbers."""
    largest = float(max(values.max(), -values.min()))
    return 1.0 if 1e-100 < largest < 1e100 or largest == 0 else largest
