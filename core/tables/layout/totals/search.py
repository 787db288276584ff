"""Rows that sum up other rows, under any name and wherever they stand."""

import warnings

import numpy as np

from ....arrays import Bools, Floats
from ...grid import Cells
from ...values.numbers import matches
from ..reasons import LeftOut
from .arithmetic import (
    ENOUGH,
    Parts,
    Rows,
    as_reasons,
    described,
    evidence,
    is_largest,
    last_place,
    total_of_all,
)
from .subtotals import find_subtotals
from .vocabulary import IS_A_SUBTOTAL

_MOST_COLUMNS, _MOST_ROUNDS, _MOST_AT_AN_EDGE = 24, 15, 8
_SCREENED_ROWS = 2_000


def find_totals(columns: list[Floats], labels: list[Cells], after_gap: Bools) -> dict[int, LeftOut]:
    """By their places among these rows. `labels` are the columns that are no measurements."""
    if not columns or len(after_gap) < 3:
        return {}
    columns = columns[:: -(-len(columns) // _MOST_COLUMNS)]
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        if len(after_gap) > 3 * _SCREENED_ROWS and not _worth_a_search(columns, labels):
            return {}
        rows, found = described(columns, labels, slice(0, len(after_gap))), dict[int, LeftOut]()
        for label in labels:
            found |= dict.fromkeys(
                np.flatnonzero(matches(label.written, IS_A_SUBTOTAL)).tolist(), LeftOut.TOTAL
            )
        found |= _appendix(rows, labels, after_gap)
        for _ in range(_MOST_ROUNDS):
            rows = rows[~np.isin(rows.places, list(found))]
            if len(rows) < 3 or not (
                more := find_subtotals(rows)
                or _named_totals(rows)
                or _at_the_edges(rows)
                or total_of_all(rows)
                or _halves(rows)
            ):
                break
            found |= more
    return found if len(found) < len(after_gap) - 1 else {}


def _worth_a_search(columns: list[Floats], labels: list[Cells]) -> bool:
    """A long table shows its subtotals in its first rows, and its total at an end or as its largest value."""
    count = len(columns[0])
    first = described(columns, labels, slice(0, _SCREENED_ROWS))
    last = described(columns, labels, slice(count - _MOST_AT_AN_EDGE, count))
    named = first.with_rare_words_only().only_word.any() or (last.leading.any() and not first.leading.any())
    if named or find_subtotals(first):
        return True
    for values in columns[:8]:
        total = values.sum()
        if (
            np.fmax.reduce(values) > 0.2 * (np.nansum(values) if np.isnan(total) else total)
            and np.fmin.reduce(values) >= 0
        ):
            return True
    return False


def _named_totals(rows: Rows) -> dict[int, LeftOut]:
    """Subtotals that no longer add up, as after rows were filtered out: named so, with a label blank,
    and large."""
    named = rows.word & rows.leading & rows.hole
    if not 0 < named.sum() < len(rows) / 2:
        return {}
    large = is_largest(rows.values[named] / 1.5, rows.values[~named])
    return dict.fromkeys(rows.places[named][large].tolist(), LeftOut.TOTAL)


def _at_the_edges(rows: Rows) -> dict[int, LeftOut]:
    """A block of first or last rows, each of them a statistic of all the others."""
    rows = rows.with_rare_words_only()
    for side in (rows, rows[::-1]):
        for size in range(min(_MOST_AT_AN_EDGE, len(side) - 2), 0, -1):
            block, body = side[-size:], side.values[:-size]
            if size > 1 and len(body) < 3:
                continue
            digits, sums = evidence(block.values, Parts.of(body), side.units, of_all=True)
            needed = (ENOUGH if rows.are_labelled else ENOUGH + 2) + ~sums + 2 * (len(body) < 3)
            certain = (digits > 0) & (digits + block.cue >= needed)
            named = block.word | block.statistic
            if not (certain.any() or (named | block.hole).all()):
                continue
            beside = certain.any() & ((digits >= 0.8) | (_other_statistics(block, body) >= 1))
            matched = named & (_other_statistics(block, body) > 0)
            if (certain | beside | matched | _is_like_its_name(block, body)).all():
                return as_reasons(block.places, sums | (block.word & is_largest(block.values, body)))
    return {}


def _other_statistics(block: Rows, body: Floats) -> Floats:
    """The evidence that each row is the lowest, a quartile, the highest, the spread or the count; 0 if
    not."""
    count, spread = (~np.isnan(body)).sum(axis=0), np.nanstd(body, axis=0, ddof=1)
    statistics = np.array(
        [
            *np.nanquantile(body, [0, 0.25, 0.5, 0.75, 1], axis=0),
            *(
                count,
                spread,
                spread**2,
                spread / np.sqrt(count),
                np.nanstd(body, axis=0),
                np.nanmean(body, axis=0),
            ),
        ]
    )
    values = block.values[:, None]
    shown = np.fmin(last_place(values), block.units)
    fits, given = np.abs(values - statistics) <= 0.51 * shown, (~np.isnan(values)).sum(axis=2)
    chance = np.array([((body == row).sum(axis=0) + 1) / (count + 1) for row in block.values])[:, None]
    digits = (fits * -np.log10(chance)).sum(axis=2) + 1e-9
    return np.where((fits.sum(axis=2) >= 0.8 * given) & (given > 0), digits, 0).max(axis=1)


def _is_like_its_name(block: Rows, body: Floats) -> Bools:
    """Called a total, and too large to be a row, or as central as a weighted average: its parts may be
    missing."""
    central = np.abs(block.values - np.nanmean(body, axis=0)) <= np.nanstd(body, axis=0)
    is_central = central.sum(axis=1) >= 0.7 * (~np.isnan(block.values)).sum(axis=1)
    is_ceiling = (block.values >= np.fmax.reduce(body)).all(axis=1) & (body.shape[1] > 2)  # "points possible"
    by_word = (block.word & is_largest(block.values, body)) | (
        is_central & (block.only_word | (block.word & block.hole))
    )
    return by_word | (block.hole & is_ceiling)


def _halves(rows: Rows) -> dict[int, LeftOut]:
    """Totals of parts that stand away from them: a few rows, in a block or under one label, equal all
    the rest."""
    if not rows.are_labelled or len(rows) < 6:
        return {}
    values = np.nan_to_num(rows.values)
    total, most = values.sum(axis=0), int(0.4 * len(rows))

    def nearest_half(sums: Floats) -> int:
        return int(np.nan_to_num(np.abs(sums / total - 0.5), nan=1).min(axis=1).argmin())

    steps = np.arange(len(rows))
    choices = [steps <= nearest_half(values[:most].cumsum(axis=0))]
    choices.append(steps[::-1] <= nearest_half(values[::-1][:most].cumsum(axis=0)))
    for levels in rows.levels.T:
        if levels.max() < len(rows) / 2:
            choices.append(
                levels == nearest_half(np.column_stack([np.bincount(levels, part) for part in values.T]))
            )
    for chosen in [*choices, rows.word, rows.hole]:
        if 2 <= chosen.sum() <= most:
            parts = Parts.of(rows.values[~chosen])
            summed = np.abs(values[chosen].sum(axis=0) - parts.total) <= rows.units * np.sqrt(len(rows))
            few = values[chosen].sum(axis=0)[None] / np.where(
                summed, 1, chosen.sum()
            )  # the others may be averages
            digits, sums = evidence(few, parts, rows.units)
            cue = rows.cue[chosen].min()
            if sums[0] and digits[0] + cue >= ENOUGH + 1.5 and (summed.sum() > 1 or cue > 0):
                return dict.fromkeys(rows.places[chosen].tolist(), LeftOut.TOTAL)
    return {}


def _appendix(rows: Rows, labels: list[Cells], after_gap: Bools) -> dict[int, LeftOut]:
    """Weighted averages of regions and the like: after a gap, with no rank or code, and the whole
    among them."""
    rows = rows.with_rare_words_only()
    for start in np.flatnonzero(after_gap)[:20].tolist():
        if 0.6 * len(rows) <= start < len(rows) - 1 and rows.only_word[start:].any():
            lacking = any(
                cells.is_empty[start:].all() and cells.is_empty[:start].mean() < 0.1 for cells in labels
            )
            if lacking or after_gap.argmax() == start:
                return dict.fromkeys(range(start, len(rows)), LeftOut.SUMMARY)
    return {}
