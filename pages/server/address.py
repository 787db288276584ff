"""The address bar always holds a link to what is on screen."""

import streamlit as st

from core import InputError
from core.project.links import Link, from_query, to_query
from core.tables.generators import Blueprint
from core.tables.table import ReadOptions

from . import opening, state


def follow_link() -> None:
    """Once, as a visit begins."""
    try:
        if link := from_query(st.query_params.to_dict()):
            opening.open_link(link)
    except InputError as error:
        opening.open_example(state.FIRST_EXAMPLE)
        state.visit().problem = f"This link cannot be used, so the first example is shown instead. {error}"


def write_link() -> None:
    visit, origin = state.visit(), state.workspace().origin
    if visit.awaited:
        return
    reading = origin.options if isinstance(origin, state.Upload) else ReadOptions()
    source = origin if isinstance(origin, str | Blueprint) else reading
    query = to_query(
        Link(
            source,
            state.settings(),
            visit.choices | {"presenting": True} if visit.presenting else visit.choices,
        )
    )
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
