"""K-medoids: clusters around real rows."""

import pandas as pd
import streamlit as st

from core.figures.animations.kmedoids import medoids_animation
from core.glossary import tip
from core.tables.column_names import unique_names
from pages.controls.sidebar import method_result, seed_control
from pages.controls.view import axes_picker
from pages.panels.charts import cluster_table, play
from pages.panels.progress import progress_bar
from pages.panels.text import show_notes

METHOD = "kmedoids"


def controls() -> None:
    with st.expander("More options"):
        seed_control(METHOD)


result = method_result(METHOD, controls)
thing = result.settings.thing
prepared, medoids = result.fitted.prepared, result.fit.medoids

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(f"Find the most typical {thing}s", anchor=False, width="content")
    st.caption(f"K-medoids builds each cluster around a real {thing}, so extreme values sway it little.")
    axes = axes_picker(result.dataset)

with progress_bar() as progress:
    animation = medoids_animation(result.fitted, axes, progress)
play(animation, result)
show_notes(
    [
        f"The total distance ends at {result.fit.loss:,.6g}, in {result.dataset.units}.",
        *animation.notes,
        *result.prepared.notes,
    ]
)

st.subheader("The medoids", anchor=False, help=tip("medoid"))
table = pd.DataFrame({"Rows": result.sizes, "Medoid": prepared.row_names(medoids)})
if result.dataset.space.metric.has_coordinates:
    columns = unique_names(prepared.features, ["Cluster", *table.columns])
    table = table.join(pd.DataFrame(prepared.observed[medoids], columns=columns))
cluster_table(result, table)
