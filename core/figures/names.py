"""Row names written on the plot, where the table is small enough to read them."""

import numpy as np

from ..analysis.projection import View
from ..arrays import Floats, sample_rows
from ..result import Dataset
from . import theme
from .scatter_plot import positions
from .theme import Spec

MOST_LETTERS = 20
_MOST_NAMED, _MOST_AVOIDED = 20, 300
_LETTER = np.array([0.012, 0.042])  # its width and height, as shares of a plot of the usual size
_SIDES = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1, 0), "middle left": (-1, 0)}


def name_traces(data: Dataset, view: View, numbers_too: bool = False) -> list[Spec]:
    """One trace, or none. Rows on one spot share a label. `numbers_too` is for captions that say "Row 3"."""
    if len(view.drawn) > _MOST_NAMED:
        return []
    names = data.prepared.row_names(view.drawn)
    if not numbers_too and all(name.startswith("Row ") for name in names):
        return []
    spots = _as_shares(view, view.xy).round(3)
    _, firsts, spot_of = np.unique(spots, axis=0, return_index=True, return_inverse=True)
    labels = [[names[row] for row in np.flatnonzero(spot_of == spot)] for spot in range(len(firsts))]
    return [
        {
            "type": "scatter",
            "name": "Names",
            "mode": "markers+text",
            **positions(view.xy[firsts]),
            "text": ["<br>".join(theme.literal(name, MOST_LETTERS) for name in lines) for lines in labels],
            "textposition": label_sides(view, view.xy[firsts], labels),
            "textfont": {"size": 12},
            "marker": {"size": 14, "opacity": 0},
            "hoverinfo": "skip",
            "cliponaxis": False,
        }
    ]


def label_sides(view: View, xy: Floats, labels: list[list[str]]) -> list[str]:
    """Each label in turn, the tallest first, takes the side where it covers least and stays in the plot."""
    spots = _as_shares(view, xy)
    sizes = np.array([(min(max(map(len, lines)), MOST_LETTERS), len(lines)) for lines in labels]) * _LETTER
    middles = np.vstack([spots, _as_shares(view, view.xy[sample_rows(len(view.xy), _MOST_AVOIDED)])])
    halves = np.full_like(middles, _LETTER[1] / 3)
    sides = [""] * len(spots)
    for spot in np.argsort(-sizes[:, 1], kind="stable"):
        half = sizes[spot] / 2
        tries = spots[spot] + np.array(list(_SIDES.values())) * (half + _LETTER[1] / 2)
        covered = (half + halves - np.abs(tries[:, None] - middles)).clip(0).prod(axis=2).sum(axis=1)
        covered += (np.abs(tries - 0.5) + half - 0.5).clip(0) @ (2 * half[::-1])
        sides[spot] = list(_SIDES)[covered.argmin()]
        middles, halves = np.vstack([middles, tries[covered.argmin()]]), np.vstack([halves, half])
    return sides


def _as_shares(view: View, xy: Floats) -> Floats:
    return (xy - view.ranges[:, 0]) / np.ptp(view.ranges, axis=1)
