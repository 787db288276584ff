"""A table made ready for a metric, and a clustering of it. Both keep what is worked out from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from .analysis.geometry.averages import observed_averages
from .analysis.geometry.diameter import Diameters, find_diameters
from .analysis.geometry.scatter import Scatter, scatter_traces
from .analysis.projection import MOST_DRAWN, Axes, View, ViewKind, make_view, suited_view
from .analysis.scores.silhouette import Silhouette, find_silhouette
from .arrays import Floats, Ints, frozen, read_only, sample_rows
from .compute import Progress, silent
from .memo import Memo
from .methods.labelling import Centres
from .methods.labels import cluster_means, members_of
from .methods.method import Fit
from .metrics import Space
from .prepare.data_matrix import Prepared
from .prepare.reasons import Reason
from .settings import Settings
from .tables.table import Table
from .words import plural

T = TypeVar("T")
F_co = TypeVar("F_co", bound=Fit, covariant=True)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table made ready for one metric. "Row" means a position in `prepared.X` from here on."""

    table: Table
    prepared: Prepared
    space: Space
    points: Floats
    _memo: Memo[Any] = field(default_factory=lambda: Memo(12), repr=False)
    _views: Memo[View] = field(default_factory=lambda: Memo(6), repr=False)
    groundwork: Memo[Any] = field(default_factory=lambda: Memo(12), repr=False)
    """Slow work that fits share, such as trees. It is kept apart, so that browsing cannot push it out."""

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._memo.get(key, compute)

    @property
    def units(self) -> str:
        """What distances are in."""
        return self.space.metric.unit or self.prepared.units

    def subset(self, rows: Ints) -> "Dataset":
        """Only these rows, given in order. Scaling and metric stay as fitted to the whole."""
        others = np.ones(len(self.points), dtype=bool)
        others[rows] = False
        prepared = self.prepared.without(others, Reason.OUTSIDE_SAMPLE)
        return Dataset(self.table, prepared, self.space, self.points[rows])

    @cached_property
    def drawn(self) -> Ints:
        """The rows that pictures show: all of them, or a sample."""
        return sample_rows(len(self.points), MOST_DRAWN)

    @cached_property
    def suited_view(self) -> ViewKind | None:
        return suited_view(self.prepared, self.space, self.points, self.drawn)

    def view(self, axes: Axes = None, progress: Progress = silent) -> View:
        axes = axes or self.suited_view
        return self._views.get(
            axes, lambda: make_view(self.prepared, self.space, self.points, self.drawn, axes, progress)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Result(Generic[F_co]):
    """Code for one method names its fit, as in `Result[KMeansResult]`."""

    dataset: Dataset
    settings: Settings
    fit: F_co
    """The method's own frozen result. Its rows are those of `fitted`."""
    given_names: tuple[str, ...] = ()
    sample: "Sample | None" = None
    """Set if the method saw only some rows, and the others were assigned."""
    _memo: Memo[Any] = field(default_factory=lambda: Memo(40), repr=False)
    as_html: ClassVar[Callable[["Result"], str]]
    """Figures are built on results, so the package's front door hands this in."""

    def __post_init__(self) -> None:
        """Results are cached and shared, so a write to one would reach others."""
        self.fit.freeze()
        frozen(self.prepared, "rows")
        if self.sample:
            frozen(self.sample)

    def __repr__(self) -> str:
        return f"<Result: {self.summary}>"

    def _repr_html_(self) -> str:
        return Result.as_html(self)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work something out once for this result. If it shows `names`, put them in the key."""
        return self._memo.get(key, compute)

    def named(self, names: tuple[str, ...]) -> Self:
        """The same result, sharing all that it has worked out. An empty name leaves the number."""
        return replace(self, given_names=names)

    @property
    def prepared(self) -> Prepared:
        return self.dataset.prepared

    @property
    def labels(self) -> Ints:
        return self.sample.labels if self.sample else self.fit.labels

    @property
    def fitted(self) -> "Result[F_co]":
        """The result for the rows that the method saw. Draw the method at work from this one."""
        return self.sample.result.named(self.given_names) if self.sample else self

    @property
    def sample_note(self) -> str:
        """Empty if the method saw every row."""
        return self.sample.note if self.sample else ""

    @property
    def k(self) -> int:
        """The clusters found, which for some methods is not `settings.k`."""
        return self.remember("k", lambda: int(self.labels.max()) + 1)

    @property
    def names(self) -> tuple[str, ...]:
        """ "Cluster 2", or "2 · Big spenders" once named: the number always shows."""
        return tuple(
            f"{c + 1} · {name}" if name else f"Cluster {c + 1}" for c, name in enumerate(self.own_names)
        )

    @property
    def own_names(self) -> tuple[str, ...]:
        """For each cluster, the name that it was given, or ""."""
        return (*self.given_names, *[""] * self.k)[: self.k]

    @property
    def members(self) -> list[Ints]:
        return list(self.remember("members", lambda: [*map(read_only, members_of(self.labels, self.k))]))

    @property
    def sizes(self) -> Ints:
        return self.remember(
            "sizes", lambda: read_only(np.bincount(self.labels + 1, minlength=self.k + 1)[1:])
        )

    @property
    def assigner(self) -> Centres | None:
        """The centres, if every row belongs to its nearest one."""
        return self.fit.assigner

    @property
    def memberships(self) -> Floats | None:
        """Rows x clusters, if the method gave them for every row."""
        return None if self.sample else self.fit.memberships

    @property
    def scatter(self) -> Scatter:
        """In scaled units; on the globe, in km."""
        rows = self.dataset.space.positions(self.prepared.X, self.dataset.points)
        return self.remember("scatter", lambda: frozen(scatter_traces(rows, self.labels, self.k)))

    def diameters(self, progress: Progress = silent) -> Diameters:
        data = self.dataset
        return self.remember(
            "diameters",
            lambda: frozen(find_diameters(data.space, data.points, self.labels, self.k, progress)),
        )

    def silhouette(self, progress: Progress = silent) -> Silhouette:
        """Show its `.text`, with its `.note` beside it."""
        data = self.dataset
        return self.remember(
            "silhouette", lambda: frozen(find_silhouette(data.space, data.points, self.labels, progress))
        )

    @property
    def averages(self) -> Floats:
        """k x features, in the table's own units. Blanks are left out."""
        space, points = self.dataset.space, self.dataset.points
        if space.metric.is_on_globe:  # halfway from 179° to −179° is not 0°
            return self.remember(
                "averages", lambda: read_only(space.restore(cluster_means(points, self.labels, self.k)))
            )
        return self.remember(
            "averages", lambda: read_only(observed_averages(self.prepared.observed, self.labels, self.k))
        )

    @property
    def summary(self) -> str:
        """What made this result, in a line. It holds the user's file name."""
        return (
            f"{self.settings.chosen_method.label}, {plural(self.k, 'cluster')} · "
            f"{self.dataset.table.name}, {plural(len(self.labels), self.settings.thing)} · "
            f"{self.dataset.space.metric.title} · Scaling: {self.prepared.scaling_label}"
        ) + (f" · {self.sample_note}" if self.sample else "")


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Ints
    result: Result
    """Of those rows alone."""
    labels: Ints
    """Of every row, in the sample's numbering."""
    note: str
