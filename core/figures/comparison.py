"""One run of a comparison, drawn on the same view and in the same colours as the others."""

from ..analysis.projection import Axes, View
from ..arrays import Ints, sample_rows
from ..findings.comparison import Comparison
from . import theme
from .scatter_plot import positions, view_layout
from .theme import Figure


def compared_plot(comparison: Comparison, name: str, reference: str, axes: Axes = None) -> Figure:
    view = comparison.entries[reference].result.dataset.view(axes)
    return small_plot(view, comparison.colours(name, reference))


def small_plot(view: View, colours: Ints, height: int = 190) -> Figure:
    """At most MOST_SVG_POINTS are drawn, since a browser allows only a few WebGL charts on a page."""
    picks = sample_rows(len(view.drawn), theme.MOST_SVG_POINTS)
    marker = theme.cluster_marker(colours[view.drawn[picks]], int(colours.max()) + 1)
    rows = {
        "type": "scatter",
        "mode": "markers",
        "name": "Rows",
        "hoverinfo": "skip",
        **positions(view.xy[picks]),
    }
    bare = {"title": {"text": ""}, "showticklabels": False, "fixedrange": True}
    layout = {side: spec | bare for side, spec in view_layout(view).items()}
    margin = dict.fromkeys("lrtb", 0)
    return theme.figure(
        [rows | {"marker": marker | {"size": max(3, 0.75 * marker["size"])}}],
        layout | {"height": height, "margin": margin},
    )
