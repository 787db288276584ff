"""Seeded tables with a known answer."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from core.methods.method import Fit
from core.pipeline import Pipeline
from core.result import Result
from core.tables.table import table_from_frame


def _sharing_a_factor(rng, shape):
    return 0.8 * rng.normal(size=(shape[0], 1)) + 0.6 * rng.normal(size=shape)


def _mixed(rng, values):
    return values @ rng.normal(size=(values.shape[1],) * 2)


NOISE = {
    "uniform": lambda rng, shape: rng.random(shape),
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "correlated gaussian": lambda rng, shape: _mixed(rng, rng.normal(size=shape)),
    "correlated uniform": lambda rng, shape: _mixed(rng, rng.random(shape)),
    "correlated lognormal": lambda rng, shape: np.exp(_sharing_a_factor(rng, shape)),
    "survey": lambda rng, shape: rng.integers(1, 6, shape),
    "correlated survey": lambda rng, shape: np.round(3.3 + 1.2 * _sharing_a_factor(rng, shape)).clip(1, 5),
    "counts": lambda rng, shape: rng.poisson(np.exp(0.5 * _sharing_a_factor(rng, shape))),
    "heavy-tailed": lambda rng, shape: rng.normal(size=shape) / np.sqrt(rng.chisquare(3, (shape[0], 1))),
}


def separated(rng, k, features, rows):
    """Round groups of unequal size, with middles at least 7 standard deviations apart."""
    while True:
        middles = rng.uniform(-1, 1, (k, features)) * rng.choice([10, 20, 40])
        if pdist(middles).min() > 7:
            weights = rng.uniform(1, 3, k)
            return middles[rng.choice(k, rows, p=weights / weights.sum())] + rng.normal(size=(rows, features))


def pipeline_of(X):
    frame = pd.DataFrame(np.asarray(X, dtype=float)).add_prefix("x")
    return Pipeline(table_from_frame(frame, roles=dict.fromkeys(frame.columns, "feature")))


def with_labels(result, labels):
    """A result as a method without centres would give it."""
    return Result(result.dataset, result.settings, Fit(np.asarray(labels, dtype=np.int64)))
