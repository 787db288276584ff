"""The best of the trials, and the others that are worth a look."""

import numpy as np

from ...analysis.scores.agreement import adjusted_rand, cross_table
from ...methods.mixture.gaussians import is_one_gaussian
from .exploring import MODELS, SEARCHED
from .trials import ALIKE, Trial, Trials

_SAME = 0.95
_AS_GOOD, _MORE_MIXING, _STRAY_LINKS = 0.85, 1.25, 0.002
_MOST_SLICES, _ROWS_A_SLICE = 6, 5
_LEAST_SLICE = 0.03  # of the rows
_MOST_OTHERS, _MOST_COARSER = 2, 4


def choose(trials: Trials, found: list[Trial]) -> tuple[Trial, list[Trial]]:
    """The best, and `found` with each trial that was in the running replaced by the method's full fit."""
    found = list(found)
    while (best := best_of(trials, found)).is_rough:
        full = trials.in_full(best)
        if full is None and len(found) == 1:
            break
        found = [each for each in found if each is not best] + ([full] if full else [])
    return best, found


def best_of(trials: Trials, found: list[Trial]) -> Trial:
    """The highest score among those that are confirmed, by the simplest method that is about as good."""
    if not (confirmed := [each for each in found if each.borders.are_confirmed]):
        return _best_slices(trials, found)
    ranked = sorted(confirmed, key=lambda each: -each.score)
    top = next(
        each for each in ranked if not any(splits_by_chance(trials, each, other) for other in confirmed)
    )
    rivals = [each for each in confirmed if each.k == top.k]
    # The score leans to even sizes, and so to k-means' way of biting into a wide group.
    models = (each for each in rivals if _are_true_bells(trials, each) and _is_better_placed(each, top))
    top = min(models, key=lambda each: each.borders.mean_mixing, default=top)
    as_good = (each for each in rivals if _is_as_good(each, top))
    return min(as_good, key=lambda each: (_simplicity(each), -each.score))


def splits_by_chance(trials: Trials, finer: Trial, coarser: Trial) -> bool:
    """Among several plain groups one will show a dip. So the added borders must hold up by themselves, or
    part a group that is plainly more than one bell."""
    added = finer.k - coarser.k
    if added <= 0 or not coarser.borders.are_plain or finer.borders.are_weakest_confirmed(added):
        return False
    if not finer.nests_in(coarser):
        return False
    parents = cross_table(finer.labels, coarser.labels).argmax(axis=1)
    split = (parents[finer.labels] == parent for parent in np.flatnonzero(np.bincount(parents) > 1))
    return all(is_one_gaussian(trials.near.points[rows], finer.labels[rows]) for rows in split)


def _is_better_placed(trial: Trial, top: Trial) -> bool:
    is_cleaner = top.borders.mean_mixing > _MORE_MIXING * trial.borders.mean_mixing + _STRAY_LINKS
    return is_cleaner and trial.score >= _AS_GOOD * top.score


def _is_as_good(trial: Trial, top: Trial) -> bool:
    """It has all but the same clusters, or like ones whose borders are placed as well."""
    if trial.score < _AS_GOOD * top.score:
        return False
    is_well_placed = trial.borders.mean_mixing <= _MORE_MIXING * top.borders.mean_mixing + _STRAY_LINKS
    return adjusted_rand(trial.labels, top.labels) >= (ALIKE if is_well_placed else _SAME)


def _best_slices(trials: Trials, found: list[Trial]) -> Trial:
    """With no real border: a model that beats one of a single group, or else the most compact slices."""
    count, simplest = len(trials.near.rows), min(map(_simplicity, found))
    most = min(_MOST_SLICES, max(3, count // _ROWS_A_SLICE))
    sensible = [each for each in found if each.k <= most and each.borders.shares.min() >= _LEAST_SLICE]
    plain = [each for each in sensible if _simplicity(each) == simplest and not _are_halves(each)]
    first = min(found, key=lambda each: (_simplicity(each), each.k))
    slices = max(plain, key=lambda each: each.compactness, default=first)
    model = min(sensible, key=lambda each: each.icl, default=slices)
    if model.method not in MODELS or not (single := getattr(trials, model.method)(1)):
        return slices
    is_gaussian = model.method == "mixture"
    if is_gaussian and not _are_true_bells(trials, model):
        return slices
    # With any skew, a core and a tail fit a little better than one bell.
    needed = count if is_gaussian and _are_halves(model) else 0
    if single.icl - model.icl <= needed:
        return slices
    same_k = (each for each in plain if each.k == model.k)
    return next((each for each in same_k if adjusted_rand(each.labels, model.labels) >= ALIKE), model)


def _are_true_bells(trials: Trials, trial: Trial) -> bool:
    """Where most columns take few values, a mixture's bells shrink onto the steps."""
    return trial.method == "mixture" and trials.near.is_coarse.mean() <= 0.5


def _are_halves(trial: Trial) -> bool:
    """Of one cloud. They only say high or low."""
    return trial.k == 2 and trial.borders.evidence.sum() <= 0


def others_than(best: Trial, trials: Trials, found: list[Trial]) -> list[Trial]:
    """Readings with no false border that really differ. A coarser one must have plainer borders."""
    shallowest, others = best.borders.depths.max(initial=0), list[Trial]()

    def is_worthwhile(trial: Trial) -> bool:
        borders = trial.borders
        if not borders.are_confirmed or not borders.is_real.all():
            return False
        if trial.k <= best.k and borders.depths.max() >= shallowest / 3 - 0.01:
            return False
        if trial.k * _MOST_COARSER < best.k:
            return False
        if any((trial.k > best.k) == (each.k > best.k) for each in others):
            return False
        return all(adjusted_rand(trial.labels, each.labels) < ALIKE for each in (best, *others))

    for trial in sorted(found, key=lambda each: -each.score):
        if len(others) < _MOST_OTHERS and is_worthwhile(trial):
            simplest = best_of(
                trials, [each for each in found if each.k == trial.k and each.score <= trial.score]
            )
            if (full := trials.in_full(simplest)) and is_worthwhile(full):
                others.append(full)
    return others


def _simplicity(trial: Trial) -> int:
    return SEARCHED.index(trial.method) if trial.method in SEARCHED else 0
