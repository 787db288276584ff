"""The controls for data that is only distances: a given matrix, or the columns of a table."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from core import InputError
from core.glossary import tip
from core.metrics import METRICS
from core.project.sources import File
from core.settings import COLUMN_METRICS, Settings
from core.tables.matrix import MATRIX_KINDS

from ..panels.text import plain
from ..server import opening, state
from .widgets import bound, setting, worded


def matrix_kind_picker(label: str, key: str) -> None:
    """Reads the upload again as another kind of matrix, or as an ordinary table."""
    table = state.table()
    if not isinstance(state.project().source, File):
        return

    def reread(kind: str) -> None:
        opening.reread(matrix=kind)

    kinds = {kind: words for kind, words in MATRIX_KINDS.items() if kind != "yes" or not table.is_matrix}
    bound(
        st.selectbox, label, key, table.found.matrix or "no", reread, help=tip("precomputed"), **worded(kinds)
    )


def distance_source(method: str | None) -> None:
    """Stands in for the metric picker."""
    if state.table().is_matrix:
        matrix_kind_picker("The matrix holds", "matrix_kind")
        st.caption(plain(state.table().how_read))
        return

    def change(now: Settings, name: str) -> Settings:
        return replace(now, column_metric=name)

    labels, name = {name: METRICS[name].label for name in COLUMN_METRICS}, state.settings().column_metric
    setting(st.selectbox, "Distance between columns", "column_metric", name, change, method, **worded(labels))
    st.caption(tip(name))


def columns_toggle(method: str | None) -> None:
    def change(now: Settings, on: bool) -> Settings:
        with suppress(InputError):  # the page itself says what is wrong
            columns = len(state.pipeline().prepared(now).features)
            now = now.with_k(min(now.k, columns)) if on else now
        return replace(now, cluster_columns=on)

    label, on = "Cluster the columns instead of the rows", state.settings().cluster_columns
    setting(st.toggle, label, "cluster_columns", on, change, method, help=tip("cluster_columns"))
