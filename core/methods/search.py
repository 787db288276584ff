"""The default search: several starts, each improved by relocations. Effort is counted, never timed."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..compute import Progress, part_of
from ..metrics import Space, kernel
from .centres import Mean
from .lloyd import Lloyd
from .relocation import improve
from .starts import StartChooser

_SAME_LOSS = 1e-4


@dataclass(frozen=True)
class Effort:
    most_runs: int
    patience: int
    """Failed relocations in a row after which a run rests."""
    enough_agreeing: int = 2
    """Restarts end once this many runs have reached the best loss."""


PLAIN = Effort(1, 0)
QUICK = Effort(1, 3)


def default_effort(space: Space, points: Floats, k: int) -> Effort:
    """Small tables get all the search that is still instant; the largest get one run."""
    rows, features = points.shape
    slowness = (
        10 if space.metric.form == kernel.POWER else 1 if space.metric.centre in ("mean", "direction") else 3
    )
    work = rows * (features + 4) * (k + 4) * slowness
    if k == 1:
        return PLAIN
    if work < 6e4 and k <= 20:
        return Effort(12, 8, enough_agreeing=10)
    if work < 2e7:
        return Effort(6, 4)
    return Effort(3, 4) if work < 5e7 else QUICK


def best_run(
    rule: Mean,
    k: int,
    start: str,
    effort: Effort,
    rng: np.random.Generator,
    most_moves: int,
    progress: Progress,
) -> tuple[Lloyd, int]:
    """The run with the lowest loss, and how many were tried."""

    def one_run(number: int) -> Lloyd:
        report = part_of(progress, number / effort.most_runs, (number + 1) / effort.most_runs)
        run = Lloyd(rule, rule.points[StartChooser(rule.space, rule.points).rows(start, k, rng)])
        run.finish(most_moves, part_of(report, 0, 0.5))
        return (
            improve(run, effort.patience, most_moves, rng, part_of(report, 0.5, 1))
            if effort.patience
            else run
        )

    best = one_run(0)
    losses = [best.loss]
    while len(losses) < effort.most_runs:
        if sum(loss <= best.loss * (1 + _SAME_LOSS) for loss in losses) >= effort.enough_agreeing:
            break
        run = one_run(len(losses))
        losses.append(run.loss)
        if losses[-1] < best.loss * (1 - 1e-12):
            best = run
    return best, len(losses)
