"""The scatter plot that every method shares: rows, centres, outlines and shaded regions."""

import base64
import io

import numpy as np
from PIL import Image

from ..analysis.projection import Axes, View, frame
from ..arrays import Floats, Ints
from ..methods.labelling import Centres
from ..methods.labels import members_of
from ..metrics import Space
from ..result import Dataset, Result
from . import theme
from .names import name_traces
from .theme import Figure, Spec

_REGION_PIXELS = (400, 300)
_REGION_ALPHA = 42
_LONGEST_TITLE = 100
_MOST_IN_LEGEND = 12


def row_trace(data: Dataset, view: View, labels: Ints, k: int) -> Spec:
    """The drawn rows in their cluster colours. `labels` are those of the drawn rows."""
    names, template = data.remember(("hover", len(view.drawn)), lambda: _hover_names(data, view))
    position = "%{x:.4~g}" if view.is_strip else "%{x:.4~g}, %{y:.4~g}" if view.has_scale else ""
    return (
        points_trace(view, view.xy)
        | names
        | {
            "name": "Rows",
            "marker": theme.cluster_marker(labels, k),
            "hovertemplate": f"<b>{template}</b><br>{position}<extra></extra>",
        }
    )


def points_trace(view: View, xy: Floats) -> Spec:
    kind = "scattergl" if len(view.drawn) > theme.MOST_SVG_POINTS else "scatter"
    return {"type": kind, "mode": "markers", **positions(xy)}


def positions(xy: Floats) -> Spec:
    return {"x": theme.coordinates(xy[..., 0]), "y": theme.coordinates(xy[..., 1])}


def centre_trace(xy: Floats, names: tuple[str, ...]) -> Spec:
    """Numbered badges."""
    clusters = range(len(xy))
    return {
        "type": "scatter",
        "name": "Centres",
        "mode": "markers+text",
        **positions(xy),
        "text": [str(cluster + 1) for cluster in clusters],
        "hovertext": [theme.literal(name) for name in names],
        "hoverinfo": "text",
        "textfont": {
            "color": "#FFFFFF",
            "size": 13 if len(xy) < 20 else 10,
            "weight": 700,
            "shadow": "0 0 3px #10131A",
        },
        "marker": {
            "color": [theme.colour(cluster) for cluster in clusters],
            "size": 26 if len(xy) < 20 else 18,
            "line": {"color": "#FFFFFF", "width": 2},
        },
        "cliponaxis": False,
    }


def line_styles(k: int, name: str, opacity: float = 1.0, **line: object) -> list[Spec]:
    """One line trace for each colour in use, since a trace has a single colour. See `line_positions`."""
    return [
        {
            "type": "scatter",
            "name": name,
            "mode": "lines",
            "hoverinfo": "skip",
            "line": {"color": theme.colour(first, opacity), "simplify": False, **line},
        }
        for first in range(min(k, len(theme.PALETTE)))
    ]


def line_positions(paths: Floats) -> list[Spec]:
    """k x corners x 2, one path a cluster, dealt out to the traces of `line_styles`."""
    colours, broken = len(theme.PALETTE), _with_gaps(paths)
    return [positions(broken[first::colours]) for first in range(min(len(paths), colours))]


def coloured_paths(paths: Floats, clusters: Ints, k: int) -> list[Spec]:
    """Like `line_positions`, for any number of paths a cluster."""
    colours = len(theme.PALETTE)
    return [path_positions(paths[clusters % colours == first]) for first in range(min(k, colours))]


def path_positions(paths: Floats) -> Spec:
    """paths x corners x 2, for one line trace, with a gap after each path."""
    return positions(_with_gaps(paths))


def _with_gaps(paths: Floats) -> Floats:
    return np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1)


def view_layout(view: View) -> Spec:
    x, y = (
        theme.axis(theme.literal(title, _LONGEST_TITLE), range=span.tolist(), constrain="domain")
        for title, span in zip(view.titles, view.ranges, strict=True)
    )
    if view.scale_ratio is not None:
        y |= {"scaleanchor": "x", "scaleratio": float(view.scale_ratio)}
    bare = {} if view.has_scale else {"showticklabels": False, "showgrid": False}
    return {"xaxis": x | bare, "yaxis": y | bare | {"visible": not view.is_strip}}


def short_titles(view: View) -> Spec:
    """Changes to `view_layout` for a narrow picture."""
    titles = map(theme.literal, view.short_titles or ())
    return dict(zip(("xaxis.title.text", "yaxis.title.text"), titles, strict=False))


