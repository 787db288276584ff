"""A figure with frames, the sentence that goes with each, and the player that runs them in a browser."""

import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import plotly.graph_objects as go

from .theme import Spec

PLAYER_SCRIPT = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
PLAYER_STYLE = Path(__file__).with_name("player.css").read_text(encoding="utf-8")


@dataclass(frozen=True, eq=False)
class Animation:
    figure: go.Figure
    """Its frames are named "0", "1", ..., and its own traces show the first."""
    captions: list[str]
    """Plain text, one for each frame."""
    description: str
    """What the picture shows, for people who cannot see it."""
    notes: list[str] = field(default_factory=list)
    """What was sampled or left out."""
    narrow_layout: Spec = field(default_factory=dict)
    """Layout changes for a phone, as dotted paths."""
    glides: bool = True
    """False where lines come and go between frames: gliding would bend one into another."""

    @cached_property
    def identity(self) -> str:
        """Equal for equal animations."""
        return f"{zlib.crc32(json.dumps([self.figure.to_dict(), self.captions], default=str).encode()):x}"

    @property
    def height(self) -> int:
        return self.figure.to_dict()["layout"].get("height", 450)

    @property
    def player_data(self) -> Spec:
        axes = {name: axis for name, axis in self.figure.to_dict()["layout"].items() if name[1:5] == "axis"}
        wide = {f"{name}.domain": axis.get("domain", [0, 1]) for name, axis in axes.items()}
        layouts = {"wideLayout": wide, "narrowLayout": self.narrow_layout}
        return {"captions": self.captions, "glides": self.glides} | layouts
