"""The working of a k-means run, from the centres in its history."""

import numpy as np

from ...arrays import Floats, Ints
from ...methods.kmeans.fit import KMeansResult
from ...prepare.data_matrix import Prepared
from .tables import WorkedTable, all_row_names, scaled_data, worked

_RULES = {
    "mean": "the mean of its cluster's rows",
    "median": "the median of its cluster's rows, column by column",
    "direction": "the mean direction of its cluster's rows",
    "guarded mean": "the best spot on the way to its cluster's mean",
    "median and mode": "the median of each number and the commonest level of each category in its cluster",
    "commonest yeses": "the commonest yeses of its cluster, as many as fit its rows best",
}
_ENDINGS = {
    "settled": "No row changed cluster, so this is the result.",
    "cycle": "These clusters have come round before, so the run stops.",
    "limit": "The run stops at its limit of rounds.",
}


def kmeans_working(prepared: Prepared, points: Floats, fit: KMeansResult) -> list[WorkedTable]:
    """The data; then for each step, its centres, the distances to them, and the clusters that follow."""
    space, names, rows = fit.space, all_row_names(prepared), np.arange(len(points))
    centres = [f"Centre {cluster + 1}" for cluster in range(len(fit.centers))]
    tables, before = [scaled_data(prepared)], None
    for number, step in enumerate(fit.history):
        title, nearest = f"Round {number + 1}", space.nearest(points, step.points, fit.assigner.tie_order)
        outcome = _outcome(names, before, nearest.labels)
        if number == len(fit.history) - 1:
            outcome = _ENDINGS[fit.ending]
        losses = np.bincount(nearest.labels, nearest.costs, len(centres))
        clusters = [
            (len(own), float(loss), ", ".join(names[row] for row in own))
            for cluster, loss in enumerate(losses)
            for own in [rows[nearest.labels == cluster]]
        ]
        tables += [
            worked(
                f"{title}: centres",
                _placing(fit, number),
                space.restore(step.points),
                centres,
                prepared.features,
            ),
            worked(
                f"{title}: distances to the centres",
                f"{space.metric.title}. Each row joins its nearest centre, which is marked.",
                space.distances(points, step.points),
                names,
                centres,
                np.column_stack([rows, nearest.labels]),
            ),
            worked(
                f"{title}: clusters",
                f"The loss ({space.metric.loss_name}) is {losses.sum():.6g}. {outcome}".strip(),
                np.array(clusters, dtype=object),
                [f"Cluster {cluster + 1}" for cluster in range(len(centres))],
                ["Rows", "Loss", "Members"],
            ),
        ]
        before = nearest.labels
    return tables


def _placing(fit: KMeansResult, number: int) -> str:
    step = fit.history[number]
    if step.kind == "start":
        return (
            f"The starting centres of the best of {fit.runs} runs."
            if fit.runs > 1
            else "The starting centres."
        )
    if step.kind == "move":
        return f"Each centre moves to {_RULES[fit.centre_rule]}."
    jumped = (step.points != fit.history[number - 1].points).any(axis=1).argmax() + 1
    if step.kind == "reseed":
        return f"Cluster {jumped} is empty, so its centre jumps to the row that fits worst."
    return f"To escape a poor resting point, centre {jumped} jumps to a row where the fit is poor."


def _outcome(names: list[str], before: Ints | None, after: Ints) -> str:
    if before is None:
        return ""
    moved = [names[row] for row in np.flatnonzero(before != after)]
    return f"Changed cluster: {', '.join(moved)}." if moved else "No row changed cluster."
