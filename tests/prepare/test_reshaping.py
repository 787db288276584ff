import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import haversine_distances

from core import (
    InputError,
    Preparation,
    Settings,
    labelled_lines,
    labelled_table,
    make_model,
    table_from_frame,
)
from core.cli import main
from core.model.file import model_bytes, model_from_bytes
from core.model.new_rows import label_new_rows
from core.pipeline import Pipeline
from core.prepare.reasons import Reason
from core.prepare.reshaping.planning import shaped
from core.prepare.reshaping.things import likely_things
from core.prepare.steps import StepKind
from core.project.carrying import carry_over
from core.project.links import Link, from_query, to_query
from core.project.project import Project
from core.project.sources import File

from . import planted
from .planted import GROUPS, N, clustered, found, steps


def saved(result):
    return model_from_bytes(model_bytes(make_model(result)))


def project_of(frame):
    project = Project(File("t.csv", frame.to_csv(index=False).encode()))
    return project.suggesting(project.settings)


def shoppers():
    lines = planted.log(orders=(25, 25, 25), amounts=(50, 50, 50), quiet_days=(0, 0, 0))
    own = np.array(["Food", "Toys", "Garden"])[lines.Customer.str[1:].astype(int) % 3]
    return lines.assign(Aisle=lines.Aisle.where(np.arange(len(lines)) % 4 == 0, own))


@pytest.mark.parametrize(
    ("make", "per"), [(planted.log, "Customer"), (shoppers, "Customer"), (planted.long_curves, "Shop")]
)
def test_things_are_recognised_found_and_labelled_again(make, per):
    frame = make()
    assert likely_things(table_from_frame(frame))[0].column == per
    result = clustered(frame, per=per)
    assert found(result) >= 0.9
    assert labelled_table(result)[per].tolist() == frame[per].unique().tolist()
    of_lines = result.labels[pd.factorize(frame[per])[0]]
    assert (labelled_lines(result)["cluster"] == of_lines + 1).all()
    model = saved(result)
    assert (model.assign(frame).labels == of_lines).all()
    assert (label_new_rows(model, table_from_frame(frame)).assignment.labels == result.labels).all()
    few = frame[frame[per].isin(frame[per].unique()[:7:3])]
    assert (model.assign(few).labels == of_lines[few.index]).all()


@pytest.mark.parametrize("make", [planted.plain, planted.categories, planted.curves, planted.places])
def test_nothing_is_asked_of_a_table_of_things(make):
    assert likely_things(table_from_frame(make().assign(ID=np.arange(N)))) == []


def test_summaries_equal_a_group_by():
    frame = planted.log()
    frame.loc[5, "Amount"], frame.loc[400, "Customer"], frame.loc[401, "Date"] = np.nan, None, pd.NaT
    asked = [("Customer", "count"), ("Date", "count"), ("Amount", "sum"), ("Amount", "average")]
    asked += [("Date", "recency"), ("Aisle", "shares")]
    built = shaped(table_from_frame(frame), Preparation(per="Customer", summaries=asked))
    groups = frame.groupby("Customer", sort=False)
    expected = [groups.size(), groups.Date.nunique(), groups.Amount.sum(), groups.Amount.mean()]
    expected += [(frame.Date.max() - groups.Date.max()).dt.days]
    expected += [100 * pd.crosstab(frame.Customer, frame.Aisle, normalize="index")]
    assert_allclose(built.frame[built.features], pd.concat(expected, axis=1))
    assert built.frame.Tier.tolist() == groups.Tier.first().tolist()
    assert built.reasons[Reason.NO_OWNER].tolist() == [400]


def test_a_model_needs_only_the_columns_that_were_clustered():
    frame = planted.log()
    model = saved(clustered(frame, per="Customer"))
    assert (model.assign(frame.drop(columns=["Aisle", "Tier"])).labels == model.assign(frame).labels).all()


def test_a_log_is_pivoted_into_totals():
    frame = planted.log()
    built = shaped(table_from_frame(frame), Preparation(per="Customer", across="Aisle"))
    assert_allclose(built.frame[built.features], frame.pivot_table("Amount", "Customer", "Aisle", "sum", 0))


