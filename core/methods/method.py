"""What the app needs to know about a method. Each method's file declares one, and the registry lists it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from ..arrays import Floats, Ints
from ..compute import Progress, silent
from ..errors import InputError, TooManyRows
from ..metrics import Metric, Space

T = TypeVar("T")

SAMPLE_ROWS = 10_000


class Fit(Protocol):
    @property
    def labels(self) -> Ints:
        """A cluster per row, from 0 with none skipped; -1 for noise."""


@dataclass(frozen=True, eq=False)
class Centres:
    """A fit whose rule is "go to the nearest centre" has one of these, as `.assigner`."""

    points: Floats
    tie_order: Ints


@dataclass(frozen=True)
class Option:
    """A setting of one method. Names are unique across methods, unless they share the Option."""

    name: str
    label: str
    default: Any
    choices: Mapping[str, str] | None = None
    """Value -> plain words."""
    bounds: tuple[float, float] | None = None
    """For numbers. With a default of None, the option is a number that may be left unset."""
    replaces_k: bool = False
    """When set, it decides the number of clusters. Choosing a k unsets it."""

    def checked(self, value: Any) -> Any:
        """The value in its hashable form, or an InputError."""
        if value is None and self.default is None:
            return None
        if self.choices is not None:
            valid, wanted = (
                isinstance(value, str) and value in self.choices,
                f"one of {', '.join(self.choices)}",
            )
        elif self.bounds is not None:
            whole = isinstance(self.default, int)
            valid = (
                isinstance(value, int if whole else (int, float))
                and self.bounds[0] <= value <= self.bounds[1]
            )
            wanted = f"a {'whole ' * whole}number from {self.bounds[0]:g} to {self.bounds[1]:g}"
        elif isinstance(self.default, tuple):
            value = _frozen(value)
            valid, wanted = isinstance(value, tuple), "a list of numbers"
        else:
            valid, wanted = isinstance(value, bool), "true or false"
        if not valid:
            raise InputError(f"The setting {self.name} must be {wanted}, not {value!r}.")
        return value


SAMPLE = Option("sample", "Past the row limit, cluster a sample and assign the rest", False)
"""Listed by the methods for which that is sound. Other rows go to the fit's `.assigner`, if it has one, and
otherwise join their nearest sampled row."""


def _frozen(value: Any) -> Any:
    """Nested lists of numbers as tuples; None if anything else is inside."""
    if isinstance(value, list | tuple):
        items = tuple(map(_frozen, value))
        return None if None in items else items
    return value if isinstance(value, int | float) else None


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
    remember: Callable[[Hashable, Callable[[], Any]], Any] = lambda key, compute: compute()

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that other runs on these very points can share, such as a tree that is only cut elsewhere."""
        # Keeping the points with the value keeps their id from being used again.
        return self.remember((key, id(self.points)), lambda: (self.points, compute()))[1]


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    fit: Callable[[Job], Fit]
    options: tuple[Option, ...] = ()
    objection: Callable[[Metric, Mapping[str, Any]], str | None] = lambda metric, options: None
    """Why the method cannot take this metric with these options, as a sentence; None if it can."""
    most_rows: Callable[[Metric, Mapping[str, Any]], int | None] = lambda metric, options: None
    """The row limit with this metric and these options. The pipeline refuses more before any work starts."""

    def rows_to_fit(self, rows: int, metric: Metric, options: Mapping[str, Any]) -> int:
        """All of them, or the size of the sample that the options allow. Otherwise raises TooManyRows."""
        most = self.most_rows(metric, options)
        if most is None or rows <= most:
            return rows
        sample = min(most, SAMPLE_ROWS) if SAMPLE in self.options else None
        if sample and options.get(SAMPLE.name):
            return sample
        advice = "Use fewer rows, or k-means."
        if sample:
            advice = (
                f"It can cluster a random {sample:,} and assign the rest (the setting “{SAMPLE.name}”). "
                "K-means takes them all."
            )
        raise TooManyRows(
            f"{self.label} takes at most {most:,} rows with these settings, and there are {rows:,}. {advice}",
            sample,
        )
