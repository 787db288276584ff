"""Latitude and longitude in degrees, as points in km from the middle of the Earth."""

from typing import Any

import numpy as np

from ..arrays import Bools, Floats, as_rows
from .forms import EARTH_RADIUS


def read_places(table: Any) -> Floats:
    """Latitude comes first, unless the columns' names say otherwise."""
    X, names = as_rows(table), [str(name).lower() for name in getattr(table, "columns", ())]
    return X[:, ::-1].copy() if len(names) == 2 and "lat" in names[1] and "lat" not in names[0] else X


def off_the_globe(X: Floats) -> Bools:
    """Longitudes may run from −180 to 180 or from 0 to 360. A blank is nowhere."""
    return ~((np.abs(X[:, 0]) <= 90) & (np.abs(X[:, 1]) <= 360))


def as_points(X: Floats) -> Floats:
    # Each place gets one point, whichever way its longitude is written.
    latitudes, longitudes = np.radians(X[:, 0]), np.radians(within_half_a_turn(X[:, 1], 0.0))
    from_axis = np.where(np.abs(X[:, 0]) == 90, 0.0, np.cos(latitudes))
    points = np.column_stack(
        [from_axis * np.cos(longitudes), from_axis * np.sin(longitudes), np.sin(latitudes)]
    )
    return points * EARTH_RADIUS


def as_degrees(points: Floats) -> Floats:
    x, y, z = points.T
    return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))


def within_half_a_turn(longitudes: Floats, middle: Floats | float) -> Floats:
    """The same meridians, numbered so that they run on across the date line on both sides of `middle`."""
    return longitudes - 360 * np.floor((longitudes - middle) / 360 + 0.5)


def from_map(xy: Floats) -> Floats:
    """A map has longitude first, and may number it past 180."""
    return np.column_stack([xy[:, 1], within_half_a_turn(xy[:, 0], 0.0)])


def unbroken(X: Floats) -> Floats:
    """The same places, with longitudes that do not jump between them."""
    return np.column_stack([X[:, 0], within_half_a_turn(X[:, 1], middle_longitude(X[:, 1]))])


def middle_longitude(longitudes: Floats) -> float:
    """Opposite the widest stretch that holds no place: a map centred here is cut where it parts nothing."""
    ordered = np.sort(within_half_a_turn(longitudes, 0.0))
    gaps = np.diff(ordered, append=ordered[0] + 360)
    # Where places go all the way round, a map looks best cut at the date line.
    widest = len(gaps) - 1 if gaps.max() < max(2 * gaps[-1], 10) else gaps.argmax()
    opposite = ordered[widest] + gaps[widest] / 2 + 180
    return float(within_half_a_turn(opposite, np.median(longitudes)))
