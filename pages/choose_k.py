"""How many clusters? What the search tried, why it chose as it did, and the usual scores."""

import pandas as pd
import streamlit as st

from core.figures.choose_k import SCORES, flow_diagram, score_curve, trials_chart, valid_scores
from core.findings.choose_k import Sweep, recommend_k
from core.findings.search.trials import Trial
from core.findings.suggestion import ks_to_sweep, plan, suggest
from core.glossary import tip
from pages.controls.sidebar import sidebar
from pages.controls.view import picked_axes
from pages.controls.widgets import action, choice, lazy_tabs
from pages.panels.answer import show_readings
from pages.panels.charts import chart
from pages.panels.progress import progress_bar
from pages.panels.text import heading, next_link, plain, show_notes
from pages.panels.verdict import reading_name, show_verdict, use_reading
from pages.server import state

LARGEST_K = 120

sidebar(ask_k=state.settings().chosen_method.takes_k)
heading("How many clusters?")

now, pipeline, data = state.settings(), state.pipeline(), state.dataset()
with progress_bar() as progress:
    found = suggest(pipeline, now, progress=progress)
    # Someone who works with another method wants to know its best k too.
    has_own = now.method != found.best.settings.method and now.chosen_method.takes_k and not now.objection
    own = plan(pipeline, now.without_cuts(), now.method, None, progress) if has_own else found.plan
st.caption(
    f"{plain(data.table.name)}, {len(data.points):,} {now.thing}s · {data.space.metric.title} · "
    f"Scaling: {data.prepared.scaling_label}"
)
show_verdict(found.verdict, found.sentence)


def use_button(reading: Trial, key: str, is_best: bool) -> None:
    wanted, in_use = (
        reading.applied_to(now),
        now.uses_k and (now.method, now.k) == (reading.method, reading.k),
    )
    in_use = in_use and all(now.option(name) == wanted.option(name) for name, _ in reading.options)
    action(
        f"{'Using' if in_use else 'Use'} {reading_name(reading)}",
        use_reading,
        reading,
        is_best,
        key=key,
        type="primary" if is_best else "secondary",
        icon=":material/check:" if in_use else None,
        disabled=in_use,
    )


with st.container(horizontal=True, vertical_alignment="center"):
    if found.plan.chosen:
        use_button(found.plan.chosen, "use_best", True)
    if has_own and own.chosen:
        use_button(own.chosen, "use_own", False)
    next_link("trust", "can I trust them?")

if found.plan.chosen:
    st.subheader("What was tried", anchor=False, help=tip("border_score"))
    st.markdown(found.plan.how_chosen)
    tried = [*found.plan.tried, *(own.tried if has_own else ())]
    chart(trials_chart(tried, found.plan.chosen, 300), "The border score of each method at each k.")
    show_notes(
        [
            f"A border earns points if the {now.thing}s thin out across it, and loses them if not.",
            "A solid dot has confirmed groups. A large k that fails is scored on a sample of its borders.",
            found.verdict.note,
        ]
    )
    show_readings(found.best, picked_axes(data), go_there=False)

st.subheader("Second opinions", anchor=False)
usual = ks_to_sweep(found.plan.trials)[-1] if found.plan.trials else 3
most_k = choice(
    st.number_input, "Try k up to", "most_k", max(usual, 3), min_value=3, max_value=LARGEST_K, width=160
)


def swept() -> Sweep:
    with progress_bar() as progress:
        sweep = recommend_k(pipeline, now, most_k, progress)
    show_notes([f"{sweep.best.settings.chosen_method.label} at each k.", *sweep.notes])
    return sweep


def show_scores() -> None:
    sweep = swept()
    scores, marked = valid_scores(sweep), own.settings.k if own.settings.method == now.method else None
    columns = [*st.columns(3), *st.columns(3)]
    for place, score in zip(columns, scores, strict=False):
        with place:
            st.markdown(f"**{score.title}** · {score.advice.lower()}", help=tip(score.term))
            chart(score_curve(sweep, score, 200, marked), f"{score.title} for each k.", score.field)
    st.caption("The large dot is this method's best k by its borders. These scores assume round clusters.")
    if missing := [score.title for score in SCORES if score not in scores]:
        st.caption(f"Not shown, as they do not hold for this distance and method: {', '.join(missing)}.")


def show_flow() -> None:
    chart(flow_diagram(swept(), 320), f"How {now.thing}s flow between clusters as k grows.")
    st.caption(
        f"Each band is a set of {now.thing}s. Real groups stay whole as k grows; slices get reshuffled."
    )


def show_figures() -> None:
    sweep = swept()
    table = {
        "k": [each.k for each in sweep.candidates],
        "Verdict": [each.verdict.title for each in sweep.candidates],
        "Border score": [each.border_score for each in sweep.candidates],
        "Smallest cluster": [each.sizes.min() for each in sweep.candidates],
    }
    table |= {s.axis: [getattr(each, s.field) for each in sweep.candidates] for s in valid_scores(sweep)}
    table["Silhouette"] = [each.silhouette_text for each in sweep.candidates]
    st.dataframe(pd.DataFrame(table), hide_index=True)


lazy_tabs(
    "choose_k_tab",
    {"The usual scores": show_scores, "How the clusters split": show_flow, "All the figures": show_figures},
)
show_notes(data.prepared.notes)
