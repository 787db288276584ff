"""The clusters in a project file. They stand even where today's fit finds others."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..compute import Progress
from ..errors import InputError
from ..methods.method import Fit
from ..pipeline import Pipeline
from ..prepare.reasons import Reason
from ..result import Dataset, Result
from ..settings import Settings
from ..words import plural
from .grouping import ABSENT, Grouping, member_keys


@dataclass(frozen=True, eq=False)
class SavedFit(Fit):
    """Labels with no run behind them."""


@dataclass(frozen=True, eq=False)
class Saved:
    settings: Settings
    grouping: Grouping

    def is_for(self, settings: Settings) -> bool:
        own, other = (
            each.essential().with_preparation(known_groups=None) for each in (self.settings, settings)
        )
        return own == other

    def result(self, pipeline: Pipeline, settings: Settings, progress: Progress) -> Result:
        """Today's own, if it has the same labels."""
        with suppress(InputError):
            fresh = pipeline.run(settings, progress)
            if Grouping.of(fresh, pipeline.table).is_same(self.grouping):
                return fresh
        data = pipeline.dataset(settings)
        labels = self.grouping.labels_for(member_keys(data, pipeline.table))
        known = labels != ABSENT
        if not np.array_equal(np.unique(labels[labels >= 0]), np.arange(self.grouping.labels.max() + 1)):
            raise InputError("The saved clusters do not fit this table. Change a setting to cluster it anew.")
        if not known.all():
            prepared = data.prepared.without(~known, Reason.NOT_SAVED)
            data = Dataset(data.table, prepared, data.space, data.points[known])
        note = "These are the clusters saved in the project. This version of Flockview would find others."
        if lost := len(self.grouping.keys) - int(known.sum()):
            note += f" It cannot use {plural(lost, settings.thing)} of them."
        return Result(data, settings.essential(), SavedFit(labels[known], notes=(note,)))
