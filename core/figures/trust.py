"""Can the clusters be trusted: the silhouette plot, repeatability, and the rows that waver."""

import numpy as np

from ..analysis.projection import Axes
from ..arrays import Ints
from ..findings.stability import Repeatability
from ..methods.borders.evidence import BEYOND_DOUBT, RULES, Borders
from ..methods.labels import members_of
from ..result import Result
from . import theme
from .bars import bar_chart, bars, cluster_colours, names_down
from .scatter_plot import cluster_plot, points_trace
from .theme import Figure

_OUTLINE_STEPS, _MOST_BORDERS = 200, 8


def silhouette_plot(result: Result, height: int = 340) -> Figure:
    """A blade for each cluster: its rows from the best placed down. The silhouette must be defined."""
    score = result.silhouette()
    gap, top = 0.2 * len(score.rows) / max(result.k, 6), 0.0
    traces, middles = [], []
    for cluster, members in enumerate(members_of(result.labels[score.rows], result.k)):
        middles.append(top + len(members) / 2)
        if len(members):
            values = np.sort(score.values[members])[::-1]
            steps = np.linspace(0, len(values) - 1, min(len(values), _OUTLINE_STEPS)).round().astype(int)
            edges = top + np.linspace(0, len(values), len(steps) + 1)
            traces.append(
                {
                    "type": "scatter",
                    "mode": "none",
                    "x": theme.packed(np.array([0, *np.repeat(values[steps], 2), 0], dtype=np.float32)),
                    "y": theme.packed(np.repeat(edges, 2).astype(np.float32)),
                    "fill": "toself",
                    "fillcolor": theme.colour(cluster),
                    "text": f"{theme.literal(result.names[cluster])}: average {values.mean():.2f}",
                    "hoveron": "fills",
                    "hoverinfo": "text",
                }
            )
        top += len(members) + gap
    line = {"type": "line", "x0": score.mean, "x1": score.mean, "yref": "paper", "y0": 0, "y1": 1}
    label = {"text": f"Average {score.text}", "x": score.mean, "yref": "paper", "y": 1, "yanchor": "bottom"}
    layout = {
        "xaxis": theme.axis(
            f"Silhouette of each {result.settings.thing}", range=[min(float(score.values.min()), 0) - 0.05, 1]
        ),
        "yaxis": names_down(result.names, middles),
        "shapes": [line | {"line": {"color": theme.GREY, "dash": "dash", "width": 2}}],
        "annotations": [label | {"showarrow": False}],
        "height": height,
    }
    return theme.figure(traces, layout)


def border_bars(borders: Borders) -> Figure:
    """The weakest borders, against the evidence at which one counts as real."""
    pairs, evidence = borders.pairs[:_MOST_BORDERS] + 1, borders.evidence[:_MOST_BORDERS]
    colours = [theme.ACCENT if is_real else theme.GREY for is_real in borders.is_real[:_MOST_BORDERS]]
    texts = [
        "no thinning" if value <= 0 else f"{value:.0f} or more" if value >= BEYOND_DOUBT else f"{value:.1f}"
        for value in evidence.tolist()
    ]
    needed = RULES.doubtful + borders.handicap
    line = {"type": "line", "x0": needed, "x1": needed, "yref": "paper", "y0": 0, "y1": 1}
    return bar_chart(
        [bars(evidence.clip(0), colours, texts)],
        [f"{first} and {second}" for first, second in pairs.tolist()],
        theme.axis("Thinning (standard errors)", range=[0, 1.3 * BEYOND_DOUBT], showgrid=False),
        28,
        shapes=[line | {"line": {"color": theme.GREY, "dash": "dash", "width": 2}}],
    )


def repeatability_bars(result: Result, found: Repeatability) -> Figure:
    jaccards = found.jaccards.tolist()
    texts = [
        grade if np.isnan(value) else f"{value:.2f} · {grade}"
        for value, grade in zip(jaccards, found.grades, strict=True)
    ]
    across = theme.axis(
        f"Share of {result.settings.thing}s that stay together (mean Jaccard)",
        range=[0, 1.4],
        tickvals=[0, 0.6, 0.75, 0.85, 1],
    )
    return bar_chart(
        [bars(np.nan_to_num(jaccards), cluster_colours(result.k), texts)], result.names, across, 38
    )


def ringed_plot(result: Result, rows: Ints, axes: Axes = None, height: int = 380) -> Figure:
    """The clusters, with a ring round those of `rows` that are drawn."""
    view = result.dataset.view(axes)
    size = theme.cluster_marker(result.labels[view.drawn], result.k)["size"] + 5
    rings = points_trace(view, view.xy[np.isin(view.drawn, rows)]) | {
        "marker": theme.ring(size, 1.5),
        "hoverinfo": "skip",
    }
    return cluster_plot(result, axes, [rings], height)
