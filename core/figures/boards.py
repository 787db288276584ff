"""The plots that take clicks: one for placing centres, and one for drawing points."""

import numpy as np

from ..arrays import Floats, Ints
from ..methods.labelling import Centres
from ..result import Dataset
from ..tables.drawing import COLUMNS, SHEET
from . import theme
from .scatter_plot import Regions, centre_trace, positions, row_trace, view_layout
from .theme import Figure, Spec

HEIGHT = 500


def placing_board(data: Dataset, centres: Floats) -> Figure:
    """Rows and regions take the colour of their nearest centre. `centres` are in the table's own units."""
    view, k = data.view(), len(centres)
    assert view.to_points is not None
    labels, images = np.full(len(view.drawn), -1), []
    if k:
        placed = Centres(np.ascontiguousarray(view.to_points(centres)), np.arange(k))
        labels = data.space.nearest(data.points[view.drawn], placed.points, placed.tie_order).labels
        images = [data.remember("regions", lambda: Regions(view, data.space)).image(placed)]
    badges = centre_trace(centres, tuple(f"Centre {number + 1}" for number in range(k)))
    return _board([row_trace(data, view, labels, k), badges], view_layout(view) | {"images": images})


def drawing_board(points: Floats, labels: Ints) -> Figure:
    marker = theme.cluster_marker(labels, int(labels.max(initial=0)) + 1) | {"size": 8}
    across, up = (
        theme.axis(
            name, range=list(span), constrain="domain", showline=True, mirror=True, linecolor=theme.GREY
        )
        for name, span in zip(COLUMNS, SHEET, strict=True)
    )
    trace = {"type": "scatter", "name": "Rows", "mode": "markers", **positions(points), "marker": marker}
    return _board([trace], {"xaxis": across, "yaxis": up | {"scaleanchor": "x"}})


def _board(traces: list[Spec], layout: Spec) -> Figure:
    fixed = {name: layout[name] | {"fixedrange": True} for name in ("xaxis", "yaxis")}
    return theme.figure(traces, layout | fixed | {"height": HEIGHT, "dragmode": False, "hovermode": False})
