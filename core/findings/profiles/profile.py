"""A result's profiles. Each part is worked out when it is first asked for."""

from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...result import Result
from ..rows import typical_rows
from .columns import ColumnSummary, describing_columns, summarise
from .standing import clustered_standing
from .traits import Trait, aside_traits, main_traits, suggested_names

MOST_SUMMARISED = 60


class Profiles:
    """Arrays are clusters x features, or one value per feature. Blanks and noise are left out."""

    def __init__(self, result: Result) -> None:
        self._result, standing = result, clustered_standing(result)
        self.features = result.prepared.features[: len(standing.effects)]
        """Empty for a distance matrix."""
        self.standing, self.effects = standing.gaps, standing.effects

    @property
    def averages(self) -> Floats:
        """In the table's own units."""
        return self._result.averages if self.features else np.zeros((self._result.k, 0))

    @property
    def ranking(self) -> Ints:
        """The features, best separator first."""
        return np.argsort(-self.effects, kind="stable")

    @cached_property
    def traits(self) -> list[list[Trait]]:
        return main_traits(self._result)

    @cached_property
    def asides(self) -> list[list[Trait]]:
        """Traits in columns that were not clustered on."""
        return aside_traits(self._result)

    @property
    def descriptions(self) -> tuple[str, ...]:
        """Such as "High Income, low Spending". They hold the user's column names."""
        return tuple(", ".join([own[0].title, *(trait.words for trait in own[1:])]) for own in self.traits)

    @cached_property
    def suggested_names(self) -> tuple[str, ...]:
        return suggested_names(self._result, self.traits)

    @cached_property
    def typical(self) -> list[Ints]:
        """Each cluster's most typical rows; name them with `prepared.row_names`."""
        return typical_rows(self._result)

    @cached_property
    def columns(self) -> list[ColumnSummary]:
        """The best separators among the clustered columns, then the columns that only describe."""
        result, features = self._result, self._result.prepared.recipe.features
        ranked = list(dict.fromkeys(features[place].column for place in self.ranking))[:MOST_SUMMARISED]
        every = [summarise(result, column) for column in (*ranked, *describing_columns(result))]
        return sorted(every, key=lambda summary: (not summary.is_clustered, -summary.effect))

    @property
    def columns_note(self) -> str:
        """Says if `columns` leaves any out."""
        prepared = self._result.prepared
        count = len(prepared.recipe.columns) + len(prepared.describing)
        if not self.features or len(self.columns) >= count:
            return ""
        return f"{len(self.columns):,} of {count:,} columns are listed, with those that separate best."


def profiles(result: Result) -> Profiles:
    return result.remember("profiles", lambda: Profiles(result))
