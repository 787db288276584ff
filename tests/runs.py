"""Results of small tables, for the tests of the tree methods."""

import numpy as np
import pandas as pd

import core

FIVE_ROWS = np.array([(5, 5, 3, 2), (2, 3, 4, 5), (5, 5, 2, 3), (1, 5, 3, 1), (2, 4, 5, 1)])


def table_of(X):
    frame = pd.DataFrame(np.asarray(X, dtype=float)).add_prefix("x")
    return core.table_from_frame(frame, roles=dict.fromkeys(frame, "feature"))


def unscaled(method, k=3, metric="euclidean", **options):
    return core.Settings(method, k, metric, preparation=core.Preparation(scaling="none")).with_options(
        **options
    )


def run_on(X, *settings, **more):
    return core.run(table_of(X), unscaled(*settings, **more))
