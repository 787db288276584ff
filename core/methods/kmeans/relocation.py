"""Escaping a poor resting point: move the centre that is cheapest to lose to where the error is largest."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from ...arrays import Floats
from ...compute import Progress
from ...metrics.space import Nearest
from .lloyd import Lloyd
from .starts import draw_by_weight

_TRIAL_STIR = 3e-4  # a trial is judged once its centres move this little, against the clusters' spread
_LEAST_GAIN = 1e-9
_BEYOND_DOUBT = 4.0


def settle_roughly(run: Lloyd, likely_loss: float, most_moves: int) -> None:
    """Far enough to judge the run by its loss. The last small moves take most of the time."""
    run.settle(most_moves, _TRIAL_STIR * float(run.space.lengths(likely_loss / len(run.points))) ** 2)


def improve(
    run: Lloyd, patience: int, most_moves: int, rng: np.random.Generator, progress: Progress
) -> tuple[Lloyd, bool]:
    """Relocate until `patience` attempts in a row have failed. Only those kept enter the history.

    Also gives whether the result is beyond doubt: losing any centre would cost far more than the whole
    error of any cluster, so no centre could be put to better use.
    """
    k = len(run.centres)
    while patience and k > 1 and (loss := run.loss) > 0:
        nearest = run.space.nearest(run.points, run.centres)
        price_to_lose = np.bincount(nearest.labels, nearest.runner_up_costs - nearest.costs, k).astype(float)
        errors = np.bincount(nearest.labels, nearest.costs, k).astype(float)
        if price_to_lose.min() > _BEYOND_DOUBT * errors.max():
            return run, True
        relocations = _relocations(run, nearest, price_to_lose, errors, rng)
        for attempt, centres in enumerate(islice(relocations, patience)):
            progress(attempt / patience, "Looking for a better place for a centre")
            trial = run.fork()
            trial.place(centres, "relocate")
            settle_roughly(trial, loss, most_moves)
            if trial.loss < loss * (1 - _LEAST_GAIN):
                trial.finish(most_moves, progress)
                if trial.loss < loss * (1 - _LEAST_GAIN):  # "always the mean" can climb back
                    run = trial
                    break
        else:
            break
    return run, run.loss == 0


def _relocations(
    run: Lloyd, nearest: Nearest, price_to_lose: Floats, errors: Floats, rng: np.random.Generator
) -> Iterator[Floats]:
    """The centres with one of them moved, the most promising move first."""
    k = len(run.centres)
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
