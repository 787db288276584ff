"""Where the visitor's work is kept, how to save it, and how to be rid of it."""

import streamlit as st

from core.project.file import SUFFIX, project_bytes
from core.project.sources import File

from ..panels.downloads import download, file_name
from ..server import state
from ..server.tab import HOURS_KEPT, can_keep
from .widgets import action

_QUICK_BYTES = 20 * 2**20


def keeping_note() -> None:
    """Only once there is something of the visitor's own."""
    visit = state.visit()
    projects = [*visit.projects.values(), *visit.shelf.projects]
    has_own = any(project.names or isinstance(project.source, File) for project in projects)
    if not (has_own or "draw" in visit.projects or visit.batch.files):
        return
    source = state.project().source
    with st.container(key="keeping", gap=None):
        with st.container(key="kept"):
            if isinstance(source, File) and not can_keep(source):
                st.caption("This tab keeps your settings and names. The file is too large for it to keep.")
            else:
                st.caption(f"Your work is kept in this browser tab only, for {HOURS_KEPT} hours.")
        with st.container(key="unkept"):
            st.caption("This browser cannot keep your work. Save the project before you leave.")
        with st.popover("Forget", type="tertiary", icon=":material/delete:"):
            st.markdown("Remove your files, drawing, settings and names from this browser and the server?")
            action("Forget everything", _forget, type="primary")


def _forget() -> None:
    state.visit().forget()
    state.visit().notice = state.Notice("Your work is forgotten.")


def project_download(**more: object) -> None:
    project = state.project()
    is_large = isinstance(project.source, File) and len(project.source.data) > _QUICK_BYTES
    name = file_name(project.table, f"project{SUFFIX}")
    download("Project", name, lambda progress: project_bytes(project, progress), is_large, **more)  # type: ignore[arg-type]
