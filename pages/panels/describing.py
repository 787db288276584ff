"""The tabs that describe the clusters: by column, by rule, and by their rows."""

import numpy as np
import pandas as pd
import streamlit as st

from core.figures import pairs, theme
from core.figures import profiles as figures
from core.findings.profiles import make_up, profiles
from core.findings.profiles.columns import Statistic
from core.findings.profiles.rules import MOST_RULES, rules
from core.findings.profiles.tables import column_table, rule_table
from core.findings.rows import outliers
from core.glossary import tip
from core.result import Result
from core.tables.column_names import unique_names
from core.words import plural

from ..controls.widgets import choice, worded
from .charts import chart, cluster_table
from .progress import progress_bar
from .text import show_notes, with_plain_dates

MOST_OUTLIERS_LISTED, MOST_MEMBERS_LISTED, MOST_COLUMNS_LISTED = 1_000, 5_000, 200


def show_columns(result: Result) -> None:
    of_total = choice(st.toggle, "Show each cluster's share of the total", "of_total", False)
    table, gaps = column_table(result, of_total)
    if table.empty:
        st.info("No column holds amounts that add up to a total.")
        return
    tints = pd.DataFrame("", table.index, table.columns)
    tints[list(result.names)] = [[f"background-color: {theme.tint(gap)}" for gap in line] for line in gaps]
    st.dataframe(
        table.style.apply(lambda _: tints, axis=None),
        hide_index=True,
        height=min(38 + 35 * len(table), 563),
        column_config={"Column": {"pinned": True}, "Separates them": {"help": tip("effect_size")}},
    )
    show_notes(
        [
            "Orange is above the overall level, and blue is below. Blanks are left out. Differences in the "
            "columns that were clustered on describe the clusters, and are no proof of them.",
            profiles(result).columns_note,
        ]
    )


def show_rules(result: Result) -> None:
    with progress_bar() as progress:
        found = rules(result, progress)
    if not found:
        st.info("One cluster needs no rule.")
        return
    cluster_table(result, rule_table(result).drop(columns="Cluster"))
    show_notes(
        [
            "Each rule stands alone, so a row may meet two or none. A blank meets no condition.",
            f"Rules are given for the first {MOST_RULES} clusters." if len(found) < result.k else None,
        ]
    )


def show_distributions(result: Result) -> None:
    summaries = {summary.column: summary for summary in profiles(result).columns}
    column = choice(
        st.selectbox, "Column", "spread_column", next(iter(summaries)), options=list(summaries), width=320
    )
    if summaries[column].statistic in (Statistic.COMMONEST, Statistic.YES):
        mix = make_up(result, column)
        chart(figures.make_up_bars(result, mix), "Each cluster's make-up by the category.")
        note = (
            f"Its link with the clusters is {mix.effect:.2f} (Cramér's V), where 0 is the same mix in every "
            "cluster and 1 is a perfect match."
        )
    else:
        chart(figures.distributions(result, column), "The column's values in each cluster.")
        note = (
            "Taller bars are commoner values. Each cluster is drawn to its own height; blanks are left out."
        )
    show_notes([None if summaries[column].is_clustered else "This column was not clustered on.", note])


def picked_cluster(result: Result) -> int:
    return choice(st.selectbox, "Cluster", "cluster", 0, width=320, **worded(dict(enumerate(result.names))))


def show_members(result: Result) -> None:
    members, thing = result.members[picked_cluster(result)], result.settings.thing
    listed = result.dataset.table.frame.iloc[
        result.prepared.rows[members[:MOST_MEMBERS_LISTED]], :MOST_COLUMNS_LISTED
    ]
    st.dataframe(
        listed.set_axis(listed.index + 1).rename_axis(thing.title()), height=min(320, 35 * len(listed) + 38)
    )
    if listed.shape != (len(members), result.dataset.table.frame.shape[1]):
        shown = f"{plural(len(listed), thing)} and {plural(listed.shape[1], 'column')}"
        st.caption(f"The first {shown}. The download has them all.")


def show_outliers(result: Result) -> None:
    odd, prepared, thing = outliers(result), result.prepared, result.settings.thing
    if not (count := len(odd.rows)):
        st.success(f"No {thing} is unusually far from the rest of its cluster.")
    else:
        rows = odd.rows[:MOST_OUTLIERS_LISTED]
        listed = with_plain_dates(result.dataset.table.frame.iloc[prepared.rows[rows], :MOST_COLUMNS_LISTED])
        leading = {
            thing.title(): prepared.row_names(rows),
            "Cluster": np.array([*result.names, "Noise"], dtype=object)[result.labels[rows]],
            "Why": odd.reasons[: len(rows)],
            "Times the usual distance": odd.times_usual[: len(rows)].round(1),
        }
        listed = listed.set_axis(unique_names(list(listed.columns), list(leading)), axis=1)
        cut = f" The first {len(rows):,} are listed." if len(rows) < count else ""
        st.markdown(f"**{plural(count, f'{thing} stands', f'{thing}s stand')} out.**{cut}")
        st.dataframe(pd.concat([pd.DataFrame(leading, listed.index), listed], axis=1), hide_index=True)
    st.caption(tip("outlier"))


def show_pairs(result: Result) -> None:
    features = result.prepared.features
    shown = choice(
        st.multiselect,
        "Columns",
        "pair_columns",
        features[:4],
        options=features,
        max_selections=pairs.MOST_COLUMNS,
    )
    if len(shown) < 2:
        st.info("Pick at least two columns.")
        return
    grid = pairs.pair_grid(result, [features.index(name) for name in shown])
    chart(grid, "A scatter plot for each pair of columns, coloured by cluster.")
    if len(result.labels) > pairs.MOST_ROWS:
        st.caption(f"A random {pairs.MOST_ROWS:,} of {len(result.labels):,} rows are drawn.")


def show_in_3d(result: Result) -> None:
    features = picked = profiles(result).features
    if len(features) > 3:
        hint = "The view that shows most, or pick three columns"
        picked = choice(
            st.multiselect, "Axes", "axes_3d", [], max_selections=3, placeholder=hint, options=features
        )
    figure, notes = figures.turning_view(
        result, tuple(map(features.index, picked)) if len(picked) == 3 else ()
    )
    chart(figure, "The clusters in three dimensions.", "turning")
    show_notes(["Drag to turn it, and scroll to zoom.", *notes])
