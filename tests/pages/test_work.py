"""Work done out of order is not lost, and every control shows what is in force."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core import Settings
from core.project.file import project_bytes
from core.project.links import Link, to_query
from core.project.project import Project
from core.tables.drawing import Drawing
from tests.browser.work import workbook_file
from tests.project.tables import as_file, customers, named_project
from tests.project.test_file import with_labels

from .driver import (
    APP,
    current_result,
    errors,
    go_to,
    keyed,
    open_app,
    press,
    project,
    readable,
    set_settings,
    text,
    upload,
)

CSV = as_file(customers()).data
OTHER = "p,q\n1,2\n3,5\n8,1\n9,9\n4,4\n2,7\n"


def notice(app):
    return " ".join(readable(info.value) for info in app.info)


def with_a_name(app):
    return go_to(app, "clusters").text_input(key="name_0").set_value("Young").run()


def follow(query):
    app = AppTest.from_file(APP, default_timeout=180)
    app.query_params.update(query)
    return app.run()


@pytest.mark.parametrize("between", ["nothing", "a wrong file", "removal"])
def test_a_corrected_copy_keeps_the_work_and_says_so(between):
    app = upload(open_app("clusters"), CSV)
    app.sidebar.multiselect(key="features").set_value(["age", "spend"]).run()
    with_a_name(app)
    if between == "a wrong file":
        upload(app, OTHER, "wrong.csv")
    elif between == "removal":
        assert project(press(app, "Remove")).source == "penguins"
    result = current_result(upload(app, as_file(customers().drop(index=5)).data, "corrected.csv"))
    assert (result.prepared.features, result.given_names[0]) == (["age", "spend"], "Young")
    assert "Kept from table.csv" in notice(app) and "keep their names" in notice(app)
    result = current_result(press(app, "Start afresh"))
    assert (len(result.prepared.features), result.given_names) == (3, ())


def test_each_sheet_keeps_its_own_work(tmp_path):
    app = with_a_name(upload(open_app(), workbook_file(tmp_path).read_bytes(), "book.xlsx"))
    set_settings(app, project(app).settings.with_preparation(set_aside=(3,)))
    assert len(current_result(app.sidebar.selectbox(key="sheet").set_value("People").run()).labels) == 45
    result = current_result(app.sidebar.selectbox(key="sheet").set_value("Titled").run())
    assert (len(result.labels), result.given_names[0]) == (59, "Young")


def test_what_is_chosen_after_clicking_upload_is_meant_for_the_file():
    app = open_app().sidebar.number_input(key="k").set_value(6).run()
    app.sidebar.segmented_control(key="source").set_value("upload").run()
    app.sidebar.radio(key="metric").set_value("manhattan").run()
    assert project(upload(app, CSV)).settings.metric == "manhattan" and "k" not in project(app).chosen
    app = open_app().sidebar.segmented_control(key="source").set_value("upload").run()
    app.sidebar.number_input(key="k").set_value(5).run()
    assert current_result(upload(app, CSV)).k == 5


def test_a_links_settings_outlast_wrong_files_and_a_look_at_an_example():
    chosen = Settings(k=4).with_preparation(features=("age", "spend"), set_aside=(1,))
    app = follow(to_query(Link.to(Project(as_file(customers()), chosen), {})))
    assert "needs its file" in text(app) and not app.sidebar.radio
    assert "still wait" in notice(upload(app, OTHER))
    app.sidebar.segmented_control(key="source").set_value("example").run()
    assert project(upload(app, as_file(customers().head(40)).data)).settings == chosen.with_preparation(
        set_aside=()
    )
    assert project(upload(app, CSV)).settings == chosen


def test_a_refusal_can_be_closed_and_stays_on_its_page():
    app = upload(open_app(), "")
    assert errors(app) and not errors(press(app, "Close"))
    assert errors(upload(app, "")) and not errors(go_to(app, "clusters"))


def test_saved_clusters_show_on_every_results_page_until_the_new_ones_are_taken():
    saved = with_labels(named_project(), [0] * 28 + [1] * 21 + [2] * 11)
    app = upload(open_app(), project_bytes(saved), "old.flockview")
    assert "finds other clusters" in notice(app)
    for page in ("clusters", "trust", "geometry", "take_away"):
        assert not errors(go_to(app, page)) and "saved in the project" in notice(app)
    assert current_result(app).sizes.tolist() == [28, 21, 11]
    assert current_result(press(go_to(app, "kmeans"), "Use this result")).sizes.tolist() == [30, 20, 10]


def test_a_cut_the_k_box_and_the_title_agree_under_another_distance():
    app = open_app("hierarchical").sidebar.number_input(key="height_typed").set_value(5.0).run()
    k = current_result(app).k
    app.sidebar.radio(key="metric").set_value("manhattan").run()
    assert k > 3 and app.sidebar.number_input(key="k").value == k and f"into {k} clusters" in text(app)
    assert app.sidebar.number_input(key="height_typed").value is None


def test_distances_are_compared_at_the_k_that_a_cut_gives():
    app = follow({"example": "iris", "method": "hierarchical", "options": '{"height":5}'})
    go_to(app, "compare").segmented_control(key="compared").set_value("metric").run()
    assert set(app.dataframe[0].value["Clusters"]) == {app.sidebar.number_input(key="k").value} != {3}


def test_an_order_column_stays_a_feature_of_other_methods():
    app = go_to(upload(open_app(), CSV), "ordered").sidebar.selectbox(key="order_by").set_value("age").run()
    assert "does not measure it" in text(app) and "age" not in current_result(app).prepared.features
    assert "age" in current_result(press(go_to(app, "kmeans"), "Use this result")).prepared.features


def test_a_cleared_drawing_gives_way_to_the_file():
    app = (
        go_to(upload(open_app(), CSV), "hands_on").segmented_control(key="hands_mode").set_value("draw").run()
    )
    app.session_state["visit"].earlier_drawings.append(Drawing.of([(1, 2), (3, 4)]))
    assert project(press(app.run(), "Undo")).table.name == "Your drawing"
    assert project(press(app, "Clear")).table.name == "table.csv"


def test_an_error_is_not_offered_as_a_result():
    app = open_app("hierarchical").sidebar.radio(key="metric").set_value("manhattan").run()
    assert errors(go_to(app, "mixture")) and "Use this result" not in [button.label for button in app.button]


def test_run_b_is_kept_once():
    app = press(open_app("race"), "Keep run B's settings")
    assert project(app).settings.metric == "manhattan"
    assert "Keep run B's settings" not in [button.label for button in app.button]


def test_the_exponent_is_one_value_wherever_it_is_set():
    app = follow({"metric": "minkowski"})
    app.session_state["distances_tab"] = "The shape of “near”"
    go_to(app, "distances").select_slider(key="ball_p").set_value(5).run()
    assert app.sidebar.number_input(key="p").value == 5
    app.session_state["distances_tab"] = "The shape of “near”"
    assert app.sidebar.number_input(key="p").set_value(7.0).run().select_slider(key="ball_p").value == 7


def edit_column(app, name, **edits):
    app.session_state["data_tab"] = "What each column is for"
    editor = next(table for table in app.run().dataframe if "Role" in table.value)
    states, row = app._tree.get_widget_states(), editor.value["Column"].tolist().index(name)
    change = {"edited_rows": {row: edits}, "added_rows": [], "deleted_rows": []}
    states.widgets.add(id=editor.proto.id, string_value=json.dumps(change))
    return app._run(states)


def columns_shown(app):
    app.session_state["data_tab"] = "What each column is for"
    return next(table.value for table in app.run().dataframe if "Role" in table.value).set_index("Column")


def test_a_second_row_name_takes_over():
    people = customers().assign(Name=[f"Ann {n}" for n in range(60)], Surname=[f"Lee {n}" for n in range(60)])
    app = edit_column(upload(open_app("data"), as_file(people).data), "Surname", Role="Row name")
    assert current_result(app).prepared.row_names([2]) == ["Lee 2"]
    assert columns_shown(app)["Role"].tolist().count("Row name") == 1


def test_a_weight_shows_only_where_it_counts():
    app = edit_column(upload(open_app("data"), CSV), "age", Weight=3)
    assert columns_shown(app)["Weight"].dropna().to_dict() == {"age": 3, "spend": 1, "visits": 1}
    assert "not clustered on" in errors(edit_column(app, "CustomerID", Weight=2))[0]
    set_settings(app, replace(project(app).settings, metric="mahalanobis"))
    assert columns_shown(app)["Weight"]["age"] == 1 and "Weights cancel out" in text(app)


def test_a_model_dropped_on_the_uploader_opens_the_page_that_uses_it(tmp_path):
    model = (Path(__file__).parents[1] / "fixtures" / "model-v1.json").read_bytes()
    app = upload(open_app(), model, "birds.json")
    assert "Labelling with the saved model birds.json" in text(app) and project(app).source == "penguins"


def test_a_new_file_offers_its_sheets(tmp_path):
    app = go_to(upload(open_app(), "h,w\n1,2\n3,5\n8,1\n9,9\n"), "label")
    assert "Labelling with the current clusters" in text(app) and "table.csv" in text(app)
    keyed(app.file_uploader, "new_file").set_value(("b.xlsx", workbook_file(tmp_path).read_bytes(), "")).run()
    assert "no column named" in errors(app)[0]
    assert "45 of 45 rows" in readable(
        (app.selectbox(key="new_sheet").set_value("People").run().success or app.warning)[0].value
    )


def test_the_report_tries_as_many_clusters_as_the_screen(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "core.export.report.report_html", lambda result, sweep, *_, **__: asked.append(sweep) or ""
    )
    rows = "".join(f"{n % 12 * 9 + n % 7 / 7},{n % 12 % 5 * 9 + n % 11 / 11}\n" for n in range(2_100))
    app = upload(open_app("clusters"), "x,y\n" + rows)
    app.session_state["visit"].choices["most_k"] = 13
    go_to(app, "take_away").button(key="prepare Report").click().run()
    assert asked[0].candidates[-1].k == 13
