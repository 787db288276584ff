"""Still pictures for the lessons, each making one point."""

import numpy as np

from ..analysis.distances.fitted_metrics import ball
from ..arrays import Bools, Floats, Ints
from ..methods.labels import cluster_means
from ..result import Dataset, Result
from . import theme
from .geometry import marks
from .names import name_traces
from .scatter_plot import (
    centre_trace,
    cluster_plot,
    coloured_paths,
    legend_traces,
    line_styles,
    path_positions,
    positions,
    row_trace,
    view_layout,
)
from .theme import Figure, Spec

HEIGHT = 500


def groups_plot(
    data: Dataset,
    labels: Ints | None = None,
    names: tuple[str, ...] = (),
    ringed: int | None = None,
    height: int = HEIGHT,
) -> Figure:
    """The rows in any named groups, or in grey."""
    view = data.view()
    shown = np.full(len(view.drawn), -1) if labels is None else labels[view.drawn]
    traces = [row_trace(data, view, shown, len(names)), *name_traces(data, view)]
    if ringed is not None:
        traces.append(marks(view.place_rows(np.array([ringed])), [""], "circle-open"))
    traces = [trace | {"showlegend": False} for trace in traces] + legend_traces(names)
    return theme.figure(traces, view_layout(view) | theme.LEGEND_ON_TOP | {"height": height})


def metric_plot(data: Dataset, spots: Floats, distance: float, nearer: Bools) -> Figure:
    """Home and shop, the way that the metric measures between them, and all that is as near to home."""
    view, (home, shop) = data.view(), spots
    corner = np.array([shop[0], home[1]])
    longer_leg = [home, corner] if abs(shop - home).argmax() == 0 else [corner, shop]
    way = {"manhattan": [home, corner, shop], "chebyshev": longer_leg}.get(data.space.metric.name, spots)
    outline = _line(ball(data.space, home, distance, 2 * distance), color=theme.colour(0), width=1.5)
    traces = [
        outline | {"fill": "toself", "fillcolor": theme.colour(0, 0.1)},
        row_trace(data, view, np.where(nearer, 0, -1), 1),
        _line(np.array([home, corner, shop]), color=theme.GREY, width=1.5, dash="dot"),
        _line(np.array(way), color=theme.colour(1), width=5),
        marks(spots, ["Home", "Shop"], "diamond"),
    ]
    return theme.figure(traces, view_layout(view) | {"height": HEIGHT})


def stretched_plot(result: Result, true_to_scale: bool) -> Figure:
    """The clusters with both axes at one scale, or with each stretched to fill the picture."""
    view = result.dataset.view()
    layout = view_layout(view)
    if not true_to_scale:
        layout = {name: theme.axis(axis["title"]["text"]) for name, axis in layout.items()}
    rows = row_trace(result.dataset, view, result.labels[view.drawn], result.k)
    return theme.figure([rows], layout | {"height": HEIGHT})


def losses_plot(losses: Floats, good: Bools) -> Figure:
    kinds = (("Reached the best result", good, theme.colour(2)), ("Stuck", ~good, theme.colour(5)))
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": (np.flatnonzero(which) + 1).tolist(),
            "y": losses[which].tolist(),
            "marker": {"color": colour},
            "hovertemplate": "Run %{x}: %{y:,.0f}<extra></extra>",
        }
        for name, which, colour in kinds
    ]
    axes = {"xaxis": theme.axis("Run", showgrid=False), "yaxis": theme.axis("Loss at the end")}
    return theme.figure(traces, axes | theme.LEGEND_ON_TOP | {"barmode": "overlay", "height": HEIGHT})


def spokes_plot(result: Result) -> Figure:
    """A line from each row to its cluster's average."""
    data, view = result.dataset, result.dataset.view()
    averages = view.place_centres(data.space.embed(cluster_means(data.prepared.X, result.labels, result.k)))
    labels = result.labels[view.drawn]
    paths = coloured_paths(np.stack([view.xy, averages[labels]], axis=1), labels, result.k)
    spokes = [
        style | path for style, path in zip(line_styles(result.k, "Spokes", 0.6, width=1), paths, strict=True)
    ]
    return cluster_plot(result, None, spokes, HEIGHT)


def torn_plot(result: Result, row: int, rivals: Ints) -> Figure:
    """One row, joined to the centres that compete for it."""
    view = result.dataset.view()
    centres, spot = view.place_centres(result.fit.assigner.points), view.place_rows(np.array([row]))
    ways = np.stack([np.repeat(spot, len(rivals), axis=0), centres[rivals]], axis=1)
    extra = [
        _line(spot, color=theme.ACCENT, width=2, dash="dash") | path_positions(ways),
        centre_trace(centres, result.names),
        marks(spot, result.prepared.row_names([row]), "circle-open"),
    ]
    return cluster_plot(result, None, extra, HEIGHT)


def _line(xy: Floats, **line: object) -> Spec:
    return {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "line": line, **positions(xy)}
