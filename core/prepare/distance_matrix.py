"""A distance matrix needs no preparing, but stands where a prepared table would."""

from dataclasses import dataclass

import numpy as np

from ..tables.table import Table
from .data_matrix import Prepared
from .options import Preparation
from .recipe import Feature, Recipe


@dataclass(frozen=True, eq=False)
class PreparedMatrix(Prepared):
    @property
    def units(self) -> str:
        return "the units of the distance matrix"


def prepare_matrix(table: Table, source: Prepared | None = None) -> Prepared:
    """Distances are used as they are. `source` is the table whose columns they were measured between."""
    X = np.array(table.frame.iloc[:, 1:], dtype=np.float64, order="C")
    recipe = Recipe(tuple(map(Feature, table.features)), 0.0)
    preparation = Preparation(scaling=source.preparation.scaling if source else "none")
    scaling = source.scaling if source else "none"
    return PreparedMatrix(X, X, np.arange(len(X)), {}, table, preparation, recipe, scaling, ())
