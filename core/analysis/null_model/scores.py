"""What clustering scores on tables that look like this one but hold no groups."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, sample_rows
from ...compute import Progress, silent
from ...errors import InputError
from ...methods.kmeans.fit import fit_kmeans
from ...methods.kmeans.search import QUICK
from ...metrics import STRAIGHT_LINE, Space, fit_space
from ..projection.mds import fit_map
from ..scores.mixing import Mixing, Neighbourhood
from ..scores.silhouette import find_silhouette
from .tables import NullModel

MOST_ROWS = 1_000
_LEAST_ROWS = 200
_MOST_CELLS = 100_000
_MAP_DIRECTIONS = 20
_TASK = "Comparing with look-alike tables that have no groups"


@dataclass(frozen=True, eq=False)
class Chance:
    """k-means' scores, one for each look-alike table that could be cut into k clusters."""

    silhouettes: Floats
    mixings: Floats
    log_costs: Floats
    """The logarithm of the loss per row."""


class NullScores:
    """Seeded, so that a table always gets the same verdict."""

    def __init__(self, space: Space, X: Floats, points: Floats, progress: Progress = silent) -> None:
        features = X.shape[1] if space.metric.centre else _MAP_DIRECTIONS
        self.rows = sample_rows(len(X), int(np.clip(_MOST_CELLS // features, _LEAST_ROWS, MOST_ROWS)))
        self._neighbourhood = Neighbourhood(space, points[self.rows])
        model = X[self.rows]
        if space.metric.centre is None:  # k-means needs coordinates, so find some that fit the distances
            flat = fit_map(space, points[self.rows], _MAP_DIRECTIONS)
            model = flat.place(points[self.rows])[:, : max(1, np.count_nonzero(flat.shares))]
            space = STRAIGHT_LINE
        self.tables = 8 if len(self.rows) > 400 else 16  # small tables vary more
        self._tables: list[tuple[Space, Floats, Neighbourhood]] = []
        self._chances: dict[int, Chance] = {}
        lookalikes = NullModel(model, np.random.default_rng(0))
        for number in range(self.tables):
            progress(number / self.tables, _TASK)
            rows = lookalikes.draw()
            own = space if space.matrix is None else fit_space(space.metric, rows)
            embedded = own.embed(rows)
            self._tables.append((own, embedded, Neighbourhood(own, embedded)))

    def mixing(self, labels: Ints) -> Mixing:
        """Of the table itself, on as many rows as a look-alike has."""
        return self._neighbourhood.mixing(labels[self.rows])

    def chance(self, k: int, progress: Progress = silent) -> Chance:
        if k not in self._chances:
            scores = []
            for number, (space, points, neighbourhood) in enumerate(self._tables):
                progress(number / self.tables, _TASK)
                with suppress(InputError):  # too few distinct rows
                    fit = fit_kmeans(space, points, k, seed=number, effort=QUICK)
                    silhouette = find_silhouette(space, points, fit.labels).mean
                    log_cost = np.log(fit.loss / len(points)) if fit.loss else np.nan
                    scores.append((silhouette, neighbourhood.mixing(fit.labels).mean, log_cost))
            self._chances[k] = Chance(*np.reshape(scores, (-1, 3)).T)
        return self._chances[k]
