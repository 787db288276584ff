"""What a row is: a line of the file, or a customer with many lines. And which rows are kept."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.prepare.columns.survey import survey
from core.prepare.options import Preparation
from core.prepare.reshaping.plan import SUMMARIES
from core.prepare.reshaping.planning import possible_summaries, shaped
from core.prepare.reshaping.tables import Summarised
from core.prepare.reshaping.things import Thing, likely_things, long_way
from core.prepare.rows.filters import Filter, in_words
from core.words import plural

from ..panels.text import plain
from ..server import state
from .widgets import action, bound, choice, worded

MOST_COLUMNS_OFFERED = 300
_LINES, _COLUMNS = ("lines",), ("columns",)
_MOST_LEVELS_OFFERED = 500


def prepare_with(preparation: Preparation) -> None:
    """Starts that were given may refer to rows or columns that go."""
    shaped(state.table(), preparation)  # a refusal comes before any change
    state.apply(replace(state.settings().without_given_starts(), preparation=preparation))


def ask_what_a_row_is() -> None:
    """In place of a page, whose clusters would look like customers and be lines."""
    table, things = state.table(), state.project().open_question
    st.title("One row for each…?", anchor=False)
    st.markdown(
        f"**{plain(table.name)}** has {plural(len(table.frame), 'line')}, and many of them belong to the "
        f"same **{plain(things[0].column)}**. What would you like to put into groups?"
    )
    *cards, last = st.columns(len(things) + 1, border=True)
    for place, (card, thing) in enumerate(zip(cards, things, strict=True)):
        with card:
            kind = "secondary" if place else "primary"
            action(f"Each {plain(thing.column)}", _make_rows, thing.column, key=f"per_{place}", type=kind)
            st.caption(_what_is_built(thing))
    with last:
        action("Each line, as it is", _make_rows, _LINES, key="per_line")
        st.caption(
            f"{plural(len(table.frame), 'row')}. One {plain(things[0].column)} can be in several groups."
        )
    first = table.frame.head(8)
    st.dataframe(
        first.astype(dict.fromkeys(first.select_dtypes("datetime"), "str")), hide_index=True, placeholder=""
    )
    st.caption("You can change this later, on the Data page.")
    st.stop()


def row_controls() -> None:
    table, preparation = state.table(), state.settings().preparation
    likely = [thing.column for thing in likely_things(table)]
    others = [name for name, guess in table.guesses.items() if guess.role != "feature"]
    names = dict.fromkeys(filter(None, [*likely, *others[:MOST_COLUMNS_OFFERED], preparation.per]))
    choices: dict[Any, str] = {_LINES: "Line of the file", **{name: name for name in names}}
    choices[_COLUMNS] = "Column of the file (swap rows and columns)"
    now = _COLUMNS if preparation.swap else preparation.per or _LINES
    shape, kept = st.columns(2, gap="large")
    with shape:
        bound(st.selectbox, "One row for each", "per", now, _make_rows, **worded(choices))
        if preparation.per:
            _summary_controls(preparation, preparation.per)
    with kept:
        _filter_controls(preparation)


def _what_is_built(thing: Thing) -> str:
    if thing.across:
        return f"{plural(thing.count, 'row')}, with a column for each {plain(thing.across)}."
    return f"{plural(thing.count, 'row')} that sum up the lines: how many, how much, how lately."


def _make_rows(kind: Any) -> None:
    before, table = state.settings().preparation, state.table()
    chosen = before.reshaping(
        per=kind if isinstance(kind, str) else None,
        swap=kind == _COLUMNS,
        each_line=kind == _LINES,
        summaries=(),
        across=None,
        keep=[condition for condition in before.keep if condition[0] in table.guesses],
    )
    prepare_with(chosen)


def _summary_controls(preparation: Preparation, per: str) -> None:
    table, built = state.table(), state.project().shaped_table
    assert isinstance(built, Summarised)
    across, chosen = built.plan.across, [(each.column, each.how) for each in built.plan.summaries]
    labels = {
        (name, how): "Number of lines" if name == per else f"{name}: {SUMMARIES[how].lower()}"
        for name, how in [*chosen, *possible_summaries(table, per)[:MOST_COLUMNS_OFFERED]]
    }

    def build(summaries: list[tuple[str, str]], across: str | None) -> None:
        prepare_with(preparation.reshaping(summaries=summaries, across=across, keep=built.plan.keep))

    tip = "With none chosen, they are worked out."
    label = "Columns to build"
    bound(
        st.multiselect, label, "summaries", chosen, lambda new: build(new, across), help=tip, **worded(labels)
    )
    spread = [
        name for name in table.guesses if name != per and (name not in table.features or name == across)
    ]
    choices = {"": "No"} | {name: f"For each {name}" for name in spread[:MOST_COLUMNS_OFFERED]}
    bound(
        st.selectbox,
        "Side by side (pivot)",
        "across",
        across or "",
        lambda new: build(chosen if not new and long_way(table, per) else [], new or None),
        help="Build each of those once for every year, say. With one of them, each row is then a curve.",
        **worded(choices),
    )


def _filter_controls(preparation: Preparation) -> None:
    source, built = state.table().frame, state.project().shaped_table.frame
    names = list(
        dict.fromkeys([*source.columns[:MOST_COLUMNS_OFFERED], *built.columns[:MOST_COLUMNS_OFFERED]])
    )
    choices = {"": "Choose a column"} | {name: name for name in names}
    name = choice(st.selectbox, "Keep only some rows, by", "filtered_column", "", **worded(choices))

    def keep(column: str, condition: Filter | None) -> None:
        others = [each for each in preparation.keep if each[0] != column]
        changed = state.settings().with_preparation(keep=[*others, condition] if condition else others)
        state.pipeline().prepared(changed)  # refuses a filter that leaves nothing
        prepare_with(changed.preparation)

    if name:
        table = state.table() if name in source else state.project().shaped_table
        now = next((condition[1:] for condition in preparation.keep if condition[0] == name), ())
        if table.frame[name].dtype.kind in "fM":
            _range(table.frame[name], now if len(now) == 2 else (None, None), keep)
        else:
            levels = sorted(survey(table).codes(name)[1][:_MOST_LEVELS_OFFERED])
            picked = list(now[0]) if len(now) == 1 else []
            bound(
                st.multiselect,
                "Keep these",
                f"kept_{name}",
                picked,
                lambda new: keep(name, (name, tuple(new)) if new else None),
                options=list(dict.fromkeys([*levels, *picked])),
                placeholder="All",
                accept_new_options=len(levels) == _MOST_LEVELS_OFFERED,
            )
    for place, condition in enumerate(preparation.keep):
        words = f"Only where {plain(in_words(condition))}"
        action(
            words, keep, condition[0], None, key=f"unfilter_{place}", icon=":material/close:", help="Remove"
        )


def _range(values: pd.Series, ends: tuple[Any, ...], keep: Callable[[str, Filter | None], None]) -> None:
    name, is_date = str(values.name), values.dtype.kind == "M"

    def saver(place: int) -> Callable[[Any], None]:
        def save(new: Any) -> None:
            changed = [*ends[:place], str(new) if is_date and new else new, *ends[place + 1 :]]
            keep(name, None if changed == [None, None] else (name, *changed))

        return save

    limits = (values.min(), values.max())
    with st.container(horizontal=True):
        for place, (label, end) in enumerate(zip(("From", "To"), ends, strict=True)):
            key = f"kept_{place}_{name}"
            if is_date:
                shown = None if end is None else pd.Timestamp(end).date()
                days = [day for day in (limits[0].date(), limits[1].date(), shown) if day]
                span = {"min_value": min(days), "max_value": max(days)}  # it may be from an earlier file
                bound(st.date_input, label, key, shown, saver(place), clearable=True, **span)
            else:
                shown, more = None if end is None else float(end), {"placeholder": f"{limits[place]:,.10g}"}
                bound(st.number_input, label, key, shown, saver(place), clearable=True, format="%g", **more)
