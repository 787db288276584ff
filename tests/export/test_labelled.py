import csv
import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import core
from core.export.labelled import labelled_csv
from core.tables.reading import read_bytes

TYPED = """\
code,zip,account,cluster,note,height,weight
NA,02134,900000000000000011,a,=1+1,1.50,10
ZA,00501,900000000000000012,a,北京,1.60,-11
DE,10115,900000000000000013,b,"x, y",,
FR,75001,900000000000000014,b, pad ,9.0,50
IT,00100,900000000000000015,b,n/a,9.5,51
Total,,,,,21.6,100
"""


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_every_row_and_cell_comes_back_as_typed():
    result = core.run(read_bytes(TYPED.encode(), "t.csv"), core.Settings(k=2)).named(("=Small", ""))
    header, *rows = rows_of(labelled_csv(result))
    typed = rows_of(TYPED.replace("=1+1", "'=1+1").encode())
    assert [row[:7] for row in [header, *rows]] == typed
    assert header[7:] == ["cluster (2)", "cluster_name", "distance_to_centre", "why_unclustered"]
    assert [row[7] for row in rows] == ["1", "1", "", "2", "2", ""]
    assert [row[8] for row in rows] == ["'=Small", "'=Small", "", "Cluster 2", "Cluster 2", ""]
    assert [bool(row[9]) for row in rows] == [not row[10] for row in rows] == [1, 1, 0, 1, 1, 0]
    assert "blank" in rows[2][10]
    assert "total" in rows[5][10].lower()


@pytest.mark.parametrize(("metric", "scipy_name"), [("euclidean", "euclidean"), ("manhattan", "cityblock")])
def test_distances_are_to_the_rows_own_centre(metric, scipy_name):
    table = core.EXAMPLES["wine"].table
    labelled = core.labelled_table(core.run(table, core.Settings(metric=metric)))
    values = labelled[table.features].astype(float)
    scores = (values - values.mean()) / values.std()
    centres = scores.groupby(labelled["cluster"]).agg("mean" if metric == "euclidean" else "median")
    expected = cdist(scores, centres, scipy_name)[np.arange(len(scores)), labelled["cluster"] - 1]
    assert np.allclose(labelled["distance_to_centre"], expected)


def test_memberships_follow_their_rows():
    labelled = core.labelled_table(core.run(core.EXAMPLES["penguins"].table, core.Settings("fuzzy_cmeans")))
    shares = labelled[["membership_1", "membership_2", "membership_3"]]
    clustered = labelled["cluster"].notna()
    assert (~clustered).sum() == 2
    assert shares[~clustered].isna().all(axis=None)
    assert np.allclose(shares[clustered].sum(axis=1), 1)
    assert (shares[clustered].to_numpy().argmax(axis=1) + 1 == labelled["cluster"][clustered]).all()


def test_noise_has_no_cluster_and_says_why():
    rng = np.random.default_rng(0)
    values = np.vstack([rng.normal(0, 1, (60, 2)), rng.normal(20, 1, (60, 2)), [[200, -200]]])
    table = core.table_from_frame(pd.DataFrame(values, columns=["x", "y"]))
    last = core.labelled_table(
        core.run(table, core.Settings("density").with_preparation(as_given=True))
    ).iloc[-1]
    assert pd.isna(last["cluster"])
    assert pd.isna(last["distance_to_centre"])
    assert "noise" in last["why_unclustered"]
