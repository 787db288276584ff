"""The top of a tree in the cluster colours: alone, or beside a heatmap of what its branches hold."""

import numpy as np

from ..analysis.merges import branch_distances, branch_names, branch_profiles
from ..arrays import Floats, Ints
from ..methods.trees.fuzzy_equivalence import LevelCut
from ..methods.trees.tree import TreeCut
from ..result import Result
from ..words import number
from . import theme
from .heatmap import heatmap
from .scatter_plot import coloured_paths, line_styles, path_positions, positions
from .theme import Figure, Spec

USUAL_BRANCHES = 50
MOST_HEATMAP_COLUMNS = 60
_MOST_NAMED = 80


class Dendrogram:
    """The last merges of a result's tree. Its tips are rows, or whole branches if there are too many rows."""

    def __init__(
        self, result: Result[TreeCut], most_branches: int = USUAL_BRANCHES, sideways: bool = False
    ) -> None:
        self._result, self._sideways, tree = result, sideways, result.fit.tree
        self._tree, self._thing, rows = tree, result.settings.thing, tree.row_count
        self.tips = tree.branches(min(rows, max(most_branches, result.k)))
        self.names = branch_names(result.prepared, tree, self.tips)
        self._steps = np.arange(rows - len(self.tips), rows - 1)
        self._across, self._up = np.zeros((2, 2 * rows - 1))
        self._across[self.tips] = np.arange(len(self.tips))
        self._up[rows + self._steps] = tree.heights[self._steps]
        for step in self._steps:
            self._across[rows + step] = self._across[tree.children[step]].mean()
        # Each merge is drawn as two elbows, from a child up and across to its parent.
        self._children, self._parents = tree.children[self._steps].ravel(), rows + self._steps.repeat(2)
        self._top = 1.08 * float(tree.heights.max(initial=0)) or 1.0

    @property
    def notes(self) -> list[str]:
        rows, tips = self._tree.row_count, len(self.tips)
        notes = []
        if tips < rows:
            notes.append(
                f"The top of the tree is drawn: {tips} branches that hold all {rows:,} {self._thing}s."
            )
        if (self._up[self._parents] < self._up[self._children] * (1 - 1e-9)).any():
            notes.append("Some merges are lower than the one before, as this linkage allows.")
        return notes

    @property
    def cut_height(self) -> float:
        low, high = self._tree.height_range(self._result.k)
        height = self._result.fit.height
        return min((low + high) / 2 if height is None else height, self._top / 1.04)

    def styles(self) -> list[Spec]:
        """The whole tree in grey and its tips, then the traces that `grown` fills."""
        tree, k = self._tree, self._result.k
        merges = tree.row_count + self._steps
        line = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
        spots = {"type": "scatter", "mode": "markers", "hoverinfo": "text", "cliponaxis": False}
        told = [
            f"Step {step + 1:,}: {size:,} {self._thing}s, at {number(level)}"
            for step, size, level in zip(
                self._steps, tree.sizes[merges], self._shown(self._up[merges]), strict=True
            )
        ]
        clusters = self.clusters_of(self.tips)
        tips = [
            f"{theme.literal(name)}<br>{theme.literal(self._result.names[cluster])}"
            for name, cluster in zip(self.names, clusters, strict=True)
        ]
        marker = theme.cluster_marker(clusters, k) | {"size": 7 if len(tips) <= _MOST_NAMED else 4}
        return [
            line
            | path_positions(self._elbows())
            | {"name": "Tree", "line": {"color": theme.GREY, "width": 1.2}},
            spots | self._at(merges) | {"hovertext": told, "marker": {"opacity": 0}},
            spots | self._at(self.tips) | {"name": "Tips", "hovertext": tips, "marker": marker},
            *line_styles(k, "Branches", width=2.5),
            line | {"name": "Cut", "line": {"color": theme.ACCENT, "width": 2, "dash": "dash"}},
        ]

    def grown(self, count: int, height: float) -> list[Spec]:
        """In colour as far as `count` groups, with a dashed line across at this height."""
        made = 2 * self._tree.row_count - count
        stems = self._places(self._across[self._children], np.maximum(self._up[self._children], height))
        elbows, waiting = self._elbows(), self._parents >= made
        elbows[waiting, 1:] = stems[waiting, None]
        shown = (self._children < made) | np.isin(self._children, self.tips)
        rule = self._places(np.array([-0.5, len(self.tips) - 0.5]), np.full(2, height))
        return [
            *coloured_paths(elbows[shown], self.clusters_of(self._children[shown]), self._result.k),
            positions(rule),
        ]

    def still(self) -> list[Spec]:
        styles, values = self.styles(), self.grown(self._result.k, self.cut_height)
        fixed = len(styles) - len(values)
        return styles[:fixed] + [style | own for style, own in zip(styles[fixed:], values, strict=True)]

    def axes(self, most_named: int = _MOST_NAMED) -> tuple[Spec, Spec]:
        """Along the tips, and up the heights."""
        count = len(self.tips)
        along = theme.axis(
            range=[-0.7, count - 0.3],
            showgrid=False,
            showticklabels=count <= most_named,
            tickvals=list(range(count)),
            ticktext=[theme.literal(name, 18) for name in self.names],
            tickangle=-60 if count > 12 else "auto",
            tickfont={"size": 11},
        )
        title = "Level λ" if isinstance(self._result.fit, LevelCut) else "Height of the merge"
        bottom, top = self._shown(np.array([0, self._top])).tolist()
        return along, theme.axis(title, range=[bottom - 0.02 * (top - bottom), top + 0.02 * (top - bottom)])

    def clusters_of(self, nodes: Ints) -> Ints:
        return self._result.labels[self._tree.order[self._tree.starts[nodes]]]

    def _shown(self, heights: Floats) -> Floats:
        fit = self._result.fit
        return fit.relation.as_similarities(heights) if isinstance(fit, LevelCut) else heights

    def _places(self, across: Floats, heights: Floats) -> Floats:
        return np.stack([across, self._shown(heights)][:: -1 if self._sideways else 1], axis=-1)

    def _at(self, nodes: Ints) -> Spec:
        return positions(self._places(self._across[nodes], self._up[nodes]))

    def _elbows(self) -> Floats:
        child, parent = self._children, self._parents
        across, up = np.column_stack([child, child, parent]), np.column_stack([child, parent, parent])
        return self._places(self._across[across], self._up[up])


