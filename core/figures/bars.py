"""Horizontal bars against a list of the user's names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import theme
from .theme import Figure, Spec


def bars(values: ArrayLike, colours: str | list[str], texts: Sequence[str] = (), **more: Any) -> Spec:
    """`texts` are written beside the bars, and must be safe already."""
    lengths = np.asarray(values, dtype=np.float64)
    beside = {"text": list(texts), "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    return {
        "type": "bar",
        "orientation": "h",
        "x": theme.packed(lengths),
        "y": list(range(len(lengths))),
        "marker": {"color": colours, "line": {"width": 0}},
        **(beside if texts else {}),
        **more,
    }


def bar_chart(
    traces: list[Spec], names: Sequence[str], across: Spec, each: int = 32, **layout: Any
) -> Figure:
    """`each` is the height of one name's line, in pixels."""
    frame = {
        "xaxis": across | {"fixedrange": True},
        "yaxis": names_down(names),
        "height": int(np.clip(90 + each * len(names), 160, 900)),
        "margin": {"l": 10, "r": 40, "t": 10, "b": 10},
    }
    return theme.figure(traces, frame | layout)


def names_down(names: Sequence[str], places: Sequence[float] | None = None) -> Spec:
    """An axis of positions with names, because Plotly would merge equal names and read "2007" as a number."""
    step = 1 + len(names) // 50
    return theme.axis(
        tickvals=list(places or range(len(names)))[::step],
        ticktext=[theme.literal(name, 30) + " " for name in names[::step]],
        autorange="reversed",
        showgrid=False,
        fixedrange=True,
    )


def cluster_colours(k: int) -> list[str]:
    return [theme.colour(cluster) for cluster in range(k)]
