from itertools import chain

import numpy as np
import pandas as pd
import pytest

from app import MENU
from core.methods.registry import METHODS
from tests.pages.driver import charts, current_result, errors, go_to, keyed, open_app, project, text, upload

DISTANCES_TABS = [
    "Two rows",
    "The shape of “near”",
    "Every pair",
    "Nearest neighbours",
    "Is it a true distance?",
]
GEOMETRY_TABS = ["Is each one a cluster?", "How far apart are they?"]
CHAIN = "name,x\na,0\nb,1\nc,2\nd,6\ne,50\nf,53\n"
MATRIX = ",a,b,c,d,e\na,0\nb,1,0\nc,5,2,0\nd,20,21,22,0\ne,23,24,25,3,0\n"


def show(app, **open_now):
    """AppTest forgets which tab or expander is open at every run."""
    for key, value in open_now.items():
        app.session_state[key] = value
    assert errors(app.run()) == []
    return app


def table_with(app, column):
    return next(frame.value for frame in app.dataframe if column in frame.value)


def chain_app(page, content=CHAIN):
    app = upload(open_app(page), content)
    app.sidebar.number_input(key="k").set_value(2).run()
    if content == CHAIN:
        app.sidebar.selectbox(key="scaling").set_value("none").run()
    return app


def test_typed_rows_give_the_textbooks_figures():
    app = open_app("distances")
    app.segmented_control(key="pair_source").set_value("Type my own").run()
    table = table_with(app, "Rule")
    assert table["Distance"].tolist()[:4] == ["8.6", "12", "7", "7.76"]
    assert table["Similarity"].tolist()[-3:] == ["0.619", "-0.3", "0.3"]
    assert len(app.latex) == 12
    app.text_input(key="typed_b").set_value("7, oops, 8").run()
    assert "“oops”" in errors(app)[0]


def test_picked_rows_are_measured_as_in_a_run():
    app = chain_app("distances")
    app.selectbox(key="pair_second").set_value(3).run()
    assert table_with(app, "Rule")["Distance"][0] == "6"


def test_the_slider_reshapes_the_ball():
    app = show(open_app("distances"), distances_tab=DISTANCES_TABS[1])
    before = charts(app)[0]["data"][0]
    app.select_slider(key="ball_p").set_value(1.5)
    after = charts(show(app, distances_tab=DISTANCES_TABS[1]))[0]["data"][0]
    assert after["name"] == "Minkowski (p = 1.5)" and after["x"] != before["x"]


def test_a_broken_triangle_is_shown():
    app = show(chain_app("distances", MATRIX), distances_tab=DISTANCES_TABS[4])
    assert "From a to c is **5**. Through b it is only 1 + 2 = **3**." in text(app)
    assert "Broken" not in text(show(open_app("distances"), distances_tab=DISTANCES_TABS[4]))


def on_definitions(app):
    app.session_state["visit"].choices["geometry_tab"] = GEOMETRY_TABS[0]
    return show(app, geometry_tab=GEOMETRY_TABS[0])


def test_thresholds_decide_which_clusters_pass():
    app = on_definitions(chain_app("geometry"))
    table = table_with(app, "Passes")
    assert table.iloc[:, 1:].to_numpy().tolist() == [["✗ No", "6", "a and d"], ["✓ Yes", "3", "e and f"]]
    app.select_slider(key="T_every_pair").set_value(6.0).run()
    assert "**2 of 2**" in text(app)
    app.segmented_control(key="definition").set_value("pair_mean").run()
    app.select_slider(key="T_pair_mean").set_value(3.2).run()
    app.select_slider(key="V").set_value(5.5)
    assert table_with(show(app, all_definitions=True), "Threshold it needs")["Row"].tolist() == ["a", "d"]


@pytest.mark.parametrize(
    ("linkage", "sentence"),
    [
        ("single", "**44** apart: between d and e"),
        ("complete", "**53** apart: between a and f"),
        ("average", "**49.2** apart: the mean over 8 pairs"),
        ("centroid", "**49.2** apart: between their averages"),
    ],
)
def test_each_distance_between_clusters(linkage, sentence):
    app = show(chain_app("geometry"), geometry_tab=GEOMETRY_TABS[1])
    app.segmented_control(key="between").set_value(linkage)
    assert sentence in text(show(app, geometry_tab=GEOMETRY_TABS[1], all_linkages=True))
    assert len(charts(app)) == 6


