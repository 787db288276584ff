"""One method at each k, with the usual scores. Each k is a full run, so they are those of its result."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.geometry.scatter import scatter_traces
from ..analysis.scores import gap
from ..analysis.scores.agreement import cross_table
from ..analysis.scores.indices import calinski_harabasz, davies_bouldin
from ..arrays import Ints, as_count
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..methods.row_order import evenly
from ..pipeline import Pipeline
from ..result import Result
from ..settings import Settings
from ..words import sentences
from .search.choosing import best_of
from .search.exploring import with_backing
from .search.trials import trials_of
from .suggestion import ks_to_sweep, require_rows_to_choose
from .verdict import Verdict, trial_of, verdict


@dataclass(frozen=True, eq=False)
class Candidate:
    """One k. A score is NaN where it does not hold for the metric or the method."""

    settings: Settings
    verdict: Verdict
    sizes: Ints
    border_score: float
    silhouette: float
    silhouette_text: str
    silhouette_error: float
    loss: float
    calinski_harabasz: float
    davies_bouldin: float
    gap: float
    gap_error: float

    @property
    def k(self) -> int:
        return self.settings.k


@dataclass(frozen=True, eq=False)
class Sweep:
    candidates: tuple[Candidate, ...]
    flows: tuple[Ints, ...]
    """From each candidate to the next: how many rows go from each cluster to each."""
    best: Candidate
    runner_up: Candidate | None
    notes: tuple[str, ...]

    @property
    def sentence(self) -> str:
        k, judged = self.best.k, self.best.verdict
        if judged.grade in ("clear", "weak"):
            first = f"{k} clusters fit this table best, and they are {judged.title.lower()}."
        elif judged.grade == "slices":
            first = f"Separate groups could not be confirmed; {k} clusters are useful slices."
        else:
            first = f"{k} clusters suit this method best. {judged.meaning}"
        return sentences(first, f"The runner-up is {self.runner_up.k}." if self.runner_up else None)


def recommend_k(
    pipeline: Pipeline, settings: Settings, most_k: int | None = None, progress: Progress = silent
) -> Sweep:
    """Try k = 2 to `most_k`: by default 10, or more where the table has more groups.

    Run `.best.settings` to get the result that is recommended. `suggest` tries other methods too.
    """
    settings = settings.for_table(pipeline.table)
    data = pipeline.dataset(settings)
    require_rows_to_choose(len(data.points))
    if most_k is None:
        most_k = ks_to_sweep(trials_of(data), part_of(progress, 0, 0.2))[-1]
    top = min(as_count(most_k, "The largest k", 2), max(2, len(data.points) // 2))
    plan = tuple(settings.with_k(k) for k in range(2, top + 1))
    key = ("sweep", tuple(each.essential() for each in plan))
    return data.remember(key, lambda: _sweep(pipeline, plan, part_of(progress, 0.2, 1)))


def _sweep(pipeline: Pipeline, plan: tuple[Settings, ...], progress: Progress) -> Sweep:
    method, notes = plan[0].chosen_method, []
    if not method.takes_k or plan[0].objection:
        stand_in = "kmeans" if plan[0].chosen_metric.centre else "kmedoids"
        plan = tuple(replace(each, method=stand_in) for each in plan)
        notes.append(
            f"{method.label} is not given a k here, so {plan[0].chosen_method.label} is tried instead."
        )
    candidates, trials, flows, last = {}, [], [], None
    for place, each in enumerate(plan):
        report = part_of(progress, place / len(plan), (place + 1) / len(plan), f"Trying k = {each.k}")
        report(0, "")
        try:
            result = pipeline.run(each, part_of(report, 0, 0.4))
        except InputError as refusal:
            if last is None:
                raise
            notes.append(f"The sweep stops at k = {last.k}. {refusal}")
            break
        if result.k != each.k:
            notes.append(f"k = {each.k} is left out, as the method found only {result.k} clusters.")
            continue
        candidates[each.k] = _score(result, part_of(report, 0.4, 1))
        trials.append(replace(trial_of(result), k=each.k))
        if last is not None:
            flows.append(cross_table(last.labels, result.labels))
        last = result
    if last is None:
        raise InputError(f"{method.label} found no k from 2 to {plan[-1].k} here. Try K-means.")
    trials = with_backing(trials)
    candidates = {each.k: replace(candidates[each.k], border_score=each.score) for each in trials}
    chosen = best_of(trials_of(last.dataset), trials)
    best, rest = candidates[chosen.k], [each for each in trials if each is not chosen]
    runner_up = candidates[best_of(trials_of(last.dataset), rest).k] if rest else None
    if best.k == plan[-1].k > 2 and chosen.borders.are_confirmed:
        notes.append(f"{best.k} is the largest k that was tried, so a larger one may fit better still.")
    if given := [each.k for each in plan if each != each.without_given_starts()]:
        notes.append(f"k = {given[0]} runs from the starts that were given.")
    if np.isfinite(best.gap) and len(last.labels) > gap.MOST_ROWS:
        notes.append(f"The gap statistic is of {gap.MOST_ROWS:,} rows.")
    notes += filter(None, [last.silhouette().note, best.verdict.note])
    return Sweep(tuple(candidates.values()), tuple(flows), best, runner_up, tuple(notes))


def _score(result: Result, progress: Progress) -> Candidate:
    data, labels, k = result.dataset, result.labels, result.k
    judged, silhouette = (
        verdict(result, part_of(progress, 0, 0.3)),
        result.silhouette(part_of(progress, 0.3, 1)),
    )
    is_euclidean = data.space.metric.is_euclidean
    if is_euclidean and result.settings.method != "kmeans":
        loss = float(scatter_traces(data.points, labels, k).within.sum())
    elif result.assigner is not None:
        loss = float(data.space.own_costs(data.points, result.assigner.points, labels).sum())
    else:
        loss = np.nan
    return Candidate(
        result.settings,
        judged,
        result.sizes,
        trial_of(result).score,
        silhouette.mean,
        silhouette.text,
        silhouette.error,
        loss,
        calinski_harabasz(data.points, labels, k) if is_euclidean else np.nan,
        davies_bouldin(data.points, labels, k) if is_euclidean else np.nan,
        *(_gap(result) if is_euclidean else (np.nan, np.nan)),
    )


def _gap(result: Result) -> tuple[float, float]:
    data = result.dataset
    rows = evenly(trials_of(data).near.rows, gap.MOST_ROWS)
    return data.remember("gap", lambda: gap.GapStatistic(data.points[rows])).of(result.labels[rows])
