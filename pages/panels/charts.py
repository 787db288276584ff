"""Charts and the player, as every page shows them."""

from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.analysis.projection import Axes
from core.export.offline import animation_html
from core.figures import theme
from core.figures.animations.animation import PLAYER_SCRIPT, PLAYER_STYLE, Animation
from core.figures.downloads import CHART_CONFIG, DOWNLOAD_SCRIPT
from core.glossary import tip
from core.result import Dataset, Result

from ..controls.widgets import choice
from .downloads import download

_MOST_TABLE_COLUMNS = 60
_STAGE_SCRIPT = PLAYER_SCRIPT + Path(__file__).with_name("stage.js").read_text(encoding="utf-8")
_EMPTY = theme.figure([], {"xaxis": {"visible": False}, "yaxis": {"visible": False}})


def chart(figure: go.Figure, description: str, key: str | None = None, **more: object) -> object:
    """`description` is the text alternative."""
    return st.plotly_chart(figure, alt=description, key=key, config=dict(CHART_CONFIG), **more)  # type: ignore[call-overload]


def offer_downloads() -> None:
    """Once per page: the browser adds PNG and SVG buttons to every chart."""
    script = f"{DOWNLOAD_SCRIPT}\nexport default offerDownloads;"
    st.components.v2.component("flockview_downloads", js=script)(key="chart-downloads")


def play(animation: Animation, key: str = "player", autoplay: bool = True, height: int | None = None) -> None:
    """The chart, with its caption and controls beneath. Playback needs nothing from the server."""
    with st.container(key=key, gap=None):
        with st.container(key=f"stage-{key}", height=height or animation.height, border=False):
            chart(_EMPTY, "Animation", f"{key}-chart", height="stretch")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            player = st.components.v2.component(
                "flockview_player", html="<div class=fv-host></div>", css=PLAYER_STYLE, js=_STAGE_SCRIPT
            )
            drawing = {
                "stage": f"stage-{key}",
                "figure": animation.figure_json,
                "identity": animation.identity,
                "description": animation.description,
            }
            player(key=f"{key}-controls", data=animation.player_data | drawing | {"autoplay": autoplay})
            download(
                "Save",
                "flockview-animation.html",
                lambda _: animation_html(animation, "Flockview animation"),
                key=f"{key}-download",
                help="This animation as one file that plays offline.",
            )


def axes_picker(data: Dataset) -> Axes:
    """With more than two features: the view that shows most, or any two columns."""
    features = data.prepared.features
    if len(features) <= 2 or not data.space.metric.has_coordinates:
        return None
    with st.popover("View", icon=":material/visibility:"):
        views = ["All columns, flattened (PCA)", "Two columns"]
        if choice(st.radio, "Show", "view", views[0], options=views, help=tip("pca")) == views[0]:
            return None
        across = choice(st.selectbox, "Across", "view_x", features[0], options=features)
        others = [feature for feature in features if feature != across]
        up = choice(st.selectbox, "Up", "view_y", others[0], options=others)
    return features.index(across), features.index(up)


def cluster_table(result: Result, frame: pd.DataFrame) -> None:
    """A row of figures for each cluster, led by its name and colour."""
    named = frame.rename(columns={"Rows": f"{result.settings.thing.title()}s"})
    named.insert(0, "Cluster", result.names, allow_duplicates=True)
    tints = [f"background-color: {theme.colour(cluster, 0.35)}" for cluster in range(result.k)]
    styled = named.iloc[:, :_MOST_TABLE_COLUMNS].style.apply(lambda _: tints, subset=["Cluster"])
    st.dataframe(
        styled.format(theme.number, subset=list(styled.data.select_dtypes("number"))), hide_index=True
    )
    if named.shape[1] > _MOST_TABLE_COLUMNS:
        st.caption(f"The first {_MOST_TABLE_COLUMNS} of {named.shape[1]:,} columns are shown.")
