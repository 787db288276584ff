"""K-means runs without their panels: one alone, or two side by side on one clock."""

from dataclasses import replace
from typing import cast

import numpy as np

from ...analysis.projection import Axes, View, frame
from ...analysis.replay import Moment
from ...arrays import Ints
from ...compute import Progress, part_of, silent
from ...findings.race import Race
from ...methods.kmeans.fit import KMeansResult
from ...result import Result
from ...words import number, plural
from .. import theme
from ..names import name_traces
from ..scatter_plot import points_trace, positions, view_layout
from ..theme import Spec
from .animation import Animation, animation_of
from .kmeans import RunPicture, moments_of
from .kmeans_captions import captions
from .two_panels import RIGHT, panel_title

HEIGHT = 440
_LEFT_OUT = ("Ellipse", "Chord")
_NARROW = {
    "xaxis.domain": [0, 1],
    "xaxis2.domain": [0, 1],
    "yaxis.domain": [0.62, 1],
    "yaxis2.domain": [0, 0.38],
}


class _Lane:
    """One run's traces. Past its last moment it stands still."""

    def __init__(
        self, result: Result[KMeansResult], view: View, moments: list[Moment], left_out: tuple[str, ...]
    ) -> None:
        self.moments, self._picture = moments, RunPicture(result, view, moments)
        styles = self._picture.styles()
        self._kept = [place for place, style in enumerate(styles) if style["name"] not in left_out]
        self.styles = [styles[place] for place in self._kept]
        self._drawn: dict[int, tuple[list[Spec], list[Spec]]] = {}

    def at(self, now: int) -> tuple[list[Spec], list[Spec]]:
        """What changes in each trace, and the shading."""
        now = min(now, len(self.moments) - 1)
        if now not in self._drawn:
            traces = [*self._picture.grouped(self.moments[now].grouping), *self._picture.placed(now)]
            self._drawn[now] = [traces[place] for place in self._kept], self._picture.images(now)
        return self._drawn[now]


def excerpt(result: Result[KMeansResult], first: int, last: int) -> Animation:
    """Moments `first` to `last` of a run, with nothing but rows, centres and shading."""
    view, moments = result.dataset.view(), moments_of(result)
    lane, shown = _Lane(result, view, moments, _LEFT_OUT), range(first, min(last + 1, len(moments)))
    frames = [{"data": lane.at(now)[0], "layout": {"images": lane.at(now)[1]}} for now in shown]
    said = captions(result.fit, moments)[shown.start : shown.stop]
    styles = [*lane.styles, *name_traces(result.dataset, view)]
    return animation_of(
        styles, frames, view_layout(view) | {"height": HEIGHT}, said, " ".join(said), list(view.notes), {}
    )


def race_animation(race: Race, axes: Axes = None, progress: Progress = silent) -> Animation:
    def build() -> Animation:
        moments = [
            moments_of(run, part_of(progress, side / 2, side / 2 + 0.5)) for side, run in enumerate(race.runs)
        ]
        return _side_by_side(race, axes, moments)

    return cast(Animation, race.pictures.get(axes, build))


def _side_by_side(race: Race, axes: Axes, moments: list[list[Moment]]) -> Animation:
    views = _framed_alike([run.dataset.view(axes) for run in race.runs])
    # Rings mean one thing here: the rows that the runs disagree on.
    left, right = (
        _Lane(*run, (*_LEFT_OUT, "Switched")) for run in zip(race.runs, views, moments, strict=True)
    )
    rings = [_rings(view, rows) for view, rows in zip(views, race.disputed, strict=True)]
    styles = [rings[0], rings[1] | RIGHT, *left.styles, *(style | RIGHT for style in right.styles)]
    finish, frames, said = max(map(len, moments)), [], []
    for now in range(finish + 1):
        marked = [
            {"x": ring["x"], "y": ring["y"]} if now == finish else positions(np.zeros((0, 2)))
            for ring in rings
        ]
        (traces, images), (other_traces, other_images) = left.at(now), right.at(now)
        layout = {
            "images": [*images, *(image | {"xref": "x2", "yref": "y2"} for image in other_images)],
            "annotations": [
                panel_title(_heading(race, side, moments[side], now), axis)
                for side, axis in enumerate(("", "2"))
            ],
        }
        frames.append({"data": [*marked, *traces, *other_traces], "layout": layout})
        doing = [_doing(run, now) for run in moments]
        said.append(f"Both: {doing[0]}." if doing[0] == doing[1] else "A: {}. B: {}.".format(*doing))
    said[-1] = f"{race.verdict} They are ringed." if len(race.disputed[0]) else race.verdict
    first, second = map(view_layout, views)
    layout = {
        "xaxis": first["xaxis"] | {"domain": [0, 0.47]},
        "yaxis": first["yaxis"],
        "xaxis2": second["xaxis"] | {"domain": [0.53, 1], "anchor": "y2"},
        "yaxis2": second["yaxis"]
        | {"anchor": "x2"}
        | ({"scaleanchor": "x2"} if views[1].scale_ratio else {}),
    }
    notes = [*race.notes, *dict.fromkeys(note for view in views for note in view.notes)]
    if any(len(shown) < 2 * len(run.fit.history) for shown, run in zip(moments, race.runs, strict=True)):
        notes.append("Some rounds of a long run are skipped.")
    if any(run.fit.runs > 1 for run in race.runs):
        notes.append("Each side shows its best run from several starts.")
    description = "Two k-means runs side by side. A: {}. B: {}. ".format(*race.titles) + race.verdict
    return animation_of(styles, frames, layout | {"height": HEIGHT}, said, description, notes, _NARROW)


def _framed_alike(views: list[View]) -> list[View]:
    """Where both show the same columns, each row stands on the same spot, whatever the scaling."""
    first, second = views
    if first.titles != second.titles or first.scale_ratio == second.scale_ratio or first.is_strip:
        return views
    ranges, _ = frame(np.vstack([first.xy, second.xy]), None)
    return [replace(view, ranges=ranges, scale_ratio=None) for view in views]


def _rings(view: View, rows: Ints) -> Spec:
    size = theme.cluster_marker(np.zeros(len(view.drawn), dtype=int), 1)["size"] + 7
    style = {"name": "Disagree", "marker": theme.ring(size), "hoverinfo": "skip"}
    return points_trace(view, view.xy[np.isin(view.drawn, rows)]) | style


def _heading(race: Race, side: int, moments: list[Moment], now: int) -> str:
    moment, title = moments[min(now, len(moments) - 1)], f"<b>{'AB'[side]} · {race.titles[side]}</b>"
    if not race.same_loss or moment.loss is None:
        return title
    mark = "≈" if moment.estimated else ""
    return f"{title}  loss {mark}{number(moment.loss)}"


def _doing(moments: list[Moment], now: int) -> str:
    if now >= len(moments) - 1:
        return "finished"
    moment = moments[now]
    if moment.action != "assign":
        return {"start": "the centres are placed", "move": "the centres move"}.get(
            moment.action, "a centre jumps"
        )
    if moment.step == 0:
        return "every point joins its nearest centre"
    return f"{plural(moment.changed, 'point changes', 'points change')} cluster"
