"""Text into a grid of cells: the separator, and the parse."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, zip_longest

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import InputError
from ..grid import Cells, Grid, Texts
from ..limits import MOST_CELLS, MOST_ROWS, check_shape
from ..values.numbers import EITHER_WAY, is_number, matches, tidy_cell
from .plain_rows import PLAIN, plain_columns

SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    "，": "Chinese commas",
    "~": "tildes",
    "^": "carets",
    " ": "spaces",
    "  ": "wide gaps",
    "\x1f": "nothing (one column)",
}
_ONE_COLUMN, _WIDE_GAPS = "\x1f", "  "
_RARE = "，~^"  # more often inside a cell than between two
_FOR_ARROW = "\t;|,~^\x1f"
_HEAD_CHARACTERS, _HEAD_ROWS, _HEAD_COLUMNS, _HEAD_CELLS = 400_000, 100, 300, 6_000
_EDGE_LINES, _EDGE_BYTES, _LARGE = 30, 1 << 16, 1 << 23
_BATCH_CELLS = 200_000


def _head(text: bytes) -> bytes:
    """The start of the text, with several lines however wide they are."""
    size = _HEAD_CHARACTERS
    while size < min(len(text), 20 * _HEAD_CHARACTERS) and _count_lines(text[:size]) < 6:
        size *= 2
    return text[:size]


def find_separator(text: bytes) -> str:
    """The one that cuts the most whole numbers out of rows of even length."""
    head = _head(text).decode(errors="ignore")
    rows = {separator: _head_rows(head, separator) for separator in SEPARATORS if separator in head}
    scores = {mark: _score(found) for mark, found in rows.items() if mark not in _RARE or _has_header(found)}
    usual = {mark: score for mark, score in scores.items() if mark.strip(" ") and score}
    headed = [mark for mark in usual if usual[mark] >= 1 and _opens_with_words(rows[mark])]
    best = max(headed or usual, key=usual.__getitem__, default=None)
    if best == "\t" and _has_doubled_tabs(rows[best]):
        return _WIDE_GAPS
    if best and scores[best] >= 1 and _has_header(rows[best]):
        return best
    # Spaces, or no separator at all, would also "fit" names with blanks in them and decimal commas.
    lines = _head_rows(head, _ONE_COLUMN)
    if best in (None, ",") and lines and not re.search("[,0-9]", lines[0][0]):
        scores[_ONE_COLUMN] = (
            _score(lines, least_width=1) if best is None or _usual_width(rows[best]) == 2 else 0
        )
    for mark in (" ", _WIDE_GAPS):
        if scores.get(mark) and _has_header(rows[mark]):
            scores[mark] *= 1.01
        if best and rows.get(mark):
            only_words = scores[best] < 1 and scores[mark] < 3 * len(rows[best])  # with a digit or two
            starts_with_numbers = 2 * sum(map(is_number, rows[mark][0])) >= len(rows[mark][0])
            has_the_header = _has_header(rows[best]) and not (_has_header(rows[mark]) or starts_with_numbers)
            if only_words or has_the_header or _is_padding(rows[mark], best):
                scores[mark] = 0
    found = max(scores, key=scores.__getitem__, default=_ONE_COLUMN)
    return found if scores.get(found) else _ONE_COLUMN


def header_separator(text: bytes) -> str | None:
    """The separator, only if it plainly gives a header with numbers under it."""
    rows = _head_rows(_head(text).decode(errors="ignore"), separator := find_separator(text))
    return separator if separator.strip(" \x1f") and _has_header(rows) and _score(rows) >= 1 else None


def delimited_grid(text: bytes, separator: str, decimal: str | None, encoding: str) -> Grid:
    source = f"{encoding} text separated by {SEPARATORS[separator]}"

    def as_typed() -> list[Cells]:
        return [Cells(column) for column in split_text(text, separator)]

    if (
        len(text) > _LARGE
        and separator in _FOR_ARROW
        and decimal != ","
        and (columns := _large_and_plain(text, separator))
    ):
        return Grid(columns, source, as_typed=cache(as_typed), separator=separator)
    columns = as_typed()
    only_separators = rb'[\r\n](?:(?:"")?%b)+(?:"")?[\r\n]' % re.escape(separator.encode())
    has_empty_rows = bool(columns and pc.any(pc.equal(columns[0].written, "")).as_py())
    has_empty_rows = has_empty_rows and bool(re.search(only_separators, text[: 50 * _HEAD_CHARACTERS]))
    return Grid(columns, source, has_empty_rows=has_empty_rows, separator=separator)


def _large_and_plain(text: bytes, separator: str) -> list[Cells] | None:
    """The first and last lines stay text: they hold the titles and totals, and show how numbers are
    spelled."""
    start, stop = text.find(b"\n", _EDGE_BYTES) + 1, text.rfind(b"\n", 0, -_EDGE_BYTES // 8) + 1
    head, tail = text[:start], text[stop:]
    if not 0 < start < stop or head.count(b'"') % 2 or b"\r\r" in head or f'{separator} "'.encode() in head:
        return None
    try:
        above, below = ([Cells(column) for column in split_text(part, separator)] for part in (head, tail))
        if len(above) != len(below) or len(above[0]) < 2 * _EDGE_LINES:
            return None
        commas = separator == ";" or any(matches(column.written, "[0-9],[0-9]").any() for column in above)
        numeric = [_is_plain(column.written[_EDGE_LINES:], commas) for column in above]
        check_shape(len(above[0]) * len(text) // len(head) // 2, len(above))
        columns = (
            plain_columns(text, range(start, stop), separator, numeric, above, below)
            if any(numeric)
            else None
        )
    except (InputError, pa.ArrowInvalid):  # reading it the usual way names the fault
        return None
    if columns:
        check_shape(len(columns[0]), len(columns))
    return columns


def _is_plain(cells: Texts, beside_commas: bool) -> bool:
    """Short decimals with no leading zero, whose points cannot mark thousands."""
    pointed, filled = matches(cells, r"\."), matches(cells, "[0-9]")
    if (
        pointed.any()
        and matches(cells, EITHER_WAY)[pointed].all()
        and (beside_commas or (pointed != filled).any())
    ):
        return False
    plain = matches(cells, f"{PLAIN}|^(NA)?$") & ~matches(cells, "^.{16}")
    return bool(filled.any() and plain.all())


def split_text(text: bytes, separator: str) -> list[Texts]:
    """Every line's cells as they were typed, by column. A line that ends early is padded with nulls."""
    head = _head(text).decode(errors="ignore")
    rows = _head_rows(head, separator)
    width, widest = _usual_width(rows), max(map(len, rows), default=1)
    likely_lines = _count_lines(head.encode()) * len(text) / len(head or " ")
    near_a_limit = likely_lines > min(MOST_ROWS, MOST_CELLS / widest) / 2
    check_shape(_count_lines(text) if near_a_limit else 0, widest)
    padded_quotes, grid = f'{separator} "' in head, None
    may_span_lines = _quotes_may_span_lines(text, separator)

    def split_slowly(part: bytes) -> list[Texts]:
        lines = io.TextIOWrapper(io.BytesIO(part), "utf-8", newline="")
        return columns_of(_rows(lines, separator, padded_quotes), widest)

    if separator in _FOR_ARROW and not padded_quotes:
        start, stop = _even_stretch(text, separator, width)
        with suppress(pa.ArrowInvalid):  # there are uneven lines further in
            body = _split_even_lines(memoryview(text)[start:stop], separator, width, may_span_lines)
            grid = _stacked([split_slowly(text[:start]), body, split_slowly(text[stop:])])
    grid = grid or split_slowly(text)
    check_shape(len(grid[0]) if grid else 0, len(grid))
    if grid and may_span_lines and len(grid[0]) < _count_lines(text):
        _refuse_runaway_quotes(grid, separator, width)
    return grid


