"""What is near depends on the distance."""

import numpy as np

from ..figures.animations.kmeans import moments_of
from ..figures.animations.race import excerpt, race_animation
from ..figures.teaching import metric_plot
from ..metrics import METRICS
from ..tables.generators import Blueprint
from .lesson import Lesson, Slide, Step
from .scenes import Scene

_TOWN = Scene.generated(Blueprint("uniform", rows=300, groups=3))
_SPOTS = np.array([[-2.0, -1.0], [2.0, 2.0]])
_CENTRES = ((-6.0, -2.0), (1.0, 2.0), (5.0, -6.0))
_WAYS = {
    "euclidean": "As the crow flies, they are **{:g}** apart.",
    "manhattan": "Along the streets the two gaps add up, so they are **{:g}** apart.",
    "chebyshev": "If only the larger gap counts, they are **{:g}** apart.",
}


def _choices(*names: str) -> dict[str, str]:
    return {METRICS[name].label: name for name in names}


def _two_spots(metric: str) -> Slide:
    data = _TOWN.using(metric=metric).data
    home, shop = data.space.embed(_SPOTS)[:, None]
    distance = float(data.space.distances(home, shop)[0, 0])
    nearer = data.space.distances(home, data.points)[0] < distance
    across, up = np.ptp(_SPOTS, axis=0)
    return Slide(
        f"The shop is {across:g} across and {up:g} up from home. {_WAYS[metric].format(distance)} The "
        f"outline runs through every spot that is just as far from home, and **{nearer.sum()}** points lie "
        "inside it.",
        metric_plot(data, _SPOTS, distance, nearer),
    )


def _borders(metric: str) -> Slide:
    placed = _TOWN.with_options(start="placed", start_centres=_CENTRES)
    result = placed.using(metric=metric).result
    straight, own = (moments_of(run)[1].grouping for run in (placed.result, result))
    assert straight and own
    effect = (
        "With the straight line, every border is straight too."
        if metric == "euclidean"
        else f"Here **{(straight.labels != own.labels).sum()}** of the {len(own.labels)} points have another "
        "nearest centre than with the straight line."
    )
    return Slide(
        f"These {result.k} centres stay where they are, and each point takes the colour of the nearest. "
        f"The borders depend on what “nearest” means. {effect}",
        excerpt(result, 1, 1),
    )


def _race(metric: str) -> Slide:
    run, scene = Scene.example("penguins").against("metric", metric)
    return Slide(
        f"Here k-means sorts {run.compared} penguins twice, from the same start. Only the "
        f"distance differs, yet **{len(run.disputed[0])}** penguins end up in another cluster. Neither run "
        "is wrong: choose the distance that says what *you* mean by alike.",
        race_animation(run),
        scene,
    )


LESSON = Lesson(
    "“Near” depends on the distance",
    (
        Step("How far is the shop?", "Measure it another way.", _choices(*_WAYS), _two_spots),
        Step(
            "The borders move",
            "Change the distance, and watch the borders.",
            _choices(*_WAYS, "cosine"),
            _borders,
        ),
        Step(
            "So do the clusters",
            "Which distance agrees best with the straight line?",
            _choices("chebyshev", "manhattan", "mahalanobis"),
            _race,
        ),
    ),
)
