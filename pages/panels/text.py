"""The words around a picture, and users' text wherever Streamlit would read it as Markdown."""

import string
from collections.abc import Iterable

import pandas as pd
import streamlit as st

from core.result import Result
from core.words import sentences

# A backslash alone leaves autolinks, arrows and :emoji: active; word joiners around it stop those too.
_ESCAPES = {ord(mark): f"\u2060\\{mark}\u2060" for mark in string.punctuation} | {10: " ", 13: " ", 9: " "}


def plain(text: object) -> str:
    """For display only: the result no longer equals the text."""
    return str(text).strip().translate(_ESCAPES)


def with_plain_dates(frame: pd.DataFrame) -> pd.DataFrame:
    """For display: Streamlit would put 00:00:00 after dates that have no time of day."""
    shown = frame.copy(deep=False)
    for name, moments in frame.select_dtypes("datetime").items():
        if moments.dt.normalize().equals(moments):
            shown[name] = moments.astype("date32[pyarrow]")
    return shown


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
