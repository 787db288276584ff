"""The neighbour graph as a method: groups of any shape, in a number that can be chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...arrays import Ints
from ...compute import part_of
from ...errors import InputError
from ...metrics import Metric, as_metric
from ..borders.neighbourhood import Neighbourhood, neighbourhood_of
from ..labelling import nearest_of
from ..labels import numbered_by_size
from ..method import Fit, Job, Method
from ..options import Option
from .pieces import Joins, join_pieces
from .spectral import USUAL_VECTORS, eigenvectors, spectral_labels

CUTS = {
    "medium": "At gaps and necks",
    "fine": "At narrow gaps (thin curves)",
    "coarse": "At wide gaps (noisy shapes)",
    "spectral": "Where few links cross (many columns)",
}
_SCALES = {"fine": 2, "medium": 4, "coarse": 16}


@dataclass(frozen=True, eq=False)
class GraphResult(Fit):
    neighbourhood: Neighbourhood = field(repr=False)
    joins: Joins | None = field(repr=False)
    """None for the spectral cut."""


def joins_of(job: Job, cut: str) -> Joins:
    return job.once(("joins", cut), lambda: join_pieces(neighbourhood_of(job), _SCALES[cut], job.progress))


def graph_labels(job: Job, cut: str, k: int) -> Ints:
    """Of the neighbourhood's rows."""
    if cut != "spectral":
        return joins_of(job, cut).cut(k)
    count = max(k, USUAL_VECTORS)
    return spectral_labels(
        job.once(("eigenvectors", count), lambda: eigenvectors(neighbourhood_of(job), count)), k
    )


def _fit(job: Job) -> GraphResult:
    if len(job.points) < 2:
        raise InputError("A neighbour graph needs at least two rows.")
    near, cut, notes = neighbourhood_of(job), job.options["cut"], []
    if job.k > len(near.rows):
        raise InputError(f"The graph holds {len(near.rows):,} rows, so k can be at most that.")
    own = graph_labels(job, cut, job.k)
    labels = np.empty(len(job.points), dtype=np.int64)
    if len(near.rows) < len(labels):
        search = (job.space, job.points, job.points[near.rows], part_of(job.progress, 0.5, 1))
        labels = own[job.once("nearest in the graph", lambda: nearest_of(*search)[0])]
        notes.append(f"The graph links {len(near.rows):,} rows. Each other row joined the nearest of those.")
    labels[near.rows] = own
    if near.points.shape[1] < job.X.shape[1]:
        notes.append(f"Neighbours were found on the first {near.points.shape[1]} principal components.")
    joins = None if cut == "spectral" else joins_of(job, cut)
    return GraphResult(numbered_by_size(labels), near, joins, notes=tuple(notes))


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if metric == as_metric("euclidean") or (metric.is_angle and metric.centre):
        return None
    return "A neighbour graph measures gaps in a straight line or by angle. Density takes any distance."


GRAPH = Method(
    "graph", "Neighbour graph", _fit, (Option("cut", "Where to cut", "medium", CUTS),), objection=_objection
)
