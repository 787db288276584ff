from dataclasses import replace

import pandas as pd
import pytest

from core import Settings
from core.project.carrying import carry_over, read_again, read_like
from core.project.project import Project
from core.project.shelf import Shelf
from core.project.sources import File

from .tables import as_file, customers, named_project

NAMES = ("Young", "Rich", "Loyal")


def copy_of(project, frame):
    return carry_over(project, read_like(project, as_file(frame, "corrected.csv")))


def test_a_copy_keeps_an_ignored_column_out():
    project = named_project()
    project = project.choosing(
        project.settings.with_preparation(roles={"visits": "ignored"}, weights={"age": 2})
    )
    kept, said = copy_of(project, customers().replace({"North": "N"}))
    assert kept.settings == project.settings and kept.result().prepared.features == ["age", "spend"]
    assert "roles and settings" in said and "keep their names" in said


@pytest.mark.parametrize(
    "correct",
    [
        lambda frame: frame.sample(frac=1, random_state=0),
        lambda frame: frame.drop(index=[0, 1, 35]).assign(CustomerID=range(57)),
        lambda frame: frame.assign(spend=frame["spend"] * 100),
        lambda frame: frame.assign(**(frame[["age", "spend", "visits"]] * 2))[["age", "spend", "visits"]],
        lambda frame: pd.concat([frame.assign(age=frame["age"] + 0.005, CustomerID=range(100, 160)), frame]),
    ],
)
def test_names_pass_to_the_same_members(correct):
    assert copy_of(named_project(), correct(customers()))[0].result().given_names == NAMES


def test_names_do_not_pass_to_other_rows_under_the_same_columns():
    others = customers().sample(frac=1, random_state=1)
    others = others.assign(CustomerID=range(500, 560), **(others[["age", "spend", "visits"]] + 0.005))
    kept, said = copy_of(named_project(), others)
    assert kept.result().given_names == () and "“Young”, “Rich” and “Loyal”" in said


def test_a_lost_column_takes_only_its_own_settings_along():
    project = named_project()
    chosen = {"features": ("age", "visits"), "weights": {"visits": 2, "age": 3}, "known_groups": "region"}
    project = project.choosing(project.settings.with_preparation(**chosen))
    kept, said = copy_of(project, customers().drop(columns="visits").assign(height=customers()["age"] % 1))
    assert kept.settings == Settings().with_preparation(
        features=("age",), weights={"age": 3}, known_groups="region"
    )
    assert "No longer in the file: “visits”" in said and "not clustered on: “height”" in said


@pytest.mark.parametrize("frame", [customers().head(50), customers().add_prefix("other ")])
@pytest.mark.parametrize(("method", "option"), [("density", "radius"), ("hierarchical", "height")])
def test_what_is_true_of_one_table_passes_to_no_other(frame, method, option):
    settings = (
        Settings(method, metric="manhattan").with_options(**{option: 2.0}).with_preparation(set_aside=(3,))
    )
    kept, _ = copy_of(named_project().choosing(settings), frame)
    assert kept.settings == Settings(method, metric="manhattan")


def test_another_table_gets_only_what_the_user_chose():
    project = named_project().suggesting(Settings("mixture", k=5))
    project = project.choosing(replace(project.settings, metric="mahalanobis"))
    kept, said = copy_of(project, customers().add_prefix("other "))
    assert kept.settings == Settings(metric="mahalanobis") and not kept.names and "Mahalanobis" in said


def test_a_k_passes_to_a_copy_and_to_no_other_table():
    project = Project(as_file(customers())).choosing(Settings(k=5), also=["method"])
    assert "k" in copy_of(project, customers().head(59))[0].chosen
    other, said = copy_of(project, customers().add_prefix("other "))
    assert other.awaits_answer and not other.chosen and not said


def test_no_suggestion_replaces_clusters_that_were_named():
    project = Project(as_file(customers()), Settings(k=2))
    assert project.with_answer().settings.k == 3
    kept, _ = copy_of(project.named(["Some", "Others"]), customers().replace({"North": "N"}))
    assert kept.with_answer().result().given_names == ("Some", "Others")


def test_a_way_of_reading_passes_only_to_a_file_that_needs_it():
    text = customers().to_csv(index=False)
    titled = "a,b,c,d,e\n1,2,3,4,5\n" + text
    earlier = Project(File("a.csv", titled.encode()).read_with(header_row=3))
    assert read_like(earlier, File("b.csv", titled.replace("North", "N").encode())).table.features[0] == "age"
    assert len(read_like(earlier, File("c.csv", text.encode())).table.frame) == 60


def test_names_outlast_a_misreading():
    project = named_project()
    misread = read_again(project, Project(project.source.read_with(header_row=2)))
    assert read_again(misread, Project(project.source)).result().given_names == NAMES


def test_the_shelf_knows_a_file_by_its_bytes_and_does_not_hold_them():
    project = named_project()
    shelf = Shelf().holding(project)
    assert shelf.projects[0].source.data == b"" and shelf.find(as_file(customers().head(59))) is None
    assert shelf.find(as_file(customers(), "renamed.csv")).result().given_names == NAMES
