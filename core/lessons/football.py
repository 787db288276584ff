"""Which tier is China's football team in? The well-known lecture example, worked in full."""

from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from ..analysis.scores.agreement import matched
from ..arrays import Floats
from ..figures import theme
from ..figures.animations.race import excerpt
from ..figures.bars import bar_chart, bars, cluster_colours
from ..figures.teaching import groups_plot
from ..figures.theme import Figure
from ..methods.labels import cluster_means
from ..result import Result
from ..words import listed, plural
from .lesson import Lesson, Slide, Step
from .scenes import Scene

_BEST = Scene.example("football")
_STARTS = ("Japan", "Bahrain", "Thailand")
# What the lecture publishes: its first two groups (all other teams are the third), and its printed centres.
_LECTURE_GROUPS = (("Japan", "South Korea", "Iran", "Saudi Arabia"), ("Uzbekistan", "Bahrain", "North Korea"))
_LECTURE_CENTRES = np.array([[0.21, 0.4175, 0.1575], [0.7, 0.7333, 0.4167], [1, 0.94, 0.40625]])
_TIERS = ("first", "second", "third")
_LEVEL = 0.02  # tiers whose mean scaled ranks are this close are called level


def _teams() -> list[str]:
    return _BEST.data.prepared.row_names(np.arange(len(_BEST.data.points)))


def _worked() -> Scene:
    return _BEST.with_options(start="rows", start_rows=[_teams().index(team) for team in _STARTS])


def _lecture() -> Scene:
    """Started from the means of the lecture's groups."""
    labels = [next((g for g, group in enumerate(_LECTURE_GROUPS) if team in group), 2) for team in _teams()]
    means = cluster_means(_BEST.data.prepared.observed, np.array(labels), len(_TIERS))
    return _BEST.with_options(start="placed", start_centres=means.tolist())


@cache
def _lowest() -> Scene:
    """Started from three teams that lead to the lowest loss, in the order that keeps the tiers' colours."""
    best = _BEST.result
    tiers = matched(best.labels, _worked().result.labels)
    starts = product(*(np.flatnonzero(tiers == tier).tolist() for tier in range(best.k)))
    scenes = (_BEST.with_options(start="rows", start_rows=rows) for rows in starts)
    return next(scene for scene in scenes if (scene.result.labels == tiers).all())


_ANSWERS: dict[str, Callable[[], Scene]] = {
    "Worked from the starts": _worked,
    "The lecture's": _lecture,
    "The lowest loss": _lowest,
}


def _levels(result: Result) -> Floats:
    """Each cluster's mean scaled rank. Lower is stronger."""
    return result.fit.centers.mean(axis=1)


def _tiers(result: Result) -> list[list[str]]:
    return [result.prepared.row_names(result.members[cluster]) for cluster in np.argsort(_levels(result))]


def _tier_of(result: Result, team: str) -> str:
    return next(word for word, teams in zip(_TIERS, _tiers(result), strict=True) if team in teams)


def _from_starts(team: str) -> Floats:
    data, teams = _BEST.data, _teams()
    starts = data.points[[teams.index(start) for start in _STARTS]]
    return data.space.distances(data.points[[teams.index(team)]], starts)[0]


def _table(team: str) -> Slide:
    data, row = _BEST.data, _teams().index(team)
    ranks, scaled = data.prepared.observed[row], data.prepared.X[row]
    return Slide(
        f"Here are {len(data.points)} Asian teams, each with its final rank in {len(ranks)} tournaments; "
        "lower is better. We scale each tournament from 0 (the best team) to 1 (the worst), so that all "
        f"count alike. {team}'s ranks of {listed([f'{rank:g}' for rank in ranks])} become "
        f"**{listed([f'{value:.2f}' for value in scaled])}**.",
        groups_plot(data, ringed=row),
        notes=(
            "In a World Cup, 40 means out in the last qualifying round, and 50 out earlier. In the Asian "
            "Cup, 5 means the quarter-final, 9 the last sixteen, and 17 not qualified.",
            *data.view().notes,
        ),
    )


def _first_round(team: str) -> Slide:
    distances = _from_starts(team)
    texts = [f"{distance:.3f}" for distance in distances]
    gaps = listed([f"{text} from {start}" for text, start in zip(texts, _STARTS, strict=True)])
    across = theme.axis(f"Distance from {team}", range=[0, 1.6])
    return Slide(
        f"Like the well-known lecture, we look for {len(_STARTS)} tiers, and start the centres at "
        f"{listed(list(_STARTS))}. {team} is {gaps}. So it joins **{_STARTS[distances.argmin()]}**, the "
        "nearest.",
        bar_chart([bars(distances, cluster_colours(len(_STARTS)), texts)], _STARTS, across, each=80),
    )


