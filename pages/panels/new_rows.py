"""The panel that labels a new file, with the current clusters or a saved model."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import streamlit as st

from core import InputError
from core.errors import AmbiguousFile
from core.export.labelled import csv_like_its_file
from core.export.workbook import new_rows_workbook
from core.figures.new_rows import now_and_originally
from core.model.file import model_from_bytes
from core.model.model import Model
from core.model.new_rows import NewRows, label_new_rows
from core.project.sources import File
from core.tables.table import ReadOptions
from core.words import plural

from ..controls.widgets import action, bound, uploader
from ..server import state
from .charts import chart
from .downloads import download, file_name
from .text import plain, show_notes

_QUICK_CELLS = 500_000


class Current(NamedTuple):
    """The model of the current result, and what that result is."""

    model: Model
    summary: str


def label_a_new_file(current: Current | None) -> None:
    batch = state.visit().batch
    left, right = st.columns(2)
    with left:
        file = _kept_file("New rows, with the same columns", "new_file")
    with right:
        saved = _kept_file("A saved model (otherwise the current clusters are used)", "model_file")
    try:
        if saved:
            model = model_from_bytes(saved.data)
            what = f"{model.settings.chosen_method.label}, {plural(len(model.names), 'cluster')}"
            st.markdown(f"**Labelling with the saved model {plain(saved.name)}:** {what}.")
        elif current:
            model = current.model
            st.markdown(f"**Labelling with the current clusters:** {plain(current.summary)}")
        else:
            st.caption("The current result has no model, so add one that you saved earlier.")
            return
        if file is None:
            st.caption(plain(f"The file needs these columns: {', '.join(model.columns[:30])}."))
            return
        with st.spinner("Reading the file…"):
            table = batch.table(file)
        if len(table.sheets) > 1:
            with left:
                pick = partial(_pick_sheet, file)
                bound(st.selectbox, "Sheet", "new_sheet", table.found.sheet, pick, options=table.sheets)
        with st.spinner("Labelling…"):
            new = label_new_rows(model, table)
        _show(new)
    except AmbiguousFile as question:
        assert file is not None
        st.warning(plain(question), icon=":material/help:")
        with st.container(horizontal=True):
            for value, words in question.choices.items():
                answered = file.read_with(**{question.option: value})
                action(words, batch.keep, "new_file", answered, key=f"answer {value}")
    except InputError as refusal:
        st.error(plain(refusal), icon=":material/info:")


def _pick_sheet(file: File, sheet: str) -> None:
    """A sheet that cannot be read is refused here, or it would take the choice of sheets away with it."""
    batch, chosen = state.visit().batch, replace(file, options=ReadOptions(sheet=sheet))
    with suppress(AmbiguousFile):
        batch.table(chosen)
    batch.files["new_file"] = chosen


def _kept_file(label: str, key: str) -> File | None:
    batch = state.visit().batch
    uploader(label, key, partial(batch.keep, key))
    if kept := batch.files.get(key):
        words = f"Stop using {plain(kept.name)}"
        action(words, batch.keep, key, None, key=f"drop {key}", type="tertiary", icon=":material/close:")
    return kept


def _show(new: NewRows) -> None:
    (st.warning if new.looks_different or not new.shares["Rows"].any() else st.success)(plain(new.verdict))
    with st.container(horizontal=True):
        download(
            "Labelled CSV",
            file_name(new.table, "labelled.csv"),
            lambda _: csv_like_its_file(new.table, new.labelled()),
            primary=True,
        )
        download(
            "Labelled Excel",
            file_name(new.table, "labelled.xlsx"),
            lambda progress: new_rows_workbook(new, progress),
            new.table.frame.size > _QUICK_CELLS,
        )
    picture, figures = st.columns(2, gap="medium")
    with picture:
        shares = new.shares
        chart(
            now_and_originally(new.numbered_names, shares["Share now"], shares["Share originally"]),
            "Each cluster's share, now and originally.",
        )
    with figures:
        percent = st.column_config.NumberColumn(format="percent")
        st.dataframe(
            shares, hide_index=True, column_config={"Share now": percent, "Share originally": percent}
        )
    show_notes([new.table.how_read, new.model.rule, *new.notes])
