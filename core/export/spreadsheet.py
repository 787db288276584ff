"""CSV that a spreadsheet opens with every script intact, and with no text turned into a formula."""

from codecs import BOM_UTF8
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..compute import in_parallel

FORMULA_NOTE = (
    "In a CSV, text that starts with = + - or @ gets a leading apostrophe, "
    "so that a spreadsheet cannot run it as a formula. Numbers are left alone."
)

_CELLS_AT_A_TIME = 500_000
_FORMULA = r"^[\t\r\n]*[=+\-@]"
# A signed number as people write it: -1,234.5  -0,232  -1e-3  -$5  -5 €  -12%  -inf
_NUMBER = (
    r"^[+\-]\s?(?:\p{Sc}\s?)?(?:[.,]?\d(?:[.,'’\p{Zs}]?\d)*[.,]?(?:[eE][+\-]?\d+)?|(?i:inf(?:inity)?))"
    r"\p{Zs}?[%\p{Sc}]?\s*$"
)
_NEEDS_QUOTES = '",;\t\r\n'  # some locales' spreadsheets split at semicolons or tabs


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """The frame without its index, as UTF-8 with the mark that tells Excel so. Blanks are empty cells."""
    columns = [_as_arrow(frame.iloc[:, place]) for place in range(frame.shape[1])]
    if not columns:
        return BOM_UTF8
    header = _lines([pa.array([str(name)], pa.large_string()) for name in frame.columns])
    step = max(_CELLS_AT_A_TIME // len(columns), 5_000)
    body = in_parallel(
        lambda part: _lines([column.slice(part * step, step) for column in columns]), -(-len(frame) // step)
    )
    return b"".join([BOM_UTF8, header, *body])


def _as_arrow(column: pd.Series) -> pa.Array:
    if column.dtype.kind not in "iuf" and not isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype("str")
    values = pa.array(column, from_pandas=True)
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def _lines(columns: Sequence[pa.Array]) -> memoryview:
    fields = [_fields(column) for column in columns]
    if len(fields) == 1:  # readers skip an empty line, and the row would be lost
        fields = [pc.if_else(pc.equal(fields[0], ""), _text('""'), fields[0])]
    fields[-1] = _joined(fields[-1], _text("\r\n"))
    return _characters(pc.binary_join_element_wise(*fields, _text(",")))


def _fields(column: pa.Array) -> pa.Array:
    text = pc.fill_null(column.cast(pa.large_string()), "")
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return text
    characters = bytes(_characters(text))  # one look at the whole column spares most of them any pattern
    if any(mark in characters for mark in b"=+-@"):
        risky = pc.match_substring_regex(text, _FORMULA)
        if risky.true_count:
            numeric = pc.match_substring_regex(text.filter(risky), _NUMBER)
            if numeric.false_count:
                risky = pc.replace_with_mask(risky, risky, pc.invert(numeric))
                text = pc.if_else(risky, _joined(_text("'"), text), text)
    if any(mark in characters for mark in _NEEDS_QUOTES.encode()):
        quoted = _joined(_text('"'), pc.replace_substring(text, '"', '""'), _text('"'))
        text = pc.if_else(pc.match_substring_regex(text, f"[{_NEEDS_QUOTES}]"), quoted, text)
    return text


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _joined(*parts: pa.Array | pa.Scalar) -> pa.Array:
    return pc.binary_join_element_wise(*parts, _text(""))


def _characters(text: pa.Array) -> memoryview:
    """The bytes of all the strings, end to end, without a copy."""
    _, offsets, data = text.buffers()
    edges = memoryview(offsets).cast("q")
    return memoryview(data or b"")[edges[text.offset] : edges[text.offset + len(text)]]
