"""Charts and the player, as every page shows them."""

import zlib
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import streamlit as st

from core.export.offline import animation_html
from core.figures import theme
from core.figures.animations.animation import Animation
from core.figures.animations.ending import summed_up
from core.figures.browser import SCRIPT, STYLE
from core.figures.theme import Figure
from core.result import Result
from core.words import numbers

from ..server.plotly_script import LOADER
from .downloads import download

_MOST_TABLE_COLUMNS = 60
_SCRIPT = "\n".join([LOADER, SCRIPT, Path(__file__).with_name("charts.js").read_text(encoding="utf-8")])
_CHART = '<div class="fv-chart" role="figure"></div>'
_STAGE = f'<div class="fv-stage">{_CHART}<div class="fv-player"></div></div>'


def chart(
    figure: Figure, description: str, key: str | None = None, on_click: Callable[[int], None] | None = None
) -> None:
    """`description` is the text alternative. With a key, a new figure is drawn in place, which is faster.

    `on_click` needs a key, and is given the clicked point's place in the first trace.
    """

    def clicked() -> None:
        if on_click and key and (click := st.session_state[key].get("click")):
            on_click(click["point"])

    _mount("chart", _CHART)(
        key=key,
        data=_sent(figure, description, figure.height) | {"takesClicks": bool(on_click)},
        height=figure.height,
        on_click_change=clicked,
    )


def stage(figure: Figure, description: str, height: int, key: str = "stage") -> None:
    """A page's main picture, which grows when presenting."""
    _mount("stage", _STAGE)(key=key, data=_sent(figure, description, height))


def _sent(figure: Figure, description: str, height: int) -> dict[str, object]:
    text = figure.to_json()
    return {
        "figure": text,
        "identity": zlib.crc32(text.encode()),
        "description": description,
        "height": height,
    }


def play(
    animation: Animation,
    of: Result | None = None,
    key: str = "player",
    autoplay: bool = True,
    height: int | None = None,
) -> None:
    """The main picture, with its caption and controls. Playback needs nothing from the server.

    The last frame sums up the clusters `of` a result.
    """
    animation = summed_up(animation, of) if of else animation
    data = {
        "figure": animation.figure_json,
        "identity": animation.identity,
        "description": animation.description,
        "height": height or animation.height,
        "player": animation.player_data | {"autoplay": autoplay},
    }
    with st.container(key=f"playing-{key}", gap=None):
        _mount("stage", _STAGE)(key=key, data=data)
        download(
            "Save",
            "flockview-animation.html",
            lambda _: animation_html(animation, "Flockview animation"),
            key=f"save-{key}",
            help="This animation as one file that plays offline.",
        )


def _mount(name: str, html: str) -> Callable[..., object]:
    # Plotly's styles would not reach into a shadow root.
    return st.components.v2.component(
        f"flockview_{name}", html=html, css=STYLE, js=_SCRIPT, isolate_styles=False
    )


def cluster_table(result: Result, frame: pd.DataFrame) -> None:
    """A row of figures for each cluster, led by its name and colour."""
    named = frame.rename(columns={"Rows": f"{result.settings.thing.title()}s"})
    named.insert(0, "Cluster", result.names[: len(frame)], allow_duplicates=True)
    tints = [f"background-color: {theme.colour(cluster, 0.35)}" for cluster in range(len(frame))]
    styled = named.iloc[:, :_MOST_TABLE_COLUMNS].style.apply(lambda _: tints, subset=["Cluster"])
    for name, values in styled.data.select_dtypes("number").items():
        texts = dict(zip(values, numbers(values), strict=True))
        styled.format(texts.get, subset=[name], na_rep="–")
    st.dataframe(styled, hide_index=True)
    if named.shape[1] > _MOST_TABLE_COLUMNS:
        st.caption(f"The first {_MOST_TABLE_COLUMNS} of {named.shape[1]:,} columns are shown.")
