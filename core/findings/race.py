"""Two k-means runs on one table that differ in one thing, and the rows on which they end up disagreeing."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..analysis.scores.agreement import matching
from ..arrays import Ints
from ..compute import Progress, part_of, silent
from ..memo import Memo
from ..methods.kmeans.fit import KMeansResult
from ..methods.kmeans.lloyd import Step
from ..methods.labelling import Centres
from ..pipeline import Pipeline
from ..prepare.values.scaling import SCALINGS
from ..result import Result
from ..settings import OPTIONS, Settings
from ..words import plural

DIFFERENCES = {"metric": "Distance", "start": "Start", "k": "Number of clusters", "scaling": "Scaling"}


@dataclass(frozen=True, eq=False)
class Race:
    difference: str
    runs: tuple[Result, Result]
    """Numbered so that as many rows as possible have the same cluster in both."""
    disputed: tuple[Ints, Ints]
    """The rows that the runs disagree on, as positions in each run."""
    compared: int
    """How many rows both runs clustered."""
    notes: tuple[str, ...]
    pictures: Memo[Any] = field(default_factory=lambda: Memo(2), repr=False)

    @property
    def titles(self) -> tuple[str, str]:
        left, right = (_title(run, self.difference) for run in self.runs)
        return left, right

    @property
    def verdict(self) -> str:
        count = len(self.disputed[0])
        if not count:
            return f"The two runs agree on all {self.compared:,} rows."
        return f"The two runs disagree on {count:,} of {self.compared:,} rows."

    @property
    def same_loss(self) -> bool:
        """Whether the lower loss is the better run. More clusters always lower it; other units change it."""
        return self.difference == "start"


def race(
    pipeline: Pipeline, settings: Settings, difference: str, rival: Any, progress: Progress = silent
) -> Race:
    """`rival` is the second run's metric, k or scaling, or its (start, seed)."""
    pair, notes = _contenders(pipeline, replace(settings, method="kmeans"), difference, rival)
    left, right = (
        pipeline.run(one, part_of(progress, side / 2, side / 2 + 0.5)) for side, one in enumerate(pair)
    )
    # Only the latest, since a race holds its rival's whole dataset.
    latest = left.remember("race", lambda: Memo[Race](1))
    return latest.get((difference, right.settings, notes), lambda: _compare(left, right, difference, notes))


def _contenders(
    pipeline: Pipeline, base: Settings, difference: str, rival: Any
) -> tuple[tuple[Settings, Settings], tuple[str, ...]]:
    """Whatever would make a second difference is held equal, and the notes say so."""
    if difference == "scaling":
        return (base, base.with_preparation(scaling=rival)), ()
    if difference == "k":
        free = base.without_given_starts()
        note = "Starts that you gave cannot serve another k, so both runs choose their own."
        return (free, free.with_k(rival)), (note,) if free != base else ()
    if difference == "start":
        plain = base.with_options(search=False)
        other = replace(plain.without_given_starts().with_options(start=rival[0]), seed=rival[1])
        return (plain, other), ("Neither run may escape a poor result, so that the start alone decides.",)
    other = replace(base, metric=rival)
    scaling = pipeline.prepared(base).scaling
    if pipeline.prepared(other).scaling == scaling:
        return (base, other), ()
    if scaling not in SCALINGS:
        return (base, other), (
            "Automatic scaling differs between these distances. Pick one to hold it equal.",
        )
    note = f"Both runs are scaled alike ({SCALINGS[scaling]}), though Automatic would differ for the second."
    return (base, other.with_preparation(scaling=scaling)), (note,)


def _compare(
    left: Result[KMeansResult], right: Result[KMeansResult], difference: str, notes: tuple[str, ...]
) -> Race:
    # An angle cannot place a row of zeros, so the two runs need not hold the same rows.
    _, here, there = np.intersect1d(
        left.prepared.rows, right.prepared.rows, assume_unique=True, return_indices=True
    )
    if right.k >= left.k:
        right = _renumbered(right, matching(right.labels[there], left.labels[here]))
    else:
        left = _renumbered(left, matching(left.labels[here], right.labels[there]))
    differs = left.labels[here] != right.labels[there]
    if missing := len(left.labels) + len(right.labels) - 2 * len(here):
        notes += (f"Rows that only one run could use are not compared ({missing:,}).",)
    return Race(difference, (left, right), (here[differs], there[differs]), len(here), notes)


def _renumbered(result: Result[KMeansResult], wanted: Ints) -> Result[KMeansResult]:
    """Clusters in the order of `wanted`; any that it does not reach come last."""
    fit = result.fit
    order = np.concatenate([np.argsort(wanted), np.arange(len(wanted), result.k)])
    numbers = np.argsort(order)
    renumbered = replace(
        fit,
        labels=numbers[fit.labels],
        centers=fit.centers[order],
        history=tuple(Step(step.kind, step.points[order], step.changed) for step in fit.history),
        assigner=Centres(fit.assigner.points[order], numbers[fit.assigner.tie_order]),
    )
    return Result(result.dataset, result.settings, renumbered)


def _title(run: Result[KMeansResult], difference: str) -> str:
    if difference == "metric":
        return run.dataset.space.metric.title
    if difference == "k":
        return plural(run.k, "cluster")
    if difference == "scaling":
        return f"Scaling: {run.prepared.scaling_label}"
    start = run.settings.option("start")
    words = (OPTIONS["start"].choices or {})[start]
    return words if start in ("rows", "placed") else f"{words}, seed {run.settings.seed}"
