"""A progress bar that appears only when work is slow, and lets a changed control interrupt that work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.compute import Progress

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place = st.empty()
    due = time.monotonic() + _QUIET_SECONDS

    def report(share: float, task: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            # Streamlit stops a stale run at its next call, so this is also where work gives way.
            place.progress(min(max(share, 0.0), 1.0), f"{task}…")
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    try:
        yield report
    finally:
        place.empty()
