"""The stretch of time that a log covers, on which its counts and totals depend."""

import pandas as pd

from ...arrays import sample_rows
from ...errors import InputError
from ...tables.table import Table
from ...words import plural
from ..recipe import find_columns
from ..rows.filters import Filter, kept_rows
from .plan import Plan

_LINES_JUDGED, _LEAST_THINGS, _PLAINLY_LONGER = 10_000, 5, 1.5


def period_of(table: Table, name: str, keep: tuple[Filter, ...]) -> tuple[str, ...]:
    """As `Plan.period`, or empty if the dates do not tell. A stray date does not stretch it."""
    dates = table.frame[name][kept_rows(table.frame, keep)] if keep else table.frame[name]
    if dates.dtype.kind != "M" or name in table.doubtful_dates or not dates.count():
        return ()
    early, late = dates.dropna().iloc[sample_rows(dates.count(), _LINES_JUDGED)].quantile([0.05, 0.95])
    dates = dates[dates.between(early - (late - early), late + (late - early))]
    return name, str(dates.min().date()), str(dates.max().date())


def require_like_period(table: Table, plan: Plan, things: int) -> None:
    dates = find_columns([plan.period[0]], table.frame).get(plan.period[0])
    if dates is None or not (period := period_of(table, str(dates.name), plan.keep)):
        return
    ratio = _days(period) / _days(plan.period)
    # The lines of a few customers need not reach either end of the period that they were taken from.
    if ratio > _PLAINLY_LONGER or (ratio < 1 / _PLAINLY_LONGER and things >= _LEAST_THINGS):
        raise InputError(
            f"These lines cover {_in_words(period)}, but the model was made from {_in_words(plan.period)}. "
            "Counts and totals over such different periods cannot be compared, so nothing was labelled. "
            f"Use about {plural(_days(plan.period), 'day')} of lines, or cluster this table afresh."
        )


def _days(period: tuple[str, ...]) -> int:
    return abs(pd.Timestamp(period[2]) - pd.Timestamp(period[1])).days + 1


def _in_words(period: tuple[str, ...]) -> str:
    return f"{plural(_days(period), 'day')} ({period[1]} to {period[2]})"
