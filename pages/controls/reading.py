"""Overriding how a file is read."""

from typing import Any

import streamlit as st

from core.project.sources import File
from core.tables.formats.delimited import SEPARATORS
from core.tables.formats.text import ENCODINGS
from core.tables.values.decimal_mark import DECIMALS

from ..server import opening, state
from .matrix import matrix_kind_picker
from .widgets import bound, worded

_AUTOMATIC = "auto"


def reading_controls() -> None:
    upload, table, reread = state.project().source, state.table(), opening.reread
    if not isinstance(upload, File):
        return

    def field(label: str, name: str, choices: dict[Any, str]) -> None:
        value = getattr(upload.options, name)
        bound(
            st.selectbox,
            label,
            f"read_{name}",
            _AUTOMATIC if value is None else value,
            lambda new: reread(**{name: None if new == _AUTOMATIC else new}),
            **worded({_AUTOMATIC: "Automatic"} | choices),
        )

    with st.popover("Change how it is read"):
        matrix_kind_picker("The file holds", "read_matrix")
        if table.is_matrix:
            field("Decimal mark", "decimal", DECIMALS)
            return
        if table.found.encoding:
            field("Encoding", "encoding", ENCODINGS)
        if table.found.separator:
            field("Separator", "separator", {mark: name.capitalize() for mark, name in SEPARATORS.items()})
        if table.found.header_row is not None:  # Parquet and the like have no layout to get wrong
            label = "The header is on line (0 for none)"
            bound(
                st.number_input,
                label,
                "read_header",
                table.found.header_row,
                lambda line: reread(header_row=line),
                min_value=0,
            )
        field("Decimal mark", "decimal", DECIMALS)
        field(
            "A date such as 03/04", "day_first", {True: "Day first: 3 April", False: "Month first: March 4"}
        )
