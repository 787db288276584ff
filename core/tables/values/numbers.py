"""Numbers as people write them: the one parser for tables, matrices and typed rows.

Whole columns are read at once, by Arrow.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Floats
from ..grid import Cells, Texts
from .stored import Meaning

TEXT_BLANKS = ["", "na", "n/a", "nan", "null", "#n/a", "<na>", "?", "\\n", "(blank)"]
BLANKS = [
    *TEXT_BLANKS,
    *("n.a.", "n.a", "n/d", "n.d.", "nd", "k.a.", "n.v.", "s/d", "b.d.", "н/д", "none", "nil", "missing"),
    *("unknown", "undefined", "not available", "-", "--", "---", ".", "..", "...", ":", "*", "**", "/", "??"),
    *("(x)", "[x]", "[c]", "[z]"),
    *("#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#null!", "#name?"),
    *("无", "缺失", "空", "暂无", "未知"),
]
_CURRENCY = (
    r"(?:[A-Z]{0,3}\$|[€£¥₹₩₽₺₪₫฿₴₱]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|HUF|Rs\.?|"
    r"kr\.?|zł|Kč|Ft|TL|руб\.?|美?元|円|원)"
)
_LIMIT = r"(?:[<>≤≥~≈]=?|ca\.|approx\.)"
# What statistics bureaus put after a figure: provisional, estimated, a break in the series, see the note.
# A margin of error is dropped in the same way.
_FLAG = r"(?: ?[*†‡]+| [bcdefprsu]{1,3}| ?\([a-z]\)| ?\[[a-z0-9 ]{1,7}\]| ?± ?[0-9.,]+%?)?"
# 25.- is a price with no cents. The same pattern serves Python's engine, for single cells, and Arrow's.
_WRITTEN = (
    rf"^'?(?P<lead>(?:{_LIMIT}\s*)?[-+(]?\s*(?:(?:{_CURRENCY}|%)\s*)?[-+(]?)\s*"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.??(?:[eE][-+]?[0-9]+)?|-)\s*"
    rf"(?P<unit>万亿|万|亿|[.,]--?|)\s*(?P<tail>\)?\s*(?:{_CURRENCY}|%|‰)?\s*[-+)]?){_FLAG}$"
)
_NOTE_MARK = r"([0-9]) ?[¹²³⁰⁴-⁹ᵃ-ᶻ]+[)⁾]?$"  # it would be normalised to one more digit
_DASHES, _APOSTROPHES = "[−–—‒‐]", "[’ʼ]"
_UNSEEN = "[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"  # what copying from a web page or a chat leaves
_WRAPPED = (
    r"""^(?:="([^"]*)"|'([^']*)')$"""  # how exports keep spreadsheets off a value, and how SQL quotes it
)
_UNITS = {"万": 4, "亿": 8, "万亿": 12}
EITHER_WAY = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"


