"""The automatic answer: try the methods that suit the table, and keep the reading with the best borders."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..pipeline import Pipeline
from ..result import Result
from ..settings import Settings
from ..tables.table import Table
from ..words import plural, sentences
from .search.choosing import choose, others_than
from .search.exploring import SEARCHED, explore, most_k, suited_methods
from .search.trials import Trial, Trials, trials_of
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
    """What the search found on its sample, before anything is fitted to the whole table."""

    settings: Settings
    chosen: Trial | None
    """None where there was nothing to choose."""
    tried: tuple[Trial, ...] = field(default=(), repr=False)
    reason: str = ""
    """Why it is not k-means, if the search could have taken that."""


@dataclass(frozen=True, eq=False)
class Suggestion:
    best: Result
    verdict: Verdict
    plan: Plan
    _pipeline: Pipeline = field(repr=False)

    @cached_property
    def other_settings(self) -> tuple[Settings, ...]:
        if self.plan.chosen is None:
            return ()
        others = others_than(self.plan.chosen, trials_of(self.best.dataset), list(self.plan.tried))
        return tuple(each.applied_to(self.plan.settings) for each in others)

    @cached_property
    def others(self) -> tuple[Result, ...]:
        """Up to two more readings that are well supported and really differ. Fitted when first asked for."""
        return tuple(map(self._pipeline.run, self.other_settings))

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
        return Plan(settings, None)
    if method:
        settings.chosen_method.require_suited(settings.chosen_metric, settings.method_options)
    data = pipeline.dataset(settings)
    if k is None:
        require_rows_to_choose(len(data.points))
    elif not 1 < k < len(data.points):
        return Plan(settings, None)
    trials = trials_of(data)
    if method and (method not in SEARCHED or _has_own_options(settings)):
        found = _runs(pipeline, settings, trials, progress)
    else:
        found = explore(trials, [method] if method else suited_methods(trials), k, progress)
    if not found:  # the method itself will say what is wrong
        return Plan(settings if k else settings.with_k(2), None)
    chosen, found = choose(trials, found)
    reason = "" if method else _REASONS.get(dict(chosen.options).get("cut", "")) or _REASONS.get(chosen.method, "")
    return Plan(chosen.applied_to(settings), chosen, tuple(found), reason)


def require_rows_to_choose(count: int) -> None:
    if count < 3:
        raise InputError(f"Choosing k needs at least 3 rows, and there {'are 2' if count > 1 else 'is 1'}.")


def ks_to_sweep(trials: Trials, progress: Progress = silent) -> list[int]:
    """The usual ones, and on past the number of groups that the table seems to have."""
    found = explore(trials, suited_methods(trials), progress=progress)
    likely = choose(trials, found)[0].k if found else 2
    top = min(max(USUAL_MOST_K, likely + 2), max(most_k(trials), min(USUAL_MOST_K, len(trials.near.rows) // 2)))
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
