"""Which trials to make: the methods that suit the table, over as many k as it supports."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

import numpy as np

from ...compute import Progress, in_parallel, part_of, silent
from ...methods.borders.evidence import RULES
from ...methods.graph.spectral import USUAL_VECTORS
from ...methods.registry import METHODS
from .trials import Trial, Trials

SEARCHED = ("kmeans", "kmedoids", "mixture", "latent_classes", "graph")
"""The simplest first."""
MODELS = ("mixture", "latent_classes")
_EVERY_K_UP_TO = 8
_RUNGS = (11, 15, 21, 29, 40, 56, 78, 110)
_ROWS_A_CLUSTER, _ROWS_TO_BACK = 8, 20
_LOOSER, _SOME_THINNING = 0.7, 0.5
_ROWS_TO_OVERLAP = 40  # smaller groups are found only if they stand well apart, and then a lower k shows it
_MANY_CATEGORIES = 1 / 3
_MOST_SHAPE_FEATURES, _LEAST_SPECTRAL_FEATURES, _MOST_MIXTURE_FEATURES = 6, 4, 100
_LEAST_GRAPH_ROWS, _CUTS = 30, ("medium", "fine", "coarse")

Attempt = Callable[[int], Trial | None]


def suited_methods(trials: Trials) -> list[str]:
    metric = trials.metric
    if metric.centre is None:
        return ["kmedoids"]
    wanted = {
        "kmeans": True,
        "mixture": trials.share_of_categories < _MANY_CATEGORIES
        and trials.sample.X.shape[1] <= _MOST_MIXTURE_FEATURES,
        "latent_classes": trials.share_of_categories >= _MANY_CATEGORIES,
        "graph": len(trials.near.rows) >= _LEAST_GRAPH_ROWS,
    }
    return [name for name in wanted if wanted[name] and not METHODS[name].objection(metric, {})]


def explore(
    trials: Trials, methods: list[str], k: int | None = None, progress: Progress = silent
) -> list[Trial]:
    """With a `k`, only that is tried."""
    found: list[Trial] = []
    by_centres = trials.kmedoids if trials.metric.centre is None or "kmedoids" in methods else trials.kmeans
    climbed = _tried(by_centres, [k]) if k else _climb(by_centres, trials, part_of(progress, 0, 0.4))
    found += [each for each in climbed if each.method in methods]
    if "graph" in methods:
        found += _graphs(trials, k, _likely_ks(climbed, trials), part_of(progress, 0.4, 0.75))
    for name in (name for name in MODELS if name in methods):
        ks = [k] if k else _likely_ks([*climbed, *found], trials)
        report = part_of(progress, 0.75, 1, f"Trying {METHODS[name].label.lower()}")
        found += _tried(getattr(trials, name), ks, report)
    return with_backing(found)


def with_backing(found: list[Trial]) -> list[Trial]:
    """Round groups that overlap show shallow valleys. A peak in compactness speaks for them."""
    peak = _peak([each for each in found if each.method not in (*MODELS, "graph")])
    if peak is None or len(peak.labels) < _ROWS_TO_BACK * peak.k:
        return found
    if np.median(peak.borders.evidence) < RULES.doubtful / 2:  # slices of a curve have such a peak too
        return found
    backed = peak.backed()
    return [each.like(backed) for each in found]


def _peak(found: list[Trial]) -> Trial | None:
    """The most compact, unless it is at the first or the last k, which shows no peak."""
    scored = sorted((each for each in found if np.isfinite(each.compactness)), key=lambda each: each.k)
    best = max(scored, key=lambda each: each.compactness, default=None)
    return best if best in scored[1:-1] else None


def most_k(trials: Trials) -> int:
    rows = len(trials.near.rows)
    return min(trials.distinct, max(2, min((rows + 1) // 2, _EVERY_K_UP_TO), rows // _ROWS_A_CLUSTER))


def _tried(attempt: Attempt, ks: Iterable[int], progress: Progress = silent) -> list[Trial]:
    found, ks = [], list(ks)
    for place, k in enumerate(ks):
        progress(place / len(ks), f"Trying {k} clusters")
        found.append(attempt(k))
    return [each for each in found if each]


def _climb(attempt: Attempt, trials: Trials, progress: Progress) -> list[Trial]:
    """Every small k, then ever larger steps, then a closer look around the best."""
    top = most_k(trials)
    tried = set(range(2, min(top, _EVERY_K_UP_TO) + 1))
    found = _tried(attempt, sorted(tried), part_of(progress, 0, 0.3))
    for place, k in enumerate(sorted({min(rung, top) for rung in _RUNGS} - tried)):
        if _is_past_the_groups(found, k):
            break
        found += _tried(attempt, [k], part_of(progress, 0.3 + 0.06 * place, 1))
        tried.add(k)
    while found:
        nearby = set[int]()
        for best in filter(None, [max(found, key=lambda each: each.score), _peak(found)]):
            below = max((k for k in tried if k < best.k), default=best.k)
            above = min((k for k in tried if k > best.k), default=best.k)
            middles = {(below + best.k) // 2, (above + best.k) // 2} - {best.k}
            nearby |= middles - tried or {best.k - 1, best.k + 1}
        if not (new := {k for k in nearby if 2 <= k <= top} - tried):
            break
        found += _tried(attempt, sorted(new), part_of(progress, 0.8, 1))
        tried |= new
    return found


def _is_past_the_groups(found: list[Trial], next_k: int) -> bool:
    """Slices of many small groups show some thinning, or at least grow no less compact as k rises."""
    if not found or (last := found[-1]).k <= _RUNGS[0] or np.median(last.borders.evidence) > _SOME_THINNING:
        return False
    is_looser = last.compactness < _LOOSER * max(each.compactness for each in found)
    return is_looser or len(last.labels) < _ROWS_TO_OVERLAP * next_k


def _likely_ks(found: list[Trial], trials: Trials) -> list[int]:
    """The small ones that could still win, and those around the best so far."""
    best = max(with_backing(found), key=lambda each: each.score, default=None)
    k, score = (best.k, best.score) if best else (2, 0)
    small = (each for each in range(2, min(max(k + 2, 6), _EVERY_K_UP_TO) + 1) if np.log(each) > score)
    return sorted(each for each in {*small, k - 1, k, k + 1} if 2 <= each <= most_k(trials))


def _graphs(trials: Trials, k: int | None, likely: list[int], progress: Progress) -> list[Trial]:
    features, found = trials.sample.X.shape[1], []
    if features >= _LEAST_SPECTRAL_FEATURES:
        ks = [k] if k else [each for each in range(2, max(likely, default=1) + 2) if each <= USUAL_VECTORS]
        found += _tried(partial(trials.graph, "spectral"), ks, part_of(progress, 0, 1, "Trying a graph"))
    if features <= _MOST_SHAPE_FEATURES:

        def along(place: int) -> list[Trial]:
            cut = _CUTS[place]
            return _tried(partial(trials.graph, cut), [k] if k else trials.promising_cuts(cut))

        found += chain.from_iterable(in_parallel(along, len(_CUTS), progress, "Looking for curved groups"))
    return found
