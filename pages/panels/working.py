"""The "Show the working" panel."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from core import InputError
from core.analysis.working.tables import WorkedTable, as_sheet, require_small
from core.result import Result

from .downloads import download_table
from .text import plain

_TABLES_AT_ONCE = 12
_WIDEST_NAMES = 260
_MARK = "background-color: rgba(230,159,0,0.45); font-weight: bold"

Builder = Callable[[], Sequence[WorkedTable]]


def show_working(result: Result, build: Builder) -> None:
    """A folded panel. `build` runs once for a result: when the panel is opened, and only on a small table."""
    panel = st.expander("Show the working", key="working", on_change="rerun", icon=":material/edit_note:")
    if panel.open:
        with panel:
            working_tables(result, build)


def working_tables(result: Result, build: Builder) -> None:
    """The panel's content, for a page that gives it a lazy tab instead."""
    try:
        require_small(result.prepared)
        tables = result.remember(("working", result.names), build)
    except InputError as reason:
        st.info(plain(reason))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table("Download the working", "flockview-working.csv", lambda: as_sheet(tables))
        first = 0
        if len(tables) > _TABLES_AT_ONCE:
            first = st.selectbox(
                "Tables shown",
                range(0, len(tables), _TABLES_AT_ONCE),
                format_func=lambda at: (
                    f"Tables {at + 1} to {min(at + _TABLES_AT_ONCE, len(tables))} of {len(tables)}"
                ),
                label_visibility="collapsed",
                width=220,
            )
    for table in tables[first : first + _TABLES_AT_ONCE]:
        st.markdown(f"**{plain(table.title)}**  \n{plain(table.sentence)}")
        _show_cells(table)


def _show_cells(table: WorkedTable) -> None:
    # Styling needs unique labels, so the columns are numbered and only shown under their names.
    cells = pd.DataFrame([list(map(_written, row)) for row in table.cells.itertuples(name=None)]).rename(
        columns=str
    )
    marks = pd.DataFrame("", cells.index, cells.columns)
    for row, column in table.marked:
        marks.iloc[row, column + 1] = _MARK
    names = {
        str(place): st.column_config.TextColumn(
            str(name), pinned=place == 0, alignment="right" if place else "left"
        )
        for place, name in enumerate([table.cells.index.name or " ", *table.cells.columns])
    }
    # A pinned column is not sized to fit its text.
    names["0"]["width"] = min(24 + 7 * int(cells["0"].str.len().max()), _WIDEST_NAMES)
    styled = cells.style.apply(lambda _: marks, axis=None)
    st.dataframe(
        styled, hide_index=True, column_config=names, width="content", height="content", row_height=28
    )


def _written(cell: object) -> str:
    """Four decimals, as textbooks print them."""
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    if pd.isna(cell):
        return ""
    return (
        f"{cell + 0.0:.4f}".rstrip("0").rstrip(".")
        if cell == 0 or 1e-3 <= abs(cell) < 1e12
        else f"{cell:.3g}"
    )
