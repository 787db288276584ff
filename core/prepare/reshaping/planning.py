"""What to build for each thing: what the user asks for, or else what an analyst would."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...compute import in_parallel
from ...errors import InputError
from ...tables.roles import MOST_LEVELS
from ...tables.table import Table
from ..columns.answers import natural_order
from ..columns.headings import is_time, place_among, words
from ..columns.survey import survey
from ..recipe import level_key, match_columns
from .periods import period_of, require_like_period
from .plan import SUMMARIES, Plan, Summary
from .tables import Reshaped, reshape, texts_of
from .things import is_occasion, long_way

if TYPE_CHECKING:
    from ..options import Preparation

_LINES_JUDGED = 10_000
_MOST_SHARES = 12
_SURE, _WORTHWHILE = 4.0, 1.3  # standard deviations past chance, and times the spread that chance gives
_MONEY = re.compile(r"sales|revenue|amount|total|spen[dt]|paid|payment|value|betrag|umsatz|金额|销售")
_PRICE = re.compile(r"price|preis|单价")
_QUANTITY = re.compile(r"quantity|qty|units|menge|数量")
_ADDS_UP = re.compile(r"profit|cost|fee|tax|\bcount|duration|minutes|seconds|clicks|views|items")
_RATE = re.compile(r"\b(?:rate|percent|pct|ratio|avg|average|mean|per)\b")


def shaped(table: Table, preparation: "Preparation") -> Table:
    """The table whose rows are clustered. It is the table itself unless lines are grouped or swapped."""
    if isinstance(table, Reshaped) or table.is_matrix or (preparation.per is None and not preparation.swap):
        return table
    keep = tuple(condition for condition in preparation.keep if condition[0] in table.guesses)
    asked = (preparation.per, preparation.summaries, preparation.across, keep)
    return survey(table).reshaped.get(asked, lambda: _reshaped(table, *asked))


def shaped_again(table: Table, plan: Plan, needed: Sequence[str]) -> Table:
    """By a saved plan. A table that has the `needed` columns is taken to be in shape already."""
    if all(name in table.guesses for name in needed):
        return table
    if plan.per is None:
        return reshape(table, plan)
    key = str(match_columns(plan.columns, table.frame)[plan.per].name)
    carried = {*_Log(table, key).constants, *needed} - {key, plan.across}
    things = reshape(table, plan, [name for name in table.guesses if name in carried])
    if plan.period:
        require_like_period(table, plan, len(things.frame))
    return things


def possible_summaries(table: Table, per: str) -> list[tuple[str, str]]:
    """All that could be asked for, as (column, how)."""
    known, possible = survey(table), [(per, "count")]
    for name, guess in table.guesses.items():
        if name == per:
            continue
        if known.kinds[name] == "M":
            possible += [(name, "recency"), (name, "count")]
        elif guess.role == "feature":
            possible += [(name, "sum"), (name, "average")]
            if _PRICE.search(words(name)) and _quantity(table):
                possible.append((name, "spend"))
        else:
            possible.append((name, "shares" if guess.role == "category" else "count"))
    return possible


def _reshaped(
    table: Table,
    per: str | None,
    asked: tuple[tuple[str, str], ...],
    across: str | None,
    keep: tuple[tuple[object, ...], ...],
) -> Reshaped:
    if per is None:
        return reshape(table, Plan(None, keep=keep))
    if unknown := [name for name in (per, across, *dict(asked)) if name and name not in table.guesses]:
        raise InputError(
            f"{table.name} has no column “{unknown[0]}”. "
            f"Its columns are: {', '.join(list(table.guesses)[:30])}."
        )
    if across and not table.frame[across].count():
        raise InputError(f"“{across}” is empty, so there is nothing to make columns for.")
    # Telling texts apart is most of the work, and several columns can be looked through at once.
    categories = [name for name, guess in table.guesses.items() if guess.role == "category" and not asked]
    known, coded = survey(table), [per, *categories[:3]]
    in_parallel(lambda task: known.codes(coded[task]), len(coded))
    log, background = _Log(table, per), set[tuple[str, str]]()
    natural = None if asked else long_way(table, per)
    across = across or natural
    if not asked and across and across != natural:  # most cells of a log are empty, and a total is then 0
        asked = tuple(log.totals()[:1]) or ((per, "count"),)
    elif not asked and across:
        asked = tuple((name, "average") for name in log.measures if name != across) or ((per, "count"),)
    elif not asked:
        asked, background = log.usual_summaries()
    summaries = {pair: _summary(table, *pair) for pair in asked}
    plan = Plan(per, tuple(summaries.values()), across, _levels(table, across) if across else (), keep)
    if log.dates and not (across and (across in log.dates or is_time(across))):
        plan = replace(plan, period=period_of(table, log.dates[0], keep))
    carried = [name for name in log.constants if name != across]
    return reshape(table, plan, carried, [summaries[pair] for pair in background])


def _summary(table: Table, name: str, how: str) -> Summary:
    values = table.frame[name]
    needs = {"sum": "f", "average": "f", "spend": "f", "recency": "M"}.get(how, values.dtype.kind)
    if values.dtype.kind != needs or not values.count():
        held = "dates" if needs == "M" else "numbers" if needs == "f" else "values"
        raise InputError(f"“{SUMMARIES[how]}” needs a column of {held}, and “{name}” is not one.")
    if how == "recency":
        return Summary(name, how, period=(str(values.min().date()), str(values.max().date())))
    if how == "spend":
        if not (quantity := _quantity(table)):
            raise InputError(f"{table.name} has no column of quantities to multiply “{name}” by.")
        return Summary(name, how, times=quantity)
    levels = _levels(table, name) if how == "shares" else ()
    if len(levels) > MOST_LEVELS:
        raise InputError(f"“{name}” has {len(levels):,} different values, and shares take {MOST_LEVELS}.")
    return Summary(name, how, levels)


def _levels(table: Table, name: str) -> tuple[str, ...]:
    distinct = survey(table).codes(name)[1]
    if distinct.dtype.kind in "fM":
        return tuple(texts_of(distinct.sort_values()))
    return tuple(natural_order({level_key(text): text for text in sorted(distinct, reverse=True)}.values()))


def _quantity(table: Table) -> str | None:
    return next((name for name in table.features if _QUANTITY.search(words(name))), None)


class _Log:
    """All the lines of some of the things."""

    def __init__(self, table: Table, per: str) -> None:
        self.table, self.per, (owners, things) = table, per, survey(table).codes(per)
        if not len(things):
            raise InputError(f"“{per}” is empty, so there is nothing to make rows for.")
        chosen = np.zeros(len(things) + 1, dtype=bool)
        chosen[: -1 : int(np.clip(len(owners) // _LINES_JUDGED, 1, max(1, len(things) // 30)))] = True
        rows = np.flatnonzero(chosen[owners])
        self.lines, self.owners = table.frame.iloc[rows], pd.factorize(owners[rows])[0]
        self.distinct = self.lines.groupby(self.owners).nunique()
        same = (self.distinct <= 1).all() & (len(rows) > len(self.distinct))
        self.constants = [n for n in table.guesses if n != per and same[n] and self.lines[n].nunique() > 1]
        varying = [name for name in table.guesses if name != per and not same[name]]
        place = place_among(self.lines, table.features) or ()
        numbers = [n for n in varying if table.guesses[n].role == "feature"]
        self.measures = [n for n in numbers if not is_time(n) and n not in place]
        self.dates = [n for n in varying if self.lines[n].dtype.kind == "M"]
        self.dates.sort(key=lambda name: name in table.doubtful_dates)
        categories = [n for n in varying if table.guesses[n].role == "category" and not is_time(n)]
        self.categories = [name for name in categories if self.lines[name].nunique() <= _MOST_SHARES]
        numbered = [n for n in varying if table.guesses[n].role not in ("feature", "category", "date")]
        repeated = [n for n in numbered if is_occasion(n) and self.lines[n].nunique() < 0.95 * len(rows)]
        self.occasion = next(iter(repeated), None)

    def usual_summaries(self) -> tuple[tuple[tuple[str, str], ...], set[tuple[str, str]]]:
        """How often, how much and how lately; and all else that tells things apart more than chance would.

        Gives all that is built, and that part of it which only describes.
        """
        totals = self.totals()
        usual = [(self.occasion or self.per, "count"), *totals[:1], *((n, "recency") for n in self.dates[:1])]
        averages = [(name, "average") for name in self.measures]
        shares = [(name, "shares") for name in self.categories]
        # The lines of one order share its address and its discount, so each order counts once.
        once = ~self.lines.duplicated([self.per, self.occasion]).to_numpy() if self.occasion else slice(None)
        lines, owners = self.lines[once], self.owners[once]
        telling = [pair for pair in averages if _differ(lines[[pair[0]]].rank(), owners)]
        telling += [pair for pair in shares if _differ(pd.get_dummies(lines[pair[0]], dtype=float), owners)]
        if not telling:  # and every thing may have as many lines as the next
            telling = usual + ([] if totals else averages)
        elif self._activity_differs(lines, owners):
            telling += usual
        built = (*usual, *totals[1:], *averages, *shares)
        return built, set(built) - set(telling)

    def totals(self) -> list[tuple[str, str]]:
        """The main amount first."""
        said = {name: words(name) for name in self.measures if not _RATE.search(words(name))}
        money, prices, quantities, others = (
            [name for name in said if form.search(said[name])]
            for form in (_MONEY, _PRICE, _QUANTITY, _ADDS_UP)
        )
        paid = [(name, "spend" if quantities else "sum") for name in prices[:1] if not money]
        return list(dict.fromkeys([*paid, *((name, "sum") for name in (*money, *quantities, *others))]))

    def _activity_differs(self, lines: pd.DataFrame, owners: np.ndarray) -> bool:
        """Whether some come more often than others, or have stopped coming, beyond what chance gives."""
        counts = np.bincount(owners)
        if _beyond_chance(counts.var() / counts.mean(), len(counts) - 1):
            return True
        return any(_differ(lines[[name]].rank(), owners) for name in self.dates[:1])


def _differ(values: pd.DataFrame, owners: np.ndarray) -> bool:
    """An analysis of variance: whether the things' averages lie farther apart than chance would put them."""
    groups = values.groupby(owners)
    count, lines, width = groups.ngroups, len(values), max(values.shape[1] - 1, 1)
    between = float((groups.count() * (groups.mean() - values.mean()) ** 2).sum().sum())
    within = float((values.var(ddof=0) * values.count()).sum()) - between
    if count < 2 or lines == count or within <= 1e-9 * between:
        return between > 0
    freedom = 1 / (1 / (count - 1) + 1 / (lines - count))
    return _beyond_chance(between / (count - 1) / (within / (lines - count)), freedom * width)


def _beyond_chance(ratio: float, freedom: float) -> bool:
    return bool(ratio > max(_WORTHWHILE, 1 + _SURE * np.sqrt(2 / max(freedom, 1))))
