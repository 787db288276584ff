"""The panels beside the k-means plot: diameters, scatter within and between, and the loss curve."""

from typing import Any

import numpy as np

from ...analysis.replay import Grouping, Moment
from ...arrays import Floats
from ...words import number, numbers
from .. import theme
from ..theme import Spec
from .two_panels import panel_title

# Axis number -> (x domain, y domain), on a wide screen and on a phone. Axis "" is the scatter plot.
_WIDE = {
    "": ([0, 0.66], [0, 1]),
    "2": ([0.72, 1], [0.79, 0.97]),
    "3": ([0.72, 1], [0.45, 0.64]),
    "4": ([0.72, 1], [0.315, 0.375]),
    "5": ([0.74, 1], [0.0, 0.21]),
}
_NARROW = {
    "": ([0, 1], [0.56, 1]),
    "2": ([0, 0.45], [0.23, 0.37]),
    "3": ([0.55, 1], [0.23, 0.37]),
    "4": ([0.55, 1], [0.04, 0.11]),
    "5": ([0, 0.45], [0.0, 0.12]),
}
_MOST_LABELLED_BARS = 8
_LOSS_PANEL = "5"
_TITLES = {
    "2": ("Diameter", "widest gap inside"),
    "3": ("Scatter", "spread around the average"),
    "5": ("Loss", "late gains magnified"),
}
_IN_KM = {"2": "widest gap, in km", "3": "spread, in km²"}


def bar_styles(names: tuple[str, ...]) -> list[Spec]:
    """Diameter, scatter, within, between."""
    per_cluster = {
        "type": "bar",
        "x": list(range(1, len(names) + 1)),
        "marker": {"color": [theme.colour(cluster) for cluster in range(len(names))]},
        "customdata": [theme.literal(name) for name in names],
        "hovertemplate": "%{customdata}: %{text}<extra></extra>",
        "textposition": "outside" if len(names) <= _MOST_LABELLED_BARS else "none",
        "constraintext": "outside",  # a figure shrinks to its bar, and so never meets the next
        "cliponaxis": False,
    }
    share: Spec = {
        "type": "bar",
        "orientation": "h",
        "y": [0],
        "xaxis": "x4",
        "yaxis": "y4",
        "hoverinfo": "text",
    }
    share |= {
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": "#FFFFFF"},
    }
    return [
        per_cluster | {"name": "Diameter", "xaxis": "x2", "yaxis": "y2"},
        per_cluster | {"name": "Scatter", "xaxis": "x3", "yaxis": "y3"},
        share | {"name": "Within", "marker": {"color": "#6B7383"}},
        share | {"name": "Between", "marker": {"color": theme.ACCENT}},
    ]


def bar_values(grouping: Grouping | None, k: int) -> list[Spec]:
    if grouping is None:
        # A figure that is absent, and not merely blank, flies in from a corner.
        return [{"y": [0] * k, "text": ["\u00a0"] * k}] * 2 + [{"x": [0], "text": [""]}] * 2
    mark, between = "≈" if grouping.estimated else "", grouping.scatter.between_share

    def bars(values: Floats) -> Spec:
        return {"y": values.tolist(), "text": [mark + _short(value) for value in values]}

    return [
        bars(grouping.diameters.lengths),
        bars(grouping.scatter.within),
        {"x": [1 - between], "text": [f"within {mark}{1 - between:.0%}"]},
        {"x": [between], "text": [f"between {mark}{between:.0%}"]},
    ]


def _short(value: float) -> str:
    """To fit above a bar."""
    if not value >= 1e4:
        return f"{value:,.0f}" if value >= 100 else number(value)
    rounded = float(f"{value:.3g}")
    size, letters = next(
        unit for unit in ((1e9, "bn"), (1e6, "M"), (1e3, "k"), (1, "")) if rounded >= unit[0]
    )
    return f"{rounded / size:g}{letters}" if rounded < 1e12 else number(rounded)


LOSS_STYLE = {
    "type": "scatter",
    "name": "Loss",
    "mode": "lines+markers",
    "xaxis": "x5",
    "yaxis": "y5",
    "line": {"color": theme.ACCENT, "width": 2, "simplify": False},
    "marker": {"size": 4},
    "hovertemplate": "Step %{x}: %{customdata:.5~g}<extra></extra>",
}


def loss_values(moments: list[Moment], now: int) -> Spec:
    """The curve so far. Later points wait under the current one, so that the line grows smoothly."""
    shown = np.minimum(np.arange(1, len(moments)), now).tolist()
    losses = np.array([moments[index].loss for index in shown], dtype=np.float64)
    heights = np.log(losses - _loss_floor(moments))
    return {
        "x": [index + 1 for index in shown],
        "y": theme.packed(heights),
        "customdata": theme.packed(losses),
    }


