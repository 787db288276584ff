"""Table + Settings -> the one Result that pages, report and command line share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar, cast

import numpy as np

from .analysis.between_columns import column_matrix
from .analysis.diameter import Diameters, find_diameters
from .analysis.projection import Axes, View, make_view
from .analysis.scatter import Scatter, scatter_traces
from .analysis.silhouette import Silhouette, find_silhouette
from .arrays import Floats, Ints, sample_rows
from .compute import Progress, part_of, silent
from .errors import InputError
from .methods.labels import members_of
from .methods.method import Centres, Job
from .methods.sampling import nearest_of
from .metrics import Space, as_metric, embed
from .metrics.space import check_magnitude
from .metrics.transforms import undefined_reason, undefined_rows
from .settings import Settings
from .tables.matrix import prepare_matrix
from .tables.prepared import Prepared
from .tables.preparing import prepare
from .tables.table import Table

T = TypeVar("T")

_CELLS_KEPT = 12_000_000  # per table, of prepared data and again of labels; the newest always stay


class Memo(Generic[T]):
    """Keeps the values used most recently."""

    def __init__(self, most: int) -> None:
        self.most, self._lock = most, threading.Lock()
        self._values: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self._values.get(key, self)
        found = compute() if value is self else cast(T, value)
        with self._lock:  # a run that is giving way, or a download, may be here at the same time
            self._values[key] = found
            self._values.move_to_end(key)
            while len(self._values) > self.most:
                self._values.popitem(last=False)
        return found


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table made ready for one metric. "Row" means a position in `prepared.X` from here on."""

    table: Table
    prepared: Prepared
    space: Space
    points: Floats
    _memo: Memo[Any] = field(default_factory=lambda: Memo(12), repr=False)
    groundwork: Memo[Any] = field(default_factory=lambda: Memo(12), repr=False)
    """Slow work that fits share, such as trees. It is kept apart, so that browsing cannot push it out."""

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._memo.get(key, compute)

    def subset(self, rows: Ints) -> "Dataset":
        """Only these rows, given in order. Scaling and metric stay as fitted to the whole."""
        others = np.ones(len(self.points), dtype=bool)
        others[rows] = False
        prepared = self.prepared.without(others, "it is outside the sample")
        return Dataset(self.table, prepared, self.space, self.points[rows])

    def view(self, axes: Axes = None) -> View:
        return self.remember(("view", axes), lambda: make_view(self.prepared, self.space, self.points, axes))


@dataclass(frozen=True, eq=False)
class Result:
    dataset: Dataset
    settings: Settings
    fit: Any
    """The method's own frozen result. Its rows are those of `fitted`."""
    given_names: tuple[str, ...] = ()
    sample: "Sample | None" = None
    """Set if the method saw only some rows, and the others were assigned."""
    _memo: Memo[Any] = field(default_factory=lambda: Memo(40), repr=False)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work something out once for this result. If it shows `names`, put them in the key."""
        return self._memo.get(key, compute)

    def named(self, names: tuple[str, ...]) -> "Result":
        """The same result, sharing all that it has worked out. An empty name leaves the number."""
        return replace(self, given_names=names)

    @property
    def prepared(self) -> Prepared:
        return self.dataset.prepared

    @property
    def labels(self) -> Ints:
        return self.sample.labels if self.sample else self.fit.labels

    @property
    def fitted(self) -> "Result":
        """The result for the rows that the method saw. Draw the method at work from this one."""
        return self.sample.result.named(self.given_names) if self.sample else self

    @property
    def sample_note(self) -> str:
        """Empty if the method saw every row."""
        if self.sample is None:
            return ""
        rule = "its nearest centre" if self.assigner else "the cluster of its nearest sampled row"
        return f"A random {len(self.sample.rows):,} rows were clustered; each other row joined {rule}."

    @property
    def k(self) -> int:
        """The clusters found, which for some methods is not `settings.k`."""
        return self.remember("k", lambda: int(self.labels.max()) + 1)

    @property
    def names(self) -> tuple[str, ...]:
        """ "Cluster 2", or "2 · Big spenders" once named: the number always shows."""
        given = self.given_names + ("",) * self.k
        return tuple(f"{c + 1} · {given[c]}" if given[c] else f"Cluster {c + 1}" for c in range(self.k))

    @property
    def members(self) -> list[Ints]:
        return self.remember("members", lambda: members_of(self.labels, self.k))

    @property
    def sizes(self) -> Ints:
        return self.remember("sizes", lambda: np.bincount(self.labels + 1, minlength=self.k + 1)[1:])

    @property
    def assigner(self) -> Centres | None:
        """The centres, if every row belongs to its nearest one."""
        return getattr(self.fit, "assigner", None)

    @property
    def scatter(self) -> Scatter:
        """In scaled units."""
        return self.remember("scatter", lambda: scatter_traces(self.prepared.X, self.labels, self.k))

    def diameters(self, progress: Progress = silent) -> Diameters:
        data = self.dataset
        return self.remember(
            "diameters", lambda: find_diameters(data.space, data.points, self.labels, self.k, progress)
        )

    def silhouette(self, progress: Progress = silent) -> Silhouette:
        """Show its `.text`, with its `.note` beside it."""
        data = self.dataset
        return self.remember(
            "silhouette", lambda: find_silhouette(data.space, data.points, self.labels, progress)
        )

    @property
    def summary(self) -> str:
        """What made this result, in a line. It holds the user's file name."""
        things = "columns" if self.settings.cluster_columns else "rows"
        return (
            f"{self.settings.chosen_method.label}, {self.k} cluster{'s' * (self.k != 1)} · "
            f"{self.dataset.table.name}, {len(self.labels):,} {things} · {self.dataset.space.metric.title} · "
            f"Scaling: {self.prepared.scaling_label}"
        ) + (f" · {self.sample_note}" if self.sample else "")


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Ints
    result: Result
    """Of those rows alone."""
    labels: Ints
    """Of every row, in the sample's numbering."""


