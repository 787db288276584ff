"""Settings in the address bar. A link to an upload holds none of its data, not even its column names."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..errors import InputError
from ..examples import EXAMPLES
from ..prepare.options import Preparation
from ..settings import Settings
from ..tables.generators import Blueprint
from ..tables.table import ReadOptions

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

    def reading(self, sheets: Iterable[str] = ()) -> ReadOptions:
        """How to read the visitor's file, which has these sheets."""
        assert isinstance(self.origin, ReadOptions)
        return replace(
            self.origin, sheet=next((s for s in sheets if _fingerprint(s) == self.origin.sheet), None)
        )

    def for_columns(self, columns: Iterable[str]) -> "Link":
        """A file's link, with the fingerprints of its columns turned back into their names."""
        names = {_fingerprint(column): column for column in columns}
        if not all(mark in names for mark in self.settings.preparation.named_columns):
            raise InputError("The link's settings refer to columns that this file does not have.")
        return _renamed(self, lambda mark: names.get(mark, ""))


def to_query(link: Link) -> dict[str, str]:
    """Only what differs from the example's own settings, or from the defaults."""
    if isinstance(link.origin, str):
        query = {"example": link.origin}
    elif isinstance(link.origin, Blueprint):
        query = {"generate": _compact(asdict(link.origin))}
    else:
        reading = replace(link.origin, sheet=link.origin.sheet and _fingerprint(link.origin.sheet))
        query = {"file": _compact(_changes(asdict(reading), asdict(ReadOptions())))}
        link = _renamed(link, _fingerprint)
    changes = _changes(link.settings.to_json(), _base(link.origin).to_json())
    if "preparation" in changes:
        changes["preparation"] = _changes(changes["preparation"], asdict(Preparation()))
    changes |= {name: value for name, value in link.shown.items() if name in _SHOWN}
    return query | {name: value if name in _WORDS else _compact(value) for name, value in changes.items()}


def from_query(query: Mapping[str, str]) -> Link | None:
    """None if the address holds no link; an InputError if it holds a mangled one."""
    fields = Settings().to_json().keys()
    if not query.keys() & {"example", "generate", "file", *fields, *_SHOWN}:
        return None
    try:
        origin: str | Blueprint | ReadOptions = query.get("example", next(iter(EXAMPLES)))
        if "generate" in query:
            origin = Blueprint(**json.loads(query["generate"]))
        elif "file" in query:
            origin = ReadOptions(**json.loads(query["file"]))
        changes = {
            name: query[name] if name in _WORDS else json.loads(query[name]) for name in fields & query.keys()
        }
        settings = Settings.from_json(_base(origin).to_json() | changes)
        shown = {name: json.loads(query[name]) for name in _SHOWN.keys() & query.keys()}
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("Part of it is missing or garbled.") from None
    if not all(isinstance(value, _SHOWN[name]) for name, value in shown.items()):  # type: ignore[arg-type]
        raise InputError("Part of it is garbled.")
    return Link(origin, settings, shown)


def _base(origin: object) -> Settings:
    return EXAMPLES[origin].settings if isinstance(origin, str) else Settings()


def _changes(values: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value != base[name]}


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _fingerprint(column: str) -> str:
    return hashlib.sha256(column.encode()).hexdigest()[:8]


def _renamed(link: Link, rename: Callable[[str], str]) -> Link:
    shown = {name: rename(value) if name in _SHOWN_COLUMNS else value for name, value in link.shown.items()}
    return Link(
        link.origin, replace(link.settings, preparation=link.settings.preparation.renamed(rename)), shown
    )
