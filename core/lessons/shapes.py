"""Shapes where k-means fails, and which method copes."""

from functools import partial

import pandas as pd

from ..figures.animations.race import excerpt
from ..methods.registry import METHODS
from ..result import Result
from ..tables.generators import GROUP_COLUMN, SHAPES, Blueprint
from ..words import plural
from .lesson import Lesson, Slide, Step
from .scenes import Scene, share_right

_GROUPS = {"moons": 2, "rings": 2, "stretched": 3, "blobs": 3}
_IDEAS = {
    "kmeans": "K-means gives each point to its nearest centre, so it cuts along straight borders. That "
    "suits round clumps, and little else.",
    "spanning_tree": "The **spanning tree** links all points by the shortest edges, then cuts the longest. "
    "It follows any shape, but a stray point or a thin bridge fools it.",
    "density": "**Density** clustering grows clusters through crowded places, whatever their shape. It "
    "leaves lonely points out, as noise.",
    "mixture": "A **Gaussian mixture** fits an oval to each cluster. So it copes with streaks, but not "
    "with curves.",
}


def _score(result: Result) -> str:
    share = share_right(result, GROUP_COLUMN)
    return f"{share:.{int(0.99 < share < 1)}%}"  # nearly all must not read as all


def _scene(shape: str, method: str) -> Scene:
    return Scene.generated(Blueprint(shape, rows=400, groups=_GROUPS[shape])).using(method=method)


def _slide(method: str, shape: str) -> Slide:
    scene = _scene(shape, method)
    result = scene.result
    noise = int((result.labels < 0).sum())
    text = f"{_IDEAS[method]} Here it puts **{_score(result)}** of the points in the right group"
    text += f", and calls {plural(noise, 'point')} noise." if noise else "."
    if method == "kmeans":
        return Slide(text, excerpt(result, 0, 2 * len(result.fit.history)))
    return Slide(text, scene.animation, scene)


def _no_winner(method: str) -> Slide:
    shares = pd.DataFrame(
        {
            SHAPES[shape][0]: [_score(_scene(shape, name).result) for name in _IDEAS]
            for shape in list(_GROUPS)[:3]
        },
        index=[METHODS[name].label for name in _IDEAS],
    )
    scene = _scene("stretched", method)
    return Slide(
        f"{_IDEAS[method]} On these streaks it puts **{_score(scene.result)}** of the "
        "points in the right group; the table gives that share for each shape.",
        scene.animation,
        scene,
        table=shares.reset_index(names="Method"),
    )


_CHOICES = {SHAPES[shape][0]: shape for shape in _GROUPS}

LESSON = Lesson(
    "Shapes where k-means fails, and which method copes",
    (
        Step(
            "K-means wants round clumps",
            "Find the one shape that it gets right.",
            _CHOICES,
            partial(_slide, "kmeans"),
        ),
        Step("Follow the links", "Find the shape that fools it.", _CHOICES, partial(_slide, "spanning_tree")),
        Step("Follow the crowd", "Give it the streaks (Stretched).", _CHOICES, partial(_slide, "density")),
        Step(
            "Match the method to the shape",
            "Let each method try the streaks.",
            {METHODS[name].label: name for name in reversed(_IDEAS)},
            _no_winner,
        ),
    ),
)
