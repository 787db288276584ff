"""t-SNE from a matrix of distances, with every pair's repulsion exact.

For the few thousand rows that a map is made from, that is faster than Barnes-Hut, takes any metric, and can
report its progress.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, in_parallel, silent, spans

PERPLEXITY = 30
_ROUNDS, _EARLY_ROUNDS, _EXAGGERATION = 400, 100, 12.0
_SEARCH_ROUNDS = 20


def tsne(distances: Floats, start: Floats, progress: Progress = silent) -> Floats:
    """`start` is any flat picture of the same rows. The map keeps its rough arrangement."""
    count = len(distances)
    near, affinities = _affinities(distances)
    xy = np.ascontiguousarray(((start - start.mean(axis=0)) / (start[:, 0].std() or 1.0) * 1e-4).T)
    step, gains = np.zeros_like(xy), np.ones_like(xy)
    for number in range(_ROUNDS):
        progress(number / _ROUNDS, "Drawing the neighbour map")
        exaggeration, momentum = (_EXAGGERATION, 0.5) if number < _EARLY_ROUNDS else (1.0, 0.8)
        pull = np.zeros_like(xy)
        _attract(xy, near, affinities, pull)
        gradient = exaggeration * pull - _repulsion(xy.astype(np.float32))
        gains = np.where(gradient * step < 0, gains + 0.2, gains * 0.8).clip(0.01)
        step = momentum * step - count / exaggeration * gains * gradient
        xy += step
    return np.ascontiguousarray(xy.T)


def _affinities(distances: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest rows, and its affinity to each, from a Gaussian of the right perplexity."""
    count = len(distances)
    perplexity = min(PERPLEXITY, (count - 1) / 3)
    others = distances / (distances.max() or 1.0) + np.diag(np.full(count, np.inf))
    near = np.argpartition(others, round(3 * perplexity) - 1, axis=1)[:, : round(3 * perplexity)].copy()
    squares = np.take_along_axis(others, near, axis=1) ** 2
    squares -= squares.min(axis=1, keepdims=True)
    sharpness = np.zeros((count, 1))  # its logarithm, found by halving
    for width in 40.0 / 2 ** np.arange(1, _SEARCH_ROUNDS):
        scaled = squares * np.exp(sharpness)
        weights = np.exp(-scaled)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * scaled).sum(axis=1, keepdims=True) / total
        sharpness += np.where(entropy > np.log(perplexity), width, -width)
    return near, weights / total / (2 * count)


def _repulsion(xy: np.ndarray) -> Floats:
    parts = spans(xy.shape[1], 2 * xy.shape[1])

    def push(task: int) -> np.ndarray:
        x, y = (np.ascontiguousarray(values[slice(*parts[task])]) for values in xy)
        sums = np.zeros((3, len(x)), dtype=np.float32)
        _repel(xy, x, y, *sums)
        return sums

    sums = np.hstack(in_parallel(push, len(parts))).astype(np.float64)
    return sums[:2] / max(sums[2].sum() - xy.shape[1], 1e-12)


@compiled
def _attract(xy: Floats, near: Ints, affinities: Floats, pull: Floats) -> None:
    for i in range(len(near)):
        for place in range(near.shape[1]):
            j = near[i, place]
            across, up = xy[0, i] - xy[0, j], xy[1, i] - xy[1, j]
            force = affinities[i, place] / (1 + across * across + up * up)
            pull[0, i] += force * across
            pull[1, i] += force * up
            pull[0, j] -= force * across
            pull[1, j] -= force * up


@compiled
def _repel(
    xy: np.ndarray, x: np.ndarray, y: np.ndarray, push_x: np.ndarray, push_y: np.ndarray, total: np.ndarray
) -> None:
    one = np.float32(1)
    for j in range(xy.shape[1]):
        other_x, other_y = xy[0, j], xy[1, j]
        for i in range(len(x)):  # innermost, so that it vectorises with no sum reordered
            across, up = x[i] - other_x, y[i] - other_y
            closeness = one / (one + across * across + up * up)
            push_x[i] += closeness * closeness * across
            push_y[i] += closeness * closeness * up
            total[i] += closeness
