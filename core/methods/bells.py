"""A mixture of Gaussians, and the bridge between it and scikit-learn's estimator."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from .labels import members_of

_SETTLED = 1e-4  # gain in log-likelihood per row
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


class BellModel:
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
