"""A Gaussian mixture beside scikit-learn's: rounds from the same start, and the whole default fit."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.mixture import GaussianMixture

import core
from core.methods.mixture.gaussians import GaussianModel, Gaussians

from .harness import Line, best_time, versus
from .inputs import make_rows

_ROUNDS, _WIDTH = 20, 1e-3


def run() -> Iterator[Line]:
    for case in (
        ("overlapping", 500, 2, 3, "full"),
        ("overlapping", 100_000, 8, 8, "full"),
        ("heavy-tailed", 20_000, 30, 5, "full"),
        ("duplicates", 50_000, 5, 10, "tied"),
        ("uniform", 10_000, 12, 12, "diag"),
        ("uniform", 3_000, 300, 20, "diag"),
    ):
        yield _rounds(*case)
    for table in (("overlapping", 500, 3, 4), ("separated", 100_000, 8, 8)):
        yield _whole_fit(*table)


def _rounds(kind: str, rows: int, features: int, k: int, shape: str) -> Line:
    X, model = make_rows(kind, rows, features), GaussianModel(shape, np.full(features, _WIDTH))
    start = model.start(X, core.kmeans(X, k, search=False).labels, k)

    def iterate() -> Gaussians:
        bells = start
        for _ in range(_ROUNDS):
            bells = model.improve(bells, X)[1]
        return bells

    precisions = 1 / start.spreads if shape == "diag" else np.linalg.inv(start.spreads)
    estimator = GaussianMixture(
        k,
        covariance_type=shape,
        tol=0,
        reg_covar=_WIDTH**2,
        max_iter=_ROUNDS,
        init_params="random_from_data",
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=precisions[0] if shape == "tied" else precisions,
    )
    with warnings.catch_warnings(action="ignore"):  # it is stopped early on purpose
        ours, peer = best_time(iterate), best_time(lambda: estimator.fit(X))
    agree = np.allclose(ours.value.means, peer.value.means_, atol=1e-6)
    return versus(
        f"{_ROUNDS} rounds, {shape}, {kind} {rows:,} x {features}, k = {k}",
        ours,
        "scikit-learn",
        peer,
        2,
        agree,
    )


def _whole_fit(kind: str, rows: int, features: int, k: int) -> Line:
    X = make_rows(kind, rows, features)

    def best_of_three_shapes() -> float:
        shapes = ("full", "tied", "diag")
        return min(
            GaussianMixture(k, covariance_type=one, tol=1e-4, n_init=4, random_state=0).fit(X).bic(X)
            for one in shapes
        )

    ours, peer = best_time(lambda: core.gaussian_mixture(X, k)), best_time(best_of_three_shapes)
    work = f"default fit, {kind} {rows:,} x {features}, k = {k}"
    return versus(
        work, ours, "three shapes from four starts", peer, 2, ours.value.bic < peer.value + 0.01 * rows
    )