def _to_rest(team: str) -> Slide:
    result = _worked().result
    first, second, _ = _tiers(result)
    return Slide(
        f"After {plural(len(result.fit.history) - 1, 'move')} no team changes sides. Ranked by their "
        f"average, the first tier is {listed(first)}; the second is {listed(second)}; the rest are the "
        f"third. **{team} is in the {_tier_of(result, team)} tier.**",
        excerpt(result, 0, 2 * len(result.fit.history)),
    )


def _slip(view: str) -> Slide:
    worked, lecture = _worked().result, _lecture().result
    moved = [team for team in _teams() if _tier_of(worked, team) != _tier_of(lecture, team)]
    if view == "centres":
        exact = lecture.fit.centers
        worst = np.unravel_index(np.abs(exact - _LECTURE_CENTRES).argmax(), exact.shape)
        return Slide(
            "If your centres differ a little from the sheet's, you have made no mistake. The lecture "
            "rounds the scaled table, and misprints one of its cells. And where it prints "
            f"{_LECTURE_CENTRES[worst]:g}, the average of its own group is **{exact[worst]:.4f}**.",
            _tier_plot(lecture),
            notes=lecture.dataset.view().notes,
            table=pd.DataFrame(
                {
                    "Tier": [word.capitalize() for word in _TIERS],
                    "The lecture prints": [
                        ", ".join(f"{value:g}" for value in row) for row in _LECTURE_CENTRES
                    ],
                    "Exact average": [", ".join(f"{value:.5f}" for value in row) for row in exact],
                }
            ),
        )
    gaps = "; ".join(
        "{} is **{:.3f}** from Bahrain but **{:.3f}** from Japan".format(team, *_from_starts(team)[[1, 0]])
        for team in moved
    )
    return Slide(
        f"If your answer sheet puts {listed(moved)} with Japan, it follows a small slip in the lecture, and "
        f"an easy one to make. In the first round, {gaps}, so both join Bahrain. The lecture's groups are "
        "still a true resting point of k-means, only not the one that these starts lead to.",
        _tier_plot(lecture if view == "lecture" else worked),
        notes=lecture.dataset.view().notes,
    )


def _tier_plot(result: Result) -> Figure:
    tiers = np.argsort(np.argsort(_levels(result)))[result.labels]
    return groups_plot(
        result.dataset, tiers, tuple(f"{word.capitalize()} tier" for word in _TIERS), height=400
    )


def _all_three(answer: str) -> Slide:
    scene = _ANSWERS[answer]()
    result, results = scene.result, {name: make().result for name, make in _ANSWERS.items()}
    levels, own = _levels(result), result.labels[_teams().index("China")]
    rival = np.argsort(np.abs(levels - levels[own]))[1]
    place = (
        f"China's group and {listed(result.prepared.row_names(result.members[rival]))} are about level "
        f"behind the leaders, with mean scaled ranks of **{levels[own]:.3f}** and **{levels[rival]:.3f}**"
        if abs(levels[own] - levels[rival]) < _LEVEL
        else f"**China is in the {_tier_of(result, 'China')} tier**"
    )
    lines = [
        (
            name,
            f"{one.fit.loss:.6f}",
            *("All the rest" if "China" in tier else ", ".join(tier) for tier in _tiers(one)),
        )
        for name, one in results.items()
    ]
    return Slide(
        "K-means can come to rest in more than one place, and the start decides which. This answer has a "
        f"loss of **{result.fit.loss:.3f}**, and in it {place}. China is one of “the rest” in all three, "
        "and never among the leaders.",
        scene.animation,
        scene,
        table=pd.DataFrame(
            lines, columns=["Answer", "Loss", *(f"{word.capitalize()} tier" for word in _TIERS)]
        ),
    )


_FOLLOWED = {team: team for team in ("China", "Iran", "Saudi Arabia", "North Korea")}

LESSON = Lesson(
    "Which tier is China's football team in?",
    (
        Step("The teams", "Look up another team.", _FOLLOWED, _table),
        Step("The first round", "Check Iran: it will matter later.", _FOLLOWED, _first_round),
        Step("Run it to the end", "Ask about another team.", _FOLLOWED, _to_rest),
        Step(
            "Where the lecture slips",
            "Compare the two answers, then check the centres.",
            {
                "The lecture's groups": "lecture",
                "The groups as worked": "worked",
                "The lecture's centres": "centres",
            },
            _slip,
        ),
        Step(
            "Three answers",
            "See where each answer puts China.",
            {name: name for name in _ANSWERS},
            _all_three,
        ),
    ),
)
