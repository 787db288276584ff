"""Latent classes: within a class, each category has its own shares, and each number its own average.

Columns are taken to be unrelated within a class, and a number has one spread in all of them. So a row's
log-odds are linear in X, whatever the columns' kinds.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..metrics import STRAIGHT_LINE, Metric, Space, as_metric
from .kmeans.fit import fit_kmeans
from .kmeans.search import QUICK
from .labelling import Labelled, Labeller, Stored
from .labels import order_by_size
from .method import Fit, Job, Method
from .options import SAMPLE
from .row_order import evenly

_MOST_ROWS, _MOST_CELLS = 20_000, 2_000_000
_STARTS, _MOST_ROUNDS = 4, 60
_SETTLED = 1e-4  # gain in log-likelihood per row
_LEAST_VARIANCE = 0.02  # of a column's own


@dataclass(frozen=True, eq=False)
class Classes(Labeller):
    name = "likeliest class"
    sentence = "Each row goes to the class in which its answers are likeliest."

    slopes: Floats
    offsets: Floats
    means: Floats

    def judge(self, X: Floats) -> tuple[float, Floats]:
        """The log-likelihood, less what all classes share, and each row's probabilities."""
        logs = self.slopes @ X.T + self.offsets[:, None]
        tops = logs.max(axis=0)
        odds = np.exp(logs - tops)
        totals = odds.sum(axis=0)
        return float((tops + np.log(totals)).sum()), (odds / totals).T

    def label(self, space: Space, X: Floats, points: Floats) -> Labelled:
        probabilities = self.judge(X)[1]
        labels = probabilities.argmax(axis=1)
        return Labelled(labels, np.linalg.norm(X - self.means[labels], axis=1), probabilities)

    def in_order(self, order: Ints) -> "Classes":
        return Classes(self.slopes[order], self.offsets[order], self.means[order])

    def entries(self) -> dict[str, Any]:
        return {"slopes": self.slopes, "offsets": self.offsets, "means": self.means}

    @classmethod
    def from_entries(cls, stored: Stored) -> Self:
        slopes, means = (stored.numbers(name, stored.k, stored.features) for name in ("slopes", "means"))
        return cls(slopes, stored.numbers("offsets", stored.k), means)


@dataclass(frozen=True, eq=False)
class LatentClassResult(Fit):
    memberships: Floats = field(kw_only=True, repr=False)
    bic: float
    """Lower is better. Of the rows that were fitted."""
    history: tuple[Classes, ...] = field(repr=False)
    settled: bool

    @property
    def labeller(self) -> Classes:
        return self.history[-1]

    def memberships_at(self, step: int, X: Floats) -> Floats:
        return self.history[step].judge(X)[1]


@dataclass(frozen=True, eq=False)
class Run:
    history: list[Classes]
    probabilities: Floats
    bic: float


class ClassModel:
    def __init__(self, job: Job, rows: Ints) -> None:
        self.X = X = job.X[rows]
        sources = np.arange(X.shape[1]) if job.sources is None else job.sources
        self._lows, self._ranges = X.min(axis=0), np.ptp(X, axis=0)
        is_category = np.zeros(X.shape[1], dtype=bool) if job.is_category is None else job.is_category
        self._is_number = ~is_category & (self._ranges > 0)
        self._is_level = is_category & (self._ranges > 0)
        self._ranges[self._ranges == 0] = 1.0
        members = (sources[:, None] == np.unique(sources[self._is_level])) & self._is_level[:, None]
        # A flag has no column for its "no", and a category may have none for one of its values.
        has_rest = (((X - self._lows) / self._ranges) @ members).min(axis=0) < 0.5
        self._with_rest = members[:, has_rest] * 1.0
        self._average, self._variances = X.mean(axis=0), X.var(axis=0)
        self._parameters = X.shape[1] + 1 - np.count_nonzero(~has_rest)

    def run(self, labels: Ints) -> Run:
        """Expectation and maximisation, from hard clusters."""
        probabilities, history, before = np.eye(labels.max() + 1)[labels], [], -np.inf
        for _ in range(_MOST_ROUNDS):
            classes, shared = self._fitted(probabilities)
            history.append(classes)
            likelihood, probabilities = classes.judge(self.X)
            likelihood += shared
            if likelihood - before < _SETTLED * len(self.X):
                break
            before = likelihood
        penalty = probabilities.shape[1] * self._parameters * np.log(len(self.X))
        return Run(history, probabilities, float(penalty - 2 * likelihood))

    def _fitted(self, probabilities: Floats) -> tuple[Classes, float]:
        count, sizes = len(self.X), probabilities.sum(axis=0)[:, None] + 1e-9
        sums = probabilities.T @ self.X
        means = sums / sizes
        # One average row is added to each class, so that no answer is impossible in any.
        shares = (((sums + self._average) / (sizes + 1) - self._lows) / self._ranges).clip(1e-12, 1 - 1e-12)
        noes = np.log((1 - shares @ self._with_rest).clip(1e-12))
        slopes = (np.log(shares) * self._is_level - noes @ self._with_rest.T) / self._ranges
        offsets = np.log(sizes[:, 0] / count) + noes.sum(axis=1) - slopes @ self._lows
        numbers = self._is_number
        average, total = self._average[numbers], self._variances[numbers]
        gaps = means[:, numbers] - average
        within = total * (1 + _LEAST_VARIANCE) - (sizes * gaps**2).sum(axis=0) / count
        slopes[:, numbers] = gaps / within
        offsets -= ((gaps / 2 + average) * gaps / within).sum(axis=1)
        shared = -count / 2 * (total / within + np.log(2 * np.pi * within)).sum()
        return Classes(slopes, offsets, means), float(shared)


def _fit(job: Job) -> LatentClassResult:
    rows = evenly(job.own_order, max(10 * job.k, min(_MOST_ROWS, _MOST_CELLS // job.X.shape[1])))
    model, runs = ClassModel(job, rows), []
    for start in range(_STARTS):
        job.progress(start / _STARTS, "Fitting latent classes")
        seed = _STARTS * job.seed + start
        runs.append(model.run(fit_kmeans(STRAIGHT_LINE, model.X, job.k, seed=seed, effort=QUICK).labels))
    whole = [run for run in runs if len(np.unique(run.probabilities.argmax(axis=1))) == job.k]
    if not whole:
        raise InputError(f"One of the {job.k} classes is the likeliest for no row. Choose a smaller k.")
    best = min(whole, key=lambda run: round(run.bic, 3))
    order = order_by_size(best.history[-1].judge(job.X)[1].argmax(axis=1), job.k)
    history = tuple(classes.in_order(order) for classes in best.history)
    memberships = np.ascontiguousarray(history[-1].judge(job.X)[1])
    notes = []
    if len(rows) < len(job.X):
        notes.append(f"The classes were fitted to {len(rows):,} rows, and every row joined its likeliest.")
    settled = len(history) < _MOST_ROUNDS
    labels = memberships.argmax(axis=1)
    return LatentClassResult(labels, best.bic, history, settled, memberships=memberships, notes=tuple(notes))


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if metric != as_metric("euclidean"):
        return "Latent classes model the columns themselves and use no distance. Choose the straight line."
    return None


LATENT_CLASSES = Method(
    "latent_classes",
    "Latent class model",
    _fit,
    (SAMPLE,),
    objection=_objection,
    uses_seed=True,
    has_memberships=True,
    own_labeller=Classes,
)
