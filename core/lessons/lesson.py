"""What a lesson is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from ..figures.animations.animation import Animation
from ..figures.theme import Figure
from .scenes import Scene


@dataclass(frozen=True, eq=False)
class Slide:
    text: str
    """Two or three sentences of Markdown."""
    picture: Animation | Figure
    scene: Scene | None = None
    """Set where a page of the app shows this very picture."""
    notes: tuple[str, ...] = ()
    table: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    to_try: str
    choices: Mapping[str, Any]
    """The words of each thing to try, and the value that `show` is given for it. The first is the default."""
    show: Callable[[Any], Slide]

    @cache  # noqa: B019  The steps last as long as the program, and hold no visitor's data.
    def slide(self, choice: int = 0) -> Slide:
        return self.show(list(self.choices.values())[choice])


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    steps: tuple[Step, ...]
