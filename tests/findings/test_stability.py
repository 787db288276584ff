from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score

from core.examples import EXAMPLES
from core.findings.known_groups import known_groups
from core.findings.stability import Repeatability, repeatability, sensitivity
from core.pipeline import run
from core.settings import Settings
from core.tables.table import table_from_frame
from tests.findings.tables import pipeline_of, separated


def test_separated_groups_always_come_back():
    found = repeatability(pipeline_of(separated(np.random.default_rng(0), 3, 5, 200)).run(Settings(k=3)))
    assert found.jaccards.tolist() == [1, 1, 1]
    assert found.sentence.startswith("Every cluster")


def test_only_the_group_that_was_cut_in_two_fails_to_come_back():
    X = np.random.default_rng(0).normal(size=(260, 12))
    X[:60] = X[:60] / 5 + 10
    result = pipeline_of(X).run(Settings(k=3).with_preparation(scaling="none"))
    found = repeatability(result)
    assert result.sizes[2] == 60
    assert found.jaccards[2] == 1
    assert found.jaccards[:2].max() < 0.75
    assert found.sentence.startswith("1 of the 3 clusters comes back")


def test_grades():
    found = Repeatability(np.array([0.59, 0.6, 0.74, 0.75, 0.84, 0.85, np.nan]), "")
    assert [grade.split()[0] for grade in found.grades[:6]] == [
        "Not",
        "Doubtful",
        "Doubtful",
        "Fairly",
        "Fairly",
        "Highly",
    ]
    assert found.grades[6] == "Not measured"


def test_the_rows_that_change_are_those_of_a_real_rerun():
    example = EXAMPLES["iris"]
    result = run(example.table, example.settings)
    found = sensitivity(result)
    variations = {each.label: each for each in found.variations}
    assert not len(variations["Seed 1"].rows)
    for label, settings in {
        "Scaling: Z-score": example.settings.with_preparation(scaling="zscore"),
        "Distance: City blocks (Manhattan)": replace(example.settings, metric="manhattan"),
    }.items():
        other = run(example.table, settings).labels
        usual = pd.Series(result.labels).groupby(other).transform(lambda own: own.mode()[0])
        assert variations[label].rows.tolist() == np.flatnonzero(usual != result.labels).tolist() != []
        assert variations[label].ari == pytest.approx(adjusted_rand_score(other, result.labels))
    assert set(found.wavering) == {row for each in found.variations for row in each.rows}


def test_known_groups_leave_blanks_out():
    example = EXAMPLES["penguins"]
    result = run(example.table, example.settings)
    found, sexes = known_groups(result, "Sex"), result.prepared.column("Sex")
    assert found.counts.tolist() == pd.crosstab(result.labels, sexes)[found.groups].to_numpy().tolist()
    assert found.ari == pytest.approx(adjusted_rand_score(sexes.dropna(), result.labels[sexes.notna()]))
    assert found.note.startswith("9 rows are left out")


def test_a_cut_by_height_is_as_repeatable_as_the_same_cut_by_k():
    pipeline = pipeline_of(separated(np.random.default_rng(0), 4, 2, 300))
    by_k = pipeline.run(Settings("hierarchical", k=4))
    heights = linkage(by_k.prepared.X, "ward")[:, 2]
    by_height = pipeline.run(by_k.settings.with_options(height=0.95 * heights[-3]))
    assert (by_height.labels == by_k.labels).all()
    assert repeatability(by_height).jaccards.tolist() == repeatability(by_k).jaccards.tolist()


def test_a_radius_is_carried_over_to_other_scalings():
    rng = np.random.default_rng(0)
    X = np.array([[0, 0], [30, 0], [15, 30]])[np.arange(300) % 3] + rng.uniform(-3, 3, (300, 2))
    result = pipeline_of(X).run(Settings("density").with_options(radius=2.5).with_preparation(scaling="none"))
    found = sensitivity(result)
    assert result.k == 3 and len(found.variations) == 5 and not len(found.wavering)


@pytest.mark.parametrize("metric", ["great_circle", "gower"])
def test_no_scaling_is_tried_where_it_is_refused_or_changes_nothing(metric):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(0, 50, (30, 2)), columns=["lat", "lon"])
    found = sensitivity(run(table_from_frame(frame), Settings(k=2, metric=metric)))
    assert not found.notes and not any("Scaling" in each.label for each in found.variations)
