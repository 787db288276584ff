"""Visitors take turns. Runs that share the interpreter take twice as long in all as one after another."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class RunQueue:
    """A run that outlasts its turn goes on beside the next, so a heavy job holds nobody up for long."""

    def __init__(self, longest_seconds: float) -> None:
        self._longest, self._queue = longest_seconds, threading.Lock()
        self._finished, self._ends_at = threading.Event(), 0.0
        self._own = threading.local()

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._queue:
            self._finished.wait(max(0.0, self._ends_at - time.monotonic()))
            own = self._own.turn = self._finished = threading.Event()
            self._ends_at = time.monotonic() + self._longest
        try:
            yield
        finally:
            own.set()

    @property
    def has_waiting(self) -> bool:
        return self._queue.locked()

    def end_turn(self) -> None:
        """Let the next run begin, while this one goes on."""
        getattr(self._own, "turn", threading.Event()).set()


QUEUE = RunQueue(0.5)
SEARCHES = RunQueue(2.0)
"""For the automatic answer. When a class uploads at once, no click waits behind all their searches."""
