"""The fuzzy equivalence relation: similarities closed under max–min composition, and cut at a level λ.

The strongest chain between two rows runs along the spanning tree, so no matrix is needed to find the classes.
"""

import math
from dataclasses import dataclass, field
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints
from ...compute import Progress, silent
from ...errors import InputError
from ...metrics import MetricLike, Space
from ...metrics.space import MOST_PAIRWISE_ROWS
from ...metrics.spatial_tree import SpatialTree
from ..method import Job, Method
from ..options import SAMPLE, Option
from .spanning_tree import SpanningTree, most_rows_for_a_tree, shared_tree
from .tree import TreeCut, cut_tree

LEVEL_TOLERANCE = 1e-12
"""1 - 0.1 x 6 is just under 0.4 in floating point, and must still pass λ = 0.4."""


@dataclass(frozen=True, eq=False)
class FuzzyRelation:
    tree: SpanningTree
    c: float
    """Similarity is 1 - c x distance, and never below 0."""
    space: Space = field(repr=False)
    points: Floats = field(repr=False)

    def as_similarities(self, distances: ArrayLike) -> Floats:
        return np.maximum(1 - self.c * np.asarray(distances), 0.0)

    @property
    def levels(self) -> Floats:
        """The λ at which each merge of the tree happens, falling."""
        return self.as_similarities(self.tree.heights)

    def similarity(self, rows: Ints | None = None) -> Floats:
        """R, for every row or for these."""
        points = self.points[self._for_a_matrix(rows)]
        return self.as_similarities(self.space.distances(points, points))

    def closure(self, rows: Ints | None = None) -> Floats:
        """The transitive closure of R. Chains may pass through any row, listed or not."""
        return self.as_similarities(self.tree.cophenetic(self._for_a_matrix(rows)))

    def cut(self, level: float) -> Ints:
        """The classes at this λ."""
        return self.tree.cut_at(self.height_at(level))

    def count_at(self, level: float) -> int:
        return self.tree.count_at(self.height_at(level))

    def height_at(self, level: float) -> float:
        if not isinstance(level, Real) or not 0 <= level <= 1:
            raise InputError(f"The level λ must be a number from 0 to 1, not {level!r}.")
        return np.inf if level <= LEVEL_TOLERANCE else (1 - level + LEVEL_TOLERANCE) / self.c

    def level_for(self, k: int) -> float:
        """The level at which the classes first number k or fewer. Ties can rule out exactly k."""
        return float(self.as_similarities(self.tree.height_range(k)[0]))

    def _for_a_matrix(self, rows: Ints | None) -> Ints:
        rows = np.arange(len(self.points)) if rows is None else np.asarray(rows)
        if len(rows) > MOST_PAIRWISE_ROWS:
            raise InputError(f"A full matrix takes at most {MOST_PAIRWISE_ROWS:,} rows, not {len(rows):,}.")
        return rows


@dataclass(frozen=True, eq=False)
class LevelCut(TreeCut[SpanningTree]):
    relation: FuzzyRelation
    level: float


def fuzzy_equivalence(
    X: ArrayLike, metric: MetricLike = "euclidean", c: float | None = None, *, progress: Progress = silent
) -> FuzzyRelation:
    """By default c is 1 / the largest distance. For a given R, pass 1 - R as "precomputed", with c = 1."""
    return FUZZY_EQUIVALENCE.run(FUZZY_EQUIVALENCE.job(X, metric, progress=progress, c=c)).relation


def _usual_c(job: Job, tree: SpanningTree) -> float:
    if tree.distinct == 1:
        return 1.0
    largest = tree.largest_cost or job.once(
        "largest cost", lambda: SpatialTree(job.space, job.points).farthest_pair()[0]
    )
    return 1 / float(job.space.as_distances(largest))


def _rounded_down(relation: FuzzyRelation, level: float) -> float:
    """As few digits as leave the classes the same, so that typing the level that is shown repeats them."""
    shorter = (math.floor((level + LEVEL_TOLERANCE / 2) * 10**digits) / 10**digits for digits in range(2, 12))
    return next((short for short in shorter if relation.count_at(short) == relation.count_at(level)), level)


def _fit(job: Job) -> LevelCut:
    tree, c, level = shared_tree(job), job.options["c"], job.options["level"]
    if c is None:  # similarities from 0 to 1 became distances as 1 - s, and c = 1 gives them back
        c = min(_usual_c(job, tree), 1.0 if job.from_similarities else np.inf)
    relation = FuzzyRelation(tree, c, job.space, job.points)
    if level is None:
        tree.require_cuttable(job.k)
        level = _rounded_down(relation, relation.level_for(job.k))
    cut = cut_tree(tree, job.k, relation.height_at(level))
    return LevelCut(cut.labels, tree, cut.height, relation, level)


_C = Option(
    "c", "Similarity lost per unit of distance (c)", None, bounds=(1e-300, 1e300), depends_on_scale=True
)
FUZZY_EQUIVALENCE = Method(
    "fuzzy_equivalence",
    "Fuzzy equivalence",
    _fit,
    (Option("level", "Level λ", None, bounds=(0, 1), replaces_k=True, depends_on_scale=True), _C, SAMPLE),
    most_rows=most_rows_for_a_tree,
)
