"""How large a table may be. Each limit is checked before the memory is spent."""

from math import ceil

from ..errors import InputError

MOST_BYTES = 200 * 2**20
MOST_UNPACKED_BYTES = 1000 * 2**20
MOST_ROWS = 5_000_000
MOST_COLUMNS = 60_000
MOST_CELLS = 60_000_000
_SPARE_LINES = 100  # for titles and a header


def check_file_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The file is {ceil(size / 2**20):,} MB, and the limit is 200 MB. Save fewer rows or columns."
        )


def check_unpacked_size(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to {ceil(size / 2**20):,} MB, and the limit is 1,000 MB. Save a part of it."
        )


def check_shape(rows: int, columns: int, cells: int | None = None) -> None:
    """`cells` is for a sheet that is held as its filled cells alone."""
    for count, most, spare, what in (
        (rows, MOST_ROWS, _SPARE_LINES, "rows"),
        (columns, MOST_COLUMNS, 0, "columns"),
        (rows * columns if cells is None else cells, MOST_CELLS, _SPARE_LINES * columns, "cells"),
    ):
        if count > most + spare:
            raise InputError(
                f"The table has {count:,} {what} or more, and the limit is {most:,}. Save a part of it."
            )
