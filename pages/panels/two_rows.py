"""Every distance between two rows, picked or typed, with its working."""

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.distances import fitted_metrics
from core.analysis.distances.fitted_metrics import FittedMetric, Reading
from core.figures.distances import MOST_COLUMNS, gaps_chart
from core.figures.formulas import filled_formula
from core.glossary import TERMS, tip
from core.result import Dataset
from core.tables.values.typed_row import read_row
from core.words import number

from ..controls.row_picker import row_picker
from ..controls.widgets import choice, worded
from ..server import state
from .charts import chart
from .progress import progress_bar
from .text import plain, show_notes

_SOURCES = {"data": "Pick from the data", "typed": "Type my own"}


def fit_every_metric(data: Dataset) -> list[FittedMetric]:
    with progress_bar() as progress:
        found = data.remember(
            "fitted_metrics", lambda: fitted_metrics.fit_every_metric(data.prepared, progress)
        )
    show_notes(
        sorted(
            {fitted_metrics.why_left_out(data.prepared, metric) for metric in fitted_metrics.every_metric()}
            - {""}
        )
    )
    return fitted_metrics.with_exponent(found, exponent())


def exponent() -> float:
    return float(state.settings().p)


def two_rows(data: Dataset) -> None:
    source, first, second = st.columns([4, 3, 3], vertical_alignment="bottom")
    with source:
        picked = choice(
            st.segmented_control, "Rows", "pair_source", "data", required=True, **worded(_SOURCES)
        )
    if picked == "typed":
        typed = [
            choice(place.text_input, f"Row {name}", f"typed_{name}", example)
            for place, name, example in ((first, "a", "7, 5, 1"), (second, "b", "7, 0, 8"))
        ]
        _typed_rows(data, *typed)
        return
    prepared = data.prepared
    with first:
        a = row_picker(prepared, "First row", "pair_first", 0)
    with second:
        unlike = int(data.space.distances(data.points[:1], data.points[:20]).argmax())
        b = row_picker(prepared, "Second row", "pair_second", unlike)
    names = prepared.row_names([a, b])
    if not data.space.metric.has_coordinates:
        st.metric(plain(data.space.metric.title), number(prepared.X[a, b]))
        st.info(
            "Only distances are known here, so there are no values to put into a formula. "
            "Type two rows to see them all."
        )
        return
    values = prepared.observed[[a, b]]
    readings = [fitted_metrics.measure(fitted_metric, values) for fitted_metric in fit_every_metric(data)]
    _show(readings, prepared.X[[a, b]], names, prepared.features, f"In {prepared.units}.")


def _typed_rows(data: Dataset, first: str, second: str) -> None:
    a, b = read_row(first, "row a"), read_row(second, "row b")
    if len(a) != len(b):
        st.info(f"Row a has {len(a)} values and row b has {len(b)}. Give both the same number.")
        return
    prepared, pair = data.prepared, np.vstack([a, b])
    fits = data.space.metric.has_coordinates and len(a) == len(prepared.features)
    if fits and choice(
        st.toggle,
        "These are values of the table's columns: measure them as its rows are",
        "typed_like_table",
        False,
    ):
        usable = fit_every_metric(data)
        scaled = prepared.recipe.to_scaled(pair)
        _show(
            [fitted_metrics.measure(fitted_metric, pair) for fitted_metric in usable],
            scaled,
            ["a", "b"],
            prepared.features,
            f"In {prepared.units}.",
        )
        return
    readings = [
        fitted_metrics.measure(fitted_metric, pair)
        for fitted_metric in fitted_metrics.with_exponent(fitted_metrics.unfitted_metrics(len(a)), exponent())
    ]
    note = (
        "Used as typed. Mahalanobis and oblique take the columns as unrelated, with S = r = I. "
        "Gower needs a table's ranges."
    )
    _show(readings, pair, ["a", "b"], [f"Value {place + 1}" for place in range(len(a))], note)


def _show(readings: list[Reading], pair: np.ndarray, names: list[str], columns: list[str], note: str) -> None:
    picture, figures = st.columns([2, 3], gap="medium")
    with picture:
        chart(
            gaps_chart(pair, names, columns), "The two rows' values in each column, and the gap between them."
        )
        cut = f" Only the {MOST_COLUMNS} widest gaps are drawn." if len(columns) > MOST_COLUMNS else ""
        st.caption(f"Each distance sums up these gaps in its own way. {plain(note)}{cut}")
    metrics = [reading.fitted_metric.space.metric for reading in readings]
    table = {
        "Rule": [metric.title for metric in metrics],
        "Distance": [number(reading.distance) for reading in readings],
        "Similarity": [
            number(1 - r.distance) if m.has_similarity else "" for r, m in zip(readings, metrics, strict=True)
        ],
        "Scaling": [reading.fitted_metric.scaling for reading in readings],
    }
    figures.dataframe(pd.DataFrame(table), hide_index=True, height=38 + 28 * len(readings), row_height=28)
    st.subheader("The formulas, with these numbers", anchor=False)
    for reading, metric in zip(readings, metrics, strict=True):
        with st.container(border=True, gap=None):
            st.markdown(f"**{metric.title}**", help=f"{tip(metric.name)}\n\n${TERMS[metric.name].formula}$")
            if reading.problem:
                st.caption(plain(reading.problem))
            else:
                st.latex(rf"\small {filled_formula(reading)}")
    st.caption("Shown rounded, but worked in full. For correlation, each row's own mean is taken off first.")
