"""Which columns have anything to do with the others, and which are noise."""

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints

LEAST_ROWS, MOST_COLUMNS = 40, 200
_QUARTERS = (0.25, 0.5, 0.75)
_MOST_LEVELS = 8
_SURE = 3.7  # standard deviations: chance relates one pair in ten thousand


def related(sample: pd.DataFrame) -> Bools:
    """For each column, whether a chi-squared test ties it to any other. Numbers count by their quarter."""
    blocks = [_standard_indicators(_codes(values)) for _, values in sample.items()]
    widths = np.array([block.shape[1] for block in blocks])
    starts, together = np.cumsum(widths) - widths, np.hstack(blocks)
    squares = np.square(together.T @ together).astype(np.float64)
    present = sample.notna().to_numpy(np.float32)
    chi2 = np.add.reduceat(np.add.reduceat(squares, starts), starts, axis=1) / (present.T @ present).clip(1)
    freedom = np.outer(widths - 1, widths - 1).clip(1)
    # Wilson and Hilferty: the cube root of chi-squared is close to normal.
    scores = (np.cbrt(chi2 / freedom) - 1 + 2 / (9 * freedom)) / np.sqrt(2 / (9 * freedom))
    np.fill_diagonal(scores, 0)
    return scores.max(axis=1) > _SURE


def has_valley(values: Floats) -> bool:
    """Whether the values thin out between two humps, so that the column shows groups by itself."""
    seen = values[np.isfinite(values)]
    levels = np.unique(seen)
    if len(levels) < 3:
        return False
    if len(levels) <= 12:
        counts = np.bincount(np.searchsorted(levels, seen))
    else:
        low, high = np.quantile(seen, (0.01, 0.99))
        counts = np.histogram(seen, 10, (low, high))[0]
    humps = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return bool(((counts < humps / 2) & (humps - counts > 3 * np.sqrt(humps + counts))).any())


def _codes(values: pd.Series) -> Ints:
    """From 0, with -1 for a blank. A category's rarer levels count as one."""
    if values.dtype.kind == "f" and values.nunique() > _MOST_LEVELS:
        numbers = values.to_numpy()
        cuts = np.quantile(numbers[np.isfinite(numbers)], _QUARTERS, method="lower")
        return np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers))
    codes, levels = pd.factorize(values, sort=True)
    commonest = np.argsort(-np.bincount(codes + 1, minlength=len(levels) + 1)[1:], kind="stable")
    return np.append(np.argsort(commonest).clip(max=_MOST_LEVELS), -1)[codes]


def _standard_indicators(codes: Ints) -> np.ndarray:
    seen = codes >= 0
    indicators = codes[:, None] == (np.unique(codes[seen]) if seen.any() else [0])
    shares = (indicators.sum(axis=0) / max(seen.sum(), 1)).clip(1e-9)
    return ((indicators - shares) / np.sqrt(shares) * seen[:, None]).astype(np.float32)
