"""Carrying out a plan: a Table with one row for each thing, which remembers its lines."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...compute import in_parallel
from ...errors import InputError
from ...tables.column_names import unique_names
from ...tables.limits import check_shape
from ...tables.roles import Guess
from ...tables.table import Table, as_written
from ...words import plural, quoted, sentences
from ..columns.survey import survey
from ..reasons import Reason
from ..recipe import Feature, level_key, level_names, match_columns
from ..rows.filters import in_words, kept_rows
from .plan import Plan, Summary

_NUMBERED = r"(?:[ _](?i:id|no|number)|(?<=[a-z])(?:ID|Id|No))$"
_ADDED_UP = ("count", "sum", "spend")
_BUILT = Guess("feature", "Built from the lines.")


@dataclass(frozen=True, eq=False, kw_only=True)
class Reshaped(Table):
    source: Table = field(repr=False)
    plan: Plan
    origins: Mapping[str, str] = field(default_factory=dict)
    """For each column that was built, the source's column."""
    background: tuple[str, ...] = ()
    """Columns of numbers that should describe the clusters, and not make them."""
    totals: tuple[str, ...] = ()
    """Columns that grow with the period that the lines cover."""

    def plan_for(self, names: Sequence[str]) -> Plan:
        """Without the summaries that these columns do not need, so that a new file may lack their sources."""
        plan = self.plan if {*names} & {*self.totals} else replace(self.plan, period=())
        if plan.across is not None:  # the names of a pivot's columns depend on all of its summaries
            return plan
        needed = {self.origins.get(name) for name in names}
        return replace(plan, summaries=tuple(s for s in plan.summaries if s.column in needed))

    def built_from(self, names: Iterable[str]) -> tuple[str, ...]:
        """A column of the source stands for those that were built from it."""
        found: list[str] = []
        for name in names:
            built = [name] if name in self.guesses else [n for n in self.origins if self.origins[n] == name]
            if not built:
                raise InputError(f"Nothing was built from “{name}”. Choose from {quoted(self.features, 12)}.")
            found += built
        return tuple(dict.fromkeys(found))


@dataclass(frozen=True, eq=False, kw_only=True)
class Summarised(Reshaped):
    owners: Ints = field(repr=False)
    """For each row of the source's frame, its row here; -1 if it has none."""
    reasons: Mapping[Reason, Ints] = field(repr=False)
    """The lines that have none."""


def reshape(
    table: Table, plan: Plan, carried: Sequence[str] = (), background: Iterable[Summary] = ()
) -> Reshaped:
    """`carried` names columns that are the same on all lines of a thing."""
    if plan.per is None:
        return _swapped(table, plan)
    lines = match_columns(plan.columns, table.frame)
    table.require_clear_dates([values.name for values in lines.values()])
    key = str(lines[plan.per].name)
    owners, firsts, reasons = _owners(table, key, plan)
    columns = {name: table.frame[name].iloc[firsts].reset_index(drop=True) for name in (key, *carried)}
    built = list(_built(table, lines, plan, owners, len(firsts)))
    names = unique_names([name for name, _, _ in built], taken=columns)
    frame = pd.DataFrame(columns | {name: values for name, (_, _, values) in zip(names, built, strict=True)})
    guesses = {name: table.guesses[name] for name in columns} | dict.fromkeys(names, _BUILT)
    aliases = [name for name in carried if guesses[name].role in ("name", "ignored")]
    guesses |= dict.fromkeys(aliases, Guess("identifier", "Another name for it."))
    guesses[key] = Guess("name", "There is one row for each.")
    quiet = set(background)
    note = sentences(
        f"{plural(int((owners >= 0).sum()), 'line')} made {plural(len(firsts), 'row')},",
        f"one for each “{key}”.",
        plan.across and f"Each “{plan.across}” has its own column.",
        *(f"Only lines where {in_words(condition)} count." for condition in plan.keep),
        *(f"{plural(len(rows), 'line')} left out, each because {why}." for why, rows in reasons.items()),
    )
    return Summarised(
        table.name,
        frame,
        guesses,
        lambda: _cells(table, frame, firsts, list(columns)),
        how_read=table.how_read,
        notes=(*table.notes, note),
        found=table.found,
        doubtful_dates=tuple(name for name in table.doubtful_dates if name in carried),
        source=table,
        plan=plan,
        origins={name: summary.column for name, (_, summary, _) in zip(names, built, strict=True)},
        background=(*carried, *(n for n, (_, s, _) in zip(names, built, strict=True) if s in quiet)),
        totals=tuple(n for n, (_, s, _) in zip(names, built, strict=True) if s.how in _ADDED_UP),
        owners=owners,
        reasons=reasons,
    )