def tree_chart(result: Result[TreeCut], most_branches: int = USUAL_BRANCHES) -> tuple[Figure, list[str]]:
    """The figure, and the notes that go with it."""
    drawing = Dendrogram(result, most_branches)
    along, up = drawing.axes()
    clusters = drawing.clusters_of(drawing.tips)
    names = [
        {
            "x": float(np.flatnonzero(clusters == cluster).mean()),
            "y": 1,
            "yref": "paper",
            "yanchor": "bottom",
            "text": theme.literal(result.names[cluster], 24)
            if np.mean(clusters == cluster) > 0.08
            else cluster + 1,
            "font": {"color": theme.colour(cluster), "weight": 700},
            "showarrow": False,
        }
        for cluster in range(result.k if result.k <= 40 else 0)
    ]
    layout = {"xaxis": along, "yaxis": up, "annotations": names, "height": 430}
    layout["margin"] = {"l": 60, "r": 10, "t": 24, "b": 10}
    return theme.figure(drawing.still(), layout), drawing.notes


def clustered_heatmap(
    result: Result[TreeCut], most_branches: int = USUAL_BRANCHES
) -> tuple[Figure, list[str]]:
    """The tree on its side, with a line of cells for each tip."""
    drawing = Dendrogram(result, most_branches, sideways=True)
    prepared = result.prepared
    tree = result.fit.tree
    count, has_columns = len(drawing.tips), result.dataset.space.metric.has_coordinates
    if has_columns:
        values, columns = branch_profiles(prepared.X, tree, count, MOST_HEATMAP_COLUMNS)
        names = [prepared.features[column] for column in columns]
        notes = ["Orange is above a column's average and blue below, in standard deviations."]
        if len(names) < len(prepared.features):
            notes.append(
                f"The {len(names)} columns that differ most, of {len(prepared.features):,}, are shown."
            )
    else:
        values, names = branch_distances(prepared.X, tree, count), drawing.names
        notes = ["The cells are distances: dark means near."]
    if count < tree.row_count:
        notes.append("A line of cells is the average of its branch.")
    plain = heatmap(values, drawing.names, names, has_columns).to_dict()
    scale = {"reversescale": not has_columns, "colorbar": {"thickness": 10, "outlinewidth": 0, "x": 1.12}}
    cells, heights = plain["data"][0] | scale, drawing.axes()[1]
    layout = plain["layout"] | {
        "xaxis": plain["layout"]["xaxis"] | {"domain": [0.26, 1], "side": "top"},
        "xaxis2": heights | {"range": heights["range"][::-1], "domain": [0, 0.25], "showgrid": False},
        "yaxis": plain["layout"]["yaxis"]
        | {"side": "right", "autorange": False, "range": [count - 0.5, -0.5], "tickfont": {"size": 10}},
        "height": int(np.clip(120 + 30 * count, 260, 660)),
    }
    branches = [trace | {"xaxis": "x2"} for trace in drawing.still()]
    return theme.figure([cells, *branches], layout), [*notes, *drawing.notes]
