"""The user's choices about columns, blanks and scaling."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..errors import InputError
from ..fields import CHOICE, COLUMNS, ONE_TABLE
from ..tables.roles import ROLES, Role
from ..tables.table import Table
from .columns.headings import is_time
from .columns.selection import select
from .reshaping.plan import SUMMARIES, with_tuples
from .reshaping.planning import shaped
from .reshaping.tables import Reshaped
from .rows.filters import Filter, is_filter
from .steps import StepKind
from .values.scaling import SCALINGS

BLANKS = {"fill": "Fill them in", "skip": "Leave the row unclustered"}
COMPARISONS = {"auto": "Automatic", "shape": "By shape", "level": "By level"}
WEIGHT_RANGE = (0.01, 100.0)
_LISTS = "features roles weights logs set_aside undone categories orders keep summaries".split()  # noqa: SIM905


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
    keep: tuple[Filter, ...] = ()
    """Only rows that pass all are clustered: (column, its levels) or (column, least, most)."""
    drop_duplicates: bool = False
    """Leave a row unclustered if it repeats an earlier one, apart from its identifier."""
    per: str | None = field(default=None, metadata=COLUMNS)
    """Make one row for each value of this column. The other choices then name the columns that are built."""
    summaries: tuple[tuple[str, str], ...] = field(default=(), metadata=COLUMNS)
    """What to build for each: (column, one of SUMMARIES). With none, and no `across`, it is worked out."""
    across: str | None = field(default=None, metadata=COLUMNS)
    """Pivot: each summary is built once for each value of this column."""
    each_line: bool = False
    """The user was asked for `per`, and wants the lines as they are."""
    swap: bool = False
    """Rows become columns, and columns rows."""

    def __post_init__(self) -> None:
        try:
            for name in _LISTS:
                if (items := getattr(self, name)) is not None or name != "features":
                    object.__setattr__(self, name, _as_tuple(items))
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
        switches = (self.as_given, self.drop_duplicates, self.each_line, self.swap)
        if not all(isinstance(switch, bool) for switch in switches):
            return "as_given, drop_duplicates, each_line and swap must be true or false"
        if not all(map(is_filter, self.keep)):
            return "rows are kept by a column and its levels, or by a column and two limits"
        if unknown := [how for _, how in self.summaries if how not in SUMMARIES]:
            return f"a summary must be one of {', '.join(SUMMARIES)}, not {unknown[0]!r}"
        if self.per is None and (self.summaries or self.across):
            return "summaries and across need per, the column to make one row for"
        if self.per is not None and self.swap:
            return "rows cannot be both grouped and swapped"
        if not all(_is_order(levels) for _, levels in self.orders):
            return "an order lists two or more different answers, as text"
        if not all(WEIGHT_RANGE[0] <= weight <= WEIGHT_RANGE[1] for _, weight in self.weights):
            return "weights must lie between {:g} and {:g}".format(*WEIGHT_RANGE)
        if not all(role in ROLES and role != "feature" for _, role in self.roles):
            return "a role is unknown"
        if not all(isinstance(row, int) and 0 <= row < 2**31 for row in self.set_aside):
            return "rows are set aside by their number"
        if not all(isinstance(name, str) for name in self.named_columns):
            return "column names must be text"
        return None

    @property
    def named_columns(self) -> list[str]:
        singles = [
            name for name in (self.known_groups, self.order_by, self.per, self.across) if name is not None
        ]
        paired = [
            name for name, *_ in (*self.roles, *self.weights, *self.orders, *self.summaries, *self.keep)
        ]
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

    def reshaping(self, **changes: Any) -> Self:
        """With other rows and columns, to which the choices about the old ones no longer apply."""
        kept = ("scaling", "blanks", "as_given", "undone", "per", "summaries", "across", "each_line", "swap")
        return type(self)(**{name: getattr(self, name) for name in kept} | changes)

    def choosing(self, table: Table, features: Iterable[str]) -> Self:
        """With these features. Codes that were judged a category stay one, unless they tell the time."""
        table, before, features = shaped(table, self), self.roles_of(table), tuple(features)
        added = (name for name in features if before[name] == "category" and not is_time(name))
        codes = [
            name for name in added if table.frame[name].dtype.kind == "f" and name not in dict(self.orders)
        ]
        return replace(self, features=features, categories=(*self.categories, *codes))

    def undoing(self, kind: StepKind) -> Self:
        return replace(self, undone=(*self.undone, kind.value))

    def redoing(self, kind: StepKind) -> Self:
        return replace(self, undone=tuple(other for other in self.undone if other != kind))

    def require_columns(self, table: Table) -> None:
        table = shaped(table, self)
        known = {*table.guesses, *(table.source.guesses if isinstance(table, Reshaped) else ())}
        of_the_file = {self.per, self.across, *dict(self.summaries), *(self.features or ())}
        built = set(self.named_columns) - of_the_file - {name for name, *_ in self.keep}
        if unknown := [n for n in self.named_columns if n not in (table.guesses if n in built else known)]:
            raise InputError(f"The settings name a column “{unknown[0]}”, which {table.name} does not have.")

    def features_of(self, table: Table, takes_categories: bool = True) -> list[str]:
        return list(select(shaped(table, self), self, takes_categories).features)

    def roles_of(self, table: Table) -> dict[str, Role]:
        """Every column's role, with the user's choices applied."""
        table = shaped(table, self)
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


def _as_tuple(items: Any) -> tuple[Any, ...]:
    """A name alone stands for a list of one, and a dict for its pairs. Repeats are dropped."""
    if isinstance(items, str):
        return (items,)
    return tuple(dict.fromkeys(map(with_tuples, items.items() if isinstance(items, dict) else items)))


def _is_order(levels: Any) -> bool:
    texts = isinstance(levels, tuple) and all(isinstance(level, str) for level in levels)
    return texts and len(set(levels)) == len(levels) > 1
