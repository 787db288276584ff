"""Hard and soft membership."""

import numpy as np

from ..analysis.memberships import SURE, most_ambiguous, sure_share
from ..figures.animations.memberships import membership_bars
from ..figures.teaching import torn_plot
from .lesson import Lesson, Slide, Step
from .scenes import Scene

_COUNTRIES = Scene.example("countries")
_SOFT = _COUNTRIES.using(method="fuzzy_cmeans")
_FUZZINESS = {"The usual (m = 2)": 2.0, "Almost hard (m = 1.2)": 1.2, "Very soft (m = 4)": 4.0}
_LISTED = 12
_BY_RATIO = "Income is compared by ratio, so a gap counts for more on the left than on the right."


def _hard(on_border: bool) -> Slide:
    data = _COUNTRIES.data
    # Started from the soft centres, k-means numbers and colours its clusters as the later steps do.
    starts = data.prepared.recipe.to_original(_SOFT.with_options(m=2.0).result.fit.centers)
    result = _COUNTRIES.with_options(start="placed", start_centres=starts.tolist()).result
    distances = data.space.distances(data.points, result.fit.assigner.points)
    nearest, second = np.sort(distances)[:, :2].T
    row = int((nearest / second).argmax() if on_border else (nearest / second).argmin())
    return Slide(
        "K-means is **hard**: each country is in exactly one cluster. "
        f"{result.prepared.row_names([row])[0]} is **{nearest[row]:.2f}** from its own centre and "
        f"**{second[row]:.2f}** from the next. "
        + (
            "That is almost a tie, yet its colour shows no doubt at all."
            if on_border
            else "There is no doubt where it belongs."
        ),
        torn_plot(result, row, np.argsort(distances[row])[:2]),
        notes=(f"Distances are in {result.prepared.units}. {_BY_RATIO}",),
    )


def _shares(in_between: bool) -> Slide:
    result = _SOFT.with_options(m=2.0).result
    memberships = result.fit.memberships
    order = most_ambiguous(memberships, len(memberships))
    rows = (order if in_between else order[::-1])[:_LISTED]
    first, second = np.argsort(-memberships[rows[0]])[:2]
    return Slide(
        "**Fuzzy c-means** is **soft**: it shares each country out, giving more to nearer centres. "
        f"{result.prepared.row_names(rows[:1])[0]} belongs **{memberships[rows[0], first]:.1%}** to cluster "
        f"{first + 1} and **{memberships[rows[0], second]:.1%}** to cluster {second + 1}. Each bar is one "
        "country, and its shares make a whole.",
        membership_bars(result, rows),
    )


def _blur(m: float) -> Slide:
    scene = _SOFT.with_options(m=m)
    return Slide(
        "In the soft picture, colours blend where clusters meet; the hard one rounds each country to its "
        f"largest share. The **fuzziness** m sets how wide the blend is. At m = {m:g}, "
        f"**{sure_share(scene.result.fit.memberships):.0%}** of the countries belong to one cluster by "
        f"{SURE:.0%} or more.",
        scene.animation,
        scene,
    )


LESSON = Lesson(
    "Hard and soft membership",
    (
        Step(
            "In or out",
            "Compare it with a clear case.",
            {"A country on a border": True, "A country deep inside": False},
            _hard,
        ),
        Step(
            "A share in each",
            "Look at the countries that leave no doubt.",
            {"The most torn": True, "The surest": False},
            _shares,
        ),
        Step("How soft?", "Turn the fuzziness down, then up.", _FUZZINESS, _blur),
    ),
)
