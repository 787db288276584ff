"""Gaussian mixture: a bell shape for each cluster."""

import streamlit as st

from core.figures.animations.memberships import mixture_animation
from core.glossary import tip
from pages.controls.sidebar import method_result, seed_control
from pages.controls.steps import steps_link
from pages.controls.view import axes_picker
from pages.controls.widgets import option
from pages.panels.answer import answer_place, show_answer
from pages.panels.charts import play
from pages.panels.memberships import show_memberships
from pages.panels.progress import progress_bar
from pages.panels.text import next_link, show_notes

METHOD = "mixture"


def controls() -> None:
    with st.expander("Shape and seed"):
        option(st.selectbox, "shape", METHOD, help=tip("bic"))
        seed_control(METHOD)
        option(st.toggle, "any_order", METHOD)
    st.page_link("pages/latent_classes.py", label="For categories: latent classes")


whole = method_result(METHOD, controls)
result = whole.fitted

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Fit a bell shape to each cluster", anchor=False, width="content")
    st.caption("A Gaussian mixture suits clusters that are stretched, or of unequal spread.")
    steps_link(result.prepared)
    axes = axes_picker(result.dataset)

verdict_place = answer_place()
with progress_bar() as progress:
    animation = mixture_animation(result, axes, progress)
play(animation, result)

next_link("clusters", "see who is in each cluster")
show_notes(
    [
        "Each ellipse reaches two standard deviations from its centre.",
        *animation.notes,
        f"BIC: {result.fit.bic:,.1f}. When you change k or the shape, lower is better.",
        *result.prepared.table.notes,
        *result.prepared.omissions,
    ]
)
show_answer(verdict_place, whole, axes)
show_memberships(result)
