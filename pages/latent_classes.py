"""Latent classes: a mixture for tables of categories."""

import streamlit as st

from core.figures.animations.memberships import classes_animation
from core.words import plural
from pages.controls.sidebar import method_result, seed_control
from pages.controls.steps import steps_link
from pages.controls.view import axes_picker
from pages.panels.answer import answer_place, show_answer
from pages.panels.charts import play
from pages.panels.memberships import show_memberships
from pages.panels.progress import progress_bar
from pages.panels.text import next_link, show_notes

METHOD = "latent_classes"


def controls() -> None:
    with st.expander("Seed"):
        seed_control(METHOD)
    st.page_link("pages/mixture.py", label="For numbers: Gaussian mixture")


whole = method_result(METHOD, controls)
result = whole.fitted

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Find {plural(result.k, 'latent class', 'latent classes')}", anchor=False, width="content")
    st.caption("Each class has its own share of each answer.")
    steps_link(result.prepared)
    axes = axes_picker(result.dataset)

verdict_place = answer_place()
with progress_bar() as progress:
    animation = classes_animation(result, axes, progress)
play(animation, result)

next_link("clusters", "see who is in each cluster")
bic = f"BIC: {result.fit.bic:,.1f}. When you change k, lower is better."
show_notes([*animation.notes, bic, *result.prepared.table.notes, *result.prepared.omissions])
show_answer(verdict_place, whole, axes)
show_memberships(result)
