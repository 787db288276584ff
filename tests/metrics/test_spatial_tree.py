"""The tree's searches against all pairs."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from core.compute import silent
from core.methods.trees.boruvka import boruvka
from core.methods.trees.prim import prim
from core.methods.trees.spanning_tree import grow_tree
from core.metrics import METRICS, embed, pairwise
from core.metrics.spatial_tree import SpatialTree, nearest_neighbours

from ..oracles import clumps

RNG = np.random.default_rng(0)
TABLES = {
    "one row": np.ones((1, 2)),
    "two rows": np.eye(2),
    "a full leaf": RNG.random((32, 2)),
    "a row more": RNG.random((33, 3)),
    "all equal": np.ones((200, 2)),
    "ties": RNG.integers(0, 6, (700, 3)).astype(float),
    "sorted": np.arange(500.0)[:, None] ** 2,
    "far apart": 1e9 + RNG.random((900, 2)) + 1e4 * RNG.integers(0, 4, (900, 2)),
    "wide": RNG.random((150, 70)),
}


def check_searches(space, points, costs):
    count = len(points)
    rows, found = nearest_neighbours(space, points, 40)
    others = costs + np.diag(np.full(count, np.inf))
    assert found == pytest.approx(np.sort(others, axis=1)[:, : min(40, count - 1)], rel=1e-12)
    assert found == pytest.approx(np.take_along_axis(others, rows, 1), rel=1e-12)
    assert all(len(set(line)) == len(line) for line in rows.tolist())

    tree = SpatialTree(space, points)
    cost, first, second = tree.farthest_pair()
    assert cost == pytest.approx(costs.max()) == costs[first, second]
    nearest, found = SpatialTree(space, points[::2]).nearest_to(points)
    assert found == pytest.approx(costs[:, ::2].min(axis=1)) == costs[np.arange(count), 2 * nearest]

    for floors in (np.zeros(count), np.sort(costs, axis=1)[:, min(6, count - 1)]):
        edges, lengths = boruvka(tree, tree.neighbours(2), floors[tree.order], silent)
        reach = np.maximum(costs, np.maximum.outer(floors, floors))
        assert lengths == pytest.approx(reach[tuple(edges.T)])
        assert np.sort(lengths) == pytest.approx(np.sort(prim(space, points, floors, silent)[1]))
        linked = np.zeros((count, count))
        linked[tuple(edges.T)] = 1
        assert connected_components(linked)[0] == 1


@pytest.mark.parametrize("name", TABLES)
def test_awkward_tables(name):
    check_searches(*embed(TABLES[name], "euclidean"), cdist(TABLES[name], TABLES[name], "sqeuclidean"))


@pytest.mark.parametrize("name", METRICS)
def test_every_metric(name):
    X = clumps(1, 300, 2 if METRICS[name].is_on_globe else 4)
    X = {"precomputed": pairwise(X), "jaccard": X.mean(axis=0) < X}.get(name, X)
    space, points = embed(X, name)
    check_searches(space, points, space.costs(points, points))


def test_a_large_tree_grows_as_prims_does():
    space, points = embed(clumps(2, 9000, 3), "euclidean")
    tree, (edges, costs, _) = grow_tree(space, points), prim(space, points, np.zeros(9000), silent)
    assert tree.largest_cost is None  # so boxes were used
    assert np.array_equal(tree.edges[np.argsort(tree.turns)], edges)
    assert np.array_equal(tree.lengths, np.sqrt(np.sort(costs)))


def test_the_share_of_pairs_measured_falls_as_rows_are_added():
    trees = (SpatialTree(*embed(RNG.random((rows, 3)), "euclidean")) for rows in (3_000, 30_000))
    few, many = (tree.neighbours(5).visits for tree in trees)
    assert many < 15 * few