def test_spend_is_price_times_quantity_and_orders_count_once():
    frame = pd.DataFrame(
        {
            "InvoiceNo": list("aabc"),
            "CustomerID": list("xxxy"),
            "Quantity": [2, 1, 3, 5],
            "UnitPrice": [1, 4, 2, 9],
        }
    )
    roles = {"InvoiceNo": "identifier", "Quantity": "feature", "UnitPrice": "feature"}
    built = shaped(table_from_frame(frame, roles=roles), Preparation(per="CustomerID")).frame
    assert built[["Invoice count", "Total Quantity × UnitPrice"]].to_numpy().tolist() == [[2, 12], [1, 45]]


def test_a_long_table_is_pivoted_into_curves():
    frame = planted.long_curves().drop(index=3)
    ready = clustered(frame, per="Shop", compare="level").prepared
    expected = frame.pivot(index="Shop", columns="Year", values="Takings").loc[frame.Shop.unique()]
    assert_allclose(ready.observed, expected)
    assert ready.course.times.tolist() == list(range(1990, 2014))


def test_rows_and_columns_can_be_swapped():
    genes = (
        planted.genes(columns=400).set_axis([f"Sample {n}" for n in range(60)]).T.reset_index(names="Gene")
    )
    result = clustered(genes, swap=True)
    assert found(result) >= 0.9 and result.prepared.row_names([1]) == ["Sample 1"]
    assert (label_new_rows(saved(result), table_from_frame(genes)).assignment.labels == result.labels).all()


def test_only_some_rows_are_kept():
    frame = planted.plain().assign(Region=np.where(np.arange(N) % 2, "East", "West"))
    result = clustered(frame, keep=[("Region", ["east"]), ("Age", 30, None)])
    expected = np.flatnonzero((frame.Region == "East") & (frame.Age >= 30))
    assert result.prepared.rows.tolist() == expected.tolist()
    assert_allclose(result.prepared.X.mean(axis=0), 0, atol=1e-9)
    assert np.flatnonzero(saved(result).assign(frame).labels >= 0).tolist() == expected.tolist()
    lines = planted.log()
    recent = clustered(
        lines, per="Customer", keep=[("Date", "2024-12-01", "2024-12-31")]
    ).prepared.table.frame
    assert recent["Number of lines"].sum() == (lines.Date >= "2024-12-01").sum()


@pytest.mark.parametrize(
    ("choices", "complaint"),
    [
        ({"per": "Who"}, "no column “Who”"),
        ({"per": "Customer", "summaries": [("Aisle", "sum")]}, "needs a column of numbers"),
        ({"per": "Customer", "keep": [("Aisle", ["Cars"])]}, "No line"),
        ({"keep": [("Aisle", 1, 2)]}, "holds text"),
        ({"keep": [("Date", "soon", None)]}, "must be dates"),
        ({"keep": [("Amount", 1e9, None)]}, "No row is left"),
        ({"across": "Aisle"}, "need per"),
    ],
)
def test_bad_choices_are_refused_in_words(choices, complaint):
    with pytest.raises(InputError, match=complaint):
        clustered(planted.log(), **choices)


def test_a_damaged_plan_is_refused():
    content = json.loads(model_bytes(make_model(clustered(planted.log(), per="Customer"))))
    content["reshaping"]["summaries"][2]["period"] = ["never", 3]
    with pytest.raises(InputError, match="damaged"):
        model_from_bytes(json.dumps(content).encode())


def test_places_are_measured_on_the_globe():
    frame = planted.places()
    result = clustered(frame)
    assert found(result) == 1 and StepKind.GLOBE in steps(result)
    own = np.radians(frame[["Latitude", "Longitude"]][result.labels == 0])
    assert result.diameters().lengths[0] == pytest.approx(6371 * haversine_distances(own).max())
    assert (saved(result).assign(frame).labels == result.labels).all()


def test_a_distance_that_is_named_stays_even_for_places():
    pipeline = Pipeline(table_from_frame(planted.places()))
    assert pipeline.run(Settings()).settings.metric == "great_circle"
    assert pipeline.run(Settings(metric="euclidean")).settings.metric == "euclidean"


