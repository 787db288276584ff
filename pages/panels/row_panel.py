"""Pick a row, by name or by a click, and see why it is in its cluster."""

import numpy as np
import streamlit as st

from core.figures.profiles import distance_bars, part_bars, picked_plot
from core.findings.profiles import profiles
from core.findings.row_search import clustered_matches, search_rows
from core.findings.rows import explain
from core.model.assignment import assignment_of
from core.result import Result
from core.tables.column_names import unique_names

from ..controls.view import chosen_axes
from ..controls.widgets import bound, choice, worded
from ..server import state
from .charts import chart
from .text import plain, show_notes, with_plain_dates

_MOST_LISTED = 500


def row_panel(result: Result) -> None:
    axes = chosen_axes(result.dataset)
    prepared, view, thing = result.prepared, result.dataset.view(axes), result.settings.thing

    def pick(position: int) -> None:
        # The choice is kept as a row of the table, which other settings leave in place.
        state.choose("row", int(prepared.rows[position]))

    def pick_clicked(point: int) -> None:
        pick(view.drawn[point])
        state.choose("row_search", "")

    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True):
            label = f"Search for a {thing}"
            sought = choice(st.text_input, label, "row_search", "", placeholder="Name, ID or number").strip()
            listed = clustered_matches(prepared, sought, _MOST_LISTED).tolist()
            held = np.flatnonzero(prepared.rows == state.choice("row", -1)).tolist()
            if sought and not listed:
                left.info(plain(_why_not_found(result, sought)))
                return
            if sought:
                row = held[0] if held and held[0] in listed else listed[0]
            else:
                row = held[0] if held else int(profiles(result).typical[0][0])
            listed = sorted({row, *listed})
            names = dict(zip(listed, unique_names(prepared.row_names(listed)), strict=True))
            bound(st.selectbox, thing.title(), "row", row, pick, **worded(names))
        if sought and not search_rows(prepared, sought).are_exact:
            st.caption(
                f"No {thing} is called exactly “{plain(sought)}”. The list holds those that come close."
            )
        description = f"The clusters. Click a point to pick its {thing}."
        chart(
            picked_plot(result, row, axes),
            description,
            "row_chart",
            pick_clicked,
        )
        show_notes(["Click a point to pick it.", *view.notes])

    found = explain(result, row)
    with right:
        st.markdown(f"**{plain(found.sentence)}**")
        chart(distance_bars(result, found), f"The {thing}'s distance to each centre.")
        if found.parts.size:
            chart(part_bars(result, found), "Each column's part of the distance.")
        show_notes(found.notes)
    st.dataframe(
        with_plain_dates(result.dataset.table.frame.iloc[prepared.rows[[row]], :200]), hide_index=True
    )


def _why_not_found(result: Result, sought: str) -> str:
    rows, thing = search_rows(result.prepared, sought).rows, result.settings.thing
    if not len(rows):
        return f"No {thing} matches “{sought}”."
    reason = assignment_of(result).columns()["why_unclustered"].iloc[rows[0]]
    return f"“{sought}” is {thing} {rows[0] + 1:,}, which is in no cluster because {reason}."