def _form(decimal: str, group: str) -> str:
    grouped = (
        rf"[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+|[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    )
    return rf"^(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


_FORMS = {".": _form(".", ","), ",": _form(",", ".")}
_CELL, _CELL_DIGITS = re.compile(_WRITTEN), re.compile("|".join([*_FORMS.values(), "^-$"]))
_BLANK_SET, _FLAGGED_BLANK = frozenset(BLANKS), "^: ?[@A-Za-z]{1,4}$"


def tidy_cell(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", re.sub(_NOTE_MARK, r"\1", re.sub(_UNSEEN, "", cell)))
        cell = re.sub(_APOSTROPHES, "'", re.sub(_DASHES, "-", cell))
    cell = cell.strip()
    return re.sub(_WRAPPED, r"\1\2", cell) if cell.startswith(("=", "'")) else cell


def is_blank(tidy: str) -> bool:
    return tidy.lower() in _BLANK_SET or (tidy[0] == ":" and bool(re.match(_FLAGGED_BLANK, tidy)))


def are_blank(tidy: Texts) -> Bools:
    """Among numbers, x is a figure that was withheld."""
    return np.asarray(pc.is_in(pc.utf8_lower(tidy), pa.array([*BLANKS, "x"]))) | matches(tidy, _FLAGGED_BLANK)


def is_number(tidy: str) -> bool:
    if tidy.isascii() and tidy.removeprefix("-").replace(".", "", 1).isdigit():
        return True
    found = _CELL.match(tidy) if len(tidy) < 400 else None
    is_written = bool(found and _CELL_DIGITS.match(found["digits"]) and tidy != "-")
    return is_written or tidy.lower() in ("inf", "-inf")


def is_limit(tidy: str) -> bool:
    return tidy[:1] in "<>≤≥" or tidy.endswith("+")


def tidied(texts: Texts) -> Texts:
    """`tidy_cell` for a column."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring_regex(pc.replace_substring_regex(texts, _UNSEEN, ""), _NOTE_MARK, r"\1")
        texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), _DASHES, "-")
        texts = pc.replace_substring_regex(texts, _APOSTROPHES, "'")
    return pc.replace_substring_regex(pc.utf8_trim_whitespace(texts), _WRAPPED, r"\1\2")


def matches(texts: Texts, pattern: str) -> Bools:
    if isinstance(texts, pa.DictionaryArray):
        return matches(texts.dictionary, pattern)[texts.indices.to_numpy()]
    return np.asarray(pc.fill_null(pc.match_substring_regex(texts, pattern), False))


@dataclass(frozen=True, eq=False)
class Numbers:
    """Cells read both ways. The two readings differ only in cells such as 1,234 or 1.234."""

    by_decimal: dict[str, Floats]
    votes: dict[str, int]
    """How many spellings make sense only with that decimal mark. A stored number has no spelling."""
    unreadable: Bools | None = None
    doubtful: str | None = None
    """A cell that could be read either way."""
    in_dollars: bool = False
    in_percent: bool = False
    limit: str | None = None
    """A cell such as <0.5, which counts as its limit."""

    @cached_property
    def evidence(self) -> str | None:
        return max(self.votes, key=self.votes.__getitem__) if any(self.votes.values()) else None


def read_numbers(cells: Cells, sample: Texts | None = None) -> Numbers:
    """`sample` spares a long column an attempt that would fail."""
    if cells.stored is None:
        return _text_numbers(cells.written, cells.written[:400] if sample is None else sample)
    stored = cells.values(Meaning.NUMBER, Meaning.PERCENT)
    percents = bool(cells.storing(Meaning.PERCENT).any())
    found, unreadable = Numbers({}, {}), np.zeros(len(cells), dtype=bool)
    values = dict.fromkeys(_FORMS, stored)
    if len(others := np.flatnonzero(np.isnan(stored))):
        texts = cells.take(others).texts
        found = _text_numbers(texts, texts[:400])
        unreadable[others] = False if found.unreadable is None else found.unreadable
        if not np.isnan(found.by_decimal["."]).all():
            values = {mark: stored.copy() for mark in _FORMS}
            for mark, column in values.items():
                column[others] = found.by_decimal[mark]
    # A stored number that has its spelling too shows the file's decimal mark.
    spelled = matches(cells.written[:400], r"^-?[0-9]*\.[0-9]+$") & ~np.isnan(stored[:400])
    votes = found.votes | {".": found.votes.get(".", 0) + int(spelled.sum())}
    return replace(
        found, by_decimal=values, votes=votes, unreadable=unreadable, in_percent=percents or found.in_percent
    )


def _text_numbers(texts: Texts, sample: Texts) -> Numbers:
    if (plain := _plain_numbers(texts, sample)) is not None:
        return plain
    # Each spelling is parsed once, however often it occurs.
    encoded = pc.dictionary_encode(texts.combine_chunks().fill_null(""))
    found, places = _written_numbers(encoded.dictionary), encoded.indices.to_numpy()
    assert found.unreadable is not None
    values = {mark: column[places] for mark, column in found.by_decimal.items()}
    return replace(found, by_decimal=values, unreadable=found.unreadable[places])


def _plain_numbers(texts: Texts, sample: Texts) -> Numbers | None:
    """The quick way, for a column written as programs write it."""
    spellings = [cell for cell in set(sample.to_pylist()) if cell is not None]
    blanks = [cell for cell in spellings if is_blank(cell)]
    try:
        for part in (sample, texts):  # a failing cast is slow, so the sample goes first
            known = pc.if_else(pc.is_in(part, pa.array(blanks, pa.string())), None, part) if blanks else part
            values = pc.cast(known, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    same = {".": values, ",": values}
    if points := sum("." in cell and not re.match(EITHER_WAY, cell) for cell in {*spellings} - {*blanks}):
        return Numbers(same, {".": points})
    if not (dotted := np.asarray(pc.fill_null(pc.match_substring(known, "."), False))).any():
        return Numbers(same, {})
    either = matches(known, EITHER_WAY)
    if points := int((dotted & ~either).sum()):
        return Numbers(same, {".": points})
    grouped = np.where(either, np.round(values * 1000), values)
    return Numbers({".": values, ",": grouped}, {}, doubtful=texts[int(either.argmax())].as_py())


def _written_numbers(cells: Texts) -> Numbers:
    tidy = tidied(cells)
    parts = pc.extract_regex(tidy, _WRITTEN)
    lead, digits, unit, tail = (
        pc.fill_null(pc.struct_field(parts, name), "") for name in ("lead", "digits", "unit", "tail")
    )
    lead, tail = pc.dictionary_encode(lead), pc.dictionary_encode(tail)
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
    blank = are_blank(tidy)
    votes = {mark: int((valid[mark] & ~valid[other]).sum()) for mark, other in (".,", ",.")}
    either = np.flatnonzero(valid["."] & valid[","] & (readings["."] != readings[","]))
    limits = np.flatnonzero((matches(lead, "^[<>≤≥]") | matches(tail, r"\+")) & ~np.isnan(by_decimal["."]))
    return Numbers(
        by_decimal,
        votes,
        np.isnan(by_decimal["."]) & ~blank,
        tidy[int(either[0])].as_py() if len(either) else None,
        bool(matches(lead, r"^[^R]*[$£¥₹]").any()),
        bool((matches(lead, "%") | matches(tail, "%")).any()),
        tidy[int(limits[0])].as_py() if len(limits) else None,
    )


def _read_digits(digits: Texts, valid: Bools, decimal: str) -> Floats:
    values = np.full(len(valid), np.nan)
    chosen = digits.filter(pa.array(valid))
    for mark in {",", ".", "'", " "} - {decimal}:
        chosen = pc.replace_substring(chosen, mark, "")
    values[valid] = np.asarray(pc.cast(pc.replace_substring(chosen, decimal, "."), pa.float64()))
    return values


def format_like(cell: str, decimal: str) -> str | None:
    """The spreadsheet format that shows a number as this one is written. None if only text can."""
    if not (found := _CELL.match(cell)) or is_limit(cell):
        return None
    lead, digits = found["lead"], found["digits"]
    if digits == "-":
        return '0;-0;"-"'
    if not re.match(_FORMS[decimal], digits):
        decimal = "." if decimal == "," else ","
    whole, _, fraction = digits.partition(decimal)
    if found["unit"] or "e" in digits.lower() or len(whole + fraction) > 15:
        code = "0.00" if "%" in cell else "General"
    else:
        code = ("0" if whole.isdigit() or not whole else "#,##0") + f".{'0' * len(fraction)}".rstrip(".")
    around = lead, cell[found.end("unit" if found["unit"] else "digits") : found.end("tail")]
    before, after = (re.sub(r"[-+()]", "", part) for part in around)
    code = _literal(before.lstrip()) + code + _literal(after + cell[found.end("tail") :])
    return f"{code};\\({code}\\)" if "(" in lead else code


def _literal(text: str) -> str:
    return "%".join(f'"{part}"' if part else "" for part in text.split("%"))
