"""Fisher's ordered partition: a series cut into stages."""

import pandas as pd
import streamlit as st

from core.analysis.segments import losses_table, stage_limits
from core.analysis.working.ordered import ordered_working
from core.figures.animations.ordered import MOST_COLUMNS, series_animation
from core.glossary import tip
from core.settings import Settings
from core.tables.column_names import unique_names
from pages.controls.sidebar import method_result
from pages.controls.widgets import choice, setting, worded
from pages.panels.charts import cluster_table, play
from pages.panels.progress import progress_bar
from pages.panels.text import plain, show_notes
from pages.panels.working import working_tables
from pages.server import state

METHOD = "ordered"


def with_order(now: Settings, column: str) -> Settings:
    return state.project().ordered_by(column or None, METHOD)


def controls() -> None:
    orders = {"": "As in the file"} | {name: name for name in state.project().shaped_table.frame.columns}
    column = state.settings().preparation.order_by or ""
    setting(
        st.selectbox,
        "Order of the rows",
        "order_by",
        column,
        with_order,
        METHOD,
        help=tip("ordered"),
        **worded(orders),
    )
    if column and column not in state.settings(METHOD).preparation.features_of(state.table()):
        st.caption(f"This method follows “{plain(column)}”, and does not measure it.")


whole = method_result(METHOD, controls)
result = whole.fitted
prepared, fit = result.prepared, result.fit

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Cut a series into stages", anchor=False, width="content")
    st.caption("The rows keep their order, such as age or date. Fisher's method finds the best cuts exactly.")
    shown = prepared.features[:3]
    if len(prepared.features) > 1:
        with st.popover("View", icon=":material/visibility:"):
            limits = {"options": prepared.features, "max_selections": MOST_COLUMNS}
            shown = choice(st.multiselect, "Columns to draw", "series_columns", shown, **limits) or shown

with progress_bar() as progress:
    animation = series_animation(result, tuple(map(prepared.features.index, shown)), progress)
play(animation)
show_notes(
    [
        f"Thick lines are the runs' averages. The loss is in {prepared.units}.",
        *animation.notes,
        *prepared.notes,
    ]
)

runs_tab, losses_tab, working_tab = st.tabs(
    ["The runs", "Loss for every k", "Show the working"], key="ordered_tab", on_change="rerun"
)
with runs_tab:
    if runs_tab.open:
        limits_of_runs = whole.remember("run limits", lambda: stage_limits(whole.prepared, whole.sizes))
        runs = pd.DataFrame(limits_of_runs, columns=["From", "To"]).assign(Rows=whole.sizes)
        columns = unique_names([f"Average {name}" for name in prepared.features])
        cluster_table(whole, runs.join(pd.DataFrame(whole.averages, columns=columns)))
with losses_tab:
    if losses_tab.open:
        with progress_bar() as progress:
            losses = result.remember("losses", lambda: losses_table(prepared, fit, progress))
        st.dataframe(losses, hide_index=True)
        st.caption(f"Solved up to k = {len(fit.losses)}.")
with working_tab:
    if working_tab.open:
        working_tables(result, lambda: ordered_working(prepared, fit))
