"""Flockview's methods as a scikit-learn estimator. Importing this file loads scikit-learn."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from .analysis.scores.silhouette import find_silhouette
from .arrays import Floats, Ints, as_rows
from .errors import InputError
from .findings.choose_k import recommend_k
from .methods.labelling import Labelled, Prototypes
from .methods.registry import METHODS
from .methods.sampling import run_at_any_size
from .metrics import MetricLike
from .metrics.transforms import undefined_rows
from .pipeline import Pipeline
from .prepare.options import Preparation
from .settings import Settings
from .tables.table import table_from_frame


def _gives_memberships(clusterer: "Clusterer") -> bool:
    method = METHODS.get(clusterer.method)
    return method is not None and method.has_memberships and method.own_labeller is not None


class Clusterer(ClusterMixin, BaseEstimator):
    """Clusters X as given, with no scaling, and labels new rows.

    With `k=None` the number of clusters is the one that `recommend_k` gives. `options` are the method's own
    settings, such as `{"linkage": "average"}`. After `fit` there are `labels_` (-1 for noise), `k_`,
    `settings_`, the method's own result `fit_`, and `cluster_centers_` if the method has centres.
    """

    def __init__(
        self,
        k: int | None = None,
        method: str = "kmeans",
        metric: MetricLike = "euclidean",
        seed: int = 0,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.k, self.method, self.metric, self.seed, self.options = k, method, metric, seed, options

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        least = 1 if self.k == 1 else 2
        rows = as_rows(validate_data(self, X, dtype=np.float64, ensure_min_samples=least))
        settings = self._settings_for(rows)
        method = settings.chosen_method
        options = settings.method_options | dict(self.options or {})
        job = method.job(rows, settings.chosen_metric, settings.k, settings.seed, **options)
        outcome = run_at_any_size(method, job)
        self.settings_, self.fit_, self.labels_ = settings.essential(), outcome.fit, outcome.labels
        self.k_ = int(outcome.labels.max()) + 1
        self._space = job.space
        self._labeller = outcome.fit.labeller or Prototypes(job.points.copy(), outcome.labels.copy())
        return self

    @property
    def cluster_centers_(self) -> Floats:
        if self.fit_.assigner is None:
            raise AttributeError(f"{self.settings_.chosen_method.label} has no centres.")
        return self._space.restore(self.fit_.assigner.points)

    def predict(self, X: ArrayLike) -> Ints:
        """By the method's own rule, or else as the nearest fitted row. -1 for a row past measuring."""
        rows = self._rows(X)
        found = self._label(rows)
        is_lost = undefined_rows(self._space.metric, rows) | ~np.isfinite(found.remoteness)
        return np.where(is_lost, -1, found.labels)

    @available_if(_gives_memberships)
    def predict_proba(self, X: ArrayLike) -> Floats | None:
        return self._label(self._rows(X)).memberships

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean silhouette of these rows under `predict`, which a grid search can compare across k.

        Noise counts 0, and so does everything if the rows fall in one cluster.
        """
        labels = self.predict(X)
        kept = labels >= 0
        present, labels = np.unique(labels[kept], return_inverse=True)
        if len(present) < 2:
            return 0.0
        points = np.ascontiguousarray(self._space.embed(self._rows(X)[kept]))
        return float(find_silhouette(self._space, points, labels).mean * kept.mean())

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return as_rows(validate_data(self, X, reset=False, dtype=np.float64))

    def _label(self, rows: Floats) -> Labelled:
        with np.errstate(all="ignore"):
            return self._labeller.label(self._space, rows, np.ascontiguousarray(self._space.embed(rows)))

    def _settings_for(self, rows: Floats) -> Settings:
        given: dict[str, Any] = {"metric": self.metric, "options": self.options or {}}
        as_given = Preparation(scaling="none", as_given=True)
        settings = Settings(
            self.method, 1 if self.k is None else self.k, seed=self.seed, preparation=as_given, **given
        )
        if not settings.chosen_method.labels_new_rows:
            raise InputError(f"{settings.chosen_method.label} cannot label new rows, so it is no Clusterer.")
        if not settings.chosen_metric.has_coordinates:
            raise InputError(
                "A distance matrix has no columns to measure new rows by. Choose another metric."
            )
        if self.k is not None or not settings.uses_k or len(rows) < 3 or (rows == rows[0]).all():
            return settings
        frame = pd.DataFrame(rows).add_prefix("x")
        table = table_from_frame(frame, roles=dict.fromkeys(frame, "feature"))
        return settings.with_k(recommend_k(Pipeline(table), settings).best.k)
