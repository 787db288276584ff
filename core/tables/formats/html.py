"""The tables of a web page, or of Excel's XML of 2003. Many programs save either under the name .xls."""

from typing import Any

import lxml.html

from ..grid import Grid, Span
from ..limits import check_shape
from ..values.dates import is_date
from .containers import Container, not_a_table, parsing
from .sheets import placed_grid
from .text import to_utf8

_MOST_SPANNED = 1000


def open_file(data: bytes, encoding: str | None) -> Container:
    text, encoding = to_utf8(data, encoding)
    with parsing("a web page"):
        page = lxml.html.document_fromstring(text, lxml.html.HTMLParser(encoding="utf-8", huge_tree=True))
    for unseen in page.xpath("//table//script | //table//style"):
        unseen.drop_tree()
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    # A table that holds tables only lays the page out.
    found = page.xpath("//table[not(.//table)][.//tr or .//row]")
    tables = {f"Table {number}": table for number, table in enumerate(found, 1)}
    if not tables:
        raise not_a_table("a web page or XML")

    def grid(name: str) -> Grid:
        with parsing("a web page"):
            return _grid(tables[name], f"{name.lower()} of a web page")

    return Container(grid, tuple(tables), encoding)


def _grid(table: Any, source: str) -> Grid:
    cells: list[tuple[int, int, Any, str]] = []
    spans, covered_to, row = [], dict[int, int](), -1
    for line in table.iter("tr", "row"):
        row, column = _count(line, "ss:index", row + 2) - 1, 0
        for cell in line.iter("td", "th", "cell"):
            column = _count(cell, "ss:index", column + 1) - 1
            while covered_to.get(column, -1) >= row:
                column += 1
            down = _count(cell, "rowspan", 1) + _count(cell, "ss:mergedown", 0)
            across = min(_count(cell, "colspan", 1) + _count(cell, "ss:mergeacross", 0), _MOST_SPANNED)
            check_shape(row, column, len(cells))
            cells.append((row, column, _value(cell), "General"))
            if down > 1 or across > 1:
                spans.append(Span(row, column, row + down - 1, column + across - 1))
                covered_to |= dict.fromkeys(range(column, column + across), row + down - 1)
            column += max(across, 1)
    return placed_grid(source, cells, spans, ())


def _count(element: Any, name: str, default: int) -> int:
    stated = element.get(name, "").strip()
    return int(stated) if stated.isdecimal() else default


def _value(cell: Any) -> str | float:
    text = " ".join(cell.text_content().split())
    if cell.tag == "cell" and cell.xpath("data[@*='Number']"):
        return float(text)
    return text.removesuffix("T00:00:00.000") if cell.tag == "cell" and is_date(text) else text
