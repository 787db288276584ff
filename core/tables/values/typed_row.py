"""A few numbers typed on one line."""

import re

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..grid import text_cells
from .numbers import read_numbers, tidy_cell

MOST_VALUES = 200


def read_row(text: str, name: str) -> Floats:
    """Values stand between spaces, semicolons or commas. Where spaces or semicolons part them, 1,5 is 1.5."""
    text = tidy_cell(text).strip("()[]{} ")
    cells = [cell for cell in re.split(r",?[;\s]+" if re.search(r"[;\s]", text) else ",", text) if cell]
    if not 0 < len(cells) <= MOST_VALUES:
        raise InputError(f"Type from 1 to {MOST_VALUES} numbers for {name}, such as 7, 5, 1.")
    if re.search(r",\s", text) and (odd := next((cell for cell in cells if "," in cell), None)):
        raise InputError(
            f"In {name}, “{odd[:30]}” could be one number or two. "
            "Put a space after each comma, and write decimals with a point."
        )
    values = read_numbers(text_cells(cells)).by_decimal["," if any("," in cell for cell in cells) else "."]
    if len(wrong := np.flatnonzero(~(np.abs(values) < 1e150))):
        raise InputError(f"In {name}, “{cells[wrong[0]][:30]}” is not a number that can be measured.")
    return np.array(values)
