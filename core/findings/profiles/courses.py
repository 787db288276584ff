"""A curve's course in time, in a few words."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...words import listed

_ONE_WAY = 0.75  # of its span, which a rising or falling curve covers from start to end
_HIGH, _LOW = 0.6, 0.4  # of its span: a peak must reach the one, and ends only below the other
_BRIEF, _MOST_PEAKS = 0.2, 3
_PLATEAU = 0.85


def course_words(curve: Floats, when: Sequence[str]) -> str:
    """`curve` is not level, and has no blanks."""
    shares = (curve - curve.min()) / np.ptp(curve)
    if abs(change := shares[-1] - shares[0]) >= _ONE_WAY:
        halfway = when[int(np.argmax((shares - shares[0]) / change >= 0.5))]
        return f"{'rises' if change > 0 else 'falls'}, halfway by {halfway}"
    is_dip = min(shares[0], shares[-1]) > 0.5
    shares, (verb, state) = (1 - shares, ("dips", "low")) if is_dip else (shares, ("peaks", "high"))
    stretches = np.split(np.arange(len(shares)), np.flatnonzero(np.diff(shares > _LOW)) + 1)
    stretches = [own for own in stretches if shares[own].max() >= _HIGH]
    peaks = [own[shares[own].argmax()] for own in stretches]
    if len(peaks) > _MOST_PEAKS:
        return f"{verb} {len(peaks)} times, most at {when[int(shares.argmax())]}"
    top = np.flatnonzero(shares >= _PLATEAU)
    if len(peaks) == 1 and len(top) > max(2, _BRIEF * len(shares)):
        return f"{state} from {when[top[0]]} to {when[top[-1]]}"
    return f"{verb} at {listed([when[place] for place in peaks])}"
