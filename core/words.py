"""Putting counts, figures and sentences into words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike


def plural(count: int, one: str, many: str | None = None) -> str:
    """ "1 row", "2,000 rows"; or with `many`, "1 row is", "2 rows are"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def sentences(*parts: str | None) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(filter(None, parts))


def listed(names: Sequence[str], most: int | None = None) -> str:
    """ "a, b and c"; or, past `most`, the first few and how many more."""
    if most and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def number(value: float) -> str:
    """Three or four significant digits, with no exponent in the everyday range."""
    if not np.isfinite(value):
        return "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.{3 if abs(value) < 100 else 4}g}"


def percent(share: float) -> str:
    """Nearly none and nearly all do not read as none and all."""
    if np.isnan(share):
        return "–"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.01 else f"{share:.0%}"


def numbers(values: ArrayLike) -> list[str]:
    """One column's values, with enough digits to tell them apart."""
    column = np.asarray(values, dtype=np.float64)
    distinct = np.unique(column[np.isfinite(column)])
    if not distinct.any():
        return [number(value) for value in column]
    size, spread = np.abs(distinct).max(), distinct[-1] - distinct[0]
    top = int(np.floor(np.log10(size)))
    last = top - 2  # the place of the last digit shown
    if spread > size * 1e-12:
        # Two digits of the spread, and a third if that parts two values that would read alike.
        needed = max(min(np.diff(distinct).min(), spread / 10), spread / 100)
        last = min(last, int(np.floor(np.log10(needed))))
    decimals = 0 if (distinct == distinct.round()).all() else max(-last, 0)
    form = f",.{decimals}f" if -5 < top < (15 if last < top - 2 else 9) else f".{top - last + 1}g"

    def written(value: float) -> str:
        if not np.isfinite(value):
            return number(value)
        return (
            f"{value:.1g}"
            if size * 1e-12 < abs(value) < 10.0**last and not value.is_integer()
            else format(value, form)
        )

    return [written(value) for value in column.tolist()]


def quoted(names: Sequence[str], most: int = 4) -> str:
    return listed([f"“{name}”" for name in names], most)
