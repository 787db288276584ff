from dataclasses import replace

import numpy as np
import pytest

from core import InputError, Settings
from core.project.grouping import Grouping
from core.project.names import Names
from core.project.project import Project

from .tables import as_file, customers, named_project

NAMES = ("Young", "Rich", "Loyal")


@pytest.mark.parametrize(
    "change",
    [
        lambda now: now.with_preparation(features=("visits", "age", "spend")),
        lambda now: now.with_preparation(features=("age", "spend")),
        lambda now: now.with_preparation(known_groups="region"),
        lambda now: replace(now, seed=7),
        lambda now: replace(now, method="hierarchical", metric="manhattan"),
        lambda now: replace(now, method="density", k=9),
    ],
)
def test_names_stay_with_their_members(change):
    project = named_project()
    assert project.choosing(change(project.settings)).result().given_names == NAMES


def test_names_follow_members_to_other_numbers():
    project = named_project()
    thinned = project.choosing(project.settings.with_preparation(set_aside=tuple(range(15))))
    assert thinned.result().sizes.tolist() == [20, 15, 10]
    assert thinned.result().given_names == ("Rich", "Young", "Loyal")


def test_a_split_cluster_gives_its_name_to_neither_half_and_gets_it_back():
    keys = np.arange(1, 13)
    whole, halves = Grouping(keys, np.repeat([0, 1], [8, 4])), Grouping(keys, np.repeat([0, 1, 2], 4))
    names = Names().given(whole, {0: "Big", 1: "Small"}).given(halves, {0: "Left"})
    assert names.of(halves) == ("Left", "", "Small") and names.of(whole) == ("Big", "Small")
    assert names.given(halves, {2: ""}).of(halves) == ("Left", "", "")


def test_names_of_columns_are_not_taken_for_names_of_rows():
    project = Project("wine", Settings("hierarchical", k=2, cluster_columns=True)).named(["A", "B"])
    kept = project.table.features[1:]
    assert set(project.choosing(project.settings.with_preparation(features=kept)).result().given_names) >= {
        "A"
    }
    assert project.choosing(Settings(k=2)).result().given_names == ()


def test_a_name_for_no_cluster_is_refused():
    with pytest.raises(InputError, match="3 clusters"):
        named_project().named("abcd")


def test_only_what_the_user_changed_counts_as_chosen():
    project = Project(as_file(customers())).suggesting(Settings("mixture", k=5))
    assert project.chosen == set()
    assert project.choosing(project.settings.with_k(4)).chosen == {"k"}
    assert project.choosing(project.settings, also=["method"]).chosen == {"method"}


@pytest.mark.parametrize(
    "change",
    [lambda now: replace(now, metric="manhattan"), lambda now: now.with_preparation(scaling="minmax")],
)
def test_a_cut_gives_way_to_its_k_when_distances_change(change):
    project = Project("wine", Settings("hierarchical", k=2).with_options(linkage="complete", height=8))
    found = project.result().k
    changed = project.choosing(change(project.settings))
    assert found > 2 and changed.settings.option("height") is None
    assert changed.settings.k == changed.result().k == found
    assert project.choosing(project.settings.with_preparation(known_groups="Cultivar")).settings.option(
        "height"
    )


def test_the_order_column_is_unmeasured_for_the_ordered_method_alone():
    project = Project(as_file(customers()))
    by_age = project.choosing(project.ordered_by("age", "ordered"))
    assert by_age.result().prepared.features == ["spend", "visits"]
    for settings in (by_age.settings_for("kmeans"), by_age.ordered_by(None, "ordered")):
        assert by_age.choosing(settings).result().prepared.features == ["age", "spend", "visits"]
    assert by_age.choosing(by_age.ordered_by("spend", "ordered")).result().prepared.features == [
        "age",
        "visits",
    ]
