"""The folded controls of k-means."""

import numpy as np
import streamlit as st

from core import InputError
from core.findings.row_search import clustered_matches
from core.glossary import tip
from core.settings import MOST_CLUSTERS, OPTIONS, Settings
from core.tables.column_names import unique_names

from ..server import state
from .sidebar import seed_control
from .widgets import option, setting, worded

_MOST_LISTED_ROWS = 2_000


def kmeans_controls() -> None:
    start = state.settings().option("start")
    with st.expander("Start and search"):
        starts = {
            name: words
            for name, words in (OPTIONS["start"].choices or {}).items()
            if name != "placed" or name == start
        }
        setting(
            st.selectbox, "Start", "start", start, _with_start, "kmeans", help=tip("start"), **worded(starts)
        )
        if start == "rows":
            _row_picker()
        if start in ("rows", "placed"):
            st.caption(
                "From starts that you give, k-means only assigns and moves. It may rest in a poor result."
            )
        else:
            option(st.toggle, "search", "kmeans", help=f"Tries several starts. {tip('relocation')}")
            seed_control("kmeans")
            option(st.toggle, "any_order", "kmeans")
        option(st.toggle, "always_mean", "kmeans", help=tip("always_mean"))


def _with_start(now: Settings, start: str) -> Settings:
    first_rows = state.dataset().prepared.rows[: now.k].tolist() if start == "rows" else []
    return now.with_options(start=start, start_rows=first_rows, start_centres=())


def _with_rows(now: Settings, rows: list[int]) -> Settings:
    return (
        now.with_k(len(rows)).with_options(start="rows", start_rows=rows)
        if rows
        else now.without_given_starts()
    )


def _row_picker() -> None:
    try:
        prepared = state.dataset().prepared
    except InputError:  # the page itself says what is wrong
        return
    picked = state.settings().option("start_rows")
    sought = st.text_input("Find a row", key="find_start") if len(prepared.rows) > _MOST_LISTED_ROWS else ""
    listed = sorted(
        {
            *clustered_matches(prepared, sought, _MOST_LISTED_ROWS),
            *np.flatnonzero(np.isin(prepared.rows, picked)),
        }
    )
    names = dict(zip(prepared.rows[listed].tolist(), unique_names(prepared.row_names(listed)), strict=True))
    setting(
        st.multiselect,
        "Starting rows, one for each cluster",
        "start_rows",
        [row for row in picked if row in names],
        _with_rows,
        "kmeans",
        max_selections=MOST_CLUSTERS,
        **worded(names),
    )
