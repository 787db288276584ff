from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import core
from tests.oracles import ALL_METRICS, clumps, distances


@pytest.mark.parametrize("shape", ["moons", "rings", "blobs", "outliers"])
@pytest.mark.parametrize(("groups", "seed"), [(4, 0), (2, 11), (3, 12)])
def test_the_defaults_find_generated_shapes(shape, groups, seed):
    table = core.generate(core.Blueprint(shape, groups=groups, seed=seed))
    result = core.run(table, core.Settings("density", preparation=core.Preparation(scaling="none")))
    assert result.k == groups
    assert adjusted_rand_score(table.frame["True group"], result.labels) > 0.95


@pytest.mark.parametrize("rows", [300, 5000])
def test_the_defaults_find_the_usual_toy_shapes(rows):
    for X, groups in (
        make_moons(rows, noise=0.05, random_state=20),
        make_circles(rows, noise=0.05, factor=0.5, random_state=20),
        make_blobs(rows, centers=[(0, 0), (9, 0), (0, 9)], random_state=20),
    ):
        assert adjusted_rand_score(groups, core.density_clusters(X).labels) > 0.97


@pytest.mark.parametrize("name", [*ALL_METRICS, "abs_correlation", "precomputed"])
def test_every_metric_agrees_with_scikit_learn_on_the_full_matrix(name):
    X = clumps(4, rows=150, features=5)
    if name == "abs_correlation":
        matrix = 1 - np.abs(np.corrcoef(X))
    else:
        matrix = distances("euclidean" if name == "precomputed" else name, X, X, X)
    matrix = ((matrix + matrix.T) / 2).clip(0) * (1 - np.eye(150))
    given = (matrix if name == "precomputed" else X, ALL_METRICS.get(name, name))
    fit = core.density_clusters(*given, smallest=12, neighbours=4)
    radii = np.sort(matrix, axis=1)[:, 3]
    reach = np.maximum(matrix, np.maximum.outer(radii, radii))
    assert fit.reachability.core_radii == pytest.approx(radii)
    assert np.sort(fit.reachability.lengths) == pytest.approx(np.sort(minimum_spanning_tree(reach).data))
    peer = HDBSCAN(12, 4, metric="precomputed", copy=True).fit(matrix).labels_
    assert adjusted_rand_score(peer, fit.labels) > 0.95  # edges of equal length may be taken in either order

    radius = float(np.quantile(radii, 0.6)) * 1.0001
    peer = DBSCAN(radius, min_samples=4, metric="precomputed").fit(matrix)
    labels, cores = (
        core.density_clusters(*given, radius=radius, neighbours=4).labels,
        peer.core_sample_indices_,
    )
    assert ((labels < 0) == (peer.labels_ < 0)).all()
    assert adjusted_rand_score(peer.labels_[cores], labels[cores]) == 1


def test_stray_rows_around_one_cloud_are_no_clusters():
    fits = [core.density_clusters(np.random.default_rng(seed).normal(size=(600, 4))) for seed in range(8)]
    assert sum(not fit.labels.any() for fit in fits) >= 6
    for fit in fits:
        assert ("barely stand apart" if fit.labels.any() else "all is one cluster") in fit.notes[0]


def test_touching_blobs_are_not_mistaken_for_pieces_of_one_shape():
    example = core.EXAMPLES["penguins"]
    assert core.run(example.table, replace(example.settings, method="density")).k == 3


def test_small_plain_groups_are_kept_apart_beside_large_ones():
    places = [(0, 0), (12, 0), (60, 0), (74, 0), (60, 14), (74, 14)]
    X, groups = make_blobs([2000, 2000, 60, 60, 60, 60], centers=places, random_state=0)
    labels = core.density_clusters(X).labels
    assert adjusted_rand_score(groups[groups > 1], labels[groups > 1]) > 0.95


def test_rounded_values_do_not_each_become_a_cluster():
    X, groups = make_blobs(3000, centers=[(0, 0), (14, 0), (0, 14)], cluster_std=1.5, random_state=0)
    assert adjusted_rand_score(groups, core.density_clusters(X.round() * [1, 0.7]).labels) > 0.99


@pytest.mark.parametrize(
    ("X", "labels"),
    [
        ([4], [0]),
        ([4, 5], [0, 0]),
        ([3, 3, 3, 3], [0, 0, 0, 0]),
        ([1, 1, 1, 5, 5], [0, 0, 0, 1, 1]),
        (1.7e9 + np.array([0, 1, 2, 10, 11, 12]), [0, 0, 0, 1, 1, 1]),
        ([0, 1, 2, 10, 11, 12, 90], [0, 0, 0, 1, 1, 1, -1]),
    ],
)
def test_tiny_tables(X, labels):
    assert core.density_clusters(X).labels.tolist() == labels


def test_the_suggested_radius_gives_dbscan_the_same_clusters():
    X, _ = make_moons(400, noise=0.05, random_state=0)
    fit = core.density_clusters(X)
    assert adjusted_rand_score(fit.labels, core.density_clusters(X, radius=fit.similar_radius).labels) > 0.98


def test_refusals_name_their_cause():
    with pytest.raises(core.InputError, match="Choose a radius above 1"):
        core.density_clusters([1, 2, 9], radius=0.5)
    with pytest.raises(core.InputError, match="radius must be a number"):
        core.density_clusters([1, 2, 9], radius=-1)
    with pytest.raises(core.InputError, match="600 tiny clusters"):
        core.density_clusters(np.arange(600), radius=0.5, neighbours=1)
    with pytest.raises(core.InputError, match="at most 100,000 rows"):
        core.density_clusters(np.ones((100_001, 9)))


def test_chance_lumps_in_a_uniform_square_are_no_clusters():
    fits = [core.density_clusters(np.random.default_rng(seed).random((1000, 2))) for seed in range(20, 26)]
    assert sum(not fit.labels.any() for fit in fits) >= 5
