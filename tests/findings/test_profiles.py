import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core.export.labelled import labelled_csv
from core.findings.profiles import make_up, profiles
from core.findings.profiles.tables import profile_table
from core.findings.rows import explain, outliers
from core.pipeline import run
from core.settings import Settings
from core.tables.reading import read_bytes
from tests.findings.tables import pipeline_of, with_labels
from tests.oracles import ALL_METRICS, clumps, distances, loss_exponent

COLUMNS = ["Income", "Spending", "Age"]


@pytest.fixture(scope="module")
def customers():
    """Two groups, with blanks that are filled for clustering, and a row that stays unclustered."""
    rng = np.random.default_rng(0)
    rich = np.arange(300) < 100
    means = np.where(rich[:, None], [90_000, 20, 40], [30_000, 70, 40])
    frame = pd.DataFrame(rng.normal(means, [4000, 5, 10]).round(1), columns=COLUMNS)
    frame.loc[::9, "Spending"] = frame.loc[7, COLUMNS] = np.nan
    frame["Region"] = np.where(rng.random(300) < np.where(rich, 0.9, 0.3), "North", "South")
    return read_bytes(frame.to_csv(index=False).encode(), "customers.csv")


@pytest.mark.parametrize("logs", [(), ("Income",)])
def test_profiles_equal_a_group_by_of_the_download(customers, logs):
    result = run(customers, Settings(k=2).with_preparation(logs=logs, as_given=True))
    download = pd.read_csv(io.BytesIO(labelled_csv(result))).dropna(subset="cluster")
    groups, found = download.groupby("cluster"), profiles(result)
    assert found.averages == pytest.approx(groups[COLUMNS].mean().to_numpy())
    table = profile_table(result).pivot(index="Cluster", columns="Column", values=["Value", "Overall value"])
    assert table["Value"]["Spending"].tolist() == pytest.approx(groups["Spending"].mean().tolist())
    assert table["Overall value"]["Spending"].iloc[0] == pytest.approx(download["Spending"].mean())
    download[list(logs)] = np.log(download[list(logs)])  # effects are on the scale that was clustered
    groups = download.groupby("cluster")
    filled = pd.DataFrame(result.prepared.recipe.to_original(result.prepared.X)).groupby(result.labels).mean()
    assert abs(filled.iloc[1, 1] - found.averages[1, 1]) > 3
    for place, column in enumerate(COLUMNS):
        ratio = stats.f_oneway(*(own.dropna() for _, own in groups[column])).statistic
        assert found.effects[place] == pytest.approx(ratio / (ratio + download[column].count() - 2))
    mix, expected = make_up(result, "Region"), pd.crosstab(download["cluster"], download["Region"]).to_numpy()
    assert mix.counts.tolist() == expected.tolist()
    assert mix.effect == pytest.approx(stats.contingency.association(expected))


def test_descriptions(customers):
    found = profiles(run(customers, Settings(k=2)))
    assert found.descriptions == ("Low Income, high Spending", "High Income, low Spending")
    overall = customers.frame["Income"].mean()
    assert found.traits[1][0].figures == f"{found.averages[1, 0]:,.0f}, against {overall:,.0f} overall"
    assert found.features[found.ranking[-1]] == "Age"


def test_a_category_that_was_clustered_on_is_described_once(customers):
    found = profiles(run(customers, Settings(k=2).with_preparation(features=("Region",))))
    assert sorted(found.descriptions) == ["Mostly Region = North", "Mostly Region = South"]


def test_large_close_values_are_told_apart():
    found = profiles(pipeline_of(1.7e9 + np.array([0, 1, 2, 10, 11, 12])).run(Settings(k=2)))
    assert found.traits[0][0].figures == "1,700,000,001, against 1,700,000,006 overall"


def test_typical_rows_are_the_nearest_without_blanks(customers):
    result = run(customers, Settings(k=2))
    whole = ~np.isnan(result.prepared.observed).any(axis=1)
    for cluster, centre in enumerate(result.fit.centers):
        rows = np.flatnonzero(whole & (result.labels == cluster))
        nearest = rows[np.linalg.norm(result.prepared.X[rows] - centre, axis=1).argsort()[:3]]
        assert profiles(result).typical[cluster].tolist() == nearest.tolist()


@pytest.mark.parametrize("name", ALL_METRICS)
def test_the_parts_of_a_distance_make_it_up(name):
    X = clumps(2)
    metric = (
        {"metric": "minkowski", "p": float(name[9:])} if name.startswith("minkowski") else {"metric": name}
    )
    result = pipeline_of(X).run(Settings(**metric).with_preparation(scaling="none"))
    found, expected = explain(result, 5), distances(name, X[[5]], result.fit.centers, X)[0]
    assert found.distances == pytest.approx(expected)
    assert list(found.compared) == expected.argsort()[:2].tolist()
    assert found.combine(found.parts, axis=1) == pytest.approx(np.sort(expected)[:2] ** loss_exponent(name))


def test_parts_by_hand():
    result = pipeline_of([[0, 0], [2, 4], [1, 2], [10, 10]]).run(
        Settings(k=2).with_preparation(scaling="none")
    )
    assert explain(result, 0).parts.tolist() == [[1, 4], [100, 100]]


def test_a_row_that_is_not_with_its_nearest_centre_says_so():
    result = with_labels(pipeline_of([0, 1, 9, 10, 11, 50]).run(Settings()), [0, 0, 0, 1, 1, -1])
    assert "although the middle of Cluster 2 is nearer" in explain(result, 2).sentence
    assert "is noise" in explain(result, 5).sentence


def test_outliers():
    X = np.vstack([np.random.default_rng(0).normal(size=(200, 2)), [[9, 0], [0, 14], [90, 90], [0, 0]]])
    result = pipeline_of(X).run(Settings().with_preparation(scaling="none"))
    found = outliers(with_labels(result, [0] * 202 + [1, -1]))
    assert found.rows.tolist() == [203, 202, 201, 200]
    assert [reason.split()[0] for reason in found.reasons] == ["The", "In", "Far", "Far"]
    from_middle = np.linalg.norm(X[:202] - X[:202].mean(axis=0), axis=1)
    assert found.times_usual[2] == pytest.approx(from_middle[201] / np.median(from_middle))
