"""Classical multidimensional scaling: a flat picture made from distances alone."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, sample_rows
from ...metrics import Space
from .view import View, frame

MOST_LANDMARKS = 600


@dataclass(frozen=True, eq=False)
class Map:
    """Fitted to some landmark points. Any point is placed by its distances to those (Gower's formula)."""

    space: Space
    landmarks: Floats
    unit: float
    typical_squares: Floats
    directions: Floats
    shares: Floats
    """Of each direction: its eigenvalue over the sum of all their sizes."""

    def place(self, points: Floats) -> Floats:
        squares = np.square(self.space.distances(points, self.landmarks) / self.unit)
        return (self.typical_squares - squares) / 2 @ self.directions * self.unit


def fit_map(space: Space, points: Floats, count: int = 2) -> Map:
    landmarks = points[sample_rows(len(points), MOST_LANDMARKS)]
    distances = space.distances(landmarks, landmarks)
    unit = float(distances.max()) or 1.0  # squares of the user's own units could overflow
    squares = np.square(distances / unit)
    typical = squares.mean(axis=0)
    sizes, axes = np.linalg.eigh((typical + typical[:, None] - typical.mean() - squares) / 2)
    directions, shares = np.zeros((len(landmarks), count)), np.zeros(count)
    for place, (size, axis) in enumerate(zip(sizes[::-1][:count], axes.T[::-1][:count], strict=True)):
        if size > 1e-10 * sizes[-1] > 0:
            # A direction's sign is arbitrary; fixing it keeps the picture from flipping.
            directions[:, place] = axis * np.sign(axis[np.abs(axis).argmax()]) / np.sqrt(size)
            shares[place] = size / np.abs(sizes).sum()
    return Map(space, landmarks, unit, typical, directions, shares)


def distance_view(space: Space, points: Floats, drawn: Ints, notes: tuple[str, ...]) -> View:
    fitted = fit_map(space, points)
    xy = fitted.place(points[drawn])
    source = f" (judged on {len(fitted.landmarks):,} items)" if len(fitted.landmarks) < len(points) else ""
    note = (
        "Only distances are known, so this is a map drawn from them (classical MDS). It shows "
        f"{fitted.shares.sum():.0%} of their pattern{source}. The clusters come from the distances."
    )
    titles, notes = ("MDS direction 1", "MDS direction 2"), (*notes, note)
    return View(
        drawn, xy, titles, *frame(xy, 1.0), notes, lambda rows: fitted.place(points[rows]), fitted.place
    )
