import json

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.glossary import TERMS
from core.lessons import LESSONS
from core.tables.drawing import Drawing

from .driver import APP, charts, current_result, errors, go_to, open_app, press, project, text, upload

TABLE = "name,a,b,c\n" + "".join(
    f"<b>*{n}*,{n % 3 * 9 + n / 7},{n * n % 11 + 0.5},{n % 5 + 0.1}\n" for n in range(18)
)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_ends_by_opening_its_very_picture(name):
    app, steps = open_app("lessons"), LESSONS[name].steps
    app.selectbox(key="lesson").set_value(name).run()
    for step in steps[:-1]:
        assert not errors(app) and step.slide(0).text in text(app) and len(charts(app)) == 1
        press(app, "Next")
    app.main.radio[0].set_value(1).run()
    assert steps[-1].slide(1).text in text(app)
    (picture,) = charts(app)
    press(app, "Open this in the app")
    assert not errors(app) and steps[-1].title not in text(app)
    assert (picture["data"], picture.get("frames")) in [
        (one["data"], one.get("frames")) for one in charts(app)
    ]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ({"lesson": '"football"', "lesson_step": "3"}, "Where the lecture slips"),
        ({"lesson": '"football"', "lesson_step": "3", "file": "{}"}, "Where the lecture slips"),
        ({"lesson": '"football"', "lesson_step": "99", "lesson_try": "-1"}, "The teams"),
        ({"lesson": "7"}, "Finding groups"),
    ],
)
def test_a_link_carries_the_step(query, title):
    app = AppTest.from_file(APP, default_timeout=180)
    app.query_params.update(query)
    go_to(app.run(), "lessons")
    assert not errors(app) and app.subheader[0].value == title


def test_opening_a_lesson_keeps_the_visitors_file():
    app = go_to(upload(open_app(), TABLE), "lessons")
    for _ in LESSONS["kmeans"].steps[1:]:
        press(app, "Next")
    press(app, "Open this in the app")
    assert len(app.session_state["visit"].projects["upload"].pipeline.table.frame) == 18


@pytest.mark.parametrize("difference", ["metric", "start", "k", "scaling"])
def test_a_race_changes_nothing_until_asked(difference):
    app = upload(open_app(), TABLE)
    before = project(app).settings
    go_to(app, "race").segmented_control(key="race_on").set_value(difference).run()
    assert not errors(app) and "xaxis2" in charts(app)[0]["layout"] and project(app).settings == before
    press(app, "Keep run B's settings")
    assert not errors(app) and project(app).settings != before


def place(app, *centres):
    """As the board does, after a click or a drag."""
    board = next(part for part in app.get("bidi_component") if part.proto.id.endswith("centres-input"))
    states = app._tree.get_widget_states()
    states.widgets.add(id=board.proto.id, json_value=json.dumps({"edit": {"serial": 1, "spots": centres}}))
    return app._run(states)


def test_hands_on_borrows_two_columns_and_leaves_the_other_pages_theirs():
    app = go_to(upload(open_app(), TABLE), "hands_on")
    before = project(app).settings
    place(app.selectbox(key="hands_y").set_value("c").run(), (1, 1), (9, 9))
    assert app.metric[1].label == "Best found for k = 2" and project(app).settings == before


def test_placed_centres_are_scored_played_and_taken_back():
    app = open_app("hands_on")
    for centres in ([(35, 180)], [(35, 180), (45, 220)], [(38, 185), (45, 220)]):
        place(app, *centres)
    assert app.metric[0].value == f"{current_result(app).fit.loss:.1f}"
    assert charts(press(app, "Play"))[0]["frames"]
    press(press(app, "Move the centres"), "Undo")
    assert project(app).settings.option("start_centres") == ((35, 180), (45, 220))
    press(press(app, "Undo"), "Undo")
    assert not errors(app) and not app.metric and current_result(app).k == 3


@pytest.mark.parametrize("page", ["hands_on", "race"])
@pytest.mark.parametrize("table", [",a,b,c\na,0,1,4\nb,1,0,3\nc,4,3,0\n", "v\n1.5\n2.5\n8.1\n9.2\n4.4\n"])
def test_a_table_without_a_plane_gets_words_and_no_fault(page, table):
    app = go_to(upload(open_app(), table), page)
    assert not errors(app) and (charts(app) or app.info or "needs coordinates" in text(app))


def test_the_glossary_lists_and_finds_terms():
    app = open_app("glossary")
    assert all(term.meaning in text(app) for term in TERMS.values())
    app.text_input(key="glossary_search").set_value("马氏").run()
    assert "Mahalanobis" in text(app) and "Chebyshev" not in text(app)
    app.text_input(key="glossary_search").set_value("![x](y)").run()
    assert "![x](y)" not in app.info[0].value and "No term" in app.info[0].value


@pytest.mark.parametrize("count", [1, 12])
def test_a_drawing_is_a_table_like_any_other(count):
    app = open_app("hands_on")
    app.segmented_control(key="hands_mode").set_value("draw").run()
    points = np.random.default_rng(0).uniform(0, 100, (count, 2))
    app.session_state["visit"].earlier_drawings.append(Drawing.of(points))
    press(app.run(), "Undo")
    assert not errors(app) and project(app).pipeline.table.frame.to_numpy().tolist() == points.tolist()
    for page in ("kmeans", "data", "race", "take_away"):
        app.session_state["take_away_tab"] = "Do it in Python"
        assert not [error for error in errors(go_to(app, page)) if count > 1 or "Sorry" in error]
    if count > 1:
        assert current_result(app).prepared.X.tolist() == points.tolist()
        assert "drawing.csv" in app.code[0].value
    press(go_to(app, "hands_on"), "Clear")
    assert not errors(app) and project(app).source == "penguins"
