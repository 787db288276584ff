"""Where the data comes from: an example, the user's file, or a generator."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.examples import EXAMPLES
from core.project.sources import File
from core.tables.generators import LIMITS, MOST_NOISE, SHAPES, Blueprint
from core.words import plural

from ..panels.text import plain
from ..server import opening, state
from .widgets import action, bound, uploader, worded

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
        **worded(_SOURCES | ({"draw": "Drawn"} if "draw" in state.visit().projects else {})),
    )
    origin = state.project().source
    if shown == "upload":
        _uploader()
    elif shown == "draw":
        st.caption(f"Your drawing from Hands on: {plural(len(state.table().frame), 'point')}.")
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


def _uploader() -> None:
    def paste() -> None:
        state.begin(opening.open_file, File("Pasted cells", st.session_state["pasted"].encode()))

    uploader("Your table", "file", opening.open_file, label_visibility="collapsed")
    is_open = state.visit().active == "upload"
    if is_open:
        table = state.table()
        st.caption(f"Using {plain(table.name)}: {plural(len(table.frame), 'row')}.")
        if len(table.sheets) > 1:
            pick = partial(state.begin, opening.open_sheet)
            bound(st.selectbox, "Sheet", "sheet", table.found.sheet, pick, options=table.sheets)
    else:
        st.caption("A CSV or spreadsheet with one row for each thing to group, or a saved project or model.")
    with st.container(horizontal=True, horizontal_alignment="distribute", gap="xsmall"):
        with (
            st.popover("Or paste cells", type="tertiary"),
            st.form("paste", border=False, clear_on_submit=True),
        ):
            label = "Copy the cells in your spreadsheet, header and all, and paste them here"
            st.text_area(label, key="pasted", height=160)
            st.form_submit_button("Use these cells", on_click=paste)
        if is_open:
            action("Remove", opening.close_file, key="remove_file", type="tertiary", icon=":material/close:")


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
