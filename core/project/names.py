"""Clusters' names. A name belongs to the members that it was given to, whatever settings find them again."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..analysis.scores.agreement import cross_table
from ..arrays import Floats, Ints
from .grouping import ABSENT, Grouping

# Above a half, so that a name can fit only one cluster.
_LEAST_JACCARD = 0.7
_MOST_NAMINGS = 24


@dataclass(frozen=True, eq=False)
class Naming:
    grouping: Grouping
    names: Mapping[int, str]
    """By cluster. An empty name was rubbed out, and keeps older ones away."""


@dataclass(frozen=True, eq=False)
class Names:
    namings: tuple[Naming, ...] = ()
    """The newest first."""

    def __bool__(self) -> bool:
        return any(name for naming in self.namings for name in naming.names.values())

    def given(self, grouping: Grouping, names: Mapping[int, str]) -> "Names":
        same = next((naming for naming in self.namings if naming.grouping.is_same(grouping)), None)
        newest = Naming(same.grouping, {**same.names, **names}) if same else Naming(grouping, dict(names))
        return Names((newest, *(naming for naming in self.namings if naming is not same))[:_MOST_NAMINGS])

    def of(self, grouping: Grouping) -> tuple[str, ...]:
        """For each cluster, the name whose members are most nearly its own; empty if none are near."""
        k = int(grouping.labels.max()) + 1
        names, best = [""] * k, np.full(k, _LEAST_JACCARD)
        for naming in reversed(self.namings):
            jaccards = _jaccards(naming.grouping, grouping)
            for old, name in naming.names.items():
                if old not in range(len(jaccards)):  # all its members are gone
                    continue
                new = int(jaccards[old].argmax())
                if jaccards[old, new] >= best[new]:
                    names[new], best[new] = name, jaccards[old, new]
        return tuple(names) if any(names) else ()

    def moved(self, places: Ints) -> "Names":
        """See Grouping.moved."""
        return Names(tuple(Naming(naming.grouping.moved(places), naming.names) for naming in self.namings))


def _jaccards(old: Grouping, new: Grouping) -> Floats:
    """Old clusters x new ones, among the things that both clustered, so that added rows count for nothing."""
    before = old.labels_for(new.keys)
    known = before != ABSENT
    old_sizes, new_sizes = (np.bincount(each.labels + 1, minlength=1) for each in (old, new))
    counts = np.zeros((len(old_sizes), len(new_sizes)))  # noise comes first
    found = cross_table(before[known] + 1, new.labels[known] + 1)
    counts[: found.shape[0], : found.shape[1]] = found
    either = counts.sum(axis=1, keepdims=True) + counts.sum(axis=0) - counts
    is_evidence = 2 * counts >= np.minimum.outer(old_sizes, new_sizes)  # a few shared rows are none
    return np.where(is_evidence, counts / np.maximum(either, 1), 0)[1:, 1:]
