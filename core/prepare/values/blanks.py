"""Filling a blank from rows that are alike in the other columns, so that it neither attracts nor repels.

A column's median would pull every row with a blank to one place, where they would look like a group.
"""

import numpy as np

from ...arrays import Floats, Ints

LEAST_ROWS = 20
_MOST_TYPICAL, _MOST_CELLS = 150, 100_000
_POOL, _NEIGHBOURS = 2_000, 8
_ROWS_AT_ONCE = 20_000


def typical_rows(X: Floats, fills: Floats) -> Floats:
    """Averages of a few neighbouring rows, from all over the table. X has NaN for a blank.

    They stand in for the table's rows, which a saved model must not hold.
    """
    blanks = np.isnan(X)
    filled = np.where(blanks, fills, X)
    in_order = np.argsort(filled.sum(axis=1).round(9), kind="stable")  # whatever the order of the rows
    counts = blanks.sum(axis=1)[in_order]
    pool = X[_spread(in_order[counts <= np.median(counts)], _POOL)]
    seeds = _spread(pool, int(np.clip(_MOST_CELLS // X.shape[1], 10, _MOST_TYPICAL)))
    nearest = np.argsort(_mean_squares(seeds, pool), axis=1, kind="stable")
    neighbours = pool[nearest[:, : int(np.clip(len(pool) // 10, 3, _NEIGHBOURS))]]
    seen = np.count_nonzero(~np.isnan(neighbours), axis=1)
    return np.where(seen, np.nansum(neighbours, axis=1) / seen.clip(1), fills)


def fill_from(typical: Floats, X: Floats, rows: Ints) -> None:
    """Give the blanks in these rows of X the values of the nearest typical row."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        own = X[batch]
        X[batch] = np.where(np.isnan(own), typical[_mean_squares(own, typical).argmin(axis=1)], own)


def _spread(items: np.ndarray, most: int) -> np.ndarray:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(np.int64)]


def _mean_squares(rows: Floats, others: Floats) -> Floats:
    """Over the columns that both have. In single precision, so that rounding does not decide a tie."""
    has, others_have = 1.0 - np.isnan(rows), 1.0 - np.isnan(others)
    origin = np.nansum(others, axis=0) / others_have.sum(axis=0).clip(1)
    a, b = np.nan_to_num(rows - origin), np.nan_to_num(others - origin)
    with np.errstate(all="ignore"):
        squares = np.hstack([a * a, has, a]) @ np.hstack([others_have, b * b, -2 * b]).T
        shared = has @ others_have.T
        return np.where(shared > 0, squares / shared, np.inf).astype(np.float32)
