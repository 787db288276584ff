"""The user's choices about columns, blanks and scaling."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..errors import InputError
from ..fields import CHOICE, COLUMNS, ONE_TABLE
from ..tables.roles import ROLES, Role
from ..tables.table import Table
from .columns import select
from .scaling import SCALINGS
from .steps import StepKind

BLANKS = {"fill": "Fill them in", "skip": "Leave the row unclustered"}
COMPARISONS = {"auto": "Automatic", "shape": "By shape", "level": "By level"}
WEIGHT_RANGE = (0.01, 100.0)


@dataclass(frozen=True)
class Preparation:
    """The defaults mean "as guessed"."""

    features: tuple[str, ...] | None = field(default=None, metadata=COLUMNS)
    roles: tuple[tuple[str, Role], ...] = field(default=(), metadata=COLUMNS)
    """Roles that replace the guesses, for columns that are not features."""
    weights: tuple[tuple[str, float], ...] = field(default=(), metadata=COLUMNS)
    """Each multiplies its column after scaling."""
    logs: tuple[str, ...] = field(default=(), metadata=COLUMNS)
    scaling: str = field(default="auto", metadata=CHOICE)
    blanks: str = field(default="fill", metadata=CHOICE)
    """Even "fill" leaves a row unclustered if most of it is blank."""
    known_groups: str | None = field(default=None, metadata=COLUMNS)
    order_by: str | None = field(default=None, metadata=COLUMNS)
    set_aside: tuple[int, ...] = field(default=(), metadata=ONE_TABLE)
    """Rows of the table to leave unclustered as extreme."""
    as_given: bool = False
    """No automatic step is taken, beyond the scaling."""
    undone: tuple[str, ...] = field(default=(), metadata=CHOICE)
    """The kinds of automatic step that are not taken."""
    categories: tuple[str, ...] = field(default=(), metadata=COLUMNS)
    """Columns whose values are only the same or different, though they be numbers or ordered answers."""
    orders: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Columns of ordered answers, each with its answers from low to high."""
    compare: str = field(default="auto", metadata=CHOICE)
    """Curves, by "shape" or by "level"."""

    def __post_init__(self) -> None:
        try:
            for name in (
                "features",
                "roles",
                "weights",
                "logs",
                "set_aside",
                "undone",
                "categories",
                "orders",
            ):
                if (items := getattr(self, name)) is not None or name != "features":
                    items = (
                        [items]
                        if isinstance(items, str)
                        else items.items()
                        if isinstance(items, dict)
                        else items
                    )
                    object.__setattr__(self, name, tuple(dict.fromkeys(map(_frozen, items))))
            problem = self._problem()
        except (TypeError, ValueError):
            problem = "a list is malformed"
        if problem:
            raise InputError(f"The preparation of the columns cannot be used: {problem}.")

    def _problem(self) -> str | None:
        if self.scaling not in SCALINGS:
            return f"scaling must be one of {', '.join(SCALINGS)}, not {self.scaling!r}"
        if self.blanks not in BLANKS:
            return f"blanks must be one of {', '.join(BLANKS)}, not {self.blanks!r}"
        if self.compare not in COMPARISONS:
            return f"compare must be one of {', '.join(COMPARISONS)}, not {self.compare!r}"
        if unknown := [kind for kind in self.undone if kind not in tuple(StepKind)]:
            return f"the steps that can be undone are {', '.join(StepKind)}, not {unknown[0]!r}"
        if not isinstance(self.as_given, bool):
            return "as_given must be true or false"
        if not all(_is_order(levels) for _, levels in self.orders):
            return "an order lists two or more different answers, as text"
        if not all(WEIGHT_RANGE[0] <= weight <= WEIGHT_RANGE[1] for _, weight in self.weights):
            return "weights must lie between {:g} and {:g}".format(*WEIGHT_RANGE)
        if not all(role in ROLES and role != "feature" for _, role in self.roles):
            return "a role is unknown"
        if not all(isinstance(row, int) and 0 <= row < 2**31 for row in self.set_aside):
            return "rows are set aside by their number"
        return (
            None if all(isinstance(name, str) for name in self.named_columns) else "column names must be text"
        )

    @property
    def named_columns(self) -> list[str]:
        singles = [name for name in (self.known_groups, self.order_by) if name is not None]
        paired = [name for name, _ in (*self.roles, *self.weights, *self.orders)]
        return [*(self.features or ()), *paired, *self.logs, *self.categories, *singles]

    @property
    def choice_of_columns(self) -> Self:
        """Without what has no bearing on which columns are clustered."""
        return replace(self, scaling="auto", blanks="fill", set_aside=(), compare="auto")

    @property
    def changes_values(self) -> bool:
        """No scaling means the values as they stand."""
        return not self.as_given and self.scaling != "none"

    def allows(self, kind: StepKind) -> bool:
        return not self.as_given and kind not in self.undone

    def undoing(self, kind: StepKind) -> Self:
        return replace(self, undone=(*self.undone, kind.value))

    def redoing(self, kind: StepKind) -> Self:
        return replace(self, undone=tuple(other for other in self.undone if other != kind))

    def renamed(self, rename: Callable[[str], str]) -> Self:
        return replace(
            self,
            features=None if self.features is None else tuple(map(rename, self.features)),
            roles=tuple((rename(name), role) for name, role in self.roles),
            weights=tuple((rename(name), weight) for name, weight in self.weights),
            logs=tuple(map(rename, self.logs)),
            categories=tuple(map(rename, self.categories)),
            orders=tuple((rename(name), levels) for name, levels in self.orders),
            known_groups=self.known_groups and rename(self.known_groups),
            order_by=self.order_by and rename(self.order_by),
        )

    def require_columns(self, table: Table) -> None:
        if unknown := [name for name in self.named_columns if name not in table.guesses]:
            raise InputError(f"The settings name a column “{unknown[0]}”, which {table.name} does not have.")

    def features_of(self, table: Table) -> list[str]:
        return list(select(table, self).features)

    def roles_of(self, table: Table) -> dict[str, Role]:
        """Every column's role, with the user's choices applied."""
        roles: dict[str, Role] = {
            name: "ignored" if guess.role == "feature" else guess.role
            for name, guess in table.guesses.items()
        }
        return roles | dict(self.roles) | dict.fromkeys(self.features_of(table), "feature")

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            return cls(**data)
        except TypeError as error:
            raise InputError(f"The preparation of the columns cannot be used: {error}.") from None


def _frozen(item: Any) -> Any:
    return tuple(map(_frozen, item)) if isinstance(item, list | tuple) else item


def _is_order(levels: Any) -> bool:
    texts = isinstance(levels, tuple) and all(isinstance(level, str) for level in levels)
    return texts and len(set(levels)) == len(levels) > 1
