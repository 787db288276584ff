"""A neighbour graph at work: rows are linked, cut into pieces, and joined where they show no border."""

import numpy as np

from ...analysis.projection import Axes
from ...arrays import Ints
from ...methods.graph.fit import GraphResult
from ...methods.labelling import nearest_of
from ...result import Result
from ...words import plural
from .. import theme
from ..scatter_plot import points_trace, positions, row_trace, view_layout
from .animation import Animation, animation_of
from .two_panels import HEIGHT

_LINKS_DRAWN, _JOINS_SHOWN = 4, 9


def graph_animation(result: Result[GraphResult], axes: Axes = None) -> Animation:
    return result.remember(("animation", axes, result.names), lambda: _animate(result, axes))


def _animate(result: Result[GraphResult], axes: Axes) -> Animation:
    data, near, joins = result.dataset, result.fit.neighbourhood, result.fit.joins
    view, final = data.view(axes), result.labels[data.drawn]
    colours, notes = max(result.k, len(theme.PALETTE)), [*view.notes, *result.fit.notes]
    ends = np.empty((0, 2), dtype=np.int64)
    if len(result.labels) <= theme.MOST_SVG_POINTS:
        nearest = near.rows[near.neighbours[:, :_LINKS_DRAWN]]
        ends = np.column_stack([near.rows.repeat(nearest.shape[1]), nearest.ravel()])
        ends = np.unique(np.sort(ends, axis=1), axis=0)
        notes.append(f"Only each row's {_LINKS_DRAWN} shortest links are drawn.")

    def frame(labels: Ints, shown: np.ndarray) -> theme.Spec:
        lines = np.full((len(shown), 3, 2), np.nan)
        lines[:, :2] = view.xy[shown]
        return {"data": [positions(lines), {"marker": theme.cluster_codes(labels, colours)}]}

    grey = np.full(len(final), -1)
    frames, captions = [frame(grey, ends)], ["Start: each row is linked to its nearest neighbours."]
    pieces = len(joins.evidence) + 1 if joins else 0
    if joins and pieces > result.k:
        stand_ins = nearest_of(data.space, data.points[view.drawn], data.points[near.rows])[0]
        for count in sorted(set(np.geomspace(pieces, result.k + 1, _JOINS_SHOWN).round().astype(int)))[::-1]:
            frames.append(frame(_coloured(joins.cut(count)[stand_ins], final, colours), ends))
            captions.append(
                f"The graph is cut too finely, into {count} crowds."
                if count == pieces
                else f"Pieces are joined where the rows do not thin out between them: {count} are left."
            )
    frames.append(frame(final, ends[final[ends[:, 0]] == final[ends[:, 1]]]))
    how = "The plainest borders remain" if joins else "The graph is cut where the fewest links cross"
    captions.append(f"{how}, which leaves {plural(result.k, 'cluster')}. This is the result.")
    styles = [
        points_trace(view, np.zeros((0, 2)))
        | {"name": "Links", "mode": "lines", "hoverinfo": "skip"}
        | {"line": {"color": theme.colour(-1, 0.45), "width": 1, "simplify": False}},
        row_trace(data, view, final, colours),
    ]
    description = f"Rows linked to their neighbours, and parted into {plural(result.k, 'cluster')}."
    return animation_of(
        styles, frames, view_layout(view) | {"height": HEIGHT}, captions, description, notes, {}
    )


def _coloured(pieces: Ints, final: Ints, colours: int) -> Ints:
    """The largest piece of each cluster has that cluster's colour from the start."""
    present, firsts, sizes = np.unique(pieces, return_index=True, return_counts=True)
    shown, taken = np.zeros(present[-1] + 1, dtype=np.int64), set()
    for place in np.argsort(-sizes, kind="stable").tolist():
        cluster = int(final[firsts[place]])
        shown[present[place]] = (
            (cluster + 1 + firsts[place] % (colours - 1)) % colours if cluster in taken else cluster
        )
        taken.add(cluster)
    return shown[pieces]
