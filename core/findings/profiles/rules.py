"""A short rule for each cluster that a person could apply by hand: a path down a shallow decision tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, sample_rows
from ...compute import Progress, silent
from ...prepare.recipe import Feature
from ...result import Result
from .columns import percent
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
        found = []
        for cluster in range(count):
            progress(cluster / count, "Looking for simple rules")
            found.append(_rule(result, cluster))
        return found

    return result.remember("rules", find)


def _rule(result: Result, cluster: int) -> Rule:
    from sklearn.tree import DecisionTreeClassifier

    standing, observed, members = (
        clustered_standing(result),
        result.prepared.observed,
        result.members[cluster],
    )
    telling = np.nan_to_num(np.abs(standing.gaps[cluster])) + standing.effects
    places = np.argsort(-telling, kind="stable")[:_MOST_FEATURES]
    rows = sample_rows(len(observed), _MOST_ROWS)
    values, is_member = observed[rows], result.labels[rows] == cluster
    # The tree sees ranks, since it rounds to float32 and would merge large close values.
    steps = [np.unique(column[~np.isnan(column)]) for column in values.T[places]]
    ranks = np.column_stack(
        [np.searchsorted(own, values[:, at]) for own, at in zip(steps, places, strict=True)]
    )
    ranks = np.where(np.isnan(values[:, places]), np.nan, ranks)
    trees = (
        DecisionTreeClassifier(max_depth=_DEPTH, class_weight=weights, random_state=0)
        .fit(ranks, is_member)
        .tree_
        for weights in (None, "balanced")
    )

    def split(column: int, rank: float) -> tuple[int, float]:
        limit = _round_limit(steps[column], int(min(rank, len(steps[column]) - 1)), values[:, places[column]])
        return int(places[column]), limit

    def merit(path: tuple[Condition, ...]) -> float:
        picked = _meets(path, values)
        score = 2 * (picked & is_member).sum() / max(picked.sum() + is_member.sum(), 1)
        return score - _WORTH_A_CONDITION * len(path)

    best = max((_without_repeats(path) for tree in trees for path in _paths(tree, split)), key=merit)
    picked, features = _meets(best, observed), result.prepared.recipe.features
    text = " and ".join(_worded(each, features[each.place], values[:, each.place]) for each in best)
    return Rule(
        best,
        text or "No short rule picks it out",
        len(members),
        int(picked.sum()),
        int(picked[members].sum()),
    )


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
    low, high = steps[rank], steps[min(rank + 1, len(steps) - 1)]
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
    written = f"{limit:.15g}" if feature.kind == "date" else f"{limit:,.15g}"
    if len(met := np.unique(values[values > limit if is_above else values <= limit])) == 1:
        return f"{feature.name} = {met[0]:,.15g}"
    return f"{feature.name} {'over' if is_above else 'at most'} {written}"