class Regions:
    """Shades each spot of a view by its nearest centre, measured by the same kernel as the rows."""

    def __init__(self, view: View, space: Space) -> None:
        assert view.to_points is not None
        (left, right), (bottom, top) = view.ranges.tolist()
        self._shape = (1 if view.is_strip else _REGION_PIXELS[1], _REGION_PIXELS[0])
        down, across = (np.indices(self._shape).reshape(2, -1) + 0.5) / np.array(self._shape)[:, None]
        with np.errstate(all="ignore"):
            spots = view.to_points(
                np.column_stack([left + across * (right - left), top - down * (top - bottom)])
            )
        self._impossible = ~np.isfinite(spots).all(axis=1)  # such as the logarithm of a negative value
        self._spots, self._space = np.ascontiguousarray(np.nan_to_num(spots)), space
        self._place = {
            "xref": "x",
            "yref": "y",
            "x": left,
            "y": top,
            "sizex": right - left,
            "sizey": top - bottom,
        }

    def image(self, centres: Centres, visible: bool = True) -> Spec:
        labels = self._space.nearest(self._spots, centres.points, centres.tie_order).labels
        colours = len(theme.PALETTE)
        codes = (np.arange(len(centres.points)) % colours).astype(np.uint8)[labels]
        codes[self._impossible] = colours
        codes, labels = codes.reshape(self._shape), labels.reshape(self._shape)
        if len(centres.points) > colours:  # neighbours may share a colour, so leave a gap between them
            codes[:, 1:][labels[:, 1:] != labels[:, :-1]] = colours
            codes[1:][labels[1:] != labels[:-1]] = colours
        picture, file = Image.fromarray(codes), io.BytesIO()
        picture.putpalette(b"".join(bytes.fromhex(colour[1:]) for colour in theme.PALETTE) + bytes(3))
        picture.save(file, "PNG", transparency=bytes([_REGION_ALPHA] * colours + [0]), compress_level=3)
        source = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
        return self._place | {"source": source, "sizing": "stretch", "layer": "below", "visible": visible}


def legend_traces(names: tuple[str, ...], noise: bool = False) -> list[Spec]:
    """Empty traces that put each cluster's colour, shape and name in the legend."""
    entries = list(enumerate(names))
    if noise:
        entries.append((-1, "Noise"))
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [None],
            "y": [None],
            "name": theme.literal(name, 30),
            "showlegend": True,
            "marker": {"color": theme.colour(cluster), "symbol": int(theme.symbols(cluster)), "size": 11},
        }
        for cluster, name in entries
    ]


def cluster_plot(
    result: Result, axes: Axes = None, extra: list[Spec] | None = None, height: int = 460, legend: bool = True
) -> Figure:
    """Any result as points. `extra` traces go on top; show `view.notes` beside it."""
    view, labels = result.dataset.view(axes), result.labels[result.dataset.drawn]
    traces = [row_trace(result.dataset, view, labels, result.k)]
    traces += name_traces(result.dataset, view) if extra is None else extra
    if result.k > _MOST_IN_LEGEND:  # colours repeat, so each cluster's number stands on it
        middles = [
            np.median(view.xy[own], axis=0) if len(own) else [np.nan] * 2
            for own in members_of(labels, result.k)
        ]
        traces.append(centre_trace(np.array(middles), result.names))
    layout: Spec = view_layout(view) | theme.when_narrow(short_titles(view)) | {"height": height}
    # With no shading to keep in place, the plot can fill a space of any shape.
    for name, span in zip(("xaxis", "yaxis"), frame(view.xy, None)[0], strict=True):
        layout[name] |= {"range": span.tolist(), "constrain": "range"}
    return with_legend(result, traces, layout) if legend else theme.figure(traces, layout)


def with_legend(result: Result, traces: list[Spec], layout: Spec) -> Figure:
    if result.k > _MOST_IN_LEGEND:
        return theme.figure(traces, layout)
    entries = legend_traces(result.names, bool(result.labels.min() < 0))
    return theme.figure(
        [trace | {"showlegend": False} for trace in traces] + entries, layout | theme.LEGEND_ON_TOP
    )


def _hover_names(data: Dataset, view: View) -> tuple[Spec, str]:
    names = data.prepared.row_names(view.drawn)
    numbers = data.prepared.rows[view.drawn] + 1
    if all(name == f"Row {number}" for name, number in zip(names, numbers.tolist(), strict=True)):
        return {
            "customdata": theme.packed(numbers.astype(np.int32))
        }, "Row %{customdata}"  # a third of the bytes
    return {"hovertext": [theme.literal(name) for name in names]}, "%{hovertext}"
