"""A matrix as coloured cells, with the numbers written in where they fit."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from . import theme
from .theme import Figure, Spec

_MOST_NUMBERED = 16
_MOST_NAMED = 60


def heatmap(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    signed: bool = False,
    height: int | None = None,
) -> Figure:
    """`signed` centres the colours on zero. Names are the user's text."""
    finite = np.abs(values[np.isfinite(values)])
    cells: Spec = {
        "type": "heatmap",
        "z": theme.packed(values.astype(np.float64)) | {"shape": "{}, {}".format(*values.shape)},
        "colorscale": theme.DIVERGING if signed else theme.SEQUENTIAL,
        "hovertemplate": "%{y} × %{x}: %{z:.5~g}<extra></extra>",
        "hoverongaps": False,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
    }
    if signed:
        top = float(finite.max(initial=0)) or 1.0
        cells |= {"zmin": -top, "zmax": top}
    if values.shape[1] <= _MOST_NUMBERED and values.shape[0] <= 2 * _MOST_NUMBERED:
        text = [[theme.number(value) for value in row] for row in values]
        cells |= {"text": text, "texttemplate": "%{text}", "xgap": 2, "ygap": 2, "showscale": False}
    layout = {
        "xaxis": _names_axis(columns),
        "yaxis": _names_axis(rows) | {"autorange": "reversed"},
        "height": height or int(np.clip(120 + 38 * len(rows), 200, 620)),
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
    }
    return theme.figure([cells], layout)


def _names_axis(names: Sequence[str]) -> Spec:
    """Positions with aliases, because Plotly would merge equal names and read "2007" as a number."""
    aliases = {str(place): theme.literal(name, 24) for place, name in enumerate(names)}
    step = -(-len(names) // _MOST_NAMED)
    return theme.axis(
        labelalias=aliases, tick0=0, dtick=step, tickformat="d", showgrid=False, fixedrange=True
    )
