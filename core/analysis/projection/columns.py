"""The views whose axes are two of the table's own columns."""

import numpy as np

from ...arrays import Floats, Ints
from ...metrics import Space, globe
from ...prepare.data_matrix import Prepared
from .view import View, frame, jitter


def map_view(prepared: Prepared, space: Space, drawn: Ints, notes: tuple[str, ...]) -> View:
    """North up, and cut where there are no places."""
    middle = globe.middle_longitude(prepared.X[drawn, 1])

    def place(degrees: Floats) -> Floats:
        return np.column_stack([globe.within_half_a_turn(degrees[:, 1], middle), degrees[:, 0]])

    def to_points(xy: Floats) -> Floats:
        return np.where(np.abs(xy[:, 1:]) <= 90, space.embed(xy[:, ::-1]), np.nan)

    xy = place(prepared.X[drawn])
    ranges, ratio = frame(xy, 1 / np.cos(np.radians(np.median(xy[:, 1]).clip(-70, 70))))
    if (moved := np.flatnonzero(xy[:, 0] != prepared.X[drawn, 1])).size:
        shown, given = xy[moved[0], 0], prepared.X[drawn[moved[0]], 1]
        notes += (
            f"To keep neighbours together, longitudes run on round the globe: {shown:.0f}° is {given:.0f}°.",
        )
    titles = (prepared.features[1], prepared.features[0])
    return View(
        drawn,
        xy,
        titles,
        ranges,
        ratio,
        notes,
        lambda rows: place(prepared.X[rows]),
        lambda centres: place(space.restore(centres)),
        to_points,
    )


def column_view(
    prepared: Prepared, space: Space, drawn: Ints, notes: tuple[str, ...], axes: tuple[int, int]
) -> View:
    X, recipe, metric, columns = prepared.X, prepared.recipe, space.metric, list(axes)
    is_strip, shown = X.shape[1] == 1, X[drawn]

    def place(scaled: Floats, heights: Floats | float = 0.5) -> Floats:
        xy = recipe.to_original(scaled)[:, columns]
        if is_strip:
            xy[:, 1] = heights
        return xy

    def place_rows(chosen: Ints) -> Floats:
        return place(X[chosen], jitter(chosen)[:, 0])

    def to_points(xy: Floats) -> Floats:
        values = np.empty((len(xy), X.shape[1]))
        values[:, columns[::-1]] = xy[:, ::-1]
        return space.embed(recipe.to_scaled(values))

    # A direction has no place of its own: its marker sits along it, as far out as a typical row.
    level = shown.mean() if metric.transform == "centred unit" else 0.0
    reach = np.median(np.hypot.reduce(shown - level, axis=1)) if metric.is_angle else 1.0
    xy = place_rows(drawn)
    slopes = _slopes(shown[:, columns], xy)
    even = not is_strip and metric.transform in ("none", "unit") and not metric.form.is_relative
    ranges, ratio = frame(xy, slopes[1] / slopes[0] if even and slopes is not None else None)
    if is_strip:
        notes += ("With one column, points are spread up and down only so that they do not hide each other.",)
    elif X.shape[1] > 2:
        notes += (
            f"Two of the {X.shape[1]} columns are shown. The others count too, so clusters may overlap here.",
        )
    return View(
        drawn,
        xy,
        (prepared.features[axes[0]], "" if is_strip else prepared.features[axes[1]]),
        ranges,
        ratio,
        notes,
        place_rows,
        lambda centres: place(space.restore(centres) * reach + level),
        to_points if X.shape[1] <= 2 else None,
        place(np.zeros((1, X.shape[1])))[0] if metric.transform == "unit" and slopes is not None else None,
        is_strip,
        lambda values: place(recipe.to_scaled(values)),
    )


def _slopes(scaled: Floats, original: Floats) -> Floats | None:
    """Scaled units per original unit on each axis; None if a logarithm bends either."""
    spans, scaled_spans = np.ptp(original, axis=0), np.ptp(scaled, axis=0)
    if not (spans.all() and scaled_spans.all()) or np.ptp(np.log10(spans)) > 200:
        return None
    shares = (scaled - scaled.min(axis=0)) / scaled_spans, (original - original.min(axis=0)) / spans
    return scaled_spans / spans if np.allclose(*shares, atol=1e-4) else None
