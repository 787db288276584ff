"""The pictures of the Distances page."""

import numpy as np

from ..analysis.distances.axioms import Shortcut
from ..analysis.distances.fitted_metrics import ball
from ..analysis.projection import Axes, View
from ..arrays import Floats, Ints
from ..metrics import METRICS, Space, minkowski
from ..result import Dataset
from ..words import number
from . import theme
from .geometry import marks
from .heatmap import heatmap
from .scatter_plot import positions, row_trace, view_layout
from .theme import ALARM, Figure, Spec

MOST_COLUMNS = 20


def gaps_chart(pair: Floats, names: list[str], columns: list[str]) -> Figure:
    """Two rows, column by column, with each gap drawn as a bar. At most MOST_COLUMNS: the widest gaps."""
    shown = np.sort(np.argsort(-np.abs(pair[0] / 2 - pair[1] / 2), kind="stable")[:MOST_COLUMNS])
    pair, places = pair[:, shown], np.arange(len(shown))
    bars = {
        "type": "scatter",
        "mode": "lines",
        "x": [value for a, b in pair.T.tolist() for value in (a, b, None)],
        "y": np.repeat(places, 3).tolist(),
        "line": {"color": "rgba(139,147,161,0.45)", "width": 6},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": values.tolist(),
            "y": places.tolist(),
            "name": theme.literal(name, 24),
            "marker": {"color": theme.colour(row), "size": 16 - 4 * row, "symbol": theme.SYMBOLS[3 * row]},
            "hovertemplate": "%{x:.5~g}<extra></extra>",
        }
        for row, (values, name) in enumerate(zip(pair, names, strict=True))
    ]
    labels = [theme.literal(columns[column], 22) for column in shown]
    up = theme.axis(
        tickvals=places.tolist(), ticktext=labels, range=[len(shown) - 0.5, -0.5], fixedrange=True
    )
    height = int(np.clip(130 + 40 * len(shown), 220, 480))
    return theme.figure(
        [bars, *dots], theme.LEGEND_ON_TOP | {"xaxis": theme.axis(), "yaxis": up, "height": height}
    )


def minkowski_balls(p: float) -> Figure:
    """The unit ball for p, between those of its three famous relatives."""
    origin, traces = np.zeros(2), []
    for place, name in enumerate(("manhattan", "euclidean", "chebyshev")):
        line = {"color": theme.colour(place + 1), "width": 2, "dash": "dot"}
        outline = ball(Space(METRICS[name]), origin, 1, 2)
        traces.append(_outline(outline, f"{name.capitalize()} (p = {'12∞'[place]})") | {"line": line})
    own = _filled(ball(Space(minkowski(p)), origin, 1, 2), f"Minkowski (p = {p:g})")
    return theme.figure([own, *traces, _centre(origin)], _plane(origin, 1.25, 400) | theme.LEGEND)


def ball_chart(space: Space, centre: Floats, radius: float) -> Figure:
    """A ball with no end, such as an angle's, runs off the picture."""
    outline = ball(space, centre, radius, 50)
    reach = 1.15 * float(np.abs(outline - centre).max())
    return theme.figure(
        [_filled(outline, "Ball"), _centre(centre)], _plane(centre, reach if reach < 20 else 2.3, 210)
    )


def _outline(xy: Floats, name: str) -> Spec:
    return {"type": "scatter", "mode": "lines", "name": name, "hoverinfo": "skip", **positions(xy)}


def _filled(xy: Floats, name: str) -> Spec:
    style = {
        "fill": "toself",
        "fillcolor": theme.colour(0, 0.2),
        "line": {"color": theme.colour(0), "width": 3},
    }
    return _outline(xy, name) | style


def _centre(xy: Floats) -> Spec:
    marker = {"color": theme.GREY, "size": 9}
    return _outline(xy[None], "Centre") | {"mode": "markers", "marker": marker, "showlegend": False}


