"""CSV that a spreadsheet opens with every script intact, and with no text turned into a formula."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..compute import in_parallel
from .cells import as_arrow, as_text, batches, characters, holds_any, is_numeric, joined

FORMULA_NOTE = (
    "In a CSV, text that starts with = + - or @ gets a leading apostrophe, "
    "so that a spreadsheet cannot run it as a formula. Numbers are left alone."
)

_FORMULA = r"^[\t\r\n]*[=+\-@]"
# A signed number as people write it: -1,234.5  -0,232  -1e-3  -$5  -5 €  -12%  -inf
_NUMBER = (
    r"^[+\-]\s?(?:\p{Sc}\s?)?(?:[.,]?\d(?:[.,'’\p{Zs}]?\d)*[.,]?(?:[eE][+\-]?\d+)?|(?i:inf(?:inity)?))"
    r"\p{Zs}?[%\p{Sc}]?\s*$"
)


def csv_bytes(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """The frame without its index, as UTF-8 with the mark that tells Excel so. Blanks are empty cells.

    `decimal` is for its numbers: text is written as it is.
    """
    columns = [as_arrow(column) for _, column in frame.items()]
    if not columns:
        return BOM_UTF8
    parts = [[pa.array([str(name)]) for name in frame.columns], *batches(columns)]
    return b"".join(
        [BOM_UTF8, *in_parallel(lambda part: _lines(parts[part], separator, decimal), len(parts))]
    )


def guards_anything(csv: bytes) -> bool:
    """Whether FORMULA_NOTE may apply to this file."""
    return b"'" in csv and re.search(rb"'[\t\r\n]*[=+\-@]", csv) is not None


def _lines(columns: Sequence[pa.Array], separator: str, decimal: str) -> memoryview:
    # Some locales' spreadsheets split a comma-separated file at semicolons or tabs.
    needs_quotes = '",;\t\r\n' if separator == "," else f'";\t{separator}\r\n'
    fields = []
    for column in columns:
        text = as_text(column)
        if is_numeric(column) and decimal != ".":
            text = pc.replace_substring(text, ".", decimal)
        fields.append(text if is_numeric(column) and decimal != separator else _guarded(text, needs_quotes))
    if len(fields) == 1:  # readers skip an empty line, and the row would be lost
        fields = [pc.replace_substring_regex(fields[0], "^$", '""')]
    return characters(joined(*fields[:-1], joined(fields[-1], "\r\n"), between=separator))


def _holds_only_numbers(text: pa.Array) -> bool:
    """Digits, points and leading minus signs: the commonest column, which needs no pattern matched."""
    others = bytes(characters(text)).translate(None, b"0123456789.")
    return not others or (
        len(others) == pc.starts_with(text, "-").true_count and not pc.equal(text, "-").true_count
    )


def _guarded(text: pa.Array, needs_quotes: str) -> pa.Array:
    if _holds_only_numbers(text):
        return text
    if holds_any(text, b"=+-@") and (risky := pc.match_substring_regex(text, _FORMULA)).true_count:
        numeric = pc.match_substring_regex(text.filter(risky), _NUMBER)
        if numeric.false_count:
            text = pc.if_else(pc.replace_with_mask(risky, risky, pc.invert(numeric)), joined("'", text), text)
    if holds_any(text, needs_quotes.encode()):
        quoted = joined('"', pc.replace_substring(text, '"', '""'), '"')
        text = pc.if_else(pc.match_substring_regex(text, f"[{needs_quotes}]"), quoted, text)
    return text
