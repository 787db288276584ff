import numpy as np
import pytest

from core.compute import compiled
from core.metrics.power import arcsine, power


@pytest.mark.parametrize("exponent", [0.02, 1 / 3, 1.0, 1.7, 12.5, 50.0])
def test_agrees_with_the_standard_library(exponent):
    reach = 300 / max(exponent, 1)
    for base in 10 ** np.random.default_rng(0).uniform(-reach, reach, 500):
        assert power(base, exponent) == pytest.approx(base**exponent, rel=1e-13, abs=0)


def test_the_edges():
    assert [power(base, 2.5) for base in (0.0, 1e-200, 1.0, 4.0, 1e200, np.inf)] == [
        0,
        0,
        1,
        32,
        np.inf,
        np.inf,
    ]
    assert power(np.inf, 0.3) == np.inf


@compiled
def _arcsine(sine):
    return arcsine(sine)


def test_the_arcsine_agrees_with_numpy():
    for sine in (0, 1e-200, 0.5, 0.5 + 1e-16, 1 - 1e-16, 1, *np.random.default_rng(0).random(500)):
        assert _arcsine(float(sine)) == pytest.approx(np.arcsin(sine), rel=2e-15, abs=0)
