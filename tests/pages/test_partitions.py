import base64
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons

from core.analysis.scores.agreement import adjusted_rand
from core.methods.registry import METHODS
from tests.oracles import clumps

from .driver import charts, current_result, errors, go_to, open_app, project, text, upload

METHOD_PAGES = ["fuzzy_cmeans", "ordered", "kmedoids", "density", "mixture"]
MARKUP = "<b>x</b> ![y](y.png) $1$"


def csv(values, columns=None):
    values = np.reshape(values, (len(values), -1))
    return pd.DataFrame(values, columns=columns or [f"v{f}" for f in range(values.shape[1])]).to_csv(
        index=False
    )


def unpacked(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


def button(app, label):
    return next(found for found in app.button if found.label.startswith(label))


@pytest.mark.parametrize("page", METHOD_PAGES)
def test_a_page_previews_its_method_and_its_last_frame_is_the_result(page):
    app = open_app(page)
    assert errors(app) == [] and project(app).settings.method == "kmeans"
    button(app, "Use this result").click().run()
    result, figure = current_result(app), charts(app)[0]
    assert result.settings.method == page and len(figure["frames"]) > 1
    hard = max(place for place, trace in enumerate(figure["data"]) if trace.get("name") == "Rows")
    assert (unpacked(figure["frames"][-1]["data"][hard]["marker"]["color"]) == result.labels + 1).all()
    assert errors(go_to(app, "clusters")) == []


AWKWARD = {
    "two rows": csv([[1.5, 2.5], [3.5, 9.5]]),
    "as many rows as clusters": csv([1.5, 2.5, 9.5]),
    "one column": csv(clumps(0, features=1)),
    "two distinct rows": csv([1.5, 1.5, 1.5, 5.5, 5.5]),
    "huge": csv(clumps(0) * 1e300),
    "tiny": csv(clumps(0) * 1e-300),
    "wide": csv(clumps(0, rows=20, features=150)),
    "markup and blanks": csv(
        np.where(np.eye(90, 3), np.nan, clumps(0, features=3)), [MARKUP, "Rows", "收入"]
    ),
    "a matrix": ",a,b,c,d\na,0,1,7,9\nb,1,0,6,8\nc,7,6,0,2\nd,9,8,2,0\n",
}


@pytest.mark.parametrize("table", AWKWARD)
def test_awkward_tables_give_a_chart_or_a_reason(table):
    app = upload(open_app(), AWKWARD[table])
    for k in (3, 1):
        go_to(app, "compare").sidebar.number_input(key="k").set_value(k).run()
        for page in [*METHOD_PAGES, "compare"]:
            said = errors(go_to(app, page))
            assert all("distinct row" in message for message in said), (page, said)
            assert said or charts(app) or "needs coordinates" in text(app)
            assert "<b>x</b>" not in str(charts(app))


def test_the_m_slider_makes_rows_less_sure_and_the_table_lists_them():
    app = open_app("fuzzy_cmeans")
    sureness = []
    for m in (1.25, 3.0):
        app.sidebar.select_slider(key="m").set_value(m).run()
        assert current_result(app).fit.m == m
        sureness.append(current_result(app).fit.memberships.max(axis=1).mean())
    assert sureness[0] > 0.95 and sureness[1] < 0.75
    app.session_state["soft_tab"] = "Membership table"
    listed = app.run().dataframe[0].value
    assert listed.iloc[:, 2:].to_numpy() == pytest.approx(current_result(app).fit.memberships)


def test_a_collapse_is_avoided_by_default_and_explained_when_asked_for():
    noise = np.random.default_rng(0).normal(size=(300, 20))
    app = upload(open_app("fuzzy_cmeans"), csv(noise))
    app = go_to(app, "fuzzy_cmeans")
    app.sidebar.number_input(key="k").set_value(2).run()
    assert "m was lowered" in text(app) and not app.warning
    app.sidebar.select_slider(key="m").set_value(2.0).run()
    assert "centres merge" in app.warning[0].value
    assert not button(app, "Use m =").click().run().warning


def test_a_series_is_cut_along_the_chosen_column_which_is_not_itself_measured():
    rng = np.random.default_rng(0)
    depth = rng.permutation(60) * 1.5 + rng.random(60)
    level = 5.0 * np.digitize(depth, [9, 21]) + rng.normal(0, 0.1, 60)
    app = go_to(upload(open_app(), csv(np.column_stack([depth, level]), ["depth", "level"])), "ordered")
    app.sidebar.selectbox(key="order_by").set_value("depth").run()
    app.sidebar.number_input(key="k").set_value(3).run()
    result = current_result(app)
    assert result.prepared.features == ["level"]
    assert (result.labels == np.digitize(depth, [9, 21])).all()
    app.sidebar.selectbox(key="order_by").set_value("").run()
    assert set(current_result(app).prepared.features) == {"depth", "level"}


def test_the_working_costs_nothing_until_it_is_opened():
    app = open_app()
    app.sidebar.selectbox(key="example").set_value("weight-gain").run()
    assert "Round 1" not in text(app)
    app.session_state["working"] = True
    assert "Round 1: distances to the centres" in text(app.run())
    assert "The loss of every run" not in text(go_to(app, "ordered"))
    app.session_state["ordered_tab"] = "Show the working"
    assert "add up to 0.1275" in text(app.run())
    app.session_state["ordered_tab"] = "Loss for every k"
    assert app.run().dataframe[0].value["Runs"][3] == "1 / 2–4 / 5–7 / 8–11"


def test_a_fixed_radius_starts_near_the_adaptive_result():
    app = go_to(upload(open_app(), csv(make_moons(300, noise=0.05, random_state=0)[0])), "density")
    button(app, "Use this result").click().run()
    before = current_result(app)
    app.sidebar.radio(key="density_rule").set_value(True).run()
    assert current_result(app).fit.radius == app.sidebar.number_input(key="radius").value
    assert adjusted_rand(before.labels, current_result(app).labels) > 0.95
    app.sidebar.number_input(key="radius").set_value(1e-6).run()
    assert "Choose a radius above" in errors(app)[0]


def test_compare_scores_each_run_and_one_click_makes_it_current():
    app = open_app("compare")
    app.multiselect(key="compared_methods").set_value(app.multiselect(key="compared_methods").options).run()
    assert errors(app) == []
    scores = app.dataframe[0].value.set_index("Method")
    assert len(charts(app)) == len(scores) + 1 >= 7
    app.button(key="use_mixture").click().run()
    result = current_result(app)
    species = pd.factorize(result.prepared.known_groups)[0]
    assert result.settings.method == "mixture"
    assert scores["Match with known groups"]["Gaussian mixture"] == adjusted_rand(result.labels, species)

    app.button(key="use_kmedoids").click().run()
    app.segmented_control(key="compared").set_value("Distances").run()
    app.button(key="use_manhattan").click().run()
    assert (project(app).settings.method, project(app).settings.metric) == ("kmedoids", "manhattan")


@pytest.mark.parametrize("page", ["kmedoids", "density", "mixture", "fuzzy_cmeans", "ordered"])
def test_past_the_limit_the_page_goes_on_and_says_how(page, monkeypatch):
    monkeypatch.setitem(METHODS, page, replace(METHODS[page], most_rows=lambda *_: 200))
    app = open_app(page)
    assert errors(app) == [] and charts(app)
    assert ("blocks of 2 rows" if page == "ordered" else "A random 200 rows") in app.info[0].value
    assert len(current_result(app).labels) == 342
