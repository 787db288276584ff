"""The one Lloyd loop: assign every row to its nearest centre, move every centre, repeat.

Most rows are skipped on most passes, by Hamerly's bounds. A row's *slack* is how much nearer its own
centre was than the runner-up, and a cluster's *drift* is how much slack the centres' moves may have
used up so far. A row is measured again only once its cluster's drift passes its `safe_until`.
"""

import copy
from dataclasses import dataclass
from time import perf_counter
from typing import Literal, Self

import numpy as np

from ...arrays import Floats, Ints
from ...compute import Progress, compiled, in_parallel, silent, spans
from ...errors import InputError
from ...metrics import wide
from ...metrics.kernel import TILE, empty_tiles, fetch_ahead, gather, length_of, pair_cost, rank_centres
from ...metrics.lanes import if_less, lane_numbers, least_of, spread, store
from ..labels import cluster_sums
from .centres import Mean

StepKind = Literal["start", "move", "reseed", "relocate"]
Ending = Literal["settled", "cycle", "limit", "slowed"]

_ROUNDING = 1e-11  # bounds are loosened by this share, so that rounding never hides a change
_WORTH_A_THREAD = 200e-6  # seconds
_QUEUE = 16 * TILE
_SIZE, _TRAFFIC = -2, -1  # the tally's last columns; those before them hold the sums of the features


@dataclass(frozen=True)
class Step:
    """The centres were placed here, and the assignment that followed changed this many rows."""

    kind: StepKind
    points: Floats
    changed: int


