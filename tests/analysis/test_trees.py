import io

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import core
from core.analysis import merges
from core.analysis.working.tables import as_sheet, worked
from core.analysis.working.trees import equivalence_working, hierarchical_working
from core.export.spreadsheet import csv_bytes
from core.methods.trees.hierarchical import LINKAGES
from core.metrics import embed
from tests.oracles import clumps
from tests.runs import FIVE_ROWS, run_on


def working_of(result):
    return hierarchical_working(result.prepared, result.dataset.space, result.dataset.points, result.fit)


@pytest.mark.parametrize("linkage", ["single", "average", "ward", "centroid"])
def test_cophenetic_correlation_is_scipys(linkage):
    X = clumps(0)
    found = merges.cophenetic_correlation(core.hierarchical(X, linkage), *embed(X, "euclidean"))
    assert found.correlation == pytest.approx(hierarchy.cophenet(hierarchy.linkage(X, linkage), pdist(X))[0])
    assert not found.note


def test_cophenetic_correlation_says_when_it_is_sampled_or_undefined():
    X = clumps(0, 2_400, 2)
    found = merges.cophenetic_correlation(core.hierarchical(X), *embed(X, "euclidean"))
    exact = hierarchy.cophenet(hierarchy.linkage(X, "ward"), pdist(X))[0]
    assert found.correlation == pytest.approx(exact, abs=0.01) and "random 2,000 rows" in found.note
    for rows in ([1], [1, 2], [1, 2, 3, 4]):
        found = merges.cophenetic_correlation(core.spanning_tree(rows), *embed(rows, "euclidean"))
        assert np.isnan(found.correlation) and "not defined" in found.note


def test_the_schedule_and_the_edges_by_hand():
    result = run_on([0, 1, 5, 7.5], "spanning_tree", 2)
    assert merges.merge_schedule(result.prepared, result.fit.tree).to_numpy().tolist() == [
        [1, "Row 1", "Row 2", 1, 2, 3],
        [2, "Row 3", "Row 4", 2.5, 2, 2],
        [3, "Step 1", "Step 2", 4, 4, 1],
    ]
    assert merges.edge_table(result.prepared, result.fit.tree, 2).to_numpy().tolist() == [
        ["Row 2", "Row 3", 4, 2, True],
        ["Row 3", "Row 4", 2.5, 3, False],
        ["Row 1", "Row 2", 1, 1, False],
    ]


def test_heatmap_cells_are_the_averages_of_branches():
    X = clumps(1, 60, 5)
    tree, matrix, scores = core.hierarchical(X), squareform(pdist(X)), (X - X.mean(0)) / X.std(0, ddof=1)
    members = [tree.rows_of(node) for node in tree.branches(7)]
    values, columns = merges.branch_profiles(X, tree, 7, 4)
    assert len(set(columns)) == 4
    assert values == pytest.approx(np.array([scores[rows].mean(axis=0)[columns] for rows in members]))
    assert merges.branch_distances(matrix, tree, 7) == pytest.approx(
        np.array([[matrix[np.ix_(a, b)].mean() for b in members] for a in members])
    )


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("tied", [False, True])
def test_the_marked_entry_is_the_least_and_is_the_runs_height(linkage, tied):
    X = clumps(2, 14, 2)
    result = run_on(X.round() if tied else X, "hierarchical", 2, linkage=linkage)
    data, *steps, clusters = working_of(result)
    assert data.cells.to_numpy().tolist() == result.prepared.X.tolist()
    assert [len(step.cells) for step in steps] == list(range(14, 1, -1))
    for step, height in zip(steps, result.fit.tree.heights, strict=True):
        cells = step.cells.to_numpy()
        assert cells[step.marked[0]] == pytest.approx(height, abs=1e-7)
        assert cells[np.tril_indices(len(cells), -1)].min() == pytest.approx(height, abs=1e-7)
    assert clusters.cells["Cluster"].tolist() == (result.labels + 1).tolist()


def test_the_working_of_the_farm_regions():
    example = core.EXAMPLES["farms"]
    settings = core.Settings("hierarchical", 3, "manhattan", preparation=example.settings.preparation)
    steps = working_of(core.run(example.table, settings.with_options(linkage="direct")))
    assert "“G4” and “G9” merge" in steps[1].sentence and "struck out" in steps[2].sentence
    assert steps[2].cells.loc["G4 + G9", "G3"] == pytest.approx(1.2189, abs=5e-5)


def test_the_working_of_the_fuzzy_example():
    result = run_on(FIVE_ROWS, "fuzzy_equivalence", metric="manhattan", c=0.1, level=0.5)
    tables = {
        table.title: table.cells.to_numpy() for table in equivalence_working(result.prepared, result.fit)
    }
    assert tables["R² = R ∘ R"][0] == pytest.approx([1, 0.3, 0.8, 0.5, 0.5])
    assert tables["R⁴ = R² ∘ R²"][0] == pytest.approx([1, 0.4, 0.8, 0.5, 0.5])
    assert tables["The closure"] == pytest.approx(tables["R⁴ = R² ∘ R²"]) and len(tables) == 8
    assert tables["The cut at λ = 0.5"][0].tolist() == [1, 0, 1, 1, 1]


def test_the_download_keeps_digits_marks_and_text():
    table = worked("Step", "Why.", [[1 / 3, np.nan], [-2, 5]], ["=1+1", "b"], ["x", "x"], [(1, 0)])
    lines = pd.read_csv(io.BytesIO(csv_bytes(as_sheet([table]))), keep_default_na=False).to_numpy().tolist()
    assert lines[3:6] == [["'=1+1", repr(1 / 3), ""], ["b", "-2.0", "5.0"], ["Marked", "b × x", ""]]
