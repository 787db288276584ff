"""Fuzzy c-means: rows shared between clusters."""

from contextlib import suppress

import streamlit as st

from core import InputError
from core.figures.animations.memberships import cmeans_animation
from core.glossary import tip
from core.methods.fuzzy_cmeans.fit import USUAL_M
from core.settings import Settings
from pages.controls.sidebar import method_result, seed_control
from pages.controls.view import axes_picker
from pages.controls.widgets import setting
from pages.panels.charts import play
from pages.panels.memberships import show_memberships
from pages.panels.progress import progress_bar
from pages.panels.text import show_notes
from pages.server import state

METHOD = "fuzzy_cmeans"
STOPS = (1.01, 1.05, 1.1, 1.25, 1.4, 1.5, 1.6, 1.8, 2.0, 2.25, 2.5, 3.0, 4.0, 5.0)


def with_m(now: Settings, m: float | None) -> Settings:
    return now.with_options(m=m)


def controls() -> None:
    now, slider = state.settings(METHOD), st.empty()
    m = now.option("m")
    if m is None:
        with suppress(InputError):  # the page itself says what is wrong
            m = state.result(now).fit.m
    m = float(m or USUAL_M)
    with slider:
        stops = {"options": sorted({*STOPS, m}), "format_func": "{:g}".format}
        setting(st.select_slider, "Fuzziness (m)", "m", m, with_m, METHOD, help=tip("fuzziness"), **stops)
    with st.expander("More options"):
        setting(
            st.toggle,
            "Choose m for me",
            "automatic_m",
            now.option("m") is None,
            lambda settings, automatic: with_m(settings, None if automatic else m),
            METHOD,
            help="m is 2, or lower where 2 would make centres merge.",
        )
        seed_control(METHOD)


result = method_result(METHOD, controls).fitted
fit = result.fit

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Let rows belong to several clusters", anchor=False, width="content")
    st.caption("Fuzzy c-means shares each row out. Raise the fuzziness and the borders blur.")
    axes = axes_picker(result.dataset)

with st.container():
    if fit.collapse:
        st.warning(fit.collapse, icon=":material/blur_on:")
        if fit.safe_m:
            st.button(
                f"Use m = {fit.safe_m:g}",
                on_click=state.apply,
                args=(with_m(state.settings(METHOD), fit.safe_m),),
            )

with progress_bar() as progress:
    animation = cmeans_animation(result, axes, progress)
play(animation, result)
show_notes([*animation.notes, *result.prepared.notes])
show_memberships(result)
