"""The profiles as tables, for the page, the report and the workbook alike."""

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...result import Result
from ...words import listed, percent
from .columns import ColumnSummary, Statistic, total_shares
from .profile import profiles
from .rules import rules

_EFFECTS = ((0.5, "strongly"), (0.25, "clearly"), (0.06, "a little"), (0.0, "hardly"))
TELLING_EFFECT = _EFFECTS[-2][0]


def who_table(result: Result) -> pd.DataFrame:
    """A line for each cluster."""
    found = profiles(result)
    table = pd.DataFrame(
        {
            "Cluster": result.names,
            "Rows": result.sizes,
            "Share": result.sizes / len(result.labels),
            "Suggested name": found.suggested_names,
            "Description": found.descriptions,
            "In figures": [
                "; ".join(f"{each.title}: {each.figures}" for each in own if each.figures)
                for own in found.traits
            ],
            "Not clustered on": [
                "; ".join(f"{each.title}: {each.figures}" for each in own) for own in found.asides
            ],
            "Most typical": [listed(result.prepared.row_names(rows)) for rows in found.typical],
        }
    )
    return table.merge(rule_table(result), how="left", on="Cluster") if rules(result) else table


def rule_table(result: Result) -> pd.DataFrame:
    found = rules(result)
    return pd.DataFrame(
        {
            "Cluster": result.names[: len(found)],
            "Rule": [rule.text for rule in found],
            "How well it does": [rule.record for rule in found],
        }
    )


def column_table(result: Result, of_total: bool = False) -> tuple[pd.DataFrame, Floats]:
    """A line of text for each column, and each cluster's standing in it."""
    lines, gaps = [], []
    for summary in profiles(result).columns:
        shares = _shares(result, summary) if of_total else None
        if of_total and shares is None:
            continue
        texts = summary.texts if shares is None else [*map(percent, shares), percent(1)]
        shown = summary.statistic.value if shares is None else "share of the total"
        used = "yes" if summary.is_clustered else "no"
        lines.append([summary.column, used, shown, *texts, effect_words(summary.effect)])
        gaps.append(summary.gaps)
    headings = ["Column", "Clustered on", "Figure", *result.names, "All", "Separates them"]
    return pd.DataFrame(lines, columns=headings), np.reshape(gaps, (len(lines), result.k))


def profile_table(result: Result) -> pd.DataFrame:
    """A line for each cluster and column, ready for a spreadsheet."""
    lines = []
    for summary in profiles(result).columns:
        shares = _shares(result, summary)
        for cluster, name in enumerate(result.names):
            lines.append(
                {
                    "Cluster": name,
                    "Column": summary.column,
                    "Clustered on": "yes" if summary.is_clustered else "no",
                    "Statistic": summary.statistic.value,
                    "In words": summary.texts[cluster],
                    "Value": summary.values[cluster],
                    "Overall value": summary.values[-1],
                    "Share of the total": np.nan if shares is None else shares[cluster],
                    "Difference in standard deviations": summary.gaps[cluster],
                    "Share of variation between clusters": summary.effect,
                }
            )
    return pd.DataFrame(lines, columns=None if lines else ["Cluster", "Column"])


def effect_words(effect: float) -> str:
    """How well a column with this eta squared separates the clusters."""
    return next(words for least, words in _EFFECTS if effect >= least)


def _shares(result: Result, summary: ColumnSummary) -> Floats | None:
    is_amount = summary.statistic in (Statistic.AVERAGE, Statistic.MEDIAN)
    return total_shares(result, summary.column) if is_amount else None
