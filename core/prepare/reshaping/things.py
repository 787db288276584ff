"""Whether a table has many rows for each thing, and for which things."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...tables.roles import MOST_LEVELS
from ...tables.table import Table
from ..columns.headings import is_time, words
from ..columns.survey import survey

_LEAST_THINGS = 8
_MOST_COLUMNS, _MOST_OFFERED = 100, 4
_FULL_GRID, _NO_REPEATS = 0.6, 0.98
_ACTOR = re.compile(
    r"\b(?:customer|cust|client|user|member|patient|account|card|shopper|buyer|visitor|guest|donor|student|"
    r"employee|person|subject|participant|respondent|player|driver|household|kunden?|cliente)(?:id|s|nummer)?"
    r"(?: (?:id|no|nr|number|name|key|code|unique id))?$|^e ?mail$|客户|用户|会员"
)
_THING = re.compile(
    r"(?:^| )(?:id|key|sku|store|shop|product|item|device|sensor|machine|company|ticker)$|编号"
)
_OCCASION = re.compile(r"\b(?:order|invoice|transaction|receipt|basket|session|visit|booking)|订单")
_ATTRIBUTE = re.compile(
    r"\b(?:city|town|state|county|zip|postal|post|country|region|address|type|category)\b"
)
_VALUE = re.compile(r"(?:obs )?values?|wert|valeur|valor|数值")


@dataclass(frozen=True)
class Thing:
    column: str
    count: int
    across: str | None
    """The column whose values would stand side by side, if the table is a long one."""


def likely_things(table: Table) -> list[Thing]:
    """The likeliest first. Empty for a table that has one row for each thing already."""
    if table.is_matrix or table.frame.shape[1] > _MOST_COLUMNS:
        return []
    return survey(table).choices.get("things", lambda: _likely_things(table))


def is_occasion(name: str) -> bool:
    """Whether a column of this name would number the orders or visits, each of which has a few lines."""
    return bool(_OCCASION.search(words(name)))


def long_way(table: Table, per: str) -> str | None:
    """The column of which each thing has about every value once."""
    known, (owners, things) = survey(table), survey(table).codes(per)
    measures = [name for name in table.features if not is_time(name) and name != per]
    if not measures:
        return None
    timed = [name for name, kind in known.kinds.items() if kind == "M" or is_time(name)]
    named = [name for name, guess in table.guesses.items() if guess.role == "category" and name not in timed]
    has_values = len(measures) == 1 and _VALUE.fullmatch(words(measures[0]))
    for name in [*named, *timed] if has_values else [*timed, *named]:
        width = known.sample[name].nunique()
        is_variable = has_values and name in named
        if name == per or width < 2 or _FULL_GRID * len(things) * width > len(owners):
            continue
        codes, distinct = known.codes(name)
        if not is_variable and len(things) * len(distinct) < _NO_REPEATS * len(owners):
            continue
        pairs = len(pd.unique((owners * len(distinct) + codes)[(owners >= 0) & (codes >= 0)]))
        if pairs >= _FULL_GRID * len(things) * len(distinct) and (
            is_variable or pairs >= _NO_REPEATS * len(owners)
        ):
            return name
    return None


def _likely_things(table: Table) -> list[Thing]:
    known, found = survey(table), []
    has_dates = "M" in known.kinds.values()
    for place, (name, guess) in enumerate(table.guesses.items()):
        said, kind = words(name), known.kinds[name]
        is_actor = bool(_ACTOR.search(said))
        is_number = kind == "f" and guess.role == "feature"
        if kind == "M" or is_time(name) or (is_number and not _is_numbered_actor(known.sample[name], said)):
            continue
        count, lines_each = len(known.codes(name)[1]), 1.3 if is_actor or is_occasion(name) else 2.5
        if not _LEAST_THINGS <= count <= table.frame[name].count() / lines_each:
            continue
        across = long_way(table, name)
        is_named = bool(_THING.search(said)) and (has_dates or place == 0)
        is_busy = has_dates and MOST_LEVELS < count <= len(table.frame) / 3 and not _ATTRIBUTE.search(said)
        likelihood = [
            is_actor,
            bool(across),
            is_named and not is_occasion(name),
            is_named,
            is_busy,
        ]
        if any(likelihood):
            found.append((likelihood, Thing(name, count, across)))
    ranked = [thing for _, thing in sorted(found, key=lambda item: item[0], reverse=True)]
    # A name beside an identifier is the same thing twice.
    firsts = [t for n, t in enumerate(ranked) if not any(_same(t, earlier) for earlier in ranked[:n])]
    return firsts[:_MOST_OFFERED]


def _is_numbered_actor(values: pd.Series, said: str) -> bool:
    """ "Customer" may number the customers, but "customers" counts them."""
    is_singular = not said.endswith("s") and " " not in said
    return (
        is_singular and bool(_ACTOR.search(said) or _THING.search(said)) and not np.any(values.dropna() % 1)
    )


def _same(thing: Thing, other: Thing) -> bool:
    same_stem = words(thing.column).split()[:1] == words(other.column).split()[:1]
    return thing.count == other.count or (same_stem and abs(thing.count - other.count) < 0.05 * other.count)
