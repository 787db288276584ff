"""The table in which each column's role, weight and logarithm are set."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core import InputError
from core.prepare.columns.answers import natural_order
from core.prepare.columns.selection import scales_of
from core.prepare.columns.survey import survey
from core.prepare.options import BLANKS, WEIGHT_RANGE, Preparation
from core.prepare.recipe import Feature, level_names
from core.prepare.steps import ROLE_REASONS, Step, StepKind
from core.settings import Settings
from core.tables.roles import MOST_LEVELS, ROLES
from core.tables.table import Table

from ..server import state
from .rows import MOST_COLUMNS_OFFERED, prepare_with
from .widgets import action, choice, setting, worded

_ROLE_OF = {label: role for role, label in ROLES.items()}
_KINDS = {"number": "Number", "date": "Date", "level": "Category", "flag": "Yes or no", "rank": "Ordered"}
_KIND_OF = {label: kind for kind, label in _KINDS.items()}


def column_editor() -> None:
    table, preparation = state.project().shaped_table, state.settings().preparation
    metric, roles = state.settings().chosen_metric, preparation.roles_of(table)
    weights = {} if metric.ignores_weights else dict(preparation.weights)
    features, steps = _as_prepared()
    by_step = {name: ROLE_REASONS[s.kind] for s in steps if s.kind in ROLE_REASONS for name in s.columns}
    reasons = [
        guess.reason if guess.role == roles[name] else by_step.get(name, "Chosen in the settings.")
        for name, guess in table.guesses.items()
    ]
    # Rows have one name. Choosing "Row name" for a later column makes that one take over.
    roles |= dict.fromkeys([name for name in roles if roles[name] == "name"][1:], "identifier")
    logged = {*preparation.logs, *(name for name in features if features[name].log != "none")}
    frame = pd.DataFrame(
        {
            "Column": list(roles),
            "Role": [ROLES[role] for role in roles.values()],
            "Counts as": [_KINDS[features[name].kind] if name in features else None for name in roles],
            "Weight": [weights.get(name, 1) if roles[name] == "feature" else None for name in roles],
            "Logarithm": [name in logged and roles[name] == "feature" for name in roles],
            "Blanks": len(table.frame) - table.frame.count().to_numpy(),
            "Why this role": reasons,
        }
    ).astype({"Weight": float})
    # A new key after every change, so that the editor shows the settings and never its own old edits.
    key = f"columns_{state.choice('column_edits', 0)}_{id(table)}_{hash((preparation, metric))}"

    def save() -> None:
        state.choose("column_edits", state.choice("column_edits", 0) + 1)
        for row, edits in st.session_state[key]["edited_rows"].items():
            state.apply(_edited(state.settings(), frame["Column"].iloc[int(row)], edits))

    advice = "Double-click a role or a weight to change it."
    if metric.ignores_weights:
        advice = (
            f"Double-click a role to change it. Weights cancel out under {metric.label}, so they are off."
        )
    st.caption(f"Only features count towards the distance. {advice}")
    st.data_editor(
        frame,
        key=key,
        on_change=lambda: state.attempt(save),
        hide_index=True,
        placeholder="",
        disabled=["Column", "Blanks", "Why this role", *(["Weight"] if metric.ignores_weights else [])],
        column_config={
            "Role": st.column_config.SelectboxColumn(options=list(_ROLE_OF), required=True),
            "Counts as": st.column_config.SelectboxColumn(
                options=list(_KIND_OF),
                help="A category's values are only the same or different. Ordered answers count by rank.",
            ),
            "Weight": st.column_config.NumberColumn(
                min_value=WEIGHT_RANGE[0],
                max_value=WEIGHT_RANGE[1],
                required=True,
                help="2 makes the column's gaps count double.",
            ),
            "Logarithm": st.column_config.CheckboxColumn(
                help="Compare by ratio: 10 to 100 is as far as 100 to 1,000."
            ),
        },
    )


def blanks_and_groups() -> None:
    preparation = state.settings().preparation
    roles = preparation.roles_of(state.project().shaped_table)
    ordered = [name for name, role in roles.items() if role != "ignored"][:MOST_COLUMNS_OFFERED]

    def field(label: str, name: str, choices: dict[Any, str], tip: str) -> None:
        def change(now: Settings, value: Any) -> Settings:
            if name == "order_by":
                return state.project().ordered_by(value or None, now.method)
            return now.with_preparation(**{name: value or None})

        value = getattr(preparation, name) or ""
        setting(
            st.selectbox,
            label,
            name,
            value,
            change,
            help=tip,
            **worded(choices if value in choices else choices | {value: value}),
        )

    with st.container(horizontal=True):
        field("Blank cells", "blanks", BLANKS, "A row that is mostly blank is never filled in.")
        groups = {"": "None"} | {name: name for name, role in roles.items() if role == "category"}
        field("Known groups", "known_groups", groups, "A category to compare the clusters with.")
        orders = {"": "As in the file"} | {name: name for name in ordered}
        field("Order of the rows", "order_by", orders, "For cutting a series into runs (ordered partition).")


def order_editor() -> None:
    table, preparation = state.project().shaped_table, state.settings().preparation
    worded_columns = [name for name in survey(table).levels if table.guesses[name].role != "ignored"]
    if not (names := list(dict.fromkeys([*dict(preparation.orders), *worded_columns]))):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = choice(
            st.selectbox, "Put answers in order", "ordered_column", names[0], options=names, width=260
        )
        scale = scales_of(table, preparation).get(name, ())
        levels = list(dict.fromkeys([*scale, *_levels(name)]))
        tip = "Pick them in order. An answer that is left out counts as a blank."
        key = f"order_{name}_{hash(scale)}"
        picked = choice(st.multiselect, "From low to high", key, list(scale), options=levels, help=tip)
        # Questions with the same answers are put in order together.
        alike = [other for other, own in survey(table).levels.items() if set(own) <= set(levels)]
        orders = dict(preparation.orders) | dict.fromkeys([name, *alike], tuple(picked))
        is_new = len(picked) > 1 and tuple(picked) != scale
        action("Use this order", _use_orders, orders, disabled=not is_new)


def _use_orders(orders: dict[str, tuple[str, ...]]) -> None:
    before = state.settings().preparation
    categories = tuple(name for name in before.categories if name not in orders)
    added = [name for name in orders if orders[name] != dict(before.orders).get(name)]
    features = before.features and (*before.features, *added)
    prepare_with(replace(before, orders=tuple(orders.items()), categories=categories, features=features))


def _levels(column: str) -> list[str]:
    values = state.project().shaped_table.frame[column].dropna().drop_duplicates()
    if len(values) > MOST_LEVELS:
        raise InputError(
            f"“{column}” has {len(values):,} different values, and can have {MOST_LEVELS} for that."
        )
    return level_names(values.sort_values()).tolist() if values.dtype.kind in "fM" else natural_order(values)


def _as_prepared() -> tuple[dict[str, Feature], tuple[Step, ...]]:
    try:
        prepared = state.pipeline().prepared(state.settings())
    except InputError:  # the page itself says what is wrong
        return {}, ()
    return {feature.column: feature for feature in prepared.recipe.features}, prepared.steps


def _natural_kinds(table: Table, column: str) -> list[str]:
    values, known = table.frame[column], survey(table)
    is_number = values.dtype.kind == "f"
    is_flag = column in (*known.flags, *known.ticks) or (is_number and values.dropna().isin([0, 1]).all())
    holds = {"number": is_number, "date": values.dtype.kind == "M", "flag": is_flag}
    return [kind for kind in holds if holds[kind]]


def _counted_as(kind: str, column: str) -> Preparation:
    """Saying what a column counts as also makes it a feature."""
    table, before = state.project().shaped_table, state.settings().preparation
    categories = [name for name in before.categories if name != column]
    orders = {name: levels for name, levels in before.orders if name != column}
    if kind == "level":
        categories += [column] if _levels(column) else []
    elif kind == "rank":
        orders[column] = survey(table).scales.get(column) or tuple(_levels(column))
    elif kind not in _natural_kinds(table, column):
        raise InputError(f"The values of “{column}” cannot count as “{_KINDS[kind]}”.")
    features = before.features_of(table)
    is_automatic = before.features is None and column in features
    return replace(
        before,
        features=None if is_automatic else (*features, column),
        roles=tuple(pair for pair in before.roles if pair[0] != column),
        categories=tuple(categories),
        orders=tuple(orders.items()),
    )


def _edited(now: Settings, column: str, edits: dict[str, Any]) -> Settings:
    preparation, table = now.preparation, state.project().shaped_table
    if "Role" in edits:
        roles = preparation.roles_of(table) | {column: _ROLE_OF[edits["Role"]]}
        # Rows have one name, so a new naming column takes over.
        replaced = [name for name in roles if name != column and roles[name] == roles[column] == "name"]
        roles |= dict.fromkeys(replaced, "identifier")
        features = [name for name, role in roles.items() if role == "feature"]
        edited = (*dict(preparation.roles), *replaced, column)
        chosen = {name: roles[name] for name in edited if name not in features}
        now = replace(now.without_given_starts(), preparation=preparation.choosing(table, features))
        now = now.with_preparation(roles=chosen)
    if edits.get("Counts as"):
        now = replace(
            now.without_given_starts(), preparation=_counted_as(_KIND_OF[edits["Counts as"]], column)
        )
    if edits.keys() & {"Weight", "Logarithm"} and column not in now.preparation.features_of(table):
        raise InputError(f"“{column}” is not clustered on. Make it a feature first.")
    if edits.get("Weight"):
        weights = dict(preparation.weights) | {column: edits["Weight"]}
        now = now.with_preparation(weights={name: weight for name, weight in weights.items() if weight != 1})
    if "Logarithm" in edits:
        logged = [name for name, feature in _as_prepared()[0].items() if feature.log != "none"]
        if not edits["Logarithm"] and column in logged and preparation.allows(StepKind.LOGS):
            # The others become the user's own, or this one would be taken again.
            now = replace(now, preparation=now.preparation.undoing(StepKind.LOGS)).with_preparation(
                logs=logged
            )
        others = [name for name in now.preparation.logs if name != column]
        now = now.with_preparation(logs=[*others, column] if edits["Logarithm"] else others)
    return now
