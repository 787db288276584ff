"""The automatic answer: try the methods that suit the table, and keep the reading with the best borders."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ..analysis.scores.agreement import adjusted_rand
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..methods.registry import METHODS
from ..pipeline import Pipeline
from ..result import Result
from ..settings import Settings
from ..tables.table import Table
from ..words import listed, plural, sentences
from .search.choosing import choose, others_than
from .search.exploring import MODELS, SEARCHED, explore, most_k, suited_methods, with_backing
from .search.trials import ALIKE, Trial, Trials, trials_of
from .verdict import Verdict, trial_of, verdict

USUAL_MOST_K = 10

_REASONS = {
    "graph": "These groups are long or curved, and k-means would cut across them.",
    "spectral": "These groups are not round but hold together by near neighbours, so k-means would mix them.",
    "mixture": "These clusters are stretched or of unequal spread, and k-means would misplace the borders.",
    "latent_classes": "Many columns are categories, which latent classes describe better than k-means.",
}


@dataclass(frozen=True, eq=False)
class Plan:
    """What the search found on its sample, and the settings that it leads to."""

    settings: Settings
    chosen: Trial | None = None
    """None where there was nothing to choose."""
    tried: tuple[Trial, ...] = field(default=(), repr=False)
    trials: Trials | None = field(default=None, repr=False)

    @cached_property
    def others(self) -> tuple[Trial, ...]:
        if self.chosen is None or self.trials is None:
            return ()
        return tuple(others_than(self.chosen, self.trials, list(self.tried)))

    @property
    def reason(self) -> str:
        """Why it is not k-means, if the search could have taken that."""
        if self.chosen is None or all(each.method != "kmeans" for each in self.tried):
            return ""
        return _REASONS.get(dict(self.chosen.options).get("cut", "")) or _REASONS.get(self.chosen.method, "")

    @property
    def how_chosen(self) -> str:
        if (chosen := self.chosen) is None:
            return ""
        methods = [
            method.label for name, method in METHODS.items() if any(t.method == name for t in self.tried)
        ]
        ks = sorted(each.k for each in self.tried)
        span = f"k from {ks[0]} to {ks[-1]}" if ks[0] < ks[-1] else f"k = {ks[0]}"
        top = max(
            (each for each in self.tried if each.borders.are_confirmed), key=lambda t: t.score, default=None
        )
        if ks[0] == ks[-1] and chosen.method == "kmeans":
            why = "No other method has plainly better borders."
        elif top is chosen:
            why = "This one has the best borders: the rows thin out between its clusters."
        elif top and top.k > chosen.k:
            why = (
                f"{top.k} clusters score a little higher, but only by a dip that chance can leave in a group."
            )
        elif top:
            why = (
                f"{METHODS[top.method].label} scores a little higher with much the same clusters, "
                "so the simpler method is kept."
            )
        elif chosen.method in MODELS:
            why = "None has borders that can be confirmed, so this is the model that fits best (by ICL)."
        else:
            why = (
                "None has borders that can be confirmed, so these are the slices that sum up the table best."
            )
        return f"Flockview tried {listed(methods)}, with {span}. {why}"


@dataclass(frozen=True, eq=False)
class Suggestion:
    best: Result
    verdict: Verdict
    plan: Plan
    _pipeline: Pipeline = field(repr=False)

    @cached_property
    def others(self) -> tuple[Result, ...]:
        """Up to two more readings that are well supported and really differ. Fitted when first asked for."""
        return tuple(self._pipeline.run(each.applied_to(self.plan.settings)) for each in self.plan.others)

    @property
    def sentence(self) -> str:
        return sentences(headline(self.best, self.verdict), self.plan.reason)


def headline(result: Result, judged: Verdict) -> str:
    method = result.settings.chosen_method.label
    if judged.grade in ("clear", "weak"):
        return f"{method} finds {result.k} {judged.title.lower()}."
    if judged.grade == "slices":
        return f"Separate groups could not be confirmed. {method} gives {result.k} useful slices."
    return f"{method} gives {plural(result.k, 'cluster')}."


def suggest(
    table: Table | Pipeline,
    settings: Settings | None = None,
    *,
    method: str | None = None,
    k: int | None = None,
    progress: Progress = silent,
) -> Suggestion:
    """The best reading of a table. `method` and `k` narrow the search; `settings` give all the rest."""
    pipeline = table if isinstance(table, Pipeline) else Pipeline(table)
    found = plan(pipeline, settings or Settings(), method, k, part_of(progress, 0, 0.7))
    best = pipeline.run(found.settings, part_of(progress, 0.7, 0.9))
    return Suggestion(best, verdict(best, part_of(progress, 0.9, 1)), found, pipeline)


def plan(
    pipeline: Pipeline, settings: Settings, method: str | None, k: int | None, progress: Progress = silent
) -> Plan:
    settings = settings.for_table(pipeline.table)
    settings = replace(settings, method=method) if method else settings.for_distances_alone()
    settings = settings if k is None else replace(settings, k=k)
    if method and (k is not None or not settings.uses_k):
        return Plan(settings)
    if method:
        settings.chosen_method.require_suited(settings.chosen_metric, settings.method_options)
    data = pipeline.dataset(settings)
    if k is None:
        require_rows_to_choose(len(data.points))
    elif not 1 < k < len(data.points):
        return Plan(settings)
    trials = trials_of(data)
    if method and (method not in SEARCHED or _has_own_options(settings)):
        found = with_backing(_runs(pipeline, settings, trials, progress))
    else:
        found = explore(trials, [method] if method else suited_methods(trials), k, part_of(progress, 0, 0.7))
    if not found:  # the method itself will say what is wrong
        return Plan(settings if k else settings.with_k(2))
    chosen, found = _choose_for_whole(pipeline, settings, trials, found, part_of(progress, 0.7, 1))
    if k is not None:  # someone who gives only k expects the k-means that they would get anywhere
        usual = next((each for each in found if each.method == settings.method), None)
        is_plain = chosen.borders.are_confirmed and chosen.borders.is_real.all()
        if usual and (not is_plain or usual.score > chosen.score / 2):
            return Plan(settings, usual, tuple(found), trials)
    return Plan(chosen.applied_to(settings), chosen, tuple(found), trials)


def _choose_for_whole(
    pipeline: Pipeline, settings: Settings, trials: Trials, found: list[Trial], progress: Progress
) -> tuple[Trial, list[Trial]]:
    """A mixture can settle elsewhere on the whole table than on a sample. It is judged by what it gives."""
    checked = set()
    while True:
        chosen, settled = choose(trials, found)
        if chosen.method not in MODELS or settings.seed or (chosen.method, chosen.k) in checked:
            return chosen, settled
        checked.add((chosen.method, chosen.k))
        try:
            labels = pipeline.run(chosen.applied_to(settings), progress).labels
        except InputError:
            return chosen, settled
        if adjusted_rand(labels[trials.near.rows], chosen.labels) < ALIKE:
            trials.correct(chosen, labels)


def require_rows_to_choose(count: int) -> None:
    if count < 3:
        raise InputError(f"Choosing k needs at least 3 rows, and there {'are 2' if count > 1 else 'is 1'}.")


def ks_to_sweep(trials: Trials, progress: Progress = silent) -> list[int]:
    """The usual ones, and on past the number of groups that the table seems to have."""
    found = explore(trials, suited_methods(trials), progress=progress)
    likely = choose(trials, found)[0].k if found else 2
    top = min(
        max(USUAL_MOST_K, likely + 2), max(most_k(trials), min(USUAL_MOST_K, len(trials.near.rows) // 2))
    )
    return list(range(2, max(top, 2) + 1))


def _has_own_options(settings: Settings) -> bool:
    """Options that the quick trials would ignore. Those that the search sets itself do not count."""
    return bool(dict(settings.essential().options).keys() - {"any_order"})


def _runs(pipeline: Pipeline, settings: Settings, trials: Trials, progress: Progress) -> list[Trial]:
    """For a method with no quick trial."""
    ks, found = ks_to_sweep(trials, part_of(progress, 0, 0.3)), []
    for place, k in enumerate(ks):
        report = part_of(progress, 0.3 + 0.7 * place / len(ks), 0.3 + 0.7 * (place + 1) / len(ks))
        if k <= USUAL_MOST_K or k > ks[-1] - 5:
            try:
                found.append(replace(trial_of(pipeline.run(settings.with_k(k), report)), k=k))
            except InputError:
                break
    return found


def readings(pipeline: Pipeline, settings: Settings, progress: Progress = silent) -> list[Trial]:
    """The best reading, if its groups are confirmed, and the others that are worth a look."""
    found = plan(pipeline, settings, None, None, progress)
    return [found.chosen, *found.others] if found.chosen and found.chosen.borders.are_confirmed else []


def reason_for(pipeline: Pipeline, result: Result, progress: Progress = silent) -> str:
    """How its method and k were chosen, if they are the suggested ones."""
    if len(result.labels) < 3:
        return ""
    found = plan(pipeline, result.settings, None, None, progress)
    is_suggested = found.settings.essential() == result.settings
    return sentences(found.how_chosen, found.reason) if is_suggested else ""
