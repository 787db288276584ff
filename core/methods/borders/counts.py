"""The one statistic behind every test of a border."""

import math

from ...compute import compiled


@compiled(inline=True)
def thinning(inside: float, inside_width: float, border: float, border_width: float) -> float:
    """By how many standard errors the rows lie thinner in the border's band than in one inside a cluster.

    It is the signed root of the likelihood ratio for two Poisson counts.
    """
    even, ratio = (inside + border) / (inside_width + border_width), 0.0
    if inside > 0:
        ratio += inside * math.log(inside / (even * inside_width))
    if border > 0:
        ratio += border * math.log(border / (even * border_width))
    size = math.sqrt(max(2 * ratio, 0.0))
    return size if inside * border_width > border * inside_width else -size
