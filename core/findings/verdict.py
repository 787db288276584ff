"""Are these real groups? A border is real where the rows thin out across it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..analysis.scores.agreement import adjusted_rand
from ..compute import Progress, silent
from ..methods.borders.evidence import Borders
from ..result import Result
from ..words import plural, sentences
from .search.choosing import choose, splits_by_chance
from .search.exploring import explore, suited_methods
from .search.trials import Trial, Trials, trials_of

Grade = Literal["clear", "weak", "coarse", "split", "crossing", "slices", "undefined"]

TITLES: dict[Grade, str] = {
    "clear": "Clear groups",
    "weak": "Weak groups",
    "coarse": "Real borders, with more groups inside",
    "split": "Real groups, cut too finely",
    "crossing": "These clusters cut across the groups",
    "slices": "No separate groups confirmed",
    "undefined": "No verdict",
}
_MEANINGS: dict[Grade, str] = {
    "clear": "The {things} thin out plainly across every border.",
    "weak": "The {things} thin out between the clusters, but some touch or overlap, so members near a border "
    "could go either way.",
    "coarse": "The borders are real, but the table has {better}, so some clusters hold more than one.",
    "split": "The table has {better}. The other borders run through the middle of a group.",
    "crossing": "The table has {better}, and these borders do not follow them.",
    "slices": "The {things} do not thin out across these borders, so take the clusters as useful slices. "
    "Groups that overlap heavily would look the same.",
    "undefined": "A verdict needs at least two clusters, and fewer clusters than {things}.",
}
_MAY_HIDE_MORE = (
    "The {things} thin out plainly across every border, but a cluster may hold more than one group."
)
_SURE_EVIDENCE, _NEARLY_ALL, _NO_POCKET = (3.0, 4.0), 0.85, 0.05
_SAME_READING, _CLEARLY_BETTER, _MOST_STREWN = 0.9, 0.1, 0.2
_FEW_ROWS, _LEAST_ROWS, _FEW_LINKS = 40, 8, 0.05


@dataclass(frozen=True, eq=False)
class Verdict:
    grade: Grade
    meaning: str
    """A sentence or two, to follow the title."""
    borders: Borders | None = None
    better: Trial | None = None
    """A reading that the table supports better. `better.applied_to(settings)` gives its settings."""
    note: str = ""
    """What was sampled, and what limits the verdict."""

    @property
    def title(self) -> str:
        return TITLES[self.grade]

    @property
    def is_real(self) -> bool:
        return self.grade in ("clear", "weak", "coarse")


def verdict(result: Result, progress: Progress = silent) -> Verdict:
    return result.remember("verdict", lambda: _judge(result, progress))


def trial_of(result: Result) -> Trial:
    """The result's own clusters, scored as the search scores its trials."""
    trials = trials_of(result.dataset)
    return result.remember(
        "trial", lambda: trials.judged(result.settings.method, result.labels[trials.near.rows])
    )


def _judge(result: Result, progress: Progress) -> Verdict:
    count, thing = len(result.labels), result.settings.thing
    if count < _LEAST_ROWS:
        return Verdict("undefined", f"There are too few {thing}s to tell groups from chance.")
    if not 1 < result.k < count:
        return Verdict("undefined", _MEANINGS["undefined"].format(things=f"{thing}s"))
    trials, own = trials_of(result.dataset), trial_of(result)
    found = explore(trials, suited_methods(trials), progress=progress)
    best = choose(trials, found)[0] if found else own
    own = next((backed for each in found if (backed := own.like(each)) is not own), own)
    is_rival = best is not own and best.applied_to(result.settings).essential() != result.settings
    grade = _grade(own, best, is_rival)
    if grade in ("slices", "split") and count < _FEW_ROWS and own.borders.mixing.max() < _FEW_LINKS:
        meaning = f"These clusters stand apart, but with so few {thing}s chance can do that too."
        return Verdict("undefined", meaning, own.borders)
    better = best if grade in ("coarse", "split", "crossing") else None
    found_by = f"{plural(best.k, 'group')} that {_method_name(best)} finds"
    words, notes = _MEANINGS[grade], []
    if grade == "clear" and _may_hide_more(trials, own, found):
        grade, words = "weak", _MAY_HIDE_MORE
    meaning = words.format(things=f"{thing}s", better=found_by)
    if len(trials.near.rows) < count:
        notes.append(f"The borders were judged on {len(trials.near.rows):,} of {count:,} {thing}s.")
    if count < _FEW_ROWS and grade != "clear":
        notes.append(f"With so few {thing}s, only the plainest groups can be told from chance.")
    if result.settings.chosen_method.follows_order:
        notes.append("The order of the rows plays no part in the verdict.")
    return Verdict(grade, meaning, own.borders, better, sentences(*notes))


def _method_name(trial: Trial) -> str:
    names = {
        "mixture": "a Gaussian mixture",
        "graph": "a neighbour graph",
        "latent_classes": "a latent class model",
    }
    return names.get(trial.method, "k-medoids" if trial.method == "kmedoids" else "k-means")


def _grade(own: Trial, best: Trial, is_rival: bool) -> Grade:
    borders = own.borders
    if is_rival and best.borders.are_confirmed and best.score > own.score + _CLEARLY_BETTER:
        if own.k < best.k and best.nests_in(own) and borders.shares.min() > best.borders.shares.min() / 2:
            return "coarse"
        if own.k > best.k and own.nests_in(best):
            # A cluster of a few strays has no border to speak of, and splits nothing.
            is_split = (borders.stakes[~borders.is_real] > _NO_POCKET).any()
            return "split" if is_split or not borders.are_confirmed else "weak"
        kept = own.labels >= 0
        if not borders.are_confirmed or adjusted_rand(own.labels[kept], best.labels[kept]) < _SAME_READING:
            return "crossing"
    if not borders.are_confirmed:
        return "slices"
    # An empty gap gives evidence that grows with the root of the rows beside it.
    expected = np.clip(np.sqrt(borders.shares.min() * len(own.labels) / 2), *_SURE_EVIDENCE)
    is_sure = len(own.labels) < _FEW_ROWS or borders.evidence[0] >= expected
    return "clear" if is_sure and borders.are_plain else "weak"


def _may_hide_more(trials: Trials, own: Trial, found: list[Trial]) -> bool:
    """One cluster holds nearly everything; or many rows lie strewn around dense cores; or a finer reading
    has real borders too, or is a better model."""
    finer = [each for each in found if each.k > own.k and each.borders.shares.min() > _NO_POCKET]
    best_icl = min((each.icl for each in found if each.k <= own.k), default=np.inf)
    is_round = own.method != "graph" and np.isfinite(best_icl)
    if own.borders.shares.max() > _NEARLY_ALL or trials.near.share_strewn(own.labels) > _MOST_STREWN:
        return True
    return any(
        each.nests_in(own) and not splits_by_chance(trials, each, own)
        for each in finer
        if (each.borders.is_real.all() and each.score > own.score - _CLEARLY_BETTER)
        or (is_round and each.icl < best_icl and not _is_a_tail(each))
    )


def _is_a_tail(trial: Trial) -> bool:
    """A Gaussian mixture spends clusters on heavy tails and background rows, with no thinning before them."""
    return trial.method == "mixture" and trial.borders.evidence[0] <= 0
