"""Gets kernels compiled before anyone waits for them. `python -m core.warm_up` compiles them all."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from . import between_clusters, fuzzy_equivalence, silhouette, suggest
from .errors import InputError
from .examples import EXAMPLES
from .figures.animations.kmeans import kmeans_animation
from .methods.kmeans import lloyd
from .methods.registry import METHODS
from .pipeline import Pipeline, run
from .settings import Settings
from .tables.formats.plain_rows import plain_columns
from .tables.grid import text_cells


def first_page() -> bool:
    """Whether anything had to be compiled, and so was not in the disk cache."""
    example = next(iter(EXAMPLES.values()))
    kmeans_animation(run(example.table, example.settings))
    return bool(lloyd._reassign.stats.cache_misses)


def the_rest() -> None:
    pipeline = Pipeline(EXAMPLES["iris"].table)
    for method in METHODS:
        for metric in ("euclidean", "manhattan", "chebyshev", "gower"):
            with suppress(InputError):  # not every method takes every metric
                pipeline.run(replace(Settings(), method=method, metric=metric))
        if method == "kmeans":  # the Results pages come next for most visitors
            result = pipeline.run(Settings())
            silhouette(result.prepared.X, result.labels)
            between_clusters(result.prepared.X, result.labels, "single")
            suggest(pipeline)
    edge = [text_cells(["a"]), text_cells(["1.5"])]  # only a large file is cut by a kernel
    plain_columns(b"a,1.5\nb,2\n", range(6, 10), ",", [False, True], edge, edge)
    # Only a large table takes the spatial tree to its spanning tree.
    fuzzy_equivalence(np.arange(4_000.0))


if __name__ == "__main__":
    the_rest()
