"""Heavy skew and wild values: the two ways in which a few cells come to decide the clusters."""

import numpy as np

from ...arrays import Floats

LEAST_ROWS = 20
_STRAY_SHARE, _MOST_STRAY_SHARE = 0.02, 0.05
_CHASM = 10  # widths of the bulk
_LEAST_BUNCH, _GLANCE = 8, 10_000
_LEAST_SKEW, _LEAST_SPAN, _LEAST_GAIN = 1.0, 10, 0.2
_WILD = 1.5  # widths of the bulk; for a bell curve, about eight deviations from its middle


def log_unit(values: Floats) -> float | None:
    """None unless the values span orders of magnitude, and a bell curve fits their logarithms far better.

    Else the size below which the logarithm turns into a straight line, so that it can take zeros and
    negative values; 0 where there are none. It is one of the values, so no change of unit matters.
    """
    ordered = np.sort(values)
    if len(ordered) < LEAST_ROWS or np.count_nonzero(np.diff(ordered)) < 8:
        return None
    strays = _strays(ordered)
    body = ordered[strays:-strays]  # or one typo would pass for skew
    size = max(-body[0], body[-1])
    if body[0] == body[-1] or _skewness(body := body / size) < _LEAST_SKEW:
        return None
    sizes = np.abs(ordered[ordered != 0])
    small = 2 * np.median(sizes) if ordered[strays] < 0 else ordered[strays] or np.quantile(sizes, 0.1)
    if size < _LEAST_SPAN * small:
        return None
    unit = 0.0 if ordered[0] > 0 else float(np.quantile(sizes, 0.1 if ordered[0] == 0 else 0.25))
    stretch = np.abs(body) + unit / size
    logged = np.sign(body) * np.log(stretch * size / unit) if unit else np.log(body)
    gain = np.log(body.std() / logged.std()) - np.log(stretch).mean()  # in log-likelihood, for each row
    return unit if gain > _LEAST_GAIN else None


def ordinary_range(values: Floats, least_width: float = 0.0) -> tuple[float, float]:
    """The ends of the values that are not wild; infinite at an end where none is.

    A value is wild if it lies well farther from the bulk of its column than that bulk is wide. A tight bunch
    of such values is a small group, and no slip.
    """
    if len(values) < LEAST_ROWS:
        return -np.inf, np.inf
    if len(values) > 4 * _GLANCE:  # most columns plainly have none, and need not be put in order
        low, high = np.quantile(values[:: len(values) // _GLANCE], (_MOST_STRAY_SHARE, 1 - _MOST_STRAY_SHARE))
        reach = 0.9 * _WILD * (high - low)
        if low - reach < values.min() and values.max() < high + reach:
            return -np.inf, np.inf
    ordered = np.sort(values)
    strays = _strays(ordered)
    low, high = ordered[strays], ordered[-1 - strays]
    width = max(high - low, least_width)
    if not 0 < width < np.inf:
        return -np.inf, np.inf
    return -_upper_end(-ordered[: strays + 1], -low, width), _upper_end(ordered[-1 - strays :], high, width)


def _upper_end(tail: Floats, edge: float, width: float) -> float:
    wild = tail > edge + _WILD * width
    if not wild.any():
        return np.inf
    far, end = np.sort(tail[wild]), float(tail[~wild].max())
    if len(far) >= _LEAST_BUNCH and 0 < far[-1] - far[0] < min(width, far[0] - end):
        return np.inf
    return end


def _strays(ordered: Floats) -> int:
    """How many values at each end are no part of the bulk: a few, or all that lie beyond a chasm."""
    few, most = (max(1, round(share * len(ordered))) for share in (_STRAY_SHARE, _MOST_STRAY_SHARE))
    gaps = np.maximum(np.diff(ordered[: most + 1]), np.diff(ordered[-most - 1 :])[::-1])
    width = ordered[-most - 1] - ordered[most]
    beyond = np.flatnonzero((gaps > _CHASM * width) & (width > 0)) + 1
    return int(max([few, *beyond]))


def _skewness(values: Floats) -> float:
    centred = values - values.mean()
    squares = centred * centred
    return float((squares * centred).mean() / squares.mean() ** 1.5)
