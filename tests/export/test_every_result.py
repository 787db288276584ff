"""Every download, for every method and for results that lack what most have."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import core
from core import Settings
from core.export.labelled import labelled_csv
from core.export.report import report_html
from core.export.workbook import workbook_bytes
from core.methods.registry import METHODS
from core.tables.reading import read_bytes

WINE = core.EXAMPLES["wine"].table
MATRIX = read_bytes(b",a,b,c,d\na,0,1,9,8\nb,1,0,7,9\nc,9,7,0,2\nd,8,9,2,0\n", "matrix.csv")


def table_of(**columns):
    return core.table_from_frame(pd.DataFrame(columns), roles=dict.fromkeys(columns, "feature"))


CASES = {name: (WINE, Settings(name)) for name in METHODS} | {
    "one cluster": (WINE, Settings(k=1)),
    "a cluster a row": (table_of(x=[1, 2, 9]), Settings(k=3)),
    "two rows": (table_of(x=[1, 2], y=[5, 3]), Settings(k=1)),
    "many clusters": (WINE, Settings(k=45)),
    "huge values": (table_of(x=np.arange(12) ** 2 * 1e298, y=np.arange(12) % 3 * 1e-300), Settings()),
    "cosine": (WINE, Settings(metric="cosine")),
    "mahalanobis": (WINE, Settings(metric="mahalanobis")),
    "no centres": (WINE, Settings("hierarchical", metric="abs_correlation").with_options(linkage="average")),
    "a matrix": (MATRIX, Settings("kmedoids", 2)),
    "columns": (WINE, Settings("kmedoids", cluster_columns=True)),
    "mostly noise": (WINE, Settings("density").with_options(radius=1.6)),
}


@pytest.mark.parametrize("case", CASES)
def test_every_download_tells_of_the_same_clusters(case):
    result = core.run(*CASES[case])
    from_csv = pd.read_csv(io.BytesIO(labelled_csv(result)))
    sheets = pd.read_excel(io.BytesIO(workbook_bytes(result)), sheet_name=None, engine="openpyxl")
    for rows in (from_csv, sheets["Rows"]):
        assert np.array_equal(rows["cluster"].fillna(0) - 1, result.labels)
    assert sheets["Centres"]["Rows"].tolist() == result.sizes.tolist()
    in_report = re.findall(r'<div class="note">(\d+) \(', report := report_html(result))
    assert ('class="player"' in report) == (result.k <= 40)
    assert list(map(int, in_report)) == result.sizes[:40].tolist()
    try:
        model = core.make_model(result, include_rows=True)
    except core.InputError as refusal:
        assert "no model" in str(refusal)
    else:
        assert model.sizes.tolist() == result.sizes.tolist()
