"""Opening a table from an example, a generator, a drawing, a file or a link."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from core import InputError
from core.errors import AmbiguousFile
from core.pipeline import Pipeline
from core.prepare.options import Preparation
from core.project.links import Link
from core.settings import Settings
from core.tables.drawing import COLUMNS, Drawing
from core.tables.generators import Blueprint, generate
from core.tables.reading import read_bytes
from core.tables.table import ReadOptions, Table

from .state import Source, Upload, Workspace, activate, apply, lasting, table, visit, workspace

_MOST_UNDOS = 30


def show_source(source: Source) -> None:
    visit().shown_source, visit().awaited = source, None
    if source in visit().workspaces:
        activate(source, visit().workspaces[source])
    elif source == "generate":
        open_generated(Blueprint())


def open_example(name: str) -> None:
    activate("example", Workspace.of_example(name))


def open_generated(plan: Blueprint) -> None:
    earlier = visit().workspaces.get("generate")
    chosen = replace(_carried_over(earlier), preparation=Preparation(scaling="none"))
    if not (earlier and isinstance(earlier.origin, Blueprint) and earlier.origin.groups == plan.groups):
        chosen = chosen.with_k(plan.groups)
    activate("generate", Workspace(plan, Pipeline(generate(plan)), chosen))


def drawing() -> Drawing:
    space = visit().workspaces.get("draw")
    return space.origin if space and isinstance(space.origin, Drawing) else Drawing.of([])


def draw(new: Drawing) -> None:
    visit().earlier_drawings = [*visit().earlier_drawings, drawing()][-_MOST_UNDOS:]
    _open_drawing(new)


def undo_drawing() -> None:
    if visit().earlier_drawings:
        _open_drawing(visit().earlier_drawings.pop())


def _open_drawing(new: Drawing) -> None:
    """A blank sheet is no table, so the example takes its place."""
    if len(new.points):
        chosen = _carried_over(visit().workspaces.get("draw")).with_preparation(
            features=COLUMNS, scaling="none"
        )
        activate("draw", Workspace(new, Pipeline(new.table()), chosen))
    elif visit().workspaces.pop("draw", None) and visit().active == "draw":
        show_source("example")


def open_upload(upload: Upload) -> None:
    link = visit().awaited
    if link and upload.options == ReadOptions():
        upload = replace(upload, options=link.reading())
    loaded = _read(upload)
    if loaded and link and (sheet := link.reading(loaded.sheets).sheet):
        upload = replace(upload, options=replace(upload.options, sheet=sheet))
        loaded = _read(upload)
    if loaded is None:
        return
    activate("upload", Workspace(upload, Pipeline(loaded), _carried_over(visit().workspaces.get("upload"))))
    try:
        if link:
            _adopt(link.for_columns(loaded.frame.columns))
    except InputError as error:
        visit().problem = f"{error} The file is shown with the usual settings."


def reread(upload: Upload) -> None:
    """The same file, read another way. Choices about columns stay if those columns do."""
    earlier = workspace()
    open_upload(upload)
    before = earlier.pipeline.table
    if (before.frame.shape, before.is_matrix) == (table().frame.shape, table().is_matrix):
        with suppress(InputError):
            earlier.settings.preparation.require_columns(table())
            apply(earlier.settings)


def open_link(link: Link) -> None:
    if isinstance(link.origin, ReadOptions):
        visit().shown_source, visit().awaited = "upload", link
        visit().choices.update(lasting(link.shown))  # a lesson needs no file
        return
    open_example(link.origin) if isinstance(link.origin, str) else open_generated(link.origin)
    _adopt(link)


def _adopt(link: Link) -> None:
    link.settings.preparation.require_columns(table())
    apply(link.settings)
    visit().choices.update(link.shown)
    visit().presenting = visit().choices.pop("presenting", False)


def _read(upload: Upload) -> Table | None:
    try:
        with st.spinner("Reading the file…"):
            return read_bytes(upload.data, upload.name, upload.options)
    except AmbiguousFile as question:
        visit().question = upload, question.with_traceback(None)
        return None


def _carried_over(earlier: Workspace | None) -> Settings:
    """A new table keeps the choices that do not refer to the old one's rows and columns."""
    if earlier is None:
        return Settings()
    if not earlier.settings.chosen_metric.has_coordinates:  # its method and metric were forced on it
        return Settings(k=earlier.settings.k)
    return replace(earlier.settings.without_given_starts().without_cuts(), preparation=Preparation())
