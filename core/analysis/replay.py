"""A k-means run as a list of moments to watch, worked out again from the centres in its history."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..compute import Progress, silent
from ..methods.kmeans.fit import KMeansResult
from ..methods.kmeans.lloyd import StepKind
from .geometry.diameter import Diameters, find_diameters
from .geometry.scatter import Scatter, scatter_traces

MOST_STEPS = 16
MOST_RELOCATIONS = 12
_MOST_DIAMETER_WORK = 6e8  # feature differences for one moment, if no pair could be ruled out


@dataclass(frozen=True, eq=False)
class Grouping:
    """An assignment, and the figures for the panels. Row numbers are positions in X."""

    labels: Ints
    """Of the drawn rows."""
    diameters: Diameters
    scatter: Scatter
    estimated: bool
    """Whether the figures come from a sample."""


@dataclass(frozen=True, eq=False)
class Moment:
    action: StepKind | Literal["assign"]
    step: int
    """Its place in the history."""
    centres: Floats
    grouping: Grouping | None
    loss: float | None
    changed: int = 0
    """Rows of the whole table that changed cluster."""
    skipped: int = 0
    """Steps left out just before this one."""

    @property
    def estimated(self) -> bool:
        return self.grouping is not None and self.grouping.estimated


def replay(
    fit: KMeansResult, X: Floats, points: Floats, drawn: Ints, final: Grouping, progress: Progress = silent
) -> list[Moment]:
    """Two moments per step: the centres are placed, then the rows are assigned. The last is the result."""
    space, history, k = fit.space, fit.history, len(fit.centers)
    drawn_points = points[drawn]
    affordable = max(2000, int(np.sqrt(2 * _MOST_DIAMETER_WORK * k / space.work_per_pair(points.shape[1]))))
    # In two or three columns almost every pair is ruled out, whatever the count.
    count = len(drawn) if points.shape[1] <= 3 else min(len(drawn), affordable)
    picks = np.sort(np.random.default_rng(0).permutation(len(drawn))[:count])
    measured = drawn[picks]
    measured_X = space.positions(X, points)[measured]
    measured_points = points[measured]
    weight = len(X) / count

    def grouping_at(step: int) -> Grouping:
        if not any(later.changed for later in history[step + 1 :]):
            return final
        labels = space.nearest(drawn_points, history[step].points, fit.assigner.tie_order).labels
        found = find_diameters(space, measured_points, labels[picks], k)
        scatter = scatter_traces(measured_X, labels[picks], k)
        return Grouping(
            labels,
            replace(found, pairs=np.where(found.pairs < 0, -1, measured[found.pairs])),
            Scatter(scatter.within * weight, scatter.between * weight),
            count < len(X),
        )

    def loss_at(step: int, grouping: Grouping) -> float:
        if grouping is final and step == len(history) - 1:
            return fit.loss
        if grouping is final:
            return float(space.own_costs(points, history[step].points, fit.labels).sum())
        return float(
            space.own_costs(measured_points, history[step].points, grouping.labels[picks]).sum() * weight
        )

    moments: list[Moment] = []
    for step in _steps_to_show([step.kind for step in history]):
        progress(step / len(history), "Preparing the animation")
        centres, skipped = history[step].points, step - moments[-1].step - 1 if moments else 0
        before = grouping_at(step - 1) if skipped else moments[-1].grouping if moments else None
        loss = loss_at(step, before) if before else None
        moments.append(Moment(history[step].kind, step, centres, before, loss, skipped=skipped))
        after = grouping_at(step)
        moments.append(Moment("assign", step, centres, after, loss_at(step, after), history[step].changed))
    return moments


def _steps_to_show(kinds: list[StepKind]) -> list[int]:
    """Every step of a short run. Of a long one: the early steps, where most happens, and the relocations."""
    last = len(kinds) - 1
    if last < MOST_STEPS + 4:
        return list(range(last + 1))
    jumps = [step for step, kind in enumerate(kinds) if kind == "relocate"][:MOST_RELOCATIONS]
    spaced = np.geomspace(1, last, MOST_STEPS).round().astype(int).tolist()
    return sorted({0, last, *spaced, *jumps, *(min(step + 1, last) for step in jumps)})
