"""One frozen value that says everything about a run: the cache key, the link, and the report's method."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from .arrays import as_count
from .errors import InputError
from .methods.method import Method
from .methods.registry import METHODS
from .metrics import Metric, as_metric, minkowski
from .tables.preparation import Preparation

MOST_CLUSTERS = 500
OPTIONS = {option.name: option for method in METHODS.values() for option in method.options}


@dataclass(frozen=True)
class Settings:
    """Checked when made, so any Settings value is well formed. It may still not suit a table."""

    method: str = "kmeans"
    k: int = 3
    metric: str = "euclidean"
    p: float = 3.0
    seed: int = 0
    options: tuple[tuple[str, Any], ...] = ()
    """The methods' options that differ from their defaults."""
    preparation: Preparation = field(default_factory=Preparation)

    def __post_init__(self) -> None:
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise InputError(f"There is no method {self.method!r}. Choose from: {', '.join(METHODS)}.")
        if as_count(self.k, "k") > MOST_CLUSTERS:
            raise InputError(f"k can be at most {MOST_CLUSTERS}, not {self.k}.")
        as_count(self.seed, "seed", 0)
        minkowski(self.p)
        given = dict(self.options)
        if unknown := given.keys() - OPTIONS.keys():
            raise InputError(
                f"There is no setting {sorted(unknown)[0]!r}. Choose from: {', '.join(OPTIONS)}."
            )
        checked = ((name, OPTIONS[name].checked(given[name])) for name in sorted(given))
        object.__setattr__(
            self, "options", tuple(pair for pair in checked if pair[1] != OPTIONS[pair[0]].default)
        )
        object.__setattr__(self, "metric", as_metric(self.metric).name)

    @property
    def chosen_metric(self) -> Metric:
        return minkowski(self.p) if self.metric == "minkowski" else as_metric(self.metric)

    @property
    def chosen_method(self) -> Method:
        return METHODS[self.method]

    @property
    def method_options(self) -> dict[str, Any]:
        """Every option of the chosen method, defaults included."""
        return {option.name: self.option(option.name) for option in self.chosen_method.options}

    def option(self, name: str) -> Any:
        return dict(self.options).get(name, OPTIONS[name].default)

    def with_options(self, **options: Any) -> Self:
        return replace(self, options=tuple((dict(self.options) | options).items()))

    def with_preparation(self, **changes: Any) -> Self:
        return replace(self, preparation=replace(self.preparation, **changes))

    def with_k(self, k: int) -> Self:
        """Starts given one by one cannot serve another k, so they give way to the default."""
        return self if k == self.k else replace(self.without_given_starts(), k=k)

    def without_given_starts(self) -> Self:
        if self.option("start") not in ("rows", "placed"):
            return self
        return self.with_options(start=OPTIONS["start"].default, start_rows=(), start_centres=())

    def essential(self) -> Self:
        """Without what the chosen method and metric ignore, so that equal runs have equal settings."""
        p = self.p if self.metric == "minkowski" else Settings.p
        return replace(self, p=p, options=tuple(self.method_options.items()))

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
