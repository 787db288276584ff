"""The k-means animation: the real run, with its panels, as Plotly frames."""

import numpy as np

from ...analysis.geometry.scatter import ellipses
from ...analysis.projection import Axes, View
from ...analysis.replay import Grouping, Moment, replay
from ...arrays import Floats
from ...compute import Progress, part_of, silent
from ...methods.method import Centres
from ...result import Result
from .. import theme
from ..names import name_traces
from ..scatter_plot import (
    Regions,
    centre_trace,
    line_positions,
    line_styles,
    points_trace,
    positions,
    row_trace,
    view_layout,
)
from ..theme import Spec
from . import kmeans_panels as panels
from .animation import Animation, animation_of
from .kmeans_captions import captions

_MOST_RINGS = 1_500


def moments_of(result: Result, progress: Progress = silent) -> list[Moment]:
    data = result.dataset

    def build() -> list[Moment]:
        drawn = data.view().drawn
        final = Grouping(
            result.labels[drawn], result.diameters(part_of(progress, 0, 0.5)), result.scatter, False
        )
        return replay(result.fit, data.prepared.X, data.points, drawn, final, part_of(progress, 0.5, 1))

    return result.remember("moments", build)


def kmeans_animation(
    result: Result, axes: Axes = None, progress: Progress = silent, height: int = 490
) -> Animation:
    return result.remember(
        ("animation", axes, height, result.names),
        lambda: _animate(result, axes, moments_of(result, progress), height),
    )


class RunPicture:
    """The scatter plot of one run: `styles` are its traces, and `frame` what changes at each moment."""

    def __init__(self, result: Result, view: View, moments: list[Moment]) -> None:
        self._result, self._view, self._moments = result, view, moments
        self._regions = Regions(view, result.dataset.space) if view.to_points else None
        self._paths = np.stack([view.place_centres(moment.centres) for moment in moments[::2]], axis=1)
        if view.place_values and result.settings.option("start") == "placed":
            # Under an angle a centre is only a direction, but one that was placed must not jump along it.
            self._paths[:, 0] = view.place_values(np.array(result.settings.option("start_centres")))

    def styles(self) -> list[Spec]:
        """In the order of `grouped`, then of `placed`."""
        result, view, k = self._result, self._view, self._result.k
        rows = row_trace(result.dataset, view, np.full(len(view.drawn), -1), k)
        ring = theme.ring(rows["marker"]["size"] + 7)
        return [
            rows,
            *line_styles(k, "Ellipse", 0.8, width=1.5),
            *line_styles(k, "Chord", width=2, dash="dash"),
            points_trace(view, np.zeros((0, 2))) | {"name": "Switched", "marker": ring, "hoverinfo": "skip"},
            *line_styles(k, "Trail", width=3.5),
            *(line_styles(k, "Ray", 0.7, width=1.5, dash="dot") if view.ray_origin is not None else []),
            centre_trace(self._paths[:, 0], result.names),
        ]

    def grouped(self, grouping: Grouping | None) -> list[Spec]:
        """Colours, ellipses and diameter chords."""
        view, k = self._view, self._result.k
        labels = grouping.labels if grouping else np.full(len(view.drawn), -1)
        chords = np.full((k, 2, 2), np.nan)
        if grouping:
            found = grouping.diameters.pairs[:, 0] >= 0
            chords[found] = view.place_rows(grouping.diameters.pairs[found].ravel()).reshape(-1, 2, 2)
        outlines = np.full((k, 1, 2), np.nan) if view.is_strip else ellipses(view.xy, labels, k)
        return [
            {"marker": theme.cluster_codes(labels, k)},
            *line_positions(outlines),
            *line_positions(chords),
        ]

    def placed(self, now: int) -> list[Spec]:
        """Rings around the rows that just switched, trails, rays and centres."""
        moment, before = self._moments[now], self._moments[now - 1].grouping
        switched = np.zeros(0, dtype=int)
        if moment.action == "assign" and moment.grouping and before:
            switched = np.flatnonzero(moment.grouping.labels != before.labels)
            switched = switched[:: len(switched) // _MOST_RINGS + 1]
        # Later corners wait under the centre, so that a trail grows as its centre glides.
        trails = self._paths[:, np.minimum(np.arange(self._paths.shape[1]), now // 2)]
        centres = trails[:, -1]
        rings = positions(self._view.xy[switched])
        return [rings, *line_positions(trails), *self._rays(centres), positions(centres)]

    def images(self, now: int) -> list[Spec]:
        """The regions that the rows were last assigned by."""
        if self._regions is None:
            return []
        moment, fit = self._moments[now], self._result.fit
        step = moment.step - (moment.action != "assign")
        return [
            self._regions.image(Centres(fit.history[max(step, 0)].points, fit.assigner.tie_order), step >= 0)
        ]

    def _rays(self, centres: Floats) -> list[Spec]:
        if (origin := self._view.ray_origin) is None:
            return []
        return line_positions(
            np.stack([np.broadcast_to(origin, centres.shape), origin + 3 * (centres - origin)], axis=1)
        )


def _animate(result: Result, axes: Axes, moments: list[Moment], height: int) -> Animation:
    view = result.dataset.view(axes)
    picture = RunPicture(result, view, moments)
    styles = [*panels.bar_styles(result.names), *picture.styles(), panels.LOSS_STYLE]
    frames: list[Spec] = []
    for now, moment in enumerate(moments):
        frame: Spec = {"layout": {"annotations": panels.titles(moment)}}
        traces = [*picture.placed(now), panels.loss_values(moments, now)]
        if moment.action in ("assign", "start") or moment.skipped:
            traces = [
                *panels.bar_values(moment.grouping, result.k),
                *picture.grouped(moment.grouping),
                *traces,
            ]
            frame["layout"]["images"] = picture.images(now)
        else:  # only the centres moved, so the rest is not sent twice
            frame["baseframe"] = str(now - 1)
        frames.append(frame | {"data": traces, "traces": list(range(len(styles) - len(traces), len(styles)))})
    return animation_of(
        styles + name_traces(result.dataset, view),
        frames,
        panels.panel_layout(moments, view_layout(view)) | {"height": height},
        captions(result.fit, moments),
        f"K-means at work, ending with {result.k} clusters of {', '.join(map(str, result.sizes[:12]))} rows. "
        "Panels show each cluster's diameter and scatter, and the loss.",
        [*view.notes, *_notes(result, moments)],
        panels.NARROW_LAYOUT,
    )


def _notes(result: Result, moments: list[Moment]) -> list[str]:
    fit, notes = result.fit, []
    if fit.runs > 1:
        notes.append(f"This is the best of {fit.runs} runs from different starts.")
    if fit.scouted_on:
        notes.append(f"Its start was found by a search on a random {fit.scouted_on:,} rows.")
    if len(moments) < 2 * len(fit.history):
        notes.append(f"A long run: {len(moments) // 2} of its {len(fit.history)} rounds are shown.")
    if any(moment.grouping and moment.grouping.estimated for moment in moments):
        notes.append("Figures marked ≈ come from a sample; the last step uses every row.")
    if len(result.dataset.view().drawn) > _MOST_RINGS and max(m.changed for m in moments[2:]) > _MOST_RINGS:
        notes.append(f"At most {_MOST_RINGS:,} of the points that switch are ringed.")
    return notes
