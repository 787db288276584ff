"""The sweep over k: a curve for each score, and the flow of rows as clusters split."""

from dataclasses import dataclass

import numpy as np

from ..findings.choose_k import Sweep
from . import theme
from .theme import Figure, Spec

_BEST = theme.PALETTE[1]
_GAP_BETWEEN_BARS = 0.025
_HALF_BAR = 0.07


@dataclass(frozen=True)
class Score:
    field: str
    """Of a Candidate."""
    title: str
    advice: str
    error_field: str = ""

    @property
    def term(self) -> str:
        """In the glossary."""
        return "elbow" if self.field == "loss" else self.field

    @property
    def axis(self) -> str:
        return "Loss" if self.field == "loss" else self.title


SCORES = (
    Score("silhouette", "Silhouette", "Higher is better", "silhouette_error"),
    Score("loss", "Elbow", "Look for the bend"),
    Score("gap", "Gap statistic", "Look for a peak or a levelling off", "gap_error"),
    Score("calinski_harabasz", "Calinski-Harabasz", "Higher is better"),
    Score("davies_bouldin", "Davies-Bouldin", "Lower is better"),
)


def valid_scores(sweep: Sweep) -> list[Score]:
    """Those that hold for the metric and the method. The silhouette is first."""
    return [score for score in SCORES if np.isfinite(_values(sweep, score.field)).any()]


def score_curve(sweep: Sweep, score: Score = SCORES[0], height: int = 280) -> Figure:
    """The recommended k is marked. The silhouette comes with that of the look-alike tables."""
    ks, values = [each.k for each in sweep.candidates], _values(sweep, score.field)
    is_silhouette, is_best = score.field == "silhouette", [k == sweep.best.k for k in ks]
    texts = (
        [each.silhouette_text for each in sweep.candidates] if is_silhouette else map(theme.number, values)
    )
    curve: Spec = {
        "type": "scatter",
        "name": "Your table",
        "mode": "lines+markers",
        "x": ks,
        "y": theme.packed(values),
        "hovertext": [
            f"k = {each.k}: {text}<br>{each.verdict.title}"
            for each, text in zip(sweep.candidates, texts, strict=True)
        ],
        "hoverinfo": "text",
        "line": {"color": theme.ACCENT, "width": 2.5},
        "marker": {
            "color": [_BEST if best else theme.ACCENT for best in is_best],
            "size": [15 if best else 8 for best in is_best],
            "opacity": 1,
            "line": {"width": 0},
        },
    }
    if score.error_field and np.nan_to_num(errors := _values(sweep, score.error_field)).any():
        curve["error_y"] = {"array": theme.packed(errors), "color": theme.GREY, "thickness": 1, "width": 3}
    layout = {
        "xaxis": theme.axis("Number of clusters (k)", tick0=2, dtick=1 + len(ks) // 16, showgrid=False),
        "yaxis": theme.axis(score.axis),
        "height": height,
        "dragmode": False,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
    }
    if not is_silhouette:
        return theme.figure([curve], layout)
    chance = {
        "type": "scatter",
        "name": "Look-alike tables with no groups",
        "mode": "lines",
        "x": ks,
        "y": theme.packed(np.array([each.verdict.chance_silhouette for each in sweep.candidates])),
        "line": {"color": theme.GREY, "dash": "dash"},
        "connectgaps": True,
        "hovertemplate": "With no groups: %{y:.3f}<extra></extra>",
    }
    return theme.figure([curve, chance], layout | theme.LEGEND_ON_TOP)


def flow_diagram(sweep: Sweep, height: int = 380) -> Figure:
    """A stack of bars for each k, in the colours that applying it gives, and bands for the rows between."""
    stacks = [each.sizes / each.sizes.sum() for each in sweep.candidates]
    tops = [_tops(stacks[0], np.arange(len(stacks[0])))]
    bands: list[list[np.ndarray]] = [[] for _ in theme.PALETTE]
    for step, counts in enumerate(sweep.flows):
        shares, before = counts / counts.sum(), tops[-1]
        # Each cluster stands level with where its rows come from, so that few bands cross.
        after = _tops(stacks[step + 1], (before + stacks[step] / 2) @ shares / shares.sum(axis=0).clip(1e-12))
        leaving, arriving = before.copy(), after.copy()
        for source in np.argsort(before):
            for target in np.argsort(after):
                if share := shares[source, target]:
                    bands[source % len(bands)].append(_band(step, leaving[source], arriving[target], share))
                    leaving[source] += share
                    arriving[target] += share
        tops.append(after)
    traces = [_bands_trace(np.concatenate(own), first) for first, own in enumerate(bands) if own]
    traces += [
        _bars_trace(step, each.k, each.sizes, tops[step]) for step, each in enumerate(sweep.candidates)
    ]
    ticks = [f"<b>k = {each.k}</b>" if each is sweep.best else str(each.k) for each in sweep.candidates]
    layout = {
        "xaxis": theme.axis(
            "Number of clusters (k)", tickvals=list(range(len(ticks))), ticktext=ticks, showgrid=False
        ),
        "yaxis": {"visible": False, "autorange": "reversed"},
        "barmode": "overlay",
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
    }
    return theme.figure(traces, layout)


def _values(sweep: Sweep, field: str) -> np.ndarray:
    return np.array([getattr(each, field) for each in sweep.candidates], dtype=np.float64)


def _tops(shares: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each bar of a centred stack begins."""
    order, tops = np.argsort(wanted, kind="stable"), np.empty(len(shares))
    spaced = shares[order] + _GAP_BETWEEN_BARS
    tops[order] = np.cumsum(spaced) - spaced - spaced.sum() / 2
    return tops


def _band(step: int, start: float, end: float, thickness: float) -> np.ndarray:
    along = np.linspace(0, 1, 12)
    x = step + _HALF_BAR + along * (1 - 2 * _HALF_BAR)
    y = start + (end - start) * along**2 * (3 - 2 * along)
    return np.column_stack([[*x, *x[::-1], np.nan], [*y, *(y[::-1] + thickness), np.nan]])


def _bands_trace(outline: np.ndarray, cluster: int) -> Spec:
    return {
        "type": "scatter",
        "mode": "none",
        "x": theme.coordinates(outline[:, 0]),
        "y": theme.coordinates(outline[:, 1]),
        "fill": "toself",
        "fillcolor": theme.colour(cluster, 0.32),
        "hoverinfo": "skip",
    }


def _bars_trace(step: int, k: int, sizes: np.ndarray, tops: np.ndarray) -> Spec:
    return {
        "type": "bar",
        "x": [step] * k,
        "y": (sizes / sizes.sum()).tolist(),
        "base": tops.tolist(),
        "width": 2 * _HALF_BAR,
        "marker": {"color": [theme.colour(cluster) for cluster in range(k)], "line": {"width": 0}},
        "hovertext": [f"k = {k}, cluster {c + 1}: size {size:,}" for c, size in enumerate(sizes.tolist())],
        "hoverinfo": "text",
    }
