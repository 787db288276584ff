"""The table in which each column's role, weight and logarithm are set."""

from typing import Any

import pandas as pd
import streamlit as st

from core.prepare.options import BLANKS, WEIGHT_RANGE
from core.settings import Settings
from core.tables.roles import ROLES

from ..server import state
from .widgets import setting, worded

_ROLE_OF = {label: role for role, label in ROLES.items()}


def column_editor() -> None:
    table, preparation = state.table(), state.settings().preparation
    metric, roles = state.settings().chosen_metric, preparation.roles_of(table)
    weights = {} if metric.ignores_weights else dict(preparation.weights)
    reasons = [
        guess.reason if guess.role == roles[name] else "Chosen in the settings."
        for name, guess in table.guesses.items()
    ]
    frame = pd.DataFrame(
        {
            "Column": list(roles),
            "Role": [ROLES[role] for role in roles.values()],
            "Weight": [float(weights.get(name, 1)) for name in roles],
            "Logarithm": [name in preparation.logs for name in roles],
            "Blanks": len(table.frame) - table.frame.count().to_numpy(),
            "Why this role": reasons,
        }
    )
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
        disabled=["Column", "Blanks", "Why this role", *(["Weight"] if metric.ignores_weights else [])],
        column_config={
            "Role": st.column_config.SelectboxColumn(options=list(_ROLE_OF), required=True),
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
    roles = preparation.roles_of(state.table())
    ordered = set(state.table().frame.select_dtypes(["number", "datetime"]).columns)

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
        orders = {"": "As in the file"} | {name: name for name in roles if name in ordered}
        field("Order of the rows", "order_by", orders, "For cutting a series into runs (ordered partition).")


def _edited(now: Settings, column: str, edits: dict[str, Any]) -> Settings:
    preparation, table = now.preparation, state.table()
    if "Role" in edits:
        roles = preparation.roles_of(table) | {column: _ROLE_OF[edits["Role"]]}
        # Rows have one name, so a new naming column takes over.
        replaced = [name for name in roles if name != column and roles[name] == roles[column] == "name"]
        roles |= dict.fromkeys(replaced, "identifier")
        features = [name for name, role in roles.items() if role == "feature"]
        edited = (*dict(preparation.roles), *replaced, column)
        chosen = {name: roles[name] for name in edited if name not in features}
        now = now.without_given_starts().with_preparation(features=features, roles=chosen)
    if "Weight" in edits:
        weights = dict(preparation.weights) | {column: edits["Weight"]}
        now = now.with_preparation(weights={name: weight for name, weight in weights.items() if weight != 1})
    if "Logarithm" in edits:
        others = [name for name in preparation.logs if name != column]
        now = now.with_preparation(logs=[*others, column] if edits["Logarithm"] else others)
    return now
