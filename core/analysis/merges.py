"""What a tree says: its merges as a table, what its branches hold, and how true it is to the distances."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, sample_rows
from ..methods.labels import cluster_means
from ..methods.trees.hierarchical import hierarchical
from ..methods.trees.spanning_tree import SpanningTree
from ..methods.trees.tree import Tree
from ..metrics import Space
from ..prepare.data_matrix import Prepared

MOST_COPHENETIC_ROWS = 2_000
_ROWS_TO_ORDER_COLUMNS = 5_000


@dataclass(frozen=True)
class Faithfulness:
    correlation: float
    """Between the rows' distances and the heights at which they merge. NaN if either never varies."""
    note: str


def cophenetic_correlation(tree: Tree, space: Space, points: Floats) -> Faithfulness:
    rows = sample_rows(len(points), MOST_COPHENETIC_ROWS)
    pairs = np.tri(len(rows), k=-1, dtype=bool)
    both = np.stack([space.distances(points[rows], points[rows])[pairs], tree.cophenetic(rows)[pairs]])
    if len(rows) < 3 or (np.ptp(both, axis=1) <= 1e-12 * both.max(axis=1)).any():
        return Faithfulness(np.nan, "It is not defined, since the distances or the heights are all equal.")
    note = f"From every pair among a random {len(rows):,} rows." if len(rows) < len(points) else ""
    return Faithfulness(float(np.corrcoef(both / both.max(axis=1, keepdims=True))[0, 1]), note)


def merge_schedule(prepared: Prepared, tree: Tree) -> pd.DataFrame:
    count = tree.row_count
    names = np.array([*prepared.row_names(np.arange(count)), *(f"Step {s}" for s in range(1, count))], object)
    steps = np.arange(1, count)
    return pd.DataFrame(
        {
            "Step": steps,
            "Joins": names[tree.children[:, 0]],
            "With": names[tree.children[:, 1]],
            "Height": tree.heights,
            "Rows": tree.sizes[count:],
            "Clusters left": count - steps,
        }
    )


def edge_table(prepared: Prepared, tree: SpanningTree, k: int) -> pd.DataFrame:
    """Longest first."""
    edges = tree.edges[::-1]
    return pd.DataFrame(
        {
            "From": prepared.row_names(edges[:, 0]),
            "To": prepared.row_names(edges[:, 1]),
            "Length": tree.lengths[::-1],
            "Added at step": tree.turns[::-1] + 1,
            "Cut": np.arange(len(edges)) < k - 1,
        }
    )


def branch_names(prepared: Prepared, tree: Tree, nodes: Ints) -> list[str]:
    """A row's own name, or how many rows a larger branch holds."""
    own = prepared.row_names(tree.order[tree.starts[nodes]])
    return [
        name if size == 1 else f"{size:,} rows" for name, size in zip(own, tree.sizes[nodes], strict=True)
    ]


def branch_distances(matrix: Floats, tree: Tree, count: int) -> Floats:
    """The mean of a distance matrix over each two of `tree.branches(count)`."""
    groups = tree.groups(count)
    return cluster_means(np.ascontiguousarray(cluster_means(matrix, groups, count).T), groups, count)


def branch_profiles(X: Floats, tree: Tree, count: int, most_columns: int) -> tuple[Floats, Ints]:
    """Each branch's mean z-scores, in the columns that differ most between branches, and those columns.

    Columns that rise and fall together stand side by side.
    """
    scores = X - X.mean(axis=0)
    scores /= np.abs(scores).max(axis=0).clip(1e-300)
    scores /= scores.std(axis=0, ddof=len(X) > 1).clip(1e-300)
    means = cluster_means(scores, tree.groups(count), count)
    columns = np.sort(np.argsort(-means.var(axis=0), kind="stable")[:most_columns])
    if len(columns) > 2:
        rows = sample_rows(len(X), _ROWS_TO_ORDER_COLUMNS)
        columns = columns[hierarchical(scores[np.ix_(rows, columns)].T, "average").order]
    return means[:, columns], columns
