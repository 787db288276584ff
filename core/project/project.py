"""A whole analysis as one value. The link, the project file and what a browser tab keeps are all this."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from ..compute import Progress, silent
from ..errors import InputError
from ..findings.suggestion import plan
from ..memo import Memo
from ..metrics import as_metric
from ..pipeline import Pipeline
from ..prepare.options import Preparation
from ..prepare.reshaping.planning import shaped
from ..prepare.reshaping.things import Thing, likely_things
from ..result import Result
from ..settings import Settings
from ..tables.limits import check_file_size
from ..tables.table import ReadOptions, Table
from .grouping import Grouping
from .names import Names
from .saved import Saved
from .sources import File, Source, table_of

CHOICES = frozenset({"method", "k", "metric"})
"""What the app may decide by itself, until the user does."""


@dataclass(eq=False)
class _Workings:
    """What has been worked out for one source."""

    source: Source
    pipeline: Pipeline | None = None
    current: Memo[Result] = field(default_factory=lambda: Memo(1))
    """Held so that trying other settings, as a sweep does, cannot push it out of the pipeline."""


@dataclass(frozen=True, eq=False)
class Project:
    """The table is read, and clustered, only when it is asked for."""

    source: Source
    settings: Settings = field(default_factory=Settings)
    chosen: frozenset[str] = frozenset()
    """Those of CHOICES that the user made. The others are defaults or suggestions."""
    names: Names = field(default_factory=Names)
    saved: Saved | None = None
    """The clusters that came in a project file."""
    order_only: str | None = None
    """A feature that is not measured for as long as it gives the method its order."""
    answered: Preparation | None = None
    """The measurements for which the method and k were last suggested."""
    _workings: _Workings = field(default=None, repr=False)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self._workings is None or self._workings.source is not self.source:
            object.__setattr__(self, "_workings", _Workings(self.source))

    @classmethod
    def from_file(cls, path: str | PathLike[str], settings: Settings | None = None, **options: Any) -> Self:
        """A project of a table's file. `options` are those of `read_table`."""
        file = File(Path(path).name, read_file(path), ReadOptions(**options))
        return cls(file, settings, CHOICES) if settings else cls(file)

    @property
    def pipeline(self) -> Pipeline:
        if self._workings.pipeline is None:
            self._workings.pipeline = Pipeline(table_of(self.source))
        return self._workings.pipeline

    @property
    def table(self) -> Table:
        return self.pipeline.table

    @property
    def shaped_table(self) -> Table:
        """The one whose rows are clustered: with one row for each customer, say."""
        return shaped(self.table, self.settings.preparation)

    @property
    def open_question(self) -> list[Thing]:
        """If only the user can say what a row should be, the likely answers. Ask before showing a result."""
        now = self.settings.preparation
        is_settled = now.per or now.swap or now.each_line or now.features or self.saved or self.names
        return [] if is_settled or not isinstance(self.source, File) else likely_things(self.table)

    @property
    def is_read(self) -> bool:
        return self._workings.pipeline is not None

    @property
    def has_work(self) -> bool:
        """Whether the user has chosen or named anything."""
        return bool(self.names or self.chosen or self.settings.preparation != Preparation())

    @property
    def awaits_answer(self) -> bool:
        """Whether k is still to be suggested for the user's table, as it is now prepared."""
        if not isinstance(self.source, File) or "k" in self.chosen or self.saved or self.open_question:
            return False
        is_open = self.settings.uses_k and not self.settings.chosen_method.follows_order
        return is_open and self.answered != self._measurements(self.settings)

    def with_answer(self, progress: Progress = silent) -> Self:
        """With the suggested k, and the suggested method unless the user chose one."""
        if self.names and any(self.result(progress).given_names):  # to name the clusters is to accept them
            return replace(self, answered=self._measurements(self.settings))
        method = self.settings.method if "method" in self.chosen else None
        found = self.suggesting(plan(self.pipeline, self.settings, method, None, progress).settings)
        return replace(found, answered=self._measurements(found.settings))

    def without_results(self) -> Self:
        """The same project, holding only its table in memory."""
        return replace(self, _workings=_Workings(self.source, Pipeline(self.table)))

    def result(self, progress: Progress = silent) -> Result:
        """The project's clusters, with their names."""

        def find() -> Result:
            if self.saved and self.saved.is_for(self.settings):
                return self.saved.result(self.pipeline, self.settings, progress)
            return self.pipeline.run(self.settings, progress)

        return self._with_names(self._workings.current.get((self.settings, self.saved), find))

    def preview(self, settings: Settings, progress: Progress = silent) -> Result:
        """A real run of any settings, with the names that fit it. The project stays as it is."""
        if settings == self.settings and not self.saved:
            return self.result(progress)
        return self._with_names(self.pipeline.run(settings, progress))

    def named(self, names: Sequence[str] | Mapping[int, str], of: Result | None = None) -> Self:
        """With names for the clusters of its result, or of another. Clusters count from 0."""
        of = of or self.result()
        given = dict(names) if isinstance(names, Mapping) else dict(enumerate(names))
        if not all(cluster in range(of.k) and isinstance(name, str) for cluster, name in given.items()):
            raise InputError(f"Give each name as text, to one of the {of.k} clusters.")
        return replace(self, names=self.names.given(Grouping.of(of, self.table), given))

    def choosing(self, settings: Settings, also: Iterable[str] = ()) -> Self:
        """With settings that the user chose. `also` names CHOICES that they made without changing them."""
        if self.answered and "k" not in self.chosen and settings.k != self.settings.k:
            settings = settings.with_options(any_order=False)  # it came with the suggested k
        return replace(self, chosen=self.chosen | self.choices_in(settings) | set(also)).suggesting(settings)

    def choices_in(self, settings: Settings) -> set[str]:
        """The CHOICES that these settings make otherwise."""
        return {name for name in CHOICES if getattr(settings, name) != getattr(self.settings, name)}

    def suggesting(self, settings: Settings) -> Self:
        """With other settings, which count as no choice of the user's."""
        settings = self.in_step(self._with_suited_metric(settings)).for_distances_alone()
        column = settings.preparation.order_by
        was_measured = column == self.order_only or self._is_feature(column, self.settings)
        is_order_only = (
            settings.chosen_method.follows_order and was_measured and not self._is_feature(column, settings)
        )
        return replace(self, settings=settings, order_only=column if is_order_only else None)

    def in_step(self, settings: Settings) -> Settings:
        """A change of its settings, less any height or radius that was chosen for other distances."""
        before = replace(self.settings, method=settings.method)
        if settings.options != before.options or settings == settings.without_scale_options():
            return settings
        if self._scale(settings) == self._scale(before):
            return settings
        if is_cut(before) and settings.k == before.k:
            with suppress(InputError):
                settings = replace(settings, k=self.pipeline.run(before).k)
        return settings.without_scale_options()

    def settings_for(self, method: str) -> Settings:
        """Its settings, with another method."""
        if method == self.settings.method:
            return self.settings
        return self._with_suited_metric(self.ordered_by(self.settings.preparation.order_by, method))

    def ordered_by(self, column: str | None, method: str) -> Settings:
        """A method that follows a column's order does not measure it too: that would even out the runs."""
        settings = replace(self.settings, method=method).with_preparation(order_by=column)
        before = features = settings.preparation.features_of(self.table)
        if self.order_only and self.order_only not in features:
            features = [name for name in self.shaped_table.frame if name in (*features, self.order_only)]
        if settings.chosen_method.follows_order:
            features = [name for name in features if name != column] or features
        if set(features) == set(before):
            return settings
        return settings.without_given_starts().with_preparation(features=tuple(features))

    def _with_suited_metric(self, settings: Settings) -> Settings:
        """Unless the user chose the distance, places are measured on the globe, and nothing else is."""
        if "metric" in self.chosen:
            settings = replace(settings, metric=as_metric(settings.metric).name)  # as if given by name
        elif settings.metric == Settings.metric or settings.chosen_metric.is_on_globe:
            settings = replace(settings, metric=Settings.metric)
        return settings.for_table(self.table)

    def _is_feature(self, column: str | None, settings: Settings) -> bool:
        return column is not None and column in settings.preparation.features_of(self.table)

    def _scale(self, settings: Settings) -> object:
        """All that the size of a distance depends on."""
        return settings.chosen_metric, self._measurements(settings)

    def _measurements(self, settings: Settings) -> Preparation:
        features = settings.preparation.features_of(self.table)
        return replace(
            settings.preparation, features=tuple(features), roles=(), known_groups=None, order_by=None
        )

    def _with_names(self, result: Result) -> Result:
        if not self.names:
            return result
        return result.named(
            result.remember(self.names, lambda: self.names.of(Grouping.of(result, self.table)))
        )


def is_cut(settings: Settings) -> bool:
    """Whether a height or the like decides the number of clusters in place of k."""
    return settings.chosen_method.takes_k and not settings.uses_k


def read_file(path: str | PathLike[str]) -> bytes:
    try:
        check_file_size(Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
