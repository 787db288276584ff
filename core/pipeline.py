"""Table + Settings -> the one Result that pages, report and command line share."""

from weakref import WeakValueDictionary

import numpy as np

from .analysis.distances.between_columns import column_matrix
from .arrays import sample_rows
from .compute import Progress, part_of, silent
from .errors import InputError
from .memo import Memo
from .methods.method import Job
from .methods.sampling import nearest_of
from .metrics import as_metric, embed
from .metrics.space import check_magnitude
from .metrics.transforms import undefined_reason, undefined_rows
from .prepare.data_matrix import Prepared
from .prepare.distance_matrix import prepare_matrix
from .prepare.fitting import prepare
from .result import Dataset, Result, Sample
from .settings import Settings
from .tables.table import Table

_CELLS_KEPT = 12_000_000  # per table, of prepared data and again of labels; the newest always stay


class Pipeline:
    """Runs settings on one table, and keeps recent work within a bounded amount of memory."""

    def __init__(self, table: Table) -> None:
        self.table = table
        room = int(np.clip(_CELLS_KEPT // max(1, table.frame.size), 1, 12))
        self._prepared, self._datasets = Memo[Prepared](room), Memo[Dataset](room)
        self._results = Memo[Result](2 * room + 1)
        self._held_elsewhere = WeakValueDictionary[Settings, Result]()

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
        """Recent results are not fitted again, nor are any that the caller still holds."""
        settings = settings.for_table(self.table).essential()
        found = self._results.get(
            settings, lambda: self._held_elsewhere.get(settings) or self._fit(settings, progress)
        )
        self._held_elsewhere[settings] = found
        return found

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
    fit = method.fit(job)
    if fit.labels.max() < 0:
        raise InputError(f"{method.label} finds no cluster: every row is noise. Loosen its settings.")
    return Result(data, settings, fit)


def run(table: Table, settings: Settings | None = None, progress: Progress = silent) -> Result:
    """Prepare the table and cluster it, exactly as the app does."""
    return Pipeline(table).run(settings or Settings(), progress)
