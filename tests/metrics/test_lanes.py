"""Each operation on lanes against NumPy."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from core.compute import compiled
from core.metrics import lanes
from core.metrics.lanes import LANES, SQUARE, load, store

A, B = np.random.default_rng(0).normal(0, 50, (2, LANES))
B[:3] = A[:3]


@compiled
def _operations(given, found):
    a, b = load(given, 1), load(given, 1 + LANES)  # off any cache line's edge
    results = (
        *(a + b, a - b, a * b, a / b, 2 - a, a / 4.0),
        *(lanes.lesser(a, b), lanes.greater(a, 0.0), lanes.if_less(a, b, 1.0, b), lanes.magnitude(a)),
        *(lanes.root(lanes.magnitude(a)), lanes.nearest_whole(a), lanes.binary_exponent(lanes.magnitude(a))),
        *(lanes.two_to_the(lanes.nearest_whole(a)), lanes.spread(7), lanes.lane_numbers()),
        lanes.with_lane(a, 5, -1.0),
    )
    for place in range(len(results)):
        store(found, place * LANES, results[place])
    return lanes.sum_of(lanes.nearest_whole(a)), lanes.least_of(a), lanes.most_of(a), lanes.lane(a, LANES - 1)


@compiled
def _on_floats(a, b):
    return lanes.lesser(a, b), lanes.greater(a, b), lanes.if_less(a, b, 1, 2), lanes.root(lanes.magnitude(a))


@compiled
def _turn(rows, chosen, feature, tile, place):
    lanes.prefetch(rows, feature)
    lanes.turn_square(rows, chosen, feature, tile, place)


@compiled
def _copy(source, start, target, place):
    store(target, place, load(source, start))


def test_every_operation_is_numpys():
    expected = [
        *(A + B, A - B, A * B, A / B, 2 - A, A / 4),
        *(np.minimum(A, B), np.maximum(A, 0), np.where(A < B, 1, B), abs(A)),
        *(np.sqrt(abs(A)), np.rint(A), np.frexp(A)[1] - 1),
        *(2 ** np.rint(A), np.full(LANES, 7), np.arange(LANES)),
        np.where(np.arange(LANES) == 5, -1, A),
    ]
    found = np.empty((len(expected), LANES))
    assert _operations(np.concatenate([[0], A, B]), found) == (np.rint(A).sum(), A.min(), A.max(), A[-1])
    assert_array_equal(found, expected)


def test_the_same_functions_take_floats():
    assert _on_floats(-9.0, 2.0) == (-9, 2, 1, 3)


def test_a_square_is_turned_and_nothing_else_is_written():
    rows, chosen = np.arange(20.0 * 11).reshape(20, 11), (19, 0, 3, 3, 7, 12, 1, 5)
    tile, expected = np.zeros((2, SQUARE, LANES))
    _turn(rows, chosen, 3, tile, 16)
    expected[:, 16 : 16 + SQUARE] = rows[list(chosen), 3:].T
    assert_array_equal(tile, expected)


@pytest.mark.parametrize("wrong", [np.zeros(LANES, np.float32), np.zeros(2 * LANES)[::2]])
def test_only_contiguous_float64_is_loaded(wrong):
    with pytest.raises(numba.TypingError):
        _copy(wrong, 0, np.zeros(LANES), 0)


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="runs under NUMBA_BOUNDSCHECK=1")
@pytest.mark.parametrize(("start", "place"), [(1, 0), (0, 1), (-1, 0)])
def test_bounds_checks_reach_lanes(start, place):
    with pytest.raises(IndexError):
        _copy(np.zeros(LANES), start, np.zeros(LANES), place)
