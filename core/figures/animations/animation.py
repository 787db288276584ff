"""A figure with frames, the sentence that goes with each, and the player that runs them in a browser."""

import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import plotly.graph_objects as go
from plotly.utils import PlotlyJSONEncoder

from .. import theme
from ..theme import Spec

PLAYER_SCRIPT = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
PLAYER_STYLE = Path(__file__).with_name("player.css").read_text(encoding="utf-8")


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
    wide_layout: Spec
    narrow_layout: Spec
    """Layout changes for a wide screen and for a phone, as dotted paths."""
    glides: bool = True
    """False where lines come and go between frames: gliding would bend one into another."""

    @property
    def figure(self) -> go.Figure:
        """Its frames are named "0", "1", ..., and its own traces show the first."""
        return theme.figure(**json.loads(self.figure_json))

    @cached_property
    def identity(self) -> str:
        """Equal for equal animations."""
        return f"{zlib.crc32(''.join([self.figure_json, *self.captions]).encode()):x}"

    @property
    def player_data(self) -> Spec:
        layouts = {"wideLayout": self.wide_layout, "narrowLayout": self.narrow_layout}
        return {"captions": self.captions, "glides": self.glides} | layouts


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
    figure = theme.figure(first + styles[len(first) :], layout | frames[0].get("layout", {}), named)
    text = json.dumps(figure.to_dict(), cls=PlotlyJSONEncoder, separators=(",", ":"))
    wide = {
        f"{name}.domain": axis.get("domain", [0, 1]) for name, axis in layout.items() if name[1:5] == "axis"
    }
    return Animation(text, captions, description, notes, layout["height"], wide, narrow_layout)
