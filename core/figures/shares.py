"""Each column's share of the distance."""

from . import theme
from .bars import bar_chart, bars
from .theme import Figure

MOST_BARS = 14


def share_bars(shares: dict[str, float]) -> Figure:
    """The largest shares, against the line at which every column would count alike."""
    # Shares that read alike keep the order of their columns.
    names = sorted(shares, key=lambda name: -float(f"{shares[name]:.2g}"))[:MOST_BARS]
    values, fair = [shares[name] for name in names], 1 / len(shares)
    texts = [f"{value:.0%}" if 0.01 <= value <= 0.99 else f"{value:.1%}" for value in values]
    line = {"type": "line", "x0": fair, "x1": fair, "yref": "paper", "y0": 0, "y1": 1}
    label = {
        "x": fair,
        "y": 1,
        "yref": "paper",
        "yanchor": "bottom",
        "showarrow": False,
        "text": "an equal share",
    }
    return bar_chart(
        [bars(values, theme.ACCENT, texts, constraintext="none")],
        names,
        {"range": [0, max(*values, 1.5 * fair) * 1.2], "visible": False},
        shapes=[line | {"line": {"color": theme.GREY, "dash": "dot", "width": 1.5}}],
        annotations=[label],
        height=min(320, 60 + 40 * len(names)),
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
    )
