"""Two things about widgets to which Streamlit has no public way. Both fail safe if it changes."""

from contextlib import suppress

import streamlit as st


def is_in_popover() -> bool:
    try:
        return "popover" in st._main._active_dg._ancestor_block_types
    except AttributeError:
        return True


def drop_upload(file_id: str) -> None:
    """Streamlit would keep its own copy of every uploaded file until the visit ends."""
    with suppress(AttributeError):
        context = st.runtime.scriptrunner.get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[union-attr]
