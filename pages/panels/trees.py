"""What the pages of the tree methods share: the cut, and a tree drawn to a chosen depth."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import streamlit as st

from core.figures.dendrogram import USUAL_BRANCHES
from core.figures.theme import Figure
from core.glossary import tip
from core.methods.trees.tree import TreeCut
from core.result import Result
from core.settings import MOST_CLUSTERS, OPTIONS, Settings

from ..controls.widgets import choice, setting
from ..server import state
from .charts import chart
from .downloads import download_table
from .text import show_notes

_DEPTHS = (20, USUAL_BRANCHES, 150, 500)
_MOST_LINES_SHOWN = 2_000


@dataclass(frozen=True)
class Cut:
    """A method's option that cuts its tree in place of k: typed in the sidebar, or slid above the picture."""

    method: str
    option: str
    term: str

    @property
    def value(self) -> float | None:
        return state.settings().option(self.option)

    def field(self, label: str) -> None:
        low, high = OPTIONS[self.option].bounds or (0, 1)
        setting(
            partial(st.number_input, min_value=float(low), max_value=float(high), format="%g"),
            label,
            f"{self.option}_typed",
            None if self.value is None else float(self.value),
            self._change,
            self.method,
            clearable=True,
            placeholder="k decides",
            help=tip(self.term),
        )

    def slider(self, now: float, loose: float, tight: float) -> None:
        """One cluster is left at `loose`, and the most that a result can hold at `tight`."""
        if not abs(loose - tight) > 1e-9 * max(loose, tight):
            return
        digits = 2 - math.floor(math.log10(abs(loose - tight) / 2))
        step, towards_fewer = 10.0**-digits, math.ceil if loose > tight else math.floor
        low, high = sorted(
            float(round(towards_fewer(round(end / step, 9)) * step, digits)) for end in (loose, tight)
        )
        setting(
            partial(st.slider, min_value=low, max_value=high, step=step),
            OPTIONS[self.option].label,
            self.option,
            min(max(float(now), low), high),
            self._change,
            self.method,
            format=f"%.{max(digits, 0)}f" if abs(digits) < 9 else "%.3e",
            help=tip(self.term),
        )

    def height_slider(self, result: Result[TreeCut]) -> None:
        tree, height = result.fit.tree, result.fit.height
        middle = sum(tree.height_range(result.k)) / 2
        self.slider(middle if height is None else height, tree.height_range(1)[0], lowest_cut(result))

    def _change(self, now: Settings, value: float | None) -> Settings:
        """k follows the cut, so that the two controls agree."""
        cut = now.with_options(**{self.option: value})
        return cut if value is None else replace(cut, k=state.pipeline().run(cut).k)


def lowest_cut(result: Result[TreeCut]) -> float:
    """The height below which there would be more clusters than a result holds."""
    tree = result.fit.tree
    return tree.height_range(min(MOST_CLUSTERS, tree.row_count))[0]


def cut_notes(result: Result[TreeCut]) -> list[str]:
    """Where the cut is not what it seems."""
    notes = []
    low, high = result.fit.tree.height_range(result.k)
    if math.isclose(low, high) and result.fit.tree.linkage not in ("centroid", "median"):
        notes.append("The cut falls within a tie, so the table's order decides which merge comes first.")
    if result.k > 1 and len(result.labels) >= 30 and result.sizes[0] > 0.95 * len(result.labels):
        notes.append(
            "Nearly everything is in one cluster: this cut only splits off strays. Try a larger k, or "
            "hierarchical clustering with Ward linkage."
        )
    return notes


def tree_panel(
    result: Result[TreeCut], draw: Callable[[Result, int], tuple[Figure, list[str]]], description: str
) -> None:
    rows, depth = len(result.labels), state.choice("branches", USUAL_BRANCHES)
    figure, notes = result.remember((draw.__name__, depth, result.names), lambda: draw(result, depth))
    chart(figure, description)
    show_notes(notes)
    if rows > USUAL_BRANCHES:
        choice(
            st.radio, "Most branches to draw", "branches", USUAL_BRANCHES, options=_DEPTHS, horizontal=True
        )


def long_table(frame: pd.DataFrame, name: str) -> None:
    """Its first lines on the page, and all of it as a download."""
    st.dataframe(frame.head(_MOST_LINES_SHOWN), hide_index=True)
    if len(frame) > _MOST_LINES_SHOWN:
        st.caption(f"The first {_MOST_LINES_SHOWN:,} of {len(frame):,} lines. The download has them all.")
    download_table(f"Download the {name}", f"flockview-{name.replace(' ', '-')}.csv", lambda: frame)
