"""Gaussian mixtures: the starts, the choice of shape, and the run to rest."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints, as_rows, sample_rows
from ...compute import Progress, part_of, silent
from ...errors import InputError
from ...metrics import Metric, Space, embed
from ..kmeans.fit import fit_kmeans
from ..kmeans.search import QUICK
from ..labels import order_by_size, renumber
from ..method import Fit, Job, Method
from ..options import ANY_ORDER, SAMPLE, Option
from .gaussians import GaussianModel, Gaussians, LikeliestGaussian, least_widths

SHAPES = {
    "full": "Each its own shape",
    "tied": "All the same shape",
    "diag": "Upright (columns unrelated)",
}
MOST_ROWS = 1_000_000
MOST_SLANTED_FEATURES = 100
_MOST_ROUNDS = 300
_SETTLED, _ROUGHLY_SETTLED = 1e-4, 1e-3  # gains in log-likelihood per row
_SLOW_ROUND = 5e8  # rows x parameters, past which the last slow drift is not waited for
_ROUNDS_A_TURN, _MOST_TRIAL_TURNS = 12, 8
_FEW_FEATURES = 12
_SEARCH_ROWS, _MOST_VIEWED_ROWS = 2_000, 100_000


@dataclass(frozen=True, eq=False)
class MixtureResult(Fit):
    """A row's label is its likeliest cluster, and its memberships are probabilities."""

    memberships: Floats = field(kw_only=True, repr=False)
    shape: str
    log_likelihood: float
    bic: float
    """Lower is better."""
    history: tuple[Gaussians, ...] = field(repr=False)
    """The winning run, in the final numbering. The last is the fitted mixture."""
    settled: bool
    _model: GaussianModel = field(repr=False)

    @property
    def centers(self) -> Floats:
        return self.history[-1].means

    @property
    def labeller(self) -> LikeliestGaussian:
        return LikeliestGaussian(self._model, self.history[-1])

    def memberships_at(self, step: int, X: Floats) -> Floats:
        """The probabilities that the mixture gave these rows at one step of its history."""
        return self._model.judge(self.history[step], as_rows(X))[1]


def gaussian_mixture(
    X: ArrayLike, k: int, shape: str = "auto", seed: int = 0, *, progress: Progress = silent
) -> MixtureResult:
    """`shape` is "full", "tied" or "diag", as in scikit-learn, or "auto" for the one with the lowest BIC."""
    return MIXTURE.run(MIXTURE.job(X, "euclidean", k, seed, progress, shape=shape))


def _fit(job: Job) -> MixtureResult:
    """The metric's points serve the k-means starts. The mixture itself learns its own distances."""
    X, k, shape, progress = job.X, job.k, job.options["shape"], job.progress
    if len(X) < 2:
        raise InputError("A Gaussian mixture needs at least two rows, to see how they spread.")
    if shape in ("full", "tied") and X.shape[1] > MOST_SLANTED_FEATURES:
        raise InputError(
            f"That shape takes at most {MOST_SLANTED_FEATURES} columns, and there are {X.shape[1]:,}. "
            "Choose the upright shape, or fewer columns."
        )
    model, start = _best_start(X, job.space, job.points, k, shape, job.seed, part_of(progress, 0, 0.4))
    run = _Run(model, start, X)
    while not run.settled and len(run.history) <= _MOST_ROUNDS:
        progress(0.4 + 0.6 * len(run.history) / (len(run.history) + 20), "Fitting the mixture")
        run.advance(1)
    likelihood, memberships = model.judge(run.history[-1], X)
    labels = memberships.argmax(axis=1)
    if not np.bincount(labels, minlength=k).all():
        raise InputError(f"One of the {k} Gaussian shapes is the likeliest for no row. Choose a smaller k.")
    order = order_by_size(labels, k)
    notes = []
    if not run.settled:
        notes.append(f"The fit was still improving a little after {_MOST_ROUNDS} rounds.")
    if len(X) > (searched := _search_size(X, k)):
        notes.append(f"The start and shape were chosen on a random {searched:,} rows, then fitted to all.")
    return MixtureResult(
        renumber(labels, order),
        model.shape,
        likelihood,
        model.bic(likelihood, len(X), k),
        tuple(gaussians.in_order(order) for gaussians in run.history),
        run.settled,
        model,
        memberships=memberships.take(order, axis=1),
        notes=tuple(notes),
    )


def _search_size(X: Floats, k: int) -> int:
    return max(_SEARCH_ROWS, 10 * k * min(X.shape[1] + 8, MOST_SLANTED_FEATURES))


