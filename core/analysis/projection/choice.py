"""Which views a table can have, and which suits it."""

from dataclasses import replace

from ...arrays import Floats, Ints
from ...compute import Progress, silent
from ...metrics import Space
from ...prepare.data_matrix import Prepared
from .columns import column_view, map_view
from .lines import profile_lines
from .mds import distance_view
from .neighbours import neighbour_view
from .pca import drawn_values, fitted_rows, pca_view, principal_axes
from .view import Axes, View, ViewKind

_LEAST_FOR_NEIGHBOURS, _LEAST_TO_PREFER_NEIGHBOURS = 30, 200
# PCA hides the groups when its two directions show little, and the next is nearly as wide as the first.
_LITTLE_SHOWN, _NEARLY_AS_WIDE = 0.4, 0.6


def offered_views(prepared: Prepared, space: Space) -> list[ViewKind]:
    """Nothing where one picture hides nothing, or where there are no columns."""
    if prepared.X.shape[1] <= 2 or not space.metric.has_coordinates:
        return []
    return (
        ["pca", "profiles", "neighbours"] if len(prepared.X) >= _LEAST_FOR_NEIGHBOURS else ["pca", "profiles"]
    )


def suited_view(prepared: Prepared, space: Space, points: Floats, drawn: Ints) -> ViewKind | None:
    if not offered_views(prepared, space):
        return None
    if prepared.course:
        return "profiles"
    rows = drawn_values(prepared, space, points)
    if len(drawn) < _LEAST_TO_PREFER_NEIGHBOURS or rows.shape[1] <= 2 / _LITTLE_SHOWN:
        return "pca"
    first, second, third = principal_axes(rows[fitted_rows(drawn, rows.shape[1])], 3)[2]
    return "neighbours" if first + second < _LITTLE_SHOWN and third > _NEARLY_AS_WIDE * first else "pca"


def make_view(
    prepared: Prepared, space: Space, points: Floats, drawn: Ints, axes: Axes, progress: Progress = silent
) -> View:
    """A view that the table cannot have gives way to the plainest that it can."""
    (count, features), notes = prepared.X.shape, tuple[str, ...]()
    if len(drawn) < count:
        notes = (f"A random {len(drawn):,} of {count:,} rows are drawn; all are clustered.",)
    if not space.metric.has_coordinates:
        return distance_view(space, points, drawn, notes)
    if space.metric.is_on_globe:
        return map_view(prepared, space, drawn, notes)
    if isinstance(axes, tuple) or features <= 2:
        return column_view(
            prepared, space, drawn, notes, axes if isinstance(axes, tuple) else (0, features - 1)
        )
    flat = pca_view(prepared, space, points, drawn, notes)
    if axes == "profiles":
        note = "This picture needs points, so it cannot show profile lines."
        return replace(flat, lines=profile_lines(prepared, space, points, drawn), notes=(note, *flat.notes))
    if axes == "neighbours" and axes in offered_views(prepared, space):
        return neighbour_view(space, points, flat, notes, progress)
    return flat
