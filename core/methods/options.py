"""A method's own settings: what each may hold, and when it stops making sense."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError


@dataclass(frozen=True)
class Option:
    """A name means one thing in links and flags, so methods that share a name must share the Option."""

    name: str
    label: str
    default: Any
    choices: Mapping[str, str] | None = None
    """Value -> plain words."""
    bounds: tuple[float, float] | None = None
    """For numbers. With a default of None, the option is a number that may be left unset."""
    replaces_k: bool = False
    """When set, it decides the number of clusters. Choosing a k unsets it."""
    depends_on_scale: bool = False
    """A radius or a height: it means something else under another distance, scaling or table."""
    of_one_table: bool = False
    """Starts given one by one. They suit one table and one k, and leave nothing to the seed."""
    serves: tuple[str, str] | None = None
    """Another option and the one choice of it that reads this option. The two are dropped together."""

    def checked(self, given: Any) -> Any:
        """The value in its plain, hashable form, or an InputError."""
        value = plain_value(given)
        if value is None and self.default is None:
            return None
        if self.choices is not None:
            valid = isinstance(value, str) and value in self.choices
            wanted = f"one of {', '.join(self.choices)}"
        elif self.bounds is not None:
            low, high = self.bounds
            whole = isinstance(self.default, int)
            valid = type(value) in ((int,) if whole else (int, float)) and low <= value <= high
            wanted = f"{'a whole number' if whole else 'a number'} from {low:g} to {high:g}"
        elif isinstance(self.default, tuple):
            value = _nested_numbers(value)
            valid, wanted = isinstance(value, tuple), "a list of numbers"
        else:
            valid, wanted = isinstance(value, bool), "true or false"
        if not valid:
            raise InputError(f"The setting {self.name} must be {wanted}, not {given!r}.")
        return value


SAMPLE = Option("sample", "Past the row limit, cluster a sample or summary and assign the rest", True)
"""Listed by the methods for which that is sound."""

ANY_ORDER = Option("any_order", "Same result in any order of the rows", False)
"""For methods with random starts, whose fits know rows only by their labels and memberships."""


def plain_value(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's own, which JSON and links can hold."""
    return np.asarray(value).tolist() if isinstance(value, np.generic | np.ndarray) else value


def _nested_numbers(given: Any) -> Any:
    """Nested lists of numbers as tuples; None if anything else is inside."""
    value = plain_value(given)
    if isinstance(value, list | tuple | range):
        items = tuple(map(_nested_numbers, value))
        return None if None in items else items
    return value if isinstance(value, int | float) else None
