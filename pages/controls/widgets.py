"""Widgets that show a value from the state and write changes back to it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from core import InputError
from core.settings import OPTIONS, Settings

from ..panels.text import plain
from ..server import state


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, save: Callable[[Any], None], **more: Any
) -> Any:
    """Any Streamlit widget, showing `value` and calling `save` with a new one."""
    # The value is sent only when the browser lacks it, or it would wipe out what is being typed. The browser
    # forgets it on a new page, and knows a choice only by its words.
    words = more["format_func"](value) if "format_func" in more and value in more.get("options", ()) else None
    held, known = st.session_state, (state.visit().page, words)
    if key not in held or held[key] != value or held.get(f"{key} known") != known:
        held[key], held[f"{key} known"] = value, known
    return widget(
        label, key=key, on_change=lambda: state.attempt(lambda: save(st.session_state[key])), **more
    )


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
        now = state.settings()
        state.apply(change(replace(now, method=method or now.method), new))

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


def lazy_tabs(key: str, panels: Mapping[str, Callable[[], object]]) -> None:
    """Tabs, of which only the open one is worked out. A refusal stays under its tab, beside its controls."""
    for tab, show in zip(st.tabs(list(panels), key=key, on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    show()
                except InputError as error:
                    st.error(plain(error), icon=":material/info:")


def worded(choices: Mapping[Any, str]) -> dict[str, Any]:
    """The arguments for a widget that picks a key and shows its words."""
    return {"options": list(choices), "format_func": choices.__getitem__}
