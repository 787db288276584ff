import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

import core
from core import InputError, Preparation, Settings
from core.methods.registry import METHODS
from core.metrics import METRICS
from core.model.assignment import assignment_of
from core.model.file import model_bytes, model_from_bytes
from core.model.new_rows import label_new_rows

from ..runs import run_on

PENGUINS = core.EXAMPLES["penguins"].table
BLOBS = core.generate(core.Blueprint(rows=150, features=3, groups=3, noise=0.3))


def reloaded(result, include_rows=True):
    return model_from_bytes(model_bytes(core.make_model(result, include_rows)))


def labels_by_table_row(result):
    labels = np.full(len(result.dataset.table.frame), -1)
    labels[result.prepared.rows] = result.labels
    return labels


@pytest.mark.parametrize(
    "metric", [name for name in METRICS if METRICS[name].has_coordinates and not METRICS[name].is_specialised]
)
def test_the_original_file_gets_the_original_labels_even_with_ties(metric):
    answers = pd.DataFrame(np.random.default_rng(1).integers(1, 6, (400, 4)), columns=list("abcd"))
    method = "kmeans" if METRICS[metric].centre else "kmedoids"
    settings = Settings(method, 5, metric, preparation=Preparation(scaling="none"))
    result = core.run(core.table_from_frame(answers), settings)
    assert np.array_equal(reloaded(result).assign(answers).labels, labels_by_table_row(result))


def test_blanks_logarithms_weights_and_categories_are_repeated():
    preparation = Preparation(
        features=(*PENGUINS.features, "Sex"), logs=("Body mass (g)",), weights=(("Bill depth (mm)", 2),)
    )
    result = core.run(PENGUINS, Settings(k=4, preparation=preparation))
    model = reloaded(result, include_rows=False)
    assert np.array_equal(model.assign(PENGUINS.frame).labels, labels_by_table_row(result))
    shuffled = PENGUINS.frame.iloc[::-7, ::-1].rename(columns=str.upper)
    assert np.array_equal(model.assign(shuffled).labels, labels_by_table_row(result)[::-7])


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_its_labels_back_or_states_its_agreement(method):
    table = core.table_from_frame(BLOBS.frame.sort_values("True group"))
    result = core.run(table, Settings(method))
    model = reloaded(result)
    found = model.assign(table.frame)
    agreement = (found.labels == result.labels)[result.labels >= 0].mean()
    if result.fit.labeller is None:
        assert model.agreement == pytest.approx(agreement)
        assert "%" in model.rule
    else:
        assert (agreement, model.agreement) == (1, None)
    same = found.labels == result.labels
    assert found.distances[same] == pytest.approx(assignment_of(result).distances[same])


@pytest.mark.parametrize("method", ["spanning_tree", "density"])
@pytest.mark.parametrize("shape", ["rings", "moons"])
def test_curved_clusters_label_fresh_rows_and_give_none_away(method, shape):
    frame = core.generate(core.Blueprint(shape, rows=2400, groups=2, noise=0.2)).frame
    known, fresh = frame[::2].reset_index(drop=True), frame[1::2]
    result = core.run(core.table_from_frame(known), Settings(method, 2))
    model = reloaded(result, include_rows=False)
    found = model.assign(fresh)
    assert adjusted_rand_score(fresh["True group"], found.labels) > 0.99
    assert found.far.mean() < 0.06
    assert cdist(model.labeller.points, result.dataset.points).min() > 0


def test_the_hole_in_a_ring_is_far_from_it():
    turns = np.linspace(0, 2 * np.pi, 600)
    ring = np.column_stack([np.cos(turns), np.sin(turns)])
    result = run_on(np.vstack([ring, ring + 9, [[0, 0]]]), "density", radius=0.2)
    assert result.labels[-1] == -1
    assert reloaded(result, False).assign(pd.DataFrame({"x0": [0, 1], "x1": 0})).far.tolist() == [True, False]


@pytest.mark.parametrize("shape", ["full", "tied", "diag"])
def test_a_mixture_is_saved_as_its_gaussians(shape):
    X = BLOBS.frame[["x", "y", "z"]].to_numpy()
    result, new = (
        run_on(X, "mixture", shape=shape),
        np.random.default_rng(0).normal(X.mean(0), X.std(0), (50, 3)),
    )
    gaussians = result.fit.history[-1]
    densities = zip(gaussians.weights, gaussians.means, gaussians.covariances(), strict=True)
    logs = np.array(
        [np.log(w) + multivariate_normal(mean, spread).logpdf(new) for w, mean, spread in densities]
    )
    model = reloaded(result, include_rows=False)
    found = model.assign(pd.DataFrame(new).add_prefix("x"))
    assert found.memberships == pytest.approx(softmax(logs.T, axis=1))
    assert model.label(pd.DataFrame(new[:0]).add_prefix("x")).empty
    assert model.assign(pd.DataFrame([[1e300] * 3]).add_prefix("x")).labels.tolist() == [-1]


