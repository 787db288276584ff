"""The bulk of a large CSV as programs write it, with its plain decimals converted in the pass that cuts them.

Holding every number as text first takes twice as long. Anything out of the ordinary ends the attempt.
"""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Floats, Ints
from ...compute import compiled, in_parallel
from ..grid import Cells
from ..values.numbers import matches

PLAIN = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$"
_BLOCK = 1 << 20
_MOST_DIGITS = 15  # the digits and the power of ten are then exact, and their quotient rounds rightly
_POWERS = 10.0 ** np.arange(_MOST_DIGITS + 1)
_LINE_END, _RETURN, _QUOTE, _MINUS, _POINT, _ZERO, _N, _A = b'\n\r"-.0NA'


def plain_columns(
    text: bytes, stretch: range, separator: str, numeric: list[bool], above: list[Cells], below: list[Cells]
) -> list[Cells] | None:
    """`stretch` is whole lines. `above` and `below` are the cells of the lines before it and after it."""
    letters = np.frombuffer(text, np.uint8)
    cuts = sorted({text.index(b"\n", start - 1) + 1 for start in stretch[::_BLOCK]} | {stretch.stop})
    blocks = [letters[start:stop] for start, stop in pairwise(cuts)]
    counts = in_parallel(lambda task: np.count_nonzero(blocks[task] == _LINE_END), len(blocks))
    firsts = len(above[0]) + np.cumsum([0, *counts])
    # Where each column goes: a line of `values`, or counting down from -1, a column of words.
    targets = np.where(numeric, np.cumsum(numeric) - 1, -np.cumsum(np.logical_not(numeric)))
    # Where the first lines had only whole numbers, a later 1.250 may be one too.
    pointed = np.array([matches(column.written, r"^-?[0-9]*\.[0-9]+$").any() for column in above])
    values, given_up = np.empty((sum(numeric), firsts[-1] + len(below[0]))), list[int]()
    for target, head, tail in zip(targets.tolist(), above, below, strict=True):
        if target >= 0:
            values[target, : firsts[0]], values[target, firsts[-1] :] = (
                _plain_values(head),
                _plain_values(tail),
            )

    def cut(task: int) -> list[pa.Array]:
        spans = np.empty((numeric.count(False), counts[task], 2), dtype=np.int64)
        if given_up or not _cut(blocks[task], ord(separator), targets, pointed, values, firsts[task], spans):
            given_up.append(task)
            return []
        words = (pa.py_buffer(part) for own in spans for part in _gather(blocks[task], own))
        return [pa.StringArray.from_buffers(counts[task], offsets, next(words)) for offsets in words]

    chunks = in_parallel(cut, len(blocks))
    if given_up:
        return None
    columns, nulls = [], [pa.nulls(sum(counts), pa.string())]
    for target, head, tail in zip(targets.tolist(), above, below, strict=True):
        middle = nulls if target >= 0 else [block[-1 - target] for block in chunks]
        written = pa.chunked_array([*head.written.chunks, *middle, *tail.written.chunks], pa.string())
        if target < 0:
            written.validate(full=True)  # that it is UTF-8
        columns.append(Cells(written, values[target] if target >= 0 else None))
    return columns


def _plain_values(cells: Cells) -> Floats:
    return pc.if_else(matches(cells.written, PLAIN), cells.written, None).cast(pa.float64()).to_numpy()


@compiled
def _cut(
    letters: np.ndarray,
    separator: int,
    targets: Ints,
    pointed: Bools,
    values: Floats,
    first: int,
    spans: Ints,
) -> bool:
    """Every line ends in a line feed, which stops each scan before the end of `letters`."""
    at, one, last = np.uint64(0), np.uint64(1), len(targets) - 1
    for row in range(spans.shape[1]):
        for column in range(last + 1):
            target, start = targets[column], at
            if target >= 0:
                negative = letters[at] == _MINUS
                at += np.uint64(negative)
                digits, begin, decimals = 0, at, 0
                while _ZERO <= letters[at] <= _ZERO + 9:
                    digits, at = digits * 10 + letters[at] - _ZERO, at + one
                whole = np.int64(at - begin)
                if letters[at] == _POINT and pointed[column]:
                    at += one
                    while _ZERO <= letters[at] <= _ZERO + 9:
                        digits, at, decimals = digits * 10 + letters[at] - _ZERO, at + one, decimals + 1
                if 0 < whole + decimals <= _MOST_DIGITS and (whole < 2 or letters[begin] != _ZERO):
                    values[target, first + row] = (-digits if negative else digits) / _POWERS[decimals]
                elif at == start:
                    values[target, first + row] = np.nan
                    if letters[at] == _N and letters[at + one] == _A:
                        at += np.uint64(2)
                else:
                    return False
            elif letters[at] == _QUOTE:
                at += one
                while letters[at] != _QUOTE:
                    if letters[at] in (_LINE_END, _RETURN):
                        return False
                    at += one
                spans[-1 - target, row, 0], spans[-1 - target, row, 1] = start + one, at
                at += one
            else:
                while letters[at] != separator and letters[at] != _LINE_END and letters[at] != _RETURN:
                    at += one
                spans[-1 - target, row, 0], spans[-1 - target, row, 1] = start, at
            at += np.uint64(column == last and letters[at] == _RETURN)
            if letters[at] != (_LINE_END if column == last else separator):
                return False
            at += one
    return True


@compiled
def _gather(letters: np.ndarray, spans: Ints) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and the bytes of an Arrow array of these stretches."""
    offsets = np.zeros(len(spans) + 1, dtype=np.int32)
    for row in range(len(spans)):
        offsets[row + 1] = offsets[row] + spans[row, 1] - spans[row, 0]
    data = np.empty(offsets[-1], dtype=np.uint8)
    for row in range(len(spans)):
        for step in range(spans[row, 1] - spans[row, 0]):
            data[offsets[row] + step] = letters[spans[row, 0] + step]
    return offsets, data
