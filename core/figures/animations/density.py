"""Density clustering at work: a radius grows, and crowded regions light up and join."""

import numpy as np

from ...analysis.projection import Axes
from ...methods.density.fit import DensityResult
from ...result import Result
from ...words import number
from .. import theme
from ..scatter_plot import points_trace, positions, row_trace, view_layout
from .animation import Animation
from .two_panels import animate, curve_traces, panel_title

_SHARES_SHOWN = (0.1, 0.25, 0.4, 0.55, 0.7, 0.82, 0.92, 0.98, 1.0)
_CURVE_POINTS = 200


def density_animation(result: Result[DensityResult], axes: Axes = None) -> Animation:
    return result.remember(("animation", axes, result.names), lambda: _animate(result, axes))


def _animate(result: Result[DensityResult], axes: Axes) -> Animation:
    fit, view, count = result.fit, result.dataset.view(axes), len(result.labels)
    edges, lengths = fit.reachability.edges[fit.inner_edges], fit.reachability.lengths[fit.inner_edges]
    joins_at = np.full(count, np.inf)
    np.minimum.at(joins_at, edges.ravel(), lengths.repeat(2))
    radii = np.unique(np.quantile(lengths, _SHARES_SHOWN, method="higher")).tolist() if len(lengths) else []
    linked = count <= theme.MOST_SVG_POINTS
    links = np.full((len(edges) * linked, 3, 2), np.nan)
    links[:, :2] = view.xy[edges[: len(links)]]
    core_radii = np.sort(fit.reachability.core_radii)

    def frame(labels: np.ndarray, radius: float) -> list[theme.Spec]:
        shown = np.where((lengths[: len(links)] <= radius)[:, None, None], links, np.nan)
        dot = {"x": [radius], "y": [np.searchsorted(core_radii, radius, side="right") / count]}
        return [positions(shown), {"marker": theme.cluster_codes(labels[view.drawn], result.k)}, {}, dot]

    last = fit.radius or max(radii, default=0.0)
    frames = [
        frame(np.full(count, -1), 0.0),
        *(frame(np.where(joins_at <= radius, result.labels, -1), radius) for radius in radii),
        frame(result.labels, last),
    ]
    captions = [
        f"Start: a spot is crowded if {fit.neighbours} rows lie within a radius of it. The radius now grows.",
        *(
            f"Radius {number(radius)}: {(joins_at <= radius).mean():.0%} of the rows have "
            "linked up with crowded neighbours, in the colour of the cluster that they will form."
            for radius in radii
        ),
        _ending(result),
    ]
    ranks = np.unique(np.linspace(0, count - 1, _CURVE_POINTS).round().astype(int))
    styles = [
        points_trace(view, np.zeros((0, 2)))
        | {"name": "Links", "mode": "lines", "hoverinfo": "skip"}
        | {"line": {"color": theme.colour(-1, 0.6), "width": 1, "simplify": False}},
        row_trace(result.dataset, view, result.labels[view.drawn], result.k),
        *curve_traces(
            core_radii[ranks].tolist(), ((ranks + 1) / count).tolist(), "Radius %{x:.3~g}: %{y:.0%}"
        ),
    ]
    widest = 1.15 * max(last, float(np.quantile(core_radii, 0.9))) or 1.0
    layout = view_layout(view) | {
        "xaxis2": theme.axis("Radius", range=[0, widest], fixedrange=True, showgrid=False),
        "yaxis2": theme.axis(range=[0, 1.03], tickformat=".0%", fixedrange=True),
        "annotations": [
            panel_title("<b>Rows in a crowd</b>  <span class='fv-aside'>at each radius</span>", "2")
        ],
    }
    description = f"Crowded regions joining up as a radius grows, into {result.k} clusters. Noise is grey."
    return animate(styles, frames, layout, 0.66, captions, description, [*view.notes, *fit.notes])


def _ending(result: Result[DensityResult]) -> str:
    noise = int((result.labels < 0).sum())
    left = f"{noise:,} grey row{'s are' if noise > 1 else ' is'} noise." if noise else "No row is noise."
    if result.fit.radius:
        return f"At radius {number(result.fit.radius)}, rows on the rim join their nearest crowd. {left}"
    return f"The regions that stay apart longest are the clusters, so this is the result. {left}"
