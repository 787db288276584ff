"""The part of a column's name that tells it from the others."""

import re
from collections import Counter
from collections.abc import Sequence

_LONG = 24
_UNIT = re.compile(r"\s*[(\[][^()\[\]]{1,12}[)\]]$")
_BREAK = re.compile(r" ?\[| [-–/|] |[:?] |_")


def short_names(columns: Sequence[str]) -> dict[str, str]:
    """Without a question that several share, as in "Do you agree? [Pay is fair]", and without a unit."""
    heads = Counter(name[: cut.end()] for name in columns for cut in _BREAK.finditer(name))

    def short(name: str) -> str:
        shared = [cut for cut in _BREAK.finditer(name) if heads[name[: cut.end()]] > 1]
        if shared and len(name) > _LONG and (rest := name[shared[-1].end() :].strip("[] ")):
            return rest
        return _UNIT.sub("", name) or name

    shorts = {name: short(name) for name in columns}
    counts = Counter(shorts.values())
    return {name: own if counts[own] == 1 else name for name, own in shorts.items()}
