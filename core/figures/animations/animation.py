"""A figure with frames, and the sentence that goes with each."""

import json
import zlib
from dataclasses import dataclass
from functools import cached_property

from .. import theme
from ..theme import Figure, Spec


@dataclass(frozen=True, eq=False)
class Animation:
    figure_json: str
    """Kept as text: that is what a browser is sent, and the dicts take three times the memory."""
    captions: list[str]
    """Plain text, one for each frame."""
    description: str
    """What the picture shows, for people who cannot see it."""
    notes: list[str]
    """What was sampled or left out."""
    height: int
    glides: bool = True
    """False where lines come and go between frames: gliding would bend one into another."""
    ending: tuple[tuple[str, str], ...] = ()
    """For the last frame: each cluster's colour, and its size and who is in it as plain text."""

    @property
    def figure(self) -> Figure:
        """Its frames are named "0", "1", ..., and its own traces show the first."""
        return theme.figure(**json.loads(self.figure_json))

    @cached_property
    def identity(self) -> str:
        """Equal for equal animations."""
        return f"{zlib.crc32(''.join([self.figure_json, *self.captions, repr(self.ending)]).encode()):x}"

    @property
    def player_data(self) -> Spec:
        return {"captions": self.captions, "glides": self.glides, "ending": self.ending}


def animation_of(
    styles: list[Spec],
    frames: list[Spec],
    layout: Spec,
    captions: list[str],
    description: str,
    notes: list[str],
    narrow_layout: Spec,
) -> Animation:
    """A frame's "data" holds what changes in each trace of `styles`. Traces past those stand still."""
    first = [
        style | values | {"marker": style.get("marker", {}) | values.get("marker", {})}
        for style, values in zip(styles, frames[0]["data"], strict=False)
    ]
    named = [frame | {"name": str(now)} for now, frame in enumerate(frames)]
    layout = layout | frames[0].get("layout", {})
    layout["meta"] = layout.get("meta", {}) | theme.when_narrow(narrow_layout, below=560)["meta"]
    figure = theme.figure(first + styles[len(first) :], layout, named)
    return Animation(figure.to_json(), captions, description, notes, figure.height)
