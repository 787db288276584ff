"""Keeping only some rows: by a category's levels, or by a range of numbers or dates."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Bools
from ...errors import InputError
from ...words import listed
from ..recipe import coded, find_columns, level_key

Filter = tuple[Any, ...]
"""(column, levels), or (column, least, most) with None for no limit and dates as "2024-12-31"."""


def is_filter(condition: Any) -> bool:
    if not isinstance(condition, tuple) or len(condition) not in (2, 3) or not isinstance(condition[0], str):
        return False
    if len(condition) == 2:
        return isinstance(condition[1], tuple) and all(isinstance(level, str) for level in condition[1])
    return all(
        isinstance(end, str | None) or (isinstance(end, int | float) and math.isfinite(end))
        for end in condition[1:]
    )


def kept_rows(frame: pd.DataFrame, filters: Sequence[Filter]) -> Bools:
    """A blank passes no filter. A new file may lack a filter's column, and is then not filtered by it."""
    kept, columns = np.ones(len(frame), dtype=bool), find_columns([name for name, *_ in filters], frame)
    for name, *wanted in filters:
        if name not in columns:
            continue
        if len(wanted) == 1:
            (codes, texts), keys = coded(columns[name]), set(map(level_key, wanted[0]))
            kept &= np.array([*(level_key(text) in keys for text in texts), False])[codes]
        else:
            kept &= _within(name, columns[name], *wanted)
    return kept


def in_words(condition: Filter) -> str:
    name, *wanted = condition
    if len(wanted) == 1:
        return f"“{name}” is {' or '.join(wanted[0])}"
    ends = zip(("at least", "at most"), wanted, strict=True)
    shown = [
        f"{word} {end if isinstance(end, str) else f'{end:,.10g}'}" for word, end in ends if end is not None
    ]
    return f"“{name}” is {listed(shown or ['not blank'])}"


def _within(name: str, values: pd.Series, *ends: Any) -> Bools:
    if values.dtype.kind not in "iufM":
        raise InputError(f"“{name}” holds text, so rows are kept by naming its values, not by a range.")
    is_date = values.dtype.kind == "M"
    try:
        least, most = (
            end if end is None else pd.Timestamp(str(end)) if is_date else float(end) for end in ends
        )
    except ValueError:
        form = "dates such as 2024-12-31" if is_date else "numbers"
        raise InputError(f"The limits for “{name}” must be {form}.") from None
    values = values.dt.normalize() if is_date else values  # the last day counts whole
    kept = values.notna() if least is None else values >= least
    return (kept if most is None else kept & (values <= most)).to_numpy()
