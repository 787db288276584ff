"""The panel that labels a new file, with the current clusters or a saved model."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.errors import AmbiguousFile
from core.export.workbook import new_rows_workbook
from core.figures.new_rows import now_and_originally
from core.model.file import model_from_bytes
from core.model.model import Model
from core.model.new_rows import NewRows, label_new_rows

from ..controls.sidebar import show_notes
from ..server import state
from .charts import chart
from .downloads import download, download_table, file_name
from .text import plain

_QUICK_CELLS = 500_000


def label_a_new_file(current: Model | None) -> None:
    left, right = st.columns(2)
    with left:
        upload = _kept_upload("New rows, with the same columns", "new_file")
    with right:
        saved = _kept_upload("A saved model (otherwise the clusters above are used)", "model_file")
    try:
        model = model_from_bytes(saved.data) if saved else current
        if model is None:
            st.caption("This result has no model, so add one that you saved earlier.")
        elif upload is None:
            st.caption(plain(f"The file needs these columns: {', '.join(model.recipe.columns[:30])}."))
        else:
            with st.spinner("Labelling…"):
                new = label_new_rows(model, state.visit().batch.table(upload))
            _show(new)
    except AmbiguousFile as question:
        assert upload is not None
        st.warning(plain(question), icon=":material/help:")
        with st.container(horizontal=True):
            for value, words in question.choices.items():
                answered = replace(upload, options=replace(upload.options, **{question.option: value}))
                st.button(
                    words, f"answer {value}", on_click=state.visit().batch.keep, args=("new_file", answered)
                )
    except InputError as refusal:
        st.error(plain(refusal), icon=":material/info:")


def _kept_upload(label: str, key: str) -> state.Upload | None:
    """An uploader forgets its file when the page is left, so the file is kept in the state."""

    def keep() -> None:
        file = st.session_state[key]
        state.visit().batch.keep(key, state.Upload(file.name, file.getvalue()) if file else None)

    shown = st.file_uploader(label, key=key, on_change=keep)
    kept = state.visit().batch.files.get(key)
    if kept and not shown:
        st.button(
            f"Stop using {plain(kept.name)}",
            f"drop {key}",
            type="tertiary",
            icon=":material/close:",
            on_click=state.visit().batch.keep,
            args=(key, None),
        )
    return kept


def _show(new: NewRows) -> None:
    (st.warning if new.looks_different or not new.shares["Rows"].any() else st.success)(plain(new.verdict))
    with st.container(horizontal=True):
        download_table("Labelled CSV", file_name(new.table, "labelled.csv"), new.labelled, primary=True)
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
