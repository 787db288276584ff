"""What the app needs to know about a method. Each method's file declares one, and the registry lists it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..arrays import Floats, Ints
from ..compute import Progress, silent
from ..errors import InputError
from ..metrics import Metric, Space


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


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    fit: Callable[[Job], Fit]
    options: tuple[Option, ...] = ()
    objection: Callable[[Metric, Mapping[str, Any]], str | None] = lambda metric, options: None
    """Why the method cannot take this metric with these options, as a sentence; None if it can."""
