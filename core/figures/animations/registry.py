"""Any result's method at work, in its default view, for files that stand alone."""

from collections.abc import Callable

from ...compute import Progress, silent
from ...project.saved import SavedFit
from ...result import Result
from .animation import Animation
from .density import density_animation
from .hierarchical import merging_animation
from .kmeans import kmeans_animation
from .kmedoids import medoids_animation
from .memberships import cmeans_animation, mixture_animation
from .ordered import series_animation
from .spanning_tree import spanning_animation

_ANIMATIONS: dict[str, Callable[[Result, Progress], Animation]] = {
    "kmeans": lambda result, progress: kmeans_animation(result, None, progress),
    "fuzzy_cmeans": lambda result, progress: cmeans_animation(result, None, progress),
    "mixture": lambda result, progress: mixture_animation(result, None, progress),
    "kmedoids": lambda result, progress: medoids_animation(result, None, progress),
    "density": lambda result, progress: density_animation(result),
    "hierarchical": lambda result, progress: merging_animation(result),
    "fuzzy_equivalence": lambda result, progress: merging_animation(result),
    "spanning_tree": lambda result, progress: spanning_animation(result),
    "ordered": lambda result, progress: series_animation(
        result, (0, 1, 2)[: len(result.prepared.features)], progress
    ),
}


def run_animation(result: Result, progress: Progress = silent) -> Animation | None:
    """None for a method that is not listed here, and for saved clusters, which have no run to show."""
    animate = _ANIMATIONS.get(result.settings.method)
    return animate(result.fitted, progress) if animate and not isinstance(result.fit, SavedFit) else None
