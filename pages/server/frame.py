"""The frame around every page: the logo, and what happens when a page cannot go on."""

from functools import partial
from pathlib import Path

import streamlit as st

from core import InputError

from ..panels.text import plain
from . import state
from .address import current_query, follow_link, write_link
from .apology import apology
from .memory import note_run
from .tab import Tab, keep, take_back, this_tab

_ASSETS = Path(__file__).parents[1] / "assets"
_STYLE = "".join((_ASSETS / name).read_text(encoding="utf-8") for name in ("style.css", "phone.css"))
_ESCAPE = Path(__file__).with_name("escape.js").read_text(encoding="utf-8")


def show(page: st.Page) -> None:
    st.logo(str(_ASSETS / "logo.svg"), icon_image=str(_ASSETS / "icon.svg"))
    st.html(f"<style>{_STYLE}</style>")
    is_new, visit, tab = not state.has_begun(), state.visit(), this_tab()
    try:
        if visit.page not in ("", page.title):
            visit.notice = None
        visit.page = page.title
        if is_new:
            follow_link(tab.first_query)
        take_back()
        state.finish()
        if next_page := visit.next_page:
            visit.next_page, visit.page = None, ""  # the visitor has yet to read the notice
            st.switch_page(f"pages/{next_page}.py")
        query = current_query()
        if not is_new:  # the first address is a link to what is shown, and may be needed again
            write_link(query)
        _presentation_switch()
        with st.container(key="tab-holder"):
            keep(query)
        if tab.is_awaited:
            st.caption("Looking for your work in this tab…")
        else:
            page.run()
    except InputError as error:
        st.error(plain(error), icon=":material/info:")
    except Exception:
        st.error(apology(), icon=":material/error:")
    finally:
        note_run(partial(_forget, visit, tab))


def _forget(visit: state.Visit, tab: Tab) -> None:
    visit.forget()
    tab.hatch.outgoing = {}
    tab.hatch.close()


def _presentation_switch() -> None:
    visit = state.visit()

    def present(on: bool) -> None:
        visit.presenting = on

    with st.container(key="present-holder"):
        label, icon = ("Exit", "close_fullscreen") if visit.presenting else ("Present", "open_in_full")
        switch = partial(present, not visit.presenting)
        st.button(label, "present", type="tertiary", icon=f":material/{icon}:", on_click=switch)
        if visit.presenting:
            st.components.v2.component("flockview_escape", js=_ESCAPE)(key="escape", on_escape_change=switch)
    if visit.presenting:
        st.html(_ASSETS / "presenting.css")
