"""A tree of merges, however it was built: its cuts, its order of leaves and its cophenetic distances."""

from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Generic, TypeVar

import numpy as np

from ...arrays import Floats, Ints, as_count, frozen
from ...compute import compiled
from ...errors import InputError
from ...metrics import Metric
from ..labels import MOST_CLUSTERS, NO_DISTANCE_REMARK, numbered_by_size, too_many_clusters
from ..method import Fit

MOST_ROWS = 100_000
"""For the methods whose memory is linear in the rows. Their time is still quadratic."""

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Tree:
    """Rows are nodes 0 to n - 1, and merge number s makes node n + s."""

    merges: Floats = field(repr=False)
    """SciPy's linkage matrix: for each merge its two nodes, its height and its size."""
    linkage: str
    metric: Metric

    @property
    def row_count(self) -> int:
        return len(self.merges) + 1

    @property
    def heights(self) -> Floats:
        return self.merges[:, 2]

    @cached_property
    def children(self) -> Ints:
        return self.merges[:, :2].astype(np.int64)

    @cached_property
    def sizes(self) -> Ints:
        """Of every node."""
        return np.concatenate([np.ones(self.row_count), self.merges[:, 3]]).astype(np.int64)

    @cached_property
    def starts(self) -> Ints:
        """Every node's rows stand together in `order`, from this place on."""
        return _starts(self.children, self.sizes)

    @cached_property
    def order(self) -> Ints:
        """The rows from left to right, so that no branches cross."""
        return _inverse(self.starts[: self.row_count])

    @cached_property
    def seams(self) -> Ints:
        """The merge that joins each two neighbours in `order`."""
        return _inverse(self.starts[self.children[:, 1]] - 1)

    @cached_property
    def peaks(self) -> Floats:
        """The greatest height so far. Centroid and median linkage can merge lower than they did before."""
        return np.maximum.accumulate(self.heights)

    @property
    def distinct(self) -> int:
        return self.count_at(0.0)

    def rows_of(self, node: int) -> Ints:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    def branches(self, count: int) -> Ints:
        """The nodes that stand when `count` groups are left, from left to right."""
        nodes = np.append(self.children[self.row_count - count :], 2 * self.row_count - 2)
        nodes = nodes[nodes < 2 * self.row_count - count]
        return nodes[np.argsort(self.starts[nodes])]

    def groups(self, count: int) -> Ints:
        """For each row, its place among `branches(count)`."""
        if count == 1:
            return np.zeros(self.row_count, dtype=np.int64)
        along = np.concatenate([[0], np.cumsum(self.seams >= self.row_count - count)])
        return along[self.starts[: self.row_count]]

    def cut(self, k: int) -> Ints:
        """The labels after the first n - k merges."""
        self.require_cuttable(k)
        return numbered_by_size(self.groups(int(k)))

    def require_cuttable(self, k: int) -> None:
        if as_count(k, "k") > (most := self.distinct):
            raise too_many_clusters(k, most, remark=NO_DISTANCE_REMARK)

    def cut_at(self, height: float) -> Ints:
        """The labels after every merge up to the first that is higher than this."""
        return self.cut(self.count_at(height))

    def count_at(self, height: float) -> int:
        if not isinstance(height, Real) or not height >= 0:
            raise InputError(f"The height of a cut must be a number of at least 0, not {height!r}.")
        limit = max(float(height) * (1 + _ROUNDING), self.metric.form.rounding)
        return self.row_count - int(np.searchsorted(self.peaks, limit, side="right"))

    def height_range(self, k: int) -> tuple[float, float]:
        """The heights of the last merge made and the first undone by a cut to k. They are equal in a tie."""
        padded = np.concatenate([[0.0], self.peaks, [np.inf]])
        return float(padded[self.row_count - k]), float(padded[self.row_count - k + 1])

    def cophenetic(self, rows: Ints) -> Floats:
        """For each two of these distinct rows, the height at which they first share a cluster."""
        places = self.starts[rows]
        rank = np.argsort(places)
        heights = np.zeros((len(rows), len(rows)))
        if len(rows) > 1:
            # Two rows are joined by the latest merge on any seam between them.
            seams = np.maximum.reduceat(self.seams[: places.max()], places[rank[:-1]])
            for at, row in enumerate(rank[:-1]):
                heights[row, rank[at + 1 :]] = self.heights[np.maximum.accumulate(seams[at:])]
        return np.maximum(heights, heights.T)


SomeTree = TypeVar("SomeTree", bound=Tree)


@dataclass(frozen=True, eq=False)
class TreeCut(Fit, Generic[SomeTree]):
    tree: SomeTree
    height: float | None
    """Where it was cut; None if it was cut by k."""

    def freeze(self) -> None:
        frozen(self)
        frozen(self.tree, "merges")


def cut_tree(tree: SomeTree, k: int, height: float | None) -> TreeCut[SomeTree]:
    """A result holds a bounded number of clusters."""
    if height is not None and (k := tree.count_at(height)) > MOST_CLUSTERS:
        raise InputError(
            f"This cut leaves {k:,} clusters, and a result holds at most {MOST_CLUSTERS}. "
            "Choose a number of clusters (k) instead, or a cut that joins more rows."
        )
    return TreeCut(tree.cut(k), tree, height)


def _inverse(permutation: Ints) -> Ints:
    inverse = np.empty_like(permutation)
    inverse[permutation] = np.arange(len(permutation))
    return inverse


def linkage_matrix(pairs: Ints, heights: Floats) -> Floats:
    """From one row of each of the two clusters, for every merge in turn."""
    merges = np.empty((len(pairs), 4))
    merges[:, 2] = heights
    rows = np.arange(len(pairs) + 1, dtype=np.int32)  # read at random, so size tells
    _name_nodes(pairs, rows.copy(), rows, np.ones_like(rows), merges)
    return merges


@compiled(inline=True)
def root_of(parents: Ints, node: int) -> int:
    """The find of a union-find, which halves the path as it goes."""
    while parents[np.uint64(node)] != node:
        above = parents[np.uint64(parents[np.uint64(node)])]
        parents[np.uint64(node)] = above
        node = above
    return node


@compiled
def _name_nodes(pairs: Ints, parents: Ints, nodes: Ints, sizes: Ints, merges: Floats) -> None:
    """`nodes` and `sizes` are those of the cluster at each root."""
    for step in range(len(pairs)):
        first, second = root_of(parents, pairs[step, 0]), root_of(parents, pairs[step, 1])
        large, small = (first, second) if sizes[first] >= sizes[second] else (second, first)
        merges[step, 0], merges[step, 1] = min(nodes[first], nodes[second]), max(nodes[first], nodes[second])
        parents[small], nodes[large] = large, len(parents) + step
        sizes[large] += sizes[small]
        merges[step, 3] = sizes[large]


@compiled
def _starts(children: Ints, sizes: Ints) -> Ints:
    starts = np.zeros_like(sizes)
    for step in range(len(children) - 1, -1, -1):
        left, right = children[step, 0], children[step, 1]
        starts[left] = starts[len(children) + 1 + step]
        starts[right] = starts[left] + sizes[left]
    return starts
