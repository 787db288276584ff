"""Pick a row, by name or by a click, and see why it is in its cluster."""

import numpy as np
import streamlit as st

from core.figures.profiles import distance_bars, part_bars, picked_plot
from core.findings.profiles import profiles
from core.findings.rows import explain
from core.result import Result
from core.tables.layout.headers import unique_names

from ..controls.sidebar import show_notes
from ..controls.widgets import bound, worded
from ..server import state
from .charts import chart
from .text import plain

_MOST_LISTED = 500


def row_panel(result: Result) -> None:
    prepared, view, thing = result.prepared, result.dataset.view(), result.settings.thing
    # The choice is kept as a row of the table, which other settings leave in place.
    held = np.flatnonzero(prepared.rows == state.choice("row", -1))
    row = int(held[0] if len(held) else profiles(result).typical[0][0])

    def pick(position: int) -> None:
        state.choose("row", int(prepared.rows[position]))

    def search(text: str) -> None:
        state.choose("row_search", text)
        if text and len(first := prepared.find_rows(text, 1)):
            pick(first[0])

    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True):
            sought = state.choice("row_search", "")
            bound(
                st.text_input,
                f"Search for a {thing}",
                "row_search",
                sought,
                search,
                placeholder="Name or number",
            )
            matches = prepared.find_rows(sought, _MOST_LISTED).tolist()
            listed = sorted({row, *matches})
            names = dict(zip(listed, unique_names(prepared.row_names(listed)), strict=True))
            bound(st.selectbox, thing.title(), "row", row, pick, **worded(names))
        if not matches:
            st.caption(f"No clustered {thing} matches “{plain(sought)}”.")
        description = f"The clusters. Click a point to pick its {thing}."
        chart(
            picked_plot(result, row),
            description,
            "row_chart",
            lambda point: pick(view.drawn[point]),
        )
        show_notes(["Click a point to pick it.", *view.notes])

    found = explain(result, row)
    with right:
        st.markdown(f"**{plain(found.sentence)}**")
        chart(distance_bars(result, found), f"The {thing}'s distance to each centre.")
        if found.parts.size:
            chart(part_bars(result, found), "Each column's part of the distance.")
        show_notes(found.notes)
    st.dataframe(result.dataset.table.frame.iloc[prepared.rows[[row]], :200], hide_index=True)