def test_a_place_beside_many_columns_only_describes():
    result = clustered(
        planted.plain().join(planted.places().sample(frac=1, random_state=0, ignore_index=True))
    )
    assert found(result) == 1 and result.prepared.describing == ["Longitude", "Latitude"]


def test_the_globe_comes_and_goes_with_the_columns_unless_a_distance_was_chosen():
    project = project_of(planted.places().assign(Height=planted.plain().Age))
    assert project.settings.metric == "great_circle"
    wider = project.choosing(project.settings.with_preparation(features=("Latitude", "Height")))
    assert wider.result().settings.metric == "euclidean"
    flat = project.choosing(replace(project.settings, metric="euclidean"))
    assert flat.result().settings.metric == "euclidean"


def test_a_link_and_a_corrected_copy_keep_the_things():
    frame = planted.log()
    project = project_of(frame)
    chosen = Preparation(per="Customer", features=("Total Amount", "Aisle: Toys (%)"), undone=["logs"])
    project = project.choosing(Settings(preparation=chosen)).named({0: "First"})
    query = to_query(Link.to(project, {}))
    assert not any(word in str(query) for word in ("Customer", "Amount", "Toys"))
    assert from_query(query).for_table(project.table).settings == project.settings
    kept, _ = carry_over(project, project_of(frame[frame.Aisle != "Toys"]))
    assert kept.settings.preparation == replace(chosen, features=("Total Amount",))
    kept, _ = carry_over(project, project_of(frame.iloc[:-3]))
    assert "First" in kept.result().given_names
    assert carry_over(project, project_of(frame.drop(columns="Customer")))[0].result().k == 3


def test_the_command_names_per_and_then_takes_it(tmp_path, capsys):
    file, things, lines, model = (tmp_path / name for name in ("log.csv", "t.csv", "l.csv", "m.json"))
    planted.log().to_csv(file, index=False)
    assert main(["run", str(file), "--k", "3"]) == 0
    assert '--per "Customer"' in capsys.readouterr().out.splitlines()[0]
    outputs = ["--out", things, "--lines", lines, "--model", model]
    assert main(list(map(str, ["run", file, "--k", 3, "--per", "Customer", *outputs]))) == 0
    first = pd.read_csv(things)
    assert first.groupby(GROUPS).cluster.nunique().tolist() == [1, 1, 1]
    assert pd.read_csv(lines).groupby("Customer").cluster.first().tolist() == first.cluster.tolist()
    assert main(list(map(str, ["assign", model, file, "--out", things]))) == 0
    assert pd.read_csv(things).cluster.equals(first.cluster)


def test_a_blank_in_a_new_row_does_not_pull_it_to_the_middle():
    frame = planted.plain()
    result = clustered(frame)
    assert (
        saved(result).assign(frame.assign(Age=np.nan, Visits=np.nan)).labels == result.labels
    ).mean() > 0.98


def test_a_model_finds_a_filters_column_as_it_finds_the_others():
    lines = planted.log()
    result = clustered(lines, per="Customer", keep=[("Aisle", ["Food"])], summaries=[("Amount", "sum")])
    renamed = lines.rename(columns=str.upper)
    assert (saved(result).assign(renamed).labels >= 0).tolist() == (lines.Aisle == "Food").tolist()
    frame = planted.plain().assign(Region=np.where(np.arange(N) % 2, "East", "West"))
    model = saved(clustered(frame, keep=[("Region", ["East"])]))
    assert (model.assign(frame.rename(columns=str.upper)).labels >= 0).sum() == N // 2
    assert (model.assign(frame.drop(columns="Region")).labels >= 0).all()


def test_a_swap_with_no_line_left_says_so():
    with pytest.raises(InputError, match="No line"):
        clustered(planted.plain(), swap=True, keep=[("Age", 500, None)])


def test_an_empty_column_is_no_pivot():
    with pytest.raises(InputError, match="“Note” is empty"):
        clustered(planted.log().assign(Note=np.nan), per="Customer", across="Note", features=["Amount"])
