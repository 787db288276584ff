"""Opening a table from an example, a generator, a drawing, a file or a link."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from core import InputError
from core.errors import AmbiguousFile
from core.examples import EXAMPLES
from core.model.file import FORMAT as MODEL_FORMAT
from core.prepare.options import Preparation
from core.project import carrying
from core.project.file import is_project, project_from_bytes
from core.project.links import Link
from core.project.project import CHOICES, Project
from core.project.sources import File, Kind, Source
from core.settings import Settings
from core.tables.drawing import COLUMNS, Drawing
from core.tables.generators import Blueprint
from core.tables.table import ReadOptions

from .state import Notice, activate, lasting, project, update, visit

_MOST_UNDOS = 30
_UNSCALED = Settings(preparation=Preparation(scaling="none", as_given=True))


def show_source(kind: Kind) -> None:
    if kind in visit().projects:
        activate(visit().projects[kind])
    elif kind == "generate":
        open_generated(Blueprint())
    else:
        visit().shown_source = kind


def open_example(name: str) -> None:
    activate(_with_names(Project(name, EXAMPLES[name].settings)))


def open_generated(plan: Blueprint) -> None:
    new, earlier = Project(plan, _UNSCALED.with_k(plan.groups)), visit().projects.get("generate")
    if earlier and isinstance(earlier.source, Blueprint):
        regrouped = {"k"} if earlier.source.groups != plan.groups else set()
        new = carrying.with_choices(new, earlier, earlier.chosen - regrouped)
    activate(_with_names(new))


def _with_names(new: Project) -> Project:
    earlier = _work_on(new.source)
    return replace(new, names=earlier.names) if earlier else new


def _work_on(source: Source) -> Project | None:
    shelf = visit().shelf
    for open_project in visit().projects.values():
        shelf = shelf.holding(open_project)
    return shelf.find(source)


def drawing() -> Drawing:
    drawn = visit().projects.get("draw")
    return drawn.source if drawn and isinstance(drawn.source, Drawing) else Drawing.of([])


def draw(new: Drawing) -> None:
    visit().earlier_drawings = [*visit().earlier_drawings, drawing()][-_MOST_UNDOS:]
    _open_drawing(new)


def undo_drawing() -> None:
    if visit().earlier_drawings:
        _open_drawing(visit().earlier_drawings.pop())


def _open_drawing(new: Drawing) -> None:
    """A blank sheet is no table, so the one that was open before takes its place."""
    current = visit()
    if current.active != "draw":
        current.before_drawing = current.active
    if len(new.points):
        drawn = Project(new, _UNSCALED.with_preparation(features=COLUMNS))
        if earlier := current.projects.get("draw"):
            drawn = replace(carrying.with_choices(drawn, earlier), names=earlier.names)
        activate(drawn)
    elif current.projects.pop("draw", None) and current.active == "draw":
        activate(current.projects.get(current.before_drawing, current.projects["example"]))


def open_file(file: File) -> None:
    """A table, a project or a model. A table gets the work that is meant for it, and the page says so."""
    current = visit()
    try:
        with st.spinner("Reading the file…"):
            if is_project(file.data):
                activate(project_from_bytes(file.data))
                current.notice = Notice(f"Opened the project {file.name}, with its settings and names.")
                current.missing = current.awaited = None
            elif MODEL_FORMAT.encode() in file.data[:100]:
                current.batch.keep("model_file", file)
                current.next_page = "label"
                return
            elif current.awaited:
                _open_for_link(file, current.awaited)
            else:
                _open_table(file)
            current.missing = None
    except AmbiguousFile as question:
        current.question = file, question.with_traceback(None)


def _open_table(file: File) -> None:
    current = visit()
    earlier = current.projects.get("upload")
    if earlier and earlier.source is file:  # a click cut the run short just after it had opened the file
        return
    is_as_before = replace(file.options, sheet=None) == ReadOptions()
    if is_as_before and (new := _work_on(file)):
        said = "Your earlier settings and names for this table are back." if new.has_work else ""
    else:
        last = current.shelf.last_upload
        new = carrying.read_like(earlier or last, file)
        if last and not (earlier and carrying.is_copy(earlier.table, new.table)):
            like_last = carrying.read_like(last, file) if earlier else new
            if carrying.is_copy(last.table, like_last.table):  # a wrong file, or none, came between
                new, earlier = like_last, last
        new, said = carrying.carry_over(earlier, new) if earlier else (new, "")
    activate(carrying.with_choices(new, project(), current.picked))
    current.notice = Notice(said, offers_fresh_start=True) if said else None


def _open_for_link(file: File, link: Link) -> None:
    """Any other file than the link's own leaves the link waiting."""
    with suppress(InputError):
        reading = file.options if file.options != ReadOptions() else link.reading()
        new = Project(replace(file, options=reading))
        if sheet := link.reading(new.table.sheets).sheet:
            new = Project(replace(file, options=replace(reading, sheet=sheet)))
        if link.is_for(new.table):
            _adopt(new, link.for_table(new.table))
            visit().awaited = None
            return
    new, earlier = Project(file), visit().projects.get("upload")
    if _work_on(file) or (earlier and carrying.is_copy(earlier.table, new.table)):
        _open_table(file)  # the visitor has gone on with a table of their own
        return
    activate(new)
    try:
        link = link.for_table(new.table)
        _adopt(new, replace(link, settings=carrying.portable_settings(link.settings)))
        said = "This is not quite the file that the link was made for, so it has those settings that fit."
    except InputError as error:
        said = f"{error} The file is shown with the usual settings."
    visit().notice = Notice(f"{said} The link's settings still wait for their own file.")


def reread(**options: Any) -> None:
    """The open file, read another way."""
    earlier = project()
    if not isinstance(earlier.source, File):
        return
    file = earlier.source.read_with(**options)
    try:
        with st.spinner("Reading the file…"):
            activate(carrying.read_again(earlier, Project(file)))
    except AmbiguousFile as question:
        visit().question = file, question.with_traceback(None)


def open_sheet(sheet: str) -> None:
    """Another sheet is another table, with a layout of its own."""
    if isinstance(file := project().source, File):
        open_file(replace(file, options=ReadOptions(sheet=sheet)))


def close_file() -> None:
    current = visit()
    if closed := current.projects.pop("upload", None):
        current.shelf = current.shelf.holding(closed)
        activate(current.projects["example"])
    current.shown_source = "upload"


def stop_waiting() -> None:
    current = visit()
    current.awaited = current.missing = None
    if "upload" in current.projects:
        show_source("upload")


def start_afresh() -> None:
    """The open file with none of the work that was kept for it."""
    if isinstance(file := project().source, File):
        fresh = Project(replace(file, options=ReadOptions(sheet=file.options.sheet)))
        update(fresh.suggesting(fresh.settings))


def open_link(link: Link) -> None:
    current = visit()
    if isinstance(link.origin, ReadOptions):
        activate(current.projects["example"])
        current.shown_source, current.awaited = "upload", link
        current.choices.update(lasting(link.shown))  # a lesson needs no file
    else:
        _adopt(Project(link.origin), link)


def _adopt(new: Project, link: Link) -> None:
    link.settings.preparation.require_columns(new.table)
    activate(_with_names(replace(new, settings=link.settings, chosen=CHOICES)))
    visit().choices.update(link.shown)
    visit().presenting = visit().choices.pop("presenting", False)
    if link.is_partial:
        visit().notice = Notice(
            "The link leaves out the settings that would show values from the file, such as a row filter. "
            "A project file holds them all."
        )
