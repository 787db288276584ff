"""The border between two convex clusters: a valley along the line that best parts them.

It sees far shallower valleys than the curved tests do, and in any number of columns.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled
from ..trees.tree import root_of
from .counts import thinning
from .neighbourhood import Neighbourhood

NO_VALLEY = -1.0, 1.0
_BANDS = np.array([0.2, 0.35, 0.5, 0.6])  # the border's band, as shares of the way to each cluster's middle
_PEAKS = np.array([1.0, 1.0, 2.0, 1.0])  # the band inside a cluster, in interquartile ranges
_MOST_HOLLOW, _PROBES = 0.08, 64
_LINKS, _WHOLE = 10, 0.88
_TUBE_QUANTILE, _TUBE_MARGIN = 0.85, 1.5
_MOST_STRANGERS = 0.7  # other clusters' rows in the band, for each of the pair's own
_FLAT, _BELL = 0.6, 0.85  # kurtosis, as a share of a Gaussian's


def valley(
    near: Neighbourhood, labels: Ints, first: Ints, second: Ints, contacts: Floats
) -> tuple[float, float]:
    """How far the rows thin out, in standard errors; and their density there over the lower peak's."""
    points = near.points
    if not _is_convex(near, labels, first) or not _is_convex(near, labels, second):
        return NO_VALLEY
    rows, split = np.concatenate([first, second]), len(first)
    gaps = points.take(rows, axis=0)
    start, end = gaps[:split].mean(axis=0), gaps[split:].mean(axis=0)
    gaps[:split] -= start
    gaps[split:] -= end
    axis = end - start
    direction, own_along = _discriminant(gaps, split, axis)
    along = points @ direction - start @ direction
    across = points - start - np.outer(along, axis)
    along[rows] = own_along
    along += _blur(near, direction, axis) * near.jitter
    sides = np.sort(along[first]), np.sort(along[second])
    cut = np.partition(along[rows], (split - 1, split))[split - 1 : split + 1].sum() / 2
    middles = np.array([(side[len(side) // 2] + side[(len(side) - 1) // 2]) / 2 for side in sides])
    if not middles[0] < cut < middles[1]:
        return NO_VALLEY
    # The valley must hold on the line between the centres, and wherever the clusters touch.
    routes = np.vstack([contacts - start - np.outer((contacts - start) @ direction, axis), 0 * axis])
    is_pair = np.zeros(len(labels), dtype=np.bool_)
    is_pair[rows] = True
    widths = _BANDS * (middles[1] - middles[0])
    # Slices of a flat-topped shape thin out by its outline alone, so they need a deeper valley.
    allowed = np.interp(min(_kurtosis(gaps[:split]), _kurtosis(gaps[split:])), (_FLAT, _BELL), (0.5, 1.0))
    found = np.empty((2, len(_BANDS), 2))
    for side, (own, ordered) in enumerate(zip((first, second), sides, strict=True)):
        offsets = across.take(own, axis=0)
        rank = int(_TUBE_QUANTILE * (len(own) - 1))
        tube = _TUBE_MARGIN * np.partition(np.einsum("ij,ij->i", offsets, offsets), rank)[rank] + 1e-18
        quartiles = max((ordered[3 * len(own) // 4] - ordered[len(own) // 4]) / 2, 1e-9)
        reaches = np.minimum(quartiles * _PEAKS, (1 - _BANDS) * abs(middles[side] - cut))
        _compare_bands(
            along, across, is_pair, routes, tube, cut, middles, side, reaches, widths, allowed, found
        )
    evidence = found[..., 0].min(axis=0)
    return float(evidence.max()), float(found[..., 1].max(axis=0).min())


def _is_convex(near: Neighbourhood, labels: Ints, own: Ints) -> bool:
    """In one piece, and not hollow. Between other shapes a straight line can find a valley that is none."""
    if len(own) < 2 or _hollow_share(near.points, near.radii[2], own) > _MOST_HOLLOW:
        return False
    if near.is_coarse.any():  # steps cut the graph of any cluster to pieces
        return True
    links = min(_LINKS, near.neighbours.shape[1])
    return _largest_piece(near.neighbours, links, labels, own) > _WHOLE * len(own)


def _discriminant(gaps: Floats, split: int, axis: Floats) -> tuple[Floats, Floats]:
    """Fisher's direction, and each row's place on it: 0 at the first centre and 1 at the second.

    A row is placed as if it had been left out of the fit, or in many columns any two sets would look apart.
    """
    count, features = gaps.shape
    within = gaps.T @ gaps / count
    within.flat[:: features + 1] += within.trace() * (2 / count + 1e-6 / features) + 1e-18
    inverse = np.linalg.inv(within)
    separation = axis @ inverse @ axis + 1e-12
    direction = inverse @ axis / separation
    offsets, share = gaps @ direction, 1 - split / count
    leverages = np.minimum(
        (np.einsum("ij,ij->i", gaps @ inverse, gaps) - offsets**2 * separation) / count, 0.9
    )
    sides = (np.arange(count) >= split) - share
    targets = sides * (1 + 1 / (share * (1 - share) * separation))
    return direction, share + (offsets + sides - leverages * targets) / (1 - leverages)


def _blur(near: Neighbourhood, direction: Floats, axis: Floats) -> float:
    """Enough to fill the valley between any one column's steps: a flag or a rating alone makes no group."""
    if not near.steps.any():
        return 0.0
    jumps = np.abs(near.loadings @ direction) * near.jumps(axis)
    return float(np.bincount(near.sources, jumps).max()) / 2


def _kurtosis(gaps: Floats) -> float:
    """Mardia's, as a share of a Gaussian's. It tells flat from bell-shaped only in a few columns."""
    count, features = gaps.shape
    if features > 3 or count < 20:
        return 1.0
    spread = gaps.T @ gaps / count
    spread.flat[:: features + 1] += 1e-9 * spread.trace() + 1e-18
    squares = np.einsum("ij,ij->i", gaps @ np.linalg.inv(spread), gaps)
    return float(squares @ squares / count / (features * (features + 2)) * (count + 1) / (count - 1))


@compiled
def _largest_piece(neighbours: Ints, links: int, labels: Ints, own: Ints) -> int:
    parents, sizes = np.arange(len(labels)), np.zeros(len(labels), np.int64)
    for row in own:
        root = root_of(parents, row)
        for rank in range(links):
            other = np.uint64(neighbours[row, rank])
            if parents[other] != root and labels[other] == labels[row]:
                other_root = root_of(parents, np.int64(other))
                root, joined = min(root, other_root), max(root, other_root)
                parents[joined] = root
                parents[other] = root
    for row in own:
        sizes[root_of(parents, row)] += 1
    return sizes.max()


@compiled
def _hollow_share(points: Floats, radii: Floats, own: Ints) -> float:
    """Of the ways from a row to its cluster's centre, those that lead through empty space."""
    features = points.shape[1]
    centre, probe = np.zeros(features), np.zeros(features)
    for row in own:
        for f in range(features):
            centre[f] += points[row, f] / len(own)
    probes = hollow = 0
    for place in range(0, len(own), 1 + len(own) // _PROBES):
        probes += 1
        hollow += 1
        for f in range(features):
            probe[f] = centre[f] + (points[own[place], f] - centre[f]) * (0.25 + 0.5 * (probes % 2))
        for row in own:
            square = 0.0
            for f in range(features):
                square += (probe[f] - points[row, f]) ** 2
            if square <= radii[own[place]] ** 2:
                hollow -= 1
                break
    return hollow / probes


@compiled
def _compare_bands(
    along: Floats,
    across: Floats,
    is_pair: np.ndarray,
    routes: Floats,
    tube: float,
    cut: float,
    middles: Floats,
    side: int,
    reaches: Floats,
    widths: Floats,
    allowed: float,
    found: Floats,
) -> None:
    """Counts the rows in a tube: at one cluster's middle, and at the border by the most crowded route."""
    peaks, borders = np.zeros(len(_BANDS)), np.zeros((2, len(routes), len(_BANDS)))
    widest = reaches.max()
    for row in range(len(along)):
        from_middle = abs(along[row] - middles[side])
        from_cut = (along[row] - cut) / (middles[int(along[row] > cut)] - cut)
        if is_pair[row] and from_middle <= widest:
            square = 0.0
            for f in range(across.shape[1]):
                square += across[row, f] ** 2
            for band in range(len(_BANDS)):
                peaks[band] += square <= tube and from_middle <= reaches[band]
        for route in range(len(routes) if from_cut < _BANDS[-1] else 0):
            square = 0.0
            for f in range(across.shape[1]):
                square += (across[row, f] - routes[route, f]) ** 2
            for band in range(len(_BANDS) if square <= tube else 0):
                borders[int(is_pair[row]), route, band] += from_cut < _BANDS[band]
    for band in range(len(_BANDS)):
        border = 0.0
        for route in range(len(routes)):
            own = borders[1, route, band]
            border = max(border, own + min(borders[0, route, band], _MOST_STRANGERS * own))
        found[side, band, 0] = thinning(peaks[band], 2 * reaches[band], border, allowed * widths[band])
        found[side, band, 1] = (border + 0.5) / widths[band] / ((peaks[band] + 0.5) / (2 * reaches[band]))
