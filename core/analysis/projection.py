"""Where rows and centres go on a flat picture."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, sample_rows
from ..metrics import Space, globe
from ..prepare.data_matrix import Prepared
from .mds import fit_map

Axes = tuple[int, int] | None
"""Two columns of X, or None for the view that shows most."""

MOST_DRAWN = 20_000
_PICTURE_SHAPE = 1.4  # width over height
_MOST_PCA_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class View:
    drawn: Ints
    """The rows to draw: all of them, or a sample."""
    xy: Floats
    """Of the drawn rows."""
    titles: tuple[str, str]
    ranges: Floats
    """[[left, right], [bottom, top]]."""
    scale_ratio: float | None
    """How many x units are as long as one y unit, where the metric has an opinion."""
    notes: tuple[str, ...]
    place_rows: Callable[[Ints], Floats]
    place_centres: Callable[[Floats], Floats]
    """From points of the metric's space."""
    to_points: Callable[[Floats], Floats] | None = None
    """From the picture back to points. Only where the picture hides nothing, so that shading is true."""
    ray_origin: Floats | None = None
    """Set where centres are directions from this spot."""
    is_strip: bool = False
    """One feature: height means nothing."""
    place_values: Callable[[Floats], Floats] | None = None
    """From the table's own units."""


def principal_axes(rows: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """The mean, the `count` directions of widest spread as columns, and each one's share of the variance."""
    mean = rows.mean(axis=0)
    centred = rows - mean
    centred /= np.abs(centred).max() or 1.0
    wide = centred.shape[1] > len(centred)
    variances, axes = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    found = min(count, len(variances))
    directions, shares = np.zeros((rows.shape[1], count)), np.zeros(count)
    directions[:, :found] = (centred.T @ axes if wide else axes)[:, ::-1][:, :found]
    directions /= np.linalg.norm(directions, axis=0).clip(1e-9)
    # A direction's sign is arbitrary; fixing it keeps the picture from flipping.
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(count)])
    shares[:found] = variances[::-1][:found].clip(0) / (variances.sum() or 1.0)
    return mean, directions, shares


def make_view(prepared: Prepared, space: Space, points: Floats, axes: Axes = None) -> View:
    count, features = prepared.X.shape
    drawn = sample_rows(count, MOST_DRAWN)
    notes = (f"A random {len(drawn):,} of {count:,} rows are drawn; all are clustered.",) * (
        len(drawn) < count
    )
    if not space.metric.has_coordinates:
        return _distance_view(space, points, drawn, notes)
    if space.metric.is_on_globe:
        return _map_view(prepared, space, drawn, notes)
    if features > 2 and axes is None:
        return _widest_view(prepared, space, points, drawn, notes)
    return _column_view(prepared, space, drawn, notes, axes or (0, features - 1))


def _distance_view(space: Space, points: Floats, drawn: Ints, notes: tuple[str, ...]) -> View:
    fitted = fit_map(space, points)
    xy = fitted.place(points[drawn])
    source = f" (judged on {len(fitted.landmarks):,} items)" * (len(fitted.landmarks) < len(points))
    note = (
        "Only distances are known, so this is a map drawn from them (classical MDS). It shows "
        f"{fitted.shares.sum():.0%} of their pattern{source}. The clusters come from the distances."
    )
    ranges, ratio = frame(xy, 1.0)
    titles = ("MDS direction 1", "MDS direction 2")
    return View(
        drawn,
        xy,
        titles,
        ranges,
        ratio,
        (*notes, note),
        lambda rows: fitted.place(points[rows]),
        fitted.place,
    )


def _map_view(prepared: Prepared, space: Space, drawn: Ints, notes: tuple[str, ...]) -> View:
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


def _widest_view(
    prepared: Prepared, space: Space, points: Floats, drawn: Ints, notes: tuple[str, ...]
) -> View:
    # Under an angle only directions matter, so those are what is drawn.
    rows = points if space.metric.is_angle else prepared.X
    fitted = drawn[sample_rows(len(drawn), _MOST_PCA_CELLS // rows.shape[1])]
    mean, directions, shares = principal_axes(rows[fitted], 2)

    def place_rows(chosen: Ints) -> Floats:
        return (rows[chosen] - mean) @ directions

    xy = place_rows(drawn)
    source = f" (judged on {len(fitted):,} rows)" * (len(fitted) < len(rows))
    note = (
        f"The {rows.shape[1]} columns are flattened to two directions (PCA), which show "
        f"{shares.sum():.0%} of the variation{source}. Rows can be farther apart than they look."
    )
    titles = (f"Main direction ({shares[0]:.0%} of the variation)", f"Second direction ({shares[1]:.0%})")
    ranges, ratio = frame(xy, 1.0)
    return View(
        drawn,
        xy,
        titles,
        ranges,
        ratio,
        (*notes, note),
        place_rows,
        lambda centres: (space.restore(centres) - mean) @ directions,
    )


def _column_view(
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
        return place(X[chosen], np.sin(chosen * 12.9898) * 43758.5453 % 1)  # a fixed scatter of heights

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


def frame(xy: Floats, ratio: float | None) -> tuple[Floats, float | None]:
    """Axis ranges with a margin; at equal scale, widened to the shape of the picture."""
    low, high = xy.min(axis=0), xy.max(axis=0)
    half = np.where(high > low, (high - low) * 0.56, np.maximum(np.abs(high) * 0.1, 1.0))
    if ratio is not None:
        width = max(half[0], half[1] * ratio * _PICTURE_SHAPE)
        half = np.array([width, width / ratio / _PICTURE_SHAPE])
    middle = low / 2 + high / 2
    return np.column_stack([middle - half, middle + half]), ratio
