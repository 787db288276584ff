"""Any result's method at work, for files that stand alone."""

from collections.abc import Callable
from typing import Any

from ...analysis.projection import Axes
from ...compute import Progress, silent
from ...project.saved import SavedFit
from ...result import Result
from .animation import Animation
from .density import density_animation
from .ending import summed_up
from .graph import graph_animation
from .hierarchical import merging_animation
from .kmeans import kmeans_animation
from .kmedoids import medoids_animation
from .memberships import classes_animation, cmeans_animation, mixture_animation
from .ordered import series_animation
from .spanning_tree import spanning_animation

_ANIMATIONS: dict[str, Callable[[Any, Axes, Progress], Animation]] = {
    "kmeans": kmeans_animation,
    "fuzzy_cmeans": cmeans_animation,
    "mixture": mixture_animation,
    "latent_classes": classes_animation,
    "graph": lambda result, axes, progress: graph_animation(result, axes),
    "kmedoids": medoids_animation,
    "density": lambda result, axes, progress: density_animation(result, axes),
    "hierarchical": lambda result, axes, progress: merging_animation(result, axes),
    "fuzzy_equivalence": lambda result, axes, progress: merging_animation(result, axes),
    "spanning_tree": lambda result, axes, progress: spanning_animation(result, axes),
    "ordered": lambda result, axes, progress: series_animation(
        result, (0, 1, 2)[: len(result.prepared.features)], progress
    ),
}


def run_animation(result: Result, progress: Progress = silent, axes: Axes = None) -> Animation | None:
    """None for a method that is not listed here, and for saved clusters, which have no run to show."""
    animate = _ANIMATIONS.get(result.settings.method)
    if animate is None or isinstance(result.fit, SavedFit):
        return None
    return summed_up(animate(result.fitted, axes, progress), result)
