"""The working of hierarchical clustering and of fuzzy equivalence. The steps are those of the real run."""

import numpy as np

from ...arrays import Floats, Ints
from ...methods.trees.fuzzy_equivalence import LevelCut
from ...methods.trees.hierarchical import EUCLIDEAN_ONLY
from ...methods.trees.matrix_linkage import FORMULAS, lance_williams
from ...methods.trees.tree import Tree, TreeCut
from ...metrics import Space
from ...prepare.data_matrix import Prepared
from .tables import WorkedTable, all_row_names, scaled_data, worked

_LONGEST_NAME = 26
_NEW_DISTANCE = {
    "single": "the smaller of its two parts' distances",
    "complete": "the larger of its two parts' distances",
    "average": "the mean of its two parts' distances, weighted by their sizes",
    "weighted": "the plain mean of its two parts' distances",
    "centroid": "the distance from its average",
    "median": "the distance from the midpoint of its two parts' points",
    "ward": "the square root of twice the scatter that a merge would add",
    "direct": "that of its first row: the later row and its column are struck out, and nothing is recomputed",
}
"""What a merged cluster's distance to another is."""


def hierarchical_working(prepared: Prepared, space: Space, points: Floats, fit: TreeCut) -> list[WorkedTable]:
    tree, count, rows = fit.tree, len(points), all_row_names(prepared)
    matrix, nodes, names = space.distances(points, points), list(range(count)), rows.copy()
    tables, origin = _opening(prepared, space), f"The distances between rows: {space.metric.title}."
    for step, pair in enumerate(tree.children.tolist()):
        first, second = sorted(map(nodes.index, pair))
        least = f"{tree.heights[step]:.5g}"
        sentence = f"{origin} The least entry is {least}, so “{names[first]}” and “{names[second]}” merge."
        lower = np.where(np.tri(len(matrix), dtype=bool), matrix, np.nan)
        tables.append(worked(f"Step {step + 1}", sentence, lower, names, names, [(second, first)]))
        matrix[first] = matrix[:, first] = _merged_line(tree, matrix, tree.sizes[nodes], first, second)
        matrix[first, first] = 0.0
        matrix = np.delete(np.delete(matrix, second, axis=0), second, axis=1)
        nodes[first] = count + step
        names[first] = _group_name(tree.rows_of(count + step), rows)
        del nodes[second], names[second]
        origin = f"The new cluster's distance to each other one is {_NEW_DISTANCE[tree.linkage]}."
    k = int(fit.labels.max()) + 1
    return [*tables, _clusters(fit.labels, rows, f"Stopping after {count - k} merges leaves {k}.")]


def _merged_line(tree: Tree, matrix: Floats, sizes: Ints, first: int, second: int) -> Floats:
    """The merged cluster's line of the next matrix."""
    power = 2 if tree.linkage in EUCLIDEAN_ONLY else 1
    cells, counts, formula = matrix**power, sizes.astype(np.float64), FORMULAS[tree.linkage]
    line = [
        lance_williams(formula, a, b, cells[first, second], counts[first], counts[second], size)
        for a, b, size in zip(cells[first], cells[second], counts, strict=True)
    ]
    return np.maximum(line, 0.0) ** (1 / power)


def _group_name(rows: Ints, names: list[str]) -> str:
    listed = " + ".join(names[row] for row in np.sort(rows))
    return listed if len(listed) <= _LONGEST_NAME else f"{names[rows.min()]} + {len(rows) - 1} more"


def equivalence_working(prepared: Prepared, fit: LevelCut) -> list[WorkedTable]:
    relation, names = fit.relation, all_row_names(prepared)
    space, similar = relation.space, relation.similarity()
    distances = space.distances(relation.points, relation.points)
    rule = f"R = 1 − c × distance, with c = {relation.c:.5g}, and never below 0."
    tables = [
        *_opening(prepared, space),
        worked("Distances", f"{space.metric.title}.", distances, names, names),
        worked("Similarities R", rule, similar, names, names),
    ]
    power = 1
    while (raised := (squared := np.minimum(similar[:, :, None], similar).max(axis=1)) > similar).any():
        sentence = (
            "Each entry becomes the best chain through one other row, and a chain is as strong as its weaker "
            "link. The marked entries rose."
        )
        title = f"{_power(2 * power)} = {_power(power)} ∘ {_power(power)}"
        tables.append(worked(title, sentence, squared, names, names, np.argwhere(raised)))
        similar, power = squared, 2 * power
    sentence = f"Composing {_power(power)} with itself changes nothing, so it is the closure."
    tables.append(worked("The closure", sentence, relation.closure(), names, names))
    same = np.equal.outer(fit.labels, fit.labels)
    title = f"The cut at λ = {fit.level:.12g}"
    sentence = "1 where the closure is at least λ, and 0 elsewhere."
    tables.append(worked(title, sentence, same.astype(np.int64), names, names, np.argwhere(same)))
    return [*tables, _clusters(fit.labels, names, "Rows with a 1 between them share a cluster.")]


def _power(exponent: int) -> str:
    return "R" + str(exponent).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")) * (exponent > 1)


def _opening(prepared: Prepared, space: Space) -> list[WorkedTable]:
    return [scaled_data(prepared)] if space.metric.has_coordinates else []


def _clusters(labels: Ints, names: list[str], sentence: str) -> WorkedTable:
    return worked("The clusters", sentence, labels[:, None] + 1, names, ["Cluster"])
