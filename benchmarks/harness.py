"""Timing, memory and reporting for every benchmark.

A benchmark module has one function, `run() -> Iterator[Line]`.
"""

import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Timed:
    seconds: float
    value: Any


@dataclass(frozen=True)
class Line:
    """One row of the report. `met` is None where there is no target."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None


def best_time(work: Callable[[], Any], repeats: int = 5, budget: float = 1.5) -> Timed:
    """The fastest of several runs. Repeats stop once `budget` seconds are spent.

    The first run counts for a tenth of its time, since it may have had to compile.
    """
    times: list[float] = []
    while len(times) < repeats and sum(times[:1]) / 10 + sum(times[1:]) < budget:
        began = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - began)
    return Timed(min(times), value)


def peak_megabytes(work: Callable[[], Any]) -> float:
    """The most that Python, NumPy and Numba held at once, beyond what they held before."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def versus(work: str, ours: Timed, peer_name: str, peer: Timed, least: float | None, agree: bool) -> Line:
    """A speed ratio. It meets its target only if the two answers also agree."""
    ratio = peer.seconds / ours.seconds
    measured = f"{ratio:.2f}x {peer_name} ({duration(ours.seconds)} against {duration(peer.seconds)})"
    if not agree:
        return Line(work, f"{measured}; ANSWERS DIFFER", "the same answer", False)
    return Line(work, measured) if least is None else Line(work, measured, f"{least:.3g}x", ratio >= least)


def geometric_mean(ratios: Iterable[float]) -> float:
    return float(np.exp(np.log(list(ratios)).mean()))
