import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

import core
from core.export.workbook import workbook_bytes
from core.tables.reading import read_bytes

from .test_labelled import TYPED


@pytest.fixture(scope="module")
def sheets():
    result = core.run(core.EXAMPLES["penguins"].table, core.Settings(seed=7)).named(("", "=Big"))
    return pd.read_excel(io.BytesIO(workbook_bytes(result)), sheet_name=None, engine="openpyxl")


def test_cells_are_exact():
    result = core.run(read_bytes(TYPED.encode(), "t.csv"), core.Settings(k=2))
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes(result)))["Rows"]
    assert next(sheet.iter_rows(2, 2, max_col=8, values_only=True)) == (
        *("NA", "02134", "900000000000000011", "a", "=1+1"),
        *(1.5, 10, 1),
    )
    assert (sheet["E3"].value, sheet["F2"].number_format, sheet["A7"].value) == ("北京", "0.00", "Total")
    assert not any(cell.data_type == "f" for row in sheet for cell in row)


def test_profiles_and_centres_equal_a_group_by_of_the_rows(sheets):
    features = core.EXAMPLES["penguins"].table.features
    means = sheets["Rows"].groupby("cluster")[features].mean()
    profiles = sheets["Profiles"].query("`Clustered on` == 'yes'")
    assert np.allclose(
        profiles.pivot(index="Cluster", columns="Column", values="Value").loc[
            sheets["Centres"]["Cluster"], features
        ],
        means,
    )
    assert sheets["Clusters"]["Rule"].str.contains("over|at most").all()
    assert sheets["Settings"]["Value"].iloc[-1].startswith("We clustered 342 rows of penguins.csv")
    assert np.allclose(sheets["Centres"][features], means)
    assert sheets["Centres"]["Cluster"].tolist() == ["Cluster 1", "2 · =Big", "Cluster 3"]


def test_geometry_agrees_with_scipy(sheets):
    rows = sheets["Rows"].dropna(subset="cluster")
    values = rows[core.EXAMPLES["penguins"].table.features]
    groups = [group for _, group in ((values - values.mean()) / values.std()).groupby(rows["cluster"])]
    assert np.allclose(sheets["Geometry"]["Diameter"], [pdist(group).max() for group in groups])
    pairs, centroid = cdist(groups[0], groups[2]), np.linalg.norm(groups[0].mean() - groups[2].mean())
    found = sheets["Between clusters"].iloc[1].tolist()
    assert found[:2] == ["Cluster 1", "Cluster 3"]
    assert found[2:] == pytest.approx([pairs.min(), pairs.max(), pairs.mean(), centroid])


def test_settings_name_the_seed_and_what_was_left_out(sheets):
    lines = dict(sheets["Settings"].to_numpy().tolist())
    assert (str(lines["Seed"]), lines["Method"], lines["Start"][:6]) == ("7", "K-means", "Spread")
    assert "2 rows are not clustered" in lines["Note"]
