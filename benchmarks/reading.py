"""Reading and typing a CSV, beside pandas.read_csv."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import core

from .harness import Line, best_time, versus

_PEAK = """
import os, sys, threading, time, psutil, core
process = psutil.Process()
core.read_table(sys.argv[2])
before = peak = process.memory_info().rss
reading = threading.Thread(target=core.read_table, args=sys.argv[1:2])
reading.start()
while reading.is_alive():
    peak = max(peak, process.memory_info().rss)
    time.sleep(0.002)
print((peak - before) / os.path.getsize(sys.argv[1]))
"""


def write_customers(path: Path, rows: int, accents: bool = False) -> Path:
    rng = np.random.default_rng(rows)
    towns = np.array(["Zürich", "北京", "Lyon"] if accents else ["Leeds", "Perth", "Lyon"])
    columns = {
        "id": np.arange(rows),
        "town": towns[rng.integers(3, size=rows)],
        "visits": rng.integers(90, size=rows),
    }
    columns |= {f"amount {n}": rng.lognormal(5, 1, rows).round(2 + n % 4) for n in range(9)}
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return path


def _accents_in_the_header(folder: Path) -> Iterator[Line]:
    plain, path = (folder / "1100000-False.csv").read_bytes(), folder / "header.csv"
    for encoding in ("utf-8", "cp1252"):
        path.write_bytes(plain.replace(b"visits", "Größe".encode(encoding), 1))
        ours = best_time(partial(core.read_table, path), 3, 4)
        peer = best_time(partial(pd.read_csv, path, encoding=encoding), 3, 4)
        agree = list(ours.value.frame) == list(peer.value)
        yield versus(f"the same size, accents in a {encoding} header", ours, "pandas", peer, 1 / 1.5, agree)


def run() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        seconds = {}
        for rows, accents in ((2_000, False), (110_000, False), (1_100_000, False), (1_100_000, True)):
            path = write_customers(Path(folder) / f"{rows}-{accents}.csv", rows, accents)
            ours, peer = (best_time(partial(read, path), 3, 4) for read in (core.read_table, pd.read_csv))
            agree = np.allclose(ours.value.frame[ours.value.features], peer.value.iloc[:, 2:])
            work = f"{path.stat().st_size / 1e6:.3g} MB CSV" + ", accents and Chinese" * accents
            yield versus(work, ours, "pandas", peer, 1 / 1.5 if rows > 1e6 else None, agree)
            seconds.setdefault(rows, ours.seconds)
        yield from _accents_in_the_header(Path(folder))
        growth = seconds[1_100_000] / seconds[110_000]
        yield Line("ten times the rows", f"{growth:.1f}x the time", "at most about 10x", growth <= 11)
        peak = float(
            subprocess.check_output([sys.executable, "-c", _PEAK, path, Path(folder) / "2000-False.csv"])
        )
        yield Line("peak memory, largest file", f"{peak:.1f}x the file", "at most 6x", peak <= 6)
