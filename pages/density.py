"""Density clustering: crowded regions of any shape, and noise."""

from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

from core import InputError
from core.figures.animations.density import density_animation
from core.glossary import tip
from core.methods.density.fit import MOST_NEIGHBOURS, MOST_ROWS
from core.settings import Settings
from core.words import plural
from pages.controls.sidebar import method_result
from pages.controls.view import axes_picker
from pages.controls.widgets import option, setting, worded
from pages.panels.charts import cluster_table, play
from pages.panels.text import show_notes
from pages.server import state

METHOD = "density"
RULES = {False: "Adapts to each cluster (HDBSCAN)", True: "The same everywhere (DBSCAN)"}


def controls() -> None:
    now, suggested = state.settings(METHOD), 1.0
    radius = now.option("radius")
    if radius is None:
        with suppress(InputError):  # the page itself says what is wrong
            suggested = float(f"{state.result(now).fit.similar_radius:.3g}")

    def with_rule(settings: Settings, fixed: bool) -> Settings:
        return settings.with_options(radius=suggested if fixed else None)

    with st.expander("Fine-tune", expanded=radius is not None):
        setting(
            st.radio,
            "The radius of a crowd",
            "density_rule",
            radius is not None,
            with_rule,
            METHOD,
            **worded(RULES),
        )
        if radius is None:
            option(st.number_input, "smallest", METHOD, min_value=0, max_value=MOST_ROWS, step=5)
        else:
            steps: dict[str, Any] = {"min_value": 1e-300, "step": float(f"{radius / 10:.0e}"), "format": "%g"}
            option(st.number_input, "radius", METHOD, help="In the scaled units that distances use.", **steps)
        option(st.number_input, "neighbours", METHOD, min_value=0, max_value=MOST_NEIGHBOURS)


result = method_result(METHOD, controls, ask_k=False)
thing = result.settings.thing
fit, noise = result.fit, int((result.labels < 0).sum())

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Density finds {plural(result.k, 'cluster')}", anchor=False, width="content")
    st.caption("Crowded regions of any shape become clusters. Try Generate, with Moons or Rings.")
    axes = axes_picker(result.dataset)

animation = density_animation(result.fitted, axes)
play(animation, result)
smallest = [f"A cluster has at least {fit.smallest:,} {thing}s."] if fit.smallest else []
show_notes([*smallest, f"The radius is in {result.dataset.units}.", *animation.notes, *result.prepared.notes])

cluster_table(
    result, pd.DataFrame({"Rows": result.sizes, "Share (%)": 100 * result.sizes / len(result.labels)})
)
st.caption(f"Noise: {noise:,} of {len(result.labels):,} {thing}s. {tip('noise')}")