def test_a_sample_is_labelled_and_can_be_declined(monkeypatch):
    monkeypatch.setattr("core.findings.spacing.exact_rows", lambda space, points: 100)
    app = on_definitions(open_app("geometry"))
    assert "random sample of about 100 rows" in text(app)
    diameters = table_with(app, "Passes")["Least T"].tolist()
    app.toggle(key="geometry_exact").set_value(True).run()
    assert "random sample" not in text(app) and table_with(app, "Passes")["Least T"].tolist() == diameters


def test_a_matrix_takes_over_and_gives_way_again():
    app = upload(open_app(), MATRIX)
    assert "K-means needs coordinates" in text(app) and errors(app) == []
    assert METHODS["kmedoids"].label in [link.proto.label for link in app.get("page_link")]
    app.sidebar.number_input(key="k").set_value(2).run()
    assert current_result(app).labels.tolist() == [0, 0, 0, 1, 1]
    assert "MDS" in text(go_to(app, "clusters"))
    upload(go_to(app, "kmeans"), CHAIN)
    assert (project(app).settings.metric, errors(app)) == ("euclidean", [])
    assert "Watch k-means" in text(app)


def test_a_matrix_can_be_read_as_a_table_and_back():
    app = upload(open_app("data"), "0,1,5\n1,0,2\n5,2,0")
    app.sidebar.selectbox(key="matrix_kind").set_value("no").run()
    assert (current_result(app).settings.metric, errors(app)) == ("euclidean", [])
    keyed(app.selectbox, "read_matrix").set_value("distance").run()
    assert current_result(app).settings.metric == "precomputed"


def test_columns_are_clustered_from_the_sidebar():
    app = open_app("clusters")
    app.sidebar.selectbox(key="example").set_value("wine").run()
    app.sidebar.toggle(key="cluster_columns").set_value(True).run()
    assert "13 columns" in text(app) and errors(app) == []
    app.sidebar.toggle(key="cluster_columns").set_value(False).run()
    assert len(current_result(app).labels) == 178


def random_table(rows, columns, size=1.0):
    values = np.random.default_rng(0).normal(size=(rows, columns)) * size
    return pd.DataFrame(values).add_prefix("<b>$x").to_csv(index=False)


AWKWARD = {
    "two rows": ("x,y\n1.5,2\n3,4.5", {"k": 2}),
    "one cluster": (CHAIN, {"k": 1}),
    "all lone rows": (CHAIN, {"k": 6}),
    "huge": (random_table(20, 3, 1e300), {}),
    "tiny": (random_table(20, 3, 1e-300), {}),
    "wide": (random_table(12, 300), {}),
    "long": (random_table(2_500, 2), {"k": 20}),
    "zero row": ("x,y,z\n0,0,0\n1.5,2,4\n2,2,2\n-1,5,\n3,1,0.5", {"metric": "cosine"}),
    "matrix": (MATRIX, {}),
    "columns": (random_table(20, 5), {"cluster_columns": True}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_panel_copes(name):
    content, controls = AWKWARD[name]
    app = upload(open_app("distances"), content)
    for key, value in controls.items():
        kind = {"k": "number_input", "metric": "radio"}.get(key, "toggle")
        getattr(app.sidebar, kind)(key=key).set_value(value).run()
    for tab in DISTANCES_TABS:
        assert "<b>" not in str([chart["layout"] for chart in charts(show(app, distances_tab=tab))])
    go_to(app, "geometry")
    for tab in GEOMETRY_TABS:
        show(app, geometry_tab=tab, all_definitions=True, all_linkages=True)
        assert charts(app) or (name, tab) == ("one cluster", GEOMETRY_TABS[1])


@pytest.mark.parametrize("name", ["matrix", "columns"])
def test_every_page_works_or_steps_aside_without_coordinates(name):
    app = upload(open_app("clusters"), AWKWARD[name][0])
    if name == "columns":
        app.sidebar.toggle(key="cluster_columns").set_value(True).run()
    for page, _ in chain.from_iterable(MENU.values()):
        assert (page, errors(go_to(app, page))) == (page, [])
