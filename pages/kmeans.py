"""Watch k-means run."""

import streamlit as st

from core.analysis.working.kmeans import kmeans_working
from core.examples import EXAMPLES
from core.figures.animations.kmeans import kmeans_animation
from core.figures.animations.kmeans_captions import CENTRE_NAMES
from core.glossary import tip
from core.project.sources import File
from core.words import plural
from pages.controls.kmeans import kmeans_controls
from pages.controls.sidebar import data_check, method_result
from pages.controls.steps import steps_link
from pages.controls.view import axes_picker
from pages.panels.answer import answer_place, show_answer
from pages.panels.charts import play
from pages.panels.progress import progress_bar
from pages.panels.text import next_link, plain, show_notes
from pages.panels.working import show_working
from pages.server import state

result = method_result("kmeans", kmeans_controls)

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Watch k-means find {plural(result.k, 'cluster')}", anchor=False, width="content")
    origin = state.project().source
    per = result.settings.preparation.per
    about = f"One row for each {plain(per)}." if per else ""
    st.caption(EXAMPLES[origin].about if isinstance(origin, str) else about)
    steps_link(result.prepared)
    if isinstance(origin, File) and (check := data_check()) and check.flags:
        st.page_link(
            "pages/data.py", label=f"Check the data: {len(check.flags)} to look at", icon=":material/warning:"
        )
    with st.popover("Key", type="tertiary", icon=":material/help:"):
        st.markdown(
            f"""
- **Numbered discs** are the centres, and the thick lines are their trails.
- **Red rings** mark the points that have just changed cluster.
- **Shading** shows which centre is nearest. It is drawn only when the picture hides no column.
- **Dashed line, and the Diameter bars:** {tip("diameter")}
- **Ellipse, and the Scatter bars:** how widely a cluster spreads around its average (the trace of its
  scatter matrix). The larger the share *between* clusters, the better they sum up the table.
- **Loss:** {tip("loss")} Here it is the {result.dataset.space.metric.loss_name}. Its axis
  stretches towards the bottom, so that the last small gains show.

Diameters are in {result.dataset.units}.
"""
        )
    axes = axes_picker(result.dataset)

verdict_place = answer_place()
with progress_bar() as progress:
    animation = kmeans_animation(result, axes, progress)
play(animation, result)

next_link("clusters", "see who is in each cluster")
centre = f"Each centre is {CENTRE_NAMES[result.fit.centre_rule]}."
show_notes([centre, *animation.notes, *result.prepared.table.notes, *result.prepared.omissions])

show_answer(verdict_place, result, axes)
show_working(result, lambda: kmeans_working(result.prepared, result.dataset.points, result.fit))
