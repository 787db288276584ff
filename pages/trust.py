"""Can the clusters be trusted? The verdict, the silhouette, repeatability and known groups."""

import numpy as np
import pandas as pd
import streamlit as st

from core.figures.heatmap import heatmap
from core.figures.trust import border_bars, repeatability_bars, ringed_plot, silhouette_plot
from core.findings.known_groups import group_columns, known_groups
from core.findings.stability import repeatability, sensitivity
from core.findings.verdict import verdict
from core.glossary import tip
from core.words import percent
from pages.controls.sidebar import current_result
from pages.controls.view import chosen_axes
from pages.controls.widgets import choice, lazy_tabs
from pages.panels.charts import chart
from pages.panels.progress import progress_bar
from pages.panels.text import heading, next_link, plain, show_notes
from pages.panels.verdict import offer_better, show_verdict

MOST_ROWS_LISTED = 1_000

result = current_result()
thing = result.settings.thing
prepared = result.prepared
heading("Can I trust these clusters?", result)

with progress_bar() as progress:
    judged = verdict(result, progress)
show_verdict(judged, f"{judged.title}.")
offer_better(judged)


def show_separation() -> None:
    score = result.silhouette()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown(f"**Silhouette: {score.text}**", help=tip("silhouette"))
        if score.is_defined:
            chart(silhouette_plot(result, 300), f"Each {thing}'s silhouette, cluster by cluster.")
            st.caption(
                f"Each {thing} is a thin line. Long lines sit firmly in their cluster; "
                f"those below zero ({percent((score.values < 0).mean())}) are nearer to another one."
            )
    if judged.borders and len(judged.borders.pairs):
        with right:
            st.markdown("**The weakest borders between clusters**", help=tip("border"))
            chart(border_bars(judged.borders), "How far the rows thin out across the weakest borders.")
            st.caption(f"Past the dashed line, the {thing}s thin out there by more than chance.")
    with right:
        show_notes([note for note in (judged.note, score.note) if note])


def show_repeatability() -> None:
    with progress_bar() as progress:
        found = repeatability(result, progress)
    st.markdown(f"**{found.sentence}**", help=tip("overlap"))
    if found.note:
        chart(repeatability_bars(result, found), "How repeatable each cluster is.")
    st.caption(
        "Below 0.6 a cluster is not repeatable; from 0.75 it is fairly so, and from 0.85 highly. This is no "
        f"proof that the groups are real: slices of pure noise often come back too. {found.note}"
    )


def show_wavering() -> None:
    with progress_bar() as progress:
        found = sensitivity(result, progress)
    axes = chosen_axes(result.dataset)
    count, wavering = len(result.labels), found.wavering
    st.markdown(
        f"**{len(wavering):,} of {count:,} {thing}s ({len(wavering) / count:.1%}) change cluster** "
        "when the seed, the scaling or the distance is changed."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            ringed_plot(result, wavering, axes, 320),
            f"The clusters, with a ring round each {thing} that wavers.",
        )
        show_notes([f"Ringed {thing}s change cluster at least once.", *result.dataset.view(axes).notes])
    with right:
        changes = {
            "With": [each.label for each in found.variations],
            f"{thing.title()}s that change": [len(each.rows) for each in found.variations],
            "ARI": [f"{each.ari:.2f}" for each in found.variations],
        }
        st.dataframe(changes, hide_index=True, column_config={"ARI": {"help": tip("ari")}})
        show_notes(found.notes)
    if len(listed := wavering[:MOST_ROWS_LISTED]):
        names = np.array([*result.names, "A new cluster", "Noise"], dtype=object)
        rows = {thing.title(): prepared.row_names(listed), "Now in": names[result.labels[listed]]}
        for each in found.variations:
            if len(each.rows):
                labels = each.labels_of(listed, result.labels)
                rows[each.label] = np.where(
                    labels == result.labels[listed], "", names[np.minimum(labels, result.k)]
                )
        st.dataframe(pd.DataFrame(rows), hide_index=True, height=min(320, 35 * len(listed) + 38))
        cut = f" The first {len(listed):,} are listed." if len(listed) < len(wavering) else ""
        st.caption(
            f"Where each {thing} goes instead, the least settled first. A blank means that it stays.{cut}"
        )


def show_known_groups() -> None:
    if not (columns := group_columns(result)):
        st.info("This needs a column that holds groups you already know, such as a species or a region.")
        return
    column = choice(st.selectbox, "Known groups", "known_column", columns[0], options=columns, width=320)
    found = known_groups(result, column)
    st.markdown(f"**{plain(found.sentence)}**", help=tip("ari"))
    chart(
        heatmap(found.counts.astype(float), found.clusters, found.groups),
        "How many rows of each group each cluster has.",
    )
    used = (
        f"{column} was clustered on, so a match is to be expected."
        if column in prepared.recipe.columns
        else None
    )
    show_notes(
        ["Each cell counts rows. ARI is 1 for a perfect match and near 0 by chance.", used, found.note]
    )


panels = {
    "Do they stand apart?": show_separation,
    "Do they come back?": show_repeatability,
    "Which rows waver?": show_wavering,
    "Do they match known groups?": show_known_groups,
}
lazy_tabs("trust_tab", panels)
next_link("take_away", "take them away")