def texts_of(values: pd.Index | pd.Series) -> list[str]:
    return level_names(pd.Series(values)).tolist()


def _owners(table: Table, key: str, plan: Plan) -> tuple[Ints, Ints, dict[Reason, Ints]]:
    """Each line's thing, in order of first appearance; and each thing's first line."""
    owners, things = survey(table).codes(key)
    reasons, count = {Reason.NO_OWNER: np.flatnonzero(owners < 0)}, len(things)
    if plan.keep:
        kept = kept_rows(table.frame, plan.keep)
        reasons[Reason.FILTERED], kept = np.flatnonzero(~kept & (owners >= 0)), kept & (owners >= 0)
        renumbered, remaining = pd.factorize(owners[kept])
        owners, count = np.full(len(owners), -1), len(remaining)
        owners[kept] = renumbered
    if not count:
        raise InputError(f"No line with a “{key}” is left. Keep more of them, or choose another column.")
    firsts = np.searchsorted(np.maximum.accumulate(owners), np.arange(count))
    return owners, firsts, {why: rows for why, rows in reasons.items() if len(rows)}


def _built(
    table: Table, lines: Mapping[str, pd.Series], plan: Plan, owners: Ints, count: int
) -> Iterator[tuple[str, Summary, Floats]]:
    """Bin 0 takes the lines that belong nowhere."""
    if plan.across is None:
        bins, asked = owners + 1, plan.summaries
        built = in_parallel(
            lambda n: list(_summarise(table, lines, plan, asked[n], bins, count + 1)), len(asked)
        )
        for summary, columns in zip(asked, built, strict=True):
            yield from ((name, summary, values[1:]) for name, values in columns)
        return
    width, across = len(plan.headings), lines[plan.across]
    check_shape(count, width * sum(len(summary.levels) or 1 for summary in plan.summaries))
    places = _places(table, across, plan.headings)
    bins = np.where((owners < 0) | (places < 0), 0, owners * width + places + 1)
    # "Week 3" is a time and "3" is not, but "1990" says enough.
    bare = across.dtype.kind == "f" and not all(len(heading) == 4 for heading in plan.headings)
    headings = [f"{plan.across} {heading}" if bare else heading for heading in plan.headings]
    for summary in plan.summaries:
        for name, values in _summarise(table, lines, plan, summary, bins, count * width + 1):
            stem = summary.column if summary.how == "average" else name
            alone = len(plan.summaries) == 1 and not summary.levels
            for heading, column in zip(headings, values[1:].reshape(count, width).T, strict=True):
                yield heading if alone else f"{stem} {heading}", summary, column


