"""Around a method's picture of the visitor's own table: the verdict above, and other readings below."""

from contextlib import suppress

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.analysis.projection import Axes
from core.figures.comparison import small_plot
from core.figures.theme import Figure
from core.findings.search.trials import Trial
from core.findings.suggestion import plan, readings
from core.findings.verdict import verdict
from core.project.sources import File
from core.result import Result

from ..controls.widgets import action
from ..server import state
from .charts import chart
from .progress import progress_bar
from .verdict import STYLES, offer_better, reading_name, use_reading

_ACROSS, _SLOW_ROWS = 3, 20_000
_SHORT = {
    "clear": "Every border is a real one.",
    "weak": "They are real, but not all plain.",
    "slices": "Take the clusters as useful slices.",
}


def answer_place() -> DeltaGenerator | None:
    """Room for the verdict, which is worked out only once the picture is on its way."""
    if not isinstance(state.project().source, File):
        return None
    place = st.empty()
    if len(state.dataset().points) > _SLOW_ROWS:  # or the picture would move when the verdict comes
        place.markdown(":gray[Judging the borders…]")
    return place


def show_answer(place: DeltaGenerator | None, result: Result, axes: Axes) -> None:
    if place is None or len(result.labels) < 3:
        return
    with progress_bar() as progress:
        judged, found = (
            verdict(result, progress),
            plan(state.pipeline(), result.settings, None, None, progress),
        )
    is_suggested = (found.settings.method, found.settings.k) == (result.settings.method, result.k)
    colour, icon = STYLES[judged.grade]
    reason = found.reason if is_suggested else ""
    with place.container(key="verdict-line", horizontal=True, vertical_alignment="center"):
        words = reason or _SHORT.get(judged.grade, "")
        st.markdown(f":{colour}[{icon} **{judged.title}.**] {words}", help=judged.meaning, width="content")
        if reason:
            st.page_link("pages/kmeans.py", label="Watch k-means try", icon=":material/play_arrow:")
        offer_better(judged, go_there=True)
        st.page_link("pages/choose_k.py", label=f"Why {result.k}?" if is_suggested else "How many?")
    show_readings(result, axes, go_there=True)


def show_readings(shown: Result, axes: Axes, go_there: bool) -> None:
    """Small pictures of the readings that are worth a look, other than the one that is shown."""
    with progress_bar() as progress:
        every = readings(state.pipeline(), shown.settings, progress)
    others = [each for each in every if (each.method, each.k) != (shown.settings.method, shown.k)]
    if not others:
        return
    st.subheader("Other ways to read this table", anchor=False)
    for number, (column, reading) in enumerate(zip(st.columns(_ACROSS), others, strict=False)):
        with column, suppress(InputError):  # the method may refuse the whole table
            figure = _picture(shown, reading, axes)
            with st.container(border=True):
                chart(figure, f"{reading_name(reading)}.", f"reading-{number}")
                label = (
                    f"{reading_name(reading)} (suggested)" if reading is every[0] else reading_name(reading)
                )
                action(
                    label,
                    use_reading,
                    reading,
                    reading is every[0],
                    go_there,
                    key=f"use_reading_{number}",
                    width="stretch",
                )


def _picture(shown: Result, reading: Trial, axes: Axes) -> Figure:
    settings, data = reading.applied_to(shown.settings).essential(), shown.dataset

    def draw() -> Figure:
        return small_plot(data.view(axes), state.result(settings).labels, 150)

    return data.remember(("reading", settings, axes), draw)
