"""Fuzzy c-means: every row belongs to every cluster, to a degree."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, as_count, sample_rows
from ...compute import Progress, part_of, silent
from ...errors import InputError
from ...metrics import Metric, MetricLike, Space
from ..kmeans.centres import directions
from ..kmeans.fit import fit_kmeans
from ..kmeans.starts import StartChooser
from ..labelling import Centres
from ..labels import members_of, order_by_size, renumber
from ..method import Fit, Job, Method
from ..options import SAMPLE, Option
from .iteration import Sweeper, memberships_at

USUAL_M = 2.0
MOST_M = 10.0
_LOWER_MS = (2.0, 1.5, 1.25, 1.1, 1.05, 1.01)
_SETTLED = 1e-10  # a move that lowers the loss by less than this share ends the run
_MERGED = 0.02  # centres whose cost to each other is below this share of a typical row's have merged
_SAME_LOSS = 1e-6
_WORK_FOR_EXTRA_STARTS = 2e6


@dataclass(frozen=True, eq=False)
class FuzzyStep:
    points: Floats
    loss: float


@dataclass(frozen=True, eq=False)
class FuzzyResult(Fit):
    """A row's label is its strongest membership, which is its nearest centre."""

    memberships: Floats = field(kw_only=True, repr=False)
    centers: Floats
    """In the columns of X. For cosine and correlation, directions of length 1."""
    loss: float
    m: float
    history: tuple[FuzzyStep, ...] = field(repr=False)
    settled: bool
    from_kmeans: bool
    """Whether the winning run began at the k-means centres, and not at spread-out rows."""
    collapse: str
    """If centres merged, what happened and the m that avoids it; otherwise empty."""
    safe_m: float | None
    assigner: Centres = field(kw_only=True)

    @property
    def caveats(self) -> tuple[str, ...]:
        return (*self.notes, self.collapse) if self.collapse else self.notes


@dataclass(frozen=True, eq=False)
class _Run:
    history: list[FuzzyStep]
    settled: bool
    from_kmeans: bool


def fuzzy_cmeans(
    X: ArrayLike,
    k: int,
    m: float | None = USUAL_M,
    seed: int = 0,
    metric: MetricLike = "euclidean",
    max_iter: int = 500,
    *,
    progress: Progress = silent,
) -> FuzzyResult:
    """Minimise Σ membership ** m x squared distance. `m=None` picks an m that keeps centres apart."""
    if m is not None and not (isinstance(m, Real) and 1 < m <= MOST_M):
        raise InputError(f"m must be above 1 and at most {MOST_M:g}, not {m!r}. For m = 1, use k-means.")
    job = FUZZY_CMEANS.job(X, metric, k, seed, progress)
    fit = FUZZY_CMEANS.run(job, m=m, max_iter=as_count(max_iter, "max_iter"))
    if fit.collapse:
        warnings.warn(fit.collapse, stacklevel=2)
    return fit


def _fit(job: Job, m: float | None = None, max_iter: int = 500) -> FuzzyResult:
    space, points, k, seed, progress = job.space, job.points, job.k, job.seed, job.progress
    m = m or job.options["m"]
    hard = fit_kmeans(space, points, k, seed=seed, progress=part_of(progress, 0, 0.2)).assigner.points
    sweeper, report = Sweeper(space, points, k), part_of(progress, 0.2, 1)
    judged = points[sample_rows(len(points), 20_000)]

    def run_from(start: Floats, exponent: float) -> _Run:
        return _Run(*iterate(sweeper, start, exponent, max_iter, report), start is hard)

    def merges(run: _Run) -> bool:
        return _have_merged(space, judged, run.history[-1].points)

    used = USUAL_M if m is None else float(m)
    run, safe_m, collapse, notes = run_from(hard, used), None, "", list[str]()
    if merges(run):
        lower = ((exponent, run_from(hard, exponent)) for exponent in _LOWER_MS if exponent < used)
        safe_m, safe_run = next((pair for pair in lower if not merges(pair[1])), (None, run))
        if m is None and safe_m:
            notes.append(f"m was lowered to {safe_m:g}, because at m = {used:g} centres merge on this data.")
            used, run, safe_m = safe_m, safe_run, None
        else:
            collapse = (
                f"At m = {used:g} some centres merge, so their clusters share the same rows equally. "
                "This happens with many columns or weak groups. "
                + (f"With m = {safe_m:g} they stay apart." if safe_m else "Choose a smaller k.")
            )
    if not collapse:
        chooser, rng = StartChooser(space, points), np.random.default_rng(seed)
        for _ in range(min(4, int(_WORK_FOR_EXTRA_STARTS / (len(points) * k * (points.shape[1] + 8))))):
            other = run_from(points[chooser.rows("k-means++", k, rng)], used)
            # Of equal results, one from spread-out rows is kept: it shows the method at work.
            margin = 1 + _SAME_LOSS if run.from_kmeans else 1 - _SAME_LOSS
            if other.history[-1].loss < run.history[-1].loss * margin and not merges(other):
                run = other
    if not run.settled:
        notes.append(f"The centres were still moving a little after {max_iter} rounds.")

    labels = space.nearest(points, run.history[-1].points).labels
    if not np.bincount(labels, minlength=k).all():
        raise InputError(
            collapse or f"One of the {k} clusters is no row's strongest. Choose a smaller k or m."
        )
    order = order_by_size(labels, k)
    history = tuple(FuzzyStep(step.points[order], step.loss) for step in run.history)
    last = history[-1]
    return FuzzyResult(
        renumber(labels, order),
        space.restore(last.points),
        last.loss,
        used,
        history,
        run.settled,
        run.from_kmeans,
        collapse,
        safe_m,
        memberships=memberships_at(space, points, last.points, used),
        notes=tuple(notes),
        assigner=Centres(last.points, np.argsort(order)),
    )


def iterate(
    sweeper: Sweeper, centres: Floats, m: float, most_rounds: int, progress: Progress = silent
) -> tuple[list[FuzzyStep], bool]:
    """Each round's centres with their loss, and whether they came to rest."""
    history = []
    for done in range(most_rounds + 1):
        progress(done / (done + 30), "Sharing rows among centres")
        pull = sweeper.pull(centres, m)
        history.append(FuzzyStep(centres, pull.loss))
        moved = pull.means
        if sweeper.space.metric.centre == "direction":
            moved = directions(sweeper.space, moved, centres)
        if pull.weights @ np.square(moved - centres).sum(axis=1) <= _SETTLED * pull.loss:
            return history, True
        centres = moved
    return history, False


def _have_merged(space: Space, points: Floats, centres: Floats) -> bool:
    nearest = space.nearest(points, centres)
    members = members_of(nearest.labels, len(centres))
    typical = np.array([np.median(nearest.costs[rows]) if len(rows) else np.nan for rows in members])
    apart = space.costs(centres, centres)
    np.fill_diagonal(apart, np.inf)
    return bool((apart <= _MERGED * np.fmin.outer(typical, typical)).any())


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if metric.centre not in ("mean", "direction"):
        return "Fuzzy c-means moves centres to weighted averages, which suit only straight lines and angles."
    return None


FUZZY_CMEANS = Method(
    "fuzzy_cmeans",
    "Fuzzy c-means",
    _fit,
    (Option("m", "Fuzziness (m)", None, bounds=(1.01, MOST_M)), SAMPLE),
    summary_rows=100_000,
    objection=_objection,
    uses_seed=True,
    has_centres=True,
    has_memberships=True,
)
