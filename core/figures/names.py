"""Row names written on the plot, where the table is small enough to read them."""

import numpy as np

from ..analysis.projection import View
from ..arrays import Floats
from ..pipeline import Dataset
from . import theme
from .scatter_plot import positions
from .theme import Spec

_MOST_NAMED = 20
_LETTER = np.array([0.012, 0.042])  # its width and height, as shares of a plot of the usual size
_SIDES = {"middle right": (1, 0), "middle left": (-1, 0), "top center": (0, 1), "bottom center": (0, -1)}


def name_traces(data: Dataset, view: View) -> list[Spec]:
    """One trace, or none. Rows on one spot share a label."""
    if len(view.drawn) > _MOST_NAMED:
        return []
    names = data.prepared.row_names(view.drawn)
    if all(name.startswith("Row ") for name in names):
        return []
    shares = (view.xy - view.ranges[:, 0]) / np.ptp(view.ranges, axis=1)
    spots, firsts, spot_of = np.unique(shares.round(3), axis=0, return_index=True, return_inverse=True)
    labels = [[names[row] for row in np.flatnonzero(spot_of == spot)] for spot in range(len(spots))]
    sizes = np.array([(min(max(map(len, lines)), 20), len(lines)) for lines in labels]) * _LETTER
    return [
        {
            "type": "scatter",
            "name": "Names",
            "mode": "markers+text",
            **positions(view.xy[firsts]),
            "text": ["<br>".join(theme.literal(name, 20) for name in lines) for lines in labels],
            "textposition": _sides(spots, sizes),
            "textfont": {"size": 12},
            "marker": {"size": 14, "opacity": 0},
            "hoverinfo": "skip",
            "cliponaxis": False,
        }
    ]


def _sides(spots: Floats, sizes: Floats) -> list[str]:
    """Each label in turn, the tallest first, takes the side where it covers least of the rest."""
    middles, halves = spots, np.full_like(spots, _LETTER[1] / 3)
    sides = [""] * len(spots)
    for spot in np.argsort(-sizes[:, 1], kind="stable"):
        half = sizes[spot] / 2
        tries = spots[spot] + np.array(list(_SIDES.values())) * (half + _LETTER[1] / 2)
        covered = (half + halves - np.abs(tries[:, None] - middles)).clip(0).prod(axis=2).sum(axis=1)
        sides[spot] = list(_SIDES)[covered.argmin()]
        middles, halves = np.vstack([middles, tries[covered.argmin()]]), np.vstack([halves, half])
    return sides
