"""One frozen value that says everything about a run: the cache key, the link, and the report's method."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from .arrays import as_count
from .errors import InputError
from .methods.labels import MOST_CLUSTERS
from .methods.method import Method
from .methods.options import Option, plain_value
from .methods.registry import METHODS, OPTIONS
from .metrics import Metric, as_metric, minkowski
from .prepare.fitting import is_place
from .prepare.options import Preparation
from .prepare.steps import StepKind
from .tables.table import Table

COLUMN_METRICS = ("abs_correlation", "correlation", "cosine", "euclidean", "manhattan", "chebyshev", "lance")


class _Unasked(str):
    """A default that reads and compares as its name, and yet differs from that name given on purpose."""


@dataclass(frozen=True)
class Settings:
    """Checked when made, so any Settings value is well formed. It may still not suit a table."""

    method: str = "kmeans"
    k: int = 3
    metric: str = _Unasked("euclidean")
    """A Metric may be given: its name and its exponent are kept. With none given, places go on the globe."""
    p: float = 3.0
    seed: int = 0
    options: tuple[tuple[str, Any], ...] = ()
    """The methods' options that differ from their defaults."""
    preparation: Preparation = field(default_factory=Preparation)
    cluster_columns: bool = False
    """Group the columns instead of the rows, by `column_metric` instead of `metric`."""
    column_metric: str = "abs_correlation"

    def __post_init__(self) -> None:
        def keep(name: str, value: Any) -> None:
            object.__setattr__(self, name, value)

        if isinstance(given_metric := self.metric, Metric):
            keep("p", given_metric.p if given_metric.name == "minkowski" else self.p)
            keep("metric", given_metric.name)
        if not isinstance(self.metric, _Unasked):
            keep("metric", as_metric(self.metric).name)
        keep("p", minkowski(self.p).p)
        keep("k", as_count(self.k, "k"))
        keep("seed", as_count(self.seed, "seed", 0))
        keep("cluster_columns", plain_value(self.cluster_columns))
        if isinstance(given_metric := self.column_metric, Metric):
            keep("column_metric", given_metric.name)
        if not isinstance(self.preparation, Preparation):
            raise InputError(f"preparation must be a Preparation, not {self.preparation!r}.")
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise InputError(f"There is no method {self.method!r}. Choose from: {', '.join(METHODS)}.")
        if self.k > MOST_CLUSTERS:
            raise InputError(f"k can be at most {MOST_CLUSTERS}, not {self.k}.")
        if not isinstance(self.cluster_columns, bool):
            raise InputError(f"cluster_columns must be true or false, not {self.cluster_columns!r}.")
        if self.column_metric not in COLUMN_METRICS:
            raise InputError(
                f"column_metric must be one of {', '.join(COLUMN_METRICS)}, not {self.column_metric!r}."
            )
        given = dict(self.options)
        if unknown := given.keys() - OPTIONS.keys():
            raise InputError(
                f"There is no setting {sorted(unknown)[0]!r}. Choose from: {', '.join(OPTIONS)}."
            )
        checked = ((name, OPTIONS[name].checked(given[name])) for name in sorted(given))
        keep("options", tuple(pair for pair in checked if pair[1] != OPTIONS[pair[0]].default))

    @property
    def chosen_metric(self) -> Metric:
        """As methods see it: columns reach them as a matrix of distances."""
        if self.cluster_columns:
            between = as_metric(self.column_metric)
            scaling = "none" if between.is_angle else between.auto_scaling  # no column's size sways an angle
            return replace(
                as_metric("precomputed"), label=f"{between.label} between columns", auto_scaling=scaling
            )
        return minkowski(self.p) if self.metric == "minkowski" else as_metric(self.metric)

    @property
    def thing(self) -> str:
        """What is being clustered."""
        return "column" if self.cluster_columns else "row"

    @property
    def chosen_method(self) -> Method:
        return METHODS[self.method]

    @property
    def method_options(self) -> dict[str, Any]:
        """Every option of the chosen method, defaults included."""
        return {option.name: self.option(option.name) for option in self.chosen_method.options}

    @property
    def uses_k(self) -> bool:
        """False for a method that finds its own number of clusters, or a tree that is cut at a height."""
        return self.chosen_method.uses_k(self.method_options)

    @property
    def uses_seed(self) -> bool:
        if any(option.of_one_table for option in self._options_in_use()):
            return False
        return self.chosen_method.uses_seed

    def option(self, name: str) -> Any:
        return dict(self.options).get(name, OPTIONS[name].default)

    def with_options(self, **options: Any) -> Self:
        return replace(self, options=tuple((dict(self.options) | options).items()))

    def with_preparation(self, **changes: Any) -> Self:
        return replace(self, preparation=replace(self.preparation, **changes))

    def with_k(self, k: int) -> Self:
        """Starts given one by one cannot serve another k, so they give way to the default. So do cuts."""
        return (self if k == self.k else replace(self.without_given_starts(), k=k)).without_cuts()

    def without_cuts(self) -> Self:
        """Without the options that decide the number of clusters in place of k, such as a height."""
        return self._without(lambda option: option.replaces_k)

    def without_given_starts(self) -> Self:
        """Without the options that name rows or places of one table."""
        return self._without(lambda option: option.of_one_table)

    def without_scale_options(self) -> Self:
        """For another distance or scaling, where a radius or a height would mean something else."""
        return self._without(lambda option: option.depends_on_scale)

    def for_another_table(self) -> Self:
        """With only the methods' options that any table can take. The preparation is left to the caller."""
        return self._without(lambda option: option.of_one_table or option.depends_on_scale)

    def _without(self, is_unwanted: Callable[[Option], bool]) -> Self:
        dropped = {option.name: option.serves for option in OPTIONS.values() if is_unwanted(option)}
        kept = tuple(pair for pair in self.options if pair[0] not in dropped and pair not in dropped.values())
        return self if kept == self.options else replace(self, options=kept)

    def _options_in_use(self) -> list[Option]:
        return [
            option
            for option in self.chosen_method.options
            if option.serves is None or self.option(option.serves[0]) == option.serves[1]
        ]

    def for_table(self, table: Table) -> Self:
        """A matrix brings its own distances, and has no columns to prepare. Places lie on the globe."""
        if table.is_matrix:
            return replace(self, metric="precomputed", cluster_columns=False, preparation=Preparation())
        if not self._belongs_on_globe(table):
            return self
        if isinstance(self.metric, _Unasked):
            return replace(self, metric="great_circle")
        # Written down as an undone step, the choice outlasts a cache key, a link and a line of code.
        return replace(self, preparation=self.preparation.undoing(StepKind.GLOBE))

    def _belongs_on_globe(self, table: Table) -> bool:
        chosen = self.preparation
        is_default = self.metric == Settings.metric and chosen.scaling == "auto" and not self.cluster_columns
        if not is_default or chosen.weights or chosen.logs or not chosen.allows(StepKind.GLOBE):
            return False
        try:
            return is_place(table, chosen) and not replace(self, metric="great_circle").objection
        except InputError:  # it is for the run to say what is wrong
            return False

    def for_distances_alone(self) -> Self:
        """Where there are no coordinates, a method that needs them gives way to one that does not."""
        if self.chosen_metric.has_coordinates:
            return self
        usable = self._without(self._rules_a_method_out)
        others = (replace(usable, method=name) for name in (self.method, *METHODS))
        return next((other for other in others if not other.objection), self)

    def _rules_a_method_out(self, option: Option) -> bool:
        """Whether its method objects to this option's value, and would take the default."""
        metric = self.chosen_metric
        for method in METHODS.values():
            if option in method.options:
                chosen = {each.name: self.option(each.name) for each in method.options}
                if method.objection(metric, chosen):
                    return not method.objection(metric, chosen | {option.name: option.default})
        return False

    @property
    def objection(self) -> str | None:
        """Why the method cannot take the metric."""
        return self.chosen_method.objection(self.chosen_metric, self.method_options)

    def essential(self) -> Self:
        """Without what the chosen method and metric ignore, so that equal runs have equal settings."""
        return replace(
            self,
            k=self.k if self.uses_k else Settings.k,
            seed=self.seed if self.uses_seed else Settings.seed,
            metric=Settings.metric if self.cluster_columns else self.metric,
            p=self.p if self.metric == "minkowski" and not self.cluster_columns else Settings.p,
            column_metric=self.column_metric if self.cluster_columns else Settings.column_metric,
            options=tuple((option.name, self.option(option.name)) for option in self._options_in_use()),
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"options": dict(self.options)}

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Missing entries take their defaults. Anything malformed is an InputError."""
        try:
            options: Mapping[str, Any] = data.get("options", {})
            preparation = Preparation.from_json(data.get("preparation", {}))
            return cls(**{**data, "options": tuple(options.items()), "preparation": preparation})
        except (TypeError, AttributeError) as error:
            raise InputError(f"These are not Flockview settings ({error}).") from None
