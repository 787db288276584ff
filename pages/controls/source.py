"""Where the data comes from: an example, the user's file, or a generator."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.examples import EXAMPLES
from core.tables.generators import LIMITS, MOST_NOISE, SHAPES, Blueprint

from ..panels.text import plain
from ..server import opening, state
from .widgets import bound, worded

_SOURCES = {"example": "Example", "upload": "Upload", "generate": "Generate"}


def source_controls() -> None:
    shown = state.visit().shown_source
    bound(
        st.segmented_control,
        "Data",
        "source",
        shown,
        opening.show_source,
        required=True,
        width="stretch",
        **worded(_SOURCES | ({"draw": "Drawn"} if "draw" in state.visit().workspaces else {})),
    )
    origin = state.workspace().origin
    if shown == "upload":
        _uploader()
    elif shown == "draw":
        st.caption(f"Your drawing from Hands on: {len(state.table().frame):,} points.")
    elif isinstance(origin, Blueprint):
        _generator(origin)
    else:
        titles = {name: example.title for name, example in EXAMPLES.items()}
        bound(
            st.selectbox,
            "Example",
            "example",
            origin,
            opening.open_example,
            label_visibility="collapsed",
            **worded(titles),
        )


def source_notices() -> None:
    """A refusal, a question about a file, or a link's wish for one."""
    visit = state.visit()
    # Always made, so that what follows keeps its place and a playing chart is not drawn anew.
    place = st.empty()
    if not (visit.problem or visit.question or visit.awaited):
        return
    with place.container():
        if visit.problem:
            st.error(plain(visit.problem), icon=":material/info:")
        if visit.question:
            upload, question = visit.question
            st.warning(plain(f"{upload.name}: {question}"), icon=":material/help:")
            with st.container(horizontal=True):
                for value, words in question.choices.items():
                    answered = replace(upload, options=replace(upload.options, **{question.option: value}))
                    st.button(words, on_click=state.attempt, args=(partial(opening.open_upload, answered),))
        if visit.awaited:
            st.title("This link needs its file", anchor=False)
            st.info(
                "A link never carries your data. Upload the same file in the side panel, "
                "and its settings will be applied."
            )
            st.stop()


def _uploader() -> None:
    def load() -> None:
        if file := st.session_state.get("file"):
            opening.open_upload(state.Upload(file.name, file.getvalue()))

    def paste() -> None:
        opening.open_upload(state.Upload("Pasted cells", st.session_state["pasted"].encode()))

    st.file_uploader(
        "Your table", key="file", on_change=state.attempt, args=(load,), label_visibility="collapsed"
    )
    if state.visit().active == "upload":
        st.caption(f"Using {plain(state.table().name)}: {len(state.table().frame):,} rows.")
    else:
        st.caption("A CSV or spreadsheet with one row for each thing to group.")
    with st.popover("Or paste cells", type="tertiary"), st.form("paste", border=False):
        label = "Copy the cells in your spreadsheet, header and all, and paste them here"
        st.text_area(label, key="pasted", height=160)
        st.form_submit_button("Use these cells", on_click=state.attempt, args=(paste,))


def _generator(plan: Blueprint) -> None:
    def field(widget: Any, label: str, name: str, **more: Any) -> None:
        def save(new: Any) -> None:
            opening.open_generated(replace(plan, **{name: new}))

        bound(widget, label, f"generate_{name}", getattr(plan, name), save, **more)

    shapes = {name: label for name, (label, _) in SHAPES.items()}
    field(st.selectbox, "Shape", "shape", label_visibility="collapsed", **worded(shapes))
    with st.expander("Size and noise"):
        for name, (least, most) in LIMITS.items():
            field(st.number_input, name.capitalize(), name, min_value=least, max_value=most)
        field(st.slider, "Noise", "noise", min_value=0.0, max_value=MOST_NOISE, step=0.1, format="%.1f")
