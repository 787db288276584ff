import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist, pdist, squareform

import core
from core.methods.trees.hierarchical import EUCLIDEAN_ONLY, LINKAGES
from tests.conftest import ROOT
from tests.oracles import ALL_METRICS, clumps, distances
from tests.runs import FIVE_ROWS

SEVEN = [name for name in LINKAGES if name != "direct"]
ANY_METRIC = [name for name in LINKAGES if name not in EUCLIDEAN_ONLY]

tied_tables = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=40).map(np.array)


def groups(labels):
    """Counting rows from 1, as the textbooks do."""
    return sorted((np.flatnonzero(np.asarray(labels) == label) + 1).tolist() for label in set(labels))


def direct_by_hand(matrix):
    """(kept row, struck row, entry) for each step."""
    alive, steps = list(range(len(matrix))), []
    while len(alive) > 1:
        entry, later, earlier = min((matrix[j, i], j, i) for j in alive for i in alive if i < j)
        steps.append((earlier, later, entry))
        alive.remove(later)
    return steps


def direct_steps(tree):
    firsts = [sorted(tree.rows_of(node).min() for node in pair) for pair in tree.children]
    return [(*pair, height) for pair, height in zip(firsts, tree.heights, strict=True)]


@pytest.fixture(scope="module")
def farms():
    values = pd.read_csv(ROOT / "data/farm-regions.csv").iloc[:, 1:].to_numpy()
    return (values - values.min(axis=0)) / np.ptp(values, axis=0)


@pytest.mark.parametrize("linkage", SEVEN)
def test_usarrests_as_r_finds_it(r, linkage):
    tree, expected = core.hierarchical(r["z"], linkage), r["trees_on_z"][linkage]
    assert np.sort(tree.heights) == pytest.approx(np.sort(expected["heights"]))
    assert groups(tree.cut(r["k"])) == groups(expected["labels"])


def test_farm_regions_direct(farms):
    tree = core.hierarchical(farms, "direct", "manhattan")
    assert [(a + 1, b + 1, round(height, 4)) for a, b, height in direct_steps(tree)] == [
        (4, 9, 0.4964), (5, 7, 0.8520), (2, 8, 0.8681), (3, 4, 1.2189),
        (1, 2, 1.5332), (5, 6, 1.7947), (1, 3, 3.1034), (1, 5, 5.8317),
    ]  # fmt: skip
    assert groups(tree.cut(3)) == [[1, 2, 8], [3, 4, 9], [5, 6, 7]]


def test_farm_regions_single(farms):
    for tree in (core.hierarchical(farms, "single", "manhattan"), core.spanning_tree(farms, "manhattan")):
        assert tree.heights.round(4).tolist() == [
            0.4964,
            0.852,
            0.8681,
            1.0721,
            1.1918,
            1.297,
            1.3435,
            1.8693,
        ]
        assert groups(tree.cut(3)) == [[1], [2, 3, 4, 8, 9], [5, 6, 7]]


@pytest.mark.parametrize("linkage", SEVEN)
@pytest.mark.parametrize(("rows", "features"), [(2, 1), (33, 2), (64, 20), (700, 40), (900, 3)])
def test_the_linkage_matrix_is_scipys(linkage, rows, features):
    X = clumps(rows, rows, features)
    tree, expected = core.hierarchical(X, linkage), hierarchy.linkage(X, linkage)
    assert tree.merges == pytest.approx(expected)
    assert tree.order.tolist() == hierarchy.leaves_list(expected).tolist()
    some = np.random.default_rng(0).permutation(rows)[:50]
    assert tree.cophenetic(some) == pytest.approx(
        squareform(hierarchy.cophenet(expected))[np.ix_(some, some)]
    )
    for height in np.linspace(0, expected[:, 2].max(), 7)[1:-1]:
        assert groups(tree.cut_at(height)) == groups(hierarchy.fcluster(expected, height, "distance"))


