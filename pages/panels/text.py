"""The words around a picture, and users' text wherever Streamlit would read it as Markdown."""

import string
from collections.abc import Iterable

import streamlit as st

from core.result import Result
from core.words import sentences

# A backslash alone leaves autolinks, arrows and :emoji: active; word joiners around it stop those too.
_ESCAPES = {ord(mark): f"\u2060\\{mark}\u2060" for mark in string.punctuation} | {10: " ", 13: " ", 9: " "}


def plain(text: object) -> str:
    """For display only: the result no longer equals the text."""
    return str(text).strip().translate(_ESCAPES)


def heading(title: str, result: Result | None = None, lead: str | None = None) -> None:
    """The question that a page answers, then which result it is about. `lead` is Markdown."""
    st.title(title, anchor=False)
    if lead:
        st.markdown(lead)
    if result:
        st.caption(f"Showing: {plain(result.summary)}")


def show_notes(notes: Iterable[str | None]) -> None:
    """What was sampled, filled in or left out."""
    if said := sentences(*notes):
        st.caption(plain(said))


def next_link(page: str, step: str) -> None:
    st.page_link(f"pages/{page}.py", label=f"Next: {step}", icon=":material/arrow_forward:")
