"""Who is in each cluster? The picture and a card for each, then columns, rules and single rows."""

from functools import partial

import streamlit as st

from core.export.labelled import labelled_csv
from core.export.spreadsheet import FORMULA_NOTE
from core.figures.profile_lines import result_plot
from core.findings.profiles import profiles
from pages.controls.sidebar import current_result
from pages.controls.view import axes_picker
from pages.controls.widgets import lazy_tabs
from pages.panels import describing
from pages.panels.cards import cluster_cards, name_all_button
from pages.panels.charts import chart
from pages.panels.downloads import download, file_name
from pages.panels.row_panel import row_panel
from pages.panels.text import heading, next_link, plain, show_notes

HEIGHT = 440

result = current_result()
title, action = st.columns([5, 2], vertical_alignment="bottom")
with title, st.container(gap="xsmall"):
    heading("Who is in each cluster?", result)
with action, st.container(horizontal_alignment="right"):
    download(
        "Download the table with clusters",
        file_name(result.dataset.table, "clusters.csv"),
        lambda _: labelled_csv(result),
        primary=True,
        help=f"Every {result.settings.thing} as you typed it, then its cluster. {plain(FORMULA_NOTE)}",
    )

picture, cards = st.columns(2, gap="medium")
with picture:
    with st.container(horizontal=True):
        axes = axes_picker(result.dataset)
        name_all_button(result)
    figure, notes = result_plot(result, axes, HEIGHT, legend=False)
    chart(figure, f"The {result.k} clusters, each in its own colour.", "clusters-plot")
    show_notes(notes)
with cards:
    cluster_cards(result, HEIGHT + 90)

columns = len(profiles(result).features)  # none, where there are only distances
panels = {
    "Column by column": (describing.show_columns, columns > 0),
    "Rules": (describing.show_rules, columns > 0),
    "Distributions": (describing.show_distributions, columns > 0),
    "Members": (describing.show_members, True),
    "Why is a row here?": (row_panel, True),
    "Outliers": (describing.show_outliers, True),
    "Pairs of columns": (describing.show_pairs, columns > 2),
    "3D": (describing.show_in_3d, columns not in (1, 2)),
}
lazy_tabs(
    "clusters_tab", {name: partial(show, result) for name, (show, applies) in panels.items() if applies}
)
show_notes(result.prepared.notes)
next_link("trust", "can I trust them?")