@pytest.mark.parametrize("name", [*ALL_METRICS, "abs_correlation"])
@pytest.mark.parametrize("linkage", ANY_METRIC)
def test_every_metric_and_its_matrix(name, linkage):
    X = clumps(1, 40)
    matrix = 1 - np.abs(np.corrcoef(X)) if name == "abs_correlation" else distances(name, X, X, X)
    matrix = squareform(squareform(matrix, checks=False))
    for tree in (
        core.hierarchical(X, linkage, ALL_METRICS.get(name, name)),
        core.hierarchical(matrix, linkage, "precomputed"),
    ):
        if linkage == "direct":
            assert np.array(direct_steps(tree)) == pytest.approx(np.array(direct_by_hand(matrix)))
        else:
            assert tree.merges == pytest.approx(hierarchy.linkage(squareform(matrix), linkage))


@pytest.mark.parametrize("linkage", SEVEN)
@pytest.mark.parametrize("features", [2, 30])
def test_repeated_rows_weigh_as_they_do_in_scipy(linkage, features):
    X = clumps(4, 25, features)[np.random.default_rng(0).integers(25, size=120)]
    tree, expected = core.hierarchical(X, linkage), hierarchy.linkage(X, linkage)
    assert squareform(tree.cophenetic(np.arange(120))) == pytest.approx(
        hierarchy.cophenet(expected), abs=1e-7
    )


@given(tied_tables)
def test_direct_breaks_ties_in_reading_order(X):
    assert direct_steps(core.hierarchical(X, "direct", "manhattan")) == direct_by_hand(
        cdist(X, X, "cityblock")
    )


def test_direct_on_a_table_long_enough_to_be_repacked():
    X = clumps(2, 330, 2)
    assert np.array(direct_steps(core.hierarchical(X, "direct"))) == pytest.approx(
        np.array(direct_by_hand(cdist(X, X)))
    )


@given(tied_tables, st.sampled_from(["ward", "centroid"]))
def test_each_merge_is_a_cheapest_one_even_among_ties(X, linkage):
    tree = core.hierarchical(X, linkage)
    for step, (pair, height) in enumerate(zip(tree.children, tree.heights, strict=True)):
        nodes = tree.branches(len(X) - step)
        means, sizes = np.array([X[tree.rows_of(node)].mean(axis=0) for node in nodes]), tree.sizes[nodes]
        weights = 2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes) if linkage == "ward" else 1
        apart = cdist(means, means) * np.sqrt(weights) + np.diag(np.full(len(nodes), np.inf))
        assert height == pytest.approx(apart.min())
        assert height == pytest.approx(apart[tuple(map(nodes.tolist().index, pair))])


@given(tied_tables, st.integers(0, 3))
def test_the_spanning_tree_is_minimal_and_cuts_into_connected_pieces(X, threshold):
    tree, matrix = core.spanning_tree(X, "manhattan"), cdist(X, X, "cityblock")
    assert tree.lengths.tolist() == matrix[tuple(tree.edges.T)].tolist()
    assert tree.lengths.sum() == minimum_spanning_tree(matrix + 1).sum() - (len(X) - 1)  # SciPy drops zeros
    assert tree.largest_cost == matrix.max()
    assert groups(tree.cut_at(threshold)) == groups(connected_components(matrix <= threshold)[1])
    reached = {0}
    for inside, joining in tree.edges[np.argsort(tree.turns)].tolist():
        assert inside in reached and joining not in reached
        reached.add(joining)


@given(tied_tables, st.sampled_from(list(LINKAGES)), st.data())
def test_a_cut_gives_exactly_k_numbered_by_size(X, linkage, data):
    k = data.draw(st.integers(1, len(np.unique(X, axis=0))))
    tree = core.hierarchical(X, linkage)
    sizes = np.bincount(tree.cut(k)).tolist()
    assert hierarchy.is_valid_linkage(tree.merges)
    assert len(sizes) == k and min(sizes) > 0 and sizes == sorted(sizes, reverse=True)


def test_an_inversion_does_not_lose_a_cluster():
    assert groups(core.hierarchical([(0, 0), (2, 0), (1, 1.8)], "centroid").cut(2)) == [[1, 2], [3]]


def test_equal_gaps_still_give_two_groups_every_time():
    cuts = [groups(core.hierarchical([1, 2, 3, 4], "single").cut(2)) for _ in range(3)]
    assert cuts == [[[1, 2, 3], [4]]] * 3


