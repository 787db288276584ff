"""The runs of an ordered partition, in the user's own words: where each begins and ends."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..compute import Progress, silent
from ..methods.ordered import OrderedResult
from ..prepare.data_matrix import Prepared
from ..prepare.recipe import level_names

_MOST_SPELT_OUT = 20


def place_names(prepared: Prepared, rows: Ints) -> list[str]:
    """For rows of X: the value that they are ordered by, or else their names."""
    if (column := prepared.preparation.order_by) is None:
        return prepared.row_names(rows)
    return level_names(prepared.table.frame[column].iloc[prepared.rows[rows]]).fillna("(blank)").tolist()


def run_limits(prepared: Prepared, fit: OrderedResult, k: int) -> list[tuple[str, str]]:
    """The first and last place of each run in the best partition into k."""
    return _limits(prepared, fit.order, fit.edges(k))


def stage_limits(prepared: Prepared, sizes: Ints) -> list[tuple[str, str]]:
    """The same for runs of these sizes, along the table's own order."""
    order = np.arange(len(prepared.X)) if prepared.order is None else prepared.order
    return _limits(prepared, order, np.append(0, sizes.cumsum()))


def _limits(prepared: Prepared, order: Ints, edges: Ints) -> list[tuple[str, str]]:
    ends = np.array([(start, stop - 1) for start, stop in pairwise(edges)])
    names = place_names(prepared, order[ends.ravel()])
    return list(zip(names[::2], names[1::2], strict=True))


def losses_table(prepared: Prepared, fit: OrderedResult, progress: Progress = silent) -> pd.DataFrame:
    """Every k that was solved, with its loss and, for the smaller ones, its runs."""

    def spelt_out(k: int) -> str:
        progress(k / _MOST_SPELT_OUT, "Tracing the cuts")
        return " / ".join("–".join(dict.fromkeys(run)) for run in run_limits(prepared, fit, k))

    ks = range(1, len(fit.losses) + 1)
    runs = [spelt_out(k) if k <= _MOST_SPELT_OUT else "" for k in ks]
    return pd.DataFrame({"k": ks, "Loss": fit.losses, "Runs": runs})
