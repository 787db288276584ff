"""Cut the rows too finely, then join the pieces that show no border, the weakest first."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, silent
from ...metrics import STRAIGHT_LINE
from ..borders.evidence import measure_border
from ..borders.neighbourhood import Neighbourhood
from ..density.mutual_reachability import mutual_reachability
from ..density.selection import joined_by

_PIECES_PER_ROOT_ROW = 1.5
_LEAST_PIECE = 4
_NO_BORDER = 1.6


@dataclass(frozen=True, eq=False)
class Joins:
    edges: Ints
    """A spanning tree of the rows, in the order in which its edges are joined."""
    evidence: Floats
    """For the last edges, which run between pieces: how real the border was that each removed."""

    def cut(self, k: int) -> Ints:
        count = len(self.edges) + 1
        return np.unique(joined_by(self.edges[: count - k], count), return_inverse=True)[1]


def join_pieces(near: Neighbourhood, scale: int, progress: Progress = silent) -> Joins:
    """Pieces are the most lasting crowds at `scale` neighbours."""
    count = len(near.points)
    tree = mutual_reachability(STRAIGHT_LINE, near.points, min(scale + 1, count), silent)
    floor = near.radii.min()
    lasting = _lasting(tree.merges, np.log(tree.lengths.clip(floor)), np.log(tree.core_radii.clip(floor)))
    cuts = np.argsort(-lasting, kind="stable")[: int(_PIECES_PER_ROOT_ROW * count**0.5)]
    cuts = np.sort(cuts[lasting[cuts] > 1e-3])
    within = np.delete(tree.edges, cuts, axis=0)
    labels, joined, removed = joined_by(within, count), list[int](), list[float]()

    def evidence(edge: int) -> float:
        first, second = (np.flatnonzero(labels == labels[row]) for row in tree.edges[edge])
        return measure_border(near, labels, first, second, was_sought=True).evidence

    def join(edge: int, strength: float) -> None:
        progress(len(joined) / len(cuts), "Joining pieces that show no border")
        first, second = labels[tree.edges[edge]]
        labels[labels == second] = first
        joined.append(edge)
        removed.append(strength)

    # Shortest first, so that the pieces on both sides of a gap have grown by the time that it is judged.
    standing = []
    for edge in cuts.tolist():
        if (strength := evidence(edge)) < _NO_BORDER:
            join(edge, strength)
        else:
            standing.append(edge)
    strengths = {edge: evidence(edge) for edge in standing}
    while strengths:
        weakest = min(strengths, key=strengths.__getitem__)
        join(weakest, strengths.pop(weakest))
        grown = labels[tree.edges[weakest, 0]]
        strengths |= {edge: evidence(edge) for edge in strengths if grown in labels[tree.edges[edge]]}
    return Joins(np.vstack([within, tree.edges[joined]]), np.array(removed))


@compiled
def _lasting(merges: Floats, log_lengths: Floats, log_radii: Floats) -> Floats:
    """For each merge, the excess of mass of its lesser side: how far its rows rise above the merge."""
    count = len(log_radii)
    sizes, sums, lasting = np.ones(2 * count), np.zeros(2 * count), np.zeros(count - 1)
    for row in range(count):
        sums[row] = log_radii[row]
    for merge in range(count - 1):
        least = math.inf
        for side in range(2):
            node = int(merges[merge, side])
            excess = sizes[node] * log_lengths[merge] - sums[node]
            least = min(least, excess if sizes[node] >= _LEAST_PIECE else 0.0)
            sums[count + merge] += sums[node]
        sizes[count + merge], lasting[merge] = merges[merge, 3], least
    return lasting
