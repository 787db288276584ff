"""Bytes into text."""

import codecs
import re

import chardet

from ...errors import InputError

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1254": "Turkish (Windows-1254)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (CP949)",
}
_CANDIDATES = [*ENCODINGS, "utf-8-sig", "utf-16-le", "utf-16-be"]
_HIGH, _NO_SIGN = rb"[\x80-\xff]", rb"[^\0-\x7f\xa3\xb0\xb2\xb3\xb5]"  # the signs of £5, °C, m², m³ and µg
_TELLING = re.compile(
    rb"%b{2}|[A-Za-z]%b[A-Za-z]|%b[A-Za-z]|[A-Za-z]%b" % (_HIGH, _HIGH, _NO_SIGN, _NO_SIGN)
    + rb"|\0[^\0]\0"  # UTF-16
)
_BLOCK, _SAMPLE = 1 << 16, 1 << 15


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it was in."""
    encoding = (
        encoding
        or chardet.detect(_telling_lines(data), include_encodings=_CANDIDATES, empty_input_encoding="cp1252")[
            "encoding"
        ]
    )
    if encoding is None:
        raise InputError("This file is not text or a spreadsheet. Save the table as CSV or xlsx.")
    try:
        encoding = codecs.lookup(encoding).name
        if encoding == "utf-8" and not data.startswith(codecs.BOM_UTF8):  # needs no copy; the parse checks it
            return data, encoding
        if encoding == "cp1252" and data.isascii():
            return data, "ascii"
        return data.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except (ValueError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {encoding} text ({error}). Save it as UTF-8 CSV."
        ) from None


def describe(encoding: str) -> str:
    return "plain" if encoding == "ascii" else ENCODINGS.get(re.sub("-(sig|le|be)$", "", encoding), encoding)


def _telling_lines(data: bytes) -> bytes:
    """The first lines with letters beyond ASCII. Digits would drown them, and a sign is in no language."""
    found, start = bytearray(), 0
    while start < len(data) and len(found) < _SAMPLE:
        block = data[start : data.find(b"\n", start + _BLOCK) + 1 or len(data)]
        start += len(block)
        if not block.isascii() or b"\0" in block:
            found += b"".join(filter(_TELLING.search, block.splitlines(keepends=True)))
    return bytes(found)
