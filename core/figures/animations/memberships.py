"""Fuzzy c-means and mixtures at work: blended colours beside the hard clusters that they round to."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image

from ...analysis.geometry.scatter import weighted_ellipses
from ...analysis.projection import Axes, View
from ...arrays import Floats, Ints
from ...compute import Progress, silent
from ...methods.fuzzy_cmeans.iteration import memberships_at
from ...methods.mixture.fit import SHAPES
from ...result import Result
from ...words import number
from .. import theme
from ..scatter_plot import centre_trace, line_positions, line_styles, positions, row_trace, view_layout
from ..theme import Figure, Spec
from .animation import Animation
from .two_panels import RIGHT, animate, panel_title, skipped_note, steps_to_show

_BLENDS = 256  # so that a point's colour is one byte
_TASK = "Preparing the animation"
AtStep = Callable[[int], Floats]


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

    def animation(self, lines: list[Spec], captions: list[str], *notes: str) -> Animation:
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
            [
                *view.notes,
                *notes,
                *skipped_note(len(self._frames), len(result.fit.history)),
                *result.fit.notes,
            ],
        )


def cmeans_animation(result: Result, axes: Axes = None, progress: Progress = silent) -> Animation:
    def build() -> Animation:
        fit, data, view = result.fit, result.dataset, result.dataset.view(axes)
        points = data.points[view.drawn]
        picture = _with_trails(
            result,
            view,
            lambda step: fit.history[step].points,
            lambda step: memberships_at(data.space, points, fit.history[step].points, fit.m),
            progress,
        )
        start = "where k-means left them" if fit.from_kmeans else "on spread-out points"
        captions = _captions(
            result,
            f"the centres stand {start}. Each point is shared, mostly with the nearest.",
            "each centre moves to a weighted average of all points, which are shared again.",
            "centres",
        )
        losses = (number(fit.history[step].loss) for step in _steps(result))
        captions = [f"{said} Loss: {loss}." for said, loss in zip(captions, losses, strict=True)]
        return picture.animation(line_styles(result.k, "Trail", width=3.5), captions)

    return result.remember(("animation", axes, result.names), build)


def mixture_animation(result: Result, axes: Axes = None, progress: Progress = silent) -> Animation:
    def build() -> Animation:
        fit, data, view = result.fit, result.dataset, result.dataset.view(axes)
        picture, steps, X = _SoftPicture(result, view), _steps(result), data.prepared.X[view.drawn]
        for now, step in enumerate(steps):
            progress(now / len(steps), _TASK)
            memberships, outlines = fit.memberships_at(step, X), np.full((result.k, 1, 2), np.nan)
            if not view.is_strip:
                outlines = weighted_ellipses(view.xy, memberships)
            centres = view.place_centres(data.space.embed(fit.history[step].means))
            picture.add(memberships, centres, outlines, step == steps[-1])
        captions = _captions(
            result,
            "a bell shape is laid over each cluster of a quick k-means.",
            "each bell moves and stretches to fit its share of the points.",
            "bells",
        )
        shape = f"Cluster shape: {SHAPES[fit.shape].lower()}."
        return picture.animation(line_styles(result.k, "Ellipse", width=2), captions, shape)

    return result.remember(("animation", axes, result.names), build)


def classes_animation(result: Result, axes: Axes = None, progress: Progress = silent) -> Animation:
    def build() -> Animation:
        fit, view = result.fit, result.dataset.view(axes)
        memberships = partial(fit.memberships_at, X=result.prepared.X[view.drawn])
        picture = _with_trails(result, view, lambda step: fit.history[step].means, memberships, progress)
        captions = _captions(
            result,
            "each class takes the answers of one cluster of a quick k-means.",
            "each class counts its members' answers, and rows go where theirs are likeliest.",
            "classes",
        )
        return picture.animation(line_styles(result.k, "Trail", width=3.5), captions)

    return result.remember(("animation", axes, result.names), build)


def _steps(result: Result) -> list[int]:
    return steps_to_show(len(result.fit.history))


def _with_trails(
    result: Result, view: View, centres: AtStep, memberships: AtStep, progress: Progress
) -> _SoftPicture:
    picture, steps = _SoftPicture(result, view), _steps(result)
    paths = np.stack([view.place_centres(centres(step)) for step in steps], axis=1)
    for now, step in enumerate(steps):
        progress(now / len(steps), _TASK)
        trails = paths[:, np.minimum(np.arange(len(steps)), now)]
        picture.add(memberships(step), paths[:, now], trails, step == steps[-1])
    return picture


def _captions(result: Result, start: str, each_round: str, moving: str) -> list[str]:
    captions = [f"Round {step}: {each_round}" if step else f"Start: {start}" for step in _steps(result)]
    if result.fit.settled:
        return [*captions[:-1], f"The {moving} have stopped moving, so this is the result."]
    return [*captions[:-1], f"Stopped at the limit of rounds, with the {moving} still moving a little."]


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
