"""How wide is each cluster, is it one by the textbook's four definitions, and how far apart are they?"""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.geometry import definitions as geometry
from core.analysis.geometry.diameter import Diameters
from core.analysis.geometry.pair_survey import PairSurvey
from core.analysis.geometry.scatter import covariance, scatter_matrix
from core.analysis.projection import Axes
from core.arrays import Floats
from core.figures.geometry import SHOWN_PAIRS, definition_plot, linkage_plot
from core.figures.heatmap import heatmap
from core.findings.spacing import linkage_tables, pair_survey, sample_size
from core.glossary import TERMS, tip
from core.result import Result
from core.words import number, plural
from pages.controls.sidebar import current_result
from pages.controls.view import axes_picker
from pages.controls.widgets import choice, lazy_tabs, worded
from pages.panels.charts import chart, cluster_table
from pages.panels.describing import picked_cluster
from pages.panels.downloads import download_table
from pages.panels.progress import progress_bar
from pages.panels.text import heading, plain, show_notes
from pages.server import state

MOST_MATRIX_COLUMNS = 30
DEFINITIONS = dict(
    zip(
        geometry.DEFINITIONS,
        ("1 · Every pair", "2 · A neighbour", "3 · Each row's mean", "4 · Overall mean"),
        strict=True,
    )
)


def definitions(result: Result, survey: PairSurvey, diameters: Diameters | None, axes: Axes) -> None:
    names = result.names
    name = choice(
        st.segmented_control,
        "Definition",
        "definition",
        "every_pair",
        required=True,
        label_visibility="collapsed",
        **worded(DEFINITIONS),
    )
    found = geometry.thresholds(survey, name, diameters)
    picture, side = st.columns([6, 5], gap="medium")
    with side:
        st.markdown(tip(name))
        T = threshold_slider("Threshold T", f"T_{name}", found.T)
        V = T if found.V is None else threshold_slider("Threshold V", "V", found.V)
        passes, breaks = found.passes(T, V), found.breaks(T, V)
        st.markdown(
            f"**{passes.sum()} of {len(passes)}** {'meets' if passes.sum() == 1 else 'meet'} this definition."
        )
        columns = {
            "Cluster": names,
            "Passes": np.where(passes, "✓ Yes", "✗ No"),
            "Least T": list(map(number, found.T)),
            **({} if found.V is None else {"Least V": list(map(number, found.V))}),
            "Set by" if found.V is None else "V set by": [
                result.prepared.pair_name(pair) for pair in found.deciders
            ],
        }
        st.dataframe(pd.DataFrame(columns), hide_index=True, height=min(38 + 35 * len(names), 250))
    breakers = np.concatenate([own[broken] for own, broken in zip(survey.members, breaks, strict=True)])
    with picture:
        chart(
            definition_plot(result, axes, found.deciders, breakers),
            f"The clusters, with the {thing}s that break the definition ringed.",
        )
        st.caption(
            f"Red rings: the {plural(len(breakers), thing)} beyond "
            f"{'T' if found.V is None else 'V'}. Blue rings: the {thing}s that set each least threshold."
        )
    with st.expander(
        f"All four definitions, and the {thing}s beyond the threshold",
        key="all_definitions",
        on_change="rerun",
    ) as more:
        if more.open:
            table = pd.DataFrame({"Cluster": names})
            for key, title in DEFINITIONS.items():
                least = geometry.thresholds(survey, key, diameters)
                table[f"{title}: least T"] = least.T
                if least.V is not None:
                    table[f"{title}: least V"] = least.V
            st.dataframe(table, hide_index=True)
            st.caption(
                f"The first definition implies the other three. A cluster of one {thing} meets them all at 0."
            )
            download_table("Download the thresholds", "thresholds.csv", lambda: table)
            needs = np.concatenate(found.needs)[np.concatenate(breaks)]
            worst = np.argsort(-needs, kind="stable")[:200]
            listed = {
                thing.title(): result.prepared.row_names(breakers[worst]),
                "Cluster": [names[cluster] for cluster in result.labels[breakers[worst]]],
                "Threshold it needs": needs[worst],
            }
            if len(worst):
                st.caption(
                    f"The {thing}s beyond the threshold, worst first ({len(worst)} of {len(breakers):,})."
                )
                st.dataframe(pd.DataFrame(listed), hide_index=True)


def threshold_slider(label: str, key: str, needed: Floats) -> float:
    steps, default = geometry.threshold_steps(needed)
    return float(choice(st.select_slider, label, key, default, options=steps, format_func="{:g}".format))


