"""What sets each cluster apart, in words. No two clusters get the same ones."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Ints
from ...metrics import Space
from ...prepare.recipe import Feature
from ...prepare.short_names import short_names
from ...result import Result
from ...words import number, percent, shortened
from ..rows import typical_rows
from .columns import ColumnSummary, Statistic, describing_columns, summarise
from .courses import course_words
from .standing import clustered_standing

LONGEST_NAME = 40
_MOST_TRAITS, _MOST_ASIDES = 3, 2
_TELLING, _SLIGHT, _MARKED, _STRONG = 0.1, 0.25, 0.5, 1.5  # standard deviations
_WORTH_AN_ASIDE = 0.15  # a response of 9% against 15% is about this
_FARTHER = 1.15  # from one layer to the next
_SURE = 3.0  # standard errors
_ANSWERS = ("level", "flag")  # the kinds of feature that are told by a share, and not as high or low
_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


@dataclass(frozen=True)
class Trait:
    """It holds the user's column names and levels."""

    words: str
    """Such as "high Income (k$)"."""
    short: str
    """Such as "high Income"."""
    column: str = ""
    find_figures: Callable[[], str] = field(default=str, repr=False, compare=False)

    @property
    def figures(self) -> str:
        """Such as "86.5, against 60.6 overall". They take a pass over the column."""
        return self.find_figures()

    @property
    def title(self) -> str:
        return self.words if self.words.startswith(self.column or "\0") else capitalised(self.words)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def main_traits(result: Result) -> list[list[Trait]]:
    """From the columns that were clustered on, the most telling first."""
    prepared, clusters = result.prepared, range(result.k)
    if result.k == 1:
        return [[Trait(f"all the {result.settings.thing}s", "all")]]
    if result.dataset.space.metric.is_on_globe:
        found = [[trait] for trait in _places(result)]
    elif prepared.course and result.dataset.space.metric.has_coordinates:
        found = [_course(result, cluster) for cluster in clusters]
    else:
        found = [_column_traits(result, cluster) for cluster in clusters]
    return _told_apart(result, found)


