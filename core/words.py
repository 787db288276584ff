"""Putting counts and sentences together."""

from collections.abc import Sequence


def plural(count: int, one: str, many: str | None = None) -> str:
    """ "1 row", "2,000 rows"; or with `many`, "1 row is", "2 rows are"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def sentences(*parts: str | None) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(filter(None, parts))


def listed(names: Sequence[str]) -> str:
    """ "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
