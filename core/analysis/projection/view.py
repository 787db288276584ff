"""What every view tells a figure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats, Ints

ViewKind = Literal["pca", "profiles", "neighbours"]
Axes = tuple[int, int] | ViewKind | None
"""Two columns of X, a view of them all, or None for the view that suits the table."""

MOST_DRAWN = 20_000
_PICTURE_SHAPE = 1.4  # width over height


@dataclass(frozen=True, eq=False)
class Lines:
    """Rows and centres as lines across the columns."""

    places: Floats
    """Of the columns along the picture."""
    labels: list[str]
    is_time: bool
    title: str
    """What a line's height means."""
    of_rows: Callable[[Ints], Floats]
    of_centres: Callable[[Floats], Floats]
    """From points of the metric's space."""


@dataclass(frozen=True, eq=False)
class View:
    drawn: Ints
    """The rows to draw: all of them, or a sample."""
    xy: Floats
    """Of the drawn rows."""
    titles: tuple[str, str]
    ranges: Floats
    """[[left, right], [bottom, top]]."""
    scale_ratio: float | None
    """How many x units are as long as one y unit, where the metric has an opinion."""
    notes: tuple[str, ...]
    place_rows: Callable[[Ints], Floats]
    place_centres: Callable[[Floats], Floats]
    """From points of the metric's space."""
    to_points: Callable[[Floats], Floats] | None = None
    """From the picture back to points. Only where the picture hides nothing, so that shading is true."""
    ray_origin: Floats | None = None
    """Set where centres are directions from this spot."""
    is_strip: bool = False
    """One feature: height means nothing."""
    place_values: Callable[[Floats], Floats] | None = None
    """From the table's own units."""
    short_titles: tuple[str, str] | None = None
    """For a phone."""
    has_scale: bool = True
    """False where positions have no unit, and outlines drawn from them would mislead."""
    loadings: Floats | None = None
    """Features x 2: how much each makes of each axis."""
    lines: Lines | None = None
    """Set for the profile view. A figure that needs points draws the rest of this View instead."""


def frame(xy: Floats, ratio: float | None) -> tuple[Floats, float | None]:
    """Axis ranges with a margin; at equal scale, widened to the shape of the picture."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    half = np.where(high > low, (high - low) * 0.56, np.maximum(np.abs(high) * 0.1, 1.0))
    if ratio is not None:
        width = max(half[0], half[1] * ratio * _PICTURE_SHAPE)
        half = np.array([width, width / ratio / _PICTURE_SHAPE])
    middle = low / 2 + high / 2
    return np.column_stack([middle - half, middle + half]), ratio


def jitter(rows: Ints) -> Floats:
    """Two numbers from 0 to 1 for each row. They look random, but a row always gets the same ones."""
    return np.sin(rows[:, None] * [12.9898, 78.233]) * 43758.5453 % 1
