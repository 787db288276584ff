"""Place starting centres by hand, or draw a table of points."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from core import InputError
from core.arrays import Floats
from core.figures.animations.kmeans import kmeans_animation
from core.figures.boards import drawing_board, placing_board
from core.findings.placing import MOST_PLACED, placed_centres, score, with_centres
from core.glossary import tip
from core.metrics import globe
from core.result import Dataset
from core.settings import Settings
from core.tables.drawing import COLUMNS, MOST_POINTS, Drawing, as_spots
from core.words import number, plural, sentences
from pages.controls.sidebar import sidebar
from pages.controls.widgets import action, choice, worded
from pages.panels.board import board, spot_editor
from pages.panels.charts import play
from pages.panels.downloads import download_table
from pages.panels.progress import progress_bar
from pages.panels.text import plain, show_notes
from pages.server import opening, state

MODES = {"place": "Place the centres", "draw": "Draw your own data"}
TOOLS = {"spray": "Spray", "point": "One point a click"}
Save = Callable[[ArrayLike], None]

SPLIT = [5, 2]
MOST_UNDOS = 30


def practice_columns() -> list[str] | None:
    """The board needs a flat picture that hides nothing, so a wider table lends it two columns."""
    table, now = state.project().shaped_table, state.settings("kmeans")
    if now.chosen_metric.has_coordinates and len(state.pipeline().prepared(now).features) == 2:
        return None
    numeric = [] if table.is_matrix else list(table.frame.select_dtypes("number").columns)
    if len(numeric) < 2:
        st.info("Placing centres needs two columns of numbers. Pick an example, or draw your own data.")
        st.stop()
    used = now.preparation.features_of(table)
    numeric.sort(key=lambda name: name not in used)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        across = choice(st.selectbox, "Across", "hands_x", numeric[0], options=numeric)
        others = [name for name in numeric if name != across]
        up = choice(st.selectbox, "Up", "hands_y", others[0], options=others)
        st.caption("This page uses only these two columns. The other pages keep all of yours.")
    return [across, up]


@dataclass(frozen=True)
class Centres:
    """They go into the project, unless they stand on columns that are only lent to this page."""

    lent: list[str] | None

    @property
    def settings(self) -> Settings:
        now = state.settings("kmeans")
        if not self.lent:
            return now
        narrow = replace(now.without_given_starts(), cluster_columns=False).with_preparation(
            features=self.lent
        )
        return with_centres(narrow, state.pipeline().dataset(narrow), state.choice(self._key("centres"), []))

    @property
    def earlier(self) -> list[ArrayLike]:
        return state.choice(self._key("undo"), [])

    def place(self, centres: ArrayLike) -> None:
        before = placed_centres(self.settings).tolist()
        self._set(centres)
        state.choose(self._key("undo"), [*self.earlier, before][-MOST_UNDOS:])

    def undo(self) -> None:
        if earlier := self.earlier:
            self._set(earlier[-1])
            state.choose(self._key("undo"), earlier[:-1])

    def _set(self, centres: ArrayLike) -> None:
        now = self.settings
        placed = with_centres(now, state.pipeline().dataset(now), centres)
        if self.lent:
            state.choose(self._key("centres"), placed_centres(placed).tolist())
            return
        if not len(placed_centres(now)):
            state.choose("hands_k", now.k)
        state.apply(placed if len(placed_centres(placed)) else placed.with_k(state.choice("hands_k", now.k)))

    def _key(self, name: str) -> str:
        return f"hands_{name} {self.lent or state.settings('kmeans').preparation.features}"


def draw(points: ArrayLike) -> None:
    opening.draw(Drawing.of(points))


def cluster_the_drawing() -> None:
    opening.show_source("draw")
    state.choose("hands_mode", "place")


def spots_on_board(data: Dataset, centres: Floats, place: Save) -> tuple[Floats, Save]:
    """Where the centres are drawn, and how to place them from there. A map turns the two columns round."""
    if not data.space.metric.is_on_globe:
        return centres, place
    spots = data.view().place_centres(data.space.embed(centres)).round(6)
    return spots, lambda moved: place(globe.from_map(as_spots(moved, "centre")))


def placing() -> None:
    own_centres = Centres(practice_columns())
    settings, place = own_centres.settings, own_centres.place
    data, centres = state.pipeline().dataset(settings), placed_centres(settings)
    watching = bool(len(centres)) and state.choice("hands_watching", None) == centres.tolist()
    with progress_bar() as progress:
        found = score(state.pipeline(), settings, progress) if len(centres) else None
        animation = kmeans_animation(found.own, None, progress, 450) if found and watching else None
    if found and animation:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Move the centres",
                icon=":material/arrow_back:",
                on_click=state.choose,
                args=("hands_watching", None),
            )
            own, best = (number(run.fit.loss) for run in (found.own, found.best))
            st.markdown(f"Your starts reach a loss of **{own}**. The best found is **{best}**.")
        play(animation)
        show_notes([*animation.notes, *data.prepared.notes])
        return
    picture, side = st.columns(SPLIT, gap="medium")
    with picture:
        st.markdown(
            "**Click** the plot to place a centre, one for each cluster. **Drag** a centre to move it."
        )
        description = f"The rows, coloured by the nearest of {len(centres)} starting centres placed by hand."
        spots, save = spots_on_board(data, centres, place)
        board("centres", placing_board(data, spots), description, spots, "centre", MOST_PLACED, save)
        spot_editor("Or type the centres", centres, data.prepared.features, place)
        show_notes([*data.view().notes, *data.prepared.notes])
    with side:
        with st.container(horizontal=True, gap="xsmall"):
            idle = not len(centres)
            watch = ("hands_watching", centres.tolist())
            st.button("Play", type="primary", disabled=idle, on_click=state.choose, args=watch)
            action(
                "Undo", own_centres.undo, disabled=not own_centres.earlier, help="Takes back the last move."
            )
            action("Clear", place, [], disabled=idle)
        with st.container():
            if found:
                st.metric("Loss that your starts reach", number(found.own.fit.loss), help=tip("loss"))
                st.metric(f"Best found for k = {len(centres)}", number(found.best.fit.loss))
                (st.success if found.is_best else st.info)(plain(found.sentence))
                st.caption(
                    "The shading shows which centre is nearest. Change the distance and watch it bend."
                )


def drawing() -> None:
    drawn, is_active = opening.drawing(), state.visit().active == "draw"
    labels, said = np.full(len(drawn.points), -1), ""
    # The columns come first: a progress bar above them would unmount the board in the middle of a stroke.
    picture, side = st.columns(SPLIT, gap="medium")
    if is_active:
        with suppress(InputError):  # too few points so far
            result = state.result()
            if not result.settings.cluster_columns:
                labels[result.prepared.rows] = result.labels
                said = f" The colours are its clusters ({result.settings.chosen_method.label})."
    with side:
        tool = choice(st.radio, "Pen", "hands_tool", "spray", label_visibility="collapsed", **worded(TOOLS))
        count = len(drawn.points)
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Undo", disabled=not state.visit().earlier_drawings, on_click=opening.undo_drawing)
            st.button("Clear", disabled=not count, on_click=draw, args=([],))
            download_table(
                "Save",
                drawn.name,
                lambda: drawn.frame,
                disabled=not count,
                help="The points as a CSV file.",
            )
        st.button("Place centres on it", type="primary", disabled=count < 2, on_click=cluster_the_drawing)
        full = ", which fills the sheet" if count == MOST_POINTS else ""
        in_use = f"Every page now uses this drawing, unscaled.{said}" if is_active else None
        st.caption(sentences(f"{plural(count, 'point')}{full}.", in_use))
    with picture:
        st.markdown("**Press and hold** on the sheet to spray points. Draw a few clumps, or try a ring.")
        figure = drawing_board(drawn.points, labels)
        board("points", figure, f"A sheet with {count} points.", drawn.points, tool, MOST_POINTS, draw)
        spot_editor("Or type the points", drawn.points, list(COLUMNS), draw)


is_drawing = state.choice("hands_mode", "place") == "draw"
sidebar(None if is_drawing else "kmeans", ask_k=is_drawing)

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Hands on", anchor=False, width="content")
    choice(
        st.segmented_control,
        "What to do",
        "hands_mode",
        "place",
        required=True,
        label_visibility="collapsed",
        **worded(MODES),
    )

drawing() if is_drawing else placing()
