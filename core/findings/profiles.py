"""Who is in each cluster, in the table's own units. Blanks are left out, never counted as their fills."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..analysis.scores.agreement import cross_table
from ..arrays import Floats, Ints
from ..prepare.recipe import Feature
from ..result import Result
from .rows import typical_rows

_TRAITS = 3
_SLIGHT, _MARKED, _STRONG = 0.25, 0.5, 1.5  # standard deviations from the overall average
_MOST_LEVELS_SHOWN = 10
_EFFECTS = ((0.5, "strongly"), (0.25, "clearly"), (0.06, "a little"), (0.0, "hardly"))


@dataclass(frozen=True)
class Trait:
    words: str
    """Such as "high Income". It holds the user's column name."""
    figures: str
    """Such as "86.5, against 60.6 overall"."""

    @property
    def title(self) -> str:
        return self.words[0].upper() + self.words[1:]


@dataclass(frozen=True, eq=False)
class Profiles:
    """Arrays are clusters x features, or one value per feature. "Overall" leaves noise out."""

    features: list[str]
    """Empty for a distance matrix."""
    averages: Floats
    overall: Floats
    standing: Floats
    """Each average less the overall one, in standard deviations of the column."""
    effects: Floats
    """Eta squared: the share of a column's variation that lies between clusters."""
    traits: tuple[tuple[Trait, ...], ...]
    typical: list[Ints]
    """Each cluster's most typical rows; name them with `prepared.row_names`."""

    @property
    def ranking(self) -> Ints:
        """The features, best separator first."""
        return np.argsort(-self.effects, kind="stable")

    @property
    def descriptions(self) -> tuple[str, ...]:
        """Such as "High Income, low Spending". They hold the user's column names."""
        plain = "Close to average in every column" if self.features else "Known by its distances alone"
        return tuple(
            ", ".join([traits[0].title, *(trait.words for trait in traits[1:])]) if traits else plain
            for traits in self.traits
        )


@dataclass(frozen=True, eq=False)
class MakeUp:
    column: str
    levels: list[str]
    counts: Ints
    """Clusters x levels."""
    effect: float
    """Cramér's V: 0 if every cluster has the same mix, 1 if cluster and category settle each other."""


def profiles(result: Result) -> Profiles:
    return result.remember("profiles", lambda: _profiles(result))


def profile_table(result: Result) -> pd.DataFrame:
    """A line for each cluster and column, ready for a spreadsheet."""
    found = profiles(result)
    clusters, features = np.indices(found.averages.shape).reshape(2, -1)
    return pd.DataFrame(
        {
            "Cluster": np.array(result.names, dtype=object)[clusters],
            "Column": np.array(found.features, dtype=object)[features],
            "Average": found.averages.ravel(),
            "Overall average": found.overall[features],
            "Difference in standard deviations": found.standing.ravel(),
            "Share of variation between clusters": found.effects[features],
        }
    )


def effect_words(effect: float) -> str:
    """How well a column with this eta squared separates the clusters."""
    return next(words for least, words in _EFFECTS if effect >= least)


def category_columns(result: Result) -> list[str]:
    """The categories that were not clustered on."""
    return [name for name, role in result.prepared.roles.items() if role == "category"]


def make_up(result: Result, column: str) -> MakeUp:
    """The commonest levels, and the others as one."""

    def count() -> MakeUp:
        clustered = result.labels >= 0
        codes, levels = pd.factorize(result.prepared.category(column)[clustered], sort=True)
        if len(levels) > _MOST_LEVELS_SHOWN:
            common = np.argsort(-np.bincount(codes), kind="stable")
            codes = np.minimum(np.argsort(common), _MOST_LEVELS_SHOWN - 1)[codes]
            levels = [
                *levels[common[: _MOST_LEVELS_SHOWN - 1]],
                f"({len(levels) - _MOST_LEVELS_SHOWN + 1:,} others)",
            ]
        counts = cross_table(result.labels[clustered], codes)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        chi_squared = (np.square(counts - expected) / expected).sum()
        effect = np.sqrt(chi_squared / counts.sum() / max(min(counts.shape) - 1, 1))
        return MakeUp(column, list(levels), counts, float(effect))

    return result.remember(("make-up", column), count)


def _profiles(result: Result) -> Profiles:
    prepared, labels, k = result.prepared, result.labels, result.k
    features = prepared.recipe.features if result.dataset.space.metric.has_coordinates else ()
    averages = result.averages if features else np.zeros((k, 0))
    overall, standing, effects = np.full(len(features), np.nan), np.full_like(averages, np.nan), []
    for place in range(len(features)):
        values = prepared.observed[:, place]
        seen = (labels >= 0) & ~np.isnan(values)
        values, counts = values[seen], np.bincount(labels[seen], minlength=k)
        if len(values):
            overall[place] = values.mean()
            reach = np.ptp(values)  # squares of the user's own units could overflow
            deviation = reach * ((values - overall[place]) / reach).std() if reach else np.inf
            standing[:, place] = (averages[:, place] - overall[place]) / deviation
        effects.append(np.nansum(counts * np.square(standing[:, place])) / max(len(values), 1))
    traits = tuple(_traits(features, averages[c], overall, standing[c]) for c in range(k))
    names = [feature.name for feature in features]
    return Profiles(names, averages, overall, standing, np.array(effects), traits, typical_rows(result))


def _traits(
    features: tuple[Feature, ...], averages: Floats, overall: Floats, standing: Floats
) -> tuple[Trait, ...]:
    """The columns in which a cluster differs most. A category speaks once, by a level that it has more of."""
    sizes = np.nan_to_num(np.abs(standing))
    least = _MARKED if sizes.max(initial=0) >= _MARKED else _SLIGHT
    traits: dict[str, Trait] = {}
    for place in np.argsort(-sizes, kind="stable").tolist():
        feature, above, own, usual = features[place], standing[place] > 0, averages[place], overall[place]
        if sizes[place] < least or len(traits) == _TRAITS:
            break
        if feature.kind != "level":
            degree = "very " if sizes[place] >= _STRONG else "" if sizes[place] >= _MARKED else "slightly "
            word = (("low", "high"), ("early", "late"))[feature.kind == "date"][bool(above)]
            figures = "{}, against {} overall".format(*_told_apart(own, usual, feature.kind == "date"))
            traits[feature.column] = Trait(f"{degree}{word} {feature.column}", figures)
        elif above:
            words = f"{'mostly' if own > 0.5 else 'often'} {feature.name}"
            traits.setdefault(feature.column, Trait(words, f"{own:.0%}, against {usual:.0%} overall"))
    return tuple(traits.values())


def _told_apart(first: float, second: float, are_years: bool) -> tuple[str, str]:
    """Two numbers with enough digits to show how they differ, and at least three."""
    size, gap = (
        int(np.floor(np.log10(value))) for value in (max(abs(first), abs(second)), abs(first - second))
    )
    decimals = max(2 - size, 1 - gap, 0)
    form = f"{',' * (not are_years)}.{decimals}f" if -5 < size < 15 else f".{max(3, size - gap + 2)}g"
    return format(first, form), format(second, form)
