"""Bad starts, and how a relocation escapes them."""

import numpy as np

from ..figures.animations.race import excerpt
from ..figures.teaching import losses_plot
from ..methods.kmeans.starts import STARTS
from ..tables.generators import Blueprint
from ..words import plural
from .lesson import Lesson, Slide, Step
from .scenes import Scene

_BLOBS = Scene.generated(Blueprint(rows=360, groups=6))
_TRIES = 30
_AS_GOOD = 1.001
_SEEDS = {"An unlucky start": 1, "A worse one": 2, "A lucky one": 7}


def _plain(seed: int, start: str = "random") -> Scene:
    return _BLOBS.using(seed=seed).with_options(start=start, search=False)


def _stuck(seed: int) -> Slide:
    result, best = _plain(seed).result, _BLOBS.result.fit.loss
    loss = result.fit.loss
    ending = (
        f"This time every group gets a centre of its own, and the loss is **{loss:,.0f}**, the best found."
        if loss <= best * _AS_GOOD
        else "Here some centres share one group while another straddles several, and no small step can mend "
        f"that. The loss rests at **{loss:,.0f}**, when **{best:,.0f}** is possible."
    )
    return Slide(
        f"Anyone can see {result.k} groups here, but k-means only ever takes small steps downhill. {ending}",
        excerpt(result, 0, 2 * len(result.fit.history)),
    )


def _luck(start: str) -> Slide:
    losses = np.array([_plain(seed, start).result.fit.loss for seed in range(_TRIES)])
    best = _BLOBS.result.fit.loss
    good = losses <= best * _AS_GOOD
    return Slide(
        f"Each bar is one run from another start, and lower is better. **{good.sum()} of {_TRIES}** reach "
        "the best result. Centres that begin far apart are less likely to share a group, though on harder "
        "tables no start is safe.",
        losses_plot(losses, good),
    )


def _escape(seed: int) -> Slide:
    scene = _plain(seed).with_options(search=True)
    fit = scene.result.fit
    jumps = sum(step.kind == "relocate" for step in fit.history)
    outcome = (
        f"With **{plural(jumps, 'jump')}**, the loss falls from **{_plain(seed).result.fit.loss:,.0f}** to "
        f"**{fit.loss:,.0f}**."
        if jumps
        else f"From this start no jump helps, as the loss is down to **{fit.loss:,.0f}** already."
    )
    return Slide(
        "When a run comes to rest, Flockview takes the centre that is least needed and drops it where the "
        f"fit is worst. It keeps this **relocation** only if the loss falls. {outcome}",
        scene.animation,
        scene,
    )


LESSON = Lesson(
    "Bad starts, and how a relocation escapes them",
    (
        Step("K-means can get stuck", "Start somewhere else.", _SEEDS, _stuck),
        Step(
            "How often?",
            "Choose the starts more carefully.",
            {STARTS[name]: name for name in ("random", "k-means++")},
            _luck,
        ),
        Step("A jump gets it out", "How many jumps does the worse start need?", _SEEDS, _escape),
    ),
)
