"""How far two labellings of the same rows agree. Labels count from 0, and -1 is noise."""

import numpy as np

from ...arrays import Floats, Ints


def cross_table(first: Ints, second: Ints) -> Ints:
    """Counts, with a line for each label of `first`. Rows that are noise in either are left out."""
    both = (first >= 0) & (second >= 0)
    shape = (int(first.max(initial=-1)) + 1, int(second.max(initial=-1)) + 1)
    return np.bincount(first[both] * shape[1] + second[both], minlength=shape[0] * shape[1]).reshape(shape)


def adjusted_rand(first: Ints, second: Ints) -> float:
    """The adjusted Rand index (ARI): 1 for the same groups, near 0 by chance. Noise counts as one group."""

    def pairs(codes: Ints) -> int:
        counts = np.unique(codes, return_counts=True)[1]
        return int((counts * (counts - 1) // 2).sum())

    # Written out in Python's exact integers: importing scikit-learn for it would hold a page up for a second.
    first, second = (np.asarray(labels, dtype=np.int64) + 1 for labels in (first, second))
    every, in_first, in_second = len(first) * (len(first) - 1) // 2, pairs(first), pairs(second)
    in_both = pairs(first * (second.max(initial=0) + 1) + second)
    room = every * (in_first + in_second) - 2 * in_first * in_second
    return 2 * (every * in_both - in_first * in_second) / room if room else 1.0


def matching(labels: Ints, target: Ints) -> Ints:
    """For each cluster of `labels`, the number that makes most rows agree with `target`.

    No two get the same number. Clusters left without a partner are numbered on after the target's last.
    """
    from scipy.optimize import linear_sum_assignment

    table = cross_table(labels, target)
    own, partners = linear_sum_assignment(table, maximize=True)
    numbers = np.full(len(table), -1)
    numbers[own] = partners
    numbers[numbers < 0] = table.shape[1] + np.arange(len(table) - len(own))
    return numbers


def matched(labels: Ints, target: Ints) -> Ints:
    """`labels` in the numbering of `target`; see `matching`. Noise stays -1."""
    return np.append(matching(labels, target), -1)[labels]


def best_jaccards(labels: Ints, other: Ints, k: int) -> Floats:
    """For each of k clusters: shared rows over rows in either, with its closest match. NaN if it has none."""
    table = cross_table(labels, other)
    sizes, other_sizes = np.bincount(labels + 1, minlength=k + 1)[1:], np.bincount(other + 1)[1:]
    either = sizes[: len(table), None] + other_sizes - table
    best = np.zeros(k)
    best[: len(table)] = (table / np.maximum(either, 1)).max(axis=1, initial=0.0)
    return np.where(sizes > 0, best, np.nan)
