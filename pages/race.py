"""Two k-means runs on one player, which differ in one thing."""

from typing import Any

import pandas as pd
import streamlit as st

from core.figures.animations.race import race_animation
from core.findings.race import DIFFERENCES, Race, race
from core.methods.kmeans.starts import STARTS
from core.metrics import METRICS
from core.metrics.prepared import is_offered
from core.prepare.values.scaling import SCALINGS
from core.settings import Settings
from pages.controls.kmeans import kmeans_controls
from pages.controls.sidebar import method_result
from pages.controls.view import axes_picker
from pages.controls.widgets import action, choice, worded
from pages.panels.charts import play
from pages.panels.progress import progress_bar
from pages.panels.text import show_notes
from pages.server import state

MOST_LISTED = 500
SEEDS = range(20)


def rival(difference: str) -> Any:
    """What run B has in place of run A's setting. Only values that differ from A's are offered."""

    def pick(label: str, name: str, choices: dict[Any, str], default: Any = None, width: int = 250) -> Any:
        first = default if default in choices else next(iter(choices))
        return choice(st.selectbox, label, f"race_{name}", first, width=width, **worded(choices))

    if difference == "metric":
        columns = len(result.prepared.features)
        metrics = {
            name: metric.label
            for name, metric in METRICS.items()
            if metric.centre and metric.in_menus and metric.least_features <= columns and name != now.metric
            if is_offered(metric, result.prepared)
        }
        return pick("Run B uses", "metric", metrics)
    if difference == "k":
        counts = sorted({*range(1, 13), now.k - 1, now.k + 1} - {0, now.k})
        return pick("Run B uses", "k", {k: f"k = {k}" for k in counts}, now.k + 1)
    if difference == "scaling":
        own = ("auto", result.prepared.scaling)
        return pick("Run B uses", "scaling", {n: w for n, w in SCALINGS.items() if n not in own}, "none")
    start = pick("Run B uses", "start", STARTS, "random", 210)
    seeds = {seed: str(seed) for seed in SEEDS if (start, seed) != (now.option("start"), now.seed)}
    return start, pick("Seed", "seed", seeds, width=80)


def line_up() -> object:
    picks = {name: value for name, value in state.visit().choices.items() if name.startswith("race_")}
    return state.settings(), picks


def keep(settings: Settings) -> None:
    state.apply(settings, ["method"])
    state.choose("kept_race", line_up())


def disputed_rows(run: Race) -> pd.DataFrame:
    rows = [own[:MOST_LISTED] for own in run.disputed]
    clusters = {
        f"Cluster in {side}": one.labels[own] + 1 for side, one, own in zip("AB", run.runs, rows, strict=True)
    }
    return pd.DataFrame({"Row": run.runs[0].prepared.row_names(rows[0]), **clusters})


result = method_result("kmeans", kmeans_controls)
now = state.settings("kmeans")

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Race two runs", anchor=False, width="content")
    st.caption("Run A has your settings. Run B changes one thing. Do they end in the same clusters?")
with st.container(horizontal=True, vertical_alignment="bottom"):
    difference = choice(
        st.segmented_control, "They differ in", "race_on", "metric", required=True, **worded(DIFFERENCES)
    )
    other = rival(difference)
    axes = axes_picker(result.dataset)

with progress_bar() as progress:
    run = race(state.pipeline(), now, difference, other, progress)
    animation = race_animation(run, axes, progress)
play(animation)

# Run B is now the old run A, so a second click would undo the first.
if state.choice("kept_race", None) == line_up():
    st.button("Kept: run A now has those settings", disabled=True, icon=":material/check:")
else:
    action("Keep run B's settings", keep, run.runs[1].settings)
show_notes([*animation.notes, "Clusters are numbered so that the two sides match.", *result.prepared.notes])

if len(run.disputed[0]):
    listing = st.expander("The rows that they disagree on", key="race_rows", on_change="rerun")
    if listing.open:
        listing.dataframe(disputed_rows(run), hide_index=True)
        if len(run.disputed[0]) > MOST_LISTED:
            listing.caption(f"The first {MOST_LISTED} of {len(run.disputed[0]):,}.")
