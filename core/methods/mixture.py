"""Gaussian mixtures, by scikit-learn's EM. The starts, and the choice of shape, are made here."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, as_count, as_rows, sample_rows
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..metrics import Metric, Space, embed
from .bells import BellModel, Bells
from .kmeans import fit_kmeans
from .labels import order_by_size, renumber, require_distinct, require_room_for_memberships
from .method import Job, Method, Option
from .rounding import rounding_steps
from .search import QUICK

SHAPES = {
    "full": "Each its own shape",
    "tied": "All the same shape",
    "diag": "Upright (columns unrelated)",
}
MOST_ROWS = 1_000_000
MOST_SLANTED_FEATURES = 100
_MOST_ROUNDS = 300
_ROUNDS_A_TURN, _MOST_TRIAL_TURNS = 12, 8
_SEARCH_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class MixtureResult:
    labels: Ints
    """Each row's likeliest cluster."""
    memberships: Floats = field(repr=False)
    """Probabilities."""
    shape: str
    log_likelihood: float
    bic: float
    """Lower is better."""
    history: tuple[Bells, ...] = field(repr=False)
    """The winning run, in the final numbering. The last is the fitted mixture."""
    settled: bool
    notes: tuple[str, ...]
    _model: BellModel = field(repr=False)

    @property
    def centers(self) -> Floats:
        return self.history[-1].means

    def memberships_at(self, step: int, X: Floats) -> Floats:
        """The probabilities that the mixture gave these rows at one step of its history."""
        return self._model.probabilities(self.history[step], X)


def gaussian_mixture(
    X: ArrayLike, k: int, shape: str = "auto", seed: int = 0, *, progress: Progress = silent
) -> MixtureResult:
    """`shape` is "full", "tied" or "diag", as in scikit-learn, or "auto" for the one with the lowest BIC."""
    space, points = embed(X, "euclidean")
    MIXTURE.rows_to_fit(len(points), space.metric, {})
    return fit_mixture(as_rows(X), space, points, k, _SHAPE.checked(shape), seed, progress)


def fit_mixture(
    X: Floats, space: Space, points: Floats, k: int, shape: str, seed: int, progress: Progress = silent
) -> MixtureResult:
    """The metric's `points` serve the k-means starts. The mixture itself learns its own distances."""
    k, seed = as_count(k, "k"), as_count(seed, "seed", 0)
    if len(X) < 2:
        raise InputError("A Gaussian mixture needs at least two rows, to see how they spread.")
    require_distinct(space, points, k)
    require_room_for_memberships(len(X), k)
    if shape in ("full", "tied") and X.shape[1] > MOST_SLANTED_FEATURES:
        raise InputError(
            f"That shape takes at most {MOST_SLANTED_FEATURES} columns, and there are {X.shape[1]:,}. "
            "Choose the upright shape, or fewer columns."
        )
    with warnings.catch_warnings():
        # Rounds are run a few at a time on purpose, and `settled` reports how the last one ended.
        warnings.filterwarnings("ignore", "Best performing initialization did not converge")
        model, start = _best_start(X, space, points, k, shape, seed, part_of(progress, 0, 0.6))
        estimator, scaled, history = model.estimator(start, 1), model.scaled(X), [start]
        while not estimator.converged_ and len(history) <= _MOST_ROUNDS:
            progress(0.6 + 0.4 * len(history) / (len(history) + 20), "Fitting the mixture")
            history.append(model.bells(estimator.fit(scaled)))
    memberships = estimator.predict_proba(scaled)
    labels = memberships.argmax(axis=1)
    if not np.bincount(labels, minlength=k).all():
        raise InputError(f"One of the {k} bell shapes is the likeliest for no row. Choose a smaller k.")
    order, shift = order_by_size(labels, k), len(X) * model.log_volume
    notes = [f"The fit was still improving a little after {_MOST_ROUNDS} rounds."] * (
        not estimator.converged_
    )
    if len(X) > (searched := _search_size(X, k)):
        notes.append(f"The start and shape were chosen on a random {searched:,} rows, then fitted to all.")
    return MixtureResult(
        renumber(labels, order),
        np.ascontiguousarray(memberships[:, order]),
        model.shape,
        float(estimator.score(scaled) * len(X) - shift),
        float(estimator.bic(scaled) + 2 * shift),
        tuple(bells.in_order(order) for bells in history),
        bool(estimator.converged_),
        tuple(notes),
        model,
    )


