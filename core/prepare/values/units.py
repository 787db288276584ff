"""Which columns share a unit, judged by their cells and then by their names."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ..columns.headings import is_background, series_among
from .tails import log_unit

WIDE, _LONG_SERIES = 50, 8
_LONGEST_MAP = 8.0  # past this, the unit of one side has more likely been changed
_ALIKE = 3.0  # the most by which the spreads of columns in one unit usually differ


def on_one_scale(names: Sequence[str], columns: Floats) -> list[str]:
    """Columns that run between the same two ends, as ratings and pixels do, and those that stay within.

    `columns` has a row for each name. A stray value beyond an end does not count against its column.
    """
    if len(names) < 3:
        return []
    ordered, counts = np.sort(columns, axis=1), np.count_nonzero(~np.isnan(columns), axis=1)
    places, strays, last = np.arange(len(names)), counts // 100, (counts - 1).clip(0)
    lows, highs = ordered[:, 0], ordered[places, last]
    stepped = (np.nan_to_num(columns) % 1 == 0).all(axis=1)
    # Yes and no make no scale of measurement.
    graded = np.count_nonzero(np.diff(ordered, axis=1) > 0, axis=1) > 1
    ends = Counter(zip(lows[graded].tolist(), highs[graded].tolist(), strict=True))
    if not ends:
        return []
    (low, high), count = max(ends.items(), key=lambda item: (item[1], item[0][1] - item[0][0], item[0]))
    if count < max(3, len(names) / 4):
        return []
    within = (ordered[places, strays] >= low) & (ordered[places, last - strays] <= high)
    if stepped[(lows == low) & (highs == high)].all():
        within &= stepped
    else:
        within &= highs - lows > (high - low) / _ALIKE
    return [name for name, fits in zip(names, within, strict=True) if fits and not is_background(name)]


def alike_in_size(columns: Floats, most_ratio: float) -> bool:
    """Whether the columns spread about equally widely, or are all counts with many zeros."""
    ordered = np.sort(columns, axis=1)
    last = (np.count_nonzero(~np.isnan(columns), axis=1) - 1).clip(0)
    places, strays = np.arange(len(columns)), last // 50
    with np.errstate(all="ignore"):
        spreads = ordered[places, last - strays] - ordered[places, strays]
        if len(columns) < WIDE:
            return bool(spreads.max() <= most_ratio * spreads.min())
        narrow, wide = np.nanquantile(spreads, (0.1, 0.9))
    counts = np.mean(ordered[:, 0] == 0) > 0.5 and (np.nan_to_num(columns) % 1 == 0).all()
    return bool(wide <= 2 * _ALIKE * narrow or counts or are_amounts(columns))


def are_amounts(columns: Floats) -> bool:
    """Whether hundreds of columns span orders of magnitude, as counts of genes or words do."""
    if len(columns) < 4 * WIDE or (columns < 0).any():
        return False
    pooled = columns[:: len(columns) // (4 * WIDE), :100].ravel()
    return log_unit(pooled[~np.isnan(pooled)]) is not None


def sharing_a_unit(names: Sequence[str], columns: Floats) -> list[str]:
    """The largest set of these columns that is plainly in one unit; it may be empty."""
    scale = on_one_scale(names, columns)
    if 2 * len(scale) > len(names):
        return scale
    one_series = [len(series) for series in series_among(names)] == [len(names)]
    is_map = one_series and (len(names) == 2 or len(names[0]) == 1)  # which may well be long and narrow
    # A few columns called V1 to V5 may be anything.
    likely = is_map or len(names) >= (_LONG_SERIES if one_series else WIDE)
    if likely and alike_in_size(columns, _LONGEST_MAP if is_map else _ALIKE):
        return list(names)
    return scale
