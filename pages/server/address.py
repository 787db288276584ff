"""The address bar always holds a link to what is on screen."""

from collections.abc import Mapping

import streamlit as st

from core import InputError
from core.project.links import Link, from_query, to_query

from . import opening, state


def follow_link(query: Mapping[str, str]) -> None:
    """Once, as a visit begins."""
    try:
        if link := from_query(query):
            opening.open_link(link)
    except InputError as error:
        said = f"This link cannot be used, so {state.table().name} is shown instead. {error}"
        state.visit().notice = state.Notice(said, is_refusal=True)


def current_query() -> dict[str, str]:
    visit = state.visit()
    if visit.needs_file:
        return to_query(visit.awaited) if visit.awaited else {"file": "{}"}
    shown = visit.choices | {"presenting": True} if visit.presenting else visit.choices
    return to_query(Link.to(state.project(), shown))


def write_link(query: Mapping[str, str]) -> None:
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
