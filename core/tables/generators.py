"""Made-up tables with a known answer, each showing one thing that helps or fools a method."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, as_count
from ..errors import InputError
from .table import Table, table_from_frame

LIMITS = {"rows": (2, 1_000_000), "features": (1, 50), "groups": (1, 30), "seed": (0, 999_999)}
MOST_NOISE = 3.0
MOST_CELLS = 10_000_000
GROUP_COLUMN = "True group"


@dataclass(frozen=True)
class Blueprint:
    shape: str = "blobs"
    rows: int = 600
    features: int = 2
    groups: int = 4
    noise: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.shape, str) or self.shape not in SHAPES:
            raise InputError(f"There is no shape {self.shape!r}. Choose from: {', '.join(SHAPES)}.")
        for name, (least, most) in LIMITS.items():
            if as_count(getattr(self, name), name, least) > most:
                raise InputError(f"{name} can be at most {most:,}, not {getattr(self, name):,}.")
        if not isinstance(self.noise, int | float) or not 0 <= self.noise <= MOST_NOISE:
            raise InputError(f"noise must lie between 0 and {MOST_NOISE:g}, not {self.noise!r}.")
        if self.rows * self.features > MOST_CELLS:
            raise InputError(
                f"Generated data holds at most {MOST_CELLS:,} cells. Ask for fewer rows or features."
            )


Drawn = tuple[Floats, Ints]
Rng = np.random.Generator


def generate(plan: Blueprint) -> Table:
    label, draw = SHAPES[plan.shape]
    values, groups = draw(plan, np.random.default_rng(plan.seed))
    features = (
        ["x", "y", "z"][: plan.features]
        if plan.features <= 3
        else [f"x{f + 1}" for f in range(plan.features)]
    )
    frame = pd.DataFrame(values.round(4), columns=features)
    if groups.max() >= 0:
        names = [f"Group {group + 1}" for group in range(plan.groups)]
        frame[GROUP_COLUMN] = pd.Categorical.from_codes(groups % (plan.groups + 1), [*names, "Outlier"])
    roles = dict.fromkeys(frame.columns, "category") | dict.fromkeys(features, "feature")
    return table_from_frame(frame, f"Generated: {label.lower()}", roles)  # type: ignore[arg-type]


def _groups(plan: Blueprint, weights: Floats | None = None) -> Ints:
    shares = np.cumsum(np.ones(plan.groups) if weights is None else weights)
    return np.searchsorted(shares / shares[-1], (np.arange(plan.rows) + 0.5) / plan.rows)


def _middles(plan: Blueprint, rng: Rng) -> Floats:
    """Group centres, each the best separated of a few tries, with the closest two 7 apart."""
    middles = rng.random((1, plan.features))
    closest = np.inf
    while len(middles) < plan.groups:
        tries = rng.random((12, plan.features))
        gaps = np.linalg.norm(tries[:, None] - middles, axis=2).min(axis=1)
        middles, closest = np.vstack([middles, tries[gaps.argmax()]]), min(closest, gaps.max())
    return (middles - middles.mean(axis=0)) * 7 / closest


def _jitter(plan: Blueprint, rng: Rng) -> Floats:
    return rng.normal(0, plan.noise, (plan.rows, plan.features))


def _blobs(plan: Blueprint, rng: Rng, weights: Floats | None = None) -> Drawn:
    groups = _groups(plan, weights)
    return _middles(plan, rng)[groups] + _jitter(plan, rng), groups


def _unequal_sizes(plan: Blueprint, rng: Rng) -> Drawn:
    return _blobs(plan, rng, np.geomspace(20, 1, plan.groups))


def _unequal_spreads(plan: Blueprint, rng: Rng) -> Drawn:
    groups = _groups(plan)
    return _middles(plan, rng)[groups] + _jitter(plan, rng) * np.geomspace(2.4, 0.35, plan.groups)[
        groups, None
    ], groups


def _stretched(plan: Blueprint, rng: Rng) -> Drawn:
    """Parallel slanted streaks."""
    groups, along = _groups(plan), rng.normal(0, 4, plan.rows)
    across = 3.2 * (groups - groups.mean())
    return _on_plane(plan, rng, 0.8 * along + 0.6 * across, 0.6 * along - 0.8 * across, 0.4), groups


def _moons(plan: Blueprint, rng: Rng) -> Drawn:
    groups, angle = _groups(plan), rng.uniform(0, np.pi, plan.rows)
    height = (1 - 2 * (groups % 2)) * (5 * np.sin(angle) - 1.25)
    return _on_plane(plan, rng, 5 * np.cos(angle) + 6 * (groups - groups.mean()), height, 0.3), groups


def _rings(plan: Blueprint, rng: Rng) -> Drawn:
    groups, angle = (
        _groups(plan, np.arange(0.7, plan.groups, dtype=float)),
        rng.uniform(0, 2 * np.pi, plan.rows),
    )
    radius = 2 + 4 * groups.astype(float)
    return _on_plane(plan, rng, radius * np.cos(angle), radius * np.sin(angle), 0.3), groups


def _on_plane(plan: Blueprint, rng: Rng, x: Floats, y: Floats, blur: float) -> Floats:
    """The shape fills the first two features; the rest hold only noise."""
    values = blur * _jitter(plan, rng)
    values[:, :2] += np.column_stack([x, y])[:, : plan.features]
    return values


def _with_outliers(plan: Blueprint, rng: Rng) -> Drawn:
    values, groups = _blobs(plan, rng)
    strays = rng.choice(plan.rows, max(1, plan.rows // 30), replace=False)
    values[strays], groups[strays] = (
        rng.uniform(-2.5, 2.5, (len(strays), plan.features)) * np.abs(values).max(),
        -1,
    )
    return values, groups


def _uniform(plan: Blueprint, rng: Rng) -> Drawn:
    return rng.uniform(-10, 10, (plan.rows, plan.features)), np.full(plan.rows, -1)


SHAPES: dict[str, tuple[str, Callable[[Blueprint, Rng], Drawn]]] = {
    "blobs": ("Blobs", _blobs),
    "unequal-sizes": ("Unequal sizes", _unequal_sizes),
    "unequal-spreads": ("Unequal spreads", _unequal_spreads),
    "stretched": ("Stretched", _stretched),
    "moons": ("Moons", _moons),
    "rings": ("Rings", _rings),
    "outliers": ("Blobs with outliers", _with_outliers),
    "uniform": ("Uniform noise", _uniform),
}
