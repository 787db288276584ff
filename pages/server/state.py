"""The only owner of what a visitor has loaded and chosen. Widgets hold nothing that is not here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from core import InputError
from core.errors import AmbiguousFile
from core.examples import EXAMPLES
from core.pipeline import Pipeline
from core.project.links import Link
from core.project.project import Project
from core.project.shelf import Shelf
from core.project.sources import File, Kind, kind_of, table_of
from core.result import Dataset, Result
from core.settings import Settings
from core.tables.drawing import Drawing
from core.tables.table import Table

from ..panels.progress import progress_bar
from .apology import apology

T = TypeVar("T")

FIRST_EXAMPLE = next(iter(EXAMPLES))


@dataclass
class Batch:
    """The new file and the saved model of "Label a new file". Neither disturbs the table being clustered."""

    files: dict[str, File] = field(default_factory=dict)
    _read: tuple[File, Table] | None = None

    def keep(self, name: str, file: File | None) -> None:
        self.files.pop(name, None)
        self._read = None
        if file:
            self.files[name] = file

    def table(self, file: File) -> Table:
        if self._read is None or self._read[0] is not file:
            self._read = file, table_of(file)
        return self._read[1]


@dataclass(frozen=True)
class Notice:
    """What came of the last action. The next one clears it, and so does another page."""

    text: str
    is_refusal: bool = False
    offers_fresh_start: bool = False


def _first_projects() -> dict[Kind, Project]:
    return {"example": Project(FIRST_EXAMPLE, EXAMPLES[FIRST_EXAMPLE].settings)}


@dataclass
class Visit:
    """Each kind of source keeps its own project, so that a look at an example never costs the user theirs."""

    projects: dict[Kind, Project] = field(default_factory=_first_projects)
    active: Kind = "example"
    shown_source: Kind = "example"
    """It differs from `active` while the uploader waits for a file."""
    before_drawing: Kind = "example"
    shelf: Shelf = field(default_factory=Shelf)
    picked: frozenset[str] = frozenset()
    """The choices made while the uploader waited. They are meant for the file."""
    awaited: Link | None = None
    """A link whose settings wait for their file."""
    missing: File | None = None
    """A file that the browser could not keep. The work on it waits on the shelf."""
    question: tuple[File, AmbiguousFile] | None = None
    """A file that waits for the visitor to say how it is meant."""
    unfinished: list[Callable[[], None]] = field(default_factory=list)
    """Slow work that was asked for, such as reading a file."""
    notice: Notice | None = None
    presenting: bool = False
    page: str = ""
    next_page: str | None = None
    """Set by a callback, which cannot change the page itself."""
    batch: Batch = field(default_factory=Batch)
    earlier_drawings: list[Drawing] = field(default_factory=list)
    choices: dict[str, Any] = field(default_factory=dict)

    @property
    def needs_file(self) -> bool:
        """No table is shown then, since it would not be the one that the visitor expects."""
        return self.shown_source != self.active and bool(self.awaited or self.missing)

    def forget(self) -> None:
        vars(self).update(vars(Visit(page=self.page)))


def has_begun() -> bool:
    return "visit" in st.session_state


def visit() -> Visit:
    if not has_begun():
        st.session_state["visit"] = Visit()
    return st.session_state["visit"]


def project() -> Project:
    return visit().projects[visit().active]


def pipeline() -> Pipeline:
    return project().pipeline


def table() -> Table:
    """As it was read."""
    return project().table


def settings(method: str | None = None) -> Settings:
    """The project's, or what they would be with another method."""
    return project().settings_for(method) if method else project().settings


def dataset() -> Dataset:
    return pipeline().dataset(settings())


def result(of: Settings | None = None) -> Result:
    """The current result, with its names. Asking for a run of any settings changes nothing."""
    with progress_bar() as progress:
        return project().preview(of, progress) if of else project().result(progress)


def update(changed: Project) -> None:
    """Replace the current project by another of the same source."""
    visit().projects[visit().active] = changed


def apply(new: Settings, also: Iterable[str] = ()) -> None:
    """A deliberate change. `also` names a method, k or metric that was chosen though it stays the same."""
    current, picked = visit(), project().choices_in(new).union(also)
    update(project().choosing(new, also))
    current.notice = None
    if current.shown_source != current.active:
        current.picked |= picked


def rename(of: Result, cluster: int, name: str) -> None:
    update(project().named({cluster: name}, of))


def choice(name: str, default: T) -> T:
    """A matter of display, such as which axes to draw. It survives page switches but not a new table."""
    return visit().choices.get(name, default)


def choose(name: str, value: Any) -> None:
    visit().choices[name] = value


def attempt(change: Callable[..., None], *arguments: Any) -> None:
    """Make a change from a widget's callback. If it fails, all stays as it was and the page says why."""
    try:
        dismiss()
        change(*arguments)
    except InputError as error:
        visit().notice = Notice(f"{error} Your data and settings have not changed.", is_refusal=True)
    except Exception:
        visit().notice = Notice(apology(), is_refusal=True)


def begin(change: Callable[..., None], *arguments: Any) -> None:
    """Like `attempt`, for a slow change. A click meanwhile would end the callback, and lose the change."""
    visit().unfinished.append(partial(change, *arguments))


def finish() -> None:
    """Each run tries, until one gets through."""
    waiting = visit().unfinished
    while waiting:
        attempt(waiting[0])
        del waiting[0]


def dismiss() -> None:
    visit().notice = visit().question = None


def activate(new: Project) -> None:
    """Make it the current project. The one of its kind that it replaces goes on the shelf."""
    current, kind = visit(), kind_of(new.source)
    new = new.suggesting(new.settings)  # reads the table, so that a refusal comes before any change
    if (old := current.projects.get(kind)) and old.source is not new.source:
        current.shelf = current.shelf.holding(old)
    current.projects[kind] = new
    current.active = current.shown_source = kind
    current.picked, current.choices = frozenset(), lasting(current.choices)


def lasting(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Those that do not refer to a table."""
    return {
        name: value
        for name, value in choices.items()
        if name.startswith(("lesson", "hands_mode", "hands_tool"))
    }
