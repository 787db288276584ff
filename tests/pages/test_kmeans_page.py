import base64
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from core.examples import EXAMPLES
from core.figures.animations.kmeans_captions import CENTRE_NAMES
from core.metrics import METRICS
from core.tables.generators import SHAPES
from tests import oracles
from tests.pages.driver import charts, current_result, errors, go_to, open_app, project, text, upload

ROWS = oracles.clumps(5, 120, 3) * [1, 1000, 1]
CSV = pd.DataFrame(ROWS, columns=["age", "income", "visits"]).rename_axis("CustomerID").to_csv()


def last_colours(app):
    figure = charts(app)[0]
    last = figure["frames"][-1]
    rows = [trace["name"] for trace in figure["data"]].index("Rows")
    return np.frombuffer(
        base64.b64decode(last["data"][last["traces"].index(rows)]["marker"]["color"]["bdata"]), np.uint8
    )


def test_the_first_screen_is_a_plain_run_worth_watching():
    app = open_app()
    assert not errors(app) and len(charts(app)[0]["frames"]) > 16
    assert {step.kind for step in current_result(app).fit.history} == {"start", "move"}
    assert "2 rows are not clustered" in text(app)


def test_an_upload_is_scaled_and_clustered_with_no_setting_touched():
    app = upload(open_app(), CSV)
    z = (ROWS - ROWS.mean(axis=0)) / ROWS.std(axis=0)
    expected = KMeans(current_result(app).k, n_init=20, random_state=0).fit_predict(z)
    assert adjusted_rand_score(last_colours(app), expected) == 1
    assert app.sidebar.selectbox(key="scaling").options[0] == "Automatic (z-score)"


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_ends_on_its_result(name):
    app = open_app().sidebar.selectbox(key="example").set_value(name).run()
    app.session_state["visit"].choices["view"] = "pca"  # curves open as lines
    assert (last_colours(app.run()) == current_result(app).labels + 1).all()
    assert not errors(go_to(app, "clusters"))


def test_every_shape_can_be_generated():
    app = open_app().sidebar.segmented_control(key="source").set_value("generate").run()
    for shape in SHAPES:
        app.sidebar.selectbox(key="generate_shape").set_value(shape).run()
        assert len(last_colours(app)) == 600 and current_result(app).prepared.scaling == "none"


def test_every_metric_names_its_centre():
    app = upload(open_app(), CSV)
    for name, metric in METRICS.items():
        if metric.centre and metric.in_menus and not metric.is_specialised:
            if metric.label in app.sidebar.radio(key="metric").options:
                app.sidebar.radio(key="metric").set_value(name).run()
            else:
                app.sidebar.radio(key="metric").set_value("more").run()
                app.sidebar.selectbox(key="more_metrics").set_value(name).run()
            assert current_result(app).dataset.space.metric.name == name and CENTRE_NAMES[
                metric.centre
            ] in text(app)
    app.sidebar.radio(key="metric").set_value("manhattan").run()
    app.sidebar.toggle(key="always_mean").set_value(True).run()
    assert current_result(app).fit.centre_rule == "mean"


def test_starting_rows_are_picked_by_name():
    app = open_app().sidebar.selectbox(key="example").set_value("football").run()
    app.sidebar.selectbox(key="start").set_value("rows").run()
    picker = app.sidebar.multiselect(key="start_rows")
    picker.set_value([picker.options.index(team) for team in ("Japan", "Bahrain", "Thailand")]).run()
    assert current_result(app).fit.loss == pytest.approx(1.163178, abs=1e-6)
    app.sidebar.number_input(key="k").set_value(4).run()
    assert not errors(app) and current_result(app).k == 4


def test_data_and_settings_survive_pages_and_sources_without_a_refit():
    app = upload(open_app(), CSV)
    app.sidebar.number_input(key="k").set_value(5).run()
    fit = current_result(app).fit
    go_to(go_to(app, "clusters"), "kmeans")
    for source in ("example", "upload"):
        app.sidebar.segmented_control(key="source").set_value(source).run()
    assert current_result(app).fit is fit and app.sidebar.number_input(key="k").value == 5


def test_a_large_file_with_one_cell_changed_gives_a_new_result():
    frame = pd.DataFrame(oracles.clumps(0, 200_000, 2).round(3), columns=["a", "b"])
    app = upload(open_app(), frame.to_csv(index=False))
    before = current_result(app).fit.loss
    frame.iloc[123_456, 0] += 1
    assert current_result(upload(app, frame.to_csv(index=False))).fit.loss != before
    assert "A random 20,000 of 200,000 rows are drawn" in text(app) and "≈" in text(app)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "file is empty"), ("a,b\n", "no rows"), (b"%PDF-1.4", "a PDF")],
)
def test_a_file_that_cannot_be_read_leaves_the_last_one(content, message):
    app = upload(open_app(), CSV, "good.csv")
    app.sidebar.number_input(key="k").set_value(4).run()
    assert message in errors(upload(app, content, "bad.csv"))[0]
    assert (current_result(app).dataset.table.name, current_result(app).k) == ("good.csv", 4)


def test_a_table_that_cannot_be_clustered_says_what_to_do():
    assert "no column of numbers" in errors(upload(open_app(), "a,b\nx,y\nz,w\n"))[0]
    app = upload(open_app(), "x\n1\n1\n1\n5\n5\n")
    assert "Choose a k of 2 or less" in errors(app.sidebar.number_input(key="k").set_value(3).run())[0]
    assert not errors(app.sidebar.number_input(key="k").set_value(2).run())


def test_the_clusters_page_reports_the_result():
    app = go_to(upload(open_app(), CSV), "clusters")
    result = current_result(app)
    groups = pd.read_csv(io.StringIO(CSV), index_col=0).groupby(result.labels)
    averages = app.dataframe[0].value.set_index("Column")[list(result.names)].T
    for column, expected in groups.mean().items():
        assert np.allclose(averages[column].str.replace(",", "").astype(float), expected, rtol=0.01)
    overview, X = go_to(app, "geometry").dataframe[0].value, result.prepared.X
    assert overview["Rows"].tolist() == groups.size().tolist()
    assert np.allclose(
        overview["Diameter"], [oracles.distances("euclidean", X[m], X[m], X).max() for m in result.members]
    )
    app.session_state["geometry_tab"] = "Scatter and covariance"
    assert [chart["data"][0]["type"] for chart in charts(app.run())] == ["heatmap"]


def test_an_unexpected_error_apologises_logs_and_keeps_the_data(monkeypatch, caplog):
    app = upload(open_app(), CSV)
    monkeypatch.setattr("core.figures.animations.kmeans.kmeans_animation", lambda *_: 1 / 0)
    assert errors(app.run())[0].startswith("Sorry")
    monkeypatch.undo()
    monkeypatch.setattr("core.project.sources.read_bytes", lambda *_: 1 / 0)
    assert errors(upload(app, "x\n1\n"))[0].startswith("Sorry")
    assert caplog.text.count("ZeroDivisionError") == 2 and len(project(app).pipeline.table.frame) == 120