def has_more_lines(text: bytes, most: int) -> bool:
    return _count_lines(text[: _HEAD_CHARACTERS * 5]) > most or _count_lines(text) > most


def _quotes_may_span_lines(text: bytes, separator: str) -> bool:
    """Many programs quote only the header, and Arrow is much slower if it must allow for more."""
    gap = re.escape(separator[0].encode())
    cell = rb'(?:"[^"\r\n]*+"|[^"\r\n%b]*+)' % gap
    header = re.match(rb"%b(?:%b%b)*+[\r\n]" % (cell, gap, cell), _head(text))
    return text.find(b'"', header.end() if header else 0) >= 0


def _count_lines(text: bytes) -> int:
    return max(text.count(b"\n"), text.count(b"\r") if b"\r" in text else 0)


def _even_stretch(text: bytes, separator: str, width: int) -> tuple[int, int]:
    """The bytes between any titles and any footnotes. Arrow is quick, but takes only lines of one width."""

    def reach(lines: list[bytes]) -> int:
        widths = (len(next(_rows(iter([line.decode(errors="ignore")]), separator))) for line in lines)
        count = max((place + 1 for place, found in enumerate(widths) if found not in (0, width)), default=0)
        uneven = b"".join(lines[:count])
        return len(uneven) if uneven.count(b'"') % 2 == 0 else 0  # never cut inside a quoted cell

    head = _head(text)
    start = reach(head.splitlines(keepends=True)[:-1][:_EDGE_LINES])
    tail = text[max(start, len(text) - len(head)) :].splitlines(keepends=True)
    return start, len(text) - reach(tail[:0:-1][:_EDGE_LINES])


def _split_even_lines(text: memoryview, separator: str, width: int, may_span_lines: bool) -> list[Texts]:
    names = [str(place) for place in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 20, width << 12)),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=may_span_lines, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    ).columns


