"""Typed columns, from Arrow or pandas, as cells."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..grid import Cells, text_cells
from ..values.stored import DATE_FORMAT, DURATION_FORMAT, MOMENT_FORMAT, TIME_FORMAT, as_days

_EXACT_UP_TO = 2**53


def series_cells(values: pd.Series) -> Cells:
    try:
        return arrow_cells(pa.chunked_array([pa.array(values, from_pandas=True)]))
    except (pa.ArrowException, TypeError, OverflowError):  # objects of several types
        return text_cells(values.astype("str").fillna("").tolist())


def arrow_cells(column: Any) -> Cells:
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        return arrow_cells(column.cast(kind.value_type))
    if types.is_integer(kind) or types.is_decimal(kind) or types.is_float32(kind):
        # By its digits, a decimal or a float32's 0.1 gives the nearest float64. Long identifiers keep theirs.
        spelled = column if types.is_integer(kind) else column.cast(pa.string())
        values = spelled.cast(pa.float64(), safe=False).to_numpy()
        is_long = (np.abs(values) >= _EXACT_UP_TO).any()
        return Cells(column.cast(pa.string()), values) if is_long else _stored(values)
    if types.is_floating(kind):
        return _stored(column.cast(pa.float64()).to_numpy())
    if types.is_timestamp(kind) or types.is_date(kind):
        days = as_days((pc.local_timestamp(column) if getattr(kind, "tz", None) else column).to_numpy())
        return _stored(days, MOMENT_FORMAT if (days % 1 > 0).any() else DATE_FORMAT)
    if types.is_duration(kind):
        return _stored(column.to_numpy() / np.timedelta64(1, "D"), DURATION_FORMAT)
    if types.is_time(kind):
        return _stored(column.cast(pa.time64("ns")).cast(pa.int64()).to_numpy() / 86_400e9, TIME_FORMAT)
    if types.is_boolean(kind):
        return Cells(pc.utf8_title(column.cast(pa.string())).fill_null(""))
    if not isinstance(kind, pa.BaseExtensionType) and not types.is_nested(kind):
        try:
            return Cells(column.cast(pa.string()).fill_null(""))
        except pa.ArrowInvalid:  # bytes that are no text
            return text_cells([(value or b"").hex() for value in column.to_pylist()])
    values = column.to_pandas() if isinstance(kind, pa.BaseExtensionType) else pd.Series(column.to_pylist())
    return text_cells(values.astype("str").fillna("").tolist())  # periods, intervals, lists


def _stored(values: np.ndarray, number_format: str = "General") -> Cells:
    return Cells(pa.chunked_array([pa.nulls(len(values), pa.string())]), values, None, (number_format,))
