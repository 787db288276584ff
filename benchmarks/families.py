"""Generated tables whose groups are known, or that are known to have none."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints

Rng = np.random.Generator
Planted = tuple[Floats | pd.DataFrame, Ints]
_NAMES = [first + last for last in ("ness", "ing", "ity", "age", "ure", "th") for first in "bcdfg"]
"""Names with no common stem, which would mark the columns as sharing a unit."""


def as_frame(values: Floats | pd.DataFrame) -> pd.DataFrame:
    if isinstance(values, pd.DataFrame):
        return values
    return pd.DataFrame(values, columns=_NAMES[: values.shape[1]])


def _correlated(rng: Rng, rows: int, columns: int) -> Floats:
    return rng.normal(size=(rows, columns)) + 1.5 * rng.normal(size=(rows, 2)) @ rng.normal(size=(2, columns))


def _words(codes: Ints) -> pd.DataFrame:
    words = np.array(["oak", "elm", "fir", "ash", "yew"])
    return pd.DataFrame({f"choice {place:02}": words[column] for place, column in enumerate(codes.T)})


def _random_categories(rng: Rng, rows: int, columns: int) -> pd.DataFrame:
    shares = [rng.dirichlet(np.full(rng.integers(2, 6), 4.0)) for _ in range(columns + 2)]
    return _words(np.column_stack([rng.choice(len(own), rows, p=own) for own in shares]))


NO_GROUPS: dict[str, Callable[[Rng, int, int], Floats | pd.DataFrame]] = {
    "uniform": lambda rng, rows, columns: rng.random((rows, columns)),
    "Gaussian": lambda rng, rows, columns: rng.normal(size=(rows, columns)),
    "heavy-tailed": lambda rng, rows, columns: rng.standard_t(2.5, (rows, columns)),
    "skewed": lambda rng, rows, columns: np.exp(0.4 * _correlated(rng, rows, columns)),
    "correlated": _correlated,
    "ratings": lambda rng, rows, columns: (3.3 + 0.5 * _correlated(rng, rows, columns)).round().clip(1, 5),
    "random categories": _random_categories,
    "numbers and random categories": lambda rng, rows, columns: as_frame(
        _correlated(rng, rows, columns)
    ).join(_random_categories(rng, rows, columns)),
    "counts": lambda rng, rows, columns: rng.poisson(rng.uniform(0.5, 6, columns), (rows, columns)) * 1.0,
}


def _typos(rng: Rng, frame: pd.DataFrame) -> pd.DataFrame:
    for name in frame.select_dtypes("number").columns[:2]:
        frame.loc[rng.integers(len(frame)), name] = 1000 * frame[name].abs().max()
    return frame


def _missing_codes(rng: Rng, frame: pd.DataFrame) -> pd.DataFrame:
    for name in frame.select_dtypes("number").columns[:2]:
        frame.loc[rng.random(len(frame)) < 0.06, name] = -999
    return frame


def _one_hot(rng: Rng, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.join(pd.get_dummies(rng.integers(4, size=len(frame)), "zone", dtype=int))


def _none_or_some(rng: Rng, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(owed=rng.integers(2, size=len(frame)) * rng.lognormal(8, 0.8, len(frame)).round())


SPOILERS: dict[str, Callable[[Rng, pd.DataFrame], pd.DataFrame]] = {
    "clean": lambda rng, frame: frame,
    "typos": _typos,
    "blanks": lambda rng, frame: frame.mask(rng.random(frame.shape) < 0.1),
    "missing-value codes": _missing_codes,
    "a coin-flip flag": lambda rng, frame: frame.assign(member=rng.integers(2, size=len(frame))),
    "rare flags": lambda rng, frame: frame.assign(
        complained=(rng.random(len(frame)) < 0.03) * 1, returned=(rng.random(len(frame)) < 0.08) * 1
    ),
    "a category as 0/1 columns": _one_hot,
    "an amount that is often zero": _none_or_some,
    "phone numbers": lambda rng, frame: frame.assign(
        contact=rng.choice([2125550000, 9175550000], len(frame)) + rng.integers(9999, size=len(frame))
    ),
}


def with_noise_columns(rng: Rng, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.join(pd.DataFrame(rng.normal(size=(len(frame), 25))).add_prefix("other "))


def blobs(rng: Rng, k: int, columns: int, rows: int, apart: float, evenness: float = 20.0) -> Planted:
    """Round groups of spread 1, whose centres are `apart` or a little more from their nearest."""
    centres = np.zeros((1, columns))
    while len(centres) < k:
        way = rng.normal(size=columns)
        centre = rng.choice(centres) + way / np.linalg.norm(way) * apart * rng.uniform(1, 1.3)
        if np.linalg.norm(centres - centre, axis=1).min() >= apart:
            centres = np.vstack([centres, centre])
    groups = rng.choice(k, rows, p=rng.dirichlet(np.full(k, evenness)))
    return centres[groups] + rng.normal(size=(rows, columns)), groups


def plain_groups(rng: Rng) -> Planted:
    return blobs(rng, int(rng.integers(3, 5)), 4, 600, 8)


def _stretched(rng: Rng) -> Planted:
    X, groups = blobs(rng, 4, 3, 800, 6)
    return X @ (np.eye(3) + 1.5 * np.outer(*rng.normal(size=(2, 3)))), groups


def _unequal_spreads(rng: Rng) -> Planted:
    groups = rng.choice(3, 900, p=[0.6, 0.25, 0.15])
    centres, spreads = np.array([[0, 0], [9, 1], [8, -4]]), np.array([2.0, 0.5, 0.3])
    return centres[groups] + spreads[groups, None] * rng.normal(size=(900, 2)), groups


def _around(angles: Floats, radii: Floats) -> Floats:
    return radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _rings(rng: Rng) -> Planted:
    groups = rng.integers(rng.integers(2, 4), size=900)
    return _around(rng.uniform(0, 2 * np.pi, 900), 1 + groups + rng.normal(0, 0.08, 900)), groups


def _spirals(rng: Rng) -> Planted:
    arms = rng.integers(2, 4)
    groups, along = rng.integers(arms, size=900), np.sqrt(rng.uniform(4, 70, 900))
    return _around(along + 2 * np.pi * groups / arms, along) + rng.normal(0, 0.1, (900, 2)), groups


def _moons(rng: Rng) -> Planted:
    groups = rng.integers(2, size=500)
    arcs = _around(np.pi * (rng.random(500) + groups), np.ones(500))
    return arcs + np.outer(groups, [1, 0.5]) + rng.normal(0, 0.07, (500, 2)), groups


def _in_background(family: Callable[[Rng], Planted]) -> Callable[[Rng], Planted]:
    """A tenth more rows are strewn everywhere. Their group is -1."""

    def make(rng: Rng) -> Planted:
        values, groups = family(rng)
        X = np.asarray(values)
        strewn = rng.uniform(X.min(axis=0), X.max(axis=0), (len(X) // 10, X.shape[1]))
        return np.vstack([X, strewn]), np.append(groups, np.full(len(strewn), -1))

    return make


def _classes(rng: Rng, numbers: int = 0) -> Planted:
    X, groups = blobs(rng, 3, max(numbers, 2), 600, 3.5)
    typical = rng.integers(4, size=(3, 10))[groups]
    words = _words(np.where(rng.random(typical.shape) < 0.7, typical, rng.integers(4, size=typical.shape)))
    return words.join(as_frame(X)) if numbers else words, groups


def _linked_rings(rng: Rng) -> Planted:
    groups, X = rng.integers(2, size=800), np.zeros((800, 3))
    X[:, :2] = _around(rng.uniform(0, 2 * np.pi, 800), np.ones(800))
    X[groups == 1] = X[groups == 1][:, [0, 2, 1]] + [1, 0, 0]
    return X + rng.normal(0, 0.07, X.shape), groups


def _waves(rng: Rng) -> Planted:
    groups, along = rng.integers(3, size=1200), rng.uniform(0, 10, 1200)
    return np.column_stack([along, np.sin(along) + 1.6 * groups + rng.normal(0, 0.12, 1200)]), groups


def _tiles(rng: Rng) -> Planted:
    groups = rng.integers(6, size=1500)
    return rng.random((1500, 2)) + 1.25 * np.column_stack(divmod(groups, 2)), groups


def _heavy_tailed_blobs(rng: Rng) -> Planted:
    groups = rng.integers(4, size=800)
    return 8 * np.eye(5)[groups] + rng.standard_t(3, (800, 5)), groups


def _survey(rng: Rng) -> Planted:
    groups = rng.integers(4, size=700)
    return (rng.uniform(1, 5, (4, 14))[groups] + rng.normal(0, 0.9, (700, 14))).round().clip(1, 5), groups


TUNED_ON: dict[str, Callable[[Rng], Planted]] = {
    "a few rows": lambda rng: blobs(rng, 3, 3, 36, 8),
    "touching blobs": lambda rng: blobs(rng, 6, 2, 900, 4),
    "many blobs": lambda rng: blobs(rng, 55, 2, 4_000, 6),
    "blobs in 20 columns": lambda rng: blobs(rng, 7, 20, 1_000, 6),
    "stretched blobs": _stretched,
    "unequal spreads": _unequal_spreads,
    "rings": _rings,
    "linked rings": _linked_rings,
    "spirals": _spirals,
    "moons in a background": _in_background(_moons),
    "categories": _classes,
}
HELD_OUT: dict[str, Callable[[Rng], Planted]] = {
    "unequal sizes": lambda rng: blobs(rng, 6, 3, 1_500, 6.5, evenness=1.5),
    "blobs in a background": _in_background(lambda rng: blobs(rng, 8, 2, 1_500, 7)),
    "heavy-tailed blobs": _heavy_tailed_blobs,
    "waves": _waves,
    "tiles": _tiles,
    "survey": _survey,
    "numbers and categories": lambda rng: _classes(rng, 4),
}
"""No constant was chosen by looking at these."""