def columns_of(rows: Iterator[list[str]], likely_width: int) -> list[Texts]:
    parts, count, width = [], 0, 1
    while batch := list(islice(rows, _BATCH_CELLS // likely_width + 1)):
        count, width = count + len(batch), max(width, *map(len, batch))
        check_shape(count, width)
        columns = list(zip_longest(*batch)) or [(None,) * len(batch)]
        parts.append([pa.chunked_array([cells], pa.string()) for cells in columns])
    return _stacked(parts)


def _stacked(grids: list[list[Texts]]) -> list[Texts]:
    """One under another, the narrower ones padded with nulls."""
    grids = list(filter(None, grids))
    if len(grids) < 2:
        return grids[0] if grids else []
    width = max(map(len, grids))
    check_shape(sum(len(grid[0]) for grid in grids), width)
    padded = (
        grid + [pa.chunked_array([pa.nulls(len(grid[0]), pa.string())])] * (width - len(grid))
        for grid in grids
    )
    return [
        pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
        for parts in zip(*padded, strict=True)
    ]


def _rows(lines: Iterator[str], separator: str, padded_quotes: bool = True) -> Iterator[list[str]]:
    if separator == " ":
        lines, padded_quotes = (line.replace("\t", " ").strip() for line in lines), True
    elif separator == _WIDE_GAPS:
        lines, separator = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded_quotes)
    try:
        yield from reader
    except UnicodeError:
        raise InputError("The file is not valid UTF-8 text; it may be cut short. Save it again.") from None
    except csv.Error:
        raise InputError(
            f"A cell that ends near line {reader.line_num:,} is far too long. "
            'A quotation mark (") above it may never be closed.'
        ) from None


def _head_rows(head: str, separator: str) -> list[list[str]]:
    found: list[list[str]] = []
    cells = 0
    with suppress(InputError):  # a wrong separator can make nonsense of quotes
        for row in filter(None, _rows(io.StringIO(head, newline=""), separator)):
            found.append(row)
            cells += len(row)
            if len(found) >= _HEAD_ROWS or (cells > _HEAD_CELLS and len(found) > 10):
                return found
    may_be_cut_short = len(head) > 0.3 * _HEAD_CHARACTERS and len(found) > 1
    return found[:-1] if may_be_cut_short else found


def _usual_width(rows: list[list[str]], least: int = 2) -> int:
    counts = Counter(len(row) for row in rows if len(row) >= least)
    return max(counts, key=lambda width: counts[width] * width, default=1)


def _score(rows: list[list[str]], least_width: int = 2) -> float:
    width = _usual_width(rows, least_width)
    even, split = sum(len(row) == width for row in rows), sum(len(row) > 1 for row in rows)
    if width < least_width or not rows:
        return 0
    digits = sum(
        len(cell)
        for row in rows
        if len(row) >= least_width
        for cell in map(tidy_cell, row[:_HEAD_COLUMNS])
        if is_number(cell)
    )
    # Text alone counts for a little, but only where nearly every line is cut alike.
    return (digits + 0.5 * (even > 0.8 * len(rows))) * (even / max(split, even)) ** 0.5


def _is_padding(rows: list[list[str]], separator: str) -> bool:
    """Whether the spaces that cut these rows only stand beside another separator, as in "21 b,35 ,40"."""
    cells = [cell for row in rows for cell in row[:_HEAD_COLUMNS]]
    return sum(separator in (cell[:1], cell[-1:]) for cell in cells) > len(cells) / 4


def _has_header(rows: list[list[str]]) -> bool:
    """Whether a line of words stands above the numbers, with as many cells as they have (or one fewer)."""
    width = _usual_width(rows)
    for row in rows[:30]:
        numbers = sum(is_number(tidy_cell(cell)) for cell in row[:_HEAD_COLUMNS])
        if len(row) >= max(2, width - 1):
            if not numbers:
                return True
            if len(row) == width:
                return False
    return False


def _opens_with_words(rows: list[list[str]]) -> bool:
    return len(rows[0]) == _usual_width(rows) and not re.search("[0-9]", "".join(rows[0]))


def _has_doubled_tabs(rows: list[list[str]]) -> bool:
    """Extra tabs that only line columns up, as opposed to blank cells."""
    body = [row for row in rows if sum(map(bool, row)) > 1]
    filled = {sum(map(bool, row)) for row in body}
    return (
        len(filled) == 1
        and len(set(map(len, body))) > 1
        and any("" in row[: max(filled)] for row in body[1:])
    )


def _refuse_runaway_quotes(grid: list[Texts], separator: str, width: int) -> None:
    """A quotation mark left open swallows the lines below it into one cell."""
    mark = "\\x{%x}" % ord(separator[0])  # noqa: UP031
    swallowed = rf"[\r\n](?:[^\r\n{mark}]*{mark}){{{min(max(width - 1, 1), 100)}}}[^\r\n]*(?:[\r\n]|[0-9]$)"
    for column in grid:
        if len(found := matches(column, swallowed).nonzero()[0]):
            raise InputError(
                f'A quotation mark (") on line {found[0] + 1:,} is not closed. Remove or close it.'
            )
