"""Quick fits of each method to the rows that borders are judged on. Each is made once for a dataset."""

import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...analysis.projection.mds import fit_map
from ...analysis.scores.agreement import adjusted_rand, cross_table
from ...analysis.scores.indices import calinski_harabasz
from ...arrays import Floats, Ints, row_keys
from ...errors import InputError
from ...methods.borders.evidence import RULES, Borders, judge_borders
from ...methods.borders.neighbourhood import (
    MOST_COORDINATES,
    Neighbourhood,
    neighbourhood,
    neighbourhood_of,
    rows_to_judge,
)
from ...methods.graph.fit import graph_labels, joins_of
from ...methods.kmeans.fit import fit_kmeans
from ...methods.kmeans.search import QUICK
from ...methods.latent_classes import ClassModel
from ...methods.method import Job
from ...methods.mixture.fit import slanted_starts
from ...methods.mixture.gaussians import GaussianModel, Gaussians, least_widths
from ...methods.options import ANY_ORDER
from ...methods.registry import METHODS
from ...methods.sampling import run_at_any_size
from ...pipeline import job_for
from ...result import Dataset
from ...settings import Settings

ALIKE = 0.8
"""Two readings that agree this well, by the adjusted Rand index, tell the same story."""
_NESTED = 0.93
_FEW_ROWS, _MIXTURE_ROWS, _MOST_SLANTED = 1_000, 2_000, 40
_MOST_STRIPES = 12
_FAINT = 0.03
_FIRST_ROUNDS, _LATER_ROUNDS = 5, 30
_SETTLED = 3e-4  # gain in log-likelihood per row


@dataclass(frozen=True, eq=False)
class Trial:
    method: str
    k: int
    options: tuple[tuple[str, str], ...]
    labels: Ints
    """Of the neighbourhood's rows."""
    borders: Borders
    compactness: float
    """Calinski and Harabasz's index."""
    icl: float = np.inf
    """For a model: its BIC, plus twice the entropy of its memberships. Lower is better."""
    is_rough: bool = False
    """The method itself searches harder, and may find other clusters."""

    @property
    def score(self) -> float:
        return self.borders.score

    @property
    def is_backed(self) -> bool:
        return self.borders.handicap < 0

    def nests_in(self, coarser: "Trial") -> bool:
        """Whether each of its clusters lies within one of the other's."""
        table = cross_table(self.labels, coarser.labels)
        return bool(np.sum(table.max(axis=1, initial=0)) >= _NESTED * table.sum())

    def backed(self) -> "Trial":
        return replace(self, borders=replace(self.borders, handicap=-RULES.backing))

    def like(self, other: "Trial") -> "Trial":
        """With the other's backing, if it has that and much the same clusters."""
        is_due = other.is_backed and not self.borders.handicap and self.k == other.k
        return self.backed() if is_due and adjusted_rand(self.labels, other.labels) >= ALIKE else self

    def applied_to(self, settings: Settings) -> Settings:
        """The settings that give this reading, whatever the order of the rows."""
        chosen = replace(settings.with_k(self.k), method=self.method).with_options(**dict(self.options))
        return chosen.with_options(any_order=True) if ANY_ORDER in chosen.chosen_method.options else chosen


def trials_of(data: Dataset) -> "Trials":
    return data.groundwork.get("trials", lambda: Trials(data))


