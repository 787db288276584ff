"""A series cut into runs, one more at each step, beside the loss for every k."""

from itertools import pairwise

import numpy as np

from ...analysis.segments import place_names
from ...arrays import Floats, Ints
from ...compute import Progress, silent
from ...methods.ordered import OrderedResult
from ...result import Result
from ...words import number
from .. import theme
from ..scatter_plot import line_positions, line_styles, positions
from ..theme import Spec
from .animation import Animation
from .two_panels import animate, curve_traces, panel_title, skipped_note, steps_to_show

MOST_COLUMNS = 4
_MOST_TICKS = 12


def series_animation(
    result: Result[OrderedResult], columns: tuple[int, ...], progress: Progress = silent
) -> Animation:
    """`columns` of X are drawn one above the other, in their own units."""
    return result.remember(("series", columns), lambda: _animate(result, columns, progress))


def _animate(result: Result[OrderedResult], columns: tuple[int, ...], progress: Progress) -> Animation:
    fit, prepared, k, count = result.fit, result.prepared, result.k, len(result.labels)
    values = [prepared.recipe.features[f].original(prepared.X[fit.order, f]) for f in columns]
    stride = -(-count * len(columns) // theme.MOST_SVG_POINTS)
    drawn = np.arange(0, count, stride)
    names = [theme.literal(name, 24) for name in place_names(prepared, fit.order[drawn])]
    y_axes = ["", *(str(3 + more) for more in range(len(columns) - 1))]

    styles: list[Spec] = []
    for axis, column in zip(y_axes, values, strict=True):
        points = {
            "type": "scatter",
            "name": "Rows",
            "mode": "lines+markers",
            **positions(np.column_stack([drawn, column[drawn]])),
            "line": {"color": theme.FAINT, "width": 1},
            "marker": theme.cluster_marker(np.zeros(len(drawn), dtype=np.int64), k),
            "hovertext": names,
            "hovertemplate": "<b>%{hovertext}</b><br>%{y:.4~g}<extra></extra>",
        }
        cuts = {"type": "scatter", "name": "Cuts", "mode": "lines", "hoverinfo": "skip"}
        cuts |= {"line": {"color": theme.GREY, "width": 1, "dash": "dot"}}  # type: ignore[dict-item]
        styles += [
            trace | {"yaxis": f"y{axis}"} for trace in (points, cuts, *line_styles(k, "Average", width=3))
        ]
    ks = list(range(1, len(fit.losses) + 1))
    styles += curve_traces([*ks], fit.losses.tolist(), "k = %{x}: %{y:.5~g}")

    shown, frames = [step + 1 for step in steps_to_show(k)], []
    for now, runs in enumerate(shown):
        progress(now / len(shown), "Preparing the animation")
        edges = fit.edges(runs)
        traces = [trace for column in values for trace in _cut(column, edges, drawn, k)]
        frames.append([*traces, {}, {"x": [runs], "y": [fit.losses[runs - 1]]}])

    most_ticks = _MOST_TICKS if max(map(len, names)) <= 5 else _MOST_TICKS // 2
    ticks = slice(None, None, -(-len(drawn) // most_ticks))
    order = prepared.preparation.order_by
    layout: Spec = {
        "xaxis": theme.axis(
            theme.literal(order or "Rows in file order"),
            range=[-0.5 - count / 100, count * 1.01 - 0.5],
            tickvals=drawn[ticks].tolist(),
            ticktext=names[ticks],
            showgrid=False,
            anchor=f"y{y_axes[-1]}",
        ),
        "xaxis2": theme.axis(
            "Number of runs (k)", fixedrange=True, showgrid=False, tick0=1, dtick=-(-len(ks) // 11)
        ),
        "yaxis2": theme.axis(fixedrange=True, range=[0, 1.1 * fit.losses[0] or 1]),
        "annotations": [
            panel_title("<b>Loss</b>  <span class='fv-aside'>look for where it levels off</span>", "2")
        ],
    }
    narrow: Spec = {}
    for place, (axis, feature, column) in enumerate(zip(y_axes, columns, values, strict=True)):
        domain = np.array([len(columns) - place - 1, len(columns) - place - 0.22 * (place > 0)]) / len(
            columns
        )
        layout[f"yaxis{axis}"] = theme.axis(
            range=_range(column), domain=domain.tolist(), anchor="x", fixedrange=True
        )
        title = panel_title(f"<b>{theme.literal(prepared.features[feature])}</b>", axis)
        layout["annotations"].append(title | {"xref": "x domain"})
        narrow[f"yaxis{axis}.domain"] = (0.58 + 0.42 * domain).tolist()
    notes = skipped_note(len(shown), k)
    if stride > 1:
        notes.append(f"One row in {stride} is drawn; all are used.")
    if len(columns) < len(prepared.features):
        notes.append(
            f"{len(columns)} of the {len(prepared.features)} columns are drawn; all decide the cuts."
        )
    captions = [_caption(fit.losses, runs, k) for runs in shown]
    description = f"The series cut into {k} runs, each with its average, beside the loss for every k."
    return animate(styles, frames, layout, 0.66, captions, description, notes, narrow)


def _range(column: Floats) -> list[float]:
    margin = 0.1 * np.ptp(column) or 1.0
    return [float(column.min() - margin), float(column.max() + margin)]


def _cut(column: Floats, edges: Ints, drawn: Ints, k: int) -> list[Spec]:
    """Colours, cut lines and each run's average, with room for k runs."""
    averages, cuts = np.full((k, 2, 2), np.nan), np.full((k, 3, 2), np.nan)
    for run, (start, stop) in enumerate(pairwise(edges)):
        averages[run] = np.column_stack([[start - 0.5, stop - 0.5], [column[start:stop].mean()] * 2])
    cuts[: len(edges) - 2, :2, 0], cuts[: len(edges) - 2, :2, 1] = edges[1:-1, None] - 0.5, _range(column)
    labels = np.searchsorted(edges, drawn, side="right") - 1
    return [{"marker": theme.cluster_codes(labels, k)}, positions(cuts), *line_positions(averages)]


def _caption(losses: Floats, runs: int, k: int) -> str:
    loss = number(losses[runs - 1])
    ending = " No other cuts do better, so this is the result." if runs == k else ""
    if runs == 1:
        return f"One run: the loss, {loss}, is all the spread around the average."
    share = losses[runs - 1] / losses[0]
    return f"The best {runs} runs leave a loss of {loss}, or {share:.1%} of the spread.{ending}"
