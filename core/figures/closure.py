"""A fuzzy relation and its closure as two heatmaps, with the classes framed."""

import numpy as np

from ..result import Result
from . import theme
from .distances import clustered_matrix
from .theme import Figure

_MOST_ROWS = 200
_HEIGHT = 450


def closure_charts(result: Result) -> tuple[Figure, Figure, list[str]]:
    """In the order of the tree, where every class is a block at every level."""
    relation, rows, notes = result.fit.relation, result.fit.tree.order, []
    if len(rows) > _MOST_ROWS:
        shown = np.zeros(len(rows), dtype=bool)
        shown[np.linspace(0, len(rows) - 1, _MOST_ROWS).astype(int)] = True
        shown[np.unique(result.labels[rows], return_index=True)[1]] = True
        notes.append(
            f"{shown.sum()} of the {len(rows):,} rows are drawn, evenly spread and from every cluster."
        )
        rows = rows[shown]
    names, labels = result.prepared.row_names(rows), result.labels[rows]
    matrices = relation.similarity(rows), relation.closure(rows)
    similarity, closure = (clustered_matrix(values, names, labels, True).to_dict() for values in matrices)
    least = min(float(values.min()) for values in matrices)
    for spec in (similarity, closure):
        spec["layout"]["height"] = _HEIGHT
        spec["data"][0] |= {
            "zmin": min(least, 1 - 1e-9),
            "zmax": 1,
            "colorscale": theme.SEQUENTIAL,
            "textfont": {},
        }
    return theme.figure(**similarity), theme.figure(**closure), notes
