"""Density clustering with noise: HDBSCAN, or DBSCAN at a given radius."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, as_count
from ...compute import Progress, part_of, silent
from ...errors import InputError
from ...metrics import STRAIGHT_LINE, MetricLike, Space
from ..borders.evidence import RULES, judge_borders
from ..borders.neighbourhood import neighbourhood_of
from ..labelling import nearest_of
from ..labels import MOST_CLUSTERS, numbered_by_size
from ..method import Fit, Job, Method
from ..options import SAMPLE, Option
from ..rounding import rounding_steps
from ..trees.spanning_tree import MOST_BOXED_ROWS, most_rows_for_a_tree
from .mutual_reachability import MutualReachability, mutual_reachability
from .selection import choose_clusters, joined_by

MOST_ROWS = MOST_BOXED_ROWS
MOST_NEIGHBOURS = 100
_LEAST_GRID_VALUES = 5
_LEAST_JUDGED_ROWS = 50
_ROUNDING = 1 + 1e-9


@dataclass(frozen=True, eq=False)
class DensityResult(Fit):
    neighbours: int
    smallest: int | None
    """HDBSCAN's least cluster size; None for DBSCAN."""
    radius: float | None
    """DBSCAN's radius; None for HDBSCAN."""
    reachability: MutualReachability = field(repr=False)

    @property
    def inner_edges(self) -> Ints:
        """The positions of the tree's edges that hold a cluster together."""
        first, second = self.labels[self.reachability.edges.T]
        within = self.reachability.lengths <= (self.radius or np.inf) * _ROUNDING
        return np.flatnonzero((first == second) & (first >= 0) & within)

    @property
    def similar_radius(self) -> float:
        """A radius at which DBSCAN keeps these clusters apart, and as whole as it can."""
        first, second = self.labels[self.reachability.edges.T]
        lengths = self.reachability.lengths
        apart = 0.98 * lengths[first != second].min(initial=np.inf)
        return float(min(apart, 1.02 * lengths[self.inner_edges].max(initial=0)) or min(apart / 2, 1.0))


def density_clusters(
    X: ArrayLike,
    metric: MetricLike = "euclidean",
    *,
    smallest: int | None = None,
    neighbours: int | None = None,
    radius: float | None = None,
    progress: Progress = silent,
) -> DensityResult:
    """HDBSCAN, or DBSCAN if a radius is given. In scikit-learn: min_cluster_size, min_samples and eps."""
    job = DENSITY.job(
        X,
        metric,
        progress=progress,
        smallest=0 if smallest is None else as_count(smallest, "smallest", 2),
        neighbours=0 if neighbours is None else as_count(neighbours, "neighbours"),
        radius=radius,
    )
    return DENSITY.run(job)


def _fit(job: Job) -> DensityResult:
    count, radius = len(job.points), job.options["radius"]
    neighbours = min(
        count, job.options["neighbours"] or (2 if count < 20 else max(3, round(np.log(count)) - 2))
    )
    reachability = job.once(
        ("mutual reachability", neighbours),
        lambda: mutual_reachability(job.space, job.points, neighbours, part_of(job.progress, 0, 0.8)),
    )
    notes: list[str] = []
    if radius is not None:
        labels, smallest = _dbscan(job.space, job.points, reachability, radius, neighbours), None
    else:
        lengths = np.maximum(reachability.lengths, _grid_step(job.space, job.X))
        choice = choose_clusters(
            replace(reachability, lengths=lengths), job.options["smallest"], part_of(job.progress, 0.8, 1)
        )
        labels, smallest = choice.labels, choice.smallest
        if choice.weak and not job.options["smallest"] and _are_chance_lumps(job, labels):
            labels = np.full(count, -1)
        elif choice.weak:
            notes.append("These clusters barely stand apart, and may be chance lumps in one cloud.")
        if choice.mended and labels.max() >= 0:
            notes.append("Pieces with only a chance gap between them were joined.")
        if labels.max() < 0:
            labels = np.zeros(count, dtype=np.int64)
            notes.append(
                f"No two crowded regions of {smallest:,} rows or more stand apart, so all is one cluster."
            )
    if labels.max() >= MOST_CLUSTERS:
        raise InputError(
            f"These settings give {labels.max() + 1:,} tiny clusters, and the limit is {MOST_CLUSTERS}. "
            f"Raise the {'radius' if radius else 'size of the smallest cluster'}."
        )
    return DensityResult(
        numbered_by_size(labels), neighbours, smallest, radius, reachability, notes=tuple(notes)
    )


def _are_chance_lumps(job: Job, labels: Ints) -> bool:
    """HDBSCAN never chooses the whole, so it finds clusters in any cloud. Their borders tell."""
    metric = job.space.metric
    if len(labels) < _LEAST_JUDGED_ROWS or not (metric.form.of_gaps and metric.transform == "none"):
        return False
    near = neighbourhood_of(job)
    own = labels[near.rows]
    if len(np.unique(own[own >= 0])) < 2:
        return False
    # Noise between two lumps would pass for a gap.
    own = own[own >= 0][nearest_of(STRAIGHT_LINE, near.points, near.points[own >= 0])[0]]
    borders = judge_borders(near, own, RULES.graph_handicap)
    return not borders.are_confirmed and borders.evidence.max() < RULES.confirmed + RULES.graph_handicap


def _grid_step(space: Space, X: Floats) -> float:
    """The distance that rounding alone can put between rows. Below it, each value would be a cluster."""
    if not space.metric.form.of_gaps:
        return 0.0
    steps = rounding_steps(X, _LEAST_GRID_VALUES)  # fewer values than that are kinds, not roundings
    if space.matrix is not None:
        steps *= np.linalg.norm(space.matrix, axis=1)
    return float(steps.max()) * _ROUNDING


def _dbscan(
    space: Space, points: Floats, reachability: MutualReachability, radius: float, neighbours: int
) -> Ints:
    """Core rows are joined by the tree's short edges. Any other row joins the nearest core row in reach."""
    limit, labels = radius * _ROUNDING, np.full(len(points), -1)
    is_core, short = reachability.core_radii <= limit, reachability.edges[reachability.lengths <= limit]
    if not is_core.any():
        raise InputError(
            f"No row has {neighbours} rows within {radius:.3g}, so every row would be noise. "
            f"Choose a radius above {reachability.core_radii.min():.3g}."
        )
    parts = joined_by(short, len(points))
    labels[is_core] = np.unique(parts[is_core], return_inverse=True)[1]
    if not is_core.all():
        nearest, costs = nearest_of(space, points[~is_core], points[is_core])
        labels[~is_core] = np.where(space.as_distances(costs) <= limit, labels[is_core][nearest], -1)
    return labels


DENSITY = Method(
    "density",
    "Density",
    _fit,
    (
        Option("smallest", "Smallest cluster (0 for automatic)", 0, bounds=(0, MOST_ROWS)),
        Option("neighbours", "Rows that make a crowd (0 for automatic)", 0, bounds=(0, MOST_NEIGHBOURS)),
        Option("radius", "Radius", None, bounds=(1e-300, 1e300), depends_on_scale=True),
        SAMPLE,
    ),
    most_rows=most_rows_for_a_tree,
    takes_k=False,
)