class Lloyd:
    """A run in progress. Its labels always match its centres, and no cluster is empty."""

    def __init__(self, rule: Mean, start: Floats) -> None:
        self.rule, self.space, self.points, self.centres = rule, rule.space, rule.points, start
        self.history: list[Step] = []
        self.ending: Ending = "limit"
        (count, features), k = self.points.shape, len(start)
        self.labels = np.full(count, k)  # k stands for "no cluster yet"
        self._safe_until = np.full(count, -np.inf)
        self._drift = np.zeros(k + 1)
        self._parts = spans(count, (features + 2) * (k + 8) / 4)
        # A tally per task, with a spare line so that two threads never write to one cache line.
        self._tallies = np.zeros((len(self._parts), k + 4, features + 2))
        self._traffic_at_last_move = np.zeros(k)
        self._seconds_last_pass = 0.0
        self._scratch = [
            (
                empty_tiles(1, features),
                np.empty(2 * TILE),
                np.empty(_QUEUE, dtype=np.int64),
                (np.arange(k), np.empty((k, TILE))) if self.space.is_wide(self.points) else None,
            )
            for _ in self._parts
        ]
        self._tally: Floats = self._total_tally()
        self._costs: Floats | None = None
        self.place(start, "start")

    def fork(self) -> Self:
        """An independent run that goes on from here."""
        twin = copy.copy(self)
        for name in ("history", "labels", "_safe_until", "_drift", "_tallies"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    @property
    def costs(self) -> Floats:
        if self._costs is None:
            self._costs = self.space.own_costs(self.points, self.centres, self.labels)
        return self._costs

    @property
    def loss(self) -> float:
        return float(self.costs.sum())

    def place(self, centres: Floats, kind: StepKind) -> float:
        """Put the centres there and assign the rows. Gives the mean squared move of a row's centre."""
        stir = self._assign(centres if kind == "move" else self.rule.as_centres(centres), kind)
        while not self._tally[:, _SIZE].all():
            farthest = self.costs.argmax()
            if self.costs[farthest] == 0:
                raise InputError(
                    f"k = {len(centres)} is too many: the rows are too alike to fill every cluster."
                )
            centres = self.centres.copy()
            centres[self._tally[:, _SIZE].argmin()] = self.points[farthest]
            self._assign(self.rule.as_centres(centres), "reseed")
        return stir

    def settle(self, most_moves: int, least_stir: float = 0.0, progress: Progress = silent) -> None:
        """Go on until no row changes cluster, or sooner if the centres stir less than `least_stir`."""
        seen: set[int] = set()
        self.ending = "limit"
        for move in range(most_moves):
            stir = self.place(self._moved_centres(), "move")
            if not self.history[-1].changed:
                self.ending = "settled"
            elif stir < least_stir:
                self.ending = "slowed"
            elif self.rule.may_raise_loss:
                if (state := hash(self.labels.tobytes())) in seen:
                    self.ending = "cycle"
                seen.add(state)
            if self.ending != "limit":
                return
            progress(move / most_moves, "Assigning rows and moving centres")

    def finish(self, most_moves: int, progress: Progress = silent) -> None:
        """Settle, and make sure that the running sums have lost no digits on the way."""
        moves_before = len(self.history)
        if self.ending != "settled":
            self.settle(most_moves, progress=progress)
        if self.ending != "settled" or not self._sums_were_damaged():
            return
        self.settle(max(1, most_moves - (len(self.history) - moves_before)), progress=progress)

    def _sums_were_damaged(self) -> bool:
        """Add the sums up afresh. A huge value that passed through a cluster leaves an error behind."""
        running = self._tally[:, :_SIZE].copy()
        k = len(self.centres)
        self._tallies[:, :, :_TRAFFIC] = 0.0
        self._tallies[0, :k, :_TRAFFIC] = cluster_sums(self.rule.summed, self.labels, k)
        self._tally = self._total_tally()
        sums = self._tally[:, :_SIZE]
        return bool((np.abs(running - sums) > 1e-11 * np.abs(sums).max(axis=1, keepdims=True)).any())

    def _moved_centres(self) -> Floats:
        traffic = self._tally[:, _TRAFFIC]
        changed, self._traffic_at_last_move = traffic != self._traffic_at_last_move, traffic
        means = self._tally[:, :_SIZE] / self._tally[:, _SIZE:_TRAFFIC]
        return self.rule.move(self.centres, means, self.labels, changed)

    def _assign(self, centres: Floats, kind: StepKind) -> float:
        form, p = self.space.formula
        stir = _add_drift(form, p, self.centres, centres, self._tallies, self._drift)
        if kind in ("reseed", "relocate"):  # a centre that jumped must be worked out again
            jumped = (centres != self.centres).any(axis=1)
            self._traffic_at_last_move = np.where(jumped, -1.0, self._traffic_at_last_move)
        self.centres, self._costs, self.ending = centres, None, "limit"
        shared = (form, p, self.points, self.rule.summed, centres, self.labels, self._safe_until, self._drift)
        parts, scratch, tallies = self._parts, self._scratch, self._tallies

        def reassign(task: int) -> tuple[int, float]:
            began = perf_counter()
            return _reassign(*shared, *parts[task], *scratch[task], tallies[task]), perf_counter() - began

        # Late passes skip so many rows that waking a thread would take longer. The result is the same.
        if kind == "move" and self._seconds_last_pass < _WORTH_A_THREAD:
            done = [reassign(task) for task in range(len(parts))]
        else:
            done = in_parallel(reassign, len(parts))
        changed, self._seconds_last_pass = map(sum, zip(*done, strict=True))
        self._safe_until[self.rule.unbounded] = -np.inf
        self._tally = self._total_tally()
        self.history.append(Step(kind, centres, changed))
        return stir / len(self.points)

    def _total_tally(self) -> Floats:
        return np.add.reduce(self._tallies)[: len(self.centres)]


@compiled
def _add_drift(form: int, p: float, old: Floats, new: Floats, tallies: Floats, drift: Floats) -> float:
    """A row loses at most its own centre's move plus the longest move of any other."""
    longest, next_longest, mover, stir = 0.0, 0.0, 0, 0.0
    for centre in range(len(new)):
        move = length_of(form, p, pair_cost(form, p, old, centre, new, centre))
        drift[centre] += move
        for task in range(len(tallies)):
            stir += tallies[task, centre, _SIZE] * move * move
        if move > longest:
            longest, next_longest, mover = move, longest, centre
        elif move > next_longest:
            next_longest = move
    for centre in range(len(new)):
        drift[centre] += next_longest if centre == mover else longest
    return stir


@compiled(inline=True)
def _enter(summed: Floats, row: int, cluster: int, sign: float, tally: Floats) -> None:
    features = np.uint64(summed.shape[1])
    for f in range(summed.shape[1]):
        tally[cluster, f] += sign * summed[row, f]
    tally[cluster, features] += sign
    tally[cluster, features + np.uint64(1)] += 1


@compiled
def _reassign(
    form: int,
    p: float,
    points: Floats,
    summed: Floats,
    centres: Floats,
    labels: Ints,
    safe_until: Floats,
    drift: Floats,
    start: int,
    stop: int,
    tile: Floats,
    ranks: Floats,
    queue: Ints,
    wide_room: tuple[Ints, Floats] | None,
    tally: Floats,
) -> int:
    changed, row = 0, np.uint64(start)
    while row < np.uint64(stop):
        waiting = 0
        while waiting < _QUEUE and row < np.uint64(stop):
            queue[np.uint64(waiting)] = row
            waiting += safe_until[row] <= drift[np.uint64(labels[row])]
            row += np.uint64(1)
        for first in range(0, waiting, TILE):
            count = min(TILE, waiting - first)
            in_doubt, nearest, best, second = True, spread(0.0), spread(0.0), spread(0.0)
            if wide_room is not None:
                nearest, best, second = wide.rank_centres(
                    form, points, queue[first : first + count], centres, wide_room[0], wide_room[1]
                )
                # A near tie is left to the distance kernel, so that a model labels the row in the same way.
                margins = second - best * (1 + 4 * wide.rounding(points.shape[1]))
                in_doubt = least_of(if_less(lane_numbers(), count, margins, 1.0)) <= 0
            if in_doubt:
                gather(points, queue, first, count, tile, np.int64(0))
                fetch_ahead(points, queue, first + TILE, min(first + 2 * TILE, waiting))
                nearest, best, second = rank_centres(form, p, centres, tile, np.int64(0))
            store(ranks, 0, nearest)
            store(ranks, TILE, length_of(form, p, second) * (1 - _ROUNDING) - length_of(form, p, best))
            for j in range(count):
                member, new = np.uint64(queue[np.uint64(first + j)]), np.uint64(np.int64(ranks[j]))
                old = np.uint64(labels[member])
                safe_until[member] = ranks[TILE + j] + drift[new] * (1 - _ROUNDING)
                if new != old:
                    changed += 1
                    labels[member] = new
                    _enter(summed, member, new, 1.0, tally)
                    if old < np.uint64(len(centres)):
                        _enter(summed, member, old, -1.0, tally)
    return changed
