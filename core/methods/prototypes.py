"""A few averages that stand for clusters of any shape, so that a model need not hold the rows.

Each cluster starts as one piece. A piece whose average attracts a wrong row, or loses one of its own, is
halved, until the nearest average gives every row its cluster or nothing more may be halved.
"""

import numpy as np

from ..arrays import Floats, Ints, sample_rows
from ..metrics import Space
from .kmeans.rules import cluster_averages
from .labelling import Prototypes, nearest_of
from .labels import members_of

MOST_PROTOTYPES = 2_000
_ROWS_STUDIED, _LEAST_STUDIED = 20_000, 200
_LEAST_ROWS_AGAINST_NOISE = 40  # some noise always lies at a cluster's rim, so that halving must stop early


def find_prototypes(space: Space, points: Floats, labels: Ints, least_rows: int) -> Prototypes:
    """Halves have `least_rows` distinct rows or more. Noise gets no prototype, but is kept at a distance."""
    k = int(labels.max()) + 1
    rows = _studied(labels, k)
    points, labels = points[rows], labels[rows]
    pieces, owners, is_noise = labels.copy(), list(range(k)), labels < 0
    tried: list[tuple[tuple[int, int], Prototypes]] = []
    while True:
        found = Prototypes(cluster_averages(space, points, pieces, len(owners)), np.array(owners))
        nearest, costs = nearest_of(space, points, found.points)
        wrong = (found.owners[nearest] != labels) & ~is_noise
        rims = np.zeros(len(owners))
        np.maximum.at(rims, nearest[~is_noise], costs[~is_noise])
        swallowed = is_noise & (costs <= rims[nearest])
        tried.append(((int(wrong.sum()), int(swallowed.sum())), found))
        members = members_of(pieces, len(owners))
        blame = np.bincount(np.append(pieces[wrong], nearest[wrong]), minlength=len(owners))
        is_large = np.array([len(own) >= _LEAST_ROWS_AGAINST_NOISE for own in members])
        blame += np.bincount(nearest[swallowed], minlength=len(owners)) * is_large
        for piece in np.argsort(-blame, kind="stable")[: np.count_nonzero(blame)]:
            if len(owners) < MOST_PROTOTYPES and len(half := _half(points[members[piece]], least_rows)):
                pieces[members[piece][half]] = len(owners)
                owners.append(owners[piece])
        if len(owners) == len(members):
            return min(tried, key=lambda pair: pair[0])[1]


def _studied(labels: Ints, k: int) -> Ints:
    """A sample in which no small cluster is lost."""
    share = _ROWS_STUDIED / len(labels)
    groups = members_of(labels + 1, k + 1)
    return np.concatenate(
        [own[sample_rows(len(own), max(int(share * len(own)), _LEAST_STUDIED))] for own in groups]
    )


def _half(points: Floats, least_rows: int) -> Ints:
    """The rows on one side of a cut across the piece's length; none if either side would be too small."""
    gaps = points - points.mean(axis=0)
    gaps /= np.abs(gaps).max() or 1.0
    along = gaps @ gaps[np.square(gaps).sum(axis=1).argmax()]
    along = gaps @ (along @ gaps)  # a step of the power method, towards the widest direction
    places = np.unique(along.round(9))  # a matrix product may round equal rows differently
    if len(places) < 2 * least_rows:
        return np.empty(0, dtype=np.int64)
    cut = np.clip(np.searchsorted(places, 0.0), least_rows, len(places) - least_rows)
    return np.flatnonzero(along.round(9) >= places[cut])
