"""Why scaling matters."""

import numpy as np

from ..analysis.checks import check_data
from ..figures.animations.race import race_animation
from ..figures.shares import share_bars
from ..figures.teaching import stretched_plot
from .lesson import Lesson, Slide, Step
from .scenes import Scene, share_right

_MASS, _BILL = "Body mass (g)", "Bill length (mm)"
_PENGUINS = (
    Scene.example("penguins").using(options=()).with_preparation(features=(_MASS, _BILL), scaling="none")
)


def _slices(true_to_scale: bool) -> Slide:
    result = _PENGUINS.result
    mass, bill = np.ptp(result.prepared.X, axis=0)
    seen = (
        "With a gram drawn as long as a millimetre, they form a line, and k-means cuts it by weight."
        if true_to_scale
        else "So k-means cuts upright slices by weight alone, straight through the groups that you can see."
    )
    return Slide(
        f"These penguins differ by up to **{mass:,.0f}** grams in weight, but by only **{bill:g}** "
        "millimetres in bill length. K-means knows nothing of units: it just sees big gaps and tiny ones. "
        f"{seen}",
        stretched_plot(result, true_to_scale),
    )


def _votes(scaling: str) -> Slide:
    scene = Scene.example("wine").with_preparation(scaling=scaling)
    data = scene.data
    shares = check_data(data.prepared, data.space).shares
    loudest = max(shares, key=shares.__getitem__)
    votes = (
        f"each has the same: **{shares[loudest]:.1%}**"
        if np.allclose(list(shares.values()), shares[loudest], rtol=0.01)
        else f"{loudest} has the largest: **{shares[loudest]:.1%}**, where an equal share is "
        f"{1 / len(shares):.1%}"
    )
    return Slide(
        f"Think of each column as having a vote on how far apart two rows are. Of these {len(shares)} "
        f"measurements of wine, {votes}. **Scaling** stretches or shrinks each column so that all get a say.",
        share_bars(shares),
    )


def _race(scaling: str) -> Slide:
    run, scene = _PENGUINS.against("scaling", scaling)
    raw, scaled = (share_right(one, "Species") for one in run.runs)
    return Slide(
        f"Unscaled, k-means puts **{raw:.0%}** of the penguins with their own species. Scaled, it puts "
        f"**{scaled:.0%}** there. That is why Flockview scales your columns unless you say otherwise.",
        race_animation(run),
        scene,
    )


LESSON = Lesson(
    "Why scaling matters",
    (
        Step(
            "Grams shout, millimetres whisper",
            "Look at the penguins as k-means does.",
            {"As we would draw it": False, "As k-means sees it": True},
            _slices,
        ),
        Step(
            "Give every column a say",
            "Scale the columns, and watch the bars even out.",
            {"Unscaled": "none", "Z-score": "zscore", "From 0 to 1": "minmax"},
            _votes,
        ),
        Step(
            "Unscaled against scaled",
            "Does it matter much which scaling you pick?",
            {"Z-score": "zscore", "From 0 to 1": "minmax", "Robust": "robust"},
            _race,
        ),
    ),
)
