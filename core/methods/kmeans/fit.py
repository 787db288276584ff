"""k-means in any metric: choose starts, run Lloyd, and search on past poor resting points."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, as_count, as_rows
from ...compute import Progress, silent
from ...errors import InputError
from ...metrics import Metric, MetricLike, Space
from ...metrics.transforms import undefined_reason, undefined_rows
from ..labelling import Centres
from ..labels import order_by_size, renumber, require_distinct
from ..method import Fit, Job, Method
from ..options import ANY_ORDER, Option
from .centres import AlwaysMean, Mean
from .lloyd import Ending, Lloyd, Step
from .rules import matching_rule
from .search import PLAIN, Effort, Found, best_run, default_effort
from .starts import STARTS


@dataclass(frozen=True, eq=False)
class KMeansResult(Fit):
    centers: Floats
    """In the columns of X. For cosine and correlation, directions of length 1. For a DataFrame's
    category, the number of a level in sorted order."""
    loss: float
    history: tuple[Step, ...]
    """The winning run, in the final numbering. `space.restore(step.points)` gives a step's centres."""
    ending: Ending
    runs: int
    """How many starts were tried."""
    centre_rule: str
    space: Space
    assigner: Centres = field(kw_only=True)
    scouted_on: int | None = None
    """The size of the sample on which the winning start was found, if it was."""


def kmeans(
    X: ArrayLike,
    k: int,
    metric: MetricLike = "euclidean",
    init: str | ArrayLike = "k-means++",
    seed: int = 0,
    max_iter: int = 300,
    *,
    search: bool = True,
    always_mean: bool = False,
    progress: Progress = silent,
) -> KMeansResult:
    """Cluster the rows of X. An array as `init`, or `search=False`, runs plain Lloyd once.

    `max_iter` caps the moves from each start, and again after each relocation.
    """
    job = KMEANS.job(X, metric, k, seed, progress, search=bool(search), always_mean=bool(always_mean))
    return KMEANS.run(job, init=init, max_iter=max_iter)


def fit_kmeans(
    space: Space,
    points: Floats,
    k: int,
    start: str | Floats = "k-means++",
    seed: int = 0,
    max_iter: int = 300,
    *,
    effort: Effort | None = None,
    rule: Mean | None = None,
    progress: Progress = silent,
) -> KMeansResult:
    """kmeans on points that are checked and embedded already. Sweeps may ask for less effort."""
    k, max_iter = as_count(k, "k"), as_count(max_iter, "max_iter")
    require_distinct(space, points, k)
    rule = rule or matching_rule(space, points)
    if isinstance(start, str):
        if start not in STARTS:
            raise InputError(
                f"There is no start {start!r}. Give k centres, or choose from: {', '.join(STARTS)}."
            )
        rng = np.random.default_rng(as_count(seed, "seed", 0))
        effort = effort or default_effort(space, points, k)
        found = best_run(rule, k, start, effort, rng, max_iter, progress)
        run = found.run
        order = order_by_size(run.labels, k)
        labels = renumber(run.labels, order)
        history = tuple(Step(step.kind, step.points[order], step.changed) for step in run.history)
    else:
        if len(start) != k:
            raise InputError(f"k is {k}, but {len(start)} starting centres were given. Give exactly {k}.")
        run, order = Lloyd(rule, start), np.arange(k)
        found = Found(run, 1)
        run.finish(max_iter, progress)
        labels, history = run.labels, tuple(run.history)
    centres = Centres(history[-1].points, np.argsort(order))
    return KMeansResult(
        labels,
        space.restore(centres.points),
        run.loss,
        history,
        run.ending,
        found.starts,
        rule.name,
        space,
        found.scouted_on,
        assigner=centres,
    )


def _given_centres(centres: ArrayLike, features: int) -> Floats:
    start = as_rows(centres, "The list of starting centres")
    if start.shape[1] != features:
        raise InputError(f"The data has {features} columns, but the starting centres have {start.shape[1]}.")
    return start


def _as_points(space: Space, centres: Floats) -> Floats:
    if undefined_rows(space.metric, centres).any():
        raise InputError(f"One starting centre cannot be used: {undefined_reason(space.metric)}.")
    return space.embed(centres).copy()


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if metric.centre is None:
        return f"k-means moves centres, and {metric.label} has no centre. k-medoids is the nearest choice."
    if metric.skips_blanks and options.get("always_mean"):
        return f"{metric.label} is made for categories, which have no mean. Turn off “Always the mean”."
    return None


def _start(job: Job, init: str | ArrayLike | None) -> str | Floats:
    """The name of a way to choose starts, or the starts themselves as points."""
    if init is not None:
        return init if isinstance(init, str) else _as_points(job.space, _given_centres(init, job.X.shape[1]))
    if job.options["start"] == "rows":
        places = np.arange(len(job.X)) if job.table_rows is None else job.table_rows
        picked = [np.flatnonzero(places == row) for row in np.ravel(job.options["start_rows"])]
        if not all(map(len, picked)):
            raise InputError("A starting row is not among the rows being clustered. Pick the starts again.")
        return job.points[[found[0] for found in picked]]
    if job.options["start"] == "placed":
        placed = _given_centres(job.options["start_centres"], job.X.shape[1])
        return _as_points(job.space, as_rows(job.to_scaled(placed), "The list of starting centres"))
    return job.options["start"]


def _fit(job: Job, init: str | ArrayLike | None = None, max_iter: int = 300) -> KMeansResult:
    return fit_kmeans(
        job.space,
        job.points,
        job.k,
        _start(job, init),
        job.seed,
        max_iter,
        effort=None if job.options["search"] else PLAIN,
        rule=AlwaysMean(job.space, job.points, job.X) if job.options["always_mean"] else None,
        progress=job.progress,
    )


KMEANS = Method(
    "kmeans",
    "K-means",
    _fit,
    (
        Option(
            "start",
            "Start",
            "k-means++",
            {**STARTS, "rows": "Rows that I pick", "placed": "Centres placed by hand"},
        ),
        Option("start_rows", "Starting rows", (), of_one_table=True, serves=("start", "rows")),
        Option("start_centres", "Starting centres", (), of_one_table=True, serves=("start", "placed")),
        Option("search", "Escape poor results", True),
        Option("always_mean", "Always the mean", False),
        ANY_ORDER,
    ),
    objection=_objection,
    uses_seed=True,
    has_centres=True,
)
