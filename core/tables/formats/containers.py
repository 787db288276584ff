"""Which format a file is in, by its first bytes and whatever it is called.

A new format is a module with `open_file(data, encoding) -> Container`, and a line in _FORMATS.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module

from ...errors import InputError
from ..grid import Grid

PROTECTED = "The file is protected by a password. Save a copy without one."

_START = rb"(?i)(?:\xef\xbb\xbf)?\s*"
_FORMATS = {
    rb"PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ": "archives",
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"PAR1": "parquet",
    rb"\$FL[23]|<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00|\x00{12}\xc2\xea\x81\x60": "statistics_programs",
    _START + rb"(?:%[^\n]*+\s*+)*+@relation\s": "arff",
    _START + rb"<(?:!doctype|!--|\?xml|html|head|body|meta|style|table|div|h\d|p\b)": "html",
    rb"(?:\xff\xfe|\xfe\xff\0)<\0": "html",  # in UTF-16
}
_NOT_TABLES = {
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00\x00\x00\x00": "an image",
    rb"7z\xbc\xaf|Rar!": "a 7z or RAR archive",
    _START + rb'(\[\s*)?\{\s*"': "JSON",
}


@dataclass(frozen=True, eq=False)
class Container:
    grid: Callable[[str], Grid]
    """Of the sheet with that name; of "" where the format has no sheets."""
    sheets: tuple[str, ...] = ()
    """Those that are in view come first."""
    encoding: str | None = None


def open_container(data: bytes, encoding: str | None) -> Container | bytes:
    """Bytes are plain text, unpacked if need be."""
    for _ in range(3):  # an archive may hold a workbook, which is an archive too
        for signature, what in _NOT_TABLES.items():
            if re.match(signature, data[:200], re.DOTALL):
                raise not_a_table(what)
        module = next((name for start, name in _FORMATS.items() if re.match(start, data[:200_000])), None)
        if module is None:
            return data
        opened: Container | bytes = import_module(f".{module}", __package__).open_file(data, encoding)
        if isinstance(opened, Container):
            return opened
        data = opened
    raise not_a_table("an archive of archives")


def not_a_table(what: str) -> InputError:
    return InputError(f"This file is {what}, not a table. Save the table as CSV or xlsx, or paste its cells.")


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Whatever a library makes of a damaged file becomes a sentence."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a Rust panic is no Exception
        raise InputError(
            f"The file is damaged, or is not {what} ({error}). Save it again, or as CSV."
        ) from None
