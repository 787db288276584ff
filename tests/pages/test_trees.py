from dataclasses import replace

import pandas as pd
import pytest

from core import Settings
from core.methods.registry import METHODS
from tests.oracles import clumps
from tests.runs import FIVE_ROWS

from .driver import (
    charts,
    current_result,
    errors,
    go_to,
    open_app,
    project,
    readable,
    set_settings,
    text,
    upload,
)

TABS = {
    "hierarchical": (
        "hierarchical_tab",
        ["Watch it merge", "The tree", "Heatmap", "Merge schedule", "Show the working"],
    ),
    "spanning_tree": ("spanning_tab", ["Watch it grow", "The edges"]),
    "fuzzy_equivalence": (
        "equivalence_tab",
        ["Similarities and closure", "Watch λ fall", "The tree", "Show the working"],
    ),
}
AWKWARD = {
    "a matrix": (",a,b,c,d\na,0,1,6,7\nb,1,0,5,8\nc,6,5,0,2\nd,7,8,2,0\n", 2),
    "one column": ("size\n1.5\n2.5\n9.5\n9.75\n", 1),
    "two rows": ("a,b\n1.5,2.5\n3.5,1.5\n", 2),
    "k = n, with markup": ("name,$x$,<b>y</b>\n**甲**,1.5,2\n![i](j),3.5,1\n=1+1,9.5,7\n", 3),
    "huge values": ("a,b\n1e300,2e-300\n3e300,1e-300\n9e300,7e-300\n8e300,8e-300\n", 2),
}


def open_tab(app, page, name):
    app.session_state[TABS[page][0]] = name
    return app.run()


def assert_every_tab_shows_something(app, page):
    for name in TABS[page][1]:
        assert not errors(open_tab(app, page, name)), name
        assert charts(app) or app.dataframe or "up to 30 rows" in readable(app.info[-1].value), name


@pytest.mark.parametrize("page", TABS)
def test_looking_leaves_the_current_result_alone(page):
    app = open_app(page)
    assert_every_tab_shows_something(app, page)
    assert project(app).settings.method == "kmeans"


@pytest.mark.parametrize("page", TABS)
@pytest.mark.parametrize("table", AWKWARD)
def test_awkward_tables(page, table):
    content, k = AWKWARD[table]
    app = upload(open_app(page), content)
    app.number_input(key="k").set_value(4).run().number_input(key="k").set_value(k).run()
    assert_every_tab_shows_something(app, page)
    assert current_result(app).k == k and current_result(app).settings.method == page


@pytest.mark.parametrize("page", TABS)
def test_columns_can_be_clustered(page):
    app = upload(open_app(page), pd.DataFrame(clumps(0, 40, 6)).add_prefix("x").to_csv(index=False))
    app.toggle(key="cluster_columns").set_value(True).run()
    assert_every_tab_shows_something(app, page)
    assert len(current_result(app).labels) == 6
    go_to(app, "trust")
    assert "Each column is a thin line" in text(app) and "Each row" not in text(app)


def test_the_slider_and_k_take_turns():
    app = open_app("hierarchical")
    app.slider(key="height").set_value(20.0).run()
    tree = current_result(app).fit.tree
    assert "into 2 clusters" in text(app) and app.number_input(key="k").value == 2
    assert app.number_input(key="height_typed").value == 20
    app.number_input(key="k").set_value(5).run()
    assert "into 5 clusters" in text(app) and app.number_input(key="height_typed").value is None
    assert tree.heights[-5] < app.slider(key="height").value < tree.heights[-4]
    assert current_result(app).fit.tree is tree
    assert "Hierarchical, 5 clusters" in text(go_to(app, "clusters"))


def test_a_height_does_not_outlive_its_linkage_or_its_table():
    app = open_app("hierarchical")
    app.slider(key="height").set_value(20.0).run()
    app.selectbox(key="linkage").set_value("complete").run()
    assert current_result(app).k == 2
    upload(app, AWKWARD["one column"][0]).number_input(key="height_typed").set_value(50.0).run()
    upload(app, AWKWARD["two rows"][0], "other.csv")
    assert project(app).settings.option("height") is None


def test_ward_and_manhattan_are_never_offered_together():
    app = open_app("hierarchical")
    app.radio(key="metric").set_value("manhattan").run()
    assert not any("Ward" in option for option in app.selectbox(key="linkage").options)
    assert "need a straight-line distance" in text(app) and current_result(app).fit.tree.linkage == "average"
    app.radio(key="metric").set_value("euclidean").run().selectbox(key="linkage").set_value("ward").run()
    assert not any("Manhattan" in option for option in app.radio(key="metric").options)


def test_the_fuzzy_worked_example():
    frame = pd.DataFrame(FIVE_ROWS, columns=["air", "water", "soil", "crops"])
    app = upload(open_app("fuzzy_equivalence"), frame.to_csv(index=False))
    app.radio(key="metric").set_value("manhattan").run().selectbox(key="scaling").set_value("none").run()
    app.number_input(key="c").set_value(0.1).run()
    for level, labels in ((0.6, [0, 2, 0, 1, 1]), (0.5, [0, 1, 0, 0, 0]), (0.4, [0] * 5)):
        app.slider(key="level").set_value(level).run()
        assert current_result(app).labels.tolist() == labels


def test_past_the_limit_a_summary_is_used_and_stated(monkeypatch):
    smaller = replace(METHODS["hierarchical"], most_rows=lambda *_: 100)
    monkeypatch.setitem(METHODS, "hierarchical", smaller)
    app = open_app("hierarchical")
    assert_every_tab_shows_something(app, "hierarchical")
    assert "100 small pieces" in app.info[0].value and len(current_result(app).labels) == 342
    set_settings(app, Settings("hierarchical"))
    assert "100 small pieces" in text(go_to(app, "clusters")) and not errors(app)
