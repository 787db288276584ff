"""The verdict's banner, the same on every page, and the way to a better reading."""

from dataclasses import replace

import streamlit as st

from core.findings.search.trials import Trial
from core.findings.verdict import Grade, Verdict
from core.methods.registry import METHODS
from core.project.sources import File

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
_DECIDED = {"method", "k"}
_BANNERS = {"green": st.success, "blue": st.info, "orange": st.warning}


def show_verdict(judged: Verdict, headline: str) -> None:
    colour, icon = STYLES[judged.grade]
    _BANNERS[colour](f"**{headline}**  \n{judged.meaning}", icon=icon)


def reading_name(reading: Trial) -> str:
    return f"{METHODS[reading.method].label}, {reading.k} clusters"


def use_reading(reading: Trial, is_suggested: bool, go_there: bool = False) -> None:
    """Going back to the suggestion for an upload leaves the method and k to Flockview again."""
    project = state.project().suggesting(reading.applied_to(state.settings(reading.method)))
    is_automatic = is_suggested and isinstance(project.source, File)
    state.update(
        replace(project, chosen=project.chosen - _DECIDED if is_automatic else project.chosen | _DECIDED)
    )
    if go_there:
        state.visit().next_page = reading.method


def offer_better(judged: Verdict, go_there: bool = False) -> None:
    if better := judged.better:
        action(
            f"Use {reading_name(better)}",
            use_reading,
            better,
            True,
            go_there,
            key="use_better",
            type="tertiary" if go_there else "primary",
            icon=":material/arrow_forward:",
        )
