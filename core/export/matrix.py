"""The distance or similarity matrix as a CSV that can be read back in as a matrix."""

import pandas as pd

from ..analysis.distances.matrix_view import ordered_matrix
from ..result import Result
from ..tables.column_names import unique_names
from ..tables.matrix import MOST_THINGS
from .spreadsheet import csv_bytes


def matrix_csv(result: Result, as_similarities: bool = False) -> bytes:
    """Ordered by cluster. Past MOST_THINGS rows, of a random sample, as its corner cell then says."""
    data, count = result.dataset, len(result.labels)
    found = ordered_matrix(data.space, data.points, result.labels, MOST_THINGS)
    names = unique_names(data.prepared.row_names(found.rows))
    corner = "Name" if count <= MOST_THINGS else f"A random {MOST_THINGS} of {count} rows"
    frame = pd.DataFrame(
        found.similarities if as_similarities else found.distances, columns=names, copy=False
    )
    frame.insert(0, corner, names, allow_duplicates=True)
    return csv_bytes(frame)
