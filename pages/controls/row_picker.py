"""Picking one row of the data by its name."""

import streamlit as st

from core.findings.row_search import clustered_matches
from core.prepare.data_matrix import Prepared
from core.tables.column_names import unique_names

from .widgets import choice, worded

_MOST_LISTED = 1_000


def row_picker(prepared: Prepared, label: str, key: str, default: int) -> int:
    """A position in X. A long table gets a search box, since a list cannot hold it."""
    sought = ""
    if len(prepared.rows) > _MOST_LISTED:
        sought = choice(
            st.text_input, f"Find: {label.lower()}", f"find_{key}", "", placeholder="A name or row number"
        )
    listed = clustered_matches(prepared, sought, _MOST_LISTED).tolist()
    if not listed:
        st.caption("No row matches.")
    if not (sought and listed):
        listed = sorted({*listed, default})
    # Rows are remembered by their place in the table, which other columns or another metric do not change.
    places = dict(zip(prepared.rows[listed].tolist(), listed, strict=True))
    names = dict(zip(places, unique_names(prepared.row_names(listed)), strict=True))
    first = int(prepared.rows[default if default in listed else listed[0]])
    return places[choice(st.selectbox, label, key, first, **worded(names))]
