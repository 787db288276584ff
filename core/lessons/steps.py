"""What clustering is, and k-means in four steps."""

import numpy as np
import pandas as pd

from ..figures.animations.kmeans import moments_of
from ..figures.animations.race import excerpt
from ..figures.teaching import groups_plot
from ..words import listed, plural
from .lesson import Lesson, Slide, Step
from .scenes import Scene, share_right

_PENGUINS = Scene.example("penguins")
_STARTS = {
    "Huddled together": _PENGUINS,
    "Spread out": _PENGUINS.with_options(start="farthest", start_rows=(), search=False),
    "At random": _PENGUINS.with_options(start="random", start_rows=(), search=False),
}


def _the_question(reveal: bool) -> Slide:
    data = _PENGUINS.data
    groups, species = pd.factorize(data.prepared.column("Species"))
    opening = (
        f"Each dot is one of **{len(groups)} penguins**, placed by the length of its bill and its flipper. "
    )
    if reveal:
        return Slide(
            f"{opening}They belong to **{len(species)} species**, and each species keeps to its own patch. "
            "The computer is never told this: it must find the patches by itself.",
            groups_plot(data, groups, tuple(species)),
        )
    return Slide(
        f"{opening}Penguins that are alike stand close together. **Clustering** means finding such groups "
        "when nobody has said what they are.",
        groups_plot(data),
    )


def _start(scene: Scene) -> Slide:
    return Slide(
        f"First say how many groups to look for: here **k = {scene.result.k}**. K-means puts down that many "
        "**centres**, the numbered discs. They are only guesses, and they need not be good ones.",
        excerpt(scene.result, 0, 0),
    )


def _assign(scene: Scene) -> Slide:
    grouping = moments_of(scene.result)[1].grouping
    assert grouping
    sizes = listed([str(size) for size in np.bincount(grouping.labels)])
    return Slide(
        "Every penguin joins its **nearest centre**, and takes its colour. The shading shows the ground that "
        f"each centre rules. From this start, the centres get **{sizes}** penguins.",
        excerpt(scene.result, 0, 1),
    )


def _move(scene: Scene) -> Slide:
    before, after, again = moments_of(scene.result)[1:4]
    return Slide(
        "Each centre moves to the **average** of its own penguins. The **loss**, which adds up their squared "
        f"distances to their centres, falls from **{before.loss:,.0f}** to **{after.loss:,.0f}**. Now "
        f"{plural(again.changed, 'penguin is', 'penguins are')} nearer to another centre than to their own.",
        excerpt(scene.result, 1, 2),
    )


def _repeat(scene: Scene) -> Slide:
    result = scene.result
    return Slide(
        "Assign and move, again and again, until no penguin changes cluster. From this start that takes "
        f"**{plural(len(result.fit.history) - 1, 'move')}**. Without ever seeing the species, k-means has "
        f"put **{share_right(result, 'Species'):.0%}** of the penguins with their own kind.",
        scene.animation,
        scene,
    )


LESSON = Lesson(
    "What clustering is, and k-means in four steps",
    (
        Step(
            "Finding groups",
            "Count the groups that you see, then reveal the species.",
            {"What the computer sees": False, "The species": True},
            _the_question,
        ),
        Step("First, start", "Put the centres somewhere else.", _STARTS, _start),
        Step("Second, assign", "See how the first groups depend on the start.", _STARTS, _assign),
        Step("Third, move", "Find the start from which the centres travel least.", _STARTS, _move),
        Step("Fourth, repeat", "Does a better start finish sooner?", _STARTS, _repeat),
    ),
)
