"""The working of an ordered partition: the textbook's triangular tables, then the way back to the cuts."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...methods.ordered import OrderedResult
from ...prepare.data_matrix import Prepared
from ..segments import place_names
from .tables import WorkedTable, scaled_data, worked


def ordered_working(prepared: Prepared, fit: OrderedResult) -> list[WorkedTable]:
    count, k = len(fit.order), int(fit.labels.max()) + 1
    names, edges = place_names(prepared, fit.order), fit.edges(k)
    data = scaled_data(prepared)
    in_order = data.cells.iloc[fit.order].set_axis(names).rename_axis(prepared.preparation.order_by)

    run_losses, least = np.full((count, count), np.nan), fit.least[1:, 1:].T
    last_starts = np.full(least.shape, None, dtype=object)
    for end in range(1, count + 1):
        run_losses[end - 1, :end] = fit.run_losses(end)
        for runs in range(1, min(end, least.shape[1]) + 1):
            last_starts[end - 1, runs - 1] = names[fit.edges(runs, end)[-2]]
    ks = [f"k = {runs + 1}" for runs in range(least.shape[1])]
    path = np.column_stack([edges[1:] - 1, np.arange(k)])
    chosen = [
        (names[start], names[stop - 1], int(stop - start), float(run_losses[stop - 1, start]))
        for start, stop in pairwise(edges)
    ]
    return [
        replace(data, title="The data, in order", cells=in_order),
        worked(
            "The loss of every run",
            "The sum of squared gaps from the average, for the run from the column to the row. "
            "Textbooks call it the run's diameter. The chosen runs are marked.",
            run_losses,
            names,
            names,
            np.column_stack([edges[1:] - 1, edges[:-1]]),
        ),
        worked(
            "The least loss in k runs",
            "For the series up to each row: the least, over every start of the last run, of that run's "
            "loss plus the entry one column to the left for the rows before it.",
            np.where(np.isfinite(least), least, np.nan),
            names,
            ks,
            path,
        ),
        worked(
            "Where the last run starts",
            f"The start that gave each entry above. Begin in the last row at k = {k}, go to the row "
            "before that start and one column to the left, and repeat.",
            last_starts,
            names,
            ks,
            path,
        ),
        worked(
            "The runs",
            f"Their losses add up to {fit.loss:.6g}, the least possible for k = {k}.",
            np.array(chosen, dtype=object),
            [f"Cluster {run + 1}" for run in range(k)],
            ["From", "To", "Rows", "Loss"],
        ),
    ]
