"""Sums of squared gaps between long rows, where a tile no longer fits the processor's cache.

Rows are read in place, four against three at a time, which is the plan of a matrix product. But gaps are
still plain differences, so large close values keep their digits. Only the order of the sum differs from
the distance kernel's, which `rounding` bounds.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..compute import compiled, in_parallel, spans
from . import forms
from .kernel import TILE, close, distance_of
from .lanes import Lanes, greater, if_less, lesser, load, spread

LEAST_FEATURES = 192
_STRETCH = 512  # features taken at once, so that four rows stay in the nearest cache
_BLOCK = 48  # rows that stay in the next one


def is_wide(form: forms.Form, features: int) -> bool:
    return form in (forms.SQUARES, forms.ANGLE) and features >= LEAST_FEATURES


def distances(form: int, points: Floats, rows: Ints, others: Ints) -> Floats:
    """A line for each of points[others], and a column for each of points[rows]."""
    table, blocks = np.empty((len(others), len(rows))), -(-len(others) // _BLOCK)
    parts = spans(blocks, _BLOCK * len(rows) * points.shape[1] / 2)

    def fill(task: int) -> None:
        start, stop = (edge * _BLOCK for edge in parts[task])
        _fill_distances(form, points, rows, others[start:stop], table[start:stop])

    in_parallel(fill, len(parts))
    return table


@compiled(inline=True)
def rounding(features: int) -> float:
    """The most by which two orders of one sum of squares can differ, as a share of it."""
    return features * 2.0**-51


@compiled(inline=True)
def rank_centres(
    form: int, points: Floats, rows: Ints, centres: Floats, numbers: Ints, sums: Floats
) -> tuple[Lanes, Lanes, Lanes]:
    """Like the kernel's, for up to TILE rows. `numbers` counts the centres; `sums` is k x TILE of room."""
    _sum_squares(points, rows, centres, numbers, sums)
    nearest, best, second = spread(0.0), spread(np.inf), spread(np.inf)
    for centre in range(len(centres)):
        costs = close(form, load(sums, centre * TILE), points.shape[1])
        nearest = if_less(costs, best, centre, nearest)
        second = lesser(second, greater(costs, best))
        best = lesser(costs, best)
    return nearest, best, second


@compiled(in_any_order=True)
def own_costs(
    form: int, points: Floats, centres: Floats, labels: Ints, start: int, stop: int, costs: Floats
) -> None:
    for row in range(start, stop):
        total, centre = 0.0, np.uint64(labels[row])
        for f in range(points.shape[1]):
            total += (points[np.uint64(row), f] - centres[centre, f]) ** 2
        costs[row] = close(form, total, points.shape[1])


@compiled
def _fill_distances(form: int, points: Floats, rows: Ints, others: Ints, table: Floats) -> None:
    for first in range(0, len(others), _BLOCK):
        block = table[first : first + _BLOCK]
        _sum_squares(points, rows, points, others[first : first + _BLOCK], block)
        flat = block.reshape(-1)
        if form == forms.SQUARES.code:  # named, so that the roots are taken side by side
            for place in range(len(flat)):
                flat[place] = distance_of(forms.SQUARES.code, 2.0, flat[place])
        else:
            for place in range(len(flat)):
                flat[place] = close(form, flat[place], points.shape[1])


@compiled(in_any_order=True)
def _sum_squares(points: Floats, rows: Ints, others: Floats, chosen: Ints, sums: Floats) -> None:
    """sums[j, i] is for others[chosen[j]] and points[rows[i]]. A short last group repeats its last row."""
    features, last_row, last_other = points.shape[1], len(rows) - 1, len(chosen) - 1
    stretches = -(-features // _STRETCH)
    sums[:] = 0.0
    for stretch in range(stretches):
        start = np.uint64(stretch * _STRETCH)
        count = min(_STRETCH, features - stretch * _STRETCH)
        for i in range(0, len(rows), 4):
            a, b = np.uint64(rows[i]), np.uint64(rows[min(i + 1, last_row)])
            c, d = np.uint64(rows[min(i + 2, last_row)]), np.uint64(rows[min(i + 3, last_row)])
            for j in range(0, len(chosen), 3):
                x, y = np.uint64(chosen[j]), np.uint64(chosen[min(j + 1, last_other)])
                z = np.uint64(chosen[min(j + 2, last_other)])
                ax = bx = cx = dx = ay = by = cy = dy = az = bz = cz = dz = 0.0
                for step in range(count):
                    f = start + np.uint64(step)
                    four = (points[a, f], points[b, f], points[c, f], points[d, f])
                    ax, bx, cx, dx = _add_squares((ax, bx, cx, dx), four, others[x, f])
                    ay, by, cy, dy = _add_squares((ay, by, cy, dy), four, others[y, f])
                    az, bz, cz, dz = _add_squares((az, bz, cz, dz), four, others[z, f])
                _enter((ax, bx, cx, dx), sums, j, i, last_row)
                if j + 1 <= last_other:
                    _enter((ay, by, cy, dy), sums, j + 1, i, last_row)
                if j + 2 <= last_other:
                    _enter((az, bz, cz, dz), sums, j + 2, i, last_row)


_Four = tuple[float, float, float, float]


@compiled(inline=True, in_any_order=True)
def _add_squares(totals: _Four, four: _Four, value: float) -> _Four:
    a, b, c, d = four[0] - value, four[1] - value, four[2] - value, four[3] - value
    return totals[0] + a * a, totals[1] + b * b, totals[2] + c * c, totals[3] + d * d


@compiled(inline=True)
def _enter(totals: _Four, sums: Floats, j: int, i: int, last_row: int) -> None:
    line, place = np.uint64(j), np.uint64(i)
    sums[line, place] += totals[0]
    if i + 1 <= last_row:
        sums[line, place + np.uint64(1)] += totals[1]
    if i + 2 <= last_row:
        sums[line, place + np.uint64(2)] += totals[2]
    if i + 3 <= last_row:
        sums[line, place + np.uint64(3)] += totals[3]
