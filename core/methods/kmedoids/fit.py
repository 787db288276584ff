"""k-medoids: each cluster stands around one of its own rows, so distances are all that it needs."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints
from ...compute import Progress, part_of, silent
from ...metrics import MetricLike, Space
from ..kmeans.starts import StartChooser
from ..labelling import Centres
from ..labels import NO_DISTANCE_REMARK, order_by_size, renumber, too_many_clusters
from ..method import Fit, Job, Method
from ..options import SAMPLE
from .fasterpam import Swap, SwapSearch

MOST_ROWS = 50_000
_MOST_RUNS = 10
_PAIRS_FOR_RESTARTS = 3e6
_SAME_DIRECTION = 1e-14  # 1 - |r| of mirrored rows is zero only to within rounding


@dataclass(frozen=True, eq=False)
class MedoidsResult(Fit):
    medoids: Ints = field(kw_only=True)
    loss: float
    """The sum of the distances from the rows to their medoids."""
    history: tuple[Swap, ...] = field(repr=False)
    """The winning run, in the final numbering."""
    runs: int
    assigner: Centres = field(kw_only=True, repr=False)


def kmedoids(
    X: ArrayLike, k: int, metric: MetricLike = "euclidean", seed: int = 0, *, progress: Progress = silent
) -> MedoidsResult:
    """With `metric="precomputed"`, X is a square matrix of distances."""
    return KMEDOIDS.run(KMEDOIDS.job(X, metric, k, seed, progress))


def _fit(job: Job) -> MedoidsResult:
    space, points, k, rng = job.space, job.points, job.k, np.random.default_rng(job.seed)
    runs = (
        1 if k == 1 else int(np.clip(_PAIRS_FOR_RESTARTS / (len(points) ** 2 + 300 * k * k), 1, _MOST_RUNS))
    )
    chooser, search = StartChooser(space, points), SwapSearch(space, points)
    best: list[Swap] = []
    for run in range(runs):
        start = chooser.rows("k-means++", k, rng)
        _require_apart(space, points[start])
        history = search.run(start, rng, part_of(job.progress, run / runs, (run + 1) / runs))
        if not best or history[-1].loss < best[-1].loss * (1 - 1e-12):
            best = history
    labels = space.nearest(points, points[best[-1].medoids]).labels
    labels[best[-1].medoids] = np.arange(k)  # a given matrix may put two unlike rows at distance 0
    order = order_by_size(labels, k)
    medoids = best[-1].medoids[order]
    return MedoidsResult(
        renumber(labels, order),
        best[-1].loss,
        tuple(Swap(swap.medoids[order], swap.loss) for swap in best),
        runs,
        medoids=medoids,
        assigner=Centres(points[medoids], np.argsort(order)),
    )


def _require_apart(space: Space, starts: Floats) -> None:
    """Rows can differ and yet be at distance 0. Spread-out starts coincide only once no other row is left."""
    zero = _SAME_DIRECTION if space.metric.centre is None and space.metric.is_angle else 0.0
    distinct = len(starts) - int(np.tril(space.costs(starts, starts) <= zero, -1).any(axis=1).sum())
    if distinct < len(starts):
        raise too_many_clusters(len(starts), distinct, remark=NO_DISTANCE_REMARK)


KMEDOIDS = Method(
    "kmedoids",
    "K-medoids",
    _fit,
    (SAMPLE,),
    most_rows=lambda metric, options, features: MOST_ROWS,
    uses_seed=True,
    has_centres=True,
)
