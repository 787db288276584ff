"""Lines with more cells than the header, where a separator inside a value has pushed the rest along."""

from ...arrays import Ints
from ...errors import InputError
from ..grid import Grid
from ..values.numbers import matches
from .lines import Line, read_lines
from .reasons import LeftOut

_FEW, _MOST_JUDGED = 0.2, 2_000


def shifted_lines(grid: Grid, body: Ints, width: int, numeric: list[int]) -> dict[int, LeftOut]:
    """`width` is the header's. A remark after the last cell shifts nothing."""
    if not grid.separator or width >= len(grid.columns):
        return {}
    long = body[~grid.columns[width].is_empty[body]]
    if len(long) > max(1, _FEW * len(body)):  # unnamed columns, or else thousands
        if grid.separator == ",":
            _refuse_split_thousands(grid, long[:_MOST_JUDGED], width)
        return {}
    named = [place for place in numeric if place < width]

    def is_shifted(line: Line) -> bool:
        return line.count("t", named) > 0 or (line.kinds[width] == "n" and width - 1 in named)

    lines = read_lines(grid.columns[: width + 1], long) if len(long) else []
    return {line.number: LeftOut.SHIFTED for line in lines if is_shifted(line)}


def _refuse_split_thousands(grid: Grid, rows: Ints, width: int) -> None:
    for place in range(min(width, 100)):
        left, right = (grid.columns[side].take(rows).texts for side in (place, place + 1))
        are_halves = matches(left, r"^\D{0,4}[1-9]\d{0,2}$") & matches(right, r"^\d{3}(\.\d+)?\D{0,4}$")
        if are_halves.all() and (telling := matches(right, "^0")).any():
            at = int(telling.argmax())
            raise InputError(
                f"Line {rows[at] + 1:,} has more cells than the header, since the comma in "
                f"{left[at].as_py()},{right[at].as_py()} also separates cells. Put such numbers in quotation "
                "marks, or take their commas out."
            )
