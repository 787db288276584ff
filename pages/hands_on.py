"""Place starting centres by hand, or draw a table of points."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from core import InputError
from core.figures import theme
from core.figures.animations.kmeans import kmeans_animation
from core.figures.boards import drawing_board, placing_board
from core.findings.placing import MOST_PLACED, placed_centres, score, with_centres
from core.glossary import tip
from core.tables.drawing import COLUMNS, MOST_POINTS, Drawing
from pages.controls.sidebar import show_notes, sidebar
from pages.controls.widgets import choice, worded
from pages.panels.board import board, spot_editor
from pages.panels.charts import play
from pages.panels.downloads import download_table
from pages.panels.progress import progress_bar
from pages.panels.text import plain
from pages.server import opening, state

MODES = {"place": "Place the centres", "draw": "Draw your own data"}
TOOLS = {"spray": "Spray", "point": "One point a click"}
SPLIT = [5, 2]


def place(centres: ArrayLike) -> None:
    state.apply(with_centres(state.settings(), state.dataset(), centres))


def draw(points: ArrayLike) -> None:
    opening.draw(Drawing.of(points))


def cluster_the_drawing() -> None:
    opening.show_source("draw")
    state.choose("hands_mode", "place")


def offer_two_columns() -> None:
    """The board needs a flat picture that hides nothing. The visitor decides which columns go."""
    table, now = state.table(), state.settings()
    numeric = [] if table.is_matrix else list(table.frame.select_dtypes("number").columns)
    if len(numeric) < 2:
        st.info("Placing centres needs two columns of numbers. Pick an example, or draw your own data.")
        return
    st.info("Centres are placed on a flat picture, so this page clusters on exactly two columns. Which two?")
    used = now.preparation.features_of(table)
    numeric.sort(key=lambda name: name not in used)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        across = choice(st.selectbox, "Across", "hands_x", numeric[0], options=numeric)
        others = [name for name in numeric if name != across]
        up = choice(st.selectbox, "Up", "hands_y", others[0], options=others)
        narrowed = now.without_given_starts().with_preparation(features=(across, up))
        st.button(
            "Use these two",
            type="primary",
            on_click=state.apply,
            args=(replace(narrowed, cluster_columns=False),),
        )


def placing() -> None:
    data = state.dataset()
    if not data.space.metric.has_coordinates or len(data.prepared.features) != 2:
        offer_two_columns()
        return
    centres = placed_centres(state.settings())
    watching = bool(len(centres)) and state.choice("hands_watching", None) == centres.tolist()
    with progress_bar() as progress:
        found = score(state.workspace().pipeline, state.settings(), progress) if len(centres) else None
        animation = kmeans_animation(found.own, None, progress, 450) if found and watching else None
    if found and animation:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Move the centres",
                icon=":material/arrow_back:",
                on_click=state.choose,
                args=("hands_watching", None),
            )
            own, best = (theme.number(run.fit.loss) for run in (found.own, found.best))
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
        board("centres", placing_board(data, centres), description, centres, "centre", MOST_PLACED, place)
        spot_editor("Or type the centres", centres, data.prepared.features, place)
        show_notes([*data.view().notes, *data.prepared.notes])
    with side:
        with st.container(horizontal=True, gap="xsmall"):
            idle = not len(centres)
            watch = ("hands_watching", centres.tolist())
            st.button("Play", type="primary", disabled=idle, on_click=state.choose, args=watch)
            st.button(
                "Undo",
                disabled=idle,
                on_click=state.attempt,
                args=(lambda: place(centres[:-1]),),
                help="Takes back the last centre.",
            )
            st.button("Clear", disabled=idle, on_click=state.attempt, args=(lambda: place([]),))
        with st.container():
            if found:
                st.metric("Loss that your starts reach", theme.number(found.own.fit.loss), help=tip("loss"))
                st.metric(f"Best found for k = {len(centres)}", theme.number(found.best.fit.loss))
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
                help="The points as a CSV file. A drawing lasts only until this tab is closed or reloaded.",
            )
        st.button("Place centres on it", type="primary", disabled=count < 2, on_click=cluster_the_drawing)
        st.caption(
            f"{count:,} point{'s' * (count != 1)}{', which fills the sheet' * (count == MOST_POINTS)}."
            + f" Every page now uses this drawing, unscaled.{said}" * is_active
        )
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
