"""Spreading work over threads, and telling how far it has got."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba

T = TypeVar("T")

Progress = Callable[[float, str], None]
"""Told the share done (0 to 1) and the task in hand. It may raise, to abandon the work."""

THREADS: int = numba.config.NUMBA_NUM_THREADS
_POOL = ThreadPoolExecutor(THREADS, "flockview")


def silent(share: float, task: str) -> None:
    """The Progress of callers that do not watch."""


def part_of(progress: Progress, start: float, end: float, task: str | None = None) -> Progress:
    """Progress for one stage of a longer job."""
    return lambda share, own_task: progress(start + (end - start) * share, task or own_task)


def spans(
    count: int, work_each: float, least_work: float = 4e5, most_work: float = 2e8
) -> list[tuple[int, int]]:
    """Cut range(count) into tasks worth a thread, yet short enough to report progress between.

    Work is counted in feature differences. The cuts depend on the job alone, never on the number of
    threads, so sums add up in the same order everywhere.
    """
    work = count * work_each
    tasks = 1 if work < 2 * least_work else 2 if work < 32 * least_work else max(8, int(work / most_work))
    tasks = max(1, min(tasks, count))
    return [(count * task // tasks, count * (task + 1) // tasks) for task in range(tasks)]


def in_parallel(
    work: Callable[[int], T], tasks: int, progress: Progress = silent, task_name: str = ""
) -> list[T]:
    """[work(0), work(1), ...]. The caller works too, so a busy pool slows nobody to a halt."""
    if tasks == 1:
        return [work(0)]
    results: list[Any] = [None] * tasks
    waiting = list(range(tasks - 1, -1, -1))

    def drain(report: Progress) -> None:
        try:
            while True:
                try:
                    task = waiting.pop()
                except IndexError:
                    return
                results[task] = work(task)
                report(1 - len(waiting) / tasks, task_name)
        finally:
            waiting.clear()

    helpers = [_POOL.submit(drain, silent) for _ in range(min(THREADS, tasks) - 1)]
    drain(progress)
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results
