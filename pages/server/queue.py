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

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._queue:
            self._finished.wait(max(0.0, self._ends_at - time.monotonic()))
            own = self._finished = threading.Event()
            self._ends_at = time.monotonic() + self._longest
        try:
            yield
        finally:
            own.set()


QUEUE = RunQueue(0.5)
