"""A long column of plain decimals, converted straight from Arrow's buffers: about three times Arrow's
own speed."""

import numpy as np

from ...arrays import Floats
from ...compute import compiled
from ..grid import Texts

_MOST_DIGITS = 15  # so that the digits and the power of ten are both exact, and their quotient rounds rightly
_POWERS = 10.0 ** np.arange(_MOST_DIGITS + 1)


def plain_decimals(texts: Texts) -> tuple[Floats, bool] | None:
    """The values, and whether any has a point. None unless each cell is empty or like -12.5."""
    values, start, points = np.empty(len(texts)), 0, 0
    for chunk in filter(len, texts.chunks):
        _, offsets, data = chunk.buffers()
        edges = np.frombuffer(memoryview(offsets).toreadonly(), np.int32, len(chunk) + 1, 4 * chunk.offset)
        letters = np.frombuffer(memoryview(data or b"").toreadonly(), np.uint8)
        if chunk.null_count or (found := _convert(letters, edges, values[start : start + len(chunk)])) < 0:
            return None
        start, points = start + len(chunk), points + found
    return values, points > 0


@compiled
def _convert(letters: np.ndarray, edges: np.ndarray, values: Floats) -> int:
    """How many cells have a point; -1 at the first that is not plain."""
    points = 0
    for cell in range(len(values)):
        start, stop = edges[cell], edges[cell + 1]
        if start == stop:
            values[cell] = np.nan
            continue
        negative = letters[start] == 45
        digits, point = 0, -1
        for place in range(start + negative, stop):
            digit = np.int64(letters[np.uint64(place)]) - 48
            if 0 <= digit <= 9:
                digits = digits * 10 + digit
            elif digit == -2 and point < 0:
                point = place
            else:
                return -1
        if not 0 < stop - start - negative - (point >= 0) <= _MOST_DIGITS:
            return -1
        value = digits / _POWERS[stop - point - 1 if point >= 0 else 0]
        values[cell] = -value if negative else value
        points += point >= 0
    return points
