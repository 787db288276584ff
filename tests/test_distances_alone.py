"""A given matrix, and a table's columns, through the pipeline."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

import core
from core.export.labelled import labelled_table
from core.export.matrix import matrix_csv
from core.pipeline import Pipeline, run
from core.settings import Settings
from core.tables.reading import read_bytes
from core.tables.table import table_from_frame
from tests import oracles

COLUMNS = Settings(method="kmedoids", k=2, cluster_columns=True)


@pytest.fixture(scope="module")
def two_factors():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 80))
    columns = np.column_stack([a, b * 9, -300 * a, b, a + 5]) + rng.normal(0, 0.1, (80, 5))
    return table_from_frame(pd.DataFrame(columns, columns=["a", "b9", "minus a", "b", "Name"]))


def test_a_matrix_gives_the_clusters_of_its_table(r):
    text = pd.DataFrame(squareform(pdist(r["z"]))).to_csv().encode()
    result = run(read_bytes(text, "m.csv"), Settings(method="kmedoids", k=4))
    assert result.settings.metric == "precomputed"
    assert result.fit.loss == pytest.approx(r["pam_loss_on_z"])
    assert_allclose(result.diameters().lengths, core.diameters(r["z"], result.labels))
    view = result.dataset.view()
    assert "MDS" in view.notes[0]
    assert_allclose(view.place_centres(result.dataset.points[[7]]), view.xy[[7]], atol=1e-12)


def test_mirrored_columns_go_together_by_default(two_factors):
    result = run(two_factors, COLUMNS)
    assert_allclose(result.prepared.X, 1 - two_factors.frame.corr().abs(), atol=1e-12)
    labelled = labelled_table(result)
    assert labelled.iloc[:, 0].tolist() == list(two_factors.frame)
    assert labelled["cluster"].tolist() == [1, 2, 1, 2, 1]
    assert "5 columns" in result.summary and "1 − |r|" in result.summary


@pytest.mark.parametrize(
    ("name", "scale"),
    [("correlation", np.array), ("cosine", np.array), ("euclidean", lambda X: zscore(X, ddof=1))],
)
def test_other_metrics_between_columns(two_factors, name, scale):
    pipeline = Pipeline(two_factors)
    pipeline.dataset(COLUMNS)
    found = pipeline.dataset(Settings(cluster_columns=True, column_metric=name)).prepared.X
    assert_allclose(found, squareform(pdist(scale(two_factors.frame.to_numpy()).T, name)), atol=1e-12)


def test_the_setting_is_data():
    assert Settings.from_json(COLUMNS.to_json()) == COLUMNS
    for wrong in ({"cluster_columns": "yes"}, {"column_metric": "mahalanobis"}, {"column_metric": []}):
        with pytest.raises(core.InputError, match="must be"):
            Settings.from_json(wrong)


def test_what_needs_coordinates_refuses(two_factors):
    with pytest.raises(core.InputError, match="k-medoids"):
        run(two_factors, Settings(cluster_columns=True))
    with pytest.raises(core.InputError, match="there is 1"):
        run(two_factors, COLUMNS.with_preparation(features=("a",)))
    usable = Settings(cluster_columns=True).with_options(linkage="ward").for_distances_alone()
    assert (usable.method, usable.objection) == ("hierarchical", None)


@pytest.mark.parametrize("as_similarities", [False, True])
def test_the_downloaded_matrix_is_ordered_by_cluster_and_reads_back(as_similarities):
    X = oracles.clumps(0, 30)
    result = run(table_from_frame(pd.DataFrame(X).add_prefix("x")))
    data = matrix_csv(result, as_similarities)
    rows = [int(name[4:]) - 1 for name in pd.read_csv(io.BytesIO(data), index_col=0).index]
    assert sorted(rows) == list(range(30)) and (np.diff(result.labels[rows]) >= 0).all()
    expected = squareform(pdist(zscore(X, ddof=1)[rows]))
    again = Pipeline(read_bytes(data, "m.csv")).prepared(Settings()).X
    assert_allclose(again, expected / (expected.max() if as_similarities else 1), atol=1e-12)