def suggested_names(result: Result, traits: list[list[Trait]]) -> tuple[str, ...]:
    """Each cluster's first trait, and where that is shared, the first other one that is not."""
    firsts = [own[0].short for own in traits]
    names = list(firsts)
    for group in _alike(firsts):
        for cluster in group:
            others = {trait.short for rival in group if rival != cluster for trait in traits[rival]}
            second = next((trait.short for trait in traits[cluster][1:] if trait.short not in others), None)
            if second is None and len(traits[cluster]) > 1 and len(group) > 2:
                second = traits[cluster][-1].short
            if second:
                room = max(LONGEST_NAME // 2, LONGEST_NAME - len(second) - 2)
                names[cluster] = f"{shortened(firsts[cluster], room)}, {second}"
    names = [shortened(capitalised(name), LONGEST_NAME) for name in names]
    for group in _alike(names):
        for place, cluster in enumerate(group, 1):
            names[cluster] = f"{shortened(names[cluster], LONGEST_NAME - 6)} ({place})"
    return tuple(names)


def aside_traits(result: Result) -> list[list[Trait]]:
    """From the columns that were not clustered on. They must differ by more than chance would."""
    found: list[list[tuple[float, Trait]]] = [[] for _ in range(result.k)]
    for column in describing_columns(result):
        summary = summarise(result, column)
        for cluster, chance in enumerate(_chance_gaps(summary.counts)):
            gap, trait = _aside(result, summary, cluster)
            if trait and abs(gap) >= max(_WORTH_AN_ASIDE, chance):
                found[cluster].append((-abs(gap), trait))
    return [[trait for _, trait in sorted(own, key=lambda pair: pair[0])[:_MOST_ASIDES]] for own in found]


def _chance_gaps(counts: Ints) -> Floats:
    """For clusters with this many values, the widest gap that chance would give."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return _SURE * np.sqrt(1 / counts - 1 / counts.sum())


def _aside(result: Result, summary: ColumnSummary, cluster: int) -> tuple[float, Trait | None]:
    if summary.level_shares is None:
        feature = Feature(summary.column, "flag" if summary.statistic is Statistic.YES else "number")
        gap = np.nan_to_num(summary.gaps[cluster])
        return gap, _trait(result, feature, cluster, gap, *summary.values[[cluster, -1]])
    if not summary.levels:
        return 0.0, None
    own, usual = summary.level_shares[[cluster, -1]]
    gaps = (own - usual) / np.sqrt(np.maximum(usual * (1 - usual), 0.04))
    level = gaps.argmax()
    feature = Feature(summary.column, "level", summary.levels[level])
    return gaps[level], _trait(result, feature, cluster, gaps[level], own[level], usual[level])


def _column_traits(result: Result, cluster: int) -> list[Trait]:
    """A category speaks once, by a level that the cluster has more of."""
    gaps = np.nan_to_num(clustered_standing(result).gaps[cluster])
    traits: dict[str, Trait] = {}
    slight = np.clip(_chance_gaps(result.sizes)[cluster], _SLIGHT, _MARKED)
    for place in np.argsort(-np.abs(gaps), kind="stable").tolist():
        if abs(gaps[place]) < (_MARKED if len(traits) > 1 else slight) or len(traits) == _MOST_TRAITS:
            break
        feature = result.prepared.recipe.features[place]
        shares = _shares(result, cluster, place) if feature.kind in _ANSWERS else (0.0, 0.0)
        if trait := _trait(result, feature, cluster, gaps[place], *shares):
            traits.setdefault(feature.column, trait)
    return list(traits.values())


def _shares(result: Result, cluster: int, place: int) -> tuple[float, float]:
    """Of a level or of yeses: in the cluster, and in them all."""
    values, overall = result.prepared.observed[:, place], result.remember("overall shares", dict[int, float])
    if place not in overall:
        overall[place] = float(np.nanmean(values[result.labels >= 0]))
    return float(np.nanmean(values[result.members[cluster]])), overall[place]


def _trait(
    result: Result, feature: Feature, cluster: int, gap: float, own: float, usual: float
) -> Trait | None:
    """`own` and `usual` are the shares of a level or of yeses."""
    column, name = feature.column, _short(result, feature.column)
    if feature.kind not in _ANSWERS:
        degree = "very " if abs(gap) >= _STRONG else "" if abs(gap) >= _MARKED else "slightly "
        word = (("low", "high"), ("early", "late"))[feature.kind == "date"][bool(gap > 0)]
        return Trait(
            f"{degree}{word} {column}", f"{degree}{word} {name}", column, _figures(result, column, cluster)
        )
    if feature.kind == "level" and gap < 0:
        return None
    answer, how = feature.level or "yes", "mostly" if own > 0.5 else "often"
    if gap < 0 and own < 0.5 and usual > 0.3:
        answer, how, own, usual = "no", "mostly", 1 - own, 1 - usual
    elif gap < 0:
        how = "less often"
    stands_alone = len(answer) > 3 and not answer[0].isdigit()
    short = f"{how} {answer}" if stands_alone else f"{how} {name} = {answer}"
    figures = f"{percent(own)}, against {percent(usual)} overall"
    return Trait(f"{how} {column} = {answer}", short, column, lambda: figures)


def _figures(result: Result, column: str, cluster: int) -> Callable[[], str]:
    def find() -> str:
        summary = summarise(result, column)
        figures = f"{summary.texts[cluster]}, against {summary.texts[-1]} overall"
        return f"median {figures}" if summary.statistic is Statistic.MEDIAN else figures

    return find


def _course(result: Result, cluster: int) -> list[Trait]:
    course, curves = result.prepared.course, result.averages
    assert course is not None
    seen = np.flatnonzero(~np.isnan(curves[cluster]))
    curve, when = curves[cluster, seen], [course.labels[place] for place in seen]
    is_level = np.ptp(curve) <= _TELLING * np.nanmax(np.nanmax(curves, axis=1) - np.nanmin(curves, axis=1))
    words = "stays level" if is_level else course_words(curve, when)
    figures = f"between {number(curve.min())} and {number(curve.max())}"
    if course.by_shape:
        figures = f"between {curve.min():.0f}% and {curve.max():.0f}% of its peak"
    traits = [Trait(words, words, "", lambda: figures)]
    level = np.nanmean(clustered_standing(result).gaps[cluster])
    if not course.by_shape and abs(level) >= _MARKED:
        height = "high" if level > 0 else "low"
        traits.append(
            Trait(f"{height} on the whole", height, "", lambda: f"{number(curve.mean())} on average")
        )
    return traits


def _places(result: Result) -> list[Trait]:
    data = result.dataset
    middle = data.space.restore(data.points.mean(axis=0, keepdims=True))[0]
    spread = float(np.linalg.norm(data.points[data.drawn].std(axis=0)))
    return [_place(data.space, own, middle, spread) for own in result.averages]


def _place(space: Space, own: Floats, middle: Floats, spread: float) -> Trait:
    narrowing = np.cos(np.radians((own[0] + middle[0]) / 2))
    north, east = own[0] - middle[0], ((own[1] - middle[1] + 180) % 360 - 180) * narrowing
    side = _COMPASS[round(np.arctan2(north, east) / (np.pi / 4)) % len(_COMPASS)]
    is_central = np.linalg.norm(np.subtract(*space.embed(np.array([own, middle])))) < _SLIGHT * spread
    words = "in the middle" if is_central else side
    spot = f"{abs(own[0]):.2f}°{'NS'[bool(own[0] < 0)]} {abs(own[1]):.2f}°{'EW'[bool(own[1] < 0)]}"
    return Trait(words, words, "", lambda: f"around {spot}")


def _told_apart(result: Result, traits: list[list[Trait]]) -> list[list[Trait]]:
    """Clusters with the same words, or none, get the figure that parts them best, or else a typical row."""
    gaps, features = np.nan_to_num(clustered_standing(result).gaps), result.prepared.recipe.features
    is_plain = not (result.prepared.course or result.dataset.space.metric.is_on_globe)
    effects = clustered_standing(result).effects
    if effects.max(initial=0) > _TELLING and (best := features[effects.argmax()]).kind not in _ANSWERS:
        for cluster in (cluster for cluster, own in enumerate(traits) if not own):
            figures = _figures(result, best.column, cluster)
            traits[cluster] = [
                Trait(
                    f"middling {best.column}", f"middling {_short(result, best.column)}", best.column, figures
                )
            ]
    for group in _worded_alike(traits):
        if is_plain and gaps.size and (apart := _least_gaps(gaps[group])).max() >= _TELLING:
            column = features[apart.argmax()].column
            for cluster in group:
                text = summarise(result, column).texts[cluster]
                figure = Trait(f"{column} about {text}", f"{_short(result, column)} about {text}", column)
                traits[cluster] = [*(trait for trait in traits[cluster] if trait.column != column), figure]
    if is_plain and gaps.size:
        for cluster, words in _layers(result, [c for c, own in enumerate(traits) if not own]).items():
            traits[cluster] = [Trait(words, words)]
    shared = {c for group in _worded_alike(traits) for c in group}
    if wanting := sorted(shared | {cluster for cluster, own in enumerate(traits) if not own}):
        typical = typical_rows(result)
        for cluster, name in zip(
            wanting, result.prepared.row_names([typical[c][0] for c in wanting]), strict=True
        ):
            words = f"around {name}"
            if any(trait.words == words for own in traits for trait in own):  # two rows of one name
                words += f" ({cluster + 1})"
            traits[cluster].append(Trait(words, words))
    return traits


def _layers(result: Result, central: list[int]) -> dict[int, str]:
    """Rings and shells have the same averages, and differ in how far out they lie."""
    if len(central) < 2:
        return {}
    reaches = np.sqrt(result.scatter.within[central] / result.sizes[central])
    order = np.argsort(reaches)
    if (reaches[order[1:]] <= _FARTHER * reaches[order[:-1]]).any():
        return {}
    between = (f"layer {place} from the middle" for place in range(2, len(central)))
    words = ["nearest the middle", *between, "farthest from the middle"]
    return {central[place]: text for place, text in zip(order.tolist(), words, strict=True)}


def _least_gaps(gaps: Floats) -> Floats:
    return np.diff(np.sort(gaps, axis=0), axis=0).min(axis=0)


def _worded_alike(traits: list[list[Trait]]) -> list[list[int]]:
    return _alike([frozenset(trait.words for trait in own) for own in traits])


def _alike(keys: list) -> list[list[int]]:
    groups = defaultdict(list)
    for place, key in enumerate(keys):
        groups[key].append(place)
    return [group for group in groups.values() if len(group) > 1]


def _short(result: Result, column: str) -> str:
    prepared = result.prepared
    names = result.dataset.remember(
        "short names", lambda: short_names([*prepared.recipe.columns, *prepared.describing])
    )
    return names.get(column, column)
