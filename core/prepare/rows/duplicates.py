"""Rows that repeat an earlier one in everything but their identifier."""

import numpy as np

from ...arrays import Ints
from ...tables.table import Table
from ..columns.survey import survey

_FINE = 20  # different values; in a table of a few answers, equal rows are no slip


def repeated_rows(table: Table) -> Ints:
    """All but the first of each set of equal rows."""
    return survey(table).choices.get("repeated rows", lambda: _repeated_rows(table))


def suspect_rows(table: Table) -> Ints:
    """The repeated rows, if there are far more of them than chance would give."""
    sample = survey(table).sample[_compared(table)[:100]]
    shares = [values.value_counts(normalize=True, dropna=False) for _, values in sample.items()]
    if max(map(len, shares), default=0) < min(_FINE, len(sample) / 2):
        return np.zeros(0, np.int64)
    by_chance = len(table.frame) ** 2 / 2 * np.prod([np.square(share).sum() for share in shares])
    rows = repeated_rows(table)
    has_identifier = len(_compared(table)) < len(table.guesses)
    return rows if len(rows) > max(20 * by_chance, not has_identifier) else rows[:0]


def _compared(table: Table) -> list[str]:
    sample = survey(table).sample
    naming = (name for name, guess in table.guesses.items() if guess.role in ("identifier", "name"))
    # A customer's number in a log is a fact about the line.
    own = {name for name in naming if sample[name].nunique() > 0.8 * len(sample)}
    return [name for name in table.guesses if name not in own]


def _repeated_rows(table: Table) -> Ints:
    frame = table.frame[_compared(table)]
    finest = survey(table).sample[frame.columns[:100]].nunique().nlargest(2).index
    if not len(finest):
        return np.zeros(0, np.int64)
    maybe = np.flatnonzero(frame.duplicated(finest, keep=False) & frame[finest].notna().any(axis=1))
    return maybe[frame.iloc[maybe].duplicated().to_numpy()] if len(maybe) else maybe
