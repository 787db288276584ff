"""Methods or distances side by side."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.figures import theme
from core.figures.comparison import compared_plot
from core.figures.heatmap import heatmap
from core.findings.comparison import Comparison, compare
from core.findings.known_groups import group_columns
from core.glossary import tip
from core.memo import Memo
from core.methods.registry import METHODS
from core.metrics import METRICS
from core.metrics.prepared import is_offered
from pages.controls.sidebar import shown_k, sidebar
from pages.controls.view import axes_picker
from pages.controls.widgets import choice, worded
from pages.panels.charts import chart
from pages.panels.progress import progress_bar
from pages.panels.text import plain, show_notes
from pages.server import state

USUAL = (
    "kmeans",
    "hierarchical",
    "density",
    "mixture",
    "kmedoids",
    "euclidean",
    "manhattan",
    "mahalanobis",
    "cosine",
)
KINDS = {"method": "Method", "metric": "Distance"}
ACROSS = 4
MOST_RUNS = 12

sidebar()
now, pipeline = state.settings(), state.pipeline()
has_distances_to_try = now.chosen_metric.has_coordinates

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Do they find the same clusters?", anchor=False)
    kind = choice(
        st.segmented_control,
        "Compare",
        "compared",
        "method",
        required=True,
        disabled=not has_distances_to_try,
        label_visibility="collapsed",
        **worded({name: f"{word}s" for name, word in KINDS.items()}),
    )
    view_slot = st.container(width="content")

# A height or a radius means something else to each distance, so only the current run keeps its own.
if kind == "method" or not has_distances_to_try:
    kind, current = "method", now.method
    candidates = {name: state.settings(name).with_k(shown_k()) for name in METHODS} | {current: now}
    titles = short_titles = {name: method.label for name, method in METHODS.items()}
else:
    prepared, current = state.dataset().prepared, now.metric
    names = [
        name
        for name, metric in METRICS.items()
        if (metric.in_menus and is_offered(metric, prepared)) or name == now.metric
    ]
    candidates = {name: state.project().in_step(replace(now, metric=name)) for name in names}
    titles = {name: run.chosen_metric.title for name, run in candidates.items()}
    short_titles = {name: name.replace("_", " ").capitalize() for name in names}
offered = [name for name, run in candidates.items() if not run.objection]
usual = [name for name in USUAL if name in offered][:ACROSS]
if current in offered and current not in usual:
    usual = [*usual[: ACROSS - 1], current]
chosen = choice(
    st.multiselect,
    f"{KINDS[kind]}s to compare",
    f"compared_{kind}s",
    usual,
    options=offered,
    format_func=titles.__getitem__,
    max_selections=MOST_RUNS,
    label_visibility="collapsed",
)
if not chosen:
    st.info(f"Pick the {KINDS[kind].lower()}s to compare.")
    st.stop()

runs = {titles[name]: candidates[name] for name in chosen}
recent = state.dataset().remember("comparisons", lambda: Memo[Comparison](2))
with progress_bar() as progress:
    comparison = recent.get(
        tuple((title, run.essential()) for title, run in runs.items()),
        lambda: compare(runs, pipeline.run, progress),
    )
entries = comparison.entries
reference = titles[current] if titles[current] in entries else next(iter(entries), "")
with view_slot:
    axes = axes_picker(entries[reference].result.dataset) if entries else None


def use(name: str) -> None:
    state.choose(f"compared_{kind}s", chosen)  # the line-up stays, whichever result is current
    state.apply(candidates[name], [kind])


across = min(max(len(chosen), 2), ACROSS)
for place, name in enumerate(chosen):
    if place % across == 0:
        cards = st.columns(across, gap="xsmall")
    title = titles[name]
    with cards[place % across], st.container(border=True, gap="xsmall", height="stretch"):
        st.markdown(f"**{title}**")
        if title not in entries:
            st.info(plain(comparison.refusals[title]))
            continue
        chart(compared_plot(comparison, title, reference, axes), f"The clusters by {title}.", f"plot-{name}")
        st.button(
            "Current result" if name == current else "Use this result",
            f"use_{name}",
            on_click=use,
            args=(name,),
            disabled=name == current,
            width="stretch",
        )
if not entries:
    st.stop()

scores = pd.DataFrame(
    {
        KINDS[kind]: title,
        "Clusters": entry.result.k,
        "Noise rows": entry.noise,
        "Silhouette": entry.silhouette.text,
        "Match with known groups": entry.known_agreement,
    }
    for title, entry in entries.items()
).dropna(axis=1, how="all")
has_known = any(entry.known_agreement is not None for entry in entries.values())
known = group_columns(entries[reference].result)[:1] if has_known else []
# Many runs need the page's whole width, or the numbers in their agreement chart shrink.
table, picture = st.columns([3, 2], gap="medium") if len(entries) <= 5 else (st.container(), st.container())
with table:
    st.subheader("How good is each?", anchor=False)
    formats = {"Match with known groups": st.column_config.NumberColumn(format="%.3f", help=tip("ari"))}
    st.dataframe(
        scores if any(entry.noise for entry in entries.values()) else scores.drop(columns="Noise rows"),
        hide_index=True,
        column_config=formats,
    )
    st.caption(
        "Higher is better, and 1 is the most. The silhouette favours round clusters and leaves noise out"
        + (", and each is measured by its own distance." if kind == "metric" else ".")
        + "".join(f" Known groups: {plain(column)} (set on the Data page)." for column in known)
    )
with picture:
    st.subheader("How far do they agree?", anchor=False, help=tip("ari"))
    short = [short_titles[name] for name in chosen if titles[name] in entries]
    chart(
        heatmap(comparison.agreement, short, short, signed=True),
        "The agreement (ARI) of every two runs.",
    )
    st.caption("1 means the same clusters, and 0 no more alike than chance (ARI).")

shown = entries[reference].result
sampled = len(shown.labels) > theme.MOST_SVG_POINTS
is_scale_dropped = kind == "metric" and now.essential() != now.without_scale_options().essential()
view = shown.dataset.view(axes)
show_notes(
    [
        f"Colours are matched to {reference}; grey is noise, or was not clustered.",
        f"Across: {view.titles[0]}.",
        None if view.is_strip else f"Up: {view.titles[1]}.",
        f"A random {theme.MOST_SVG_POINTS:,} rows are drawn; all are clustered." if sampled else None,
        "Your height or radius holds for the current distance alone." if is_scale_dropped else None,
        *(view.notes[1:] if len(view.drawn) < len(shown.labels) else view.notes),
        *(f"{title}: {note}" for title, entry in entries.items() for note in entry.notes),
        *shown.prepared.notes,
    ]
)
