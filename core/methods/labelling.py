"""Rules that put rows which a method never saw into its clusters. Samples, models and Clusterer use them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats, Ints
from ..compute import Progress, part_of, silent, spans
from ..errors import InputError
from ..metrics import Space
from ..metrics.kernel import TILE
from ..metrics.spatial_tree import SpatialTree

_MOST_SEARCHED_IN_FULL = 2_048
_TASK = "Assigning the other rows"


@dataclass(frozen=True, eq=False)
class Labelled:
    labels: Ints
    remoteness: Floats
    """How far each row lies from its cluster, in the rule's own units. Not finite if past measuring."""
    memberships: Floats | None = None


@dataclass(frozen=True)
class Stored:
    """A rule's entries in a model file, and what they must fit."""

    numbers: Callable[..., Floats]
    """(name, *shape) -> that entry as a finite array, or an InputError. None stands for any length."""
    k: int
    features: int
    """The columns of X."""
    width: int
    """The columns of a point."""


def require_entry(sound: object, name: str) -> None:
    if not sound:
        raise InputError(f"Its entry {name!r} is not as Flockview writes it.")


class Labeller(ABC):
    """Immutable and picklable. A row's cluster depends on that row alone."""

    name: ClassVar[str]
    """In model files."""
    sentence: ClassVar[str]
    least_private_rows: ClassVar[int] = 2
    """The parameters of a cluster with fewer distinct rows give those rows away."""

    @abstractmethod
    def label(self, space: Space, X: Floats, points: Floats) -> Labelled:
        """`points` is `space.embed(X)`."""

    @abstractmethod
    def entries(self) -> dict[str, Any]:
        """The arrays that a model file keeps."""

    @classmethod
    @abstractmethod
    def from_entries(cls, stored: Stored) -> Self:
        """Check every value with `require_entry`: the file may be damaged."""


@dataclass(frozen=True, eq=False)
class Centres(Labeller):
    """One centre for each cluster."""

    name = "nearest centre"
    sentence = "Each row goes to its nearest centre."

    points: Floats
    tie_order: Ints

    def label(self, space: Space, X: Floats, points: Floats) -> Labelled:
        nearest = space.nearest(points, self.points, self.tie_order)
        return Labelled(nearest.labels, space.as_distances(nearest.costs))

    def entries(self) -> dict[str, Any]:
        return {"centres": self.points, "tie_order": self.tie_order}

    @classmethod
    def from_entries(cls, stored: Stored) -> Self:
        points = stored.numbers("centres", stored.k, stored.width)
        tie_order = stored.numbers("tie_order", stored.k)
        require_entry(sorted(tie_order) == list(range(stored.k)), "tie_order")
        return cls(points, tie_order.astype(np.int64))


@dataclass(frozen=True, eq=False)
class Prototypes(Labeller):
    """Any number of points for each cluster, so it may have any shape. They may be rows, or averages."""

    name = "nearest of several centres"
    sentence = "Each cluster has several centres, and each row goes to the cluster of its nearest one."

    points: Floats
    owners: Ints
    """The cluster of each point."""

    def label(self, space: Space, X: Floats, points: Floats) -> Labelled:
        nearest, costs = nearest_of(space, points, self.points)
        return Labelled(self.owners[nearest], space.as_distances(costs))

    def entries(self) -> dict[str, Any]:
        return {"prototypes": self.points, "owners": self.owners}

    @classmethod
    def from_entries(cls, stored: Stored) -> Self:
        points = stored.numbers("prototypes", None, stored.width)
        owners = stored.numbers("owners", len(points))
        require_entry(set(owners.tolist()) == set(range(stored.k)), "owners")
        return cls(points, owners.astype(np.int64))


def nearest_of(
    space: Space, points: Floats, others: Floats, progress: Progress = silent
) -> tuple[Ints, Floats]:
    """For each point, the position of the nearest of the others, and the cost to it."""
    if len(others) > _MOST_SEARCHED_IN_FULL and len(points) > TILE:
        return SpatialTree(space, others).nearest_to(points, part_of(progress, 0, 1, _TASK))
    nearest, costs = np.empty(len(points), dtype=np.int64), np.empty(len(points))
    for start, stop in spans(len(points), others.size, most_work=2e9):
        progress(start / max(len(points), 1), _TASK)
        found = space.nearest(points[start:stop], others)
        nearest[start:stop], costs[start:stop] = found.labels, found.costs
    return nearest, costs
