"""The neighbour map: rows that are near each other stay near, and nothing else is promised."""

import numpy as np

from ...arrays import Floats, Ints, sample_rows
from ...compute import Progress
from ...metrics import Space
from .tsne import tsne
from .view import View, frame, jitter

MOST_MAPPED = 2_000
_NEAREST_FOR_A_CENTRE = 9
_JITTER = 0.006  # of the map's width


def neighbour_view(
    space: Space, points: Floats, flat: View, notes: tuple[str, ...], progress: Progress
) -> View:
    """`flat` is the view to start from."""
    picks = sample_rows(len(flat.drawn), MOST_MAPPED)
    mapped, sample = flat.drawn[picks], points[flat.drawn[picks]]
    mapped_xy = tsne(space.distances(sample, sample), flat.xy[picks], progress)

    def place_rows(rows: Ints) -> Floats:
        places = np.searchsorted(mapped, rows).clip(max=len(mapped) - 1)
        is_new = mapped[places] != rows
        if is_new.any():
            places[is_new] = space.nearest(points[rows[is_new]], sample).labels
        xy = mapped_xy[places]
        xy[is_new] += (2 * jitter(rows[is_new]) - 1) * _JITTER * np.ptp(mapped_xy)
        return xy

    def place_centres(centres: Floats) -> Floats:
        """Among its nearest rows, where most of them are."""
        nearest = np.argsort(space.costs(centres, sample), axis=1)[:, :_NEAREST_FOR_A_CENTRE]
        spots = mapped_xy[nearest]
        middles = np.linalg.norm(spots[:, :, None] - spots[:, None], axis=3).sum(axis=2).argmin(axis=1)
        return spots[np.arange(len(spots)), middles]

    note = "A neighbour map (t-SNE) keeps alike rows together. Its gaps and sizes mean little."
    if len(mapped) < len(points):
        note += f" It was made from a random {len(mapped):,} rows; any other stands beside its nearest one."
    xy = place_rows(flat.drawn)
    ranges, ratio = frame(xy, 1.0)
    titles = ("Neighbour map: near means alike", "")
    return View(
        flat.drawn, xy, titles, ranges, ratio, (*notes, note), place_rows, place_centres, has_scale=False
    )
