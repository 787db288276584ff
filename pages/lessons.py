"""Short guided stories: a live picture, a few sentences and one thing to try."""

from dataclasses import replace

import streamlit as st

from core.figures.animations.animation import Animation
from core.lessons import LESSONS
from core.lessons.scenes import Scene
from pages.controls.notices import notices
from pages.controls.widgets import bound, worded
from pages.panels.charts import play, stage
from pages.panels.text import show_notes
from pages.server import opening, state

NAMES = list(LESSONS)
HEIGHT, HEIGHT_UNDER_TABLE = 490, 380


def go_to(lesson: str, step: int = 0) -> None:
    state.choose("lesson", lesson)
    state.choose("lesson_step", step)
    state.choose("lesson_try", 0)


def chosen(name: str, count: int) -> int:
    """A link may hold any number."""
    return value if (value := state.choice(name, 0)) in range(count) else 0


def open_in_app(scene: Scene) -> None:
    opening.open_link(replace(scene.link, shown={**scene.shown, "presenting": state.visit().presenting}))
    st.switch_page(f"pages/{scene.page}.py")


name = asked if (asked := state.choice("lesson", NAMES[0])) in LESSONS else NAMES[0]
lesson, number = LESSONS[name], NAMES.index(name)
at = chosen("lesson_step", len(lesson.steps))
step, is_last = lesson.steps[at], at == len(lesson.steps) - 1
tried = chosen("lesson_try", len(step.choices))

with st.container(
    key="lesson-head", horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
):
    st.title(lesson.title, anchor=False, width="content")
    titles = {key: f"{place + 1}. {one.title}" for place, (key, one) in enumerate(LESSONS.items())}
    bound(
        st.selectbox,
        "Lesson",
        "lesson",
        name,
        go_to,
        label_visibility="collapsed",
        width=400,
        **worded(titles),
    )
with st.container():
    notices()
    if asked != name:
        st.info("The link names no lesson, so the first is shown.")

with st.spinner("Working it out…"):
    slide = step.slide(tried)
words, picture = st.container(key="lesson-body").columns([3, 7], gap="medium")

with words:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Back", disabled=at == 0, on_click=go_to, args=(name, at - 1))
        if not is_last:
            st.button("Next", type="primary", on_click=go_to, args=(name, at + 1))
        elif number + 1 < len(NAMES):
            st.button("Next lesson", on_click=go_to, args=(NAMES[number + 1],))
        st.caption(f"&ensp;Step {at + 1} of {len(lesson.steps)}", width="content")
    st.subheader(step.title, anchor=False)
    with st.container(key="lesson-text"):
        st.markdown(slide.text)
with words, st.container(key="lesson-try"):
    with st.container(border=True):
        bound(
            st.radio,
            f"Try it. {step.to_try}",
            "lesson_try",
            tried,
            lambda new: state.choose("lesson_try", new),
            **worded(dict(enumerate(step.choices))),
        )
    kind = "primary" if is_last else "secondary"
    if slide.scene and st.button("Open this in the app", type=kind, icon=":material/open_in_new:"):  # type: ignore[arg-type]
        open_in_app(slide.scene)

with picture:
    shown, notes = slide.picture, [*slide.notes]
    if slide.table is not None:
        st.table(slide.table, hide_index=True, border="horizontal")
    height = HEIGHT if slide.table is None else HEIGHT_UNDER_TABLE
    if isinstance(shown, Animation) and len(shown.captions) > 1:
        play(shown, height=height)
    else:
        still = shown.figure if isinstance(shown, Animation) else shown
        stage(still, f"{step.title}. {slide.text.replace('*', '')}", height)
    show_notes(notes + shown.notes if isinstance(shown, Animation) else notes)
