"""gzip, bzip2, xz and zip. A zip is a workbook, or holds one table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from typing import Any

from ...errors import InputError
from ..limits import MOST_BYTES, check_unpacked_size
from .containers import PROTECTED, Container, parsing

_STREAMS: dict[bytes, Any] = {b"\x1f": gzip.open, b"B": bz2.open, b"\xfd": lzma.open}
_TABLE = re.compile(
    r"(?i)(?:\.(?:csv|tsv|tab|txt|data?|xls[xmb]?|ods|parquet|z?sav|dta|sas7bdat|arff|gz)|^[^.]+)$"
)
_BESIDE_THE_TABLE = re.compile(r"(?i)read.?me|licen[cs]e|meta.?data|codebook|^index$")


def open_file(data: bytes, encoding: str | None) -> Container | bytes:
    with parsing("a workbook or an archive"):
        if not data.startswith(b"PK"):
            return _unpacked(_STREAMS[data[:1]](io.BytesIO(data)))
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise InputError(PROTECTED)
        if any(name.startswith("xl/") for name in archive.namelist()):
            from .xlsx import open_workbook

            return open_workbook(data, archive)
        if "content.xml" in archive.namelist():
            from .ods import open_spreadsheet

            return open_spreadsheet(archive)
        return _unpacked(archive.open(_only_table(archive)))


def _unpacked(stream: Any) -> bytes:
    """Stated sizes can lie, so reading stops at the limit."""
    data: bytes = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {MOST_BYTES >> 20} MB. Save a part of it."
        )
    return data


def _only_table(archive: zipfile.ZipFile) -> str:
    files = {path: path.rpartition("/")[2] for path in archive.namelist()}
    tables = [
        path for path, name in files.items() if _TABLE.search(name) and not name.startswith((".", "~$"))
    ]
    tables = [path for path in tables if not _BESIDE_THE_TABLE.search(files[path])] or tables
    tables = [path for path in tables if not path.lower().endswith(".txt")] or tables
    if not tables:
        raise InputError("This file is not a workbook, and it holds no table. Save the table as CSV or xlsx.")
    if len(tables) > 1:
        named = ", ".join(files[path][:60] for path in tables[:5])
        raise InputError(
            f"The archive holds {len(tables):,} tables ({named}). Unpack it, and choose one of them."
        )
    return tables[0]
