"""A neighbour graph: clusters of any shape, cut where few links cross."""

import streamlit as st

from core.figures.animations.graph import graph_animation
from core.words import plural
from pages.controls.sidebar import method_result
from pages.controls.steps import steps_link
from pages.controls.view import axes_picker
from pages.controls.widgets import option
from pages.panels.answer import answer_place, show_answer
from pages.panels.charts import play
from pages.panels.text import next_link, show_notes

METHOD = "graph"


def controls() -> None:
    option(st.selectbox, "cut", METHOD)


result = method_result(METHOD, controls)

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Follow the neighbours to {plural(result.k, 'cluster')}", anchor=False, width="content")
    st.caption("A neighbour graph suits groups of any shape, such as rings and spirals.")
    steps_link(result.prepared)
    axes = axes_picker(result.dataset)

verdict_place = answer_place()
animation = graph_animation(result, axes)
play(animation, result)

next_link("clusters", "see who is in each cluster")
show_notes([*animation.notes, *result.prepared.table.notes, *result.prepared.omissions])
show_answer(verdict_place, result, axes)
