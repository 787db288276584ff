"""Gaussian mixtures, by scikit-learn's EM. The starts, and the choice of shape, are made here."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, as_count, as_rows, sample_rows
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..metrics import Metric, Space, embed
from .kmeans import fit_kmeans
from .labels import members_of, order_by_size, renumber, require_distinct, require_room_for_memberships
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
_SETTLED = 1e-4  # gain in log-likelihood per row
_SEARCH_ROWS = 2_000
_LEAST_WIDTH = 1e-3  # of a column's deviation


@dataclass(frozen=True, eq=False)
class Bells:
    """A mixture of Gaussians, in the columns of X."""

    weights: Floats
    means: Floats
    spreads: Floats
    """Covariances: k x m x m, or k x m variances for the upright shape."""

    def covariances(self) -> Iterator[Floats]:
        return (np.diag(spread) if spread.ndim == 1 else spread for spread in self.spreads)

    def in_order(self, order: Ints) -> "Bells":
        return Bells(self.weights[order], self.means[order], self.spreads[order])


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
    _model: "_Model" = field(repr=False)

    @property
    def centers(self) -> Floats:
        return self.history[-1].means

    def memberships_at(self, step: int, X: Floats) -> Floats:
        """The probabilities that the mixture gave these rows at one step of its history."""
        return self._model.probabilities(self.history[step], X)


class _Model:
    """scikit-learn's estimator, on columns in units of the narrowest width that a cluster may have.

    That width is a column's rounding error, so no cluster can win by shrinking onto equal values.
    """

    def __init__(self, X: Floats, steps: Floats, shape: str) -> None:
        self.shape, self._origin = shape, X.mean(axis=0)
        self._unit = np.where(steps > 0, np.maximum(steps / np.sqrt(12), _LEAST_WIDTH * X.std(axis=0)), 1.0)

    def scaled(self, X: Floats) -> Floats:
        return (X - self._origin) / self._unit

    def start(self, X: Floats, labels: Ints, k: int) -> Bells:
        """The weights, means and spreads of hard clusters."""
        groups = [X[rows] for rows in members_of(labels, k)]
        weights, means = np.bincount(labels) / len(X), np.array([own.mean(axis=0) for own in groups])
        centred = [own - mean for own, mean in zip(groups, means, strict=True)]
        if self.shape == "diag":
            return Bells(
                weights, means, np.array([np.square(own).mean(axis=0) for own in centred]) + self._unit**2
            )
        spreads = np.array([own.T @ own / len(own) for own in centred]) + np.diag(self._unit**2)
        if self.shape == "tied":
            spreads[:] = np.tensordot(weights, spreads, 1)
        return Bells(weights, means, spreads)

    def estimator(self, bells: Bells, rounds: int) -> Any:
        """Ready to go on from these bells, and to score rows by them."""
        from sklearn.mixture import GaussianMixture

        spreads = bells.spreads / self._spread_unit
        model = GaussianMixture(
            len(spreads),
            covariance_type=self.shape,
            tol=_SETTLED,
            reg_covar=1.0,
            max_iter=rounds,
            warm_start=True,
        )
        model.weights_, model.means_ = bells.weights, self.scaled(bells.means)
        model.covariances_ = spreads[0] if self.shape == "tied" else spreads
        model.precisions_cholesky_ = (
            spreads**-0.5
            if self.shape == "diag"
            else np.linalg.inv(np.linalg.cholesky(model.covariances_)).mT
        )
        model.converged_, model.lower_bound_ = False, -np.inf
        return model

    def bells(self, model: Any) -> Bells:
        spreads = model.covariances_ * self._spread_unit
        if self.shape == "tied":
            spreads = np.broadcast_to(spreads, (model.n_components, *spreads.shape))
        return Bells(model.weights_, model.means_ * self._unit + self._origin, spreads)

    def probabilities(self, bells: Bells, X: Floats) -> Floats:
        return self.estimator(bells, 1).predict_proba(self.scaled(X))

    @property
    def log_volume(self) -> float:
        return float(np.log(self._unit).sum())

    @property
    def _spread_unit(self) -> Floats:
        return self._unit**2 if self.shape == "diag" else np.outer(self._unit, self._unit)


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
) -> tuple[_Model, Bells]:
    """The shape and start whose run ends at the lowest BIC, among runs with enough rows in every cluster."""
    features, rows = X.shape[1], sample_rows(len(X), _search_size(X, k), seed)
    needed = {"full": features + 2, "tied": 1, "diag": 3}
    shapes = [shape]
    if shape == "auto":
        slanted = features <= MOST_SLANTED_FEATURES and len(X) > features + k
        shapes = ["diag", *["tied"] * slanted, *["full"] * (slanted and len(X) >= k * needed["full"])]
    starts, steps = _hard_starts(X, space, points, k, seed, progress), rounding_steps(X)
    ranked: list[tuple[tuple[int, float], _Model, Bells]] = []
    for model in (_Model(X, steps, name) for name in shapes):
        scaled = model.scaled(X[rows])
        for labels in starts:
            start = model.start(X, labels, k)
            estimator = model.estimator(start, 20)
            for _ in range(_MOST_ROUNDS // 20):
                progress(len(ranked) / (len(shapes) * len(starts)), "Trying shapes and starts")
                smallest = np.bincount(estimator.fit_predict(scaled), minlength=k).min()
                if estimator.converged_:
                    break
            faults = int(smallest == 0) + int(smallest < needed[model.shape])
            # BIC for the whole table, with the sample's likelihood standing for the rest.
            fit = -2 * estimator.score(scaled)
            parameters = (estimator.bic(scaled) - fit * len(rows)) / np.log(max(len(rows), 2))
            bic = fit * len(X) + parameters * np.log(len(X))
            ranked.append(((faults, round(bic, 1)), model, start))
    return min(ranked, key=lambda entry: entry[0])[1:]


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
