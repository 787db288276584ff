"""Whether 1.234 is a little over one or over a thousand."""

from collections.abc import Collection

import numpy as np

from ...arrays import Bools, Floats
from ...errors import AmbiguousFile
from .numbers import Numbers

DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}


def settle_decimal(numbers: Numbers, elsewhere: Collection[str], separator: str | None, where: str) -> str:
    """By the other cells' spelling, then by the marks shown `elsewhere` in the file, then by their size."""
    own = numbers.evidence
    if numbers.doubtful is None:
        return own or "."
    differ = (numbers.by_decimal["."] != numbers.by_decimal[","]) & ~np.isnan(numbers.by_decimal["."])
    certain = np.abs(numbers.by_decimal["."][~differ])
    certain = certain[(certain > 0) & np.isfinite(certain)]
    as_decimal = "." if "." in numbers.doubtful else ","
    by_size = _mark_by_size(numbers, differ, certain)
    commas_may_group = separator in (",", None) or (certain < 1000).any()
    if own:
        # One 2,5 typed among many like 6.725 must not make them all a thousand times larger.
        slip = (
            by_size == as_decimal != own and own not in elsewhere and differ.sum() >= 3 * numbers.votes[own]
        )
        if not slip or (own == "." and separator == ","):
            return own
        if as_decimal in elsewhere or separator == ",":
            return as_decimal
    elif len(elsewhere) == 1:
        return next(iter(elsewhere))
    # Small whole numbers prove nothing: counts of 5 stand beside counts of 1,200.
    elif by_size and (by_size != as_decimal or (certain % 1).any()):
        if by_size == "." or separator != ",":
            return by_size
    elif (numbers.in_dollars and as_decimal == ",") or (
        not elsewhere and separator != ";" and (as_decimal == "." or commas_may_group)
    ):
        return "."
    readings = {mark: f"{numbers.by_decimal[mark][differ.argmax()]:.12g}" for mark in DECIMALS}
    raise AmbiguousFile(
        f"In {where}, {numbers.doubtful} could mean {readings['.']} or {readings[',']}, "
        "and nothing in the file settles it. Say whether the decimal mark is a point or a comma.",
        "decimal",
        {mark: f"It means {reading}" for mark, reading in readings.items()},
    )


def _mark_by_size(numbers: Numbers, differ: Bools, certain: Floats) -> str | None:
    """The reading that is plainly nearer to the cells that are in no doubt: beside 843, 2.007 is 2,007."""
    if not len(certain):
        return None
    gaps = {
        mark: abs(np.log10(np.median(np.abs(values[differ])) / np.median(certain)))
        for mark, values in numbers.by_decimal.items()
    }
    nearest = min(gaps, key=gaps.__getitem__)
    return nearest if max(gaps.values()) - gaps[nearest] > 0.8 else None
