"""How many clusters? Each k is run through the pipeline, so its scores are those of the result it gives."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.geometry.scatter import scatter_traces
from ..analysis.scores.agreement import cross_table
from ..analysis.scores.indices import calinski_harabasz, davies_bouldin, elbow
from ..arrays import Ints, as_count
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..pipeline import Pipeline
from ..result import Result
from ..settings import Settings
from .verdict import Verdict, null_scores_of, verdict

USUAL_MOST_K = 10
_POCKET_SHARE, _POCKET_ROWS = 0.02, 30  # a cluster below both is a pocket of outliers
_FALLBACKS = ("kmeans", "kmedoids")


@dataclass(frozen=True, eq=False)
class Candidate:
    """One k. A score is NaN where it does not hold for the metric or the method."""

    settings: Settings
    verdict: Verdict
    sizes: Ints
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

    @property
    def silhouette(self) -> float:
        return self.verdict.silhouette

    def applied_to(self, settings: Settings) -> Settings:
        """The swept settings at this k. Unlike `self.settings`, they keep other methods' options."""
        return replace(settings.with_k(self.k), method=self.settings.method)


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
        best, second = self.best, self.runner_up
        if best.verdict.is_real:
            first = f"{best.k} clusters fit this table best, and they are {best.verdict.title.lower()}."
        elif best.verdict.grade == "slices":
            first = f"No k shows real groups; {best.k} clusters are convenient slices of one cloud."
        else:
            first = (
                f"There are too few different rows to tell groups from chance; {best.k} clusters will serve."
            )
        return first + (f" The runner-up is {second.k}." if second else "")


def recommend_k(
    pipeline: Pipeline, settings: Settings, most_k: int = USUAL_MOST_K, progress: Progress = silent
) -> Sweep:
    """Try k = 2 to `most_k`. Run `.best.settings` to get the result that is recommended."""
    settings = settings.for_table(pipeline.table)
    data = pipeline.dataset(settings)
    count = len(data.points)
    if count < 3:
        raise InputError(f"Choosing k needs at least 3 rows, and there {'are 2' if count > 1 else 'is 1'}.")
    top = min(as_count(most_k, "The largest k", 2), max(2, count // 2))
    notes: tuple[str, ...] = ()
    if not settings.chosen_method.takes_k or settings.objection:
        label = settings.chosen_method.label
        settings = replace(settings, method=_FALLBACKS[settings.chosen_metric.centre is None])
        notes = (f"{label} is not given a k here, so {settings.chosen_method.label} is tried instead.",)
    plan = tuple(settings.with_k(k).essential() for k in range(2, top + 1))
    return data.remember(("sweep", plan, notes), lambda: _sweep(pipeline, plan, list(notes), progress))


def _sweep(pipeline: Pipeline, plan: tuple[Settings, ...], notes: list[str], progress: Progress) -> Sweep:
    method = plan[0].chosen_method
    candidates: list[Candidate] = []
    flows, last = [], None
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
        candidates.append(_score(result, part_of(report, 0.4, 1)))
        if last is not None:
            flows.append(cross_table(last.labels, result.labels))
        last = result
    if last is None:
        raise InputError(f"{method.label} found no k from 2 to {plan[-1].k} here. Try K-means.")
    best, *others = _ranked(candidates)
    if best.k == plan[-1].k > 2 and best.verdict.is_real:
        notes.append(f"{best.k} is the largest k that was tried, so a larger one may fit better still.")
    if given := [each.k for each in plan if each != each.without_given_starts()]:
        notes.append(f"k = {given[0]} runs from the starts that were given.")
    notes += filter(None, [last.silhouette().note, best.verdict.note])
    return Sweep(tuple(candidates), tuple(flows), best, others[0] if others else None, tuple(notes))


def _score(result: Result, progress: Progress) -> Candidate:
    data, labels, k = result.dataset, result.labels, result.k
    judged, silhouette = verdict(result, progress), result.silhouette()
    is_kmeans, is_euclidean = result.settings.method == "kmeans", data.space.metric.is_euclidean
    if is_euclidean and not is_kmeans:
        loss = float(scatter_traces(data.points, labels, k).within.sum())
    elif result.assigner is not None:
        loss = float(data.space.own_costs(data.points, result.assigner.points, labels).sum())
    else:
        loss = np.nan
    gap = gap_error = np.nan
    if loss > 0 and (is_kmeans or is_euclidean):  # only then is the loss the look-alikes' kind of loss
        by_chance = null_scores_of(data).chance(k).log_costs
        if len(by_chance):
            gap = by_chance.mean() - np.log(loss / len(labels))
            gap_error = by_chance.std() * np.sqrt(1 + 1 / len(by_chance))
    return Candidate(
        result.settings,
        judged,
        result.sizes,
        silhouette.text,
        silhouette.error,
        loss,
        calinski_harabasz(data.points, labels, k) if is_euclidean else np.nan,
        davies_bouldin(data.points, labels, k) if is_euclidean else np.nan,
        float(gap),
        float(gap_error),
    )


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    """Real groups first, by their gain over chance; then the rest, from the elbow outwards."""
    real = sorted((each for each in candidates if each.verdict.is_real), key=lambda each: -each.verdict.gain)
    if real:
        best = _best_of(real)
        real.sort(key=lambda each: each is not best)
    rest = [each for each in candidates if not each.verdict.is_real]
    losses = np.array([each.loss for each in candidates])
    if real or not np.isfinite(losses).all():
        return real + sorted(rest, key=lambda each: -each.silhouette)
    bend = candidates[elbow(losses)].k
    return sorted(rest, key=lambda each: (abs(each.k - bend), -each.silhouette))


def _best_of(real: list[Candidate]) -> Candidate:
    """Given the highest gain first."""

    def groups(candidate: Candidate) -> int:
        return int((candidate.sizes >= min(_POCKET_SHARE * candidate.sizes.sum(), _POCKET_ROWS)).sum())

    # The silhouette would sooner join two close groups than count both, even with a gap between them.
    finest = max([real[0], *(each for each in real if each.verdict.is_all_apart)], key=lambda each: each.k)
    # It also rewards a cluster for each pocket of outliers, which adds no group.
    as_good = (each for each in real if each.verdict.grade == finest.verdict.grade)
    return min((each for each in as_good if groups(each) >= groups(finest)), key=lambda each: each.k)
