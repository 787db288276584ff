"""How many clusters? Sweep k, recommend one, and apply it in a click."""

import pandas as pd
import streamlit as st

from core.figures.choose_k import SCORES, flow_diagram, score_curve, valid_scores
from core.findings.choose_k import USUAL_MOST_K, Candidate, recommend_k
from core.glossary import tip
from pages.controls.sidebar import heading, show_notes, sidebar
from pages.controls.widgets import choice
from pages.panels.charts import chart
from pages.panels.progress import progress_bar
from pages.panels.text import plain
from pages.panels.verdict import show_verdict
from pages.server import state

LARGEST_K = 30

sidebar()
with st.sidebar:
    most_k = choice(st.number_input, "Try k up to", "most_k", USUAL_MOST_K, min_value=3, max_value=LARGEST_K)
heading("How many clusters?")

with progress_bar() as progress:
    sweep = recommend_k(state.pipeline(), state.settings(), most_k, progress)
best, data, thing = sweep.best, state.dataset(), state.settings().thing
st.caption(
    f"Trying k from 2 to {sweep.candidates[-1].k}: {best.settings.chosen_method.label} · "
    f"{plain(data.table.name)}, {len(data.points):,} {thing}s · {data.space.metric.title} · "
    f"Scaling: {data.prepared.scaling_label}"
)
show_verdict(best.verdict, sweep.sentence)


def use_button(candidate: Candidate) -> None:
    now, swept = state.settings(), candidate.settings
    in_use = (now.method, now.k) == (swept.method, swept.k)
    st.button(
        f"Using {candidate.k} clusters" if in_use else f"Use {candidate.k} clusters",
        key="use_best" if candidate is best else "use_runner_up",
        type="primary" if candidate is best else "secondary",
        icon=":material/check:" if in_use else None,
        disabled=in_use,
        on_click=state.apply,
        args=(candidate.applied_to(now),),
    )


with st.container(horizontal=True, vertical_alignment="center"):
    use_button(best)
    if sweep.runner_up:
        use_button(sweep.runner_up)
    st.page_link("pages/trust.py", label="Next: can I trust them?", icon=":material/arrow_forward:")

left, right = st.columns([2, 3], gap="medium")
with left:
    st.subheader("How well each k fits", anchor=False, help=tip("silhouette"))
    chart(score_curve(sweep, height=300), "The silhouette for each k, against that of tables with no groups.")
    st.caption("The farther above the dashed line, the more real the groups. The large dot is recommended.")
with right:
    st.subheader("How the clusters split", anchor=False)
    chart(flow_diagram(sweep, 300), f"How {thing}s flow between clusters as k grows.")
    st.caption(
        f"Each band is a set of {thing}s. Real groups stay whole from left to right; slices get reshuffled."
    )

scores = valid_scores(sweep)
st.subheader("Second opinions", anchor=False)
curves_tab, table_tab = st.tabs(["Other scores", "All the figures"], key="choose_k_tab", on_change="rerun")
with curves_tab:
    if curves_tab.open and scores[1:]:
        for place, score in zip(st.columns(max(len(scores) - 1, 2)), scores[1:], strict=False):
            with place:
                st.markdown(f"**{score.title}**", help=tip(score.term))
                chart(score_curve(sweep, score, 210), f"{score.title} for each k.", score.field)
                st.caption(f"{score.advice}.")
    if missing := [score.title for score in SCORES if score not in scores]:
        st.caption(f"Not shown, as they do not hold for this distance and method: {', '.join(missing)}.")
with table_tab:
    if table_tab.open:
        table = {
            "k": [each.k for each in sweep.candidates],
            "Verdict": [each.verdict.title for each in sweep.candidates],
            "Silhouette": [each.silhouette_text for each in sweep.candidates],
            "Smallest cluster": [each.sizes.min() for each in sweep.candidates],
        }
        table |= {
            score.axis: [getattr(each, score.field) for each in sweep.candidates] for score in scores[1:]
        }
        st.dataframe(pd.DataFrame(table), hide_index=True)
show_notes([*sweep.notes, *data.prepared.notes])
