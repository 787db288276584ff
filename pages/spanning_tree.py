"""The minimum spanning tree: connect every row, then cut the longest edges."""

import streamlit as st

from core.analysis.merges import edge_table
from core.figures.animations.spanning_tree import spanning_animation
from core.glossary import tip
from pages.controls.sidebar import method_result
from pages.controls.view import axes_picker
from pages.panels.charts import play
from pages.panels.text import show_notes
from pages.panels.trees import Cut, cut_notes, long_table

METHOD = "spanning_tree"
CUT = Cut(METHOD, "longest_edge", "longest_edge")

whole = method_result(METHOD, lambda: CUT.field("Or cut edges longer than"))
result = whole.fitted

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Connect the {result.settings.thing}s, cut the longest links", anchor=False, width="content")
    CUT.height_slider(result)
    axes = axes_picker(result.dataset)

watch, edges = st.tabs(["Watch it grow", "The edges"], key="spanning_tab", on_change="rerun")
with watch:
    if watch.open:
        animation = spanning_animation(result, axes)
        play(animation, result, autoplay=CUT.value is None)
        show_notes([tip("spanning_tree"), *animation.notes])
with edges:
    if edges.open:
        long_table(
            result.remember("edges", lambda: edge_table(result.prepared, result.fit.tree, result.k)), "edges"
        )

show_notes([*cut_notes(result), f"Lengths are in {result.dataset.units}.", *whole.prepared.notes])