def _plane(centre: Floats, reach: float, height: int) -> Spec:
    x, y = (theme.axis(range=[mid - reach, mid + reach], constrain="domain") for mid in centre.tolist())
    margin = {"l": 10, "r": 10, "t": 10, "b": 10}
    return {"xaxis": x, "yaxis": y | {"scaleanchor": "x"}, "height": height, "margin": margin}


def clustered_matrix(values: Floats, names: list[str], labels: Ints, is_similarity: bool) -> Figure:
    """Dark means alike. Each cluster's block is framed in its colour. `labels` must come in runs."""
    plain = heatmap(values, names, names, is_similarity and bool(values.min() < 0), 500).to_dict()
    cells = plain["data"][0] | {"reversescale": not is_similarity}
    edges = np.flatnonzero(np.diff(labels, prepend=-2, append=-2)) - 0.5
    frames = [
        {
            "type": "rect",
            "x0": low,
            "x1": high,
            "y0": low,
            "y1": high,
            "line": {"color": theme.colour(cluster), "width": 3},
        }
        for low, high in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True)
        if (cluster := int(labels[int(low + 0.5)])) >= 0
    ]
    layout = plain["layout"]
    ticks = {"constrain": "domain", "tickvals": list(range(0, len(names), -(-len(names) // 25)))}
    square = {
        "xaxis": layout["xaxis"] | ticks | {"showticklabels": len(names) <= 25},
        "yaxis": layout["yaxis"] | ticks | {"scaleanchor": "x"},
    }
    return theme.figure([cells], layout | square | {"shapes": frames[:100]})


def neighbours_plot(data: Dataset, row: int, found: dict[str, Ints], axes: Axes = None) -> Figure:
    """One row among the rest, and its neighbours under one or two metrics, by their titles."""
    view = data.view(axes)
    looks = ({"symbol": "circle", "size": 10}, {"symbol": "diamond-open", "size": 17, "line": {"width": 2}})
    traces = []
    for place, (title, rows) in enumerate(found.items()):
        marked = marks(view.place_rows(rows), data.prepared.row_names(rows), "circle")
        marker = looks[place] | {"color": theme.colour(place)}
        traces.append(marked | {"meta": None, "name": title, "marker": marker})
    own = marks(view.place_rows(np.array([row])), data.prepared.row_names([row]), "star")
    own |= {"showlegend": False, "marker": {"symbol": "star", "size": 16, "color": ALARM}}
    layout = view_layout(view) | theme.LEGEND_ON_TOP | {"height": 380}
    return theme.figure([_grey_rows(data, view), *traces, own], layout)


def _grey_rows(data: Dataset, view: View) -> Spec:
    rows = row_trace(data, view, np.full(len(view.drawn), -1), 1)
    return rows | {"showlegend": False, "marker": rows["marker"] | {"opacity": 0.35}}


def shortcut_chart(shortcut: Shortcut, names: list[str]) -> Figure:
    """The direct way above the two legs of the detour, laid end to end. `names` are start, via and end."""
    start, via, end = (theme.literal(name, 18) for name in names)
    pieces = [
        ("Straight there", 0.0, shortcut.direct, f"{start} → {end}", ALARM),
        ("The detour", 0.0, shortcut.legs[0], f"{start} → {via}", theme.colour(0)),
        ("The detour", shortcut.legs[0], shortcut.legs[1], f"{via} → {end}", theme.colour(2)),
    ]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "y": [way],
            "base": [base],
            "x": [length],
            "name": f"{name}: {number(length)}",
            "marker": {"color": colour},
            "hoverinfo": "skip",
        }
        for way, base, length, name, colour in pieces
    ]
    axes = {"xaxis": theme.axis("Distance"), "yaxis": theme.axis(autorange="reversed")}
    return theme.figure(bars, theme.LEGEND_ON_TOP | axes | {"barmode": "overlay", "height": 220})
