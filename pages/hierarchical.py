"""Hierarchical clustering: merge the nearest groups, then cut the tree."""

import streamlit as st

from core.analysis.merges import cophenetic_correlation, merge_schedule
from core.analysis.working.trees import hierarchical_working
from core.figures.animations.hierarchical import merging_animation
from core.figures.dendrogram import clustered_heatmap, tree_chart
from core.glossary import tip
from core.methods.trees.hierarchical import EUCLIDEAN_ONLY, LINKAGES, linkage_for
from core.settings import Settings
from core.words import number, plural, sentences
from pages.controls.sidebar import method_result
from pages.controls.view import axes_picker
from pages.controls.widgets import setting, worded
from pages.panels.charts import play
from pages.panels.text import show_notes
from pages.panels.trees import Cut, cut_notes, long_table, tree_panel
from pages.panels.working import working_tables
from pages.server import state

METHOD = "hierarchical"
CUT = Cut(METHOD, "height", "cut_height")


def with_linkage(now: Settings, linkage: str) -> Settings:
    """Each linkage has heights of its own, so k takes over the cut."""
    return now.without_cuts().with_options(linkage=linkage)


def controls() -> None:
    CUT.field("Or cut at this height")
    metric, chosen = state.settings().chosen_metric, state.settings().option("linkage")
    refused = [] if metric.is_euclidean else [name for name in EUCLIDEAN_ONLY if name != chosen]
    labels = {"auto": f"Automatic ({linkage_for(metric, 'auto').capitalize()})"}
    labels |= {name: label for name, label in LINKAGES.items() if name not in refused}
    setting(
        st.selectbox,
        "Linkage",
        "linkage",
        chosen,
        with_linkage,
        METHOD,
        help=tip("linkage"),
        **worded(labels),
    )
    why_not = "Ward, centroid and median linkage need a straight-line distance." if refused else None
    st.caption(sentences(tip(f"{linkage_for(metric, chosen)}_linkage"), why_not))


whole = method_result(METHOD, controls)
result = whole.fitted
data, fit = result.dataset, result.fit

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(
        f"Merge the {result.settings.thing}s into {plural(result.k, 'cluster')}",
        anchor=False,
        width="content",
    )
    CUT.height_slider(result)
    axes = axes_picker(data)

watch, tree, heatmap, schedule, working = st.tabs(
    ["Watch it merge", "The tree", "Heatmap", "Merge schedule", "Show the working"],
    key="hierarchical_tab",
    on_change="rerun",
)
with watch:
    if watch.open:
        animation = merging_animation(result, axes)
        play(animation, result, autoplay=CUT.value is None)
        show_notes(["Groups wear the colour of the cluster that they end in.", *animation.notes])
with tree:
    if tree.open:
        tree_panel(result, tree_chart, f"The tree of merges, cut into {result.k} clusters.")
        faithful = data.remember(
            ("cophenetic", fit.tree.linkage),
            lambda: cophenetic_correlation(fit.tree, data.space, data.points),
        )
        st.markdown(f"**Cophenetic correlation: {number(faithful.correlation)}**")
        show_notes([tip("cophenetic"), faithful.note])
with heatmap:
    if heatmap.open:
        tree_panel(
            result, clustered_heatmap, "A heatmap of the data, with its rows in the order of the tree."
        )
with schedule:
    if schedule.open:
        st.caption("The last merge comes first. A big jump in height marks a good place to cut.")
        merges = data.remember(
            ("schedule", fit.tree.linkage), lambda: merge_schedule(data.prepared, fit.tree)
        )
        long_table(merges[::-1], "merge schedule")
with working:
    if working.open:
        working_tables(result, lambda: hierarchical_working(data.prepared, data.space, data.points, fit))

show_notes([*cut_notes(result), f"Heights are in {data.units}.", *whole.prepared.notes])
