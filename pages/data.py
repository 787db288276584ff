"""The table: how it was read, what each column is for, and whether anything would mislead."""

import streamlit as st

from core import InputError
from core.figures.shares import MOST_BARS, share_bars
from core.words import plural
from pages.controls.column_editor import blanks_and_groups, column_editor, order_editor
from pages.controls.left_out import doubt_cards, doubted_columns, line_controls
from pages.controls.reading import reading_controls
from pages.controls.rows import row_controls
from pages.controls.sidebar import data_check, sidebar
from pages.controls.steps import steps_panel
from pages.controls.widgets import action
from pages.panels.charts import chart
from pages.panels.text import heading, next_link, plain, show_notes, with_plain_dates
from pages.server import state

MOST_ROWS_SHOWN, MOST_COLUMNS_SHOWN = 1_000, 200

sidebar(ask_k=False, ask_rows=False)
table = state.table()

with st.container(horizontal=True, vertical_alignment="bottom"):
    heading("Is the data ready to cluster?")
    reading_controls()
st.markdown(f"**{plain(table.name)}**: {plain(table.how_read or f'{len(table.frame):,} rows.')}")

try:
    prepared, check = state.dataset().prepared, data_check()
except InputError as error:  # the table and its columns still show, since that is where to mend it
    st.error(plain(error), icon=":material/info:")
    steps_panel(None)
    show_notes(table.notes)
else:
    picture, advice = st.columns(2, gap="large")
    if check:
        with picture:
            st.subheader("Which columns decide the clusters", anchor=False)
            chart(share_bars(check.shares), "Each column's share of the distance between rows.")
            notes = ["Each column's share of the distance between rows."]
            if len(check.shares) > MOST_BARS:
                notes.append(f"The largest {MOST_BARS} of {len(check.shares):,} are shown.")
            if check.rows_used < len(prepared.rows):
                notes.append(f"Judged on a random {check.rows_used:,} rows.")
            st.caption(" ".join(notes))
    with advice if check else st.container():
        flags = check.flags if check else []
        if check:
            steps_panel(prepared)
        roomier = picture if prepared.steps else advice
        if flags or doubted_columns():
            roomier.subheader("Worth a look", anchor=False)
        elif check and not prepared.steps:
            roomier.subheader("Nothing looks misleading", anchor=False)
        with roomier:
            doubt_cards()
        for flag in flags:
            with roomier.container(border=True, gap="xsmall"):
                st.markdown(plain(flag.text))
                st.button(
                    flag.remedy,
                    key=f"mend_{flag.kind}",
                    on_click=state.apply,
                    args=(flag.mend(state.settings()),),
                )
        counted = plural(len(prepared.rows), state.settings().thing)
        st.markdown(f"{counted} will be clustered. {plain(' '.join(prepared.omissions))}")
        if prepared.table.notes:
            st.markdown("\n".join(f"- {plain(note)}" for note in prepared.table.notes))
        if (now := state.settings()).preparation.set_aside:
            st.button(
                "Bring the extreme rows back",
                on_click=state.apply,
                args=(now.with_preparation(set_aside=()),),
            )
        if now.preparation.drop_duplicates:
            action("Bring the repeated rows back", state.apply, now.with_preparation(drop_duplicates=False))
        page, step = ("kmeans", "watch k-means run") if check else ("hierarchical", "watch them merge")
        if state.project().open_question:
            step = "say what one row should be"
        next_link(page, step)

table_tab, columns_tab, rows_tab, lines_tab = st.tabs(
    ["The table", "What each column is for", "Which rows", "Lines left out"],
    key="data_tab",
    on_change="rerun",
)
with table_tab:
    if table_tab.open:
        frame = state.project().shaped_table.frame
        shown = frame.iloc[:, :MOST_COLUMNS_SHOWN]
        shown = shown.head(min(MOST_ROWS_SHOWN, 100_000 // shown.shape[1]))
        described = table.origin.descriptions if table.origin else {}
        st.dataframe(
            with_plain_dates(shown).set_axis(shown.index + 1),
            height=min(340, 35 * len(shown) + 38),
            placeholder="",
            column_config={name: {"help": plain(described[name])} for name in shown if name in described},
        )
        for part, whole, what in zip(shown.shape, frame.shape, ("rows", "columns"), strict=True):
            if part < whole:
                st.caption(f"The first {part:,} of {whole:,} {what}.")
with columns_tab:
    if table.is_matrix:
        st.info("Each column of a matrix holds the distances to one thing, so there is nothing to choose.")
    elif columns_tab.open:
        column_editor()
        blanks_and_groups()
        order_editor()
with rows_tab:
    if table.is_matrix:
        st.info("Each row of a matrix is one thing, so there is nothing to choose.")
    elif rows_tab.open:
        row_controls()
with lines_tab:
    if lines_tab.open:
        line_controls()