def _search_size(X: Floats, k: int) -> int:
    return max(_SEARCH_ROWS, 10 * k * min(X.shape[1] + 8, MOST_SLANTED_FEATURES))


def _best_start(
    X: Floats, space: Space, points: Floats, k: int, shape: str, seed: int, progress: Progress
) -> tuple[BellModel, Bells]:
    """For each shape, the most promising start runs on. The one that ranks best wins."""
    features, rows = X.shape[1], sample_rows(len(X), _search_size(X, k), seed)
    shapes = [shape]
    if shape == "auto":
        slanted = features <= MOST_SLANTED_FEATURES and len(X) > features + k
        shapes = [
            "diag",
            *["tied"] * slanted,
            *["full"] * (slanted and len(X) >= k * _rows_needed("full", features)),
        ]
    starts, steps = _hard_starts(X, space, points, k, seed, progress), rounding_steps(X)
    finalists = []
    for done, name in enumerate(shapes):
        model = BellModel(X, steps, name)
        trials = [_Trial(model, model.start(X, labels, k), X[rows], len(X)) for labels in starts]
        for trial in trials:
            progress(done / len(shapes), "Trying shapes and starts")
            trial.advance()
        best = min(trials, key=lambda trial: trial.rank)
        for _ in range(_MOST_TRIAL_TURNS):
            progress((done + 0.5) / len(shapes), "Trying shapes and starts")
            best.advance()
        finalists.append(best)
    winner = min(finalists, key=lambda trial: trial.rank)
    return winner.model, winner.start


class _Trial:
    """A run on the sample, a few rounds at a time."""

    def __init__(self, model: BellModel, start: Bells, sample: Floats, rows: int) -> None:
        self.model, self.start, self._scaled, self._rows = model, start, model.scaled(sample), rows
        self._estimator = model.estimator(start, _ROUNDS_A_TURN)
        self.rank = (0, np.inf)
        """Lowest first: runs with enough rows in every cluster, then by BIC."""

    def advance(self) -> None:
        estimator, scaled = self._estimator, self._scaled
        if estimator.converged_:
            return
        smallest = np.bincount(estimator.fit_predict(scaled), minlength=estimator.n_components).min()
        faults = int(smallest == 0) + int(smallest < _rows_needed(self.model.shape, scaled.shape[1]))
        # BIC for the whole table, with the sample's likelihood standing for the rest.
        misfit = -2 * estimator.score(scaled)
        parameters = (estimator.bic(scaled) - misfit * len(scaled)) / np.log(len(scaled))
        self.rank = (faults, round(misfit * self._rows + parameters * np.log(self._rows), 1))


def _rows_needed(shape: str, features: int) -> int:
    return {"full": features + 2, "tied": 1, "diag": 3}[shape]


def _hard_starts(
    X: Floats, space: Space, points: Floats, k: int, seed: int, progress: Progress
) -> list[Ints]:
    """k-means on the points, then on views of them in which long parallel clusters stand apart."""
    report = part_of(progress, 0, 0)
    starts = [fit_kmeans(space, points, k, seed=seed, progress=report).labels]
    if 1 < X.shape[1] <= MOST_SLANTED_FEATURES and k > 1:
        white = embed(X, "mahalanobis")[1]  # its columns are the principal axes, the widest last
        for view in (white, white[:, -1:], white[:, :1]):
            with suppress(InputError):  # a view may hold fewer than k distinct rows
                starts.append(
                    fit_kmeans(*embed(view, "euclidean"), k, seed=seed, effort=QUICK, progress=report).labels
                )
    return list({labels.tobytes(): labels for labels in starts}.values())


def _objection(metric: Metric, options: Mapping[str, Any]) -> str | None:
    if not metric.is_euclidean:
        return "A Gaussian mixture fits bell shapes to the columns, which needs straight-line geometry."
    return None


def _fit(job: Job) -> MixtureResult:
    return fit_mixture(job.X, job.space, job.points, job.k, job.options["shape"], job.seed, job.progress)


_SHAPE = Option("shape", "Cluster shape", "auto", {"auto": "Automatic (lowest BIC)", **SHAPES})
MIXTURE = Method(
    "mixture", "Gaussian mixture", _fit, (_SHAPE,), _objection, lambda metric, options: MOST_ROWS
)
