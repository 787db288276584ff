"""The project file: a zip of project.json, the table's own file, and the labels. Opening it runs no code."""

import io
import json
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict, replace
from os import PathLike

from ..compute import Progress, silent
from ..errors import InputError
from ..files import write_whole
from ..tables.drawing import Drawing
from ..tables.limits import check_unpacked_size
from ..tables.table import ReadOptions, Table
from .grouping import Grouping
from .project import CHOICES, Project, read_file
from .records import Record, checking, from_record, source_record, to_record
from .saved import Saved
from .sources import File

FORMAT, VERSION, SUFFIX = "flockview-project", 1, ".flockview"
_INDEX = "project.json"
_DAMAGED = "This project file is damaged."


def save_project(project: Project, path: str | PathLike[str]) -> None:
    """The file holds the whole table."""
    write_whole(path, project_bytes(project))


def load_project(path: str | PathLike[str]) -> Project:
    """Its `.result()` has the clusters that were saved, whatever this version would find."""
    return project_from_bytes(read_file(path))


def is_project(data: bytes) -> bool:
    """By the name of the zip's first member, which a file that was cut short still has."""
    return (data.startswith(b"PK") and data.startswith(_INDEX.encode(), 30)) or _has_index(data)


def project_bytes(project: Project, progress: Progress = silent) -> bytes:
    table, parts = project.table, dict[str, bytes]()

    def put(part: File | Grouping) -> str:
        if isinstance(part, File):
            name, content = "data/" + re.sub(r"[^\w. -]|^\.", "_", part.name)[-150:], part.data
        else:
            name, content = f"labels/{part.digest[:12]}.csv", part.csv
        parts[name] = content
        return name

    saved = Saved(project.settings, Grouping.of(project.result(progress), table))
    record = {"format": FORMAT, "version": VERSION} | to_record(replace(project, saved=saved), put)
    record |= {"rows": _row_count(table), "read_as": asdict(table.found)}
    if not isinstance(project.source, File | Drawing):  # a later version may make another table of it
        record["copy"] = source_record(_as_file(table), put)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, json.dumps(record, ensure_ascii=False, indent=1))
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def project_from_bytes(data: bytes) -> Project:
    if not is_project(data):
        raise InputError("This is not a Flockview project file.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_unpacked_size(sum(member.file_size for member in archive.infolist()))
            with checking(_DAMAGED):
                record = json.loads(archive.read(_INDEX))
                is_ours, is_newer = record.get("format") == FORMAT, record.get("version", 0) > VERSION
            if not is_ours:
                raise InputError("This is not a Flockview project file.")
            if is_newer:
                raise InputError(
                    f"This project has format {record['version']}, and this Flockview reads format "
                    f"{VERSION}. Update Flockview."
                )
            with checking(_DAMAGED):
                return _version_1(record, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise InputError(f"{_DAMAGED} It may have been cut short: download it again.") from None


def _version_1(record: Record, archive: zipfile.ZipFile) -> Project:
    project = None
    if "copy" in record:
        with suppress(InputError, LookupError, TypeError):
            remade = from_record(record, archive.read)
            if _as_file(remade.table).digest == record["copy"]["sha256"]:
                project = remade
    project = project or from_record(record | {"source": record.get("copy", record["source"])}, archive.read)
    if isinstance(project.source, File) and not _has_rows(project, record["rows"]):
        # This version guesses otherwise how to read it.
        project = replace(project, source=replace(project.source, options=ReadOptions(**record["read_as"])))
    if _row_count(project.table) != record["rows"]:
        raise InputError("Its table does not have the rows that its labels are for.")
    project.settings.preparation.require_columns(project.table)
    return replace(project, chosen=CHOICES)


def _has_index(data: bytes) -> bool:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return data.startswith(b"PK") and _INDEX in zipfile.ZipFile(io.BytesIO(data)).namelist()
    return False


def _has_rows(project: Project, count: int) -> bool:
    with suppress(InputError):
        return _row_count(project.table) == count
    return False


def _row_count(table: Table) -> int:
    return len(table.frame) + len(table.set_aside)


def _as_file(table: Table) -> File:
    return File(
        table.name.removesuffix(".csv") + ".csv",
        table.cells().to_csv(index=False, lineterminator="\n").encode(),
    )
