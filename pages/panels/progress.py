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
    began = due = time.monotonic()

    def report(share: float, task: str) -> None:
        nonlocal due
        if (now := time.monotonic()) < due:
            return
        due = now + _SECONDS_BETWEEN_UPDATES
        # Streamlit stops a stale run at its next call of either kind, so this is where work gives way.
        if now - began < _QUIET_SECONDS:
            st.session_state.get("visit")
        else:
            place.progress(min(max(share, 0.0), 1.0), f"{task}…")

    try:
        yield report
    finally:
        place.empty()
