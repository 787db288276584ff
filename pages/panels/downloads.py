"""Download buttons whose files cost nothing until they are asked for."""

import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from core import InputError
from core.compute import Progress, silent
from core.export.spreadsheet import csv_bytes
from core.tables.table import Table

from .progress import progress_bar
from .text import plain

_TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".html": "text/html",
    ".json": "application/json",
    ".flockview": "application/octet-stream",
}


def file_name(table: Table, ending: str) -> str:
    """Such as customers-report.html."""
    return "-".join([*re.findall(r"\w+", PurePath(table.name).stem[:80]), ending])


def download_table(label: str, name: str, make: Callable[[], pd.DataFrame], **more: Any) -> None:
    download(label, name, lambda _: csv_bytes(make()), **more)


def download(
    label: str,
    name: str,
    make: Callable[[Progress], bytes | str],
    slow: bool = False,
    primary: bool = False,
    **more: Any,
) -> None:
    """A `slow` file takes two clicks, as a download button can show neither progress nor a refusal."""
    place, more = st.empty(), {"key": f"download {label}"} | more
    content: bytes | str | Callable[[], bytes | str] = lambda: make(silent)  # noqa: E731
    if slow:
        if not place.button(
            f"Prepare {label}", f"prepare {label}", type="primary" if primary else "secondary"
        ):
            return
        try:
            with progress_bar() as progress:
                content = make(progress)
        except InputError as refusal:
            place.info(plain(refusal))
            return
    place.download_button(
        label,
        content,
        name,
        _TYPES[PurePath(name).suffix],
        on_click="ignore",
        type="primary" if primary or slow else "secondary",
        icon=":material/download:",
        **more,
    )
