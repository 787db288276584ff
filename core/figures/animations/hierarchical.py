"""Merges as an animation: groups form on the scatter plot while the tree rises beside it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...analysis.merges import branch_names
from ...analysis.projection import Axes, View
from ...arrays import Floats, Ints
from ...methods.trees.fuzzy_equivalence import LevelCut
from ...methods.trees.tree import Tree, TreeCut
from ...result import Result
from ...words import number
from .. import theme
from ..dendrogram import Dendrogram
from ..names import name_traces
from ..scatter_plot import coloured_paths, line_styles, positions, row_trace, view_layout
from ..theme import ALARM, Spec
from . import two_panels
from .animation import Animation

_MOST_SINGLE_STEPS = 30
_LAST_STEPS, _LEAPS = 10, 7
_MOST_OUTLINES = 120
_ANGLES = np.linspace(0, 2 * np.pi, 40, endpoint=False)
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_MARGIN = 0.022  # of the picture's height


class _Outlines:
    """A band around each group's drawn rows. It needs only how far they reach in a few directions."""

    def __init__(self, tree: Tree, view: View) -> None:
        self._tree, self._unit = tree, np.ptp(view.ranges, axis=1) / (1.4, 1.0)
        self._corner, rank = view.ranges[:, 0], np.argsort(tree.starts[view.drawn])
        self._places = tree.starts[view.drawn][rank]
        self._reach = (view.xy[rank] - self._corner) / self._unit @ _DIRECTIONS

    def around(self, nodes: Ints) -> Floats:
        """nodes x corners x 2; NaN for a group none of whose rows is drawn."""
        starts, reach = self._tree.starts[nodes], np.full((len(nodes), len(_ANGLES)), np.nan)
        spans = np.searchsorted(self._places, np.column_stack([starts, starts + self._tree.sizes[nodes]]))
        for own, (first, stop) in zip(reach, spans, strict=True):
            if stop > first:
                own[:] = self._reach[first:stop].max(axis=0) + _MARGIN
        # Each corner is where two neighbouring tangents cross.
        sideways = (np.roll(reach, -1, axis=1) - reach * np.cos(_ANGLES[1])) / np.sin(_ANGLES[1])
        corners = reach[..., None] * _DIRECTIONS.T + sideways[..., None] * (_DIRECTIONS.T[:, ::-1] * (-1, 1))
        return np.concatenate([corners, corners[:, :1]], axis=1) * self._unit + self._corner


def merging_animation(result: Result[TreeCut], axes: Axes = None) -> Animation:
    """For a result whose fit is a TreeCut. The last frame is that result."""
    return result.remember(("merging", axes, result.names), lambda: _animate(result, axes))


def _counts_to_show(result: Result[TreeCut]) -> list[int]:
    """The numbers of groups, falling from n to k."""
    tree, k = result.fit.tree, result.k
    counts = set(range(k, tree.row_count + 1))
    if len(counts) > _MOST_SINGLE_STEPS:
        leaps = np.geomspace(k + _LAST_STEPS, tree.row_count, _LEAPS + 1).round().astype(int)
        counts = {*range(k, k + _LAST_STEPS), *leaps.tolist()}
    if isinstance(fit := result.fit, LevelCut):  # merges at one level happen together
        counts = {fit.relation.count_at(fit.relation.level_for(count)) for count in counts}
    return sorted({k, tree.row_count, *(count for count in counts if count > k)}, reverse=True)


def _animate(result: Result[TreeCut], axes: Axes) -> Animation:
    tree, k, view = result.fit.tree, result.k, result.dataset.view(axes)
    drawing, outlines, counts = Dendrogram(result), _Outlines(tree, view), _counts_to_show(result)
    labels, rows = result.labels[view.drawn], tree.row_count
    bands = [
        style | {"fill": "toself", "fillcolor": theme.colour(first, 0.13)}
        for first, style in enumerate(line_styles(k, "Groups", 0.7, width=1.2))
    ]
    newest = line_styles(1, "Newest", width=2.5, color=ALARM)
    branches = [style | two_panels.RIGHT for style in drawing.styles()]

    def frame(count: int, height: float, is_last: bool) -> list[Spec]:
        nodes = tree.branches(count)
        joined = (tree.sizes[nodes] > 1)[tree.groups(count)[view.drawn]] | is_last
        grouped = nodes[(tree.sizes[nodes] > 1) | is_last]
        grouped = grouped[np.argsort(-tree.sizes[grouped], kind="stable")[:_MOST_OUTLINES]]
        latest = np.array([2 * rows - 1 - count] if count < rows and not is_last else [], dtype=np.int64)
        grown = drawing.grown(count, height)
        return [
            *coloured_paths(outlines.around(grouped), drawing.clusters_of(grouped), k),
            positions(outlines.around(latest)),
            {"marker": theme.cluster_codes(np.where(joined, labels, -1), k)},
            *[{}] * (len(branches) - len(grown)),
            *grown,
        ]

    frames = [frame(count, tree.height_range(count)[0], False) for count in counts]
    frames.append(frame(k, drawing.cut_height, True))
    along, up = drawing.axes(most_named=20)
    notes = [*view.notes, *drawing.notes]
    if rows - k + 1 > _MOST_SINGLE_STEPS:
        notes.append("Early merges are shown many at a time.")
    if any((tree.sizes[tree.branches(count)] > 1).sum() > _MOST_OUTLINES for count in counts):
        notes.append(f"At most the {_MOST_OUTLINES} largest groups are outlined.")
    animation = two_panels.animate(
        [
            *bands,
            *newest,
            row_trace(result.dataset, view, labels, k),
            *branches,
            *name_traces(result.dataset, view, numbers_too=True),
        ],
        frames,
        view_layout(view) | {"xaxis2": along, "yaxis2": up, "margin": {"l": 10, "r": 10, "t": 10, "b": 10}},
        0.48,
        _captions(result, counts),
        f"Rows merge into {k} clusters on a scatter plot, while the tree of merges rises beside it.",
        notes,
    )
    return replace(animation, glides=False)


def _captions(result: Result[TreeCut], counts: list[int]) -> list[str]:
    fit, tree, k, thing = result.fit, result.fit.tree, result.k, result.settings.thing
    rows = tree.row_count
    captions = [f"At the start, each of the {rows:,} {thing}s is a group of its own."]
    for before, count in pairwise(counts):
        step = rows - count - 1
        at = (
            f"λ = {fit.relation.levels[step]:.4g}"
            if isinstance(fit, LevelCut)
            else f"height {number(tree.heights[step])}"
        )
        if before - count > 1:
            captions.append(f"{before - count:,} more merges, as far as {at}. Groups left: {count:,}.")
        else:
            pair = tree.children[step]
            first, second = (
                name[:40] if size == 1 else f"a group of {name}"
                for name, size in zip(
                    branch_names(result.prepared, tree, pair), tree.sizes[pair], strict=True
                )
            )
            captions.append(f"The nearest two merge, at {at}: {first} and {second}. Groups left: {count:,}.")
    ending = f"Every {thing} is now in one cluster."
    if k > 1:
        ending = f"The dashed line cuts the tree into {k} clusters. The grey merges above it are not made."
    return [*captions, ending]
