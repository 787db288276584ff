"""Fuzzy c-means and mixtures at work: blended colours beside the hard clusters that they round to."""

import numpy as np
from PIL import Image

from ...analysis.geometry.scatter import weighted_ellipses
from ...analysis.projection import Axes, View
from ...arrays import Floats, Ints
from ...compute import Progress, silent
from ...methods.fuzzy_cmeans.iteration import memberships_at
from ...methods.mixture.fit import SHAPES
from ...result import Result
from .. import theme
from ..scatter_plot import centre_trace, line_positions, line_styles, positions, row_trace, view_layout
from ..theme import Figure, Spec
from .animation import Animation
from .two_panels import RIGHT, animate, panel_title, skipped_note, steps_to_show

_BLENDS = 256  # so that a point's colour is one byte


class _SoftPicture:
    """Gathers a frame for each step, keeping only what is drawn."""

    def __init__(self, result: Result, view: View) -> None:
        self._result, self._view = result, view
        self._rows = row_trace(result.dataset, view, result.labels[view.drawn], result.k)
        self._inks = np.array([list(bytes.fromhex(theme.colour(c)[1:])) for c in range(result.k)])
        self._blends: list[Floats] = []
        self._frames: list[list[Spec]] = []

    def add(self, memberships: Floats, centres: Floats, paths: Floats, is_last: bool) -> None:
        """Memberships of the drawn rows; centres and one path a cluster, as places on the picture."""
        k = self._result.k
        labels = self._result.labels[self._view.drawn] if is_last else memberships.argmax(axis=1)
        sureness = (memberships.max(axis=1) * k - 1) / (k - 1) if k > 1 else np.ones(len(labels))
        sizes = np.round(self._rows["marker"]["size"] * (0.6 + 0.6 * sureness)).astype(np.uint8)
        hard = theme.cluster_codes(labels, k)
        soft = {"marker": hard | {"size": theme.packed(sizes)}}
        self._blends.append(memberships @ self._inks)
        self._frames.append(
            [soft, {"marker": hard}, *line_positions(paths), positions(centres), positions(centres)]
        )

    def animation(self, lines: list[Spec], captions: list[str], notes: list[str]) -> Animation:
        result, view = self._result, self._view
        blends = Image.fromarray(np.round(self._blends).astype(np.uint8))
        indexed = blends.quantize(_BLENDS, Image.Quantize.MAXCOVERAGE)
        palette = np.resize(indexed.getpalette() or [], (_BLENDS, 3)).tolist()
        for frame, codes in zip(self._frames, np.asarray(indexed), strict=True):
            frame[0]["marker"]["color"] = theme.packed(codes)
        scale = [[code / (_BLENDS - 1), "rgb({},{},{})".format(*ink)] for code, ink in enumerate(palette)]
        soft = self._rows | {"marker": self._rows["marker"] | {"colorscale": scale, "cmax": _BLENDS - 1}}
        centres = centre_trace(np.zeros((result.k, 2)), result.names)
        plot = view_layout(view)
        layout = plot | {
            "xaxis2": plot["xaxis"],
            "yaxis2": plot["yaxis"]
            | {"title": {"text": ""}}
            | ({"scaleanchor": "x2"} if view.scale_ratio else {}),
            "annotations": [
                panel_title("<b>Soft</b>  <span class='fv-aside'>small, mixed points are shared</span>"),
                panel_title(
                    "<b>Hard</b>  <span class='fv-aside'>each point in its strongest cluster</span>", "2"
                ),
            ],
        }
        return animate(
            [soft, self._rows | RIGHT, *lines, centres, centres | RIGHT],
            self._frames,
            layout,
            0.46,
            captions,
            f"{result.settings.chosen_method.label} at work: the rows in blended colours, "
            f"and in {result.k} hard clusters.",
            [*view.notes, *notes, *result.fit.notes],
        )


def cmeans_animation(result: Result, axes: Axes = None, progress: Progress = silent) -> Animation:
    def build() -> Animation:
        fit, data, view = result.fit, result.dataset, result.dataset.view(axes)
        picture, steps, points = (
            _SoftPicture(result, view),
            steps_to_show(len(fit.history)),
            data.points[view.drawn],
        )
        paths = np.stack([view.place_centres(fit.history[step].points) for step in steps], axis=1)
        for now, step in enumerate(steps):
            progress(now / len(steps), "Preparing the animation")
            trails = paths[:, np.minimum(np.arange(len(steps)), now)]
            memberships = memberships_at(data.space, points, fit.history[step].points, fit.m)
            picture.add(memberships, paths[:, now], trails, step == steps[-1])
        start = "where k-means left them" if fit.from_kmeans else "on spread-out points"
        captions = [
            f"Round {step}: each centre moves to a weighted average of all points, which are shared again."
            for step in steps
        ]
        captions[0] = f"Start: the centres stand {start}. Each point is shared, mostly with the nearest."
        captions[-1] = _ending(fit.settled, "centres")
        captions = [
            f"{said} Loss: {theme.number(fit.history[step].loss)}."
            for said, step in zip(captions, steps, strict=True)
        ]
        lines = line_styles(result.k, "Trail", width=3.5)
        return picture.animation(lines, captions, skipped_note(len(steps), len(fit.history)))

    return result.remember(("animation", axes, result.names), build)


