"""A mixture of Gaussians, and one round of fitting it by expectation and maximisation (EM)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...arrays import Floats, Ints
from ...metrics import Space
from ..labelling import Labelled, Labeller, Stored, require_entry
from ..labels import members_of
from ..rounding import rounding_steps
from .e_step import sweep

_LEAST_WIDTH = 1e-3  # of a column's deviation


@dataclass(frozen=True, eq=False)
class Gaussians:
    """A mixture of Gaussians, in the columns of X."""

    weights: Floats
    means: Floats
    spreads: Floats
    """Covariances: k x m x m, or k x m variances for the upright shape."""

    def covariances(self) -> Iterator[Floats]:
        return (np.diag(spread) if spread.ndim == 1 else spread for spread in self.spreads)

    def in_order(self, order: Ints) -> "Gaussians":
        return Gaussians(self.weights[order], self.means[order], self.spreads[order])


def least_widths(X: Floats) -> Floats:
    """Each column's rounding error. Added to each Gaussian, it stops one shrinking onto equal values."""
    steps = rounding_steps(X)
    deviations = np.array([column.std() for column in X.T])
    return np.where(steps > 0, np.maximum(steps / np.sqrt(12), _LEAST_WIDTH * deviations), 1.0)


@dataclass(frozen=True, eq=False)
class GaussianModel:
    shape: str
    widths: Floats
    """From `least_widths`."""

    def start(self, X: Floats, labels: Ints, k: int) -> Gaussians:
        """The weights, means and spreads of hard clusters."""
        means, spreads = [], []
        for rows in members_of(labels, k):
            own = X.take(rows, axis=0).T
            means.append(np.einsum("ij->i", own) / len(rows))
            gaps = own - means[-1][:, None]
            spreads.append(self._products(gaps) / len(rows))
        return self._shaped(np.bincount(labels) / len(X), np.array(means), np.array(spreads))

    def improve(self, gaussians: Gaussians, X: Floats) -> tuple[float, Gaussians]:
        """The log-likelihood of these Gaussians, and the Gaussians that fit the rows better."""
        pull = sweep(X, gaussians.means, *self._whitening(gaussians))
        sizes = pull.sizes + 1e-15  # a Gaussian may have lost every row
        shifts = pull.gaps / sizes[:, None]
        spreads = (pull.products.T / sizes).T - self._products(shifts[..., None])
        return pull.log_likelihood, self._shaped(sizes / sizes.sum(), gaussians.means + shifts, spreads)

    def judge(self, gaussians: Gaussians, X: Floats) -> tuple[float, Floats]:
        """The log-likelihood, and each row's probabilities."""
        probabilities = np.empty((len(X), len(gaussians.weights)))
        return sweep(
            X, gaussians.means, *self._whitening(gaussians), probabilities
        ).log_likelihood, probabilities

    def deviations(self, gaussians: Gaussians, X: Floats, labels: Ints) -> Floats:
        """How many standard deviations each row lies from the Gaussian of its label."""
        whiten, found = self._whitening(gaussians)[0], np.empty(len(X))
        for c, rows in enumerate(members_of(labels, len(whiten))):
            gaps = X[rows] - gaussians.means[c]
            found[rows] = np.linalg.norm(
                gaps * whiten[c] if self.shape == "diag" else gaps @ whiten[c].T, axis=1
            )
        return found

    def bic(self, likelihood: float, rows: int, k: int) -> float:
        return float(-2 * likelihood + self.parameters(k) * np.log(rows))

    def parameters(self, k: int) -> int:
        features = len(self.widths)
        slanted = features * (features + 1) // 2
        spreads = {"full": k * slanted, "tied": slanted, "diag": k * features}[self.shape]
        return k - 1 + k * features + spreads

    def _whitening(self, gaussians: Gaussians) -> tuple[Floats, Floats]:
        """What turns a gap into standard deviations, and the logarithm of each weighted Gaussian's peak."""
        if self.shape == "diag":
            whiten = diagonals = gaussians.spreads**-0.5
        else:  # in units of the widths, so that no column dwarfs another
            roots = np.linalg.cholesky(gaussians.spreads / np.outer(self.widths, self.widths))
            whiten = np.linalg.inv(roots) / self.widths
            diagonals = whiten.diagonal(axis1=1, axis2=2)
        return whiten, np.log(gaussians.weights) + np.log(diagonals / np.sqrt(2 * np.pi)).sum(axis=1)

    def _products(self, gaps: Floats) -> Floats:
        """Summed over the last axis: of every two columns, or for the upright shape of each with itself."""
        return np.einsum("...n,...n->...", gaps, gaps) if self.shape == "diag" else gaps @ gaps.mT

    def _shaped(self, weights: Floats, means: Floats, spreads: Floats) -> Gaussians:
        spreads = spreads + (self.widths**2 if self.shape == "diag" else np.diag(self.widths**2))
        if self.shape == "tied":
            spreads = np.broadcast_to(np.tensordot(weights, spreads, 1), spreads.shape)
        return Gaussians(weights, means, spreads)


