"""Column names."""

from collections.abc import Iterable


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Blank names become "Column 3"; a repeat gets "(2)" after it."""
    tidy = [" ".join(name.split()) or f"Column {place + 1}" for place, name in enumerate(names)]
    used, reserved, result = set(taken), set(tidy), []
    copies: dict[str, int] = {}
    for name in tidy:
        unique = name
        while unique in used or (unique != name and unique in reserved):
            copies[name] = copies.get(name, 1) + 1
            unique = f"{name} ({copies[name]})"
        used.add(unique)
        result.append(unique)
    return result
