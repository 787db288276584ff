"""Several runs on one table, lined up row by row so that their colours and scores can be compared."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..analysis.scores.agreement import adjusted_rand, matched
from ..analysis.scores.silhouette import Silhouette
from ..arrays import Floats, Ints
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..result import Result
from ..settings import Settings
from .known_groups import group_columns, known_groups

_ABSENT = -2  # a row that this run could not use, such as one with no direction


@dataclass(frozen=True, eq=False)
class Entry:
    result: Result
    silhouette: Silhouette
    known_agreement: float | None
    """ARI with the first of `group_columns`, among the rows that have a group."""

    @property
    def noise(self) -> int:
        return len(self.result.labels) - int(self.result.sizes.sum())

    @property
    def notes(self) -> list[str]:
        """What was sampled or adjusted in this run."""
        notes = (self.result.sample_note, *self.result.fit.caveats, self.silhouette.note)
        return [note for note in notes if note]

    def labels_for(self, table_rows: Ints) -> Ints:
        labels = np.full(len(self.result.dataset.table.frame), _ABSENT)
        labels[self.result.prepared.rows] = self.result.labels
        return labels[table_rows]


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: dict[str, Entry]
    refusals: dict[str, str]
    """Why each of the other runs could not be made."""
    agreement: Floats
    """ARI between the entries, on the rows that both used."""

    def colours(self, name: str, reference: str) -> Ints:
        """An entry's labels, for the reference's rows and in its numbering. A row it did not use is -1."""
        target = self.entries[reference].result
        return matched(np.maximum(self.entries[name].labels_for(target.prepared.rows), -1), target.labels)


def compare(
    runs: Mapping[str, Settings], fit: Callable[[Settings, Progress], Result], progress: Progress = silent
) -> Comparison:
    """`runs` maps a title to its settings, and `fit` is `Pipeline.run`."""
    entries, refusals = {}, {}
    for place, (name, settings) in enumerate(runs.items()):
        report = part_of(progress, place / len(runs), (place + 1) / len(runs), f"Running {name}")
        try:
            result = fit(settings, part_of(report, 0, 0.6))
        except InputError as reason:
            refusals[name] = str(reason)
        else:
            entries[name] = Entry(
                result, result.silhouette(part_of(report, 0.6, 1)), _known_agreement(result)
            )
    listed, agreement = list(entries.values()), np.eye(len(entries))
    for first, second in zip(*np.triu_indices(len(listed), 1), strict=True):
        own = listed[first].result
        other = listed[second].labels_for(own.prepared.rows)
        shared = other != _ABSENT
        agreement[first, second] = agreement[second, first] = adjusted_rand(own.labels[shared], other[shared])
    return Comparison(entries, refusals, agreement)


def _known_agreement(result: Result) -> float | None:
    with suppress(InputError):  # a column with too many values is no set of groups
        if columns := group_columns(result):
            return known_groups(result, columns[0]).ari
    return None
