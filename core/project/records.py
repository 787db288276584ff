"""A project as JSON. Its bulky parts, the file and the labels, are kept apart and referred to by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from ..errors import InputError
from ..examples import EXAMPLES
from ..prepare.options import Preparation
from ..settings import Settings
from ..tables.drawing import Drawing
from ..tables.generators import Blueprint
from ..tables.table import ReadOptions
from .grouping import Grouping
from .names import Names, Naming
from .project import CHOICES, Project
from .saved import Saved
from .sources import File, Source

Record = dict[str, Any]
Put = Callable[[File | Grouping], str]
"""Stores a part, and gives its name."""
Get = Callable[[str], bytes | None]
"""A part by its name, or None if it is lost. The rest of the project then does without it."""


def to_record(project: Project, put: Put) -> Record:
    saved = project.saved
    return {
        "source": source_record(project.source, put),
        "settings": project.settings.to_json(),
        "chosen": sorted(project.chosen),
        "answered": project.answered and asdict(project.answered),
        "order_only": project.order_only,
        "clusters": saved and {"settings": saved.settings.to_json(), "labels": put(saved.grouping)},
        "names": [
            {"labels": put(naming.grouping), "names": {str(c + 1): name for c, name in naming.names.items()}}
            for naming in project.names.namings
        ],
    }


def from_record(record: Record, get: Get) -> Project:
    """Call it within `checking`."""
    saved, namings = None, []
    if (clusters := record["clusters"]) and (labels := get(clusters["labels"])):
        saved = Saved(Settings.from_json(clusters["settings"]), Grouping.from_csv(labels))
    for naming in record["names"]:
        names = {int(number) - 1: _text(name) for number, name in naming["names"].items()}
        if labels := get(naming["labels"]):
            namings.append(Naming(Grouping.from_csv(labels), names))
    return Project(
        source_from(record["source"], get),
        Settings.from_json(record["settings"]),
        CHOICES.intersection(record["chosen"]),
        Names(tuple(namings)),
        saved,
        record["order_only"] and _text(record["order_only"]),
        Preparation.from_json(record["answered"]) if record.get("answered") else None,
    )


def source_record(source: Source, put: Put) -> Record:
    if isinstance(source, str):
        return {"example": source}
    if isinstance(source, Blueprint):
        return {"generate": asdict(source)}
    if isinstance(source, Drawing):
        return {"drawing": source.points.tolist()}
    return {
        "file": put(source),
        "name": source.name,
        "sha256": source.digest,
        "reading": asdict(source.options),
    }


def source_from(record: Record, get: Get) -> Source:
    if "example" in record:
        return {name: name for name in EXAMPLES}[record["example"]]
    if "generate" in record:
        return Blueprint(**record["generate"])
    if "drawing" in record:
        return Drawing.of(record["drawing"])
    data = get(record["file"]) or b""
    digest = "" if data else _text(record["sha256"])
    return File(_text(record["name"]), data, ReadOptions(**record["reading"]), digest)


@contextmanager
def checking(complaint: str) -> Iterator[None]:
    """Whatever is wrong with a record becomes an InputError that begins with the complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{complaint} {str(error)[:300]}") from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"{complaint} Part of it is missing or garbled.") from None


def _text(value: Any) -> str:
    return str.encode(value).decode()  # half of a character pair is valid JSON, but no text
