"""Small files, made in memory."""

import io
import os
import shutil
import subprocess

import pytest
import xlsxwriter

from core.tables.reading import read_bytes
from core.tables.table import ReadOptions


def read(text, **options):
    return read_bytes(text.encode() if isinstance(text, str) else text, "t.csv", ReadOptions(**options))


def lines(*rows, separator=","):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)


def sheet(rows, formats=(), finish=lambda page, book: None):
    """An xlsx file. `formats` are by column."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        page = book.add_worksheet("S")
        styles = {place: book.add_format({"num_format": code}) for place, code in dict(formats).items()}
        for row, cells in enumerate(rows):
            for place, cell in enumerate(cells):
                page.write(row, place, cell, styles.get(place))
        finish(page, book)
    return file.getvalue()


def libreoffice(folder, target, *paths, reading=None):
    """Each file as LibreOffice saves it after opening it. `target` is its name for a format."""
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("LibreOffice is not installed.")
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += [f"--infilter={reading}"] if reading else []
    command += ["--convert-to", target, "--outdir", folder / "saved", *paths]
    subprocess.run(
        command, check=True, capture_output=True, timeout=300, env=os.environ | {"LC_ALL": "C.UTF-8"}
    )
    return [folder / "saved" / f"{path.stem}.{target.partition(':')[0]}" for path in paths]
