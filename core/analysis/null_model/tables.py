"""Look-alike tables with no clusters: each column keeps its range, skew and steps, and all their correlation.

Each column is reduced to the nearest distribution with a single peak, which fills in any valley. The columns
are then tied together by a Gaussian copula with the table's own rank correlations.
"""

import numpy as np

from ...arrays import Floats

_KNOTS = 120
_STRAYS = 4
_PEAKS_TRIED = 25
_CALIBRATION_ROWS = 3_000


class NullModel:
    def __init__(self, X: Floats, rng: np.random.Generator) -> None:
        self._rng, self._count = rng, len(X)
        self._columns = [_Column(_without_strays(values), rng) for values in X.T]
        self._mixing = _normal_scores(X)
        if len(X) > X.shape[1]:
            wanted = latent = self._mixing.T @ self._mixing
            self._mixing = _root(latent)
            if any(column.has_steps for column in self._columns):
                for _ in range(3):  # rounding to steps weakens a correlation, so aim higher by what was lost
                    scores = _normal_scores(self.draw(_CALIBRATION_ROWS))
                    latent = latent + wanted - scores.T @ scores
                    self._mixing = _root(latent)

    def draw(self, count: int | None = None) -> Floats:
        from scipy.special import ndtr

        shares = ndtr(self._rng.normal(size=(count or self._count, len(self._mixing))) @ self._mixing)
        return np.column_stack([column.at(own) for column, own in zip(self._columns, shares.T, strict=True)])


class _Column:
    """A quantile function with one peak of density. Repeated values stay steps, like a survey's 1 to 5."""

    def __init__(self, values: Floats, rng: np.random.Generator) -> None:
        self._levels, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        gaps = np.diff(self._levels) if len(counts) > 1 else np.zeros(1)
        reach = np.minimum(np.append(gaps[0], gaps), np.append(gaps, gaps[-1]))[: len(counts)] / 2
        self.has_steps = len(counts) <= len(values) / 2
        self._reach = reach * self.has_steps
        ordered = np.sort(values + self._reach[places] * rng.uniform(-1, 1, len(values)))
        # Knots crowd towards the ends, so that a long tail keeps its shape.
        spaced = (1 - np.cos(np.linspace(0, np.pi, _KNOTS))) / 2
        knots = np.unique(np.round(spaced * (len(values) - 1)).astype(int))
        self._shares = knots / max(len(values) - 1, 1)
        self._quantiles = _single_peaked(self._shares, ordered[knots])

    def at(self, shares: Floats) -> Floats:
        values = np.interp(shares, self._shares, self._quantiles)
        if not self.has_steps:
            return values
        nearest = np.searchsorted((self._levels[1:] + self._levels[:-1]) / 2, values)
        on_step = np.abs(values - self._levels[nearest]) <= self._reach[nearest]
        return np.where(on_step, self._levels[nearest], values)


def _without_strays(values: Floats) -> Floats:
    """A few wild values are drawn in, or look-alikes would spend their clusters on a false tail."""
    skipped = min(_STRAYS, len(values) // 20)
    low, high = np.sort(values)[[skipped, -1 - skipped]]
    return values.clip(2 * low - high, 2 * high - low) if high > low else values


def _single_peaked(shares: Floats, quantiles: Floats) -> Floats:
    """The closest quantiles whose density rises and then falls (Grenander's estimate)."""
    from scipy.optimize import isotonic_regression

    weights = np.diff(shares)
    if len(weights) < 2:
        return quantiles
    sparseness = np.diff(quantiles) / weights

    def with_peak_at(peak: int) -> Floats:
        before = isotonic_regression(sparseness[:peak], weights=weights[:peak], increasing=False).x
        after = isotonic_regression(sparseness[peak:], weights=weights[peak:]).x
        return quantiles[0] + np.append(0, np.cumsum(np.append(before, after) * weights))

    peaks = np.unique(np.linspace(1, len(weights) - 1, _PEAKS_TRIED).astype(int))
    return min(map(with_peak_at, peaks), key=lambda fitted: np.abs(fitted - quantiles)[1:] @ weights)


def _normal_scores(X: Floats) -> Floats:
    """Columns of length 1, whose products are correlations that no skew or outlier distorts."""
    from scipy.special import ndtri

    scores = np.empty_like(X)
    for column, values in enumerate(X.T):
        _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        scores[:, column] = ndtri((np.cumsum(counts) - counts / 2) / len(X))[places]
    scores -= scores.mean(axis=0)
    return scores / np.linalg.norm(scores, axis=0).clip(1e-12)


def _root(correlation: Floats) -> Floats:
    """M for which MᵀM is the nearest true correlation matrix."""
    variances, axes = np.linalg.eigh(correlation)
    root = np.sqrt(variances.clip(0))[:, None] * axes.T
    return root / np.linalg.norm(root, axis=0).clip(1e-12)
