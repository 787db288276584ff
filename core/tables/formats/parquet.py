"""Parquet, through Arrow."""

import re

import pandas.core.arrays.arrow.extension_types  # noqa: F401  (without it, periods come back as counts)
import pyarrow as pa
import pyarrow.parquet

from ..grid import Grid
from ..limits import check_shape, check_unpacked_size
from .containers import Container, parsing
from .frames import arrow_cells


def open_file(data: bytes, encoding: str | None) -> Container:
    with parsing("Parquet"):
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
        columns = [arrow_cells(column) for column in table.columns]
    names = [re.sub(r"^__index_level_\d+__$", "index", name) for name in table.column_names]
    grid = Grid(columns, "a Parquet file", names=names)
    return Container(lambda _: grid)
