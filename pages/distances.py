"""What "far apart" means: every distance, its shape, and what it does to the visitor's data."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.distances import fitted_metrics
from core.analysis.distances.axioms import check_axioms
from core.analysis.distances.matrix_view import ordered_matrix
from core.export.matrix import matrix_csv
from core.figures import distances as figures
from core.glossary import tip
from core.metrics import METRICS, Space, fit_space
from core.metrics.metric import MOST_P
from core.result import Dataset
from core.tables.column_names import unique_names
from core.tables.matrix import MOST_THINGS
from core.words import number
from pages.controls.row_picker import row_picker
from pages.controls.sidebar import sidebar
from pages.controls.view import chosen_axes
from pages.controls.widgets import choice, lazy_tabs, setting, worded
from pages.panels.charts import chart
from pages.panels.downloads import download
from pages.panels.progress import progress_bar
from pages.panels.text import heading, plain, show_notes
from pages.panels.two_rows import exponent, fit_every_metric, two_rows
from pages.server import state

MOST_DRAWN = 400
NEIGHBOURS = 5
EXPONENTS = [1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 10, 15, 25, MOST_P]


def unit_balls(data: Dataset) -> None:
    picture, side = st.columns([3, 2], gap="large", vertical_alignment="center")
    with side:
        st.markdown(
            "Every spot on an outline is **at distance 1** from the centre. "
            "Only the straight line makes that a circle."
        )
        options = sorted({*EXPONENTS, exponent()})
        stops: dict[str, Any] = {"options": options, "format_func": "{:g}".format}
        p = setting(
            st.select_slider, "Exponent p", "ball_p", exponent(), lambda s, p: replace(s, p=p), **stops
        )
        st.caption(tip("minkowski"))
    with picture:
        chart(
            figures.minkowski_balls(float(p)),
            "Unit balls: a diamond for p = 1, a circle for 2, and a square in the limit.",
        )
    own = data.space.metric.has_coordinates and len(data.prepared.features) > 1
    rows = data.prepared.X[:, :2] if own else fitted_metrics.LEANING_ROWS
    origin, one = np.zeros(2), np.ones(2)
    leaning = data.remember(
        "ball spaces", lambda: [fit_space(name, rows) for name in ("mahalanobis", "oblique")]
    )
    balls = [
        (leaning[0], origin, 1.0, "It stretches along the way the columns vary together."),
        (leaning[1], origin, 1.0, "It is narrow along the way the columns vary together."),
        (Space(METRICS["lance"]), one, 0.25, "Within 0.25 of (1, 1). Halving counts as much as doubling."),
        (
            Space(METRICS["cosine"]),
            one,
            0.05,
            "Within 0.05 of (1, 1): an endless wedge, since size does not count.",
        ),
    ]
    for place, (space, centre, radius, words) in zip(st.columns(4), balls, strict=True):
        with place:
            st.markdown(f"**{space.metric.label}**")
            chart(figures.ball_chart(space, centre, radius), words, f"ball_{space.metric.name}")
            st.caption(words)
    source = (
        plain("“{}” and “{}”, in {}".format(*data.prepared.features[:2], data.prepared.units))
        if own
        else "two made-up columns with a correlation of 0.6"
    )
    st.caption(
        f"The first two are fitted to {source}. Canberra's ball is Lance's at twice the radius. "
        "Correlation needs three columns, so it has no flat picture."
    )


def all_pairs(data: Dataset) -> None:
    result, count = state.result(), len(data.points)
    shown = result.remember(
        "ordered matrix", lambda: ordered_matrix(data.space, data.points, result.labels, MOST_DRAWN)
    )
    picture, side = st.columns([5, 2], gap="medium")
    with side:
        kinds = {False: "Distances", True: "Similarities"}
        alike = choice(st.segmented_control, "Show", "matrix_shows", False, required=True, **worded(kinds))
        values = shown.similarities if alike else shown.distances
        colours = "Orange means alike, blue opposite" if values.min() < 0 else "Dark means alike"
        st.markdown(
            f"Each cell compares two {thing}s. **{colours}.** "
            "A frame marks each cluster: a good one is a solid block."
        )
        if alike:
            st.caption(
                "Similarity is 1 − the distance"
                + ("." if data.space.metric.has_similarity else " ÷ the largest distance in the matrix.")
            )
        download("Download the matrix", f"{kinds[alike].lower()}.csv", lambda _: matrix_csv(result, alike))
        if count > MOST_DRAWN:
            held = f"a random {MOST_THINGS:,}" if count > MOST_THINGS else "them all"
            st.caption(f"A random {MOST_DRAWN} of {count:,} {thing}s are drawn. The download holds {held}.")
        st.caption(f"Ordered by: {plain(result.summary)}")
    with picture:
        names = data.prepared.row_names(shown.rows)
        chart(
            figures.clustered_matrix(values, names, result.labels[shown.rows], alike),
            f"Every pair of {thing}s, ordered by cluster.",
        )


def nearest_rows(data: Dataset) -> None:
    prepared, current = data.prepared, data.space.metric
    if len(prepared.rows) < 2:
        st.info(f"One {thing} alone has no neighbours.")
        return
    first, second, _ = st.columns([3, 3, 2], vertical_alignment="bottom")
    with first:
        row = row_picker(prepared, thing.title(), "neighbours_of", 0)
    own = fitted_metrics.shortest(data.space.distances(data.points[[row]], data.points)[0], row, NEIGHBOURS)
    found = {current.title: own}
    if current.has_coordinates:
        usable = fit_every_metric(data)
        with progress_bar() as progress:
            others = data.remember(
                ("neighbours", row, exponent()),
                lambda: fitted_metrics.neighbours(usable, prepared, row, NEIGHBOURS, progress),
            )
        found |= {metric.title: near for metric, near in others.items() if metric.title != current.title}
    shared = {title: len(np.intersect1d(rows, own[0])) for title, (rows, _) in found.items()}
    drawn = [current.title]
    if rivals := list(found)[1:]:
        drawn.append(
            choice(
                second.selectbox, "Compare with", "rival", min(rivals, key=shared.__getitem__), options=rivals
            )
        )
        st.markdown(
            f"**{shared[drawn[1]]} of its {len(own[0])} nearest {thing}s** stay the same under {drawn[1]}."
        )
    chart(
        figures.neighbours_plot(data, row, {title: found[title][0] for title in drawn}, chosen_axes(data)),
        f"The {thing} and its nearest {thing}s.",
    )
    if rivals:
        lines = [
            (
                title,
                shared[title],
                ", ".join(
                    name if near in own[0] else f"{name} ★"
                    for near, name in zip(rows, prepared.row_names(rows), strict=True)
                ),
            )
            for title, (rows, _) in found.items()
        ]
        st.dataframe(
            pd.DataFrame(lines, columns=["Rule", "Same", "Nearest first"]),
            hide_index=True,
            height=38 + 30 * len(lines),
            row_height=30,
        )
        st.caption(
            f"★ marks a {thing} that the first rule does not pick. "
            "Each rule has the scaling it would have in a run."
        )
    else:
        st.dataframe(
            pd.DataFrame({"Nearest first": prepared.row_names(own[0]), "Distance": own[1]}),
            hide_index=True,
        )
        st.caption("Only these distances are known, so there is no other rule to compare them with.")
    show_notes(data.view(chosen_axes(data)).notes)


def axioms(data: Dataset) -> None:
    found = data.remember("axioms", lambda: check_axioms(data.space, data.prepared.X, data.points))
    count, cut, twins = len(found.rows), found.shortcut, found.false_twins
    st.markdown(
        f"A true distance keeps four rules. Does **{plain(data.space.metric.title)}** keep them on this data?"
    )
    verdicts = [
        (
            "Never negative",
            found.least >= 0,
            "No distance is below 0.",
            f"One distance is {number(found.least)}.",
        ),
        (
            "The same both ways",
            found.asymmetry <= 1e-9 * found.greatest,
            "From a to b is as far as from b to a.",
            f"The two ways differ by up to {number(found.asymmetry)}.",
        ),
        (
            "Zero only for equals",
            twins is None,
            "Those that differ are some way apart.",
            "{} and {} differ, yet their distance is 0.".format(*data.prepared.row_names(twins or (0, 0))),
        ),
        (
            "No shortcuts",
            cut is None,
            tip("triangle"),
            f"{found.pairs_with_shortcut:,} of {count * (count - 1) // 2:,} pairs are nearer through a "
            "third: the triangle inequality fails.",
        ),
    ]
    for place, (rule, holds, kept, broken) in zip(st.columns(4, border=True), verdicts, strict=True):
        place.markdown(f"**{rule}**\n\n{':green[✓ Holds]' if holds else ':red[✗ Broken]'}")
        place.caption(plain(kept if holds else broken))
    if cut:
        names = unique_names(data.prepared.row_names([cut.start, cut.via, cut.end]))
        start, via, end = map(plain, names)
        st.markdown(
            f"From {start} to {end} is **{number(cut.direct)}**. Through {via} it is only "
            f"{number(cut.legs[0])} + {number(cut.legs[1])} = **{number(sum(cut.legs))}**."
        )
        chart(figures.shortcut_chart(cut, names), "The direct distance beside the shorter detour.")
        st.caption("Clustering still works, but read these numbers as unlikeness, not as lengths on a map.")
    elif data.space.metric.obeys_axioms and len(data.prepared.features) > 1:
        st.markdown("To see a rule broken, choose **Same direction (cosine)** on the left.")
    rows = (
        f"all {count:,} {thing}s"
        if count == len(data.points)
        else f"a random {count:,} of {len(data.points):,} {thing}s"
    )
    st.caption(f"Every pair and every triple of {rows} was checked.")


PANELS = {
    "Two rows": two_rows,
    "The shape of “near”": unit_balls,
    "Every pair": all_pairs,
    "Nearest neighbours": nearest_rows,
    "Is it a true distance?": axioms,
}

sidebar()
heading("What does “far apart” mean?")
dataset, thing = state.dataset(), state.settings().thing
lazy_tabs("distances_tab", {title: partial(panel, dataset) for title, panel in PANELS.items()})
