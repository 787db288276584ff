"""Widgets that show a value from the state and write changes back to it."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core import InputError
from core.project.sources import File
from core.settings import OPTIONS, Settings

from ..panels.text import plain
from ..server import state
from ..server.sessions import drop_upload


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, save: Callable[[Any], None], **more: Any
) -> Any:
    """Any Streamlit widget, showing `value` and calling `save` with a new one. It may be `clearable`."""
    held = st.session_state

    def hear(own_key: str) -> None:
        new = held[own_key]
        state.attempt(save, new)
        held[f"{key} heard"] = own_key, new

    last_key, heard = held.get(f"{key} heard", (None, None))
    # A second click can cut the callback short, and Streamlit does not call it again.
    if last_key and _listed(held.get(last_key, heard)) != _listed(heard):
        hear(last_key)
        st.rerun()
    # The browser knows a choice only by its words.
    words = more["format_func"](value) if "format_func" in more and value in more.get("options", ()) else None
    own_key = _own_key(key, value, words)
    if more.pop("clearable", False):  # only an input with no default can be emptied
        more["value"] = None
        if value is not None:
            held[own_key] = value
    else:
        more |= _as_default(widget, value, more)
    shown = widget(label, key=own_key, on_change=lambda: hear(own_key), **more)
    held[f"{key} heard"] = own_key, held[own_key]
    return shown


def _own_key(key: str, value: Any, words: str | None) -> str:
    """A value that did not come from the widget gets a new widget.

    The old one might not hear of it, in a closed popover or when a click cuts the run short. It would then
    show its old value, and send that back as a change.
    """
    held = st.session_state
    number, earlier = held.get(f"{key} version", (0, words))
    own_key = f"{key}-{number}" if number else key
    if earlier != words or (own_key in held and _listed(held[own_key]) != _listed(value)):
        number += 1
    held[f"{key} version"] = number, words
    return f"{key}-{number}" if number else key


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _as_default(widget: Callable[..., Any], value: Any, more: Mapping[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(widget).parameters
    if "index" in parameters:
        options = list(more["options"])
        return {"index": options.index(value) if value in options else 0}
    return {"default" if "default" in parameters else "value": value}


def action(label: str, change: Callable[..., None], *arguments: Any, **more: Any) -> bool:
    """A button that calls `change`. If that is refused, the page says why."""
    return st.button(label, on_click=state.attempt, args=(change, *arguments), **more)


def uploader(label: str, key: str, take: Callable[[File], None], **more: Any) -> None:
    """It hands its file over and empties itself, so that it never shows a file that is not in use."""
    held = st.session_state
    own_key = f"{key}-{held.get(f'{key} taken', 0)}"

    def hand_over() -> None:
        # After a quick second click the browser reports the same file again, now as a deleted one.
        if isinstance(file := held.get(own_key), UploadedFile):
            state.begin(take, File(file.name, file.getvalue()))
            held[f"{key} taken"] = held.get(f"{key} taken", 0) + 1
            drop_upload(file.file_id)

    if isinstance(st.file_uploader(label, key=own_key, on_change=hand_over, **more), UploadedFile):
        hand_over()  # a click cut the callback short
        st.rerun()


def choice(widget: Callable[..., Any], label: str, key: str, default: Any, **more: Any) -> Any:
    """A matter of display: it changes no result, and survives page switches."""
    value = state.choice(key, default)
    if "options" in more and not all(
        item in more["options"] for item in (value if isinstance(value, list) else [value])
    ):
        value = default
    return bound(widget, label, key, value, lambda new: state.choose(key, new), **more)


def setting(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    change: Callable[[Settings, Any], Settings],
    method: str | None = None,
    **more: Any,
) -> Any:
    """A control of the run. On a method's own page, using it also makes that method current."""

    def save(new: Any) -> None:
        now = state.settings(method)
        changed = change(now, new)
        # Columns and scaling are the table's affair. Any other control on a method's page is a vote for it.
        state.apply(changed, ["method"] if method and changed.preparation == now.preparation else [])

    return bound(widget, label, key, value, save, **more)


def option(widget: Callable[..., Any], name: str, method: str, label: str | None = None, **more: Any) -> Any:
    """One of a method's declared options. Its choices are filled in unless `options` is given."""
    declared = OPTIONS[name]
    if declared.choices is not None:
        more = worded(declared.choices) | more

    def change(now: Settings, new: Any) -> Settings:
        return now.with_options(**{name: new})

    return setting(
        widget, label or declared.label, name, state.settings().option(name), change, method, **more
    )


def lazy_tabs(key: str, panels: Mapping[str, Callable[[], object]], first: str | None = None) -> None:
    """Tabs, of which only the open one is worked out. A refusal stays under its tab, beside its controls."""
    tabs = st.tabs(list(panels), key=key, on_change="rerun", default=first)
    for tab, show in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    show()
                except InputError as error:
                    st.error(plain(error), icon=":material/info:")


def worded(choices: Mapping[Any, str]) -> dict[str, Any]:
    """The arguments for a widget that picks a key and shows its words."""
    return {"options": list(choices), "format_func": choices.__getitem__}
