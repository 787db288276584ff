"""Finding rows by a name, an identifier or a number."""

import re
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..prepare.data_matrix import Prepared
from ..prepare.recipe import level_names


@dataclass(frozen=True, eq=False)
class Matches:
    rows: Ints
    """Rows of the table, clustered or not."""
    are_exact: bool


def search_rows(prepared: Prepared, text: str) -> Matches:
    """Exact matches in any naming column; else that row number; else names with a word that begins so."""
    frame, sought = prepared.table.frame, " ".join(text.split()).casefold()
    naming = [column for column, role in prepared.roles.items() if role in ("name", "identifier")]
    exact, begun = np.zeros((2, len(frame)), dtype=bool)
    for column in dict.fromkeys(filter(None, [*naming, prepared.stand_in_column])):
        names = level_names(frame[column]).str.casefold().str.replace(r"\s+", " ", regex=True)
        own = sought.removeprefix(f"{column.casefold()} ")
        exact |= names.isin([sought, own]).to_numpy()
        if not own.isdecimal():  # 12 is no part of 120
            begun |= names.str.contains(rf"(?:^|[^a-z0-9]){re.escape(own)}", na=False).to_numpy()
    # Beside identifiers, a bare number is never taken for a row's place: it would name another's row.
    has_identifier = "identifier" in prepared.roles.values()
    number = re.fullmatch(r"row ([0-9]{1,9})" if has_identifier else r"(?:row )?([0-9]{1,9})", sought)
    if number and not exact.any():
        exact = np.arange(len(frame)) + 1 == int(number[1])
    return Matches(np.flatnonzero(exact if exact.any() else begun), bool(exact.any()))


def clustered_matches(prepared: Prepared, text: str, most: int) -> Ints:
    """The first matching rows of X. No text matches every row."""
    if not text.strip():
        return np.arange(min(most, len(prepared.rows)))
    return np.flatnonzero(np.isin(prepared.rows, search_rows(prepared, text).rows))[:most]
