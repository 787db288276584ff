"""How real each border of a clustering is, and what they are worth together."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..labels import cluster_means, members_of
from .curved import count_crossings, find_contacts, neck, rows_lining_gap
from .neighbourhood import SCALES, Neighbourhood
from .straight import valley


@dataclass
class Rules:
    """Evidence is in standard errors. `python -m benchmarks calibration` shows what each of these moves."""

    doubtful: float = 1.8
    """A border with less evidence loses points, and one with more earns them."""
    confirmed: float = 2.5
    """What the borders need between them before the clusters are called groups."""
    plain_depth: float = 0.25
    """The most density that a plain border has, as a share of the sparser cluster's."""
    curved: float = 0.8
    """What the curved tests count for. Their counts are not independent."""
    chance_lining: float = 11.0
    """So many rows can line a gap that chance leaves in a thin curve."""
    mixing_cost: float = 0.5
    """For each share of neighbours in another cluster. It prefers the better-placed of two like borders."""
    least_score: float = 0.1
    """Parting 2% of the rows from the rest earns this. Less is a pocket of outliers."""
    graph_handicap: float = 0.8
    """A graph picks its borders where chance has thinned the rows, so it needs this much more evidence."""
    backing: float = 1.3
    """At the k where round clusters are most compact, each border needs this much less."""


RULES = Rules()
BEYOND_DOUBT = 7.0
_NECK_NEIGHBOURS, _NO_NECK = (12, 28), -2.0
_LEAST_CURVED = 1.5  # below it they say nothing, for or against
_DEEP, _PLAIN_CURVED = 0.4, 4.0
_HANDFUL, _FEW_ROWS, _EMPTY = 4, 25, 0.1
_PLAIN_MIXING = 0.04
_FALSE = -0.4
_SMALL_GROUP = 0.2  # a tail can shed a few rows in many ways, so a small group needs more evidence
_MANY_PLACES = 0.5  # and so does a border that could have shown in any of several groups
_BORDERS_EACH, _SAMPLED_BORDERS = 2, 10

Pair = tuple[int, int]


class Border(NamedTuple):
    evidence: float
    depth: float
    """The rows' density on it, as a share of that in the sparser cluster. 0 for a plain gap."""


@dataclass(frozen=True, eq=False)
class Borders:
    """The k - 1 weakest borders that link all the clusters, the weakest first."""

    pairs: Ints
    evidence: Floats
    depths: Floats
    stakes: Floats
    """What each adds to the entropy of the labels: the more rows it parts, the more."""
    mixing: Floats
    """For each cluster, the share of its rows' nearest neighbours that are in another."""
    shares: Floats
    """Of the rows, for each cluster."""
    handicap: float = 0.0

    @cached_property
    def is_real(self) -> np.ndarray:
        return self.evidence > RULES.doubtful + self.handicap

    @cached_property
    def mean_mixing(self) -> float:
        return float(self.mixing @ self.shares)

    @cached_property
    def score(self) -> float:
        """About the logarithm of k if every border is real, and its negative if none is."""
        points = np.tanh(self.evidence - RULES.doubtful - self.handicap)
        # Among many false borders a few look real by chance, so gains count by the share that is not false.
        earned = self.stakes @ np.where(
            points > 0, points * (points > _FALSE).sum() / max(len(points), 1), points
        )
        return float(earned) - RULES.mixing_cost * self.mean_mixing

    @cached_property
    def are_plain(self) -> bool:
        """Every one runs through nearly empty space."""
        is_deep = self.depths.max(initial=0) <= RULES.plain_depth and self.mixing.max() <= _PLAIN_MIXING
        return self.are_confirmed and is_deep and bool((self.evidence > RULES.doubtful).all())

    @cached_property
    def are_confirmed(self) -> bool:
        is_worthwhile = self.score >= RULES.least_score
        return is_worthwhile and self._surplus(len(self.evidence)) >= _SMALL_GROUP / self.score

    def are_weakest_confirmed(self, count: int) -> bool:
        """Whether so many hold up without the others, though there were many clusters to look for them in."""
        return self._surplus(count) >= _MANY_PLACES

    def _surplus(self, count: int) -> float:
        """The pooled evidence of the weakest (Stouffer's method), less what groups need."""
        stakes = self.stakes[:count]
        pooled = stakes @ self.evidence[:count] / np.linalg.norm(stakes)
        return float(pooled - RULES.confirmed - max(self.handicap, 0))


