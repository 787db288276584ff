"""Numbers as people write them. Whole columns are read at once, by Arrow."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Floats

Texts = Any  # an Arrow array of strings

TEXT_BLANKS = ["", "na", "n/a", "nan", "null", "#n/a", "<na>", "?", "\\n", "(blank)"]
BLANKS = [
    *TEXT_BLANKS,
    *(
        "n.a.",
        "n.a",
        "n/d",
        "n.d.",
        "nd",
        "k.a.",
        "none",
        "nil",
        "missing",
        "unknown",
        "undefined",
        "not available",
    ),
    *(
        "-",
        "--",
        "---",
        ".",
        "..",
        "...",
        ":",
        "*",
        "/",
        "??",
        "#na",
        "#div/0!",
        "#value!",
        "#ref!",
        "#num!",
        "#null!",
    ),
    *("#name?", "无", "缺失", "空", "暂无", "未知"),
]
_CURRENCY = r"(?:[A-Z]{0,3}\$|[€£¥₹₩₽₺₪₫฿]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|CAD|AUD|Rs\.?|kr\.?|zł|Kč|美?元)"
# The same pattern serves Python's engine, for single cells, and Arrow's.
_WRITTEN = (
    rf"^'?(?P<lead>[-+(]?\s*(?:{_CURRENCY}\s*)?[-+(]?)\s*"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?|-)\s*"
    rf"(?P<unit>万亿|万|亿|)\s*(?P<tail>\)?\s*(?:{_CURRENCY}|%|‰)?\s*[-)]?)(?:\*+| [bdep]{{1,2}})?$"
)
_DASHES, _APOSTROPHES = "[−–—‒‐]", "[’ʼ]"
_UNITS = {"万": 4, "亿": 8, "万亿": 12}
_EITHER_WAY = r"^[1-9][0-9]{0,2}[.,][0-9]{3}$"


def _form(decimal: str, group: str) -> str:
    grouped = (
        rf"[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+|[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    )
    return rf"^(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


_FORMS = {".": _form(".", ","), ",": _form(",", ".")}
_CELL, _CELL_DIGITS = re.compile(_WRITTEN), re.compile("|".join([*_FORMS.values(), "^-$"]))
_BLANK_SET = frozenset(BLANKS)


def tidy_cell(cell: str) -> str:
    return (
        cell.strip()
        if cell.isascii()
        else re.sub(_APOSTROPHES, "'", re.sub(_DASHES, "-", unicodedata.normalize("NFKC", cell))).strip()
    )


def is_blank(tidy: str) -> bool:
    return tidy.lower() in _BLANK_SET


def is_number(tidy: str) -> bool:
    if tidy.isascii() and tidy.replace(".", "", 1).isdigit():
        return True
    found = _CELL.match(tidy) if len(tidy) < 400 else None
    return bool(found and _CELL_DIGITS.match(found["digits"]) and tidy != "-") or tidy.lower() in (
        "inf",
        "-inf",
    )


def tidied(texts: Texts) -> Texts:
    """`tidy_cell` for a column."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), _DASHES, "-")
        texts = pc.replace_substring_regex(texts, _APOSTROPHES, "'")
    return pc.utf8_trim_whitespace(texts)


