"""Principal components, with axes named by the columns that make them."""

import numpy as np

from ...arrays import Floats, Ints, sample_rows
from ...metrics import Space
from ...prepare.data_matrix import Prepared
from ...prepare.reshaping.tables import Reshaped
from ...prepare.short_names import short_names
from ...words import listed, shortened
from .view import View, frame

_MOST_CELLS = 2_000_000
_NAMED_FROM = 0.5  # of the largest loading
_WELL_NAMED = 0.2  # the share of a direction that its named columns must make, or it is "and others"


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


def drawn_values(prepared: Prepared, space: Space, points: Floats) -> Floats:
    """Under an angle only directions matter, so those are what is drawn."""
    return points if space.metric.is_angle else prepared.X


def fitted_rows(drawn: Ints, features: int) -> Ints:
    return drawn[sample_rows(len(drawn), max(_MOST_CELLS // features, 100))]


def pca_view(prepared: Prepared, space: Space, points: Floats, drawn: Ints, notes: tuple[str, ...]) -> View:
    rows = drawn_values(prepared, space, points)
    fitted = fitted_rows(drawn, rows.shape[1])
    mean, directions, shares = principal_axes(rows[fitted], 2)

    def place_rows(chosen: Ints) -> Floats:
        return (rows[chosen] - mean) @ directions

    # The years of one pivoted column are named once, by that column.
    origins = (
        prepared.table.origins if isinstance(prepared.table, Reshaped) and prepared.table.plan.across else {}
    )
    shorts = short_names(prepared.features)
    names = [origins.get(name, shorts[name]) for name in prepared.features]

    def title(axis: int, most: int, letters: int) -> str:
        return f"{direction_name(directions[:, axis], names, most, letters)} ({shares[axis]:.0%})"

    xy = place_rows(drawn)
    source = f" (judged on {len(fitted):,} rows)" if len(fitted) < len(rows) else ""
    note = (
        f"The {len(prepared.recipe.columns):,} columns are flattened to two directions (PCA), which show "
        f"{shares.sum():.0%} of the variation{source}. Rows can be farther apart than they look."
    )
    return View(
        drawn,
        xy,
        (title(0, 4, 56), title(1, 3, 34)),
        *frame(xy, 1.0),
        (*notes, note),
        place_rows,
        lambda centres: (space.restore(centres) - mean) @ directions,
        short_titles=(title(0, 2, 22), title(1, 1, 14)),
        loadings=directions,
    )


def direction_name(loadings: Floats, features: list[str], most: int, letters: int) -> str:
    """Such as "← more Age · more Income and Wine →", from the largest loadings that fit."""
    ranked = np.argsort(-np.abs(loadings), kind="stable")
    firsts = {(features[place], loadings[place] < 0): place for place in ranked[::-1]}
    order = ranked[np.isin(ranked, list(firsts.values()))][:most]
    order = order[np.abs(loadings[order]) >= _NAMED_FROM * abs(loadings[order[0]])]
    names = [shortened(features[place], min(letters, 28)) for place in order]
    order = order[np.cumsum([len(name) for name in names]) <= letters]
    rising = [name for name, place in zip(names, order, strict=False) if loadings[place] >= 0]
    falling = [name for name, place in zip(names, order, strict=False) if loadings[place] < 0]
    is_named = np.isin(features, [features[place] for place in order])
    if most > 2 and np.square(loadings[is_named]).sum() < _WELL_NAMED:
        rising.append("others")
    return f"← more {listed(falling)} · more {listed(rising)} →" if falling else f"more {listed(rising)} →"
