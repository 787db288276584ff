"""What a soft clustering's memberships say about its rows."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..prepare.data_matrix import Prepared

SURE = 0.8


def most_ambiguous(memberships: Floats, count: int) -> Ints:
    """The rows whose two strongest memberships are closest, the closest first."""
    if memberships.shape[1] < 2:
        return np.zeros(0, dtype=np.int64)
    second, first = np.partition(memberships, -2, axis=1)[:, -2:].T
    return np.argsort(first - second, kind="stable")[:count]


def sure_share(memberships: Floats) -> float:
    """The share of rows that belong to one cluster by SURE or more."""
    return float((memberships.max(axis=1) >= SURE).mean())


def membership_table(
    prepared: Prepared, memberships: Floats, labels: Ints, names: tuple[str, ...], most: int | None = None
) -> pd.DataFrame:
    table = pd.DataFrame(memberships[:most], columns=list(names))
    table.insert(0, "Row", prepared.row_names(np.arange(len(table))))
    table.insert(1, "Strongest", labels[:most] + 1)
    return table
