"""One fact in several columns. Counted each time, it would outweigh the rest and pass for groups."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from ...arrays import Bools, Ints

_SAME_START = 2  # letters of the name
_NO_CHANCE = 5  # rows that would have two marks, were the columns independent
_MOST_LEVELS, _LEAST_ROWS = 12, 10


def one_hot_sets(names: Sequence[str], marks: Bools) -> list[list[str]]:
    """The yes/no columns that spell a category, a column for each value. `marks` has a row for each name.

    No row has two of their marks; and every row has one, or they are all the names that start so.
    """
    order = sorted(range(len(names)), key=lambda place: (-marks[place].sum(), names[place]))
    names, ones = [names[place] for place in order], marks[order].astype(np.float32)
    counts, are_apart = ones.sum(axis=1).astype(int), ones @ ones.T == 0
    found, is_free, rows = [], counts > 0, marks.shape[1]
    for letters in (_SAME_START, 0):
        starts = np.array([name[:letters] for name in names])
        for first in (place for place in range(len(names)) if is_free[place]):
            places, could_join = [first], is_free & are_apart[first] & (starts == starts[first])
            while could_join.any():
                places.append(int(could_join.argmax()))
                could_join &= are_apart[places[-1]]
            members, total = [names[place] for place in places], counts[places].sum()
            expected = (total**2 - counts[places] @ counts[places]) / 2 / rows
            if expected >= _NO_CHANCE and (
                total == rows or (letters and _are_all_so_named(members, compress(names, is_free)))
            ):
                found.append(members)
                is_free[places] = False
    return found


def _are_all_so_named(members: list[str], names: Iterable[str]) -> bool:
    stem = members[0]
    while not all(name.startswith(stem) for name in members):
        stem = stem[:-1]
    return sum(name.startswith(stem) for name in names) == len(members)


def restated(sample: pd.DataFrame) -> list[str]:
    """The columns that another one settles: a name beside its code, region beside town, band beside age."""
    codes = {name: pd.factorize(values, sort=True)[0] for name, values in sample.items()}
    is_number = {name: values.dtype.kind == "f" for name, values in sample.items()}
    # Each can only be settled by one that stands before it, so of two equals one stays.
    order = sorted(codes, key=lambda name: (-codes[name].max(), not is_number[name], name))
    few = [name for name in order if _can_be_settled(codes[name], is_number[name])]
    levels = np.array([codes[name] for name in few], dtype=np.int8).T
    places, found = np.array([order.index(name) for name in few]), set[str]()
    for place, name in enumerate(order):
        if (first := int(np.searchsorted(places, place, side="right"))) < len(few):
            found.update(compress(few[first:], _settles(codes[name], levels[:, first:])))
    return [name for name in sample if name in found]


def _can_be_settled(codes: Ints, is_number: bool) -> bool:
    counts = np.bincount(codes[codes >= 0], minlength=1)
    return len(counts) <= (_MOST_LEVELS if is_number else 100) and counts.sum() - counts.max() >= _LEAST_ROWS


def _settles(codes: Ints, levels: np.ndarray) -> Bools:
    """For each column of `levels`, whether the codes give it. Blanks are -1, and speak neither way."""
    rows = np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]
    levels, starts = levels[rows], np.flatnonzero(np.diff(codes[rows], prepend=-1))
    highs = np.maximum.reduceat(levels, starts)
    lows = np.minimum.reduceat(levels.view(np.uint8), starts)  # a blank turns into the largest
    is_settled = (lows >= highs).all(axis=0) & (np.count_nonzero(levels >= 0, axis=0) > len(codes) / 2)
    if len(starts) * _LEAST_ROWS > len(rows):  # values that hardly repeat settle anything, unless in bands
        for place in np.flatnonzero(is_settled).tolist():
            seen = highs[highs[:, place] >= 0, place]
            is_settled[place] = (
                np.count_nonzero(np.diff(seen)) < len(np.unique(seen)) <= len(rows) / _LEAST_ROWS
            )
    return is_settled