def test_clusters_too_fine_for_averages_need_consent():
    turns = np.linspace(0, 2 * np.pi, 9)[:-1]
    result = run_on(
        [*np.column_stack([np.cos(turns), np.sin(turns)]), [0, 0.1], [0, -0.1]], "spanning_tree", 2
    )
    with pytest.raises(InputError, match="--include-rows"):
        core.make_model(result)
    assert reloaded(result).agreement >= 0.9


def test_stretches_of_a_series_that_return_to_one_level_are_declined():
    with pytest.raises(InputError, match=r"only \d+(\.\d)?% of the rows"):
        core.make_model(run_on([0, 0.1, 0.2, 5, 5.1, 5.2, 0, 0.1, 0.2], "ordered"), include_rows=True)


def test_rows_are_never_saved_unasked():
    with pytest.raises(InputError, match="3 of the centres are rows"):
        core.make_model(core.run(PENGUINS, Settings("kmedoids")))
    loner = core.table_from_frame(pd.DataFrame({"pay": [1.5, 2.5, 3.5, 98765.4]}))
    with pytest.raises(InputError, match="1 of the centres is a row"):
        core.make_model(core.run(loner, Settings(k=2)))


def test_a_model_does_not_grow_with_the_table():
    large = core.generate(core.Blueprint(rows=20_000))
    assert len(model_bytes(core.make_model(core.run(large)))) < 2_000


def test_new_rows_go_to_the_nearest_centre_and_far_ones_are_flagged():
    result = core.run(BLOBS, Settings(preparation=Preparation(scaling="none"))).named(("A", "", "C"))
    means = BLOBS.frame[["x", "y", "z"]].groupby(result.labels).mean().to_numpy()
    new = pd.DataFrame([*(means[::-1] + 0.01), means[0] + 1000, [np.nan] * 3, [1e300] * 3], columns=[*"xyz"])
    new.index = list("uvwxyz")
    before = new.copy()
    labelled = pickle.loads(pickle.dumps(reloaded(result))).label(new)
    distances = cdist(new[:4], means)
    assert labelled["cluster"].fillna(0).tolist() == [*(distances.argmin(axis=1) + 1), 0, 0]
    assert np.allclose(labelled["distance_to_centre"][:4], distances.min(axis=1))
    assert labelled["cluster_name"][:3].tolist() == ["C", "Cluster 2", "A"]
    assert labelled["far_away"].tolist() == [False, False, False, True, False, False]
    assert labelled["why_unclustered"].notna().tolist() == [False] * 4 + [True] * 2
    assert labelled.index.equals(new.index)
    assert new.equals(before)


def test_shares_and_surprises_in_a_new_table():
    result = core.run(PENGUINS, Settings(preparation=Preparation(features=(*PENGUINS.features, "Island"))))
    model = core.make_model(result)
    same = label_new_rows(model, PENGUINS)
    assert np.allclose(same.shares["Share now"], same.shares["Share originally"])
    assert not same.looks_different

    gentoo = PENGUINS.frame.query("Species == 'Gentoo'").dropna()
    assert label_new_rows(model, core.table_from_frame(gentoo)).shares["Share now"].max() == 1
    changed = gentoo.assign(**{"Body mass (g)": gentoo["Body mass (g)"] * 2.2, "Island": "Atlantis"})
    changed.iloc[0, 2] = np.nan
    other = label_new_rows(model, core.table_from_frame(changed))
    assert "check that the units" in other.verdict
    assert any("Atlantis" in note for note in other.notes)
    assert any("filled" in note and "1 row." in note for note in other.notes)


def test_missing_and_wrong_columns_are_named():
    model = core.make_model(core.run(PENGUINS))
    with pytest.raises(InputError, match=r"no column named “Body mass \(g\)”"):
        model.label(PENGUINS.frame.drop(columns="Body mass (g)"))
    with pytest.raises(InputError, match="heavy"):
        model.label(PENGUINS.frame.assign(**{"Body mass (g)": "heavy"}))
    with pytest.raises(InputError, match="DataFrame"):
        model.label(np.zeros((2, 4)))


def test_names_are_saved_as_text():
    model = replace(core.make_model(core.run(PENGUINS)), names=("高收入", '"</b>\n', "=1"))
    assert json.loads(model_bytes(model))["names"] == list(model.names)


def test_dask_labels_a_table_on_two_workers():
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    result = core.run(PENGUINS)
    model = core.make_model(result)
    rows = dd.from_pandas(PENGUINS.frame, npartitions=4)
    local = {"host": "127.0.0.1", "dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # its health page opens regardless
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **local) as cluster,
        Client(cluster) as client,
    ):
        assert len(client.nthreads()) == 2
        labelled = rows.map_partitions(model.label, meta=model.label(rows.head(0))).compute()
    assert np.array_equal(labelled["cluster"].fillna(0) - 1, labels_by_table_row(result))
