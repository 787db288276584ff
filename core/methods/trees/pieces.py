"""Many rows as a few thousand small k-means clusters, for Ward's method to merge with their weights."""

import numpy as np

from ...arrays import row_keys, sample_rows
from ...compute import part_of
from ..kmeans.fit import fit_kmeans
from ..kmeans.search import PLAIN
from ..labelling import nearest_of
from ..labels import cluster_means
from ..method import Job, Summary

MOST_PIECES = 4_000
_ROWS_A_PIECE, _MOVES = 10, 2  # to place the pieces


def kmeans_pieces(job: Job, most: int) -> Summary:
    space, points = job.space, job.points
    sample = points[sample_rows(len(points), _ROWS_A_PIECE * most)]
    count = min(most, len(np.unique(row_keys(sample))))
    report = part_of(job.progress, 0, 0.5, "Summarising the rows")
    placed = fit_kmeans(space, sample, count, max_iter=_MOVES, effort=PLAIN, progress=report)
    pieces, costs = nearest_of(space, points, placed.assigner.points, part_of(job.progress, 0.5, 1))
    least = np.full(count, np.inf)
    np.minimum.at(least, pieces, costs)
    central = np.flatnonzero(costs == least[pieces])
    rows = np.sort(central[np.unique(pieces[central], return_index=True)[1]])
    numbers = np.empty(count, dtype=np.int64)
    numbers[pieces[rows]] = np.arange(len(rows))
    pieces = numbers[pieces]
    note = (
        f"K-means first gathered the rows into {len(rows):,} small pieces, and the tree joins those, each "
        "weighed by its rows. Pictures of the tree show one row for each piece."
    )
    means = np.ascontiguousarray(cluster_means(points, pieces, len(rows)))
    return Summary(rows, means, note, pieces, np.bincount(pieces).astype(np.float64))
