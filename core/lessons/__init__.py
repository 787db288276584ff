"""Short guided stories. Every number in their text is worked out from the run that the picture shows."""

from . import bad_starts, distance, football, membership, scaling, shapes, steps, tightness
from .lesson import Lesson

LESSONS: dict[str, Lesson] = {
    "kmeans": steps.LESSON,
    "distance": distance.LESSON,
    "scaling": scaling.LESSON,
    "starts": bad_starts.LESSON,
    "shapes": shapes.LESSON,
    "tightness": tightness.LESSON,
    "membership": membership.LESSON,
    "football": football.LESSON,
}
