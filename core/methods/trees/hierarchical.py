"""Hierarchical clustering: merge the two nearest clusters until one is left."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...compute import Progress, silent
from ...metrics import Metric, MetricLike
from ..labels import renumber
from ..method import Job, Method, Summary
from ..options import SAMPLE, Option
from .centroid_linkage import merge_points
from .matrix_linkage import merge_matrix
from .pieces import MOST_PIECES, kmeans_pieces
from .spanning_tree import most_rows_for_a_tree, shared_tree
from .tree import MOST_ROWS, Tree, TreeCut, cut_tree

LINKAGES = {
    "ward": "Least added scatter (Ward)",
    "average": "Average of all pairs (average)",
    "complete": "Farthest pair (complete)",
    "single": "Nearest pair (single)",
    "weighted": "Average of the halves (weighted)",
    "centroid": "Between averages (centroid)",
    "median": "Between midpoints (median)",
    "direct": "Between first rows (direct)",
}
EUCLIDEAN_ONLY = ("ward", "centroid", "median")
MOST_MATRIX_ROWS = 20_000
_NEED_A_MATRIX = ("complete", "average", "weighted")
_WIDE = 16  # rows per column, up to which a matrix saves much time and is at most eight times the data


def hierarchical(
    X: ArrayLike, linkage: str = "auto", metric: MetricLike = "euclidean", *, progress: Progress = silent
) -> Tree:
    """The whole tree. "auto" is Ward in straight-line geometry, and average linkage otherwise."""
    return HIERARCHICAL.run(HIERARCHICAL.job(X, metric, progress=progress, linkage=linkage)).tree


def linkage_for(metric: Metric, linkage: str) -> str:
    if linkage != "auto":
        return linkage
    return "ward" if metric.is_euclidean else "average"


def _build_tree(job: Job, linkage: str) -> Tree:
    space, points = job.space, job.points
    rows, features = points.shape
    is_wide = linkage in EUCLIDEAN_ONLY and rows <= min(_WIDE * features, MOST_MATRIX_ROWS)
    if job.weights is None and (is_wide or linkage in _NEED_A_MATRIX):
        return Tree(merge_matrix(space, points, linkage, job.progress), linkage, space.metric)
    return Tree(merge_points(space, points, linkage, job.progress, job.weights), linkage, space.metric)


def _summarise(job: Job, size: int) -> Summary | None:
    if linkage_for(job.space.metric, job.options["linkage"]) != "ward":
        return None
    return job.once(("pieces", size), lambda: kmeans_pieces(job, min(size, MOST_PIECES)))


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if (linkage := options.get("linkage")) in EUCLIDEAN_ONLY and not metric.is_euclidean:
        return (
            f"{linkage.capitalize()} linkage measures between averages, which holds only in straight-line "
            "(Euclidean) geometry. Average linkage takes any distance."
        )
    return None


def _most_rows(metric: Metric, options: Mapping[str, Any], features: int) -> int:
    linkage = linkage_for(metric, options["linkage"])
    if linkage == "single":
        return most_rows_for_a_tree(metric, options, features)
    return MOST_MATRIX_ROWS if linkage in _NEED_A_MATRIX else MOST_ROWS


def _fit(job: Job) -> TreeCut:
    linkage = linkage_for(job.space.metric, job.options["linkage"])
    tree: Tree
    if linkage == "single":
        tree = shared_tree(job)
    else:
        tree = job.once(("tree", linkage), lambda: _build_tree(job, linkage))
    cut = cut_tree(tree, job.k, job.options["height"])
    if job.weights is None:
        return cut
    return replace(
        cut, labels=renumber(cut.labels, np.argsort(-np.bincount(cut.labels, job.weights), kind="stable"))
    )


_LINKAGE = Option("linkage", "Linkage", "auto", {"auto": "Automatic (Ward, or else average)", **LINKAGES})
HIERARCHICAL = Method(
    "hierarchical",
    "Hierarchical",
    _fit,
    (
        _LINKAGE,
        Option("height", "Cut at height", None, bounds=(0, 1e300), replaces_k=True, depends_on_scale=True),
        SAMPLE,
    ),
    objection=_objection,
    most_rows=_most_rows,
    summarise=_summarise,
)