def _best_start(
    X: Floats, space: Space, points: Floats, k: int, shape: str, seed: int, progress: Progress
) -> tuple[GaussianModel, Gaussians]:
    """For each shape, the most promising start runs on. The one that ranks best wins."""
    features, rows = X.shape[1], sample_rows(len(X), _search_size(X, k), seed)
    shapes = [shape]
    if shape == "auto":
        shapes = ["diag"]
        if features <= MOST_SLANTED_FEATURES and len(X) > features + k:
            shapes.append("tied")
            if len(X) >= k * _rows_needed("full", features):
                shapes.append("full")
    sample, widths = X[rows], least_widths(X)
    unseen = X[np.delete(np.arange(len(X)), rows)[sample_rows(len(X) - len(rows), 2 * len(rows), seed)]]
    starts = [(X, fit_kmeans(space, points, k, seed=seed, progress=part_of(progress, 0, 0.5)).labels)]
    viewed = X[sample_rows(len(X), _MOST_VIEWED_ROWS, seed)]
    starts += [(viewed, labels) for labels in slanted_starts(viewed, k, seed)]
    finalists = []
    for done, name in enumerate(shapes):
        model = GaussianModel(name, widths)
        trials = [_Run(model, model.start(*start, k), sample) for start in starts]
        for trial in trials:
            progress(0.5 + done / len(shapes) / 2, "Trying shapes and starts")
            trial.advance(_ROUNDS_A_TURN)
        best = min(trials, key=lambda trial: trial.rank(len(X)))
        for _ in range(_MOST_TRIAL_TURNS):
            progress(0.5 + (done + 0.5) / len(shapes) / 2, "Trying shapes and starts")
            best.advance(_ROUNDS_A_TURN)
        finalists.append(best)
    winner = min(
        finalists, key=lambda trial: trial.rank(len(X), unseen if features > _FEW_FEATURES else None)
    )
    return winner.model, winner.history[0]


class _Run:
    def __init__(self, model: GaussianModel, start: Gaussians, X: Floats) -> None:
        self.model, self.history, self.settled = model, [start], False
        self._X, self._likelihood = X, -np.inf
        is_slow = len(X) * model.parameters(len(start.weights)) > _SLOW_ROUND
        self._least_gain = len(X) * (_ROUGHLY_SETTLED if is_slow else _SETTLED)

    def advance(self, most_rounds: int) -> None:
        for _ in range(most_rounds):
            if self.settled:
                return
            likelihood, gaussians = self.model.improve(self.history[-1], self._X)
            self.history.append(gaussians)
            self.settled = abs(likelihood - self._likelihood) < self._least_gain
            self._likelihood = likelihood

    def rank(self, rows: int, unseen: Floats | None = None) -> tuple[int, float]:
        """Lowest first: runs with enough rows in every cluster, then by the BIC for a table of `rows`."""
        likelihood, memberships = self.model.judge(self.history[-1], self._X)
        (count, features), k = self._X.shape, memberships.shape[1]
        smallest = np.bincount(memberships.argmax(axis=1), minlength=k).min()
        faults = int(smallest == 0) + int(smallest < _rows_needed(self.model.shape, features))
        # Each parameter gains half a unit by fitting chance, however many rows there are.
        chance = self.model.parameters(k) / 2
        each = (likelihood - chance) / count
        if unseen is not None and len(unseen) >= count:
            # Very many parameters gain more. What they gain on their own rows, they lose on others.
            each = (likelihood / count + self.model.judge(self.history[-1], unseen)[0] / len(unseen)) / 2
        return faults, round(self.model.bic(each * rows + chance, rows, k), 1)


def _rows_needed(shape: str, features: int) -> int:
    return {"full": features + 2, "tied": 1, "diag": 3}[shape]


def slanted_starts(X: Floats, k: int, seed: int) -> list[Ints]:
    """k-means on views of the rows in which long parallel clusters stand apart."""
    starts = []
    if 1 < X.shape[1] <= MOST_SLANTED_FEATURES and k > 1:
        white = embed(X, "mahalanobis")[1]  # its columns are the principal axes, the widest last
        for view in (white, white[:, -1:], white[:, :1]):
            with suppress(InputError):  # a view may hold fewer than k distinct rows
                starts.append(fit_kmeans(*embed(view, "euclidean"), k, seed=seed, effort=QUICK).labels)
    return list({labels.tobytes(): labels for labels in starts}.values())


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if not metric.is_euclidean:
        return "A Gaussian mixture fits Gaussian shapes to the columns, which needs straight-line geometry."
    return None


MIXTURE = Method(
    "mixture",
    "Gaussian mixture",
    _fit,
    (
        Option("shape", "Cluster shape", "auto", {"auto": "Automatic (lowest BIC)", **SHAPES}),
        SAMPLE,
        ANY_ORDER,
    ),
    objection=_objection,
    most_rows=lambda metric, options, features: MOST_ROWS,
    summary_rows=100_000,
    uses_seed=True,
    has_memberships=True,
    own_labeller=LikeliestGaussian,
)