def mixture_animation(result: Result, axes: Axes = None, progress: Progress = silent) -> Animation:
    def build() -> Animation:
        fit, data, view = result.fit, result.dataset, result.dataset.view(axes)
        picture, steps, X = (
            _SoftPicture(result, view),
            steps_to_show(len(fit.history)),
            data.prepared.X[view.drawn],
        )
        for now, step in enumerate(steps):
            progress(now / len(steps), "Preparing the animation")
            memberships = fit.memberships_at(step, X)
            outlines = (
                np.full((result.k, 1, 2), np.nan)
                if view.is_strip
                else weighted_ellipses(view.xy, memberships)
            )
            centres = view.place_centres(data.space.embed(fit.history[step].means))
            picture.add(memberships, centres, outlines, step == steps[-1])
        captions = [
            f"Round {step}: each bell moves and stretches to fit its share of the points." for step in steps
        ]
        captions[0] = "Start: a bell shape is laid over each cluster of a quick k-means."
        captions[-1] = _ending(fit.settled, "bells")
        notes = [f"Cluster shape: {SHAPES[fit.shape].lower()}.", *skipped_note(len(steps), len(fit.history))]
        return picture.animation(line_styles(result.k, "Ellipse", width=2), captions, notes)

    return result.remember(("animation", axes, result.names), build)


def classes_animation(result: Result, axes: Axes = None, progress: Progress = silent) -> Animation:
    def build() -> Animation:
        fit, data, view = result.fit, result.dataset, result.dataset.view(axes)
        picture, steps, X = (
            _SoftPicture(result, view),
            steps_to_show(len(fit.history)),
            data.prepared.X[view.drawn],
        )
        paths = np.stack([view.place_centres(fit.history[step].means) for step in steps], axis=1)
        for now, step in enumerate(steps):
            progress(now / len(steps), "Preparing the animation")
            trails = paths[:, np.minimum(np.arange(len(steps)), now)]
            picture.add(fit.memberships_at(step, X), paths[:, now], trails, step == steps[-1])
        captions = [
            f"Round {step}: each class counts its members' answers, and rows go where theirs are likeliest."
            for step in steps
        ]
        captions[0] = "Start: each class takes the answers of one cluster of a quick k-means."
        captions[-1] = _ending(fit.settled, "classes")
        lines = line_styles(result.k, "Trail", width=3.5)
        return picture.animation(lines, captions, skipped_note(len(steps), len(fit.history)))

    return result.remember(("animation", axes, result.names), build)


def membership_bars(result: Result, rows: Ints) -> Figure:
    """A bar for each of these rows, split by its memberships."""
    memberships, places = result.fit.memberships[rows], list(range(len(rows)))
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": theme.literal(result.names[cluster]),
            "x": memberships[:, cluster].tolist(),
            "y": places,
            "text": [
                f"{cluster + 1}: {share:.0%}" if share >= 0.12 else "" for share in memberships[:, cluster]
            ],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": "#FFFFFF", "shadow": "0 0 3px #10131A"},
            "marker": {"color": theme.colour(cluster)},
            "hovertemplate": "%{fullData.name}: %{x:.1%}<extra></extra>",
        }
        for cluster in np.flatnonzero(memberships.max(axis=0) >= 5e-4).tolist()
    ]
    names = [theme.literal(name, 28) for name in result.prepared.row_names(rows)]
    layout = {
        "barmode": "stack",
        "height": 70 + 28 * len(rows),
        "xaxis": theme.axis("Membership", range=[0, 1], tickformat=".0%", fixedrange=True),
        "yaxis": theme.axis(
            tickvals=places, ticktext=names, autorange="reversed", showgrid=False, fixedrange=True
        ),
    }
    return theme.figure(bars, layout)


def _ending(settled: bool, what: str) -> str:
    if settled:
        return f"The {what} have stopped moving, so this is the result."
    return f"Stopped at the limit of rounds, with the {what} still moving a little."