class Trials:
    """It ignores the user's seed, so that a table has one answer. A trial is None if the method refuses."""

    def __init__(self, data: Dataset) -> None:
        shared = weakref.proxy(data.groundwork)  # which holds this, and a cycle would hold the table
        self._job = replace(job_for(data, Settings()), remember=lambda key, compute: shared.get(key, compute))
        self.metric, self.near = data.space.metric, _neighbourhood(self._job)
        rows = self.near.rows
        X = data.prepared.X[rows]
        points = X if data.points is data.prepared.X else data.points[rows]
        self.sample = replace(
            self._job, X=X, points=points, order=None, table_rows=None, remember=Job.remember
        )
        self.distinct = len(np.unique(row_keys(points)))
        self._made: dict[Hashable, Trial | None] = {}

    @cached_property
    def share_of_categories(self) -> float:
        sources, is_category = self._job.sources, self._job.is_category
        if sources is None or is_category is None:
            return 0.0
        return len(np.unique(sources[is_category])) / len(np.unique(sources))

    def judged(
        self, method: str, labels: Ints, options: tuple[tuple[str, str], ...] = (), is_rough: bool = False
    ) -> Trial:
        """Any clusters of the neighbourhood's rows."""
        borders = judge_borders(
            self.near, labels, RULES.graph_handicap if method == "graph" else 0.0, is_rough
        )
        k = int(labels.max()) + 1
        compactness = calinski_harabasz(self.near.points, labels, k) if k > 1 else np.nan
        return Trial(method, k, options, labels, borders, compactness, is_rough=is_rough)

    def kmeans(self, k: int) -> Trial | None:
        def make() -> Trial:
            labels = fit_kmeans(self.sample.space, self.sample.points, k, effort=QUICK).labels
            return self.judged("kmeans", labels, is_rough=True)

        return self._once(("kmeans", k), k, make)

    def kmedoids(self, k: int) -> Trial | None:
        def make() -> Trial:
            labels = self._run(self._job, "kmedoids", k, ())
            return self.judged("kmedoids", labels[self.near.rows])

        return self._once(("kmedoids", k), k, make)

    def graph(self, cut: str, k: int) -> Trial | None:
        def make() -> Trial:
            return self.judged("graph", graph_labels(self._job, cut, k), (("cut", cut),))

        return self._once(("graph", cut, k), k, make)

    def promising_cuts(self, cut: str) -> Iterator[int]:
        """The k at which the weakest border left is clearly stronger than all that were removed."""
        evidence, strongest = joins_of(self._job, cut).evidence, RULES.doubtful
        for place, strength in enumerate(evidence.tolist()):
            if strength > strongest + 0.4:
                strongest = strength
                yield len(evidence) - place + 1

    def latent_classes(self, k: int) -> Trial | None:
        def make() -> Trial:
            run = self._class_model.run(self._start(k))
            return self._of_model("latent_classes", (), run.probabilities, run.bic)

        return self._once(("latent_classes", k), k, make)

    def mixture(self, k: int) -> Trial | None:
        return self._once(("mixture", k), k, lambda: self._mixture(k))

    def in_full(self, trial: Trial) -> Trial | None:
        """What the method itself finds with the trial's settings."""

        def make() -> Trial:
            labels = self._run(self.sample, trial.method, trial.k, trial.options)
            return replace(self.judged(trial.method, labels, trial.options), icl=trial.icl)

        full = self._once(("in full", trial.method, trial.k), trial.k, make) if trial.is_rough else trial
        return full and full.like(trial)

    def correct(self, trial: Trial, labels: Ints) -> None:
        """Keep what the trial's settings gave on the whole table, in place of the sample's fit."""
        found = replace(self.judged(trial.method, labels[self.near.rows], trial.options), icl=trial.icl)
        self._made["in full", trial.method, trial.k] = found if found.borders.shares.all() else None

    def _once(self, key: Hashable, k: int, make: Callable[[], Trial]) -> Trial | None:
        if key not in self._made:
            made = None
            with suppress(InputError):
                made = make() if k <= self.distinct else None
            self._made[key] = made if made and made.k == k and made.borders.shares.all() else None
        return self._made[key]

    def _run(self, job: Job, name: str, k: int, options: tuple[tuple[str, str], ...]) -> Ints:
        all_options = Settings(name, options=options).method_options
        return run_at_any_size(METHODS[name], replace(job, k=k, options=all_options)).labels

    def _start(self, k: int) -> Ints:
        if k == 1:
            return np.zeros(len(self.near.rows), dtype=np.int64)
        if found := self.kmeans(k):
            return found.labels
        raise InputError(f"There are not {k} different rows.")

    def _of_model(
        self, method: str, options: tuple[tuple[str, str], ...], probabilities: Floats, bic: float
    ) -> Trial:
        entropy = -float((probabilities * np.log(probabilities.clip(1e-300))).sum())
        trial = self.judged(method, probabilities.argmax(axis=1), options)
        return replace(trial, icl=bic + 2 * entropy, is_rough=True)

    @cached_property
    def _class_model(self) -> ClassModel:
        return ClassModel(self._job, self.near.rows)

    @cached_property
    def _widths(self) -> Floats:
        return least_widths(self.sample.X)

    def _mixture(self, k: int) -> Trial:
        """Each shape gets a few rounds from its best start, and the best shape runs on."""
        X, (count, features) = self.sample.X, self.sample.X.shape
        few = np.ascontiguousarray(X[:: 1 + count // max(_MIXTURE_ROWS + 1, 200 * k)])
        shapes, starts = ["diag"], [(X, self._start(k))]
        if 1 < features <= _MOST_SLANTED and count > 2 * (features + k):
            shapes += ["tied", "full"] if count >= 2 * k * (features + 2) else ["tied"]
        if len(shapes) > 1 and k <= _MOST_STRIPES:
            starts += [(few, labels) for labels in slanted_starts(few, k, 0)]

        def improved(model: GaussianModel, gaussians: Gaussians, rounds: int) -> tuple[float, Gaussians]:
            before = -np.inf
            for _ in range(rounds):
                likelihood, gaussians = model.improve(gaussians, few)
                if likelihood - before < _SETTLED * len(few):
                    break
                before = likelihood
            return model.bic(likelihood * count / len(few), count, k), gaussians

        runs, first_rounds = [], _FIRST_ROUNDS * (1 if count > _FEW_ROWS else 4)
        for model in (GaussianModel(shape, self._widths) for shape in shapes):
            begun = (improved(model, model.start(*start, k), 1) for start in starts)
            runs.append((*improved(model, min(begun, key=lambda run: run[0])[1], first_rounds), model))
        _, gaussians, model = min(runs, key=lambda run: run[0])
        likelihood, probabilities = model.judge(improved(model, gaussians, _LATER_ROUNDS)[1], X)
        bic = model.bic(likelihood, count, k)
        return self._of_model("mixture", (("shape", model.shape),), probabilities, bic)


def _neighbourhood(job: Job) -> Neighbourhood:
    metric = job.space.metric
    if metric.has_coordinates and not metric.form.is_relative:
        return neighbourhood_of(job)
    rows = rows_to_judge(job)  # the columns say little about these distances, so find coordinates that do
    flat = fit_map(job.space, job.points[rows], MOST_COORDINATES)
    # The faint directions of a distance that is not straight are bends, and would show false valleys.
    count = max(1, np.count_nonzero(flat.shares > _FAINT * flat.shares[0]))
    return neighbourhood(rows, flat.place(job.points[rows])[:, :count])
