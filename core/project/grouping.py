"""Who was in which cluster, in a form that outlives the result."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ..arrays import Ints
from ..errors import InputError
from ..methods.labels import MOST_CLUSTERS
from ..model.assignment import frame_places
from ..result import Dataset, Result
from ..tables.table import Table
from .sources import digest_of

ABSENT = -2


def member_keys(data: Dataset, source: Table) -> Ints:
    """A number for each thing clustered, which no setting changes.

    A row of the source has its place there, from 1. Any other thing, such as a column, has a hash of its
    name, below 0.
    """
    is_own_rows = data.table is source or (
        len(data.table.frame) == len(source.frame) and not data.table.is_matrix
    )
    if is_own_rows:
        return frame_places(source)[data.prepared.rows] + 1
    names = pd.Series(data.prepared.row_names(np.arange(len(data.prepared.rows))))
    return -(distinct_hashes(names.to_frame()) >> np.uint64(12)).astype(np.int64) - 1


def distinct_hashes(frame: pd.DataFrame) -> np.ndarray:
    """One for each row. Equal rows are told apart by their order."""
    hashes = pd.util.hash_pandas_object(frame, index=False)
    return hashes.to_numpy() + hashes.groupby(hashes.to_numpy(), sort=False).cumcount().to_numpy(np.uint64)


@dataclass(frozen=True, eq=False)
class Grouping:
    keys: Ints
    labels: Ints

    @classmethod
    def of(cls, result: Result, source: Table) -> "Grouping":
        return result.remember("grouping", lambda: cls(member_keys(result.dataset, source), result.labels))

    def labels_for(self, keys: Ints) -> Ints:
        """ABSENT for those that it does not know."""
        if np.array_equal(keys, self.keys):
            return self.labels
        return np.append(self.labels, ABSENT)[pd.Index(self.keys).get_indexer(keys)]

    def is_same(self, other: "Grouping") -> bool:
        return np.array_equal(self.keys, other.keys) and np.array_equal(self.labels, other.labels)

    def moved(self, places: Ints) -> "Grouping":
        """In another table, where the row with key i has the key places[i], or is gone if that is 0."""
        keys = np.where(self.keys > 0, places[np.clip(self.keys, 0, len(places) - 1)], self.keys)
        return Grouping(keys[keys != 0], self.labels[keys != 0])

    @cached_property
    def csv(self) -> bytes:
        """Clusters count from 1, and 0 is noise."""
        written = io.BytesIO()
        pyarrow.csv.write_csv(pa.table({"row": self.keys, "cluster": self.labels + 1}), written)
        return written.getvalue()

    @cached_property
    def digest(self) -> str:
        return digest_of(self.csv)

    @classmethod
    def from_csv(cls, data: bytes) -> "Grouping":
        frame = pd.read_csv(io.BytesIO(data), dtype=np.int64)
        keys, labels = frame["row"], frame["cluster"]
        if not keys.is_unique or not labels.between(0, MOST_CLUSTERS).all():
            raise InputError("Its labels are not as Flockview writes them.")
        return cls(keys.to_numpy(), labels.to_numpy() - 1)
