"""The frame around every page: the logo, and what happens when a page cannot go on."""

from pathlib import Path

import streamlit as st

from core import InputError

from ..panels.text import plain
from . import state
from .address import follow_link, write_link
from .apology import apology
from .memory import note_run

_ASSETS = Path(__file__).parents[1] / "assets"


def show(page: st.Page) -> None:
    st.logo(str(_ASSETS / "logo.svg"), icon_image=str(_ASSETS / "icon.svg"))
    st.html(_ASSETS / "style.css")
    is_new, visit = not state.has_begun(), state.visit()
    try:
        if is_new:
            follow_link()
        visit.page = page.title
        write_link()
        _presentation_switch()
        page.run()
    except InputError as error:
        st.error(plain(error), icon=":material/info:")
    except Exception:
        st.error(apology(), icon=":material/error:")
    finally:
        note_run(visit.forget)


def _presentation_switch() -> None:
    visit = state.visit()

    def switch() -> None:
        visit.presenting = not visit.presenting

    with st.container(key="present-holder"):
        label, icon = ("Exit", "close_fullscreen") if visit.presenting else ("Present", "open_in_full")
        st.button(label, "present", type="tertiary", icon=f":material/{icon}:", on_click=switch)
    if visit.presenting:
        st.html(_ASSETS / "presenting.css")
