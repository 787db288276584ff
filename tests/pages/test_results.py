"""The pages How many?, Can I trust them? and Who is in them?"""

import json
from dataclasses import replace

import numpy as np
import pytest

from core.methods.registry import METHODS
from core.pipeline import Pipeline

from .driver import (
    charts,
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

TABS = {
    "choose_k": ("The usual scores", "How the clusters split", "All the figures"),
    "trust": (
        "Do they stand apart?",
        "Do they come back?",
        "Which rows waver?",
        "Do they match known groups?",
    ),
    "clusters": ("Column by column", "Rules", "Distributions", "Members", "Why is a row here?", "Outliers"),
}


def open_tab(app, page, tab):
    app.session_state[f"{page}_tab"] = tab
    return app.run()


def every_panel(app):
    for page, tabs in TABS.items():
        go_to(app, page)
        for tab in tabs:
            yield open_tab(app, page, tab)


def example(name, page):
    return go_to(open_app().sidebar.selectbox(key="example").set_value(name).run(), page)


def change(app, **changes):
    set_settings(app, replace(project(app).settings.without_given_starts(), **changes))
    return app


def test_one_click_applies_the_recommendation_and_the_silhouette_stays_the_same():
    app = change(example("wine", "choose_k"), k=7).run()
    assert "K-means finds 3 weak groups" in app.info[0].value
    swept = open_tab(app, "choose_k", "All the figures").dataframe[0].value.set_index("k")
    app.button(key="use_best").click().run()
    assert current_result(app).k == 3
    assert app.button(key="use_best").disabled
    assert f"Silhouette: {swept.loc[3, 'Silhouette']}" in text(go_to(app, "trust"))
    assert swept.loc[3, "Silhouette"] == "0.285"  # scikit-learn's, for the best three clusters of wine
    assert swept.loc[3, "Verdict"] in app.info[0].value


def test_only_the_scores_that_hold_for_the_metric_are_drawn():
    app = example("iris", "choose_k")
    assert "Gap statistic**" in text(app) and "Not shown" not in text(app)
    shown = text(change(app, metric="manhattan").run())
    assert "Elbow**" in shown and "Gap statistic**" not in shown
    assert "Calinski-Harabasz, Davies-Bouldin." in text(app)


def test_noise_is_called_slices_although_it_repeats():
    rows = np.random.default_rng(5).random((1500, 2))
    app = upload(open_app(), "a,b\n" + "\n".join(f"{a:.4f},{b:.4f}" for a, b in rows))
    assert "could not be confirmed" in go_to(app, "choose_k").warning[0].value
    assert "No separate groups" in go_to(change(app, k=4), "trust").warning[0].value
    shown = text(open_tab(app, "trust", "Do they come back?"))
    assert "Every cluster comes back" in shown
    assert "no proof that the groups are real" in shown


def test_known_groups():
    app = open_tab(example("iris", "trust"), "trust", "Do they match known groups?")
    assert "The clusters match Species well (ARI 0.73)" in text(app)


def test_names_appear_elsewhere_and_stay_with_their_result():
    app = example("iris", "clusters")
    app.text_input(key="name_0").set_value("<b>Mid</b> $x$")
    app.text_input(key="name_1").set_value("Small").run()
    drawn = json.dumps(charts(go_to(app, "trust")), ensure_ascii=False)
    assert "2 · Small" in drawn
    assert "1 · &#60;b&#62;Mid" in drawn
    assert go_to(change(app, k=4), "clusters").text_input(key="name_1").value == ""
    assert change(app, k=3).run().text_input(key="name_1").value == "Small"


def test_a_row_is_found_by_search_and_explained():
    app = open_tab(example("countries", "clusters"), "clusters", "Why is a row here?")
    app.text_input(key="row_search").set_value("norw").run()
    result = current_result(app)
    cluster = result.labels[result.prepared.column("Country").tolist().index("Norway")]
    assert f"Norway is in Cluster {cluster + 1}, whose centre is nearest" in text(app)
    app.text_input(key="row_search").set_value("Atlantis").run()
    assert readable(app.info[0].value) == "No row matches “Atlantis”." and "Norway is in" not in text(app)


def test_a_search_for_an_unclustered_row_gives_its_reason():
    app = open_tab(example("penguins", "clusters"), "clusters", "Why is a row here?")
    app.text_input(key="row_search").set_value("4").run()
    assert "in no cluster because all its values are blank" in readable(app.info[0].value)


def test_returning_to_a_panel_refits_nothing(monkeypatch):
    app = example("iris", "trust")
    list(every_panel(app))
    monkeypatch.setattr(Pipeline, "_fit", None)
    monkeypatch.setattr("core.findings.stability.fit_dataset", None)
    monkeypatch.setattr("core.findings.search.trials.fit_kmeans", None)
    assert not any(errors(panel) for panel in every_panel(app))


@pytest.mark.parametrize("method", METHODS)
def test_every_method(method):
    app = change(example("iris", "trust"), method=method)
    app.session_state["visit"].choices["most_k"] = 4
    assert not any(errors(panel) for panel in every_panel(app))


def test_clusters_of_columns():
    app = change(example("wine", "trust"), method="hierarchical", cluster_columns=True)
    assert not any(errors(panel) for panel in every_panel(app))


def test_more_clusters_than_colours_or_cards():
    app = change(example("wine", "trust"), k=30)
    assert not any(errors(panel) for panel in every_panel(app))
    assert app.selectbox(key="cards_from").set_value(24).run().text_input(key="name_29").value == ""


@pytest.mark.parametrize(
    ("content", "k"),
    [
        ("a,b\n1.5,2\n2.5,7\n", 2),
        ("a\n1.5\n2.5\n9.5\n", 3),
        ("a\n1.5\n1.5\n1.5\n5.5\n5.5\n", 2),
        ("a,b\n1.5,2\n2.5,7\n4,1\n8,3\n", 1),
        ("a,b\n1e300,1e-300\n2e300,3e-300\n8e300,9e-300\n9e300,8e-300\n8.5e300,\n", 2),
        (",A,B,C,D\nA,0,1,5,6\nB,1,0,5,7\nC,5,5,0,2\nD,6,7,2,0\n", 2),
    ],
    ids=["two rows", "k = n", "two values", "k = 1", "extreme sizes", "distance matrix"],
)
def test_awkward_tables(content, k):
    app = change(upload(open_app(), content), k=k)
    allowed = ["Choosing k needs at least 3 rows, and there are 2."] * (content.count("\n") == 3)
    assert all(errors(panel) in ([], allowed) for panel in every_panel(app))


def test_markup_stays_text():
    lines = [f"![r{row}](y.png),{row % 2 * 9 + row / 50},{row / 7 % 1:.2f},<i>{row % 2}" for row in range(30)]
    app = change(upload(open_app(), "\n".join(["Name,![x](y.png),<b>x</b>,$g$ ![g](y.png)", *lines])), k=2)
    for panel in every_panel(app):
        assert not errors(panel)
        assert not any("![" in part.value for part in [*panel.markdown, *panel.caption])
        assert not any(tag in json.dumps(charts(panel)) for tag in ("<b>x", "<i>"))
    assert any("High ![x](y.png)" in readable(part.value) for part in app.markdown)


def test_shares_of_the_total_are_explained_where_no_column_has_a_total():
    rows = "\n".join(f"{-row % 7 - 20},{-row * row % 11 - 30}" for row in range(30))
    app = go_to(upload(open_app(), f"Low,Lower\n{rows}".encode()), "clusters")
    keyed(app.toggle, "of_total").set_value(True).run()
    assert not errors(app) and "No column holds amounts" in app.info[0].value
