from pathlib import Path

import pytest
from streamlit.runtime.state import SessionState

from core.methods.registry import METHODS
from tests.pages.driver import (
    current_result,
    errors,
    go_to,
    keyed,
    open_app,
    project,
    readable,
    set_settings,
    text,
    upload,
)

ROOT = Path(__file__).parents[2]
PENGUINS = (ROOT / "data/penguins.csv").read_bytes()


def downloads(app):
    return {button.proto.label: not button.proto.disabled for button in app.get("download_button")}


def give(app, key, content):
    return keyed(app.file_uploader, key).set_value((f"{key}.csv", content, "text/csv")).run()


def with_method(method):
    app = open_app()
    settings = project(app).settings
    set_settings(app, type(settings)(method, preparation=settings.preparation))
    return go_to(app, "take_away")


def test_opening_the_page_makes_no_file(monkeypatch):
    for name in ("report.report_html", "workbook.workbook_bytes", "labelled.labelled_csv"):
        monkeypatch.setattr(f"core.export.{name}", None)
    app = open_app("take_away")
    assert errors(app) == []
    assert downloads(app) == {"CSV": True, "Excel": True, "Report": True, "Model": True, "Project": True}
    assert "leading apostrophe" in text(app)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_offers_a_model_or_says_why_not(method):
    app = with_method(method)
    assert errors(app) == []
    assert ("Model" in downloads(app)) != any("no model" in readable(info.value) for info in app.info)


def test_rows_go_into_a_model_only_when_ticked():
    app = with_method("kmedoids")
    assert not downloads(app)["Model"]
    next(box for box in app.checkbox if box.label == "Include 3 rows of my table").check().run()
    assert downloads(app)["Model"]
    app.sidebar.number_input(key="k").set_value(4).run()
    assert not downloads(app)["Model"]


def test_a_new_file_is_labelled_and_kept_and_changes_nothing():
    app = open_app("take_away")
    before = current_result(app)
    give(app, "new_file", PENGUINS)
    assert "342 of 344 rows were labelled" in readable(app.success[0].value)
    assert app.dataframe[0].value["Rows"].tolist() == before.sizes.tolist()
    assert current_result(app) is before
    go_to(go_to(app, "clusters"), "take_away")
    assert "Labelled CSV" in downloads(app)


def test_a_saved_model_is_used_in_place_of_the_current_one():
    app = give(open_app("take_away"), "new_file", PENGUINS)
    give(app, "model_file", (ROOT / "tests/fixtures/model-v1.json").read_bytes())
    assert app.dataframe[0].value["Name"].tolist() == ["Small", "Middling", "大"]
    assert "not a Flockview model" in errors(give(app, "model_file", b"{"))[0]


def test_a_file_and_a_model_that_arrive_together_are_both_taken():
    app = open_app("label")
    keyed(app.file_uploader, "new_file").set_value(("new.csv", PENGUINS, "text/csv"))
    give(app, "model_file", (ROOT / "tests/fixtures/model-v1.json").read_bytes())
    assert app.dataframe[0].value["Name"].tolist() == ["Small", "Middling", "大"]


def test_a_missing_column_is_named_and_a_doubt_is_asked_about():
    app = give(open_app("take_away"), "new_file", b"a,b\n1,2\n3,4\n")
    assert "no column named “Bill length (mm)”" in errors(app)[0]
    give(app, "new_file", b"Bill length (mm);Flipper length (mm)\n39,125;181\n47,250;215\n")
    app.button(key="answer ,").click().run()
    assert "2 of 2 rows were labelled, and 0" in readable(app.success[0].value)


def test_a_large_table_is_prepared_on_request():
    rows = "".join(f"{n % 3 * 9 + n % 7 / 7},{n % 11 / 3}\n" for n in range(2_500))
    app = go_to(upload(open_app(), "x,y\n" + rows), "take_away")
    assert "Excel" not in downloads(app)
    assert "Excel" in downloads(app.button(key="prepare Excel").click().run())


def test_the_snippet_names_the_uploaded_file():
    app = go_to(upload(open_app(), PENGUINS, "birds.csv"), "take_away")
    app.session_state["take_away_tab"] = "Do it in Python"
    assert "fv.read_table('birds.csv')" in app.run().code[0].value


def test_a_click_and_a_file_outlast_a_callback_that_was_cut_short(monkeypatch):
    app = open_app()
    app.sidebar.segmented_control(key="source").set_value("upload").run()
    monkeypatch.setattr(SessionState, "_call_callbacks", lambda *_, **__: None)
    app.sidebar.radio(key="metric").set_value("manhattan")
    app.sidebar.file_uploader[0].set_value(("birds.csv", PENGUINS, "text/csv")).run()
    assert (project(app).table.name, project(app).settings.metric) == ("birds.csv", "manhattan")
