"""Who is in each cluster? Cards to name, then the columns, the categories and single rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from core.figures import profiles as figures
from core.findings.profiles import category_columns, make_up, profiles
from core.findings.rows import outliers
from core.glossary import tip
from core.tables.layout.headers import unique_names
from core.words import plural
from pages.controls.sidebar import current_result, heading, show_notes
from pages.controls.widgets import choice, lazy_tabs
from pages.panels.cards import cluster_cards
from pages.panels.charts import chart
from pages.panels.row_panel import row_panel

MOST_OUTLIERS_LISTED = 1_000
NO_COLUMNS = "These clusters were made from distances alone, so there are no columns to describe them by."

result = current_result()
thing = result.settings.thing
prepared = result.prepared
heading("Who is in each cluster?", result)

found = profiles(result)
cluster_cards(result)


def show_profile() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown("**Averages, in the table's own units**")
        chart(figures.profile_heatmap(result), "Each cluster's average in each column.")
        st.caption("Orange is above the overall average, and blue is below. Blanks are left out.")
    with right:
        st.markdown("**Which columns tell the clusters apart**", help=tip("effect_size"))
        chart(figures.effect_bars(result), "The columns, ranked by how well they separate the clusters.")
        st.caption("A description, not a test: the clusters were made to differ in these columns.")
    if len(found.features) > figures.MOST_COLUMNS:
        st.caption(
            f"The {figures.MOST_COLUMNS} best separators of {len(found.features):,} columns are shown."
        )


def show_distributions() -> None:
    ranked = [found.features[place] for place in found.ranking]
    column = choice(st.selectbox, "Column", "spread_column", ranked[0], options=ranked, width=320)
    chart(figures.distributions(result, found.features.index(column)), "The column's values in each cluster.")
    st.caption(
        "Taller bars are commoner values. Each cluster is drawn to its own height; blanks are left out."
    )


def show_make_up() -> None:
    if not (columns := category_columns(result)):
        st.info("This table has no categories, such as a region, besides the columns that were clustered on.")
        return
    column = choice(st.selectbox, "Category", "make_up_column", columns[0], options=columns, width=320)
    mix = make_up(result, column)
    chart(figures.make_up_bars(result, mix), "Each cluster's make-up by the category.")
    st.caption(
        f"This category was not clustered on. Its link with the clusters is {mix.effect:.2f} (Cramér's V), "
        "where 0 is the same mix in every cluster and 1 is a perfect match."
    )


def show_outliers() -> None:
    odd = outliers(result)
    if not (count := len(odd.rows)):
        st.success(f"No {thing} is unusually far from the rest of its cluster.")
    else:
        rows = odd.rows[:MOST_OUTLIERS_LISTED]
        listed = result.dataset.table.frame.iloc[prepared.rows[rows], :200]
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


def show_in_3d() -> None:
    picked = []
    if len(found.features) > 3:
        picked = choice(
            st.multiselect,
            "Axes",
            "axes_3d",
            [],
            max_selections=3,
            placeholder="The view that shows most, or pick three columns",
            options=found.features,
        )
    elif 0 < len(found.features) < 3:
        st.info("With fewer than three columns, the flat picture on the Clusters page hides nothing.")
        return
    columns = picked if len(picked) == 3 else found.features if len(found.features) == 3 else []
    figure, notes = figures.turning_view(result, tuple(map(found.features.index, columns)))
    chart(figure, "The clusters in three dimensions.", "turning")
    show_notes(["Drag to turn it, and scroll to zoom.", *notes])


panels: dict[str, Callable[[], object]] = {
    "Profile": show_profile,
    "Distributions": show_distributions,
    "Categories": show_make_up,
    "Why is a row here?": lambda: row_panel(result),
    "Outliers": show_outliers,
    "3D": show_in_3d,
}
if not found.features:
    panels |= dict.fromkeys(("Profile", "Distributions"), lambda: st.info(NO_COLUMNS))
lazy_tabs("profiles_tab", panels)
show_notes(prepared.notes)
