"""Gives back the memory of visitors who have left. Importing this file must stay cheap.

Streamlit keeps their data until someone else leaves. Its collection of garbage after every run is turned off,
since that took a fifth of a busy server's time.
"""

import asyncio
import ctypes
import gc
import platform
import threading
import time
from collections.abc import Callable

import streamlit as st

from . import sessions

_SECONDS_BETWEEN_ROUNDS = 4
# Unlike other systems' allocators, the GNU one keeps freed memory until it is asked for it.
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_last_seen: dict[str, float] = {}
_forgetters: dict[str, Callable[[], None]] = {}
_has_garbage = threading.Event()


def note_run(forget: Callable[[], None]) -> None:
    """`forget` drops this visitor's data. Streamlit holds on to the last visit that it closed."""
    if visitor := sessions.current():
        _last_seen[visitor], _forgetters[visitor] = time.monotonic(), forget
    _has_garbage.set()


def start_freeing_memory() -> asyncio.Task[None]:
    """Call it before any thread starts."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # it would keep a heap for each thread, and give back only the first
    return asyncio.create_task(_keep_freeing())


async def _keep_freeing() -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
        if _has_garbage.is_set():
            _has_garbage.clear()
            await asyncio.to_thread(_release_memory)
        drop_leavers()


def drop_leavers() -> None:
    # Once Streamlit's own time for coming back has run out, a visit can no longer be closed.
    patience = st.get_option("server.disconnectedSessionTTL") - 2 * _SECONDS_BETWEEN_ROUNDS
    for visitor, seen in list(_last_seen.items()):
        if sessions.is_connected(visitor):
            _last_seen[visitor] = time.monotonic()
        elif time.monotonic() - seen > patience:
            sessions.close(visitor)
            del _last_seen[visitor]
            _forgetters.pop(visitor)()
            _has_garbage.set()


def _release_memory() -> None:
    import pyarrow as pa

    gc.collect()
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
