"""Opening the visitor's table on the automatic answer."""

import numpy as np
import streamlit as st

from core import InputError
from core.figures.comparison import small_plot
from core.findings.search.exploring import SEARCHED

from ..panels.charts import chart
from ..panels.progress import progress_bar
from ..server import state
from ..server.queue import QUEUE, SEARCHES

_ROWS_SHOWN_EARLY = 10_000


def find_answer(page_method: str | None) -> None:
    """Call it once the sidebar is drawn, so that a control can interrupt the search."""
    project, place = state.project(), st.empty()
    try:
        if not project.awaits_answer:
            return
        with place.container():
            data = state.dataset()
            is_slow = len(data.points) > _ROWS_SHOWN_EARLY or SEARCHES.has_waiting
            if is_slow:
                st.title("Looking for groups…", anchor=False)
            with progress_bar() as progress:
                if is_slow and data.space.metric.has_coordinates:
                    view = data.view("pca" if data.prepared.X.shape[1] > 2 else None)
                    chart(
                        small_plot(view, np.full(len(data.points), -1), 400), "The rows, not yet clustered."
                    )
                QUEUE.end_turn()
                with SEARCHES.take():
                    answered = project.with_answer(progress)
    except InputError:  # the page itself says what is wrong
        place.empty()
        return
    state.update(answered)
    # The page of the last answer gives way to that of this one, also when the last was another table's.
    was_answer = page_method in SEARCHED and (page_method == project.settings.method or not project.answered)
    if was_answer and page_method != answered.settings.method:
        state.visit().next_page = answered.settings.method
    st.rerun()
