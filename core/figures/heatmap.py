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
        cells |= {"zmin": -top, "zmax": top, "textfont": {"color": "#10131A"}}
    if values.shape[1] <= _MOST_NUMBERED and values.shape[0] <= 2 * _MOST_NUMBERED:
        text = np.reshape(_cell_texts(values.ravel()), values.shape).tolist()
        cells |= {"text": text, "texttemplate": "%{text}", "xgap": 1, "ygap": 1, "showscale": False}
    layout = {
        "xaxis": _names_axis(columns) | ({"tickangle": -40} if sum(map(len, columns)) > 40 else {}),
        "yaxis": _names_axis(rows) | {"autorange": "reversed"},
        "height": height or int(np.clip(140 + 34 * len(rows), 200, 680)),
        "margin": {"l": 10, "r": 10, "t": 26, "b": 10},
    }
    return theme.figure([cells], layout)


def _cell_texts(values: Floats) -> list[str]:
    """One long number would make Plotly shrink them all, so each has about the digits of the largest."""
    size = np.abs(values[np.isfinite(values)]).max(initial=0)
    if not 0.1 <= size < 1e6:
        return [f"{value:.2g}" if np.isfinite(value) else "–" for value in values]
    decimals = 0 if (values == values.round()).all() else 2 if size < 10 else 1 if size < 100 else 0
    return [
        f"{round(value, decimals) + 0:,.{decimals}f}" if np.isfinite(value) else "–"
        for value in values.tolist()
    ]


def _names_axis(names: Sequence[str]) -> Spec:
    """Positions with aliases, because Plotly would merge equal names and read "2007" as a number."""
    aliases = {str(place): theme.literal(name, 24) for place, name in enumerate(names)}
    step = -(-len(names) // _MOST_NAMED)
    # Listed ticks are all drawn. Left to itself, Plotly drops those that it thinks would not fit.
    ticks = list(range(0, len(names), step))
    return theme.axis(
        labelalias=aliases, tickvals=ticks, tickformat="d", showgrid=False, fixedrange=True, ticks=""
    )
