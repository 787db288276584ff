"""What is in each cluster: size, average, diameter, scatter and members."""

import pandas as pd
import streamlit as st

from core.analysis.geometry.scatter import covariance, scatter_matrix
from core.export.labelled import labelled_csv
from core.export.spreadsheet import FORMULA_NOTE
from core.figures import pairs
from core.figures.heatmap import heatmap
from core.figures.scatter_plot import cluster_plot
from core.glossary import tip
from core.metrics import globe
from core.tables.layout.headers import unique_names
from pages.controls.sidebar import current_result, heading, show_notes
from pages.controls.widgets import choice, worded
from pages.panels.charts import chart, cluster_table
from pages.panels.downloads import download, file_name
from pages.panels.progress import progress_bar
from pages.panels.text import plain

MOST_MEMBERS_LISTED = 5_000
MOST_MATRIX_COLUMNS = 30

result = current_result()
thing = result.settings.thing
prepared, names = result.prepared, result.names
has_columns = result.dataset.space.metric.has_coordinates

title, action = st.columns([5, 2], vertical_alignment="bottom")
with title, st.container(gap="xsmall"):
    heading("What is in each cluster?", result)
with action, st.container(horizontal_alignment="right"):
    download(
        "Download the table with clusters",
        file_name(result.dataset.table, "clusters.csv"),
        lambda _: labelled_csv(result),
        primary=True,
        help=f"Every {thing} as you typed it, then its cluster. {plain(FORMULA_NOTE)}",
    )

with progress_bar() as progress:
    diameters = result.diameters(progress)
picture, figures = st.columns([2, 3], gap="medium")
with picture:
    chart(cluster_plot(result, height=330), f"The {result.k} clusters, each in its own colour.")
with figures:
    farthest = [prepared.pair_name(pair) for pair in diameters.pairs]
    cluster_table(
        result,
        pd.DataFrame({"Rows": result.sizes, "Diameter": diameters.lengths, "Farthest apart": farthest}),
    )
    st.caption(f"Diameter: {tip('diameter')} It is in {result.dataset.units}.")
    show_notes([*result.dataset.view().notes, *prepared.notes])

if has_columns:
    st.subheader("Averages, in the table's own units", anchor=False, help="Blank cells are left out.")
    cluster_table(result, pd.DataFrame(result.averages, columns=unique_names(prepared.features, ["Cluster"])))

members_tab, matrices_tab, pairs_tab = st.tabs(
    ["Members", "Scatter and covariance", "Every pair of columns"], key="clusters_tab", on_change="rerun"
)


def picked_cluster() -> int:
    return choice(st.selectbox, "Cluster", "cluster", 0, width=320, **worded(dict(enumerate(names))))


with members_tab:
    if members_tab.open:
        members = result.members[picked_cluster()]
        listed = result.dataset.table.frame.iloc[prepared.rows[members[:MOST_MEMBERS_LISTED]]]
        st.dataframe(
            listed.set_axis(listed.index + 1).rename_axis(thing.title()),
            height=min(320, 35 * len(listed) + 38),
        )
        if len(listed) < len(members):
            st.caption(f"The first {len(listed):,} of {len(members):,} {thing}s. The download has them all.")

with matrices_tab:
    if not has_columns:
        st.info("A distance matrix has no columns of measurements, so there is no scatter to show.")
    elif matrices_tab.open:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            members = result.members[picked_cluster()]
            own_units = prepared.is_scaled and choice(
                st.toggle, "In the table's own units", "own_units", False
            )
        rows = (prepared.recipe.to_original(prepared.X[members]) if own_units else prepared.X[members])[
            :, :MOST_MATRIX_COLUMNS
        ]
        if result.dataset.space.metric.is_on_globe:
            rows = globe.unbroken(rows)
        columns = prepared.features[:MOST_MATRIX_COLUMNS]
        matrices = {
            "scatter": ("Scatter matrix", scatter_matrix),
            "covariance": ("Covariance matrix", covariance),
        }
        for place, (term, (name, compute)) in zip(st.columns(2), matrices.items(), strict=True):
            with place:
                st.subheader(name, anchor=False, help=tip(term))
                if term == "covariance" and len(members) == 1:
                    st.info("One row alone has no covariance.")
                else:
                    chart(
                        heatmap(compute(rows), columns, columns, signed=True),
                        f"{name} of the chosen cluster.",
                        term,
                    )
        cut = (
            f" Only the first {len(columns)} columns are shown."
            if len(columns) < len(prepared.features)
            else ""
        )
        units = "the table's own units" if own_units else prepared.units
        st.caption(
            f"Orange: the two columns rise together. Blue: one rises as the other falls. In {units}.{cut}"
        )

with pairs_tab:
    if not has_columns or len(prepared.features) < 2:
        st.info("This view needs at least two columns of measurements.")
    elif pairs_tab.open:
        shown = choice(
            st.multiselect,
            "Columns",
            "pair_columns",
            prepared.features[:4],
            options=prepared.features,
            max_selections=pairs.MOST_COLUMNS,
        )
        if len(shown) < 2:
            st.info("Pick at least two columns.")
        else:
            grid = pairs.pair_grid(result, [prepared.features.index(name) for name in shown])
            chart(grid, "A scatter plot for each pair of columns, coloured by cluster.")
            if len(result.labels) > pairs.MOST_ROWS:
                st.caption(f"A random {pairs.MOST_ROWS:,} of {len(result.labels):,} rows are drawn.")
