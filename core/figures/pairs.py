"""A grid of scatter plots, one for each pair of columns."""

from itertools import combinations

from ..arrays import sample_rows
from ..result import Result
from . import theme
from .scatter_plot import legend_traces
from .theme import Figure, Spec

MOST_COLUMNS = 6
MOST_ROWS = 1_000


def pair_grid(result: Result, columns: list[int]) -> Figure:
    """In original units, for a sample of at most MOST_ROWS rows. Blank cells are not drawn."""
    prepared, side = result.prepared, len(columns) - 1
    rows = sample_rows(len(result.labels), MOST_ROWS)
    values = [theme.coordinates(prepared.observed[rows, column]) for column in columns]
    titles = [theme.literal(prepared.features[column], 60 // side + 10) for column in columns]
    marker = theme.cluster_marker(result.labels[rows], result.k)
    marker["size"] /= side**0.35
    hover = {"hovertext": [theme.literal(name) for name in prepared.row_names(rows)], "hoverinfo": "text"}
    traces: list[Spec] = []
    layout: Spec = theme.LEGEND | {"height": 300 + 90 * side}

    def suffix(place: int) -> str:
        return str(place + 1) if place else ""

    for across, up in combinations(range(side + 1), 2):
        axes = {"xaxis": f"x{suffix(across)}", "yaxis": f"y{suffix(up - 1)}"}
        dots = {"type": "scatter", "mode": "markers", "x": values[across], "y": values[up], "marker": marker}
        traces.append(dots | axes | hover | {"showlegend": False})
    for place in range(side):
        span = [place / side, (place + 0.93) / side]
        layout[f"xaxis{suffix(place)}"] = theme.axis(
            titles[place], domain=span, anchor=f"y{suffix(side - 1)}"
        )
        layout[f"yaxis{suffix(place)}"] = theme.axis(
            titles[place + 1], domain=[1 - span[1], 1 - span[0]], anchor="x"
        )
    return theme.figure(traces + legend_traces(result.names, bool(result.labels.min() < 0)), layout)
