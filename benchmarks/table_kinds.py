"""Making one row for each customer beside a pandas group-by, and the default preparation of large tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from core import Preparation, table_from_frame
from core.prepare.fitting import prepare
from core.prepare.reshaping.planning import shaped
from core.prepare.reshaping.things import likely_things
from core.tables.table import Table

from .harness import Line, best_time, duration, versus

_LINES, _CUSTOMERS = 2_000_000, 100_000


def run() -> Iterator[Line]:
    yield from _log()
    yield from _preparation()


def _log() -> Iterator[Line]:
    rng = np.random.default_rng(0)
    log = table_from_frame(
        pd.DataFrame(
            {
                "Customer": "C" + pd.Series(rng.integers(_CUSTOMERS, size=_LINES)).astype("str"),
                "Date": pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(730, size=_LINES), "D"),
                "Aisle": rng.choice(["Food", "Garden", "Home", "Toys"], _LINES),
                "Amount": rng.lognormal(3, 1, _LINES).round(2),
            }
        )
    )
    frame = log.frame

    def plain() -> pd.DataFrame:
        return frame.groupby("Customer", sort=False).agg(
            lines=("Amount", "size"), total=("Amount", "sum"), last=("Date", "max"), mean=("Amount", "mean")
        )

    # A fresh copy of the table each time, since a table remembers what was worked out for it.
    ours, peer = best_time(lambda: shaped(replace(log), Preparation(per="Customer"))), best_time(plain)
    expected = peer.value.assign(last=(frame["Date"].max() - peer.value["last"]).dt.days)
    agree = np.allclose(ours.value.frame[ours.value.features[:4]], expected)
    work = f"{_LINES:,} lines for each customer: count, total, recency and average; ours adds shares"
    yield versus(work, ours, "pandas' group-by", peer, 0.5, agree)
    asked = [("Customer", "count"), ("Amount", "sum"), ("Date", "recency"), ("Amount", "average")]
    same = best_time(lambda: shaped(replace(log), Preparation(per="Customer", summaries=asked)))
    agree = np.allclose(same.value.frame[same.value.features], expected)
    yield versus("The same four columns and no others", same, "pandas' group-by", peer, 0.5, agree)
    yield Line("Recognising that log", duration(best_time(lambda: likely_things(replace(log))).seconds))


def _preparation() -> Iterator[Line]:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(1_000_000, 10)), columns=list("abcdefghij"))
    untidy = numbers.assign(a=np.exp(2 * numbers.a), b=numbers.b.mask(numbers.c > 1.3))
    wide = pd.DataFrame(rng.normal(size=(100, 60_000))).add_prefix("gene ")
    for work, frame in {
        "1,000,000 clean rows of 10": numbers,
        "the same with skew and blanks": untidy,
        "100 rows of 60,000": wide,
    }.items():
        table = table_from_frame(frame)
        usual, bare = _seconds(table, Preparation()), _seconds(table, Preparation(as_given=True))
        yield Line(f"Preparing {work}", f"{duration(usual)}; {duration(bare)} as given")


def _seconds(table: Table, preparation: Preparation) -> float:
    return best_time(lambda: prepare(replace(table), preparation), repeats=3).seconds
