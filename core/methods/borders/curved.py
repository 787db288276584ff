"""Borders of any shape: a gap that many rows line, or a neck that few neighbours cross."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...compute import compiled
from .counts import thinning

_CHANCE_WIDENING = 0.9  # of a radius's logarithm at one neighbour; it falls as the root of their number
_PLAIN_WIDENING = 0.4  # beyond that, a row counts in full
_MOST_OWN, _MOST_OTHERS = 400, 500
_NECK_SHARE = 0.6  # a cut that follows chance gaps is crossed this much less
_LAYERS = 4


@compiled
def count_crossings(neighbours: Ints, labels: Ints, crossings: Floats) -> None:
    """From each cluster to each other, the nearer neighbours counting for more."""
    for row in range(len(labels)):
        for rank in range(neighbours.shape[1]):
            other = labels[neighbours[row, rank]]
            if other != labels[row] and min(other, labels[row]) >= 0:
                crossings[labels[row], other] += 1 / (rank + 1)


@compiled
def find_contacts(
    points: Floats,
    neighbours: Ints,
    distances: Floats,
    radii: Floats,
    labels: Ints,
    rows: Ints,
    label_sum: int,
    saddles: Floats,
    contacts: Floats,
) -> bool:
    """Whether the two clusters of `rows` touch. If so, it fills in where.

    A saddle is the radius at the most crowded crossing, for each scale. The contacts are those crossings,
    and last the average of all.
    """
    total = 0.0
    for row in rows:
        for rank in range(neighbours.shape[1]):
            other = neighbours[row, rank]
            if labels[other] + labels[row] == label_sum:
                weight = 1 / (rank + 1.0) ** 2
                total += weight
                for f in range(points.shape[1]):
                    contacts[-1, f] += weight * (points[row, f] + points[other, f]) / 2
                for scale in range(len(radii)):
                    reach = max(distances[row, rank], radii[scale, row], radii[scale, other])
                    if reach < saddles[scale]:
                        saddles[scale] = reach
                        for f in range(points.shape[1]):
                            contacts[scale, f] = (points[row, f] + points[other, f]) / 2
    for f in range(points.shape[1] if total else 0):
        contacts[-1, f] /= total
    return total > 0


@compiled
def rows_lining_gap(
    points: Floats, radii: Floats, scales: Ints, saddles: Floats, smaller: Ints, larger: Ints
) -> float:
    """How many rows stand at the gap, far more crowded than it is: on the worse side, at the best scale.

    Chance leaves gaps in a thin line too, but few rows stand at those.
    """
    most = 0.0
    for scale in range(len(scales)):
        chance, saddle = _CHANCE_WIDENING / math.sqrt(scales[scale]), saddles[scale]
        lining = _lining(points, radii, scale, saddle, chance, smaller, larger)
        if lining > most:
            most = max(most, min(lining, _lining(points, radii, scale, saddle, chance, larger, smaller)))
    return most


@compiled(inline=True)
def _lining(
    points: Floats, radii: Floats, scale: int, saddle: float, chance: float, own: Ints, others: Ints
) -> float:
    stride, total = 1 + len(own) // _MOST_OWN, 0.0
    for place in range(0, len(own), stride):
        row = own[place]
        if radii[scale, row] < saddle:
            for other in range(0, len(others), 1 + len(others) // _MOST_OTHERS):
                square = 0.0
                for f in range(points.shape[1]):
                    square += (points[row, f] - points[others[other], f]) ** 2
                if square < 4 * saddle * saddle:
                    total += min(1.0, (math.log(saddle / radii[scale, row]) - chance) / _PLAIN_WIDENING)
                    break
    return total * stride


@compiled
def neck(neighbours: Ints, count: int, labels: Ints, rows: Ints, first: int, second: int) -> float:
    """The links that cross the border, against those that cross cuts a few steps inside each cluster."""
    layers, links, crossing = np.zeros(len(labels), np.int8), np.zeros((2, _LAYERS)), 0
    for row in rows:
        for rank in range(count):
            other = neighbours[row, rank]
            if labels[other] + labels[row] == first + second:
                layers[row] = layers[other] = 1
                crossing += 1
    for layer in range(1, _LAYERS):
        for row in rows:
            for rank in range(0 if 0 < layers[row] < layer else count):
                other = neighbours[row, rank]
                inner, outer = (row, other) if layers[row] == layer else (other, row)
                is_next = layers[outer] == 0 or layers[outer] == layer + 1
                if layers[inner] == layer and is_next and labels[other] == labels[row]:
                    layers[outer] = layer + 1
                    links[int(labels[row] == second), layer] += 1
    inside = min(max(links[0, 1], links[0, 2], links[0, 3]), max(links[1, 1], links[1, 2], links[1, 3]))
    links_a_row = count / 2  # a row's links come and go together
    return thinning(inside / links_a_row, 1.0, crossing / links_a_row, _NECK_SHARE)
