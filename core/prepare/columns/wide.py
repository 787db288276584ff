"""Which of a great many columns are more than noise. `columns` always has a row for each."""

import numpy as np

from ...arrays import Bools, Floats
from ..values.units import are_amounts

MOST_KEPT = 1_000
_LEAST_KEPT = 10
_PAST_THE_EDGE, _MOST_COMPONENTS = 1.15, 20


def most_varying(columns: Floats) -> Bools:
    """Of columns in one unit: those that vary more than the typical one, by more than chance."""
    variances = np.square(_centred(np.log1p(columns) if are_amounts(columns) else columns)).sum(axis=1)
    by_chance = np.median(variances) * (1 + 3 * np.sqrt(2 / columns.shape[1]))
    return _best(variances, int(np.count_nonzero(variances > by_chance)) if by_chance else 0, MOST_KEPT)


def on_leading_components(columns: Floats) -> Bools:
    """Of columns in different units: those explained by the components that stand out from noise."""
    width, count = columns.shape
    standard = _centred(columns)
    standard /= np.linalg.norm(standard, axis=1, keepdims=True).clip(1e-300)
    is_wide = width > count  # the smaller square has the same eigenvalues
    sizes, vectors = np.linalg.eigh(standard.T @ standard if is_wide else standard @ standard.T)
    edge = (1 + np.sqrt(width / max(count - 1, 1))) ** 2  # Marchenko and Pastur: the most that noise reaches
    leading = min(int(np.count_nonzero(sizes > _PAST_THE_EDGE * edge)), _MOST_COMPONENTS)
    if not leading:
        return np.ones(width, dtype=bool)
    vectors = vectors[:, -leading:]
    loadings = standard @ vectors if is_wide else vectors * np.sqrt(sizes[-leading:])
    explained = np.square(loadings).sum(axis=1) * count
    # Noise has a hand in the components too, so it is explained by more than chance alone would give.
    by_chance = 2 * leading + 5 * np.sqrt(2 * leading)
    return _best(explained, int(np.count_nonzero(explained > by_chance)), width)


def _best(scores: Floats, passed: int, otherwise: int) -> Bools:
    """Some pass by chance in a table of pure noise, and keeping only those would invent a pattern."""
    count = min(passed, MOST_KEPT) if passed > max(_LEAST_KEPT, len(scores) / 100) else otherwise
    return scores >= np.sort(scores)[-min(count, len(scores))]


def _centred(columns: Floats) -> Floats:
    """With 0 for a blank."""
    seen = np.count_nonzero(~np.isnan(columns), axis=1, keepdims=True)
    return np.nan_to_num(columns - np.nansum(columns, axis=1, keepdims=True) / seen.clip(1))
