"""What came of the last action, and requests for a file."""

import streamlit as st

from core.project.sources import File

from ..panels.text import plain
from ..server import opening, state
from .widgets import action


def notices() -> None:
    visit = state.visit()
    # Always made, so that what follows keeps its place and a playing chart is not drawn anew.
    place = st.empty()
    if not (visit.notice or visit.question):
        return
    with place.container():
        if notice := visit.notice:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="notice"):
                (st.error if notice.is_refusal else st.info)(plain(notice.text), icon=":material/info:")
                if notice.offers_fresh_start:
                    action("Start afresh", opening.start_afresh, help="Use the usual settings instead.")
                action("Close", state.dismiss, key="close_notice", type="tertiary", icon=":material/close:")
        if visit.question:
            file, question = visit.question
            st.warning(plain(f"{file.name}: {question}"), icon=":material/help:")
            with st.container(horizontal=True):
                for value, words in question.choices.items():
                    action(words, state.begin, opening.open_file, file.read_with(**{question.option: value}))
                action("Cancel", state.dismiss, type="tertiary")


def ask_for_file() -> None:
    """In place of a page, which would show another table than the visitor expects."""
    visit = state.visit()
    if visit.awaited:
        st.title("This link needs its file", anchor=False)
        st.info(
            "A link never carries your data. Upload the same file in the side panel, "
            "and its settings will be applied."
        )
    elif visit.missing:
        st.title("Your work needs its file again", anchor=False)
        st.info(
            f"The browser could not keep **{plain(visit.missing.name)}**, but it kept your settings and "
            "names. Upload the same file in the side panel, and they will be back."
        )
    with st.container(horizontal=True):
        if (kept := visit.projects.get("upload")) and isinstance(kept.source, File) and visit.awaited:
            action(
                f"Use {plain(kept.source.name)}", state.begin, opening.open_file, kept.source, type="primary"
            )
        action("Go on without it", opening.stop_waiting)
    st.stop()
