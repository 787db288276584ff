"""A saved model: the fitted preparation and a rule, with which new rows join the same clusters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..findings.centres import centres_of
from ..methods.labelling import Centres, Labeller, nearest_of
from ..methods.labels import count_distinct
from ..methods.prototypes import find_prototypes
from ..metrics import Space
from ..metrics.prepared import measured_values
from ..metrics.transforms import undefined_reason, undefined_rows
from ..prepare.reasons import Reason
from ..prepare.recipe import Recipe, without
from ..prepare.reshaping.plan import Plan
from ..prepare.reshaping.planning import shaped_again
from ..prepare.reshaping.tables import Reshaped, Summarised
from ..prepare.rows.filters import kept_rows
from ..prepare.steps import StepKind
from ..result import Result
from ..settings import Settings
from ..tables.table import Table, table_from_frame
from ..words import plural, sentences
from .assignment import Assignment, bare_names, beside, wild_columns
from .conventions import Conventions

LEAST_AGREEMENT = 0.9
_LEAST_AGREEMENT_IN_A_CLUSTER = 0.5
_LEAST_ROWS_AVERAGED = 5
_NEAR_SHARE = 0.99
_SAME_POINT = 1e-14
_ROUNDING = 1 + 1e-9
FAR_MEANS = f"farther out than {_NEAR_SHARE:.0%} of that cluster's original rows"


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable and picklable. Each row's cluster depends on that row alone."""

    settings: Settings
    recipe: Recipe
    space: Space
    labeller: Labeller
    centres: Centres | None
    """What `distance_to_centre` is measured from, as in the original table. None if there is no average."""
    names: tuple[str, ...]
    sizes: Ints
    """Of the original clusters."""
    far_beyond: Floats
    """For each cluster, the remoteness past which a row is flagged."""
    agreement: float | None
    """The share of the clustered rows that the labeller labels as the method did; None if it is the method's
    own rule."""
    conventions: Conventions
    plan: Plan | None = None
    """How the original table's lines were made into rows, if they were."""

    @property
    def columns(self) -> list[str]:
        """Those that a new file needs."""
        return (self.plan and self.plan.columns) or self.recipe.columns

    def shaped(self, table: Table) -> Table:
        """A new table, with one row for each thing as the original had."""
        return shaped_again(table, self.plan, self.recipe.columns) if self.plan else table

    @property
    def rule(self) -> str:
        if self.agreement is None:
            return sentences(self.labeller.sentence, "The original rows were labelled in just that way.")
        return sentences(
            self.labeller.sentence,
            f"That is not the rule of the method ({self.settings.chosen_method.label}), but it gives "
            f"{_share(self.agreement)} of the original clusters' rows the same cluster.",
        )

    def assign(self, frame: pd.DataFrame) -> Assignment:
        """`.labels` (from 0; -1 where a row cannot be measured), `.distances`, `.far` and `.reasons`.

        For the lines of a log, each line gets what its customer gets.
        """
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"A model labels a DataFrame with named columns, not a {type(frame).__name__}.")
        frame = self.conventions.applied_to(frame)
        if self.plan and self.plan.per is not None and not set(self.recipe.columns) <= set(frame.columns):
            things = self.shaped(table_from_frame(frame))
            assert isinstance(things, Summarised)
            return self._assign_rows(things.frame).of_lines(things)
        return self._assign_rows(frame)

    def _assign_rows(self, frame: pd.DataFrame) -> Assignment:
        rows, metric = self.recipe.apply(frame), self.space.metric
        done = self.plan.keep if self.plan else ()
        if filters := [each for each in self.settings.preparation.keep if each not in done]:
            rows = without(rows, ~kept_rows(frame, filters)[rows.rows], Reason.FILTERED)
        rows = without(rows, undefined_rows(metric, measured_values(metric, rows)), undefined_reason(metric))
        with np.errstate(all="ignore"):
            points = np.ascontiguousarray(self.space.embed(measured_values(metric, rows)))
            placed = self.labeller.label(self.space, rows.X, points)
        lost = ~np.isfinite(placed.remoteness)
        rows = without(rows, lost, Reason.TOO_LARGE)
        labels, distances = placed.labels[~lost], None
        if self.centres is self.labeller:
            distances = placed.remoteness[~lost]
        elif self.centres is not None:
            costs = self.space.own_costs(points[~lost], self.centres.points, labels)
            distances = self.space.as_distances(costs)
        memberships = None if placed.memberships is None else placed.memberships[~lost]
        far = placed.remoteness[~lost] > self.far_beyond[labels]
        wild = wild_columns(self.recipe, rows.observed)
        found = Assignment(labels, self.names, distances, {}, memberships, far, wild)
        return found.spread(rows.rows, len(frame), rows.reasons)

    def label(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A new frame with the same index: the given columns, then `cluster` (from 1), its name and so on."""
        assignment = self.assign(frame)
        self.conventions.check(frame)
        return beside(frame, assignment)


def make_model(result: Result, include_rows: bool = False) -> Model:
    """Raises an InputError if no rule can stand for these clusters, or it would give rows away unasked."""
    model, exposed = _model_and_rows_given_away(result)
    if exposed and not include_rows:
        raise InputError(
            f"{plural(exposed, 'of the centres is a row', 'of the centres are rows')} of your table, so "
            "the model would hold those values. To allow that, pass --include-rows "
            "(in Python, include_rows=True)."
        )
    return replace(model, names=bare_names(result))


def rows_given_away(result: Result) -> int:
    """How many centres are rows of the table, such as medoids, or the centre of a cluster of one row."""
    return _model_and_rows_given_away(result)[1]


def _model_and_rows_given_away(result: Result) -> tuple[Model, int]:
    return result.remember("model", lambda: _first_that_agrees(result))


def _first_that_agrees(result: Result) -> tuple[Model, int]:
    data, centres = result.dataset, centres_of(result)
    if not data.space.metric.has_coordinates:
        raise InputError("A distance matrix has no columns to measure new rows by, so it gives no model.")
    shortfall = "These clusters have no centres."
    for labeller, exposed in _labellers(result, centres):
        placed = labeller.label(data.space, data.prepared.X, data.points)
        agreement = None
        if result.fit.labeller is None:
            agreeing = np.array([(placed.labels[own] == c).sum() for c, own in enumerate(result.members)])
            agreement = float(agreeing.sum() / result.sizes.sum())
            if shortfall := _shortfall(agreement, agreeing / result.sizes):
                continue
        # A cluster of a few rows says little about its extent, so it is given at least the usual one.
        rims = [np.quantile(placed.remoteness[own], _NEAR_SHARE, method="higher") for own in result.members]
        far_beyond = np.maximum(rims, np.median(placed.remoteness[result.labels >= 0])) * _ROUNDING
        fitted = (result.settings, _ready_for_blanks(result), data.space, labeller, centres)
        plan = data.table.plan_for(data.prepared.recipe.columns) if isinstance(data.table, Reshaped) else None
        by_shape = bool(data.prepared.course and data.prepared.course.by_shape)
        conventions = Conventions.of(data.table, data.prepared.recipe, scale_free=by_shape)
        return Model(*fitted, (), result.sizes, far_beyond, agreement, conventions, plan), exposed
    raise InputError(f"There is no model for this result. {shortfall} K-means and k-medoids always give one.")


def _ready_for_blanks(result: Result) -> Recipe:
    """If the table had no blanks to learn from, a new row's are filled from the nearest cluster's average."""
    prepared, recipe = result.prepared, result.prepared.recipe
    if not prepared.preparation.allows(StepKind.BLANKS) or np.isnan(prepared.observed).any():
        return recipe
    large = [own for own in result.members if len(own) >= _LEAST_ROWS_AVERAGED]
    if len(large) < result.k:
        return recipe
    return replace(recipe, typical=np.array([prepared.X[own].mean(axis=0) for own in large]))


def _labellers(result: Result, centres: Centres | None) -> Iterator[tuple[Labeller, int]]:
    """The rules to try, each with the number of rows that it gives away. One that needs rows comes last."""
    space, points = result.dataset.space, result.dataset.points
    if own := result.fit.labeller:
        yield own, result.k if result.fit.medoids is not None else _tiny_clusters(result, own)
    elif result.settings.chosen_method.labels_new_rows:
        averages = find_prototypes(space, points, result.labels, _LEAST_ROWS_AVERAGED)
        plain = centres if centres and len(averages.points) == result.k else averages
        yield plain, _tiny_clusters(result, plain)
        closer = find_prototypes(space, points, result.labels, 1)
        costs = nearest_of(space, closer.points, points)[1]
        yield closer, max(1, int((costs <= _SAME_POINT).sum()))
    elif centres:
        yield centres, _tiny_clusters(result, centres)


def _tiny_clusters(result: Result, labeller: Labeller) -> int:
    """Those with so few distinct rows that the labeller's parameters are as good as the rows."""

    def has_few(rows: Ints) -> bool:
        points = result.dataset.points[rows]
        return count_distinct(result.dataset.space, points) < labeller.least_private_rows

    return sum(has_few(own[:8]) and has_few(own) for own in result.members)


def _shortfall(agreement: float, by_cluster: Floats) -> str:
    if agreement < LEAST_AGREEMENT:
        return (
            f"Centres agree with these clusters for only {_share(agreement)} of the rows, and a model needs "
            f"{LEAST_AGREEMENT:.0%}."
        )
    if by_cluster.min() < _LEAST_AGREEMENT_IN_A_CLUSTER:
        return (
            f"Centres find only {_share(by_cluster.min())} of the rows of cluster {by_cluster.argmin() + 1}."
        )
    return ""


def _share(share: float) -> str:
    """Rounded down, so that only every row is 100%."""
    return f"{int(share * 1000 + 1e-9) / 10:g}%"
