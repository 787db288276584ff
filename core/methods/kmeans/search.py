"""The default search: relocations, then more starts while doubt remains. It never looks at the clock."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, sample_rows
from ...compute import Progress, part_of
from ...errors import InputError
from ...metrics import Space
from ..labels import require_distinct
from .centres import Mean
from .lloyd import Lloyd
from .relocation import improve, settle_roughly
from .rules import RULES
from .starts import StartChooser

_SMALL_WORK = 6e4
_SCOUTING_WORK = 6e6
_SAME_LOSS = 1e-9
_ROWS_PER_MEASURED_ROW = 20  # Lloyd's bounds skip the others


@dataclass(frozen=True)
class Effort:
    runs: int
    """Starts that are run to rest and then improved."""
    patience: int
    """Failed relocations in a row after which a run rests."""
    scouts: int = 0
    """Further starts that are run only roughly. The best of them is then run in full."""


PLAIN = Effort(1, 0)
QUICK = Effort(1, 3)


@dataclass(frozen=True, eq=False)
class Found:
    run: Lloyd
    starts: int
    scouted_on: int | None = None
    """The size of the sample, if the run began where a scout on a sample ended."""


def default_effort(space: Space, points: Floats, k: int) -> Effort:
    """Small tables get all the search that is still instant."""
    if k == 1:
        return PLAIN
    return (
        Effort(12, 8)
        if len(points) * _work_per_row(space, points, k) < _SMALL_WORK and k <= 20
        else Effort(1, 3, scouts=9)
    )


def best_run(
    rule: Mean,
    k: int,
    start: str,
    effort: Effort,
    rng: np.random.Generator,
    most_moves: int,
    progress: Progress,
) -> Found:
    def completed(run: Lloyd, report: Progress) -> tuple[Lloyd, bool]:
        run.finish(most_moves, part_of(report, 0, 0.5))
        return improve(run, effort.patience, most_moves, rng, part_of(report, 0.5, 1))

    stages, best = effort.runs + (2 if effort.scouts else 0), None
    for number in range(effort.runs):
        run = Lloyd(rule, rule.points[StartChooser(rule.space, rule.points).rows(start, k, rng)])
        run, beyond_doubt = completed(run, part_of(progress, number / stages, (number + 1) / stages))
        best = run if best is None or run.loss < best.loss * (1 - _SAME_LOSS) else best
        if beyond_doubt:
            return Found(best, number + 1)
    assert best is not None
    starts = effort.runs + effort.scouts
    if not effort.scouts:
        return Found(best, starts)
    scout = _best_scout(best, start, effort.scouts, rng, most_moves, part_of(progress, 1 / 3, 2 / 3))
    if scout is None:
        return Found(best, starts)
    run, _ = completed(
        scout if scout.rule is rule else Lloyd(rule, scout.centres), part_of(progress, 2 / 3, 1)
    )
    if run.loss >= best.loss * (1 - _SAME_LOSS):
        return Found(best, starts)
    return Found(run, starts, None if scout.rule is rule else len(scout.points))


def _best_scout(
    best: Lloyd, start: str, count: int, rng: np.random.Generator, most_moves: int, progress: Progress
) -> Lloyd | None:
    """The best of some rough runs, if it beats `best`. On a large table they run on a sample."""
    k, rule, needed = len(best.centres), best.rule, best.loss * (1 - _SAME_LOSS)
    size = max(int(_SCOUTING_WORK / _work_per_row(best.space, best.points, k)), 200 * k, 5_000)
    if 2 * size < len(best.points):
        rule = rule.on_rows(sample_rows(len(best.points), size, int(rng.integers(2**32))))
        try:
            require_distinct(rule.space, rule.points, k)
        except InputError:
            return None
        rival = Lloyd(rule, best.centres)
        settle_roughly(rival, rival.loss, most_moves)
        needed = rival.loss * (1 - 1e-3)
    chooser, leader = StartChooser(rule.space, rule.points), None
    for number in range(count):
        progress(number / count, "Trying other starts")
        scout = Lloyd(rule, rule.points[chooser.rows(start, k, rng)])
        settle_roughly(scout, best.loss * len(rule.points) / len(best.points), most_moves)
        if scout.loss < needed:
            leader, needed = scout, scout.loss
    return leader


def _work_per_row(space: Space, points: Floats, k: int) -> int:
    metric = space.metric
    slowness = max(RULES[str(metric.centre)].slowness, metric.form.feature_work // _ROWS_PER_MEASURED_ROW)
    return (points.shape[1] + 4) * (k + 4) * slowness
