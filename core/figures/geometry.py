"""The scatter plot with what decides a threshold, or a distance between clusters, drawn on it."""

import numpy as np

from ..analysis.geometry.definitions import average_points
from ..analysis.projection import Axes, View
from ..arrays import Floats, Ints
from ..result import Result
from . import theme
from .names import named_spots
from .scatter_plot import cluster_plot, path_positions, points_trace
from .theme import Figure, Spec

SHOWN_PAIRS = 60
_MOST_CLUSTERS_ALL_LINKED = 5
_MOST_NAMED_ROWS = 10
_HEIGHT = 430


def definition_plot(result: Result, axes: Axes, deciders: Ints, breakers: Ints) -> Figure:
    """Joins each cluster's deciding rows, and rings the rows that break the definition."""
    view = result.dataset.view(axes)
    ringed = np.intersect1d(breakers, view.drawn)
    size = theme.cluster_marker(result.labels[view.drawn], result.k)["size"] * 1.7
    rings = points_trace(view, view.place_rows(ringed)) | {
        "name": "Breaks the rule",
        "hoverinfo": "skip",
        "marker": {"symbol": "circle-open", "color": theme.ALARM, "size": size, "line": {"width": 1}},
    }
    lines = _lines(view, _placed(view, deciders), "Deciding pairs", width=2, dash="dash")
    return cluster_plot(result, axes, [rings, lines, _named_rows(result, view, np.unique(deciders))], _HEIGHT)


def linkage_plot(result: Result, axes: Axes, linkage: str, pairs: Ints, chosen: tuple[int, int]) -> Figure:
    """Draws what is measured between the `chosen` clusters. `pairs` serve single and complete linkage."""
    data, view = result.dataset, result.dataset.view(axes)
    if linkage == "average":
        random = np.random.default_rng(0)
        some = np.column_stack([random.choice(result.members[cluster], SHOWN_PAIRS) for cluster in chosen])
        lines = _lines(view, _placed(view, np.unique(some, axis=0)), "Some of the pairs", width=0.7)
        return cluster_plot(result, axes, [lines], _HEIGHT)
    every = np.column_stack(np.triu_indices(result.k if result.k <= _MOST_CLUSTERS_ALL_LINKED else 0, 1))
    linked = np.vstack([chosen, every])
    if linkage == "centroid":
        means = view.place_centres(
            average_points(data.space, data.prepared.X, data.points, result.labels, result.k)
        )
        ends = means[linked]
        named = marks(ends[0], [f"Average of {cluster + 1}" for cluster in chosen], "x")
    else:
        ends = _placed(view, pairs[linked[:, 0], linked[:, 1]])
        named = _named_rows(result, view, pairs[chosen])
    others = _lines(view, ends[1:], "Other pairs", width=1.2, dash="dot", color=theme.GREY)
    return cluster_plot(
        result, axes, [others, _lines(view, ends[:1], "Deciding pair", width=3), named], _HEIGHT
    )


def _placed(view: View, pairs: Ints) -> Floats:
    return view.place_rows(pairs.ravel()).reshape(-1, 2, 2)


def _lines(view: View, ends: Floats, name: str, **line: object) -> Spec:
    style = {"name": name, "mode": "lines", "hoverinfo": "skip", "line": {"color": theme.ACCENT, **line}}
    return points_trace(view, ends) | path_positions(ends) | style


def _named_rows(result: Result, view: View, rows: Ints) -> Spec:
    return marks(view.place_rows(rows), result.prepared.row_names(rows), "circle-open")


def marks(xy: Floats, names: list[str], symbol: str) -> Spec:
    marker = {
        "symbol": symbol,
        "size": 16,
        "color": theme.ACCENT,
        "line": {"width": 0 if symbol == "x" else 2.5},
    }
    trace = named_spots(xy, names) | {
        "name": "Deciding rows",
        "hoverinfo": "text",
        "cliponaxis": False,
        "marker": marker,
    }
    return trace if len(names) <= _MOST_NAMED_ROWS else trace | {"meta": None}