def distances_between(result: Result, survey: PairSurvey, axes: Axes) -> None:
    if result.k < 2:
        st.info("There is only one cluster, so there is nothing to measure between.")
        return
    tables = linkage_tables(result, survey)
    offered = {linkage: f"{geometry.LINKAGES[linkage]} ({linkage})" for linkage in tables}
    linkage = choice(
        st.segmented_control,
        "Measure",
        "between",
        "single",
        required=True,
        label_visibility="collapsed",
        **worded(offered),
    )
    names = dict(enumerate(result.names))
    picture, side = st.columns([6, 5], gap="medium")
    with side:
        st.markdown(tip(f"between_{linkage}"))
        chart(
            heatmap(tables[linkage], result.names, result.names, height=min(100 + 40 * result.k, 340)),
            "The distance between every two clusters.",
        )
        left, right = st.columns(2)
        a = choice(left.selectbox, "From", "between_from", 0, **worded(names))
        others = {cluster: name for cluster, name in names.items() if cluster != a}
        b = choice(
            right.selectbox,
            "To",
            "between_to",
            min(others, key=lambda other: survey.least[a, other]),
            **worded(others),
        )
        pairs = survey.least_pairs if linkage == "single" else survey.greatest_pairs
        source = {
            "average": f"the mean over {len(survey.members[a]) * len(survey.members[b]):,} pairs, "
            f"of which up to {SHOWN_PAIRS} are drawn",
            "centroid": "between their averages",
        }.get(linkage, f"between {plain(result.prepared.pair_name(pairs[a, b]))}")
        if np.isnan(tables[linkage][a, b]):
            st.markdown("One of these averages has no direction, so there is no angle between them.")
        else:
            st.markdown(f"They are **{number(tables[linkage][a, b])}** apart: {source}.")
    with picture:
        chart(
            linkage_plot(result, axes, linkage, pairs, (a, b)), "The clusters, with the measured pair joined."
        )
    if np.isfinite(dunn := geometry.dunn_index(survey)):
        st.caption(
            f"The narrowest gap between clusters is {number(dunn)} times the largest diameter (Dunn's index)."
        )
    if "centroid" not in tables:
        st.caption(geometry.NO_MEANS)
    with st.expander("All the tables side by side", key="all_linkages", on_change="rerun") as more:
        if more.open:
            for column, (name, table) in zip(st.columns(2) * 2, tables.items(), strict=False):
                with column:
                    st.markdown(f"**{offered[name]}**")
                    chart(heatmap(table, result.names, result.names), offered[name], f"between_{name}")
            frames = {name: pd.DataFrame(table, result.names, result.names) for name, table in tables.items()}
            stacked = pd.concat(frames, names=["Linkage", "From"]).reset_index()
            download_table("Download the tables", "between-clusters.csv", lambda: stacked)


def sizes(result: Result, axes: Axes) -> None:
    with progress_bar() as progress:
        diameters = result.diameters(progress)
    table = pd.DataFrame({"Rows": result.sizes, "Diameter": diameters.lengths})
    if result.dataset.space.metric.has_coordinates:
        table["Scatter"] = result.scatter.within
    table["Farthest apart"] = [result.prepared.pair_name(pair) for pair in diameters.pairs]
    picture, side = st.columns(2, gap="medium")
    with picture:
        plot = definition_plot(result, axes, diameters.pairs, np.zeros(0, dtype=np.int64))
        chart(plot, "The clusters, with each one's diameter drawn.")
    with side:
        cluster_table(result, table)
        st.caption(
            f"Diameter (dashed): {tip('diameter')} Scatter: the squared distances to its average, added up."
        )


def matrices(result: Result) -> None:
    prepared = result.prepared
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rows = prepared.X[result.members[picked_cluster(result)]]
        computed = {"scatter": scatter_matrix, "covariance": covariance}
        names = worded({term: TERMS[term].name for term in computed})
        term = choice(st.segmented_control, "Show", "matrix", "covariance", required=True, **names)
        own_units = prepared.is_scaled and choice(st.toggle, "In the table's own units", "own_units", False)
    if term == "covariance" and len(rows) == 1:
        st.info("One row alone has no covariance.")
        return
    columns = prepared.features[:MOST_MATRIX_COLUMNS]
    rows = (prepared.recipe.to_original(rows) if own_units else rows)[:, : len(columns)]
    st.markdown(tip(term))
    chart(
        heatmap(computed[term](rows), columns, columns, signed=True),
        "The chosen cluster's matrix.",
        "matrix-plot",
    )
    show_notes(
        [
            "Orange: the two columns rise together. Blue: one rises as the other falls.",
            "In the table's own units." if own_units else f"In {prepared.units}.",
            f"Only the first {len(columns)} columns are shown."
            if len(columns) < len(prepared.features)
            else None,
        ]
    )


def surveyed(result: Result) -> tuple[PairSurvey, Diameters | None]:
    """The pairs of rows, and the exact diameters if the pairs are a sample."""
    most = sample_size(result)
    sampled = most and not state.choice("geometry_exact", False)
    if most:
        with st.container(horizontal=True, vertical_alignment="center"):
            choice(st.toggle, f"Use all {result.sizes.sum():,} rows (slower)", "geometry_exact", False)
            if sampled:
                st.caption(
                    f"**Estimated from a random sample of about {most:,} rows.** Diameters and distances "
                    "between averages are exact. With every row, "
                    "nearest pairs can only be nearer, and farthest pairs farther."
                )
    with progress_bar() as progress:
        survey = pair_survey(result, progress, every_row=not sampled)
        return survey, result.diameters(progress) if sampled else None


result = current_result()
thing = result.settings.thing
data = result.dataset
title, action = st.columns([6, 1], vertical_alignment="bottom")
with title, st.container(gap="xsmall"):
    heading("How tight are the clusters, and how far apart?", result)
with action, st.container(horizontal_alignment="right"):
    axes = axes_picker(data)

panels: dict[str, Callable[[], object]] = {
    "How wide is each?": lambda: sizes(result, axes),
    "Is each one a cluster?": lambda: definitions(result, *surveyed(result), axes),
    "How far apart are they?": lambda: distances_between(result, surveyed(result)[0], axes),
}
if data.space.metric.has_coordinates:
    panels["Scatter and covariance"] = lambda: matrices(result)
lazy_tabs("geometry_tab", panels, state.choice("geometry_tab", None))

show_notes(
    [
        f"Distances are in {data.units}.",
        f"Noise {thing}s count in nothing here." if result.labels.min() < 0 else None,
        *data.view(axes).notes,
    ]
)
