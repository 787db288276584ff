"""Keeps the visit in the visitor's own browser tab, and takes it back after a reload or a lost connection."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from core import InputError
from core.project.grouping import Grouping
from core.project.links import from_query, to_query
from core.project.records import Record, checking, from_record, source_from, source_record, to_record
from core.project.shelf import Shelf
from core.project.sources import File, kind_of

from . import state
from .address import follow_link
from .tab_route import Hatch

HOURS_KEPT = 24
MOST_BYTES_KEPT = 60 * 2**20

_SCRIPT = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("downloads.js", "tab.js")
)
_RECORD = "record"


@dataclass
class Tab:
    first_query: dict[str, str]
    """The address that the visit began with."""
    hatch: Hatch = field(default_factory=Hatch)
    has_answered: bool = False

    @property
    def is_awaited(self) -> bool:
        """An address that asks for a file is most often a reload, so no page shows until the tab answers."""
        return not self.has_answered and "file" in self.first_query and st.context.url is not None


def this_tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab(st.query_params.to_dict())
    return st.session_state["tab"]


def can_keep(file: File) -> bool:
    return len(file.data) <= MOST_BYTES_KEPT


def take_back() -> None:
    """If the tab has handed back an earlier visit, go on with that one."""
    tab = this_tab()
    parts = tab.hatch.incoming
    if tab.has_answered or _RECORD not in parts:
        return
    record, visit = None, state.visit()
    try:
        with checking("The work that this tab kept cannot be brought back."):
            if record := json.loads(parts[_RECORD]):
                visit = _visit_from(record, parts)
    except InputError as error:
        record, visit.notice = None, state.Notice(str(error), is_refusal=True)
    # A click while the file was being read ends this run here, and the next one starts over.
    vars(state.visit()).update(vars(visit))
    tab.has_answered = True
    tab.hatch.close()
    if record and tab.first_query and tab.first_query != record.get("address"):
        follow_link(tab.first_query)


def keep(query: dict[str, str]) -> None:
    """Call it in every run. `query` is the address of what is on screen."""
    tab, parts = this_tab(), dict[str, bytes]()

    def put(part: File | Grouping) -> str:
        if isinstance(part, Grouping):
            parts[part.digest] = part.csv
        elif part.data and can_keep(part):
            parts[part.digest] = part.data
        return part.digest

    visit = state.visit()
    record = {
        "projects": [to_record(project, put) for project in visit.projects.values()],
        "shelf": [to_record(project, put) for project in visit.shelf.projects],
        "batch": {name: source_record(file, put) for name, file in visit.batch.files.items()},
        "missing": visit.missing and source_record(visit.missing, put),
        "awaited": visit.awaited and to_query(visit.awaited),
        "choices": {name: value for name, value in visit.choices.items() if _is_plain(value)},
        "address": query,
    } | {name: getattr(visit, name) for name in ("active", "shown_source", "before_drawing", "presenting")}
    tab.hatch.outgoing = parts
    data = {
        "token": tab.hatch.token,
        "record": json.dumps(record),
        "parts": list(parts),
        "hasAnswered": tab.has_answered,
        "isAwaited": tab.is_awaited,
        "hours": HOURS_KEPT,
    }
    st.components.v2.component("flockview_tab", js=_SCRIPT)(
        key="tab-keeper", data=data, on_nudge_change=_idle
    )


def _idle() -> None:
    """A nudge asks only for another run."""


def _visit_from(record: Record, parts: dict[str, bytes]) -> state.Visit:
    visit = state.Visit(
        shown_source=record["shown_source"],
        before_drawing=record["before_drawing"],
        shelf=Shelf(tuple(from_record(each, parts.get) for each in record["shelf"])),
        awaited=from_query(record["awaited"] or {}),
        presenting=bool(record["presenting"]),
        page=state.visit().page,
        choices=dict(record["choices"]),
    )
    if record["missing"] and isinstance(missing := source_from(record["missing"], lambda _: None), File):
        visit.missing = missing
    for each in record["projects"]:
        project = from_record(each, parts.get)
        if isinstance(project.source, File) and not project.source.data:
            visit.shelf, visit.missing = visit.shelf.holding(project), project.source
        else:
            visit.projects[kind_of(project.source)] = project
    for name, each in record["batch"].items():
        if isinstance(file := source_from(each, parts.get), File) and file.data:
            visit.batch.keep(name, file)
    if record["active"] in visit.projects:
        visit.active = record["active"]
    project = visit.projects[visit.active]
    project.settings.preparation.require_columns(project.table)
    return visit


def _is_plain(value: Any) -> bool:
    """Whether JSON gives it back as it is."""
    return all(map(_is_plain, value)) if isinstance(value, list) else isinstance(value, str | int | float)
