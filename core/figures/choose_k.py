"""The choice of k: what the search tried, a curve for each score, and the flow of rows as clusters split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..findings.choose_k import Sweep
from ..findings.search.trials import Trial
from ..methods.registry import METHODS
from ..words import number
from . import theme
from .theme import Figure, Spec

_BEST = theme.PALETTE[1]
_GAP_BETWEEN_BARS = 0.025
_HALF_BAR = 0.07
_MOST_EVEN_TICKS, _LOG_TICKS = 15, (2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 75, 100)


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


BORDERS = Score("border_score", "Border score", "Higher is better")
SCORES = (
    Score("silhouette", "Silhouette", "Higher is better", "silhouette_error"),
    Score("loss", "Elbow", "Look for the bend"),
    Score("gap", "Gap statistic", "Look for a peak or a levelling off", "gap_error"),
    Score("calinski_harabasz", "Calinski-Harabasz", "Higher is better"),
    Score("davies_bouldin", "Davies-Bouldin", "Lower is better"),
)


def valid_scores(sweep: Sweep) -> list[Score]:
    """Those that hold for the metric and the method."""
    return [score for score in SCORES if np.isfinite(_values(sweep, score.field)).any()]


def trials_chart(tried: Sequence[Trial], chosen: Trial, height: int = 340) -> Figure:
    """A line for each method, through its best score at each k. A ring marks the one that was chosen."""
    best_at: dict[str, dict[int, Trial]] = {}
    for trial in [*sorted(tried, key=lambda each: each.score), chosen]:
        best_at.setdefault(trial.method, {})[trial.k] = trial
    traces: list[Spec] = []
    for place, name in enumerate(name for name in METHODS if name in best_at):
        trials, label = [best_at[name][k] for k in sorted(best_at[name])], METHODS[name].label
        symbols = ["circle" if each.borders.are_confirmed else "circle-open" for each in trials]
        traces.append(
            {
                "type": "scatter",
                "name": label,
                "mode": "lines+markers",
                "x": [each.k for each in trials],
                "y": [round(each.score, 3) for each in trials],
                "hovertext": [
                    f"{label}, k = {each.k}: {each.score:.2f}<br>"
                    f"Real borders: {each.borders.is_real.sum()} of {len(each.borders.pairs)}"
                    for each in trials
                ],
                "hoverinfo": "text",
                "line": {"color": theme.colour(place), "width": 2},
                "marker": {"color": theme.colour(place), "size": 9, "symbol": symbols},
            }
        )
    ring = {"type": "scatter", "mode": "markers", "x": [chosen.k], "y": [round(chosen.score, 3)]}
    traces.append(ring | {"name": "Suggested", "marker": theme.ring(22, 2.5), "hoverinfo": "skip"})
    ks = sorted({each.k for each in tried})
    is_long = ks[-1] > _MOST_EVEN_TICKS
    ticks = [k for k in _LOG_TICKS if abs(np.log(k / chosen.k)) > 0.12] + [chosen.k] if is_long else ks
    layout = {
        "xaxis": theme.axis(
            "Number of clusters (k)",
            type="log" if is_long else "linear",
            tickvals=sorted(ticks),
            showgrid=False,
        ),
        "yaxis": theme.axis("Border score", zeroline=True, zerolinecolor=theme.GREY, zerolinewidth=1.5),
        "height": height,
        "dragmode": False,
    }
    return theme.figure(traces, layout | theme.LEGEND_ON_TOP)


def score_curve(sweep: Sweep, score: Score = BORDERS, height: int = 280, marked: int | None = None) -> Figure:
    """The large dot is on the `marked` k, or else on the one that the sweep recommends."""
    ks, values = [each.k for each in sweep.candidates], _values(sweep, score.field)
    is_best = [k == (marked or sweep.best.k) for k in ks]
    is_silhouette = score.field == "silhouette"
    texts = [each.silhouette_text for each in sweep.candidates] if is_silhouette else map(number, values)
    curve: Spec = {
        "type": "scatter",
        "name": score.title,
        "mode": "lines+markers",
        "x": ks,
        "y": theme.packed(values),
        "hovertext": [f"k = {k}: {text}" for k, text in zip(ks, texts, strict=True)],
        "hoverinfo": "text",
        "line": {"color": theme.ACCENT, "width": 2.5},
        "marker": {
            "color": [_BEST if best else theme.ACCENT for best in is_best],
            "size": [15 if best else 8 if len(ks) < 20 else 4 for best in is_best],
            "opacity": 1,
            "line": {"width": 0},
        },
    }
    if score.error_field and np.nan_to_num(errors := _values(sweep, score.error_field)).any():
        curve["error_y"] = {"array": theme.packed(errors), "color": theme.GREY, "thickness": 1, "width": 3}
    layout = {
        "xaxis": theme.axis("Number of clusters (k)", tick0=2, dtick=1 + len(ks) // 10, showgrid=False),
        "yaxis": theme.axis(score.axis),
        "height": height,
        "dragmode": False,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
    }
    return theme.figure([curve], layout)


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
