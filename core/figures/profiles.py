"""Who is in each cluster: profile, distributions, make-up, one row's reasons, and a view to turn."""

import numpy as np

from ..analysis.projection import Axes
from ..analysis.projection.mds import fit_map
from ..analysis.projection.pca import principal_axes
from ..arrays import Floats, Ints, sample_rows
from ..findings.profiles import MakeUp
from ..findings.profiles.columns import numbers_in
from ..findings.rows import Explanation
from ..result import Result
from ..words import number
from . import theme
from .bars import bar_chart, bars, cluster_colours, names_down
from .scatter_plot import cluster_plot, legend_traces, points_trace
from .theme import Figure

MOST_PARTS = 12
MOST_TURNED = 5_000
_BINS = 40
# Unlike the clusters' colours, so that a level is not taken for a cluster.
_LEVEL_COLOURS = (
    "#5B6CD9",
    "#C9B458",
    "#7A4E9E",
    "#6FC2B4",
    "#A3485A",
    "#A9B6F0",
    "#5E7F3A",
    "#E3A99A",
    "#2F6F7A",
    theme.GREY,
)
# WebGL draws entities as they are typed, so `theme.literal` cannot serve a 3D axis.
_PLAIN_IN_3D = str.maketrans("<>#", "‹›＃")
_SYMBOLS_3D = ("circle", "diamond", "square", "cross", "x")


def distributions(result: Result, column: str) -> Figure:
    """A histogram for each cluster, on one axis, each scaled to its own tallest bar. Blanks are left out."""
    values = numbers_in(result, column)
    edges = _bin_edges(values[~np.isnan(values)])
    traces = []
    for cluster, members in enumerate(result.members):
        own = values[members]
        counts = np.histogram(own[~np.isnan(own)], edges)[0]
        traces.append(
            {
                "type": "bar",
                "x": theme.packed(edges[:-1] / 2 + edges[1:] / 2),
                "y": theme.packed(-0.8 * counts / max(counts.max(), 1)),
                "base": cluster + 0.4,
                "width": 0.92 * float(edges[1] - edges[0]),
                "customdata": theme.packed(counts.astype(np.int32)),
                "marker": {"color": theme.colour(cluster), "line": {"width": 0}},
                "hovertemplate": "%{customdata:,} rows near %{x:.4~g}<extra></extra>",
            }
        )
    layout = {
        "xaxis": theme.axis(theme.literal(column), showgrid=True),
        "yaxis": names_down(result.names),
        "barmode": "overlay",
        "height": int(np.clip(90 + 64 * result.k, 220, 900)),
    }
    return theme.figure(traces, layout)


def make_up_bars(result: Result, found: MakeUp) -> Figure:
    shares = found.counts / found.counts.sum(axis=1, keepdims=True)
    traces = [
        bars(
            shares[:, place],
            _LEVEL_COLOURS[place],
            name=theme.literal(level, 24),
            customdata=found.counts[:, place].tolist(),
            text=[f"{share:.0%}" if share >= 0.06 else "" for share in shares[:, place].tolist()],
            textposition="inside",
            textangle=0,
            hovertemplate=f"{theme.literal(level)}: %{{customdata:,}} rows, %{{x:.1%}}<extra></extra>",
        )
        for place, level in enumerate(found.levels)
    ]
    across = theme.axis("Share of the cluster's rows", range=[0, 1], tickformat=".0%")
    return bar_chart(traces, result.names, across, 44, barmode="stack", **theme.LEGEND_ON_TOP)


def picked_plot(result: Result, row: int, axes: Axes = None, height: int = 360) -> Figure:
    """The clusters, with a ring round one row. A click on the first trace gives a place in `view.drawn`."""
    view = result.dataset.view(axes)
    ring = points_trace(view, view.place_rows(np.array([row]))) | {
        "marker": theme.ring(22, 3),
        "hoverinfo": "skip",
    }
    return cluster_plot(result, axes, [ring], height)


def distance_bars(result: Result, found: Explanation) -> Figure:
    """The nearest centres, nearest first."""
    shown = np.argsort(found.distances, kind="stable")[:MOST_PARTS]
    colours, distances = cluster_colours(result.k), found.distances[shown]
    trace = bars(distances, [colours[cluster] for cluster in shown], [number(d) for d in distances])
    return bar_chart(
        [trace], [result.names[cluster] for cluster in shown], theme.axis("Distance to the centre")
    )


