"""A card for each cluster: its name to edit, its size, its description and its most typical rows."""

from functools import partial

import streamlit as st

from core.figures import theme
from core.findings.profiles import profiles
from core.result import Result
from core.words import plural

from ..controls.widgets import bound, choice, worded
from ..server import state
from .text import plain

_CARDS_AT_ONCE = 12
_LONGEST_NAME = 40


def cluster_cards(result: Result) -> None:
    first = 0
    if result.k > _CARDS_AT_ONCE:
        starts = range(0, result.k, _CARDS_AT_ONCE)
        spans = {start: f"{start + 1} to {min(start + _CARDS_AT_ONCE, result.k)}" for start in starts}
        first = choice(st.selectbox, "Clusters", "cards_from", 0, width=200, **worded(spans))
    shown = range(first, min(first + _CARDS_AT_ONCE, result.k))
    across = 4 if len(shown) in (4, 7, 8) else 3
    for start in range(0, len(shown), across):
        for place, cluster in zip(st.columns(across), shown[start:], strict=False):
            with place, st.container(border=True, height="stretch", gap="xsmall"):
                _card(result, cluster)


def _card(result: Result, cluster: int) -> None:
    found, size = profiles(result), result.sizes[cluster]
    share = size / len(result.labels)
    st.html(
        f'<span style="color:{theme.colour(cluster)}">⬤</span> <b>Cluster {cluster + 1}</b> · '
        f"{plural(size, result.settings.thing)} ({share:.{int(share < 0.01)}%})"
    )
    bound(
        st.text_input,
        f"Name of cluster {cluster + 1}",
        f"name_{cluster}",
        _given(result.given_names, result.k)[cluster],
        partial(_rename, result, cluster),
        placeholder="Give it a name",
        max_chars=_LONGEST_NAME,
        label_visibility="collapsed",
    )
    lines = [f"**{plain(trait.title)}**  \n:small[{plain(trait.figures)}]" for trait in found.traits[cluster]]
    st.markdown("  \n".join(lines) or f"**{found.descriptions[cluster]}**")
    st.caption(f"Most typical: {plain(', '.join(result.prepared.row_names(found.typical[cluster])))}")


def _rename(result: Result, cluster: int, name: str) -> None:
    state.rename(result, cluster, " ".join(name.split()))


def _given(names: tuple[str, ...], k: int) -> list[str]:
    return [*names, *[""] * k][:k]
