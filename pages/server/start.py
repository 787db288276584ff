"""Loads the mathematics while the browser is still loading the page. Importing this file must stay cheap."""

import gc
import subprocess
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser

from .memory import start_freeing_memory
from .plotly_script import LOADER

_LOADING = threading.Lock()
_SECONDS_FOR_FIRST_CHART = 3


@asynccontextmanager
async def load_in_background(app: st.App) -> AsyncIterator[None]:
    compilers: list[subprocess.Popen[bytes]] = []

    def load() -> None:
        gc.disable()  # imports make many objects, and no garbage
        try:
            from core import warm_up

            from . import frame  # noqa: F401

            first_start = warm_up.first_page()
            gc.freeze()  # spares every later collection the libraries' objects
        finally:
            gc.enable()
            _LOADING.release()
        if first_start:  # another process, since compiling holds the GIL; the disk cache carries it over
            time.sleep(_SECONDS_FOR_FIRST_CHART)
            compilers.append(
                subprocess.Popen([sys.executable, "-m", "core.warm_up"], cwd=Path(__file__).parents[2])
            )

    MultiPartParser.spool_max_size = sys.maxsize  # or uploads over 1 MB would pass through the disk
    freeing = start_freeing_memory()
    _LOADING.acquire()
    threading.Thread(target=load, daemon=True).start()
    yield
    freeing.cancel()
    for process in compilers:
        process.terminate()


def wait_until_loaded() -> None:
    place = st.empty()
    if not _LOADING.locked():
        return
    # The browser would otherwise begin to load Plotly, which takes as long, only at the first chart.
    place.html(f"<script>{LOADER}loadPlotly()</script>", unsafe_allow_javascript=True)
    with (
        st.spinner("Getting ready. The very first start takes longer, to tune the code to this computer."),
        _LOADING,
    ):
        pass
