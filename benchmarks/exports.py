"""Downloads beside pandas' writers, and both commands beside a plain pandas and scikit-learn script."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import core
from core.analysis.scores.agreement import adjusted_rand
from core.export.labelled import labelled_csv
from core.export.report import report_html
from core.export.spreadsheet import csv_bytes
from core.export.workbook import workbook_bytes
from core.export.xlsx import Sheet, xlsx_bytes
from core.tables.table import Table

from .harness import Line, Timed, best_time, duration, versus
from .inputs import make_rows

_ROOT = Path(__file__).parents[1]
_K, _FEATURES = 4, [f"x{place}" for place in range(8)]
_PLAIN_RUN = f"""
import pickle, pandas
from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
frame = pandas.read_csv("rows.csv")
model = make_pipeline(StandardScaler(), KMeans({_K}, random_state=0))
frame.assign(cluster=model.fit_predict(frame[{_FEATURES}])).to_csv("plain.csv", index=False)
pickle.dump(model, open("plain.pickle", "wb"))
"""
_PLAIN_ASSIGN = f"""
import pickle, pandas
model, frame = pickle.load(open("plain.pickle", "rb")), pandas.read_csv("rows.csv")
frame.assign(cluster=model.predict(frame[{_FEATURES}])).to_csv("plain.csv", index=False)
"""


def run() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for rows in (200, 50_000, 1_000_000):
            frame = pd.DataFrame(make_rows("separated", rows, 8, _K).round(3), columns=_FEATURES)
            frame.insert(0, "customer", "C" + pd.Series(np.arange(rows)).astype("str"))
            (folder / "rows.csv").write_bytes(csv_bytes(frame))
            yield from _commands(folder, rows)
            if rows > 200:
                yield from _downloads(core.read_table(folder / "rows.csv"), rows)


def _commands(folder: Path, rows: int) -> Iterator[Line]:
    table, model, out = (str(folder / name) for name in ("rows.csv", "model.json", "ours.csv"))
    commands = {
        "run": (["run", table, "--k", str(_K), "--model", model], _PLAIN_RUN),
        "assign": (["assign", model, table], _PLAIN_ASSIGN),
    }
    for name, (arguments, script) in commands.items():
        _python(["-m", "core", *arguments], _ROOT, 1)  # compiles whatever this size needs
        ours = _python(["-m", "core", *arguments, "--out", out], _ROOT)
        plain = _python(["-c", script], folder)
        labels = [
            pd.read_csv(folder / file, usecols=["cluster"])["cluster"].to_numpy()
            for file in (out, "plain.csv")
        ]
        agree = adjusted_rand(*labels) > 0.999
        # On a small file both spend their time importing libraries.
        least = 2 if rows >= 1_000_000 else None
        yield versus(
            f"`flockview {name}`, {rows:,} x 8, start to exit", ours, "a plain script", plain, least, agree
        )


def _python(arguments: list[str], folder: Path, repeats: int = 3) -> Timed:
    command = [sys.executable, *arguments]
    return best_time(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), repeats, 8)


def _downloads(table: Table, rows: int) -> Iterator[Line]:
    result = core.run(table, core.Settings(k=_K))
    labelled = core.labelled_table(result)
    ours = best_time(lambda: labelled_csv(result))
    plain = best_time(lambda: labelled.to_csv(index=False).encode("utf-8-sig"))
    agree = _same(*(pd.read_csv(io.BytesIO(file.value), nrows=50_000) for file in (ours, plain)))
    yield versus(f"labelled CSV, {rows:,} rows", ours, "`to_csv`", plain, 2, agree)
    if rows <= 50_000:
        ours = best_time(lambda: xlsx_bytes({"Rows": Sheet(labelled)}))
        plain = best_time(lambda: _to_excel(labelled), 1)
        agree = _same(
            *(pd.read_excel(io.BytesIO(file.value), engine="openpyxl", nrows=2_000) for file in (ours, plain))
        )
        yield versus(f"a sheet of {rows:,} rows", ours, "`to_excel`", plain, 2, agree)
    for name, make in (("workbook", workbook_bytes), ("report", report_html)):
        make(core.run(core.table_from_frame(table.frame.head(3_000))))  # compiles
        made = best_time(lambda make=make: make(result), 1)
        yield Line(
            f"the {name} with its analysis, {rows:,} rows",
            f"{duration(made.seconds)}, {len(made.value) / 1e6:.1f} MB",
        )


def _to_excel(frame: pd.DataFrame) -> bytes:
    frame.to_excel(file := io.BytesIO(), index=False, engine="xlsxwriter")
    return file.getvalue()


def _same(ours: pd.DataFrame, plain: pd.DataFrame) -> bool:
    """XlsxWriter keeps 16 digits."""
    return ours.round(10).equals(plain.round(10))
