"""Row names written on the plot, where the table is small enough to read them."""

import numpy as np

from ..analysis.projection import View
from ..pipeline import Dataset
from . import theme
from .scatter_plot import positions
from .theme import Spec

_MOST_NAMED = 20
_SAME_LINE = (0.13, 0.05)  # a name's width and height, as shares of the plot


def name_traces(data: Dataset, view: View) -> list[Spec]:
    """One trace, or none. Rows on one spot share a label; a label goes on the side that has most room."""
    if len(view.drawn) > _MOST_NAMED:
        return []
    names = data.prepared.row_names(view.drawn)
    if all(name.startswith("Row ") for name in names):
        return []
    shares = (view.xy - view.ranges[:, 0]) / np.ptp(view.ranges, axis=1)
    spots, firsts, spot_of = np.unique(shares.round(3), axis=0, return_index=True, return_inverse=True)
    texts = [
        "<br>".join(f"  {theme.literal(names[row], 20)}  " for row in np.flatnonzero(spot_of == spot))
        for spot in range(len(spots))
    ]
    gaps = spots[None] - spots[:, None]
    in_the_way = (gaps[..., 0] > 0) & (np.abs(gaps) < _SAME_LINE).all(axis=2)
    sides = np.where(in_the_way.any(axis=1) | (spots[:, 0] > 0.85), "middle left", "middle right")
    return [
        {
            "type": "scatter",
            "name": "Names",
            "mode": "markers+text",
            **positions(view.xy[firsts]),
            "text": texts,
            "textposition": sides.tolist(),
            "textfont": {"size": 12},
            "marker": {"size": 14, "opacity": 0},
            "hoverinfo": "skip",
            "cliponaxis": False,
        }
    ]
