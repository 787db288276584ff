"""A saved model: the fitted preparation and the centres, with which new rows join the same clusters."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..findings.centres import centres_of
from ..methods.method import Centres
from ..metrics import Space
from ..metrics.transforms import undefined_reason, undefined_rows
from ..prepare.recipe import Recipe, without
from ..result import Result
from ..settings import Settings
from .assignment import Assignment, bare_names, beside, distances_to_centres

LEAST_AGREEMENT = 0.9
_LEAST_AGREEMENT_IN_A_CLUSTER = 0.5
_NEAR_SHARE = 0.99
_ROUNDING = 1 + 1e-9
FAR_MEANS = f"farther from its centre than {_NEAR_SHARE:.0%} of that cluster's original rows"


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable and picklable. Each row's cluster depends on that row alone."""

    settings: Settings
    recipe: Recipe
    space: Space
    centres: Centres
    names: tuple[str, ...]
    sizes: Ints
    """Of the original clusters."""
    far_beyond: Floats
    """For each cluster, the distance past which a row is flagged."""
    agreement: float | None
    """The share of the original rows that the nearest centre labels as the method did; None if that is the
    method's own rule."""

    @property
    def rule(self) -> str:
        if self.agreement is None:
            return "Each row goes to its nearest centre, exactly as the original rows did."
        return (
            f"Each row goes to its nearest cluster centre. That is not the rule of the method "
            f"({self.settings.chosen_method.label}), but it gives {_share(self.agreement)} of the original "
            "rows the same cluster."
        )

    def assign(self, frame: pd.DataFrame) -> Assignment:
        """`.labels` (from 0; -1 where a row cannot be measured), `.distances`, `.far` and `.reasons`."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"A model labels a DataFrame with named columns, not a {type(frame).__name__}.")
        rows, metric = self.recipe.apply(frame), self.space.metric
        rows = without(rows, undefined_rows(metric, rows.X), undefined_reason(metric))
        with np.errstate(all="ignore"):
            points = np.ascontiguousarray(self.space.embed(rows.X))
        nearest = self.space.nearest(points, self.centres.points, self.centres.tie_order)
        lost = ~np.isfinite(nearest.costs)
        rows = without(rows, lost, "a value is too large to measure")
        labels, distances = nearest.labels[~lost], self.space.as_distances(nearest.costs[~lost])
        found = Assignment(labels, self.names, distances, {}, far=distances > self.far_beyond[labels])
        return found.spread(rows.rows, len(frame), rows.reasons)

    def label(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A new frame with the same index: the given columns, then `cluster` (from 1), its name and so on."""
        return beside(frame, self.assign(frame))


def make_model(result: Result, include_rows: bool = False) -> Model:
    """Raises an InputError if centres cannot stand for these clusters, or would give rows away unasked."""
    model = result.remember("model", lambda: _checked_model(result))
    if not include_rows and (count := rows_given_away(result)):
        raise InputError(
            f"{count} of the centres {'is a row' if count == 1 else 'are rows'} of your table, so the model "
            "would hold those values. To allow that, pass --include-rows (in Python, include_rows=True)."
        )
    return replace(model, names=bare_names(result))


def rows_given_away(result: Result) -> int:
    """How many centres are rows of the table: medoids, and the centres of clusters of one distinct row."""
    if result.fit.medoids is not None or result.dataset.space.metric.centre is None:
        return result.k
    X = result.prepared.X
    return sum(
        bool((X[own[:8]] == X[own[0]]).all() and (X[own] == X[own[0]]).all()) for own in result.members
    )


def _checked_model(result: Result) -> Model:
    data, centres, distances = result.dataset, centres_of(result), distances_to_centres(result)
    if not data.space.metric.has_coordinates:
        raise InputError("A distance matrix has no columns to measure new rows by, so it gives no model.")
    if centres is None or distances is None:
        raise InputError(
            "These clusters have no centres, so there is no model to save. K-means or k-medoids gives one."
        )
    # A cluster of a few rows says little about its reach, so it is given at least the usual one.
    reach = [np.quantile(distances[own], _NEAR_SHARE, method="higher") for own in result.members]
    far_beyond = np.maximum(reach, np.nanmedian(distances)) * _ROUNDING
    agreement = None if result.assigner is not None else _agreement(result, centres, far_beyond)
    recipe = data.prepared.recipe
    return Model(result.settings, recipe, data.space, centres, (), result.sizes, far_beyond, agreement)


def _agreement(result: Result, centres: Centres, far_beyond: Floats) -> float:
    """A noise row agrees if it is flagged as far away."""
    space, labels = result.dataset.space, result.labels
    nearest = space.nearest(result.dataset.points, centres.points, centres.tie_order)
    far = space.as_distances(nearest.costs) > far_beyond[nearest.labels]
    agrees = np.where(labels < 0, far, nearest.labels == labels)
    by_cluster = np.array([agrees[own].mean() for own in result.members])
    if agrees.mean() < LEAST_AGREEMENT:
        shortfall = f"only {_share(agrees.mean())} of the rows (a model needs {LEAST_AGREEMENT:.0%})"
    elif by_cluster.min() < _LEAST_AGREEMENT_IN_A_CLUSTER:
        shortfall = f"only {_share(by_cluster.min())} of the rows of cluster {by_cluster.argmin() + 1}"
    else:
        return float(agrees.mean())
    raise InputError(
        f"There is no model for this result. A model sends each row to its nearest centre, and that agrees "
        f"with these clusters for {shortfall}. K-means and k-medoids always give a model."
    )


def _share(share: float) -> str:
    """Rounded down, so that only every row is 100%."""
    return f"{int(share * 1000 + 1e-9) / 10:g}%"
