"""An upload opens on the automatic answer, and the visitor's own choices win."""

import numpy as np

import core
from benchmarks.families import TUNED_ON, as_frame, blobs

from .driver import current_result, errors, go_to, open_app, press, project, text, upload

RINGS = core.generate(core.Blueprint("rings", groups=2)).frame.to_csv(index=False)
FIVE = as_frame(blobs(np.random.default_rng(0), 5, 3, 400, 9)[0]).to_csv(index=False)


def answer(app):
    return current_result(app).settings.method, current_result(app).k


def test_round_groups_open_on_kmeans_at_their_number():
    app = upload(open_app(), FIVE)
    assert answer(app) == ("kmeans", 5)
    assert app.title[0].value == "Watch k-means find 5 clusters"
    assert app.sidebar.number_input(key="k").value == 5
    assert "Clear groups" in text(app)
    assert not project(app).chosen


def test_rings_open_on_the_graph_and_kmeans_can_be_watched_failing():
    app = upload(open_app(), RINGS)
    assert answer(app) == ("graph", 2)
    assert "k-means would cut across them" in text(app)
    assert "cut across the groups" in text(go_to(app, "kmeans"))
    assert answer(app) == ("graph", 2)


def test_a_chosen_k_wins_and_the_better_reading_is_one_click_away():
    app = upload(open_app(), FIVE)
    app.sidebar.number_input(key="k").set_value(8).run()
    assert answer(app) == ("kmeans", 8)
    assert current_result(app).settings == core.Settings(k=8)
    assert answer(go_to(go_to(app, "choose_k"), "kmeans")) == ("kmeans", 8)
    assert answer(press(app, "Use K-means, 5 clusters")) == ("kmeans", 5)
    assert not project(app).chosen


def test_another_distance_keeps_the_suggested_k():
    app = upload(open_app(), FIVE)
    app.sidebar.radio(key="metric").set_value("chebyshev").run()
    assert (*answer(app), current_result(app).settings.metric) == ("kmeans", 5, "chebyshev")


def test_the_next_table_gets_an_answer_of_its_own():
    app = upload(go_to(upload(open_app(), RINGS), "graph"), FIVE, "five.csv")
    assert answer(app) == ("kmeans", 5)
    assert app.title[0].value == "Watch k-means find 5 clusters"


def test_the_latent_classes_page():
    app = upload(open_app(), TUNED_ON["categories"](np.random.default_rng(0))[0].to_csv(index=False))
    assert not errors(go_to(app, "latent_classes"))
    assert app.title[0].value == "Find 3 latent classes"
