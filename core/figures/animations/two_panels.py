"""An animation with the main picture on the left and a second panel on the right."""

import numpy as np

from .. import theme
from ..theme import Spec
from .animation import Animation, animation_of

HEIGHT = 440
MOST_FRAMES = 18
RIGHT = {"xaxis": "x2", "yaxis": "y2"}
"""Puts a trace in the second panel."""

_NARROW = {
    "xaxis.domain": [0, 1],
    "xaxis2.domain": [0, 1],
    "yaxis.domain": [0.58, 1],
    "yaxis2.domain": [0, 0.36],
}


def steps_to_show(count: int) -> list[int]:
    """All of a short run. Of a long one, mostly the early steps, where most happens."""
    if count <= MOST_FRAMES:
        return list(range(count))
    return sorted({0, *np.geomspace(1, count - 1, MOST_FRAMES - 1).round().astype(int).tolist()})


def skipped_note(shown: int, count: int) -> list[str]:
    return [f"A long run: {shown} of its {count} steps are shown."] if shown < count else []


def panel_title(text: str, number: str = "", side: str = "left") -> Spec:
    """`text` must be safe already: see `theme.literal`."""
    place = {"xref": f"x{number} domain", "yref": f"y{number} domain", "x": int(side == "right"), "y": 1}
    return place | {
        "text": text,
        "xanchor": side,
        "yanchor": "bottom",
        "showarrow": False,
    }


def curve_traces(x: list[float], y: list[float], hover: str) -> list[Spec]:
    """A fixed curve for the second panel, then the dot that frames move along it."""
    line = {"type": "scatter", "mode": "lines+markers" if len(x) <= 40 else "lines", "x": x, "y": y}
    return [
        line
        | RIGHT
        | {"line": {"color": theme.GREY, "width": 2}, "hovertemplate": f"{hover}<extra></extra>"},
        {"type": "scatter", "mode": "markers", "hoverinfo": "skip", "cliponaxis": False}
        | RIGHT
        | {"marker": {"color": theme.ACCENT, "size": 14}},
    ]


def animate(
    styles: list[Spec],
    frames: list[list[Spec]],
    layout: Spec,
    split: float,
    captions: list[str],
    description: str,
    notes: list[str],
    narrow_layout: Spec | None = None,
) -> Animation:
    """Like `animation_of`, with each frame given as its "data". The first panel ends at `split`."""
    layout = layout | {
        "xaxis": layout["xaxis"] | {"domain": [0, split]},
        "xaxis2": layout["xaxis2"] | {"domain": [split + 0.08, 1], "anchor": "y2"},
        # A narrow second panel starts lower, or the chart's buttons would cover its title.
        "yaxis2": layout["yaxis2"] | {"anchor": "x2", "domain": [0, 0.92 if split > 0.5 else 1]},
        "height": HEIGHT,
    }
    changes = [{"data": traces} for traces in frames]
    return animation_of(
        styles, changes, layout, captions, description, notes, _NARROW | (narrow_layout or {})
    )
