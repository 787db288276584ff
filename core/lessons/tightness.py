"""How tight is a cluster: diameter, scatter, and distances between clusters."""

import numpy as np

from ..analysis.geometry.definitions import LINKAGES
from ..figures.geometry import definition_plot, linkage_plot
from ..figures.teaching import spokes_plot
from ..findings.spacing import linkage_tables, pair_survey
from ..glossary import tip
from ..tables.generators import Blueprint
from ..words import listed, number
from .lesson import Lesson, Slide, Step
from .scenes import Scene

_NOISES = {"As they are": 1.0, "Tighter": 0.5, "Looser": 2.0}


def _clumps(noise: float = 1.0) -> Scene:
    return Scene.generated(Blueprint("unequal-spreads", rows=90, groups=3, noise=noise))


def _diameter(noise: float) -> Slide:
    result = _clumps(noise).result
    found = result.diameters()
    widest, narrowest = found.lengths.argmax(), found.lengths.argmin()
    return Slide(
        "A cluster's **diameter** is the distance between its two farthest points, joined here by a dashed "
        f"line. Cluster {widest + 1} is **{number(found.lengths[widest])}** wide, and cluster "
        f"{narrowest + 1} only **{number(found.lengths[narrowest])}**. Just two points decide it, so one "
        "stray can stretch it.",
        definition_plot(result, None, found.pairs, np.zeros(0, dtype=np.int64)),
    )


def _scatter(noise: float) -> Slide:
    result = _clumps(noise).result
    return Slide(
        "**Scatter** asks every point: square each line to the cluster's average, and add them up. That "
        f"gives **{listed([number(value) for value in result.scatter.within])}** for these clusters. Of the "
        f"whole table's scatter, **{result.scatter.between_share:.0%}** lies between clusters and the rest "
        "within them.",
        spokes_plot(result),
    )


def _apart(linkage: str) -> Slide:
    scene = _clumps().on_page("geometry", geometry_tab="How far apart are they?", between=linkage)
    result, survey = scene.result, pair_survey(scene.result)
    pair = (0, 1 + int(survey.least[0, 1:].argmin()))  # the first cluster and its nearest neighbour
    table = linkage_tables(result, survey)[linkage]
    deciders = survey.least_pairs if linkage == "single" else survey.greatest_pairs
    meaning = tip(f"between_{linkage}")
    return Slide(
        f"A cluster has many points, so there are several ways to measure from one to another. This one is "
        f"{meaning[0].lower()}{meaning[1:]} It puts clusters 1 and {pair[1] + 1} **{number(table[pair])}** "
        "apart.",
        linkage_plot(result, None, linkage, deciders, pair),
        scene,
    )


LESSON = Lesson(
    "How tight is a cluster?",
    (
        Step("Diameter", "Tighten or loosen the clumps.", _NOISES, _diameter),
        Step("Scatter", "Tighten the clumps, and see the share between them rise.", _NOISES, _scatter),
        Step(
            "Distances between clusters",
            "Measure the same two clusters another way.",
            {words: linkage for linkage, words in LINKAGES.items()},
            _apart,
        ),
    ),
)
