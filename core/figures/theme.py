"""One look for every chart. Colours here suit light and dark pages alike; text takes the page's colour."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..words import shortened

Spec = dict[str, Any]

# Okabe and Ito's colour-blind safe set, less its yellow and black, which vanish on light or dark pages.
_SAFE_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
CLUSTERS_PER_SHAPE = len(_SAFE_COLOURS)
# Not everyone can tell these from the first six, so they come with another shape.
PALETTE = (*_SAFE_COLOURS, "#8466D6", "#9DB32B", "#96613A", "#C2255C", "#2FC4BE", "#F08F84")
# Plotly's codes for circle, triangle, square, diamond, cross, star, x, triangle-down, pentagon, hourglass
SYMBOLS = (0, 5, 1, 2, 3, 17, 4, 6, 13, 25)
GREY = "#8B93A1"
FAINT = "rgba(139,147,161,0.22)"
ACCENT = "#5B6CD9"
ALARM = "#E5484D"
SEQUENTIAL = [[0, "#F3F6FB"], [0.5, "#7FB2DA"], [1, "#0B4A7F"]]
DIVERGING = [[0, "#5B9FD6"], [0.5, "#F2F1EE"], [1, "#EE9150"]]  # light enough for dark figures
MOST_SVG_POINTS = 2_000
LEGEND: Spec = {"showlegend": True, "legend": {"itemclick": False, "itemdoubleclick": False}}
_ON_TOP = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
LEGEND_ON_TOP: Spec = LEGEND | {"legend": LEGEND["legend"] | _ON_TOP}

_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "&<>%$#"}


def literal(text: object, most: int = 60) -> str:
    """A user's text, shortened and made safe from Plotly's markup and templates."""
    return shortened(str(text), most).translate(_ENTITIES)


def colour(cluster: int, opacity: float = 1.0) -> str:
    """Counting from 0; noise (-1) is grey."""
    solid = GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]
    return solid if opacity == 1 else "rgba({},{},{},{})".format(*bytes.fromhex(solid[1:]), opacity)


def tint(gap: float) -> str:
    """Behind a figure that stands this many standard deviations above or below the overall level."""
    strength = min(abs(np.nan_to_num(gap)) / 2, 1) * 0.8
    return "rgba({},{},{},{:.2f})".format(
        *bytes.fromhex(str(DIVERGING[-1 if gap > 0 else 0][1])[1:]), strength
    )


def ring(size: float, width: float = 2) -> Spec:
    """The marker that singles a row out."""
    return {"symbol": "circle-open", "color": ALARM, "size": size, "line": {"width": width}}


def symbols(labels: ArrayLike) -> np.ndarray:
    """A new shape for every few clusters."""
    return np.array(SYMBOLS, dtype=np.uint8)[np.maximum(labels, 0) // CLUSTERS_PER_SHAPE % len(SYMBOLS)]


def cluster_codes(labels: np.ndarray, k: int) -> Spec:
    """The part of `cluster_marker` that changes with the labels: a byte a point, the cluster's own number."""
    codes: Spec = {"color": packed((labels + 1).astype(np.uint8 if k < 255 else np.int32))}
    return codes | {"symbol": packed(symbols(labels))} if k > CLUSTERS_PER_SHAPE else codes


def cluster_marker(labels: np.ndarray, k: int) -> Spec:
    """A marker in the cluster colours, sized for the number of points."""
    top = max(k, 1)
    return cluster_codes(labels, k) | {
        "colorscale": [[code / top, colour(code - 1)] for code in range(top + 1)],
        "cmin": 0,
        "cmax": top,
        "size": float(np.clip(26 / max(len(labels), 1) ** 0.22, 3, 13)),
        "opacity": 0.85,
        "line": {"width": 0},
    }


def packed(values: np.ndarray) -> Spec:
    """A flat array in Plotly's binary form. It has no 64-bit integers."""
    return {"dtype": values.dtype.str[1:], "bdata": base64.b64encode(values.tobytes()).decode()}


def coordinates(values: ArrayLike) -> Spec:
    """Packed as float32, unless that would blur them: large close values need every digit."""
    exact = np.asarray(values, dtype=np.float64).ravel()
    low, high = float(np.fmin.reduce(exact, initial=np.inf)), float(np.fmax.reduce(exact, initial=-np.inf))
    size = max(high, -low)
    return packed(exact.astype(np.float32) if 1e-30 < size < min(1e30, 1000 * (high - low)) else exact)


@dataclass(frozen=True, eq=False)
class Figure:
    """A Plotly figure as plain dicts, since Plotly's own checks take longer than the clustering."""

    data: list[Spec]
    layout: Spec
    frames: list[Spec] | None = None

    @property
    def height(self) -> int:
        return self.layout["height"]

    def to_dict(self) -> Spec:
        return {"data": self.data, "layout": self.layout} | ({"frames": self.frames} if self.frames else {})

    def to_json(self) -> str:
        """Plotly writes < > and / as escapes, so no text can end a script element that holds this."""
        from plotly.io.json import to_json_plotly  # the command line seldom needs Plotly

        return to_json_plotly(self.to_dict())


def figure(data: list[Spec], layout: Spec, frames: list[Spec] | None = None) -> Figure:
    """With the layout that all charts share."""
    base = {
        "template": {"layout": {}},
        "height": 450,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": "closest",
        "showlegend": False,
    }
    return Figure(data, base | layout, frames)


def when_narrow(changes: Spec, below: int = 420) -> Spec:
    """Part of a layout: its changes `below` this many pixels, by paths such as "annotations.3.visible"."""
    return {"meta": {"narrow": changes, "narrowBelow": below}}


def axis(title: str = "", **more: Any) -> Spec:
    """`title` must be safe already: see `literal`."""
    title_spec = {"text": title, "standoff": 8}
    return {"title": title_spec, "gridcolor": FAINT, "zeroline": False, "automargin": True, **more}
