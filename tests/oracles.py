"""Each metric as SciPy or plain NumPy computes it."""

import numpy as np
from scipy.spatial.distance import cdist

import core
from core.metrics import METRICS

ALL_METRICS = {
    **{
        name: name
        for name, metric in METRICS.items()
        if metric.centre and not metric.is_specialised and name != "minkowski"
    },
    "minkowski3": core.minkowski(3),
    "minkowski1.5": core.minkowski(1.5),
}
"""Every listed metric that suits any numbers and has centres. A new one needs its oracle below."""


def distances(name, A, B, table):
    """Between the rows of A and B, with the metric fitted to `table`."""
    if name.startswith("minkowski"):
        return cdist(A, B, "minkowski", p=float(name[9:]))
    if name == "mahalanobis":
        return cdist(A, B, name, VI=np.linalg.inv(np.atleast_2d(np.cov(table.T))))
    if name == "oblique":
        return cdist(A, B, "mahalanobis", VI=np.atleast_2d(np.corrcoef(table.T))) / A.shape[1]
    if name == "gower":
        return np.minimum(np.abs(A[:, None] - B) / np.ptp(table, axis=0), 1).mean(axis=2)
    if name == "lance":
        return cdist(A, B, "canberra") / A.shape[1]
    return cdist(A, B, "cityblock" if name == "manhattan" else name)


def loss_exponent(name):
    if name.startswith("minkowski"):
        return float(name[9:])
    return 2 if name in ("euclidean", "mahalanobis", "oblique") else 1


def clumps(seed, rows=90, features=4, groups=3):
    rng = np.random.default_rng(seed)
    return rng.uniform(2, 9, (groups, features))[rng.integers(groups, size=rows)] + rng.normal(
        size=(rows, features)
    )
