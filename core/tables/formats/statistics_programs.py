"""SPSS, Stata and SAS, through pyreadstat, with their labels and their declared missing values."""

import io
from collections import Counter
from typing import Any

import pandas as pd
import pyreadstat

from ..grid import Grid
from ..limits import check_shape, check_unpacked_size
from .containers import Container, parsing
from .frames import series_cells


def open_file(data: bytes, encoding: str | None) -> Container:
    read: Any
    about: Any
    program, read, options = "Stata", pyreadstat.read_dta, dict[str, Any]()
    if data.startswith(b"$FL"):
        program, read, options = "SPSS", pyreadstat.read_sav, {"user_missing": True}
    elif data.startswith(b"\0"):
        program, read = "SAS", pyreadstat.read_sas7bdat
    with parsing(f"from {program}"):
        about = read(io.BytesIO(data), metadataonly=True, encoding=encoding)[1]
        check_shape(about.number_rows or 0, about.number_columns)
        check_unpacked_size((about.number_rows or 0) * sum(about.variable_storage_width.values()))
        frame, about = read(io.BytesIO(data), encoding=encoding, **options)
    missing = {name: _declared_missing(frame[name], ranges) for name, ranges in about.missing_ranges.items()}
    scales = Counter(map(str, about.variable_value_labels.values()))
    columns, codes = [], {}
    for place, (name, values) in enumerate(frame.items()):
        labels, absent = about.variable_value_labels.get(name, {}), missing.get(name, [])
        answers = values.mask(values.isin(absent))
        if _are_categories(answers, labels, about.variable_measure.get(name), scales[str(labels)]):
            columns.append(
                series_cells(answers.map(labels).fillna(answers.astype("str").str.removesuffix(".0")))
            )
        elif values.dtype.kind in "iuf":
            columns.append(series_cells(values))
            codes[place] = absent
        else:
            columns.append(series_cells(answers))
    descriptions = {place: label for place, label in enumerate(about.column_labels) if label}
    source = f"a file from {program}"
    grid = Grid(columns, source, names=list(frame.columns), descriptions=descriptions, missing_codes=codes)
    return Container(lambda _: grid)


def _declared_missing(values: pd.Series, ranges: list[dict[str, Any]]) -> list[Any]:
    seen = values.dropna().unique()
    return sorted(value for value in seen if any(span["lo"] <= value <= span["hi"] for span in ranges))


def _are_categories(answers: pd.Series, labels: dict[Any, str], measure: str | None, sharing: int) -> bool:
    """Labelled codes become their labels. On a scale of answers the numbers stay, since they hold its
    order."""
    seen = answers.dropna().unique()
    if not labels or sum(value in labels for value in seen) < 0.8 * len(seen):
        return False
    return sharing < 3 and (len(seen) < 3 or (measure != "ordinal" and sharing < 2))
