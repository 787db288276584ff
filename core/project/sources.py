"""Where a project's table comes from."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Literal

from ..examples import EXAMPLES
from ..tables.drawing import Drawing
from ..tables.generators import Blueprint, generate
from ..tables.reading import read_bytes
from ..tables.table import ReadOptions, Table


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False, compare=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    digest: str = field(default="", repr=False)
    """Of the data. It outlasts them, so that the file is known when it comes again."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", self.digest or digest_of(self.data))

    def read_with(self, **options: object) -> "File":
        return replace(self, options=replace(self.options, **options))  # type: ignore[arg-type]

    def without_data(self) -> "File":
        return replace(self, data=b"")


Source = str | File | Blueprint | Drawing
"""An example's name, a file, a generator's blueprint, or points drawn by hand."""

Kind = Literal["example", "upload", "generate", "draw"]


def kind_of(source: Source) -> Kind:
    if isinstance(source, str):
        return "example"
    if isinstance(source, File):
        return "upload"
    return "generate" if isinstance(source, Blueprint) else "draw"


def table_of(source: Source) -> Table:
    if isinstance(source, str):
        return EXAMPLES[source].table
    if isinstance(source, File):
        return read_bytes(source.data, source.name, source.options)
    return generate(source) if isinstance(source, Blueprint) else source.table()