def matches(texts: Texts, pattern: str) -> Bools:
    return np.asarray(pc.fill_null(pc.match_substring_regex(texts, pattern), False))


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column read both ways. The two readings differ only in cells such as 1,234 or 1.234."""

    by_decimal: dict[str, Floats]
    evidence: str | None
    """The decimal mark that its other cells show."""
    unreadable: Bools | None = None
    doubtful: str | None = None
    """A cell that could be read either way."""
    in_dollars: bool = False


def read_numbers(texts: Texts, sample: Texts) -> Numbers:
    if (plain := _plain_numbers(texts, sample)) is not None:
        return plain
    # Each spelling is parsed once, however often it occurs.
    encoded = pc.dictionary_encode(texts.combine_chunks())
    found, places = _written_numbers(encoded.dictionary), encoded.indices.to_numpy()
    assert found.unreadable is not None
    values = {mark: column[places] for mark, column in found.by_decimal.items()}
    return Numbers(values, found.evidence, found.unreadable[places], found.doubtful, found.in_dollars)


def _plain_numbers(texts: Texts, sample: Texts) -> Numbers | None:
    """The quick way, for a column written as programs write it."""
    spellings = pc.unique(sample).to_pylist()
    blanks = [cell for cell in spellings if is_blank(cell.strip()) and cell == cell.strip()]
    dotted = [cell for cell in spellings if "." in cell and cell not in blanks]
    if dotted and all(re.match(_EITHER_WAY, cell.strip(" +-")) for cell in dotted):
        return None
    try:
        for part in (sample, texts):  # a failing cast is slow, so the sample goes first
            known = pc.if_else(pc.is_in(part, pa.array(blanks, pa.string())), None, part) if blanks else part
            values = pc.cast(known, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if not dotted and (np.modf(values)[0] > 0).any():
        return None
    return Numbers({".": values, ",": values}, "." if dotted else None)


def _written_numbers(cells: Texts) -> Numbers:
    tidy = tidied(cells)
    parts = pc.extract_regex(tidy, _WRITTEN)
    lead, digits, unit, tail = (
        pc.fill_null(pc.struct_field(parts, name), "") for name in ("lead", "digits", "unit", "tail")
    )
    valid = {mark: matches(digits, form) for mark, form in _FORMS.items()}
    readings = {mark: _read_digits(digits, valid[mark], mark) for mark in _FORMS}
    bracketed = matches(lead, r"\(") & matches(tail, r"\)")
    factor = np.where(bracketed | matches(lead, "-") | matches(tail, "-"), -1.0, 1.0)
    factor[(matches(lead, r"\(") | matches(tail, r"\)")) & ~bracketed] = np.nan
    for word, power in _UNITS.items():
        factor[np.asarray(pc.equal(unit, word))] *= 10.0**power
    money = matches(lead, _CURRENCY) | matches(tail, _CURRENCY)
    # A lone dash is a blank, except in accounts, where it is zero.
    accounts = money.any() or bracketed.any() or matches(cells, r"^ +- {2,}$").any()
    zero = matches(digits, "^-$") & ~matches(tidy, "^-{2,}$") & accounts
    infinite = matches(tidy, r"(?i)^[-+]?(inf|infinity|∞)$")
    by_decimal = {}
    for mark, other in (".,", ",."):  # a cell that makes sense only one way is read that way
        with np.errstate(over="ignore"):
            values = np.where(valid[mark], readings[mark], readings[other]) * factor
        values[zero], values[infinite] = 0.0, np.where(matches(tidy, "^-")[infinite], -np.inf, np.inf)
        by_decimal[mark] = values
    blank = np.asarray(pc.is_in(pc.utf8_lower(tidy), pa.array(BLANKS))) | matches(tidy, "^: [a-z]+$")
    votes = {mark: int((valid[mark] & ~valid[other]).sum()) for mark, other in (".,", ",.")}
    either = np.flatnonzero(valid["."] & valid[","] & (readings["."] != readings[","]))
    return Numbers(
        by_decimal,
        max(votes, key=votes.__getitem__) if any(votes.values()) else None,
        np.isnan(by_decimal["."]) & ~blank,
        tidy[int(either[0])].as_py() if len(either) else None,
        bool(matches(lead, r"^[^R]*[$£¥₹]").any()),
    )


def _read_digits(digits: Texts, valid: Bools, decimal: str) -> Floats:
    values = np.full(len(valid), np.nan)
    chosen = digits.filter(pa.array(valid))
    for mark in {",", ".", "'", " "} - {decimal}:
        chosen = pc.replace_substring(chosen, mark, "")
    values[valid] = np.asarray(pc.cast(pc.replace_substring(chosen, decimal, "."), pa.float64()))
    return values