def _summarise(
    table: Table, lines: Mapping[str, pd.Series], plan: Plan, summary: Summary, bins: Ints, size: int
) -> Iterator[tuple[str, Floats]]:
    name, values = summary.column, lines[summary.column]
    if summary.how == "count" and name == plan.per:
        yield "Number of lines", np.bincount(bins, minlength=size).astype(np.float64)
    elif summary.how == "count":
        codes, distinct = survey(table).codes(str(values.name))
        pairs = pd.unique((bins * len(distinct) + codes)[codes >= 0])
        counts = np.bincount(pairs // max(len(distinct), 1), minlength=size)
        yield f"{re.sub(_NUMBERED, '', name) or name} count", counts.astype(np.float64)
    elif summary.how == "shares":
        width = len(summary.levels) + 1
        cells = _places(table, values, summary.levels)
        cells += 1
        cells += bins * width
        counts = np.bincount(cells, minlength=size * width).reshape(size, width)
        with np.errstate(invalid="ignore"):
            shares = 100 * counts[:, 1:] / counts.sum(axis=1, keepdims=True)
        yield from zip((f"{name}: {level} (%)" for level in summary.levels), shares.T, strict=True)
    elif summary.how == "recency":
        yield f"Days since last {name}", _days_since(values, summary, bins, size)
    else:
        numbers = Feature(name).read(values)
        if summary.times:
            numbers = numbers * Feature(summary.times).read(lines[summary.times])
        if (blank := np.isnan(numbers)).any():
            bins, numbers = np.where(blank, 0, bins), np.where(blank, 0, numbers)
        sums = np.bincount(bins, numbers, size).astype(np.float64, copy=False)
        if summary.how != "average":
            yield f"Total {summary.times} × {name}" if summary.times else f"Total {name}", sums
            return
        with np.errstate(invalid="ignore"):
            averages = sums / np.bincount(bins, minlength=size)
        yield f"Average {name}", averages


def _places(table: Table, values: pd.Series, levels: Sequence[str]) -> Ints:
    codes, distinct = survey(table).codes(str(values.name))
    places = {level_key(level): place for place, level in enumerate(levels)}
    return np.array([*(places.get(level_key(text), -1) for text in texts_of(distinct)), -1])[codes]


def _days_since(dates: pd.Series, summary: Summary, bins: Ints, size: int) -> Floats:
    """Up to the last day of the file; or of the original one, if this is a part of its period."""
    if dates.dtype.kind != "M":
        raise InputError(f"The column “{summary.column}” should hold dates.")
    moments = dates.dt.tz_localize(None).to_numpy()
    latest = np.full(size, np.iinfo(np.int64).min)  # which is also how a blank date is stored
    np.maximum.at(latest, bins, moments.view(np.int64))
    days = latest.view(moments.dtype).astype("M8[D]")
    first, last = (np.datetime64(day, "D") for day in summary.period)
    end = np.fmax.reduce(days[1:])
    return ((last if first <= end <= last else end) - days) / np.timedelta64(1, "D")


def _cells(source: Table, frame: pd.DataFrame, firsts: Ints, copied: list[str]) -> pd.DataFrame:
    """What was copied from the lines is as it was typed there."""
    typed = source.cells()[copied].reset_index(drop=True).drop(index=list(source.set_aside))
    written = as_written(frame.drop(columns=copied).round(10))
    return pd.concat([typed.iloc[firsts].reset_index(drop=True), written], axis=1)


def _swapped(table: Table, plan: Plan) -> Reshaped:
    if not table.features:
        raise InputError(f"{table.name} has no columns of numbers to turn into rows.")
    check_shape(len(table.features), len(table.frame) + 1)
    lines = table.frame[kept_rows(table.frame, plan.keep)] if plan.keep else table.frame
    if lines.empty:
        raise InputError("No line is left to swap. Keep more of them.")
    roles = {guess.role: name for name, guess in reversed(list(table.guesses.items()))}
    naming = roles.get("name") or roles.get("identifier") or roles.get("date")
    numbered = pd.Series([f"Row {row + 1}" for row in lines.index], lines.index)
    headings = level_names(lines[naming]).fillna(numbered) if naming else numbered
    names = unique_names(headings.tolist(), taken=["Column"])
    frame = pd.DataFrame(lines[table.features].to_numpy().T, columns=names)
    frame.insert(0, "Column", pd.array(table.features, dtype="str"))
    guesses = {"Column": Guess("name", "The file's column names.")} | dict.fromkeys(
        names, Guess("feature", "A row of the file.")
    )
    note = f"Rows and columns are swapped: the file's {plural(len(frame), 'column')} of numbers are the rows."
    return Reshaped(
        table.name,
        frame,
        guesses,
        lambda: as_written(frame),
        how_read=table.how_read,
        notes=(*table.notes, note),
        found=table.found,
        source=table,
        plan=plan,
    )
