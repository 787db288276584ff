"""Fuzzy equivalence: similarities, their closure, and the classes at a level λ."""

from functools import partial

import streamlit as st

from core.analysis.working.tables import MOST_ROWS
from core.analysis.working.trees import equivalence_working
from core.figures.animations.hierarchical import merging_animation
from core.figures.closure import closure_charts
from core.figures.dendrogram import tree_chart
from core.glossary import tip
from core.words import plural
from pages.controls.sidebar import method_result
from pages.controls.view import axes_picker
from pages.controls.widgets import option
from pages.panels.charts import chart, play
from pages.panels.text import show_notes
from pages.panels.trees import Cut, cut_notes, lowest_cut, tree_panel
from pages.panels.working import working_tables

METHOD = "fuzzy_equivalence"
CUT = Cut(METHOD, "level", "level")


def controls() -> None:
    CUT.field("Or cut at this level λ")
    with st.expander("From distance to similarity"):
        field = partial(st.number_input, min_value=1e-300, max_value=1e300, step=0.1, format="%g")
        option(field, "c", METHOD, clearable=True, placeholder="Automatic")
        st.caption("Automatic gives the farthest pair a similarity of 0, and keeps given similarities.")


whole = method_result(METHOD, controls)
result, thing = whole.fitted, whole.settings.thing
fit, relation = result.fit, result.fit.relation

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Chains of likeness make {plural(result.k, 'cluster')}", anchor=False, width="content")
    # In a large table every level is close to 1, so the slider covers only where something happens.
    loosest = relation.level_for(1) if len(result.labels) > MOST_ROWS else 0.0
    CUT.slider(fit.level, loosest, float(relation.as_similarities(lowest_cut(result))))
    axes = axes_picker(result.dataset)

matrices, watch, tree, working = st.tabs(
    ["Similarities and closure", "Watch λ fall", "The tree", "Show the working"],
    key="equivalence_tab",
    on_change="rerun",
)
with matrices:
    if matrices.open:
        similarity, closure, notes = result.remember("closure", lambda: closure_charts(result))
        left, right = st.columns(2)
        with left:
            st.markdown(f"**Similarity:** how alike each two {thing}s are", help=tip("fuzzy_similarity"))
            chart(similarity, f"The similarity of each two {thing}s, as a heatmap.")
        with right:
            st.markdown("**Closure:** how alike they are through their best chain", help=tip("closure"))
            chart(closure, f"The closure as a heatmap, with {result.k} clusters framed.")
        show_notes(
            [f"Dark means alike. Within each frame the closure is at least λ = {fit.level:.12g}.", *notes]
        )
with watch:
    if watch.open:
        animation = merging_animation(result, axes)
        play(animation, result, autoplay=CUT.value is None)
        show_notes(animation.notes)
with tree:
    if tree.open:
        tree_panel(result, tree_chart, f"The levels at which {thing}s join, cut into {result.k} clusters.")
with working:
    if working.open:
        working_tables(result, lambda: equivalence_working(result.prepared, fit))

tied = CUT.value is None and result.k != result.settings.k
show_notes(
    [
        f"No level gives exactly {result.settings.k} clusters, since several merges tie." if tied else None,
        *cut_notes(result),
        f"Similarity is 1 − {relation.c:.4g} × distance, and never below 0.",
        *whole.prepared.notes,
    ]
)
