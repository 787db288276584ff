"""Whole columns as Arrow text, so that a file is put together with no Python loop over its cells."""

from collections.abc import Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_CELLS_AT_A_TIME = 500_000


def as_arrow(column: pd.Series) -> pa.Array:
    """Numbers stay numbers; anything else is text, which stays in its chunks to spare a copy."""
    if column.dtype.kind not in "iuf" and not isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype("str")
    values = pa.array(column, from_pandas=True)
    return _in_one_piece(values) if is_numeric(values) else values


def _in_one_piece(values: pa.Array) -> pa.Array:
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def is_numeric(column: pa.Array) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def as_text(column: pa.Array) -> pa.Array:
    """Blanks become empty strings, and numbers keep every digit."""
    return pc.fill_null(_in_one_piece(column).cast(pa.large_string()), "")


def batches(columns: Sequence[pa.Array]) -> Iterator[list[pa.Array]]:
    """The columns, some rows at a time, so that work in progress stays small."""
    step = max(_CELLS_AT_A_TIME // len(columns), 2_000)
    for start in range(0, len(columns[0]), step):
        yield [column.slice(start, step) for column in columns]


def joined(*parts: pa.Array | str, between: str = "") -> pa.Array:
    """The parts end to end, row by row."""
    return pc.binary_join_element_wise(
        *(pa.scalar(part, pa.large_string()) if isinstance(part, str) else part for part in (*parts, between))
    )


def characters(text: pa.Array) -> memoryview:
    """The bytes of all the strings, end to end, without a copy."""
    _, offsets, data = text.buffers()
    edges = memoryview(offsets).cast("q")
    return memoryview(data or b"")[edges[text.offset] : edges[text.offset + len(text)]]


def holds_any(text: pa.Array, marks: bytes) -> bool:
    """One look at a whole column, which spares most columns any pattern matching."""
    everything = bytes(characters(text))
    return any(mark in everything for mark in marks)
