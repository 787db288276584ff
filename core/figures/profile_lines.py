"""Rows as thin lines across the columns, and centres as thick ones."""

import numpy as np

from ..analysis.projection import Axes, Lines
from ..arrays import Floats, Ints, sample_rows
from ..findings.rows import middles
from ..methods.labels import members_of
from ..result import Result
from . import theme
from .scatter_plot import cluster_plot, with_legend
from .theme import Figure, Spec

_MOST_ROWS, _LEAST_ROWS, _MOST_CELLS = 90, 12, 60_000
_MOST_NAMED_COLUMNS, _MOST_TICKS, _NARROW_TICKS = 30, 7, 4


class LinePlot:
    """`styles` are its traces: a thin line for each drawn row, then a thick one for each cluster."""

    def __init__(self, result: Result, lines: Lines) -> None:
        self._result, self._lines, drawn = result, lines, result.dataset.drawn
        most = int(np.clip(_MOST_CELLS // len(lines.places), _LEAST_ROWS, _MOST_ROWS))
        self.picks = _from_each(result.labels[drawn], most)
        """Among the drawn rows."""
        self._rows = lines.of_rows(drawn[self.picks])
        steps = np.diff(lines.places)
        is_even = np.allclose(steps, steps.mean(), rtol=0.11)  # months differ a little in length
        self._places = np.arange(len(lines.places)) if is_even else lines.places
        self._across = {"x0": 0, "dx": 1} if is_even else {"x": theme.coordinates(lines.places)}

    @property
    def note(self) -> str:
        count, drawn = len(self._result.labels), len(self.picks)
        rows = (
            f"{drawn} of the {count:,} rows, picked at random from each cluster"
            if drawn < count
            else "the rows"
        )
        return f"Thick lines are the centres. Thin ones are {rows}."

    def styles(self) -> list[Spec]:
        result = self._result
        plain: Spec = {"type": "scatter", "mode": "lines", **self._across}
        names = result.prepared.row_names(result.dataset.drawn[self.picks])
        rows = [
            plain
            | {
                "name": "Row",
                "y": theme.coordinates(row),
                "hoverinfo": "text",
                "hovertext": theme.literal(name),
            }
            for row, name in zip(self._rows, names, strict=True)
        ]
        hover = "%{y:.4~g}"
        if len(self._places) <= _MOST_NAMED_COLUMNS:
            plain["text"], hover = list(map(theme.literal, self._lines.labels)), "%{text}: %{y:.4~g}"
        centres = [
            plain
            | {
                "name": "Centre",
                "line": {
                    "color": theme.colour(cluster),
                    "width": 4 if result.k <= 12 else 2,
                    "simplify": False,
                },
                "hovertemplate": f"<b>{theme.literal(name)}</b><br>{hover}<extra></extra>",
            }
            for cluster, name in enumerate(result.names)
        ]
        return rows + centres

    def coloured(self, labels: Ints) -> list[Spec]:
        """`labels` are those of the drawn rows."""
        return [
            {"line": {"color": theme.colour(label, 0.3), "width": 1}} for label in labels[self.picks].tolist()
        ]

    def centred(self, centres: Floats) -> list[Spec]:
        return [{"y": theme.coordinates(line)} for line in self._lines.of_centres(centres)]

    def layout(self, centres: Floats) -> Spec:
        """The range holds these centres, and all but the wildest cells of the rows."""
        heights = self._lines.of_centres(centres)
        least, most = np.nanquantile(self._rows, [0.005, 0.995])
        low, high = min(least, np.nanmin(heights)), max(most, np.nanmax(heights))
        margin = (high - low) / 20 or 1.0
        is_named = not self._lines.is_time and len(self._places) <= _MOST_NAMED_COLUMNS
        across = theme.axis(
            range=[float(self._places[0]), float(self._places[-1])],
            tickangle=-40 if is_named else 0,
            ticklabeloverflow="allow",
            **self._ticks(len(self._places) if is_named else _MOST_TICKS),
        )
        return {"xaxis": across, "yaxis": theme.axis(self._lines.title, range=[low - margin, high + margin])}

    def narrow_layout(self) -> Spec:
        ticks = self._ticks(_NARROW_TICKS) | {"tickangle": 0}
        return {f"xaxis.{name}": value for name, value in ticks.items()} | {
            "yaxis.title.text": "",
            "margin.r": 26,
        }

    def _ticks(self, most: int) -> Spec:
        shown = np.unique(np.linspace(0, len(self._places) - 1, most).round().astype(int))
        texts = [
            theme.literal(self._lines.labels[place], 18 if most > _NARROW_TICKS else 9) for place in shown
        ]
        return {"tickvals": self._places[shown].tolist(), "ticktext": texts}


def result_plot(result: Result, axes: Axes, height: int, legend: bool = True) -> tuple[Figure, list[str]]:
    """Any result in any view, with the notes to show beside it."""
    view = result.dataset.view(axes)
    if view.lines is None:
        return cluster_plot(result, axes, None, height, legend), list(view.notes)
    plot, centres = LinePlot(result, view.lines), middles(result)
    values = plot.coloured(result.labels[view.drawn]) + plot.centred(centres)
    traces = [style | own for style, own in zip(plot.styles(), values, strict=True)]
    layout = plot.layout(centres) | theme.when_narrow(plot.narrow_layout()) | {"height": height}
    layout["margin"] = {"l": 10, "r": 30, "t": 30, "b": 10}
    return with_legend(result, traces, layout) if legend else theme.figure(traces, layout), [plot.note]


def _from_each(labels: Ints, most: int) -> Ints:
    """An equal number from each cluster, so that a small one shows too."""
    if len(labels) <= most:
        return np.arange(len(labels))
    groups = [own for own in members_of(labels + 1, int(labels.max()) + 2) if len(own)]
    picks = np.concatenate([own[sample_rows(len(own), max(most // len(groups), 1))] for own in groups])
    return np.sort(picks[:most])
