"""What is written after a column's numbers: one unit, metric units of one kind, or k for a thousand."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pyarrow as pa
import pyarrow.compute as pc

from ..grid import Cells
from .dates import is_date
from .numbers import is_number, tidied

_UNIT = re.compile(
    r"[0-9] ?([cmk]?m[23]?|[mk]?g|t|lbs?|oz|ft|in|mi|[mcd]?[lL]|ha|km/h|mph|°[CF]?|m?s|"
    r"min|h|days|years|yrs|Jahre|"
    r"ans|años|k?Wh?|k?cal|[KMG]B|[岁歳才人名个個次回件天吨米세명개회])$"
)
_METRIC = (
    {"mg": -3, "g": 0, "kg": 3, "t": 6},
    {"mm": -3, "cm": -2, "m": 0, "km": 3},
    {"ml": -3, "mL": -3, "cl": -2, "dl": -1, "l": 0, "L": 0},
)
_MULTIPLES = {"k": 3, "K": 3, "M": 6, "mn": 6, "B": 9, "bn": 9}
_ENDING = re.compile(r"(.*[0-9]) ?([A-Za-z]{1,2})")
_WORD = re.compile(r"(.*[0-9])(?: ([^\W\d_]{2,12})| ?(/(?:5|10|20|100)))")
_LEAST_FOR_ANY_WORD = 8
_PART = r"([0-9]{1,3}(?:[.,][0-9]+)?)"
_DEGREES = re.compile(rf"{_PART} ?°(?: ?{_PART} ?['′](?: ?{_PART} ?(?:\"|''|′′))?)? ?([NSEW])")


@dataclass(frozen=True)
class Units:
    name: str = ""
    """What the values are in."""
    powers: Mapping[str, int] = field(default_factory=dict)
    """Each ending, and the power of ten that it stands for."""

    def removed_from(self, cells: Cells) -> Cells:
        """445 g becomes 445e-3, which the number parser reads."""
        written = tidied(cells.written) if self.powers else cells.written
        if self is _ON_THE_GLOBE:
            written = pa.chunked_array([list(map(_signed_degrees, written.to_pylist()))], pa.string())
        for ending, power in self.powers.items():
            written = pc.replace_substring_regex(
                written, f"([0-9]) ?{ending}$", rf"\1e{power}" if power else r"\1"
            )
        return replace(cells, written=written) if self.powers else cells


_ON_THE_GLOBE = Units("°", {"°": 0})


def _signed_degrees(cell: str | None) -> str | None:
    """33°52'S becomes -3386666667e-8, which shows no decimal mark."""
    if not (found := _DEGREES.fullmatch(cell or "")):
        return cell
    parts = (float((part or "0").replace(",", ".")) for part in found.groups()[:3])
    degrees = sum(part / 60**place for place, part in enumerate(parts))
    return f"{round(degrees * 1e8) * (-1 if found[4] in 'SW' else 1)}e-8"


def units_of(cells: list[str]) -> Units:
    """From a sample of a column's filled cells. Units that do not convert exactly are never guessed at."""
    if not (others := [cell for cell in cells if not is_number(cell)]):
        return Units()
    if all(map(_DEGREES.fullmatch, others)):
        return _ON_THE_GLOBE
    if (found := _UNIT.search(others[0])) and all(
        cell.endswith(found[1]) and is_number(cell.removesuffix(found[1]).strip()) for cell in cells
    ):
        return Units(found[1], {found[1]: 0})
    if len(others) == len(cells) >= _LEAST_FOR_ANY_WORD and (words := _shared_ending(cells)):
        return Units(words[0], dict.fromkeys(words, 0))
    split = [found for cell in others if (found := _ENDING.fullmatch(cell)) and is_number(found[1])]
    endings = {found[2] for found in split}
    if len(split) < 0.8 * len(others):
        return Units()
    for family in _METRIC:
        if endings <= family.keys() and len(others) == len(cells):
            name = max(sorted(endings), key=family.__getitem__)
            return Units(name, {ending: power - family[name] for ending, power in family.items()})
    # 4K and 3B are also names. With a currency or a fraction, they are amounts.
    in_money = any(not re.match(r"[-+]?[0-9]", found[1]) for found in split)
    multiples = _MULTIPLES | {"m": 6} if in_money else _MULTIPLES
    if endings <= multiples.keys() and (in_money or any(re.search("[.,]", found[1]) for found in split)):
        return Units("", multiples)
    return Units()


def _shared_ending(cells: list[str]) -> list[str]:
    """Any one word after every number, or that and its plural; or the top of a scale, as in 7/10."""
    split = [found for cell in cells if (found := _WORD.fullmatch(cell)) and is_number(found[1])]
    endings = sorted({found[2] or found[3] for found in split}, key=len, reverse=True)
    if len(split) < len(cells) or len({ending.removesuffix("s") for ending in endings}) > 1:
        return []
    is_moment = split[0][2] and (is_date(f"{cells[0]} 2000") or endings[0].lower() in ("am", "pm", "uhr"))
    return [] if is_moment else endings
