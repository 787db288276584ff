"""A short rule for each cluster that a person could apply by hand: a path down a shallow decision tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints, sample_rows
from ...compute import Progress, silent
from ...prepare.recipe import Feature
from ...result import Result
from ...words import percent
from .columns import are_years
from .standing import clustered_standing

MOST_RULES = 60
_DEPTH, _MOST_ROWS, _MOST_FEATURES = 3, 5_000, 30
_WORTH_A_CONDITION = 0.03  # the gain in F1 for which a rule may grow longer
_ROUNDING_MOVES = 0.005  # the share of the rows that rounding a limit may move across it


@dataclass(frozen=True)
class Condition:
    place: int
    """Of a feature."""
    limit: float
    is_above: bool

    def holds(self, observed: Floats) -> Bools:
        """A blank meets no condition."""
        values = observed[:, self.place]
        return values > self.limit if self.is_above else values <= self.limit


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    text: str
    """Such as "Income over 62,000 and Children = 0". It holds the user's column names."""
    size: int
    picked: int
    """The rows that meet the rule, in any cluster."""
    right: int
    """Those of them in this one."""

    @property
    def record(self) -> str:
        if not self.conditions:
            return ""
        found = f"Finds {self.right:,} of its {self.size:,} ({percent(self.right / self.size)})"
        return f"{found}, and {self.picked - self.right:,} that belong elsewhere"


def rules(result: Result, progress: Progress = silent) -> list[Rule]:
    """For the first MOST_RULES clusters. Trees are grown on a sample, and the counts are of every row."""

    def find() -> list[Rule]:
        count = min(result.k, MOST_RULES) if result.k > 1 and clustered_standing(result).effects.size else 0
        rows, found = sample_rows(len(result.labels), _MOST_ROWS), []
        values = result.prepared.observed[rows]
        for cluster in range(count):
            progress(cluster / count, "Looking for simple rules")
            found.append(_rule(result, cluster, rows, values))
        return found

    return result.remember("rules", find)


def _rule(result: Result, cluster: int, rows: Ints, values: Floats) -> Rule:
    """`values` are those of the sampled `rows`."""
    from sklearn.tree import DecisionTreeClassifier

    standing, observed = clustered_standing(result), result.prepared.observed
    telling = np.nan_to_num(np.abs(standing.gaps[cluster])) + standing.effects
    places = np.argsort(-telling, kind="stable")[:_MOST_FEATURES]
    is_member = result.labels[rows] == cluster
    steps, ranks = zip(*(_ranked(values[:, place]) for place in places), strict=True)
    learners = (
        DecisionTreeClassifier(max_depth=_DEPTH, class_weight=weights, random_state=0)
        for weights in (None, "balanced")
    )
    trees = (learner.fit(np.column_stack(ranks), is_member).tree_ for learner in learners)

    def split(column: int, rank: float) -> tuple[int, float]:
        return int(places[column]), _round_limit(steps[column], int(rank), values[:, places[column]])

    def merit(path: tuple[Condition, ...]) -> float:
        picked = _meets(path, values)
        score = 2 * (picked & is_member).sum() / max(picked.sum() + is_member.sum(), 1)
        return score - _WORTH_A_CONDITION * len(path)

    best = max((_without_repeats(path) for tree in trees for path in _paths(tree, split)), key=merit)
    picked, features = _meets(best, observed), result.prepared.recipe.features
    text = " and ".join(_worded(each, features[each.place], values[:, each.place]) for each in best)
    own = picked[result.labels == cluster]
    return Rule(best, text or "No short rule picks it out", len(own), int(picked.sum()), int(own.sum()))


def _ranked(values: Floats) -> tuple[Floats, Ints]:
    """The different values, and each row's rank. A tree rounds to float32, which merges large close values.

    A blank meets no condition, so it takes a random row's rank, and the tree can learn nothing from it.
    """
    blank, ranks = np.isnan(values), np.zeros(len(values), dtype=np.int64)
    steps, ranks[~blank] = np.unique(values[~blank], return_inverse=True)
    if len(steps):
        ranks[blank] = np.random.default_rng(0).choice(ranks[~blank], blank.sum())
    return steps, ranks


def _paths(
    tree: Any, split: Any, node: int = 0, path: tuple[Condition, ...] = ()
) -> Iterator[tuple[Condition, ...]]:
    yield path
    if tree.children_left[node] >= 0:
        place, limit = split(tree.feature[node], tree.threshold[node])
        for child, is_above in ((tree.children_left[node], False), (tree.children_right[node], True)):
            yield from _paths(tree, split, child, (*path, Condition(place, limit, is_above)))


def _without_repeats(path: tuple[Condition, ...]) -> tuple[Condition, ...]:
    """A later limit on the same side of the same column is the tighter one."""
    kept = {(each.place, each.is_above): each for each in path}.values()
    places = [each.place for each in kept]
    return tuple(sorted(kept, key=lambda each: (places.index(each.place), not each.is_above)))


def _meets(path: tuple[Condition, ...], observed: Floats) -> Bools:
    return np.logical_and.reduce([np.ones(len(observed), bool), *(each.holds(observed) for each in path)])


def _round_limit(steps: Floats, rank: int, values: Floats) -> float:
    """The roundest number that parts the rows nearly as `steps[rank]` does."""
    low, high = steps[rank], steps[rank + 1]
    middle, below = low / 2 + high / 2, (values <= low).sum()
    for digits in range(1, 16):
        for limit in (float(f"{value:.{digits}g}") for value in (low, middle)):
            if abs((values <= limit).sum() - below) <= _ROUNDING_MOVES * len(values):
                return limit
    return float(low)


def _worded(condition: Condition, feature: Feature, values: Floats) -> str:
    column, limit, is_above = feature.column, condition.limit, condition.is_above
    if feature.kind == "level":
        return f"{column} {'is' if is_above else 'is not'} {feature.level}"
    if feature.kind == "flag":
        return f"{column} = {'yes' if is_above else 'no'}"
    if feature.kind == "rank":
        word = feature.word(np.floor(limit) + is_above)
        return f"{column} {'at least' if is_above else 'at most'} “{word}”"
    form = ".15g" if are_years(feature, values) else ",.15g"
    if len(met := np.unique(values[values > limit if is_above else values <= limit])) == 1:
        return f"{feature.name} = {met[0]:{form}}"
    return f"{feature.name} {'over' if is_above else 'at most'} {limit:{form}}"
