"""The only owner of what a visitor has loaded and chosen. Widgets hold nothing that is not here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import streamlit as st

from core import InputError
from core.errors import AmbiguousFile
from core.examples import EXAMPLES
from core.pipeline import Pipeline
from core.project.links import Link
from core.result import Dataset, Result
from core.settings import Settings
from core.tables.drawing import Drawing
from core.tables.generators import Blueprint
from core.tables.reading import read_bytes
from core.tables.table import ReadOptions, Table

from ..panels.progress import progress_bar
from .apology import apology

T = TypeVar("T")
Source = Literal["example", "upload", "generate", "draw"]

FIRST_EXAMPLE = next(iter(EXAMPLES))


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass
class Workspace:
    """A table with its settings. The settings define the current result."""

    origin: str | Blueprint | Upload | Drawing
    """An example's name, a generator's blueprint, a file, or points drawn by hand."""
    pipeline: Pipeline
    settings: Settings
    names: dict[Settings, tuple[str, ...]] = field(default_factory=dict)
    current: Result | None = None
    """Held so that trying other settings, as a sweep does, cannot push it out of the pipeline."""

    @classmethod
    def of_example(cls, name: str) -> "Workspace":
        return cls(name, Pipeline(EXAMPLES[name].table), EXAMPLES[name].settings)


@dataclass
class Batch:
    """The new file and the saved model of "Label a new file". Neither disturbs the table being clustered."""

    files: dict[str, Upload | None] = field(default_factory=dict)
    _read: tuple[Upload, Table] | None = None

    def keep(self, name: str, upload: Upload | None) -> None:
        self.files[name], self._read = upload, None

    def table(self, upload: Upload) -> Table:
        if self._read is None or self._read[0] is not upload:
            self._read = upload, read_bytes(upload.data, upload.name, upload.options)
        return self._read[1]


@dataclass
class Visit:
    """Each source keeps its own workspace, so that a look at an example never costs the user their file."""

    workspaces: dict[Source, Workspace] = field(default_factory=dict)
    active: Source = "example"
    shown_source: Source = "example"
    """It differs from `active` while the uploader waits for a first file."""
    problem: str | None = None
    """Why the last file or change was refused."""
    question: tuple[Upload, AmbiguousFile] | None = None
    """A file that waits for the visitor to say how it is meant."""
    awaited: Link | None = None
    """A link whose settings wait for their file."""
    presenting: bool = False
    page: str = ""
    batch: Batch = field(default_factory=Batch)
    earlier_drawings: list[Drawing] = field(default_factory=list)
    choices: dict[str, Any] = field(default_factory=dict)

    def forget(self) -> None:
        vars(self).update(vars(Visit()))


def has_begun() -> bool:
    return "visit" in st.session_state


def visit() -> Visit:
    if not has_begun():
        st.session_state["visit"] = Visit()
        activate("example", Workspace.of_example(FIRST_EXAMPLE))
    return st.session_state["visit"]


def workspace() -> Workspace:
    return visit().workspaces[visit().active]


def table() -> Table:
    return workspace().pipeline.table


def settings() -> Settings:
    return workspace().settings


def apply(new: Settings) -> None:
    """A deliberate change: the current result becomes that of these settings."""
    workspace().settings = new.for_table(table()).for_distances_alone()


def dataset() -> Dataset:
    return workspace().pipeline.dataset(settings())


def result(of: Settings | None = None) -> Result:
    """The current result, with its names. Asking for that of other settings changes nothing."""
    with progress_bar() as progress:
        found = workspace().pipeline.run(of or settings(), progress)
    if of in (None, settings()):
        workspace().current = found
    return found.named(workspace().names.get(found.settings, ()))


def rename(of: Result, names: tuple[str, ...]) -> None:
    """Names belong to the settings that made the clusters, and come back with them."""
    workspace().names[of.settings] = names


def choice(name: str, default: T) -> T:
    """A matter of display, such as which axes to draw. It survives page switches but not a new table."""
    return visit().choices.get(name, default)


def choose(name: str, value: Any) -> None:
    visit().choices[name] = value


def attempt(change: Callable[[], None]) -> None:
    """Make a change from a widget's callback. If it fails, all stays as it was and the page says why."""
    try:
        visit().problem = visit().question = None
        change()
    except InputError as error:
        visit().problem = f"{error} Your data and settings have not changed."
    except Exception:
        visit().problem = apology()


def activate(source: Source, space: Workspace) -> None:
    current = visit()
    current.workspaces[source] = space
    current.active = current.shown_source = source
    current.awaited = None
    apply(space.settings)
    current.choices = lasting(current.choices)


def lasting(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Those that do not refer to a table."""
    return {
        name: value
        for name, value in choices.items()
        if name.startswith(("lesson", "hands_mode", "hands_tool"))
    }
