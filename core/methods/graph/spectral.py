"""Spectral clustering (Ng, Jordan and Weiss): k-means on the graph's leading eigenvectors."""

import numpy as np

from ...arrays import Floats, Ints
from ...metrics import STRAIGHT_LINE
from ..borders.neighbourhood import Neighbourhood
from ..kmeans.fit import fit_kmeans
from ..kmeans.search import QUICK

USUAL_VECTORS = 20
_NEIGHBOURS = 10
_SPARE_VECTORS = 10
_PASSES, _DEGREE = 5, 12


def eigenvectors(near: Neighbourhood, count: int) -> Floats:
    """By Chebyshev-filtered subspace iteration. Unlike Lanczos, it finds all parts of a split graph."""
    from scipy.sparse import csr_array

    rows = len(near.points)
    ends = near.neighbours[:, : int(np.clip(rows // 6, 1, _NEIGHBOURS))]
    links = csr_array((np.ones(ends.size), ends.ravel(), np.arange(rows + 1) * ends.shape[1]), (rows, rows))
    links = links + links.T
    scale = links.sum(axis=1) ** -0.5
    walk = csr_array(links * scale * scale[:, None])
    vectors, damped = np.random.default_rng(0).normal(size=(rows, min(rows, count + _SPARE_VECTORS))), 0.5
    for _ in range(_PASSES):
        centre, half = (damped - 1) / 2, (damped + 1) / 2  # eigenvalues from -1 to `damped` are held down
        before, now = vectors, (walk @ vectors - centre * vectors) / half
        for _ in range(_DEGREE - 1):
            before, now = now, (walk @ now - centre * now) * (2 / half) - before
        basis = np.linalg.qr(now)[0]
        values, turns = np.linalg.eigh(basis.T @ (walk @ basis))
        vectors, damped = basis @ turns, max(values[0], 0.0)
    return vectors[:, : -count - 1 : -1]


def spectral_labels(vectors: Floats, k: int) -> Ints:
    leading = vectors[:, :k]
    directions = np.ascontiguousarray(leading / np.linalg.norm(leading, axis=1, keepdims=True).clip(1e-12))
    return fit_kmeans(STRAIGHT_LINE, directions, k, effort=QUICK).labels
