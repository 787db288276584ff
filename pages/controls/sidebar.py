"""The sidebar: data, distance and k in sight, and the rest folded away."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.analysis.checks import Check, check_data
from core.glossary import tip
from core.methods.registry import METHODS
from core.metrics import METRICS
from core.metrics.metric import MOST_P
from core.metrics.prepared import is_offered
from core.prepare.options import COMPARISONS
from core.prepare.values.scaling import SCALINGS
from core.project.project import is_cut
from core.project.saved import SavedFit
from core.project.sources import File
from core.result import Result
from core.settings import MOST_CLUSTERS, Settings
from core.words import plural

from ..panels.text import heading, plain
from ..server import state
from .answer import find_answer
from .keeping import keeping_note
from .matrix import columns_toggle, distance_source
from .notices import ask_for_file, notices
from .rows import MOST_COLUMNS_OFFERED, ask_what_a_row_is
from .source import source_controls
from .widgets import action, setting, worded

_FIRST_METRICS = 4
_MORE = "more"
_MOST_COLUMNS_LISTED = 60


def sidebar(
    method: str | None = None,
    own_controls: Callable[[], None] | None = None,
    ask_k: bool = True,
    ask_rows: bool = True,
) -> None:
    """Every page that works on the visitor's data starts with this, or with `method_result`."""
    with st.sidebar:
        source_controls()
        is_asking = ask_rows and not state.visit().needs_file and state.project().open_question
        if not state.visit().needs_file and not is_asking:
            _run_controls(method, own_controls, ask_k)
        keeping_note()
    notices()
    if state.visit().needs_file:
        ask_for_file()
    if is_asking:
        ask_what_a_row_is()
    find_answer(method)


def _run_controls(method: str | None, own_controls: Callable[[], None] | None, ask_k: bool) -> None:
    if state.table().is_matrix or state.settings().cluster_columns:
        distance_source(method)
    else:
        _metric_picker(method)
    if ask_k:
        label, limits = "Number of clusters (k)", {"min_value": 1, "max_value": MOST_CLUSTERS}
        setting(
            st.number_input, label, "k", shown_k(method), Settings.with_k, method, help=tip("k"), **limits
        )
    _curve_picker(method)
    if own_controls:
        own_controls()
    if not state.table().is_matrix:
        with st.expander("Columns and scaling"):
            _columns_and_scaling(method)
            columns_toggle(method)


def shown_k(method: str | None = None) -> int:
    """Where a tree is cut at a height, the number of clusters that this gives."""
    now = state.settings(method)
    if is_cut(now):
        with suppress(InputError):  # the page itself says what is wrong
            return state.result(now).k
    return now.k


def current_result() -> Result:
    """For pages that report on the current result, whichever method made it."""
    sidebar(ask_k=state.settings().chosen_method.takes_k)
    result = _result_with_note(None)
    if isinstance(result.fit, SavedFit):
        st.info(plain(" ".join(result.fit.notes)), icon=":material/history:")
    return result


def method_result(method: str, own_controls: Callable[[], None] | None = None, ask_k: bool = True) -> Result:
    """For a method's own page. Merely opening the page leaves the current result as it is."""
    now, shown = state.settings(), state.settings(method)
    if shown.objection and not shown.chosen_metric.has_coordinates:
        sidebar()
        _step_aside(shown)
    sidebar(method, own_controls, ask_k)
    place = st.empty()  # holds the button's place, so that a playing chart is not drawn anew
    result = _result_with_note(shown)
    if now.method != method:
        _offer(place, shown, now.chosen_method.label)
    elif state.project().saved and isinstance(state.result().fit, SavedFit):
        _offer(place, shown, "the clusters saved in the project")
        st.info(
            "This version of Flockview finds other clusters than the project holds. This page shows the new "
            "ones; the Results pages and downloads keep the saved ones.",
            icon=":material/history:",
        )
    return result


def _offer(place: DeltaGenerator, shown: Settings, current: str) -> None:
    def use() -> None:
        if shown.method == state.settings().method:
            state.update(replace(state.project(), saved=None))
        state.apply(shown, ["method"])

    with place.container(key="preview-holder"):
        note = f"This is a preview: the Results pages and downloads still show {current}."
        action("Use this result", use, key="preview", help=note, type="primary")


def _result_with_note(of: Settings | None) -> Result:
    result = state.result(of)
    if result.sample:
        st.info(result.sample_note, icon=":material/casino:")
    return result


def _step_aside(shown: Settings) -> None:
    given = "When columns are clustered, there are" if shown.cluster_columns else "A matrix gives"
    heading(
        f"{shown.chosen_method.label} needs coordinates",
        lead=f"{given} only distances, with no coordinates to average. These methods need nothing more:",
    )
    for name, method in METHODS.items():
        if not replace(shown, method=name).objection:
            page = name if Path(__file__).parents[1].joinpath(f"{name}.py").exists() else "compare"
            st.page_link(f"pages/{page}.py", label=method.label, icon=":material/arrow_forward:")
    st.page_link(
        "pages/clusters.py", label=f"See the clusters found by: {state.settings().chosen_method.label}"
    )
    st.stop()


