"""Powers, exponentials and arcsines in operations that vectorise. `**` does not, and is ten times slower."""

import math

from ..compute import compiled
from .lanes import Lanes, binary_exponent, greater, if_less, lesser, nearest_whole, root, two_to_the

_LN_2 = math.log(2)
_LEAST = 2.0**-1022
# Series, highest term first, each long enough to leave an error below 1e-16.
_LOG2_SERIES = tuple(2 / _LN_2 / (2 * n + 1) for n in range(10, -1, -1))
_EXP2_SERIES = tuple(_LN_2**n / math.factorial(n) for n in range(13, -1, -1))
_ARCSINE_SERIES = tuple(math.comb(2 * n, n) / 4**n / (2 * n + 1) for n in range(23, -1, -1))


@compiled(inline=True)
def _power_of_two(large: Lanes, small: Lanes) -> Lanes:
    """The exponent comes in two parts, so that neither rounds the other away."""
    whole = nearest_whole(large + small)
    rest, series = large - whole + small, whole * 0.0
    for term in _EXP2_SERIES:
        series = series * rest + term
    return series * two_to_the(lesser(greater(whole, -1023.0), 1024.0))


@compiled(inline=True)
def exponential(exponent: Lanes) -> Lanes:
    """For a finite exponent, to about 13 digits."""
    return _power_of_two(exponent * (1 / _LN_2), 0.0)


@compiled
def power(base: Lanes, exponent: float) -> Lanes:
    """For base >= 0 and exponent > 0, to about 14 digits. Results below 1e-307 become 0."""
    safe = lesser(greater(base, _LEAST), 1 / _LEAST)
    doublings = binary_exponent(safe * math.sqrt(2))
    near_one = safe * two_to_the(0.0 - doublings)
    ratio = (near_one - 1.0) / (near_one + 1.0)
    square, series = ratio * ratio, ratio * 0.0
    for term in _LOG2_SERIES:
        series = series * square + term
    result = _power_of_two(doublings * exponent, series * ratio * exponent)
    return if_less(base, _LEAST, 0.0, if_less(1 / _LEAST, base, math.inf, result))


@compiled(inline=True)
def arcsine(sine: Lanes) -> Lanes:
    """For a sine from 0 to 1. The series is quick only up to a half, so the rest is reflected there."""
    small = if_less(0.5, sine, root((1.0 - sine) * 0.5), sine)
    square, series = small * small, small * 0.0
    for term in _ARCSINE_SERIES:
        series = series * square + term
    return if_less(0.5, sine, math.pi / 2 - series * small * 2.0, series * small)
