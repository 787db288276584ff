"""The choice of view, which every page and the report then keep."""

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.projection import Axes, offered_views
from core.glossary import tip
from core.result import Dataset

from ..panels.progress import progress_bar
from ..server import state
from .widgets import choice, worded

_COLUMNS = "Two columns"  # as links spell it
_VIEWS = {
    "pca": ("All columns, flattened (PCA)", tip("pca")),
    "profiles": ("Profile lines", tip("profile_lines")),
    "neighbours": ("Neighbour map (t-SNE)", tip("tsne")),
    _COLUMNS: ("Two columns", "Any two, in their own units."),
}
_MOST_LOADINGS = 40


def picked_axes(data: Dataset) -> Axes:
    """Until the visitor picks a view, the one that suits the table."""
    offered, features = offered_views(data.prepared, data.space), data.prepared.features
    picked = state.choice("view", "")
    axes: Axes = next((kind for kind in offered if kind == picked), data.suited_view)
    if offered and picked == _COLUMNS:
        named = [state.choice("view_x", ""), state.choice("view_y", "")]
        across = features.index(named[0]) if named[0] in features else 0
        up = features.index(named[1]) if named[1] in features else across
        axes = across, up if up != across else int(across == 0)
    return axes


def chosen_axes(data: Dataset) -> Axes:
    """The picked view, ready to draw."""
    axes = picked_axes(data)
    with progress_bar() as progress:
        data.view(axes, progress)
    return axes


def axes_picker(data: Dataset) -> Axes:
    """With more than two features. Call `chosen_axes` for a page that has no room for it."""
    if not (offered := offered_views(data.prepared, data.space)):
        return None
    with st.popover("View", icon=":material/visibility:"):
        kinds = [*offered, _COLUMNS]
        words, captions = {kind: _VIEWS[kind][0] for kind in kinds}, [_VIEWS[kind][1] for kind in kinds]
        kind = choice(st.radio, "Show", "view", data.suited_view, captions=captions, **worded(words))
        if kind == _COLUMNS:
            features = data.prepared.features
            across = choice(st.selectbox, "Across", "view_x", features[0], options=features)
            others = [feature for feature in features if feature != across]
            choice(st.selectbox, "Up", "view_y", others[0], options=others)
        elif kind == "pca" and choice(st.toggle, "What makes each axis (loadings)", "loadings", False):
            _loadings(data)
    return chosen_axes(data)


def _loadings(data: Dataset) -> None:
    loadings = data.view("pca").loadings
    assert loadings is not None
    shown = np.argsort(-np.abs(loadings).max(axis=1), kind="stable")[:_MOST_LOADINGS]
    table = pd.DataFrame(loadings[shown].round(2), columns=["Across", "Up"])
    table.insert(0, "Column", [data.prepared.features[place] for place in shown])
    st.dataframe(table, hide_index=True, height=min(38 + 35 * len(table), 250), width=380)
    if len(shown) < len(loadings):
        st.caption(f"The {len(shown)} largest of {len(loadings):,}.")
