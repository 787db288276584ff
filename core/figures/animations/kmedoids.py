"""k-medoids at work: each swap on the scatter plot, beside the falling loss."""

import numpy as np

from ...analysis.projection import Axes
from ...compute import Progress, silent
from ...methods.kmedoids.fit import MedoidsResult
from ...result import Result
from ...words import number
from .. import theme
from ..scatter_plot import centre_trace, points_trace, positions, row_trace, view_layout
from .animation import Animation
from .two_panels import animate, curve_traces, panel_title, skipped_note, steps_to_show

_MOST_SPOKES = 700


def medoids_animation(
    result: Result[MedoidsResult], axes: Axes = None, progress: Progress = silent
) -> Animation:
    return result.remember(("animation", axes, result.names), lambda: _animate(result, axes, progress))


def _animate(result: Result[MedoidsResult], axes: Axes, progress: Progress) -> Animation:
    fit, data, view = result.fit, result.dataset, result.dataset.view(axes)
    history, points = fit.history, data.points[view.drawn]
    steps = [*steps_to_show(len(history)), len(history) - 1]
    spoked = view.xy if len(view.xy) <= _MOST_SPOKES else view.xy[:0]
    frames, captions = [], []
    for now, step in enumerate(steps):
        progress(now / len(steps), "Preparing the animation")
        medoids, is_last = history[step].medoids, now == len(steps) - 1
        labels = data.space.nearest(points, data.points[medoids], fit.assigner.tie_order).labels
        labels, centres = result.labels[view.drawn] if is_last else labels, view.place_rows(medoids)
        spokes = np.stack([spoked, centres[labels[: len(spoked)]], spoked * np.nan], axis=1)
        dot = {"x": [step], "y": [history[step].loss]}
        frames.append(
            [
                positions(spokes),
                {"marker": theme.cluster_codes(labels, result.k)},
                positions(centres),
                {},
                dot,
            ]
        )
        captions.append(
            "No other swap shortens the total distance, so this is the result."
            if is_last
            else _caption(result, step)
        )
    styles = [
        points_trace(view, spoked)
        | {"name": "Spokes", "mode": "lines", "hoverinfo": "skip"}
        | {"line": {"color": theme.FAINT, "width": 1, "simplify": False}},
        row_trace(data, view, result.labels[view.drawn], result.k),
        centre_trace(np.zeros((result.k, 2)), result.names) | {"name": "Medoids"},
        *curve_traces(
            list(range(len(history))), [swap.loss for swap in history], "After %{x} swaps: %{y:.5~g}"
        ),
    ]
    layout = view_layout(view) | {
        "xaxis2": theme.axis("Swaps", fixedrange=True, showgrid=False, dtick=-(-len(history) // 6)),
        "yaxis2": theme.axis(fixedrange=True, range=[0, 1.1 * history[0].loss or 1]),
        "annotations": [
            panel_title("<b>Total distance</b>  <span class='fv-aside'>rows to medoids</span>", "2")
        ],
    }
    notes = [*view.notes, *skipped_note(len(steps) - 1, len(history))]
    if fit.runs > 1:
        notes.append(f"This is the best of {fit.runs} runs from different starts.")
    description = f"K-medoids swapping its {result.k} medoids, beside the total distance after each swap."
    return animate(styles, frames, layout, 0.66, captions, description, notes)


def _caption(result: Result[MedoidsResult], step: int) -> str:
    if step == 0:
        return "Start: spread-out rows are the medoids, and every point joins its nearest."
    before, after = result.fit.history[step - 1 : step + 1]
    cluster = int((before.medoids != after.medoids).argmax())
    old, new = result.prepared.row_names([before.medoids[cluster], after.medoids[cluster]])
    return (
        f"Swap {step}: {new[:40]} replaces {old[:40]} as medoid {cluster + 1}, "
        f"which saves {number(before.loss - after.loss)} in total distance."
    )
