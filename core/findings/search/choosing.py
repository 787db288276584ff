"""The best of the trials, and the others that are worth a look."""

from ...analysis.scores.agreement import adjusted_rand
from ...analysis.scores.indices import calinski_harabasz
from .exploring import MODELS, SEARCHED
from .trials import Trial, Trials

ALIKE = 0.8
"""Two readings that agree this well, by the adjusted Rand index, tell the same story."""
_AS_GOOD, _MORE_MIXING, _STRAY_LINKS = 0.85, 1.25, 0.002
_MOST_SLICES = 6
_LEAST_SLICE = 0.04  # of the rows
_MOST_OTHERS = 2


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
    top = max(confirmed, key=lambda each: each.score)
    as_good = (
        each
        for each in confirmed
        if each.k == top.k
        and each.score >= _AS_GOOD * top.score
        and each.borders.mean_mixing <= _MORE_MIXING * top.borders.mean_mixing + _STRAY_LINKS
        and adjusted_rand(each.labels, top.labels) >= ALIKE
    )
    return min(as_good, key=lambda each: (_simplicity(each), -each.score))


def _best_slices(trials: Trials, found: list[Trial]) -> Trial:
    """With no real border: a model that beats one of a single group, or else the most compact slices."""

    def is_sensible(trial: Trial) -> bool:
        # Halves of one cloud only say high or low, unless they are a model's classes.
        are_halves = trial.k == 2 and trial.method != "latent_classes" and trial.borders.evidence.sum() <= 0
        return not are_halves and trial.k <= _MOST_SLICES and trial.borders.shares.min() >= _LEAST_SLICE

    simplest = min(map(_simplicity, found))
    plain = [each for each in found if _simplicity(each) == simplest]
    slices = max(
        list(filter(is_sensible, plain)) or [min(plain, key=lambda each: each.k)],
        key=lambda each: calinski_harabasz(trials.near.points, each.labels, each.k),
    )
    model = min(filter(is_sensible, found), key=lambda each: each.icl, default=slices)
    if model.method == "mixture" and trials.near.coarse_share > 0.5:  # bells shrink onto the steps
        return slices
    if model.method not in MODELS:
        return slices
    single = getattr(trials, model.method)(1)
    if not single or model.icl >= single.icl:
        return slices
    same_k = (each for each in plain if each.k == model.k and is_sensible(each))
    return next((each for each in same_k if adjusted_rand(each.labels, model.labels) >= ALIKE), model)


def others_than(best: Trial, trials: Trials, found: list[Trial]) -> list[Trial]:
    """Readings with no false border that really differ. A coarser one must have plainer borders."""
    shallowest, others = best.borders.depths.max(initial=0), list[Trial]()

    def is_worthwhile(trial: Trial) -> bool:
        borders = trial.borders
        if not borders.are_confirmed or borders.evidence[0] < 1.2 + borders.handicap:
            return False
        if trial.k <= best.k and borders.depths.max() >= shallowest / 3 - 0.01:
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
