"""How to make one row for each thing. A saved model keeps the plan, and so builds the same columns."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import pandas as pd

from ...errors import InputError
from ..rows.filters import Filter, is_filter

SUMMARIES = {
    "count": "How many different",
    "sum": "Total",
    "average": "Average",
    "spend": "Total of price × quantity",
    "recency": "Days since the last",
    "shares": "Share of each",
}


@dataclass(frozen=True)
class Summary:
    column: str
    how: str
    """A count of the column that names the things is the count of their lines."""
    levels: tuple[str, ...] = ()
    """For shares."""
    times: str = ""
    """For spend: the column of quantities."""
    period: tuple[str, ...] = ()
    """For recency: the first and last date of the original table."""


@dataclass(frozen=True)
class Plan:
    per: str | None
    """None swaps rows and columns."""
    summaries: tuple[Summary, ...] = ()
    across: str | None = None
    headings: tuple[str, ...] = ()
    """The values of `across`, in order."""
    keep: tuple[Filter, ...] = ()
    """Applied to the lines."""
    period: tuple[str, ...] = ()
    """What the counts and totals cover: the column of dates, its first day and its last."""

    @property
    def columns(self) -> list[str]:
        """Those that the lines must have."""
        summarised = [name for summary in self.summaries for name in (summary.column, summary.times)]
        return list(dict.fromkeys(filter(None, [self.per, self.across, *summarised])))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            summaries = tuple(Summary(**with_tuples(summary)) for summary in data["summaries"])
            plan = cls(**with_tuples(data) | {"summaries": summaries})
            texts = [plan.per or "", plan.across or "", *plan.headings, *plan.period]
            texts += [text for s in summaries for text in (s.column, s.times, *s.levels, *s.period)]
            sound = (
                all(isinstance(text, str) for text in texts)
                and (not plan.period or len(pd.to_datetime(plan.period[1:], format="%Y-%m-%d").dropna()) == 2)
                and all(map(is_filter, plan.keep))
                and all(s.how in SUMMARIES and bool(s.times) == (s.how == "spend") for s in summaries)
                and all(len(pd.to_datetime(s.period).dropna()) == 2 for s in summaries if s.how == "recency")
            )
        except (TypeError, KeyError, ValueError, AttributeError):
            sound = False
        if not sound:
            raise InputError("The saved way of making one row for each thing is damaged.")
        return plan


def with_tuples(value: Any) -> Any:
    """In place of lists, at any depth."""
    if isinstance(value, dict):
        return {name: with_tuples(item) for name, item in value.items()}
    return tuple(map(with_tuples, value)) if isinstance(value, list | tuple) else value