def test_a_zero_distance_is_an_edge():
    tree = core.spanning_tree([0, 0, 5, 6])
    assert tree.lengths.tolist() == [0, 1, 5] and len(tree.edges) == 3


@pytest.mark.parametrize("linkage", LINKAGES)
def test_hard_numbers(linkage):
    with pytest.raises(core.InputError, match="only 2 distinct rows"):
        core.hierarchical([1, 1, 1, 5, 5], linkage).cut(3)
    small = np.array([0, 1, 2.5, 10, 11.25, 13])
    assert core.hierarchical(1.7e9 + small, linkage).merges == pytest.approx(
        core.hierarchical(small, linkage).merges, rel=1e-12
    )
    assert core.hierarchical([[3, 4]], linkage).cut(1).tolist() == [0]


def test_parallel_and_mirrored_rows_are_not_told_apart():
    row = np.array([0.1, 0.7, 0.3])
    for metric, twin in (("cosine", row * 3.3), ("abs_correlation", 2 - row * 3.3)):
        with pytest.raises(core.InputError, match="only 2 distinct"):
            core.hierarchical([row, twin, (5, 1, 9)], "average", metric).cut(3)


@pytest.mark.parametrize("linkage", EUCLIDEAN_ONLY)
def test_linkages_of_averages_need_straight_lines(linkage):
    X = clumps(0, 20)
    with pytest.raises(core.InputError, match="only in straight-line"):
        core.hierarchical(X, linkage, "manhattan")
    whitened = X @ np.linalg.cholesky(np.linalg.inv(np.cov(X.T)))
    assert core.hierarchical(X, linkage, "mahalanobis").merges == pytest.approx(
        hierarchy.linkage(whitened, linkage)
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: core.hierarchical([1, 2], "nearest"), "must be one of"),
        (lambda: core.hierarchical(np.arange(20_001), "complete"), "at most 20,000 rows"),
        (lambda: core.spanning_tree(np.ones((100_001, 9))), "at most 100,000 rows"),
        (lambda: core.spanning_tree([1, np.nan]), "holds nan"),
        (lambda: core.spanning_tree([1, 2]).cut(0), "at least 1"),
        (lambda: core.spanning_tree([1, 2]).cut_at(np.nan), "at least 0"),
        (lambda: core.fuzzy_equivalence([1, 2]).cut(1.5), "from 0 to 1"),
        (lambda: core.fuzzy_equivalence([1, 2], c=0), "setting c"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(core.InputError, match=words):
        call()


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_input_is_left_alone_and_progress_is_reported(linkage):
    X, shares = clumps(3, 400), []
    core.hierarchical(X, linkage, progress=lambda share, task: shares.append(share))
    assert (clumps(3, 400) == X).all()
    assert shares and shares == sorted(shares) and 0 <= shares[0] <= shares[-1] <= 1


def test_fuzzy_equivalence_worked_example():
    relation = core.fuzzy_equivalence(FIVE_ROWS, "manhattan", c=0.1)
    assert relation.similarity()[0] == pytest.approx([1, 0.1, 0.8, 0.5, 0.3])
    assert {level: groups(relation.cut(level)) for level in (1, 0.8, 0.6, 0.5, 0.4)} == {
        1: [[1], [2], [3], [4], [5]],
        0.8: [[1, 3], [2], [4], [5]],
        0.6: [[1, 3], [2], [4, 5]],
        0.5: [[1, 3, 4, 5], [2]],
        0.4: [[1, 2, 3, 4, 5]],
    }


@given(tied_tables, st.sampled_from([None, 0.1, 0.7]), st.integers(0, 10))
def test_the_closure_is_the_limit_of_max_min_composition(X, c, tenths):
    relation, apart = core.fuzzy_equivalence(X, "manhattan", c), pdist(X, "cityblock")
    closed = np.maximum(1 - (c or 1 / (apart.max() or 1)) * squareform(apart), 0)
    assert relation.similarity() == pytest.approx(closed)
    for _ in range(6):
        closed = np.minimum(closed[:, :, None], closed).max(axis=1)
    assert relation.closure() == pytest.approx(closed)
    labels = relation.cut(tenths / 10)
    assert (np.equal.outer(labels, labels) == (closed.round(9) >= tenths / 10)).all()
