"""The automatic steps: each with its reason and an undo, and one switch for all."""

from dataclasses import replace

import streamlit as st

from core.prepare.data_matrix import Prepared
from core.prepare.steps import TITLES, StepKind
from core.words import plural

from ..panels.text import plain
from ..server import opening, state
from .rows import prepare_with
from .widgets import action, bound


def steps_link(prepared: Prepared) -> None:
    """One line, for a page whose picture comes first."""
    if prepared.steps:
        label = plural(len(prepared.steps), "automatic step")
        label = f"{prepared.kind} · {label}" if prepared.kind else label
        about = plain("; ".join(dict.fromkeys(step.title for step in prepared.steps)))
        st.page_link("pages/data.py", label=label, icon=":material/auto_fix_high:", help=about)


def steps_panel(prepared: Prepared | None) -> None:
    """`prepared` is None where the settings leave nothing to cluster: a step may then be wanted back."""
    preparation = state.settings().preparation
    steps = prepared.steps if prepared else ()
    if not (steps or preparation.undone or preparation.as_given):
        return
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader("Done for you", anchor=False, width="content")
        bound(
            st.toggle,
            "Exactly as given",
            "as_given",
            preparation.as_given,
            _take_as_given,
            help="Take no automatic step beyond the scaling, as a textbook would.",
        )
    if preparation.as_given:
        st.markdown("Nothing: the numbers are only scaled, and a blank gets its column's median.")
        return
    with st.container(gap="xsmall"):
        for place, step in enumerate(steps):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(plain(step.text), width="stretch")
                action("Undo", prepare_with, preparation.undoing(step.kind), key=f"undo_{step.kind}_{place}")
        for kind in map(StepKind, preparation.undone):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(f":gray[Undone: {TITLES[kind].lower()}.]", width="stretch")
                action("Redo", _redo, kind, key=f"redo_{kind}")


def _take_as_given(on: bool) -> None:
    """Codes for missing values are blanked when the file is read, so they need another reading."""
    table = state.table()
    if table.origin and (table.origin.blanked if on else table.found.missing_codes is False):
        opening.reread(missing_codes=False if on else None)
    prepare_with(replace(state.settings().preparation, as_given=on))


def _redo(kind: StepKind) -> None:
    project = state.project()
    if kind == StepKind.GLOBE:  # or the distance that was chosen in its place would undo it again
        state.update(replace(project, chosen=project.chosen - {"metric"}))
    prepare_with(project.settings.preparation.redoing(kind))