class Pipeline:
    """Runs settings on one table, and keeps recent work within a bounded amount of memory."""

    def __init__(self, table: Table) -> None:
        self.table = table
        room = int(np.clip(_CELLS_KEPT // max(1, table.frame.size), 1, 12))
        self._prepared, self._datasets = Memo[Prepared](room), Memo[Dataset](room)
        self._results = Memo[Result](2 * room + 1)

    def prepared(self, settings: Settings) -> Prepared:
        """The table's rows, even where its columns are to be clustered."""
        if self.table.is_matrix:
            return self._prepared.get("matrix", lambda: prepare_matrix(self.table))
        key = (settings.preparation, settings.chosen_metric.auto_scaling)
        return self._prepared.get(key, lambda: prepare(self.table, *key))

    def dataset(self, settings: Settings) -> Dataset:
        settings = settings.for_table(self.table)
        metric = settings.chosen_metric

        def build() -> Dataset:
            prepared = self.prepared(settings)
            if settings.cluster_columns:
                prepared = column_matrix(prepared, as_metric(settings.column_metric))
            levels = [feature.column for feature in prepared.recipe.features if feature.kind == "level"]
            if levels and not metric.takes_categories:
                raise InputError(
                    f"{metric.label} makes no sense for a category such as “{levels[0]}”. Choose the "
                    "straight line or city blocks, or stop using that column as a feature."
                )
            check_magnitude(prepared.X, 2)  # every result reports scatter, whatever its metric
            undefined = undefined_rows(metric, prepared.X)
            if prepared.X.shape[1] >= metric.least_features and undefined.any():
                if undefined.all():
                    raise InputError(
                        f"No row can be used: {undefined_reason(metric)}. Choose another distance."
                    )
                prepared = prepared.without(undefined, undefined_reason(metric))
            return Dataset(prepared.table, prepared, *embed(prepared.X, metric))

        return self._datasets.get((settings.preparation, metric), build)

    def run(self, settings: Settings, progress: Progress = silent) -> Result:
        settings = settings.for_table(self.table).essential()
        return self._results.get(settings, lambda: self._fit(settings, progress))

    def _fit(self, settings: Settings, progress: Progress) -> Result:
        method, options = settings.chosen_method, settings.method_options
        if reason := method.objection(settings.chosen_metric, options):
            raise InputError(reason)
        data = self.dataset(settings)
        count = method.rows_to_fit(len(data.points), data.space.metric, options)
        if count < len(data.points):
            return self._fit_sample(data, count, settings, progress)
        return fit_dataset(data, settings, progress)

    def _fit_sample(self, data: Dataset, count: int, settings: Settings, progress: Progress) -> Result:
        rows, key = sample_rows(len(data.points), count, settings.seed), (count, settings.seed)
        drawn = data.groundwork.get(("sample", key), lambda: data.subset(rows))
        inner = fit_dataset(drawn, settings, part_of(progress, 0, 0.5))
        if centres := inner.assigner:
            labels = data.space.nearest(data.points, centres.points, centres.tie_order).labels
        else:
            search = (data.space, data.points, inner.dataset.points, part_of(progress, 0.5, 1))
            labels = inner.labels[data.groundwork.get(("nearest sampled", key), lambda: nearest_of(*search))]
        labels[rows] = inner.labels
        return Result(data, settings, inner.fit, sample=Sample(rows, inner, labels))


def fit_dataset(data: Dataset, settings: Settings, progress: Progress = silent) -> Result:
    """The method on every row, with no checks and no cache. To cluster a table, use a Pipeline."""
    method, options, prepared = settings.chosen_method, settings.method_options, data.prepared
    job = Job(
        X=prepared.X,
        space=data.space,
        points=data.points,
        k=settings.k,
        seed=settings.seed,
        options=options,
        order=prepared.order,
        table_rows=prepared.rows,
        progress=progress,
        to_scaled=prepared.recipe.to_scaled,
        from_similarities=data.table.found.matrix in ("similarity", "unsigned"),
        remember=data.groundwork.get,
    )
    return Result(data, settings, method.fit(job))


def run(table: Table, settings: Settings | None = None, progress: Progress = silent) -> Result:
    """Prepare the table and cluster it, exactly as the app does."""
    return Pipeline(table).run(settings or Settings(), progress)