def judge_borders(
    near: Neighbourhood, labels: Ints, handicap: float = 0.0, may_give_up: bool = False
) -> Borders:
    """`labels` are those of the neighbourhood's rows. Noise, and clusters with none of them, are left out.

    If it `may_give_up` and a sample of many borders shows no thinning, their median stands for the rest.
    """
    k = int(labels.max()) + 1
    members = members_of(labels, k)
    sizes = np.array([len(own) for own in members], dtype=np.float64)
    adjoining, tested = _adjoining(near, labels, sizes), dict[Pair, Border]()

    def test(pairs: list[Pair]) -> None:
        for a, b in pairs:
            if (a, b) not in tested:
                tested[a, b] = measure_border(near, labels, members[a], members[b])

    if may_give_up and k > _SAMPLED_BORDERS:
        test(adjoining[:: len(adjoining) // _SAMPLED_BORDERS])
        if (typical := sorted(tested.values())[len(tested) // 2]).evidence < 0:
            tested = dict.fromkeys(adjoining, typical) | tested
    test(adjoining)
    weakest = _spanning(sorted(tested, key=tested.__getitem__), k)
    pairs, shares = np.array(weakest, dtype=np.int64).reshape(-1, 2), sizes / max(sizes.sum(), 1)
    mixing = np.bincount(labels + 1, near.mixing(labels), k + 1)[1:] / np.maximum(sizes, 1)
    evidence, depths = np.reshape([tested[pair] for pair in weakest], (-1, 2)).T
    return Borders(pairs, evidence, depths, _stakes(pairs, shares), mixing, shares, handicap)


def measure_border(
    near: Neighbourhood, labels: Ints, first: Ints, second: Ints, was_sought: bool = False
) -> Border:
    """The strongest of the three tests, for the clusters with these rows.

    A border that `was_sought` among many, where rows are thin, is not believed on a shallow valley alone.
    """
    rows, pair = np.concatenate([first, second]), (labels[first[0]], labels[second[0]])
    saddles, contacts = np.full(len(SCALES), np.inf), np.zeros((len(SCALES) + 1, near.points.shape[1]))
    graph = (near.points, near.neighbours, near.distances, near.radii)
    do_touch = find_contacts(*graph, labels, rows, sum(pair), saddles, contacts)
    smaller, larger = sorted((first, second), key=len)
    curved = narrowing = 0.0
    if not near.is_cut_by_a_step(first, second):
        if not do_touch:
            return Border(BEYOND_DOUBT, 0.0)
        few, many = (min(count, near.neighbours.shape[1]) for count in _NECK_NEIGHBOURS)
        narrowing = neck(near.neighbours, few, labels, rows, *pair)
        if narrowing > _NO_NECK:
            narrowing = max(narrowing, neck(near.neighbours, many, labels, rows, *pair))
        curved = RULES.curved * narrowing
        if curved < BEYOND_DOUBT:
            lining = rows_lining_gap(near.points, near.radii, SCALES, saddles, smaller, larger)
            curved = max(
                curved, RULES.curved * max(lining - min(RULES.chance_lining, len(smaller) / 3), 0) ** 0.5
            )
    if curved >= BEYOND_DOUBT:
        return Border(BEYOND_DOUBT, 0.0)
    straight, depth = valley(near, labels, first, second, contacts if do_touch else contacts[:0])
    if depth > _EMPTY or len(smaller) < _HANDFUL:  # among few rows, a method finds a dip somewhere
        straight -= max((_HANDFUL / len(smaller)) ** 2, min(1, (_FEW_ROWS / len(rows)) ** 2))
    if was_sought:
        straight = straight - 1 if depth < _DEEP and narrowing >= 0 else min(straight - 1, _LEAST_CURVED)
    if curved > max(straight, _LEAST_CURVED):
        return Border(curved, min(depth, float(curved < _PLAIN_CURVED)))
    return Border(min(max(straight, -3.0), BEYOND_DOUBT), depth)


def _adjoining(near: Neighbourhood, labels: Ints, sizes: Floats) -> list[Pair]:
    """Each cluster's most crossed borders, and enough others to link all. Those that touch none come last."""
    k = len(sizes)
    crossings = np.zeros((k, k))
    count_crossings(near.neighbours, labels, crossings)
    closeness = (crossings + crossings.T) / np.minimum.outer(sizes, sizes).clip(1)
    centres = cluster_means(near.points, labels, k)
    closeness = np.where(closeness > 0, closeness, -np.linalg.norm(centres[:, None] - centres, axis=2))
    firsts, seconds = np.nonzero(np.triu(np.outer(sizes, sizes), 1))
    order = np.argsort(-closeness[firsts, seconds], kind="stable")
    pairs = set(_spanning(zip(firsts[order].tolist(), seconds[order].tolist(), strict=True), k))
    for own, others in enumerate(np.argsort(-closeness, axis=1, kind="stable")[:, :_BORDERS_EACH].tolist()):
        pairs |= {(min(own, other), max(own, other)) for other in others if closeness[own, other] > 0}
    return sorted(pairs)


def _spanning(pairs: Iterable[Pair], k: int) -> list[Pair]:
    """Those that link two clusters which the earlier ones do not (Kruskal's method)."""
    groups, kept = list(range(k)), []
    for pair in pairs:
        if (first := groups[pair[0]]) != (second := groups[pair[1]]):
            groups = [first if group == second else group for group in groups]
            kept.append(pair)
            if len(kept) == k - 1:
                break
    return kept


def _stakes(pairs: Ints, shares: Floats) -> Floats:
    """The entropy that is lost as the borders are removed in turn."""
    groups, stakes, shares = np.arange(len(shares)), np.empty(len(pairs)), shares.copy()
    for place, (first, second) in enumerate(pairs.tolist()):
        first, second = groups[first], groups[second]
        one, other = shares[first], shares[second]
        stakes[place] = one * math.log1p(other / one) + other * math.log1p(one / other)
        groups[groups == second], shares[first] = first, one + other
    return stakes
