"""A small cache that is safe to share between threads."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar, cast

T = TypeVar("T")


class Memo(Generic[T]):
    """Keeps the values used most recently."""

    def __init__(self, most: int) -> None:
        self.most, self._lock = most, threading.Lock()
        self._values: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self._values.get(key, self)
        found = compute() if value is self else cast(T, value)
        with self._lock:  # a run that is giving way, or a download, may be here at the same time
            self._values[key] = found
            self._values.move_to_end(key)
            while len(self._values) > self.most:
                self._values.popitem(last=False)
        return found
