"""Escaping a poor resting point: move the centre that is cheapest to lose to where the error is largest."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ..arrays import Floats
from ..compute import Progress
from .lloyd import Lloyd
from .starts import draw_by_weight

_TRIAL_STIR = 3e-4  # a trial is judged once its centres move this little, against the clusters' spread
_LEAST_GAIN = 1e-9


def improve(
    run: Lloyd, patience: int, most_moves: int, rng: np.random.Generator, progress: Progress
) -> Lloyd:
    """Relocate until `patience` attempts in a row have failed. Only those kept enter the history."""
    while len(run.centres) > 1 and (loss := run.loss) > 0:
        least_stir = _TRIAL_STIR * float(run.space.lengths(loss / len(run.points))) ** 2
        for attempt, centres in zip(range(patience), _relocations(run, rng), strict=False):
            progress(attempt / patience, "Looking for a better place for a centre")
            trial = run.fork()
            trial.place(centres, "relocate")
            trial.settle(most_moves, least_stir)
            if trial.loss < loss * (1 - _LEAST_GAIN):
                trial.finish(most_moves, progress)
                if trial.loss < loss * (1 - _LEAST_GAIN):  # "always the mean" can climb back
                    run = trial
                    break
        else:
            break
    return run


def _relocations(run: Lloyd, rng: np.random.Generator) -> Iterator[Floats]:
    """The centres with one of them moved, the most promising move first."""
    k = len(run.centres)
    nearest = run.space.nearest(run.points, run.centres)
    price_to_lose = np.bincount(nearest.labels, nearest.runner_up_costs - nearest.costs, k)
    errors = np.bincount(nearest.labels, nearest.costs, k)
    spare_first, crowded_first = np.argsort(price_to_lose, kind="stable"), np.argsort(-errors, kind="stable")
    crowded_first = crowded_first[errors[crowded_first] > 0]

    def moved(centre: np.integer, row: np.integer) -> Floats:
        centres = run.centres.copy()
        centres[centre] = run.points[row]
        return centres

    # A row that alone costs about as much as a centre saves deserves one: a draw would rarely hit it.
    farthest = nearest.costs.argmax()
    if nearest.costs[farthest] > price_to_lose.min() / 4:
        yield moved(spare_first[0], farthest)
    for attempt in count():
        spare = spare_first[(attempt + 1) // 2 % k]
        others = crowded_first[crowded_first != spare]
        members = np.flatnonzero(
            nearest.labels == (others[attempt // 2 % len(others)] if len(others) else spare)
        )
        yield moved(spare, members[draw_by_weight(nearest.costs[members], 1, rng)[0]])
