"""Settings in the address bar. A link to an upload holds none of its data, not even its column names."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from ..errors import InputError
from ..examples import EXAMPLES
from ..fields import COLUMNS
from ..prepare.options import Preparation
from ..prepare.reshaping.planning import shaped
from ..settings import Settings
from ..tables.generators import Blueprint
from ..tables.table import ReadOptions, Table
from .carrying import Options
from .project import Project

_WORDS = ("method", "metric")
_SHOWN = {
    "view": str,
    "view_x": str,
    "view_y": str,
    "lesson": (str, int),
    "lesson_step": int,
    "lesson_try": int,
    "race_on": str,
    "race_metric": str,
    "race_scaling": str,
    "race_start": str,
    "race_seed": int,
    "race_k": int,
    "presenting": bool,
}
_SHOWN_COLUMNS = ("view_x", "view_y")


@dataclass(frozen=True)
class Link:
    origin: str | Blueprint | ReadOptions
    """An example's name, a generator's blueprint, or how to read a file that the visitor must supply."""
    settings: Settings
    shown: Mapping[str, Any] = field(default_factory=dict)
    """Matters of display, such as the axes."""
    table: str | None = None
    """A fingerprint of the file's shape, to tell it from other files."""
    is_partial: bool = False
    """Settings were left out, since they would show values from the file."""

    @classmethod
    def to(cls, project: Project, shown: Mapping[str, Any]) -> "Link":
        source = project.source
        if isinstance(source, str | Blueprint):
            return cls(source, project.settings, shown)
        return cls(source.options, project.settings, shown, _shape(project.table))

    def is_for(self, table: Table) -> bool:
        return self.table in (None, _shape(table))

    def reading(self, sheets: Iterable[str] = ()) -> ReadOptions:
        """How to read the visitor's file, which has these sheets."""
        assert isinstance(self.origin, ReadOptions)
        return replace(
            self.origin, sheet=next((s for s in sheets if _fingerprint(s) == self.origin.sheet), None)
        )

    def for_table(self, table: Table) -> "Link":
        """A file's link, with the fingerprints of its columns turned back into their names."""
        names, given = {_fingerprint(column): column for column in table.guesses}, self.settings.preparation
        try:
            shape = _renamed_columns(given.reshaping(), names.__getitem__)
            names |= {_fingerprint(column): column for column in shaped(table, shape).guesses}
            _renamed_columns(given, names.__getitem__)
        except KeyError:
            raise InputError("The link's settings refer to columns that this file does not have.") from None
        return _renamed(self, lambda mark: names.get(mark, ""))


def to_query(link: Link) -> dict[str, str]:
    """Only what differs from the example's own settings, or from the defaults."""
    if isinstance(link.origin, str):
        query = {"example": link.origin}
    elif isinstance(link.origin, Blueprint):
        query = {"generate": _compact(asdict(link.origin))}
    else:
        own, sheet = replace(link.origin, sheet=None), link.origin.sheet
        reading, preparation = _shareable(own), _shareable(link.settings.preparation)
        is_partial = link.is_partial or (reading, preparation) != (own, link.settings.preparation)
        reading = replace(reading, sheet=sheet and _fingerprint(sheet))
        query = {"file": _compact(_changes(asdict(reading), asdict(ReadOptions())))}
        if link.table:
            query["table"] = link.table
        if is_partial:
            query["partial"] = "true"
        link = _renamed(replace(link, settings=replace(link.settings, preparation=preparation)), _fingerprint)
    changes = _changes(link.settings.to_json(), _base(link.origin).to_json())
    if "preparation" in changes:
        changes["preparation"] = _changes(changes["preparation"], asdict(Preparation()))
    changes |= {name: value for name, value in link.shown.items() if name in _SHOWN}
    return query | {name: value if name in _WORDS else _compact(value) for name, value in changes.items()}


def from_query(query: Mapping[str, str]) -> Link | None:
    """None if the address holds no link; an InputError if it holds a mangled one."""
    names = Settings().to_json().keys()
    if not query.keys() & {"example", "generate", "file", *names, *_SHOWN}:
        return None
    try:
        origin: str | Blueprint | ReadOptions = query.get("example", next(iter(EXAMPLES)))
        if "generate" in query:
            origin = Blueprint(**json.loads(query["generate"]))
        elif "file" in query:
            origin = ReadOptions(**json.loads(query["file"]))
        changes = {
            name: query[name] if name in _WORDS else json.loads(query[name]) for name in names & query.keys()
        }
        settings = Settings.from_json(_base(origin).to_json() | changes)
        shown = {name: json.loads(query[name]) for name in _SHOWN.keys() & query.keys()}
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("Part of it is missing or garbled.") from None
    if not all(isinstance(value, _SHOWN[name]) for name, value in shown.items()):  # type: ignore[arg-type]
        raise InputError("Part of it is garbled.")
    return Link(origin, settings, shown, query.get("table"), "partial" in query)


def _base(origin: object) -> Settings:
    return EXAMPLES[origin].settings if isinstance(origin, str) else Settings()


def _changes(values: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value != base[name]}


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _fingerprint(column: str) -> str:
    return hashlib.sha256(column.encode()).hexdigest()[:8]


def _shape(table: Table) -> str:
    return _fingerprint(_compact([len(table.frame), *table.frame.columns]))


def _shareable(options: Options) -> Options:
    """Without the fields that may hold values from cells. See core/fields.py."""
    defaults = type(options)()
    private = [
        each.name
        for each in fields(options)
        if not each.metadata and not isinstance(getattr(options, each.name), bool)
    ]
    return replace(options, **{name: getattr(defaults, name) for name in private})


def _renamed(link: Link, rename: Callable[[str], str]) -> Link:
    shown = {name: rename(value) if name in _SHOWN_COLUMNS else value for name, value in link.shown.items()}
    preparation = _renamed_columns(link.settings.preparation, rename)
    return replace(link, settings=replace(link.settings, preparation=preparation), shown=shown)


def _renamed_columns(preparation: Preparation, rename: Callable[[str], str]) -> Preparation:
    def entry(value: Any) -> Any:
        return rename(value) if isinstance(value, str) else (rename(value[0]), *value[1:])

    values = {
        each.name: getattr(preparation, each.name) for each in fields(preparation) if each.metadata == COLUMNS
    }
    changes: dict[str, Any] = {
        name: rename(value) if isinstance(value, str) else tuple(map(entry, value))
        for name, value in values.items()
        if value is not None
    }
    return replace(preparation, **changes)
