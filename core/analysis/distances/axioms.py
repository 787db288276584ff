"""Does a metric behave as a distance should, on these rows?"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, row_keys, sample_rows
from ...compute import compiled, in_parallel, spans
from ...metrics import Space
from ...metrics.lanes import LANES, least_of, lesser, load, spread

MOST_ROWS = 1_000
_MOST_WORK = 4e9
_ROUNDING = 1e-9
_NO_ANGLE = 1e-15  # parallel rows differ by this much at most, once scaled to length 1


@dataclass(frozen=True)
class Shortcut:
    """Going from `start` to `end` through `via` is shorter than going straight there."""

    start: int
    via: int
    end: int
    direct: float
    legs: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Axioms:
    rows: Ints
    """Those checked: all, or a sample."""
    least: float
    greatest: float
    asymmetry: float
    """The largest difference between d(a, b) and d(b, a)."""
    false_twins: tuple[int, int] | None
    """Two rows that differ, and yet are at distance 0."""
    shortcut: Shortcut | None
    """The one that saves most."""
    pairs_with_shortcut: int


def check_axioms(space: Space, X: Floats, points: Floats) -> Axioms:
    """Tries every pair and every triple of up to MOST_ROWS rows."""
    rows = sample_rows(
        len(points), min(MOST_ROWS, int((_MOST_WORK / space.work_per_pair(points.shape[1])) ** 0.5))
    )
    table = space.distances(points[rows], points[rows])
    kinds = np.unique(row_keys(X[rows]), return_inverse=True)[1]
    no_distance = _NO_ANGLE if space.metric.is_angle else 0.0
    twins = np.argwhere((table <= no_distance) & (kinds != kinds[:, None]))

    savings = table - _shortest_detours(table)
    savings[savings <= _ROUNDING * table + _NO_ANGLE * table.max()] = 0
    shortcut = None
    if savings.any():
        start, end = np.unravel_index(savings.argmax(), savings.shape)
        via = (table[start] + table[end]).argmin()
        legs = (float(table[start, via]), float(table[via, end]))
        shortcut = Shortcut(int(rows[start]), int(rows[via]), int(rows[end]), float(table[start, end]), legs)
    return Axioms(
        rows,
        float(table.min()),
        float(table.max()),
        float(np.abs(table - table.T).max()),
        (int(rows[twins[0, 0]]), int(rows[twins[0, 1]])) if len(twins) else None,
        shortcut,
        int(np.count_nonzero(savings)),
    )


def _shortest_detours(table: Floats) -> Floats:
    """Above the diagonal, the least d(a, c) + d(c, b) over every c. Infinity elsewhere."""
    padded = np.pad(table, ((0, 0), (0, -len(table) % LANES)), constant_values=np.inf)
    detours, tasks = np.full(table.shape, np.inf), len(spans(len(table), table.size / 2))
    in_parallel(lambda task: _fill_detours(padded, task, tasks, detours), tasks)
    return detours


@compiled
def _fill_detours(table: Floats, start: int, step: int, detours: Floats) -> None:
    width = table.shape[1]
    for a in range(start, len(table), step):
        for b in range(a + 1, len(table)):
            best = spread(np.inf)
            for c in range(0, width, LANES):
                best = lesser(best, load(table, a * width + c) + load(table, b * width + c))
            detours[a, b] = least_of(best)
