"""Turning a function into a kernel, under a name that changes with whatever is compiled into it."""

import sys
import zlib
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from .numba_insides import keep_on_disk, known_options

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": {"contract"}}
# Counting references to its arrays would cost an inline kernel atomic operations on every call.
_INLINE_OPTIONS = known_options(_OPTIONS | {"forceinline": True, "_nrt": False})
_ENTRY_OPTIONS = known_options(_OPTIONS | {"nogil": True, "_nrt": True})
_inline_kernels: set[FunctionType] = set()


def compiled(function: Any = None, *, inline: bool = False, in_any_order: bool = False) -> Any:
    """Compile with Numba. Import the kernels and constants of other files at the top of the file.

    An inline kernel serves other kernels, and cannot make or return an array. Called from Python, it
    stays a plain function. `in_any_order` lets sums be regrouped for speed, which moves their last digits.
    """
    more = {"fastmath": {"contract", "reassoc"}} if in_any_order else {}

    def compile_it(function: Any) -> Any:
        if inline:
            _inline_kernels.add(function)
            return register_jitable(**_INLINE_OPTIONS | more)(function)
        # Numba names its disk cache after this. Left alone, it would notice a change to the kernel's own
        # file only, and would not tell `core` from `flockview.core`, nor checked code from unchecked.
        settings = (function.__module__, _INLINE_OPTIONS, _ENTRY_OPTIONS, numba.config.BOUNDSCHECK)
        version = _version_of(sys.modules[function.__module__])
        function.__qualname__ += f"_{zlib.crc32(repr(settings).encode(), version):x}"
        kernel = numba.njit(function, **_ENTRY_OPTIONS | more)
        keep_on_disk(kernel)
        return kernel

    return compile_it if function is None else compile_it(function)


def _version_of(module: ModuleType) -> int:
    """A checksum of the module's source and constants, and so on through the modules whose kernels it has."""
    package, version, reached = _package_of(module), 0, [module]
    for source in reached:
        version = zlib.crc32(_source_checksum(source), version)
        for name, value in list(vars(source).items()):
            if name.startswith("__"):
                continue
            if (constant := _as_constant(value)) is not None:
                version = zlib.crc32(constant, version)
            elif (home := _home_of(value)) and home not in reached and _package_of(home) == package:
                reached.append(home)
    return version


def _package_of(module: ModuleType) -> str:
    return module.__name__.partition(".")[0]


def _as_constant(value: Any) -> bytes | None:
    """The bytes of a value that Numba would freeze into a kernel."""
    if isinstance(value, tuple):
        return b",".join(_as_constant(item) or b"" for item in value)
    if isinstance(value, np.ndarray):
        return value.tobytes() if value.dtype.kind != "O" else None
    return repr(value).encode() if isinstance(value, int | float | str | np.number) else None


def _home_of(value: Any) -> ModuleType | None:
    """The module itself, or the one that defines this kernel or intrinsic."""
    if isinstance(value, ModuleType):
        return value
    is_inline = isinstance(value, FunctionType) and value in _inline_kernels
    if is_inline or type(value).__module__.startswith("numba."):
        return sys.modules.get(getattr(value, "__module__", ""))
    return None


@cache
def _source_checksum(module: ModuleType) -> bytes:
    return b"%x" % zlib.crc32(Path(module.__file__).read_bytes()) if module.__file__ else b""