def is_one_gaussian(X: Floats, labels: Ints) -> bool:
    """Whether a single Gaussian describes the rows as well as one for each of these clusters, by BIC."""
    widths, parts = least_widths(X), np.unique(labels, return_inverse=True)[1]

    def bic(shape: str, own: Ints) -> float:
        model, k = GaussianModel(shape, widths), int(own.max()) + 1
        return model.bic(model.judge(model.start(X, own, k), X)[0], len(X), k)

    shapes = ("diag", "tied", "full") if np.bincount(parts).min() > 2 * X.shape[1] else ("tied",)
    return min(bic(shape, 0 * parts) for shape in shapes) <= min(bic(shape, parts) for shape in shapes)


@dataclass(frozen=True, eq=False)
class LikeliestGaussian(Labeller):
    name = "likeliest Gaussian"
    sentence = "Each row goes to the Gaussian under which it is likeliest."
    least_private_rows = 3  # a mean and a covariance fix two rows

    model: GaussianModel
    gaussians: Gaussians

    def label(self, space: Space, X: Floats, points: Floats) -> Labelled:
        probabilities = self.model.judge(self.gaussians, np.require(X, requirements=("C", "W")))[1]
        labels = probabilities.argmax(axis=1)
        return Labelled(labels, self.model.deviations(self.gaussians, X, labels), probabilities)

    def entries(self) -> dict[str, Any]:
        found = self.gaussians
        spreads = found.spreads.reshape(len(found.weights), -1)
        return {
            "weights": found.weights,
            "means": found.means,
            "spreads": spreads,
            "widths": self.model.widths,
        }

    @classmethod
    def from_entries(cls, stored: Stored) -> Self:
        k, features = stored.k, stored.features
        weights, widths = stored.numbers("weights", k), stored.numbers("widths", features)
        spreads = stored.numbers("spreads", k, None)
        require_entry(weights.min() > 0, "weights")
        require_entry(widths.min() > 0, "widths")
        if spreads.shape[1] == features:
            shape, sound = "diag", spreads.min() > 0
        else:
            require_entry(spreads.shape[1] == features**2, "spreads")
            shape, spreads = "full", spreads.reshape(k, features, features)
            sound = _has_roots(spreads, widths)
        require_entry(sound, "spreads")
        means = stored.numbers("means", k, features)
        return cls(GaussianModel(shape, widths), Gaussians(weights, means, spreads))


def _has_roots(covariances: Floats, widths: Floats) -> bool:
    try:
        with np.errstate(all="ignore"):
            roots = np.linalg.cholesky(covariances / np.outer(widths, widths))
            return bool(np.isfinite(np.linalg.inv(roots)).all() and np.isfinite(roots).all())
    except np.linalg.LinAlgError:
        return False
