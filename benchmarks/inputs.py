"""Seeded inputs of several kinds, so that no benchmark leans on one shape of data."""

import numpy as np

from core.arrays import Floats


def make_rows(kind: str, rows: int, features: int, groups: int = 8, seed: int = 0) -> Floats:
    rng = np.random.default_rng([seed, rows, features])
    if kind == "uniform":
        return rng.random((rows, features))
    reach = 10.0 if kind == "separated" else 4.0 / np.sqrt(features)
    centres = rng.normal(0, reach, (groups, features))[rng.integers(groups, size=rows)]
    if kind == "heavy-tailed":
        return centres + rng.standard_t(3, (rows, features))
    points = centres + rng.normal(size=(rows, features))
    return points[rng.integers(max(rows // 20, groups), size=rows)] if kind == "duplicates" else points
