"""Streamlit's list of visitors, to which it has no public way in. Importing this file must stay cheap.

Should these calls go, `current` knows no visitor, and Streamlit frees memory in its own time.
"""

import logging
from contextlib import suppress

import streamlit as st


def current() -> str | None:
    try:
        _ = st.runtime.Runtime.is_active_session, st.runtime.Runtime.close_session
        context = st.runtime.scriptrunner.get_script_run_ctx()
        return context.session_id if context else None
    except AttributeError as error:
        logging.getLogger(__name__).debug("Visitors who leave will be forgotten late: %s", error)
        return None


def is_connected(visitor: str) -> bool:
    return st.runtime.Runtime.instance().is_active_session(visitor)


def close(visitor: str) -> None:
    st.runtime.Runtime.instance().close_session(visitor)


def drop_upload(file_id: str) -> None:
    """Streamlit would keep its own copy of every uploaded file until the visit ends."""
    with suppress(AttributeError):
        context = st.runtime.scriptrunner.get_script_run_ctx()
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[union-attr]
