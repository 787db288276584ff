"""Files that are not plain text: workbooks, Parquet, and what cannot be a table at all."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

from ...errors import InputError
from ..limits import check_shape, check_unpacked_size
from ..values.numbers import Texts
from .delimited import grid_of

_NOT_TABLES = {
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00\x00\x00\x00": "an image",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!|BZh\d1AY": "a compressed archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|\?xml|table)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON",
}
_PROTECTED = "The workbook is protected by a password. Save a copy without one."


def kind_of(data: bytes) -> str:
    """ "workbook", "parquet" or "text", by the first bytes and whatever the file is called."""
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, data[:200], re.DOTALL):
            raise InputError(
                f"This file is {what}, not a table. Save the table as CSV or xlsx, or paste its cells."
            )
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    return "parquet" if data.startswith(b"PAR1") else "text"


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError(_PROTECTED) from None
    except BaseException as error:  # a Rust panic is no Exception
        raise InputError(
            f"The file is damaged, or is not {what} ({error}). Save it again, or as CSV."
        ) from None


class Workbook:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(b"PK") and "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(_PROTECTED)
        with _reading("a workbook"):
            if data.startswith(b"PK"):
                _check_archive(zipfile.ZipFile(io.BytesIO(data)))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        listed = sorted(
            self._book.sheets_metadata, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible
        )
        self.sheets = tuple(sheet.name for sheet in listed)

    def grid(self, name: str) -> list[Texts]:
        if name not in self.sheets:
            raise InputError(f"The workbook has no sheet “{name}”. Its sheets are: {', '.join(self.sheets)}.")
        with _reading("a workbook"):
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            check_shape(sheet.total_height, sheet.total_width)
            return grid_of(list(map(_as_text, row)) for row in sheet.iter_rows()) if sheet.height else []


def read_parquet(data: bytes) -> pd.DataFrame:
    import pyarrow.parquet

    with _reading("Parquet"):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        check_unpacked_size(
            sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        )
        batches, size = [], 0
        for batch in file.iter_batches(8192):  # repeated text can unpack far beyond its stated size
            check_unpacked_size(size := size + batch.nbytes)
            batches.append(batch)
        table = pa.Table.from_batches(batches, file.schema_arrow)
        columns = {place: _plain_column(column) for place, column in enumerate(table.columns)}
    names = [re.sub(r"^__index_level_\d+__$", "index", name) for name in table.column_names]
    return pd.DataFrame(columns, copy=False).set_axis(names, axis=1)


def _plain_column(column: Any) -> pd.Series:
    if pa.types.is_decimal(column.type):
        column = column.cast(pa.float64())
    elif pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("s"))
    # Whole numbers with blanks would otherwise become floats, and long identifiers lose digits.
    return column.to_pandas(
        types_mapper=lambda kind: pd.ArrowDtype(kind) if pa.types.is_integer(kind) else None
    )


def _check_archive(archive: zipfile.ZipFile) -> None:
    check_unpacked_size(sum(part.file_size for part in archive.infolist()))
    for part in archive.namelist():
        if part.startswith("xl/worksheets/") and part.endswith(".xml"):
            # One stray cell in a far corner would make the whole rectangle be held in memory.
            with archive.open(part) as sheet:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            if corner:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                check_shape(int(corner[2]), width)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