def data_check() -> Check | None:
    """None for a distance matrix, which has no columns to check."""
    data = state.dataset()
    if not data.space.metric.has_coordinates:
        return None
    return data.remember("check", lambda: check_data(data.prepared, data.space))


def seed_control(method: str) -> None:
    def change(now: Settings, seed: int) -> Settings:
        return replace(now, seed=seed)

    setting(
        st.number_input, "Seed", "seed", state.settings().seed, change, method, min_value=0, help=tip("seed")
    )


def _metric_picker(method: str | None) -> None:
    now = state.settings(method)
    objections = {
        name: METHODS[now.method].objection(metric, now.method_options)
        for name, metric in METRICS.items()
        if metric.in_menus or name == now.metric
    }
    offered = [name for name, reason in objections.items() if reason is None or name == now.metric]
    first, more = offered[:_FIRST_METRICS], offered[_FIRST_METRICS:]

    def change(settings: Settings, name: str) -> Settings:
        return replace(settings, metric=more[0] if name == _MORE else name)

    labels = {name: METRICS[name].label for name in first} | ({_MORE: "More…"} if more else {})
    shown = now.metric if now.metric in first else _MORE
    setting(st.radio, "Distance", "metric", shown, change, method, help=tip("distance"), **worded(labels))
    if shown == _MORE:
        with suppress(InputError):  # the page itself says what is wrong
            prepared = state.pipeline().prepared(now)
            more = [name for name in more if name == now.metric or is_offered(METRICS[name], prepared)]
        labels = {name: METRICS[name].label for name in more}
        setting(
            st.selectbox,
            "More distances",
            "more_metrics",
            now.metric,
            change,
            method,
            label_visibility="collapsed",
            **worded(labels),
        )
    if now.metric == "minkowski":
        limits = {"min_value": 1.0, "max_value": MOST_P, "step": 0.5, "format": "%g"}
        setting(
            st.number_input, "Exponent p", "p", float(now.p), lambda s, p: replace(s, p=p), method, **limits
        )
    refused = [reason for name, reason in objections.items() if reason and METRICS[name].centre]
    st.caption(tip(now.metric))
    if refused:
        st.caption("Some distances are not offered.", help=refused[0])


def _curve_picker(method: str | None) -> None:
    try:
        course = state.pipeline().prepared(state.settings(method)).course
    except InputError:  # the page itself says what is wrong
        return
    if course:
        setting(
            st.segmented_control,
            "Compare the curves",
            "compare",
            "shape" if course.by_shape else "level",
            lambda now, how: now.with_preparation(compare=how),
            method,
            required=True,
            help="By shape, a small curve and a large one that rise and fall together are alike.",
            **worded({how: COMPARISONS[how] for how in ("shape", "level")}),
        )


def _column_picker(method: str | None) -> None:
    table, now = state.project().shaped_table, state.settings(method)
    chosen = now.preparation.features_of(table, now.chosen_metric.takes_categories)

    def change(now: Settings, features: list[str]) -> Settings:
        kept = now.without_given_starts() if now.option("start") == "placed" else now
        return replace(kept, preparation=kept.preparation.choosing(table, features))

    if len(chosen) > _MOST_COLUMNS_LISTED:
        st.page_link("pages/data.py", label=f"{plural(len(chosen), 'column')}: choose on the Data page")
    else:
        categories = (name for name, guess in table.guesses.items() if guess.role == "category")
        usable = {*table.frame.select_dtypes("number").columns, *categories}
        others = [column for column in table.guesses if column in usable][:MOST_COLUMNS_OFFERED]
        offered = list(dict.fromkeys([*others, *chosen]))
        label = "Columns to cluster on"
        setting(
            st.multiselect, label, "features", chosen, change, method, options=offered, help=tip("feature")
        )
    if now.preparation.features is not None and isinstance(state.project().source, File):
        automatic = now.without_given_starts().with_preparation(features=None)
        action("Choose them for me", state.apply, automatic, type="tertiary", icon=":material/auto_fix_high:")


def _columns_and_scaling(method: str | None) -> None:
    preparation = state.settings(method).preparation

    def change_scaling(now: Settings, scaling: str) -> Settings:
        return now.with_preparation(scaling=scaling)

    _column_picker(method)
    labels = dict(SCALINGS)
    with suppress(InputError):  # the page itself says what is wrong
        labels[preparation.scaling] = state.pipeline().prepared(state.settings(method)).scaling_label
    setting(
        st.selectbox,
        "Scaling",
        "scaling",
        preparation.scaling,
        change_scaling,
        method,
        help=tip("scaling"),
        **worded(labels),
    )