def part_bars(result: Result, found: Explanation) -> Figure:
    """The columns with the largest parts; the others are drawn as one."""
    order = np.argsort(-np.abs(found.parts).max(axis=0), kind="stable")
    names = [result.prepared.features[f] for f in order[:MOST_PARTS]]
    parts = found.parts[:, order[:MOST_PARTS]]
    if rest := len(order[MOST_PARTS:]):
        names.append(f"The other {rest:,}")
        parts = np.column_stack([parts, found.combine(found.parts[:, order[MOST_PARTS:]], axis=1)])
    traces = [
        bars(
            own,
            theme.colour(cluster),
            name=f"To {theme.literal(result.names[cluster], 30)}",
            hovertemplate="%{x:.3~g}<extra></extra>",
        )
        for cluster, own in zip(found.compared, parts, strict=True)
    ]
    return bar_chart(
        traces, names, theme.axis("Each column's part"), 36, barmode="group", **theme.LEGEND_ON_TOP
    )


def turning_view(
    result: Result, columns: tuple[int, ...] = (), height: int = 520
) -> tuple[Figure, list[str]]:
    """Three columns in their own units, or the three directions of widest spread. Also gives its notes."""
    count = len(result.labels)
    drawn = sample_rows(count, MOST_TURNED)
    xyz, titles, notes = result.dataset.remember(("3D", columns), lambda: _positions(result, drawn, columns))
    labels = result.labels[drawn]
    marker = theme.cluster_marker(labels, result.k)
    marker["size"] *= 0.55
    if "symbol" in marker:  # three dimensions have shapes of their own
        marker["symbol"] = [
            _SYMBOLS_3D[r % len(_SYMBOLS_3D)] for r in np.maximum(labels, 0) // theme.CLUSTERS_PER_SHAPE
        ]
    points = {
        "type": "scatter3d",
        "mode": "markers",
        **{name: theme.coordinates(values) for name, values in zip("xyz", xyz.T, strict=True)},
        "marker": marker,
        "hovertext": [theme.literal(name) for name in result.prepared.row_names(drawn)],
        "hoverinfo": "text",
        "showlegend": False,
    }
    legend = [
        entry
        | {
            "type": "scatter3d",
            "z": [None],
            "marker": entry["marker"] | {"symbol": _shape_3d(cluster, result.k)},
        }
        for cluster, entry in enumerate(legend_traces(result.names, bool(labels.min() < 0)))
    ]
    scene = {
        f"{name}axis": {
            "title": {"text": title[:30].translate(_PLAIN_IN_3D)},
            "gridcolor": theme.GREY,
            "showbackground": False,
        }
        for name, title in zip("xyz", titles, strict=True)
    }
    layout = theme.LEGEND | {
        "scene": scene | {"aspectmode": "cube", "camera": {"eye": {"x": 1.5, "y": 1.5, "z": 0.7}}},
        "height": height,
    }
    if len(drawn) < count:
        notes = [*notes, f"A random {len(drawn):,} of {count:,} rows are drawn."]
    return theme.figure([points, *legend], layout), notes


def _shape_3d(cluster: int, k: int) -> str:
    return _SYMBOLS_3D[cluster // theme.CLUSTERS_PER_SHAPE % len(_SYMBOLS_3D) if cluster < k else 0]


def _positions(result: Result, drawn: Ints, columns: tuple[int, ...]) -> tuple[Floats, list[str], list[str]]:
    data, prepared = result.dataset, result.prepared
    if columns:
        values = prepared.recipe.to_original(prepared.X[drawn])[:, list(columns)]
        return values, [prepared.features[column] for column in columns], []
    if data.space.metric.has_coordinates:
        rows = (data.points if data.space.metric.is_angle else prepared.X)[drawn]
        mean, directions, shares = principal_axes(rows, 3)
        xyz, how = (rows - mean) @ directions, "PCA"
    else:
        flat = fit_map(data.space, data.points, 3)
        xyz, shares, how = flat.place(data.points[drawn]), flat.shares, "MDS"
    titles = [f"Direction {place + 1} ({share:.0%})" for place, share in enumerate(shares)]
    return xyz, titles, [f"These three directions ({how}) show {shares.sum():.0%} of the variation."]


def _bin_edges(values: Floats) -> Floats:
    """Whole numbers get bins of a whole width, or some bins would hold two of them and others one."""
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    bins = int(np.clip(2 * np.sqrt(len(values)), 8, _BINS))
    if high - low < 10 * bins and abs(high) < 1e15 and (values == np.round(values)).all():
        width = np.ceil((high - low + 1) / bins)
        return np.arange(low - 0.5, high + width, width)
    return np.linspace(low, high, bins + 1) if high > low else low + np.array([-1, 1]) * abs(low) / 10
