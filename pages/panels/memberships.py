"""What the pages of soft clusterings show beneath their animation."""

import streamlit as st

from core.analysis.memberships import SURE, membership_table, most_ambiguous, sure_share
from core.figures.animations.memberships import membership_bars
from core.result import Result

from .charts import chart
from .downloads import download_table

_AMBIGUOUS_ROWS = 10
_MOST_LISTED_CELLS = 20_000


def show_memberships(result: Result) -> None:
    memberships = result.fit.memberships
    st.subheader("Which rows are in between?", anchor=False)
    sure = result.remember("sure share", lambda: sure_share(memberships))
    st.markdown(f"**{sure:.0%}** of the rows belong to one cluster by {SURE:.0%} or more.")
    ambiguous_tab, table_tab = st.tabs(
        ["Most ambiguous rows", "Membership table"], key="soft_tab", on_change="rerun"
    )
    with ambiguous_tab:
        if result.k == 1:
            st.info("With one cluster, every row belongs to it fully.")
        elif ambiguous_tab.open:
            rows = result.remember("ambiguous", lambda: most_ambiguous(memberships, _AMBIGUOUS_ROWS))
            chart(membership_bars(result, rows), "The rows that are most evenly shared between two clusters.")
    with table_tab:
        if table_tab.open:
            _table(result)


def _table(result: Result) -> None:
    about = (result.prepared, result.fit.memberships, result.labels, result.names)
    listed = membership_table(*about, _MOST_LISTED_CELLS // result.k)
    bar = st.column_config.ProgressColumn(format="%.3f", min_value=0.0, max_value=1.0, color="gray")
    st.dataframe(listed, hide_index=True, column_config=dict.fromkeys(result.names, bar))
    if len(listed) < len(result.labels):
        st.caption(f"The first {len(listed):,} of {len(result.labels):,} rows. The download has them all.")
    download_table("Download the memberships", "flockview-memberships.csv", lambda: membership_table(*about))
