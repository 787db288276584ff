"""A card for each cluster: its name to edit, its size, its description and its most typical rows."""

from functools import partial

import streamlit as st

from core.figures import theme
from core.findings.profiles import profiles
from core.findings.profiles.columns import takings_column, total_shares
from core.findings.profiles.traits import LONGEST_NAME
from core.result import Result
from core.words import percent, plural

from ..controls.widgets import action, bound, choice, worded
from ..server import state
from .text import plain, show_notes

_CARDS_IN_SIGHT, _CARDS_AT_ONCE = 4, 12


def cluster_cards(result: Result, height: int) -> None:
    with st.container(height=height if result.k > _CARDS_IN_SIGHT else "content", border=False, gap="xsmall"):
        first = 0
        if result.k > _CARDS_AT_ONCE:
            starts = range(0, result.k, _CARDS_AT_ONCE)
            spans = {start: f"{start + 1} to {min(start + _CARDS_AT_ONCE, result.k)}" for start in starts}
            first = choice(st.selectbox, "Clusters", "cards_from", 0, width=200, **worded(spans))
        elif result.k > _CARDS_IN_SIGHT:
            st.caption(f"Scroll this list for all {result.k}.")
        takings = result.remember("takings", lambda: takings_column(result))
        for cluster in range(first, min(first + _CARDS_AT_ONCE, result.k)):
            with st.container(border=True, gap="xxsmall"):
                _card(result, cluster, takings)


def name_all_button(result: Result) -> None:
    """Gives each unnamed cluster its suggested name."""
    given, suggested = result.own_names, profiles(result).suggested_names
    names = {cluster: suggested[cluster] for cluster in range(result.k) if not given[cluster]}
    if names:
        action(
            "Use the suggested names",
            lambda: state.update(state.project().named(names, result)),
            icon=":material/sell:",
        )


def _card(result: Result, cluster: int, takings: str | None) -> None:
    found, size = profiles(result), result.sizes[cluster]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(f'<span style="color:{theme.colour(cluster)}">⬤</span> <b>{cluster + 1}</b>', width="content")
        bound(
            st.text_input,
            f"Name of cluster {cluster + 1}",
            f"name_{cluster}",
            result.own_names[cluster],
            partial(_rename, result, cluster),
            placeholder=f"Name it, such as “{found.suggested_names[cluster]}”",
            max_chars=LONGEST_NAME,
            label_visibility="collapsed",
        )
        share = percent(size / len(result.labels))
        st.markdown(f"**{plural(size, result.settings.thing)}** ({share})", width="content")
    lines = [f"**{plain(trait.title)}** :small[{plain(trait.figures)}]" for trait in found.traits[cluster]]
    lines += [
        f"{plain(trait.title)} :small[{plain(trait.figures)} (not clustered on)]"
        for trait in found.asides[cluster]
    ]
    st.markdown("  \n".join(lines))
    shares = total_shares(result, takings) if takings else None
    show_notes(
        [
            None if shares is None else f"{percent(shares[cluster])} of all {takings}.",
            f"Most typical: {', '.join(result.prepared.row_names(found.typical[cluster]))}",
        ]
    )


def _rename(result: Result, cluster: int, name: str) -> None:
    state.rename(result, cluster, " ".join(name.split()))
