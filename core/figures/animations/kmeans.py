"""The k-means animation: the real run, with its panels, as Plotly frames."""

import numpy as np

from ...analysis.geometry.scatter import ellipses
from ...analysis.projection import Axes, Lines, View
from ...analysis.replay import Grouping, Moment, replay
from ...arrays import Floats
from ...compute import Progress, part_of, silent
from ...methods.kmeans.fit import KMeansResult
from ...methods.labelling import Centres
from ...result import Result
from .. import theme
from ..names import name_traces
from ..profile_lines import LinePlot
from ..scatter_plot import (
    Regions,
    centre_trace,
    line_positions,
    line_styles,
    points_trace,
    positions,
    row_trace,
    short_titles,
    view_layout,
)
from ..theme import Spec
from . import kmeans_panels as panels
from .animation import Animation, animation_of
from .kmeans_captions import captions

_MOST_RINGS = 1_500
_MOST_MOVES_TRAILED, _LAST_MOVES = 50, 2


def moments_of(result: Result[KMeansResult], progress: Progress = silent) -> list[Moment]:
    data = result.dataset

    def build() -> list[Moment]:
        drawn = data.drawn
        final = Grouping(
            result.labels[drawn], result.diameters(part_of(progress, 0, 0.5)), result.scatter, False
        )
        return replay(result.fit, data.prepared.X, data.points, drawn, final, part_of(progress, 0.5, 1))

    return result.remember("moments", build)


def kmeans_animation(
    result: Result[KMeansResult], axes: Axes = None, progress: Progress = silent, height: int = 470
) -> Animation:
    return result.remember(
        ("animation", axes, height, result.names),
        lambda: _animate(result, axes, moments_of(result, progress), height),
    )


class RunPicture:
    """The scatter plot of one run: `styles` are its traces, and `frame` what changes at each moment."""

    def __init__(self, result: Result[KMeansResult], view: View, moments: list[Moment]) -> None:
        self._result, self._view, self._moments = result, view, moments
        self._regions = Regions(view, result.dataset.space) if view.to_points else None
        self._paths = np.stack([view.place_centres(moment.centres) for moment in moments[::2]], axis=1)
        if view.place_values and result.settings.option("start") == "placed":
            # Under an angle a centre is only a direction, but one that was placed must not jump along it.
            self._paths[:, 0] = view.place_values(np.array(result.settings.option("start_centres")))

    @property
    def cuts_trails(self) -> bool:
        """Whole trails would be scribbles: there are many, or they run through columns that do not show."""
        k, corners, _ = self._paths.shape
        return corners > _LAST_MOVES + 1 and (
            self._view.to_points is None or k * corners > _MOST_MOVES_TRAILED
        )

    @property
    def notes(self) -> list[str]:
        return [*self._view.notes, f"Trails show the last {_LAST_MOVES} moves." if self.cuts_trails else ""]

    def layout(self) -> Spec:
        return view_layout(self._view) | {"meta": {"discs": self._paths[:, -1].tolist()}}

    def narrow_layout(self) -> Spec:
        return short_titles(self._view)

    def still(self) -> list[Spec]:
        return name_traces(self._result.dataset, self._view)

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
        if grouping and view.has_scale:
            found = grouping.diameters.pairs[:, 0] >= 0
            chords[found] = view.place_rows(grouping.diameters.pairs[found].ravel()).reshape(-1, 2, 2)
        outlines = (
            ellipses(view.xy, labels, k)
            if view.has_scale and not view.is_strip
            else np.full((k, 1, 2), np.nan)
        )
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
        corners = (
            np.arange(-_LAST_MOVES, 1) + now // 2 if self.cuts_trails else np.arange(self._paths.shape[1])
        )
        trails = self._paths[:, corners.clip(0, now // 2)]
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


class RunLines:
    """Like RunPicture, for the profile view: each centre's line moves as the run goes on."""

    def __init__(self, result: Result[KMeansResult], lines: Lines, moments: list[Moment]) -> None:
        self._plot, self._moments = LinePlot(result, lines), moments
        self._unassigned = np.full(len(result.dataset.drawn), -1)
        self.styles = self._plot.styles
        self.narrow_layout = self._plot.narrow_layout
        self.notes = [self._plot.note]

    def layout(self) -> Spec:
        return self._plot.layout(
            np.vstack([moment.centres for moment in self._moments[2::2] or self._moments])
        )

    def still(self) -> list[Spec]:
        return []

    def grouped(self, grouping: Grouping | None) -> list[Spec]:
        return self._plot.coloured(grouping.labels if grouping else self._unassigned)

    def placed(self, now: int) -> list[Spec]:
        return self._plot.centred(self._moments[now].centres)

    def images(self, now: int) -> list[Spec]:
        return []


def _animate(result: Result[KMeansResult], axes: Axes, moments: list[Moment], height: int) -> Animation:
    view = result.dataset.view(axes)
    picture = RunLines(result, view.lines, moments) if view.lines else RunPicture(result, view, moments)
    styles = [*panels.bar_styles(result.names), *picture.styles(), panels.LOSS_STYLE]
    frames: list[Spec] = []
    for now, moment in enumerate(moments):
        frame: Spec = {
            "layout": {"annotations": panels.titles(moment, result.dataset.space.metric.is_on_globe)}
        }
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
        styles + picture.still(),
        frames,
        panels.panel_layout(moments, picture.layout()) | {"height": height},
        captions(result.fit, moments),
        f"K-means at work, ending with {result.k} clusters of {', '.join(map(str, result.sizes[:12]))} rows. "
        "Panels show each cluster's diameter and scatter, and the loss.",
        [*filter(None, picture.notes), *_notes(result, moments, has_rings=view.lines is None)],
        panels.NARROW_LAYOUT | picture.narrow_layout(),
    )


def _notes(result: Result[KMeansResult], moments: list[Moment], has_rings: bool) -> list[str]:
    fit, notes = result.fit, []
    if fit.runs > 1:
        notes.append(f"This is the best of {fit.runs} runs from different starts.")
    if fit.scouted_on:
        notes.append(f"Its start was found by a search on a random {fit.scouted_on:,} rows.")
    if len(moments) < 2 * len(fit.history):
        notes.append(f"A long run: {len(moments) // 2} of its {len(fit.history)} rounds are shown.")
    if any(moment.estimated for moment in moments):
        notes.append("Figures marked ≈ come from a sample; the last step uses every row.")
    if (
        has_rings
        and len(result.dataset.drawn) > _MOST_RINGS
        and max(m.changed for m in moments[2:]) > _MOST_RINGS
    ):
        notes.append(f"At most {_MOST_RINGS:,} of the points that switch are ringed.")
    return notes
