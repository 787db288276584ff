"""All that touches Numba's private parts. If a release moves them, kernels are slower but still right."""

import pickle
import zlib
from contextlib import suppress
from functools import cache
from typing import Any


def known_options(options: dict[str, Any]) -> dict[str, Any]:
    """Without those that this Numba would refuse. `_nrt` is private, and only tunes speed."""
    try:
        from numba.core.cpu import CPUTargetOptions
    except ImportError:
        return {name: value for name, value in options.items() if not name.startswith("_")}
    return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}


def keep_on_disk(kernel: Any) -> None:
    """Like `cache=True`, which ends in a traceback on a full disk and can crash on a damaged file."""
    with suppress(Exception):  # also where a read-only install and home leave nowhere to keep a cache
        kernel._cache = _forgiving_cache()(kernel.py_func)


@cache
def _forgiving_cache() -> type:
    from numba.core import caching, serialize

    class Checksummed(caching.CompileResultCacheImpl):
        """Damaged machine code can still unpickle, and would then be run."""

        def reduce(self, result: Any) -> tuple[int, bytes]:
            data = serialize.dumps(super().reduce(result))
            return zlib.crc32(data), data

        def rebuild(self, context: Any, payload: tuple[int, bytes]) -> Any:
            checksum, data = payload
            return super().rebuild(context, pickle.loads(data)) if zlib.crc32(data) == checksum else None

    class ForgivingCache(caching.FunctionCache):
        _impl_class = Checksummed

        def load_overload(self, *arguments: Any) -> Any:
            try:
                return super().load_overload(*arguments)
            except Exception:
                with suppress(Exception):
                    self.flush()  # or a damaged index would stop the fresh code from being saved
                return None

        def save_overload(self, *arguments: Any) -> None:
            with suppress(Exception):
                super().save_overload(*arguments)

    return ForgivingCache
