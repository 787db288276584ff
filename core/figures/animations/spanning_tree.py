"""The spanning tree as an animation: edges grow, then the longest are cut."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...analysis.projection import MOST_DRAWN, Axes
from ...arrays import Ints
from ...methods.trees.spanning_tree import SpanningTree
from ...methods.trees.tree import TreeCut
from ...result import Result
from ...words import number
from .. import theme
from ..names import name_traces
from ..scatter_plot import path_positions, points_trace, row_trace, view_layout
from ..theme import ALARM, Spec
from . import two_panels
from .animation import Animation

_MOST_GROWTH_STEPS = 14
_MOST_CUT_STEPS = 8
_LEAST_BARS = 15


def spanning_animation(result: Result[TreeCut[SpanningTree]], axes: Axes = None) -> Animation:
    return result.remember(("spanning", axes, result.names), lambda: _animate(result, axes))


def _stops(count: int, most: int) -> list[int]:
    """From 0 to count, in at most `most` steps."""
    return np.linspace(0, count, min(count, most) + 1).round().astype(int).tolist()


def _animate(result: Result[TreeCut[SpanningTree]], axes: Axes) -> Animation:
    tree, k, view = result.fit.tree, result.k, result.dataset.view(axes)
    total = len(tree.edges)
    growth, cuts = _stops(total, _MOST_GROWTH_STEPS), _stops(k - 1, _MOST_CUT_STEPS)
    longest = np.arange(total)[::-1][:MOST_DRAWN]
    doomed, lasting, barred = longest[: k - 1], longest[k - 1 :], longest[: max(_LEAST_BARS, k + 4)]
    joined_at = np.zeros(total + 1, dtype=np.int64)
    joined_at[tree.edges[:, 1]] = tree.turns + 1

    edge_ends = (
        view.place_rows(tree.edges[longest].ravel()).reshape(-1, 2, 2) if total else np.zeros((0, 2, 2))
    )

    def lines(edges: Ints) -> Spec:
        return path_positions(edge_ends[total - 1 - edges])

    def frame(grown: int, cut: int) -> list[Spec]:
        # A piece wears the colour of the largest cluster that it will be cut into.
        pieces, colours = tree.groups(cut + 1), np.full(cut + 1, k)
        np.minimum.at(colours, pieces, result.labels)
        labels = np.where(joined_at <= grown, colours[pieces], -1)[view.drawn]
        standing = doomed[cut:][tree.turns[doomed[cut:]] < grown]
        return [
            *({"opacity": float(stop <= grown)} for stop in growth[1:]),
            lines(standing),
            lines(doomed[:cut]),
            {"marker": theme.cluster_codes(labels, k)},
            {
                "y": np.where(tree.turns[barred] < grown, tree.lengths[barred], 0).tolist(),
                "marker": {"color": [ALARM] * cut + [theme.GREY] * (len(barred) - cut)},
            },
        ]

    edge = points_trace(view, np.zeros((0, 2))) | {"mode": "lines", "hoverinfo": "skip", "name": "Edges"}
    edge["line"] = {"color": theme.GREY, "width": 1.6 if total < theme.MOST_SVG_POINTS else 0.7}
    turns = tree.turns[lasting]
    ends = [result.prepared.row_names(rows) for rows in tree.edges[barred].T]
    styles = [
        *(edge | lines(lasting[(start <= turns) & (turns < stop)]) for start, stop in pairwise(growth)),
        edge,
        edge | {"type": "scatter", "name": "Cut", "line": {"color": ALARM, "width": 2.5, "dash": "dot"}},
        row_trace(result.dataset, view, result.labels[view.drawn], k),
        two_panels.RIGHT
        | {
            "type": "bar",
            "x": list(range(1, len(barred) + 1)),
            "hovertext": [f"{theme.literal(a)} to {theme.literal(b)}" for a, b in zip(*ends, strict=True)],
            "hovertemplate": "%{hovertext}: %{y:.4~g}<extra></extra>",
        },
    ]
    top = 1.05 * float(tree.lengths.max(initial=0)) or 1.0
    layout = view_layout(view) | {
        "xaxis2": theme.axis(
            "Longest first", showgrid=False, tickformat="d", tick0=1, dtick=len(barred) // 16 + 1
        ),
        "yaxis2": theme.axis("Length", range=[0, top]),
        "annotations": [two_panels.panel_title("The longest edges", "2")],
    }
    if result.fit.height is not None:
        rule = {"xref": "x2 domain", "x0": 0, "x1": 1, "yref": "y2"} | dict.fromkeys(
            ("y0", "y1"), min(result.fit.height, top)
        )
        layout["shapes"] = [
            rule | {"type": "line", "line": {"color": theme.ACCENT, "width": 2, "dash": "dash"}}
        ]
    animation = two_panels.animate(
        styles + name_traces(result.dataset, view, numbers_too=True),
        [*(frame(grown, 0) for grown in growth), *(frame(total, cut) for cut in cuts[1:])],
        layout,
        0.64,
        _captions(result, growth, cuts),
        f"A spanning tree grows over the rows, and its {k - 1} longest edges are cut to leave {k} clusters.",
        [
            *view.notes,
            f"The {MOST_DRAWN:,} longest of {total:,} edges are drawn." if total > MOST_DRAWN else "",
        ],
    )
    return replace(animation, glides=False)


def _captions(result: Result[TreeCut[SpanningTree]], growth: list[int], cuts: list[int]) -> list[str]:
    tree, total = result.fit.tree, growth[-1]

    def told(edge: int) -> str:
        first, second = (name[:40] for name in result.prepared.row_names(tree.edges[edge]))
        return f"{first} to {second}, of length {number(tree.lengths[edge])}"

    thing = result.settings.thing
    captions = [f"The tree starts from one {thing}: {result.prepared.row_names([0])[0][:40]}."]
    for before, grown in pairwise(growth):
        step = f"The nearest one outside the tree joins it, again and again: {grown:,} of {total:,} edges."
        if grown - before == 1:
            step = f"The nearest one outside the tree joins it: {told(int(np.argmax(tree.turns == before)))}."
        whole = f" The tree is complete, with a total length of {number(tree.lengths.sum())}."
        captions.append(step + whole if grown == total else step)
    for before, cut in pairwise(cuts):
        step = (
            f"the longest edge left: {told(total - cut)}"
            if cut - before == 1
            else f"the next {cut - before} longest edges"
        )
        captions.append(f"Cut {step}. That leaves {cut + 1} {'clusters' if cut == cuts[-1] else 'pieces'}.")
    return captions
