"""Row names written on the plot, where the table is small enough to read them."""

from ..analysis.projection import View
from ..arrays import Floats
from ..result import Dataset
from . import theme
from .theme import Spec

MOST_NAMED = 100
_MOST_NUMBERED, _MOST_LETTERS = 20, 20


def name_traces(data: Dataset, view: View, numbers_too: bool = False) -> list[Spec]:
    """One trace, or none. `numbers_too` is for captions that say "Row 3"."""
    if len(view.drawn) > MOST_NAMED:
        return []
    prepared, names = data.prepared, data.prepared.row_names(view.drawn)
    if "name" not in prepared.roles.values():  # numbers and identifiers say little, so only a few are written
        are_numbers = names == [f"Row {row + 1}" for row in prepared.rows[view.drawn].tolist()]
        if len(names) > _MOST_NUMBERED or (are_numbers and not numbers_too):
            return []
    unseen = {"name": "Names", "marker": {"opacity": 0}, "hoverinfo": "skip"}
    return [named_spots(view.xy, names) | unseen]


def named_spots(xy: Floats, names: list[str]) -> Spec:
    """The browser finds each name a free place: see browser/names.js."""
    x, y = (theme.coordinates(values) for values in xy.T)
    texts = [theme.literal(name, _MOST_LETTERS) for name in names]
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "hovertext": texts, "meta": "names"}
