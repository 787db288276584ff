"""Put the rows of a new file into clusters that were found before."""

from contextlib import suppress

import streamlit as st

from core import InputError
from core.model.model import make_model
from pages.controls.notices import notices
from pages.panels.new_rows import Current, label_a_new_file
from pages.panels.text import heading
from pages.server import state

heading(
    "Label a new file",
    lead="Put new rows into clusters that you found before: those of a saved model, or the current ones.",
)
current = None
with st.container():  # were the uploaders to move, an upload on its way would be lost
    notices()
    if "model_file" not in state.visit().batch.files and not state.visit().needs_file:
        with suppress(InputError):  # the panel asks for a saved model instead
            result = state.result()
            current = Current(make_model(result, include_rows=True), result.summary)
label_a_new_file(current)
