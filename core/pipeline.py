"""Table + Settings -> the one Result that pages, report and command line share."""

from weakref import WeakValueDictionary

import numpy as np

from .analysis.distances.between_columns import column_matrix
from .compute import Progress, silent
from .memo import Memo
from .methods.method import Job
from .methods.sampling import run_at_any_size
from .metrics import as_metric
from .metrics.prepared import embed_prepared, measurable
from .metrics.space import check_magnitude
from .prepare.data_matrix import Prepared
from .prepare.distance_matrix import prepare_matrix
from .prepare.fitting import prepare
from .prepare.steps import StepKind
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
        metric, preparation = settings.chosen_metric, settings.preparation
        if settings.cluster_columns:  # a column that is unlike the others is then a finding
            preparation = preparation.undoing(StepKind.UNRELATED)
        key = (preparation, metric.auto_scaling, metric.takes_categories)
        return self._prepared.get(key, lambda: prepare(self.table, *key))

    def dataset(self, settings: Settings) -> Dataset:
        settings = settings.for_table(self.table)
        metric = settings.chosen_metric

        def build() -> Dataset:
            prepared = self.prepared(settings)
            if settings.cluster_columns:
                prepared = column_matrix(prepared, as_metric(settings.column_metric))
            prepared = measurable(prepared, metric).measured(metric.is_on_globe, metric.skips_blanks)
            check_magnitude(prepared.X, 2)  # every result reports scatter, whatever its metric
            return Dataset(prepared.table, prepared, *embed_prepared(prepared, metric))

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
        settings.chosen_method.require_suited(settings.chosen_metric, settings.method_options)
        data = self.dataset(settings)
        outcome = run_at_any_size(settings.chosen_method, job_for(data, settings, progress))
        if (rows := outcome.rows) is None:
            return Result(data, settings, outcome.fit)
        drawn = data.groundwork.get(("sampled dataset", rows.tobytes()), lambda: data.subset(rows))
        sample = Sample(rows, Result(drawn, settings, outcome.fit), outcome.labels, outcome.note)
        return Result(data, settings, outcome.fit, sample=sample)


def fit_dataset(data: Dataset, settings: Settings, progress: Progress = silent) -> Result:
    """The method on every row, with no cache. To cluster a table, use a Pipeline."""
    return Result(data, settings, settings.chosen_method.run(job_for(data, settings, progress)))


def job_for(data: Dataset, settings: Settings, progress: Progress = silent) -> Job:
    prepared, features = data.prepared, data.prepared.recipe.features
    is_table = len(features) == prepared.X.shape[1]
    return Job(
        X=prepared.X,
        space=data.space,
        points=data.points,
        k=settings.k,
        seed=settings.seed,
        options=settings.method_options,
        order=prepared.order,
        table_rows=prepared.rows,
        progress=progress,
        to_scaled=prepared.recipe.to_scaled,
        from_similarities=data.table.found.matrix in ("similarity", "unsigned"),
        sources=np.unique([each.source for each in features], return_inverse=True)[1] if is_table else None,
        is_category=np.array([each.kind in ("level", "flag") for each in features]) if is_table else None,
        remember=data.groundwork.get,
    )


def run(table: Table, settings: Settings | None = None, progress: Progress = silent) -> Result:
    """Prepare the table and cluster it, exactly as the app does."""
    return Pipeline(table).run(settings or Settings(), progress)
