"""How sure it is that a row sums up some others.

Evidence is counted in digits: 3 means that chance would give such a match once in a thousand tries. A
column that adds up to the last cent is worth many, and a column of small counts next to none. A word such
as Total, or a label left blank, adds to it.
"""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from ....arrays import Bools, Floats, Ints
from ...grid import Cells
from ...values.numbers import matches
from ..reasons import LeftOut
from .vocabulary import IS_A_TOTAL, NAMES_A_STATISTIC, NAMES_A_TOTAL

ENOUGH = 3.0
_WORD, _HOLE = 2.5, 1.0


@dataclass(frozen=True, eq=False)
class Rows:
    places: Ints
    values: Floats
    """A line for each row, with NaN for a blank."""
    word: Bools
    """Its label has a word for a total in it."""
    only_word: Bools
    statistic: Bools
    leading: Bools
    """The word is in its first label, and so is no mere category, as "average" in a column of ratings is."""
    hole: Bools
    """It lacks a label that most rows have."""
    levels: Ints
    """A line for each row, with a number for each of its labels."""
    units: Floats
    """Each column's last decimal place."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: np.ndarray | slice) -> "Rows":
        each = ("places", "values", "word", "only_word", "statistic", "leading", "hole", "levels")
        return replace(self, **{name: getattr(self, name)[rows] for name in each})

    @property
    def cue(self) -> Floats:
        return _WORD * (self.word | self.statistic) + _HOLE * self.hole

    def with_rare_words_only(self) -> "Rows":
        """Where many rows have such a word, or it is not their name, it says nothing of any one."""
        words = self.leading & (self.word.sum() <= 4)
        statistics = self.leading & (
            self.statistic.sum() <= max(2, len(np.unique(self.levels[self.statistic, :1])))
        )
        return replace(
            self,
            word=self.word & words,
            only_word=self.only_word & words,
            statistic=self.statistic & statistics,
        )

    @property
    def are_labelled(self) -> bool:
        return self.levels.shape[1] > 0


@dataclass(frozen=True, eq=False)
class Parts:
    """Of the rows that each candidate might sum up, by column."""

    total: Floats
    count: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats) -> "Parts":
        count = (~np.isnan(values)).sum(axis=0)
        return cls(np.nansum(values, axis=0), count, np.fmin.reduce(values), np.fmax.reduce(values))

    @classmethod
    def of_runs(cls, values: Floats, starts: Ints, stops: Ints) -> "Parts":
        padded, edges = np.vstack([values, values[:1]]), np.column_stack([starts, stops]).ravel()
        sums = (
            np.add.reduceat(part, edges)[::2] for part in (np.nan_to_num(padded), 1.0 * ~np.isnan(padded))
        )
        return cls(
            next(sums), next(sums), np.fmin.reduceat(padded, edges)[::2], np.fmax.reduceat(padded, edges)[::2]
        )


def described(columns: list[Floats], labels: list[Cells], rows: slice) -> Rows:
    values = np.column_stack([column[rows] for column in columns])
    values[np.isinf(values)] = np.nan
    values = values[:, _independent(values[:200])]
    marks = np.zeros((5, len(values)), dtype=bool)
    unlabelled = np.ones(len(values), dtype=bool)
    levels = np.zeros((len(values), len(labels)), dtype=np.int64)
    for place, label in enumerate(labels):
        cells = label.take(rows)
        encoded = pc.dictionary_encode(cells.texts.combine_chunks().fill_null(""))
        words = np.array(
            [matches(encoded, words) for words in (NAMES_A_TOTAL, IS_A_TOTAL, NAMES_A_STATISTIC)]
        )
        empty = cells.is_empty
        marks |= [*words, words.any(axis=0) & unlabelled, empty & (empty.mean() <= 0.45)]
        unlabelled &= empty
        levels[:, place] = encoded.indices.to_numpy()
    units = np.nanquantile(last_place(values[:500]), 0.25, axis=0, method="lower")
    return Rows(
        np.arange(len(values)),
        values,
        marks[0],
        marks[1],
        marks[2],
        marks[3],
        marks[4],
        levels,
        np.nan_to_num(units, nan=1.0),
    )


def _independent(values: Floats) -> Bools:
    """A column that is a multiple of an earlier one adds up whenever that does, and proves nothing more."""
    directions = np.nan_to_num(values / np.sqrt(np.nansum(values**2, axis=0)))
    return ~np.tril(np.abs(directions.T @ directions) > 1 - 1e-12, -1).any(axis=1)


def last_place(values: Floats) -> Floats:
    """100 for 2,300 and 0.01 for 4.25; NaN for zero."""
    sizes = np.abs(values)
    first = 10 ** np.floor(np.log10(sizes))
    places = first * 1e-8
    for digits in range(7, -1, -1):
        steps = sizes / (first / 10**digits)
        places = np.where(np.abs(steps - np.round(steps)) < 1e-6, first / 10**digits, places)
    return np.where(sizes > 0, places, np.nan)


def evidence(values: Floats, parts: Parts, units: Floats, of_all: bool = False) -> tuple[Floats, Bools]:
    """That each row sums up its parts, in sums, averages or both; and whether any column is a sum."""
    given = ~np.isnan(values) & (parts.count > 0) & ((values != 0) | (parts.total != 0))
    size, off = np.abs(parts.total), np.abs(values - parts.total)
    rounding = units * (0.5 + 0.5 * np.sqrt(parts.count)) + size * (1e-3 if of_all else 1e-9)
    within = (values >= parts.low - units) & (values <= parts.high + units)
    several = (parts.total > parts.high) | (parts.total < parts.low) | (parts.low < 0) & (parts.high > 0)
    is_sum = given & (off <= rounding) & (several | (parts.count == 1))
    of_sum = np.log10((size / 2 if of_all else size / parts.count) / (2 * off + units)).clip(0, 6)
    shown, off = np.fmin(last_place(values), units), np.abs(values - parts.total / parts.count)
    is_mean = given & ~is_sum & (off <= 0.51 * shown)
    of_mean = np.log10((parts.high - parts.low) / 3 / (2 * off + shown)).clip(0, 4)
    digits = np.nan_to_num(np.where(is_sum, of_sum, np.where(is_mean, of_mean, 0)))
    # A weighted average or a count of distinct things cannot be checked, but lies between the parts and
    # their sum.
    unchecked = given & ~is_sum & ~is_mean
    possible = within | ((values > parts.high) & (values < parts.total))
    doubts = 0.5 * (unchecked & possible).sum(axis=1)
    doubts = np.where(digits.max(axis=1) >= 3, doubts.clip(max=1.5), doubts) + 2 * (
        unchecked & ~possible
    ).sum(axis=1)
    sums = (is_sum & (digits > 0.3)).sum(axis=1)
    # A row as large as many others together is itself unlikely, and a middling one is not.
    bonus = (
        ((sums > 1) | (digits.max(axis=1) > 2))
        & (sums > 0)
        & (sums == given.sum(axis=1))
        & (np.max(parts.count, axis=-1) > 3)
        & of_all
    )
    middling = (sums == 0) & (unchecked.any(axis=1) | (digits.sum(axis=1) < 0.8 * given.sum(axis=1)))
    total = digits.sum(axis=1) - doubts + bonus
    return np.where(middling, total.clip(max=1), total), sums > 0


def as_reasons(places: Ints, are_sums: Bools) -> dict[int, LeftOut]:
    pairs = zip(places.tolist(), are_sums.tolist(), strict=True)
    return {place: LeftOut.TOTAL if is_sum else LeftOut.SUMMARY for place, is_sum in pairs}


def is_largest(values: Floats, body: Floats) -> Bools:
    largest = (values > np.fmax.reduce(body)).sum(axis=1)
    return (largest > 0) & (largest >= (~np.isnan(values)).sum(axis=1) / 3)


def total_of_all(rows: Rows, by_name: bool = True) -> dict[int, LeftOut]:
    """The total of all the other rows, wherever it stands."""
    if not rows.are_labelled or len(rows) < 4:
        return {}
    rows = rows.with_rare_words_only()
    largest = np.bincount(np.nan_to_num(np.abs(rows.values)).argmax(axis=0)).argsort()[::-1][:3]
    named = np.flatnonzero(rows.only_word)
    for place in dict.fromkeys([*largest.tolist(), *(named.tolist() if len(named) < 3 else [])]):
        row, body = rows[place : place + 1], np.delete(rows.values, place, axis=0)
        parts = Parts.of(body)
        digits, sums = evidence(row.values, parts, rows.units, of_all=True)
        at_an_edge = place in (0, len(rows) - 1)
        if digits[0] > 0 and (sums[0] or row.word[0]) and digits[0] + row.cue[0] >= ENOUGH + (not at_an_edge):
            return as_reasons(row.places, sums)
        # With totals of parts among the others, those add up to two or three times the whole.
        for layers in (2, 3) if by_name else ():
            layered = evidence(row.values, replace(parts, total=parts.total / layers), rows.units)[0]
            is_whole = np.abs(row.values * layers - parts.total) <= rows.units * len(rows) ** 0.5
            if is_whole.sum() > 1 and layered[0] + row.cue[0] >= ENOUGH + 1.5:
                return {int(row.places[0]): LeftOut.TOTAL}
        if by_name and row.only_word[0] and len(named) < 3 and is_largest(row.values / 1.5, body)[0]:
            return {int(row.places[0]): LeftOut.TOTAL}
    return {}
