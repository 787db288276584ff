"""How hot loops are compiled and spread over threads."""

from .compiling import compiled
from .threads import THREADS, Progress, in_parallel, part_of, silent, spans

__all__ = ["THREADS", "Progress", "compiled", "in_parallel", "part_of", "silent", "spans"]