def _loss_floor(moments: list[Moment]) -> float:
    """The curve is the logarithm of the loss above this, so that late, small gains show."""
    losses = [moment.loss for moment in moments if moment.loss is not None]
    is_rough = any(moment.estimated for moment in moments)
    least, most = min(losses), max(losses)
    return least - max((most - least) / (20 if is_rough else 500), least * 1e-9, 1e-300)


def _loss_axis(moments: list[Moment]) -> Spec:
    floor = _loss_floor(moments)
    heights = np.log([moment.loss - floor for moment in moments if moment.loss is not None])
    ticks = np.unique(np.linspace(heights.min(), heights.max(), 3))
    losses = np.exp(ticks) + floor
    texts = numbers(losses) if losses[-1] < 1e4 else [_short(loss) for loss in losses]
    span = [heights.min() - 0.5, heights.max() + 0.5]
    return theme.axis(range=span, tickvals=ticks.tolist(), ticktext=texts, fixedrange=True)


def titles(moment: Moment, in_km: bool) -> list[Spec]:
    """The panels' names, then their explanations, for which a phone has no room."""
    mark = "≈" if moment.estimated else ""
    loss = ""
    if moment.loss is not None:
        loss = f" {mark}{number(moment.loss) if moment.loss < 1e9 else _short(moment.loss)}"

    names = [
        panel_title(f"<b>{name}{loss if axis == _LOSS_PANEL else ''}</b>", axis)
        for axis, (name, _) in _TITLES.items()
    ]
    asides = {axis: aside for axis, (_, aside) in _TITLES.items()} | (_IN_KM if in_km else {})
    return names + [panel_title(aside, axis, "right") for axis, aside in asides.items()]


def panel_layout(moments: list[Moment], plot: Spec) -> Spec:
    """Fixed axes that hold every moment, around the scatter plot's own."""
    groupings = [moment.grouping for moment in moments if moment.grouping]
    k = len(moments[0].centres)

    def up_to(top: float, room: float, **more: Any) -> Spec:
        return theme.axis(range=[0, float(top) * room or 1], fixedrange=True, nticks=3, **more)

    clusters = theme.axis(range=[0.4, k + 0.6], fixedrange=True, showgrid=False, dtick=-(-k // 12), tick0=1)
    unlabelled = k > _MOST_LABELLED_BARS
    layout = plot | {
        "xaxis2": clusters,
        "yaxis2": up_to(max(g.diameters.lengths.max() for g in groupings), 1.4, visible=unlabelled),
        "xaxis3": clusters,
        "yaxis3": up_to(max(g.scatter.within.max() for g in groupings), 1.4, visible=unlabelled),
        "xaxis4": up_to(1, 1, visible=False),
        "yaxis4": theme.axis(range=[-0.4, 0.4], fixedrange=True, visible=False),
        "xaxis5": theme.axis(
            "Step", range=[1.5, len(moments) + 0.5], fixedrange=True, showgrid=False, tickformat="d"
        ),
        "yaxis5": _loss_axis(moments),
    }
    layout["xaxis5"]["dtick"] = -(-len(moments) // 8)
    for axis, (across, up) in _WIDE.items():
        # Automatic margins draw the whole figure twice. Only large close values have ticks that need them.
        low, high = plot["yaxis"]["range"]
        roomy: Spec = {"automargin": not axis and abs(high) > 100 * (high - low)}
        # Otherwise Plotly measures each tick's label, to see whether it should be hidden or turned.
        roomy |= {"ticklabeloverflow": "allow"} | ({"tickangle": 0} if axis else {})
        layout[f"xaxis{axis}"] = layout[f"xaxis{axis}"] | roomy | {"domain": across, "anchor": f"y{axis}"}
        layout[f"yaxis{axis}"] = layout[f"yaxis{axis}"] | roomy | {"domain": up, "anchor": f"x{axis}"}
    if plot["xaxis"].get("tickangle"):  # room for slanted names
        layout["yaxis"]["domain"] = [0.1, 1]
    return layout | {"barmode": "stack", "bargap": 0.15, "margin": {"l": 64, "r": 10, "t": 14, "b": 52}}


NARROW_LAYOUT: Spec = {
    f"{side}axis{axis}.domain": domain
    for axis, domains in _NARROW.items()
    for side, domain in zip("xy", domains, strict=True)
} | {f"annotations.{len(_TITLES) + place}.visible": False for place in range(len(_TITLES))}
