"""Starting centres placed by hand, and how the run from them compares with the best that is found."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..compute import Progress, part_of, silent
from ..errors import InputError
from ..methods.kmeans.fit import KMeansResult
from ..methods.labels import require_distinct
from ..metrics.transforms import undefined_reason, undefined_rows
from ..pipeline import Pipeline
from ..result import Dataset, Result
from ..settings import Settings
from ..tables.drawing import as_spots

MOST_PLACED = 12
_SAME_LOSS = 1e-9


def placed_centres(settings: Settings) -> Floats:
    """In the table's own units. There are none unless the start is by hand, on two columns."""
    centres = settings.option("start_centres") if settings.option("start") == "placed" else ()
    usable = all(isinstance(centre, tuple) and np.shape(centre) == (2,) for centre in centres)
    return np.array(centres if usable else (), dtype=np.float64).reshape(-1, 2)


def with_centres(settings: Settings, data: Dataset, centres: ArrayLike) -> Settings:
    """K-means from these centres, or an InputError. With none, it chooses its own start again."""
    xy, settings = as_spots(centres, "centre"), replace(settings, method="kmeans")
    if not len(xy):
        return settings.without_given_starts()
    if len(xy) > MOST_PLACED:
        raise InputError(f"At most {MOST_PLACED} centres can be placed by hand. Drag one, or take one back.")
    require_distinct(data.space, data.points, len(xy))
    with np.errstate(all="ignore"):
        scaled = data.prepared.recipe.to_scaled(xy)
    if not np.isfinite(scaled).all():
        raise InputError("A centre cannot go there: that column is compared by ratio, so it must be above 0.")
    if undefined_rows(data.space.metric, scaled).any():
        raise InputError(f"A centre cannot go there: {undefined_reason(data.space.metric)}.")
    return settings.with_k(len(xy)).with_options(start="placed", start_rows=(), start_centres=xy.tolist())


@dataclass(frozen=True, eq=False)
class Score:
    own: Result[KMeansResult]
    best: Result[KMeansResult]
    """Of the app's own search, with the same k."""

    @property
    def is_best(self) -> bool:
        return self.own.fit.loss <= self.best.fit.loss * (1 + _SAME_LOSS)

    @property
    def sentence(self) -> str:
        own, best = self.own.fit.loss, self.best.fit.loss
        if own < best * (1 - _SAME_LOSS):
            return "Your starts beat the app's own search."
        if self.is_best:
            return "Your starts reach the best result found."
        if own < best * 1.01:
            return "Very close: your starts end less than 1% above the best found."
        worse = f"{own / best - 1:,.0%} above" if best else "above"
        return f"Your starts get stuck {worse} the best found. Drag a centre to where one is missing."


def score(pipeline: Pipeline, settings: Settings, progress: Progress = silent) -> Score:
    own = replace(settings, method="kmeans")
    searched = own.without_given_starts().with_options(search=True)
    return Score(
        pipeline.run(own, part_of(progress, 0, 0.3)), pipeline.run(searched, part_of(progress, 0.3, 1))
    )
