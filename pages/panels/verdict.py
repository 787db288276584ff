"""The verdict's banner, the same on every page, and the way to a better reading."""

import streamlit as st

from core.findings.search.trials import Trial
from core.findings.verdict import Grade, Verdict
from core.methods.registry import METHODS

from ..controls.widgets import action
from ..server import state

STYLES: dict[Grade, tuple[str, str]] = {
    "clear": ("green", ":material/bubble_chart:"),
    "weak": ("blue", ":material/join_inner:"),
    "coarse": ("blue", ":material/zoom_in:"),
    "split": ("orange", ":material/content_cut:"),
    "crossing": ("orange", ":material/content_cut:"),
    "slices": ("orange", ":material/pie_chart:"),
    "undefined": ("blue", ":material/help:"),
}
_BANNERS = {"green": st.success, "blue": st.info, "orange": st.warning}


def show_verdict(judged: Verdict, headline: str) -> None:
    colour, icon = STYLES[judged.grade]
    _BANNERS[colour](f"**{headline}**  \n{judged.meaning}", icon=icon)


def reading_name(reading: Trial) -> str:
    return f"{METHODS[reading.method].label}, {reading.k} clusters"


def use_reading(reading: Trial, go_there: bool = False) -> None:
    now = state.settings()
    also = ["k"] if reading.method == now.method else ["k", "method"]
    state.apply(reading.applied_to(state.settings(reading.method)), also)
    if go_there:
        state.visit().next_page = reading.method


def offer_better(judged: Verdict, go_there: bool = False) -> None:
    if better := judged.better:
        action(
            f"Use {reading_name(better)}",
            use_reading,
            better,
            go_there,
            key="use_better",
            type="tertiary" if go_there else "primary",
            icon=":material/arrow_forward:",
        )
