"""What a method declares, what it is handed and what it gives back. The registry lists the methods."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints, as_count, as_rows, frozen
from ..compute import Progress, silent
from ..errors import InputError
from ..metrics import Metric, MetricLike, Space, embed
from .labelling import Centres, Labeller
from .labels import require_distinct
from .options import ANY_ORDER, SAMPLE, Option
from .row_order import own_order

T = TypeVar("T")
F_co = TypeVar("F_co", bound="Fit", covariant=True)

MOST_MEMBERSHIPS = 50_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """What any method's result can be asked. Each method's own result adds to it."""

    labels: Ints
    """A cluster per row, from 0 with none skipped; -1 for noise."""
    _: KW_ONLY
    assigner: Centres | None = field(default=None, repr=False)
    """The centres, if every row belongs to its nearest one."""
    memberships: Floats | None = field(default=None, repr=False)
    """Rows x clusters; each line adds up to 1."""
    medoids: Ints | None = None
    """The row that stands for each cluster."""
    notes: tuple[str, ...] = ()
    """What was sampled or adjusted."""

    @property
    def labeller(self) -> Labeller | None:
        """The method's own rule for new rows, which gives `labels` back. Without one, neighbours decide."""
        return self.assigner

    @property
    def caveats(self) -> tuple[str, ...]:
        """All that should be said beside the result."""
        return self.notes

    def freeze(self) -> None:
        """Make its arrays read-only, before it is shared."""
        frozen(self)


@dataclass(frozen=True, eq=False)
class Job:
    """Everything a method is handed. `points` is `space.embed(X)`."""

    X: Floats
    space: Space
    points: Floats
    k: int
    seed: int
    options: Mapping[str, Any] = field(default_factory=dict)
    order: Ints | None = None
    """The rows in the order that the user chose, if any."""
    table_rows: Ints | None = None
    """Where each row stands in the user's table, for options that name rows."""
    progress: Progress = silent
    to_scaled: Callable[[Floats], Floats] = lambda values: values
    """For options that hold positions in the user's own units."""
    from_similarities: bool = False
    """The distances were made from a matrix of similarities."""
    weights: Floats | None = None
    """How many rows each point stands for. Only a method's own Summary gives these."""
    sources: Ints | None = None
    """For each column of X, a number that the levels of one category share."""
    is_category: Bools | None = None
    """For each column of X, whether it is a level or a yes/no answer."""
    remember: Callable[[Hashable, Callable[[], Any]], Any] = lambda key, compute: compute()

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that other runs on these very points can share, such as a tree that is only cut elsewhere."""
        # Keeping the points with the value keeps their id from being used again.
        return self.remember((key, id(self.points)), lambda: (self.points, compute()))[1]

    @property
    def own_order(self) -> Ints:
        """The rows in an order that their values alone decide."""
        return self.once("own order", lambda: own_order(self.X))


@dataclass(frozen=True, eq=False)
class Summary:
    """Fewer points that stand for all the rows."""

    rows: Ints
    """For each point, a row to show in its place. In rising order."""
    points: Floats
    note: str
    pieces: Ints | None = None
    """The point that stands for each row. None for a sample."""
    weights: Floats | None = None
    order: Ints | None = None


@dataclass(frozen=True)
class Method(Generic[F_co]):
    """tests/methods/test_every_method.py holds each registered method to what it declares here."""

    name: str
    label: str
    fit: Callable[..., F_co]
    """From a Job. Call `run`, which makes the checks that all methods share."""
    options: tuple[Option, ...] = ()
    _: KW_ONLY
    objection: Callable[[Metric, Mapping[str, Any]], str | None] = lambda metric, options: None
    """Why the method cannot take this metric with these options, as a sentence; None if it can."""
    most_rows: Callable[[Metric, Mapping[str, Any], int], int | None] = lambda metric, options, features: None
    """The row limit with this metric, these options and this many columns. To go on past it, list SAMPLE."""
    summary_rows: int = 10_000
    summarise: Callable[[Job, int], Summary | None] = lambda job, size: None
    """At most `size` points that serve better than a random sample."""
    takes_k: bool = True
    uses_seed: bool = False
    has_centres: bool = False
    """Its fit has an `assigner`."""
    has_memberships: bool = False
    follows_order: bool = False
    """Its clusters are stretches of the rows in their order."""
    own_labeller: type[Labeller] | None = None
    """The class of its fit's `labeller`, if that is not Centres. Model files find it here."""

    @property
    def labels_new_rows(self) -> bool:
        """By its own rule, or else by the nearest rows. A new row has no place in an order."""
        return not self.follows_order

    def uses_k(self, options: Mapping[str, Any]) -> bool:
        return self.takes_k and all(options[each.name] is None for each in self.options if each.replaces_k)

    def job(
        self,
        X: ArrayLike,
        metric: MetricLike,
        k: int = 1,
        seed: int = 0,
        progress: Progress = silent,
        **given: Any,
    ) -> Job:
        """For an array as it is, with every argument checked. Options that are not given take defaults."""
        options = {each.name: each.checked(given.pop(each.name, each.default)) for each in self.options}
        if given:
            raise InputError(f"{self.label} has no setting {next(iter(given))!r}.")
        space, points = embed(X, metric)
        if space.metric.skips_blanks:  # X may hold text
            rows = space.restore(points)
        else:
            rows = points if space.metric.transform == "none" else as_rows(X)
        return Job(
            rows, space, points, as_count(k, "k"), as_count(seed, "seed", 0), options, progress=progress
        )

    def run(self, job: Job, **more: Any) -> F_co:
        """The one way in, for the public function and the pipeline. `more` is what only the former offers."""
        self.require_suited(job.space.metric, job.options)
        if len(job.points) > (limit := self.row_limit(job)):
            advice = "Use fewer rows, or k-means."
            if SAMPLE in self.options:
                advice = (
                    f"With the setting “{SAMPLE.name}” on, the app, `run` and Clusterer go on from a sample."
                )
            raise InputError(
                f"{self.label} takes at most {limit:,} rows with these settings, and there are "
                f"{len(job.points):,}. {advice}"
            )
        if self.uses_k(job.options) and not self.follows_order:
            require_distinct(job.space, job.points, job.k)
        fit = self._fit_in_own_order(job) if job.options.get(ANY_ORDER.name) else self.fit(job, **more)
        if fit.labels.max() < 0:
            raise InputError(f"{self.label} finds no cluster: every row is noise. Loosen its settings.")
        return fit

    def _fit_in_own_order(self, job: Job) -> F_co:
        order = job.own_order
        X = job.X.take(order, axis=0)
        points = X if job.points is job.X else job.points.take(order, axis=0)
        table_rows = order if job.table_rows is None else job.table_rows[order]
        fit = self.fit(replace(job, X=X, points=points, table_rows=table_rows))
        places = np.empty_like(order)
        places[order] = np.arange(len(order))
        memberships = None if fit.memberships is None else fit.memberships.take(places, axis=0)
        return replace(fit, labels=fit.labels[places], memberships=memberships)

    def require_suited(self, metric: Metric, options: Mapping[str, Any]) -> None:
        if reason := self.objection(metric, options):
            raise InputError(reason)

    def row_limit(self, job: Job) -> int:
        limit = self.most_rows(job.space.metric, job.options, job.X.shape[1]) or len(job.points)
        return min(limit, MOST_MEMBERSHIPS // job.k) if self.has_memberships else limit
