"""A chart that takes clicks and drags, and the table that does the same from the keyboard."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import pandas as pd
import streamlit as st
from numpy.typing import ArrayLike

from core.arrays import Floats
from core.figures import theme
from core.figures.theme import Figure

from ..server import state
from .charts import chart
from .text import plain

Tool = Literal["centre", "point", "spray"]

_SCRIPT = Path(__file__).with_name("board.js").read_text(encoding="utf-8")


def board(
    key: str,
    figure: Figure,
    description: str,
    spots: Floats,
    tool: Tool,
    most: int,
    save: Callable[[ArrayLike], None],
) -> None:
    """`save` is given every spot, after each gesture. Drawing stops at `most`."""

    def edit() -> dict[str, list[list[float]]]:
        return st.session_state.get(f"{key}-input", {}).get("edit") or {}

    with st.container(key=f"board-{key}", gap=None):
        chart(figure, description, f"{key}-chart")
        st.components.v2.component("flockview_board", js=_SCRIPT)(
            key=f"{key}-input",
            data={
                "holder": f"board-{key}",
                "spots": spots.tolist(),
                "seen": edit().get("serial", 0),
                "tool": tool,
                "most": most,
                "colours": theme.PALETTE,
                "ink": theme.GREY,
            },
            on_edit_change=lambda: state.attempt(lambda: save(edit()["spots"])) if edit() else None,
        )


def spot_editor(title: str, spots: Floats, columns: list[str], save: Callable[[ArrayLike], None]) -> None:
    """Nothing is saved until the button is pressed, so that a line can be typed one cell at a time."""
    frame = pd.DataFrame(spots, columns=["across", "up"], dtype="float64")
    labels = dict(zip(frame.columns, map(st.column_config.NumberColumn, columns), strict=True))
    with st.expander(plain(title)), st.form(f"type {title}", border=False):
        edited = st.data_editor(
            frame,
            key=f"spots-{zlib.crc32(spots.tobytes())}",  # edits belong to the spots that they were made on
            num_rows="dynamic",
            hide_index=True,
            column_config=labels,
            height=min(38 + 35 * (len(spots) + 2), 260),
        )
        if st.form_submit_button("Use these numbers"):
            state.attempt(lambda: save(edited.astype("float64").to_numpy()))
            st.rerun()
