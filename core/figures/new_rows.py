"""How a new table's rows fall into the clusters, beside how the original rows did."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from . import theme
from .bars import bar_chart, bars
from .theme import Figure


def now_and_originally(names: Sequence[str], now: ArrayLike, originally: ArrayLike) -> Figure:
    traces = [
        bars(shares, colour, name=name, hovertemplate="%{x:.1%}<extra></extra>")
        for name, shares, colour in (("New file", now, theme.ACCENT), ("Originally", originally, theme.GREY))
    ]
    across = theme.axis("Share of the rows", tickformat=".0%")
    return bar_chart(traces, names, across, 44, barmode="group", **theme.LEGEND_ON_TOP)
