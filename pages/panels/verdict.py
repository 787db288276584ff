"""The verdict's banner, the same on every page."""

import streamlit as st

from core.findings.verdict import Verdict

_STYLES = {
    "clear": (st.success, ":material/bubble_chart:"),
    "weak": (st.info, ":material/join_inner:"),
    "slices": (st.warning, ":material/pie_chart:"),
    "undefined": (st.info, ":material/help:"),
}


def show_verdict(judged: Verdict, headline: str) -> None:
    banner, icon = _STYLES[judged.grade]
    banner(f"**{headline}**  \n{judged.meaning}", icon=icon)
