import numpy as np
import pandas as pd
import pytest

from core import EXAMPLES, run
from core.prepare.steps import StepKind
from tests.prepare import planted

from .driver import current_result, errors, go_to, open_app, press, project, set_settings, text, upload


def opened(frame, tab=None):
    app = upload(open_app(), frame.to_csv(index=False))
    return on_tab(go_to(app, "data"), tab) if tab else app


def on_tab(app, tab):
    app.session_state["data_tab"] = tab
    return app.run()


def preparation(app):
    assert not errors(app)
    return project(app).settings.preparation


def test_a_log_is_asked_about_once_before_any_result():
    app = opened(planted.log())
    assert "One row for each…?" in text(app) and "One row for each…?" in text(go_to(app, "clusters"))
    press(app, "Each Customer")
    assert len(current_result(app).labels) == planted.N and "One row for each…?" not in text(app)
    assert "The original lines" in [b.label for b in go_to(app, "take_away").get("download_button")]
    app = press(opened(planted.log()), "Each line, as it is")
    assert len(current_result(app).labels) == len(planted.log()) and "One row for each…?" not in text(app)


def test_what_is_built_and_which_rows_are_kept_can_be_changed():
    app = on_tab(go_to(press(opened(planted.log()), "Each Customer"), "data"), "Which rows")
    on_tab(app.multiselect(key="summaries").set_value([("Amount", "sum")]).run(), "Which rows")
    assert current_result(app).prepared.features == ["Total Amount"]
    on_tab(app.selectbox(key="filtered_column").set_value("Tier").run(), "Which rows")
    app.multiselect(key="kept_Tier").set_value(["Gold"]).run()
    assert preparation(app).keep == (("Tier", ("Gold",)),) and len(current_result(app).labels) == 150


def test_a_step_is_listed_undone_and_redone():
    frame = planted.plain()
    frame.loc[7, "Income"] = 80_000
    app = opened(frame, "The table")
    assert "80,000 counts as" in text(app)
    press(app, "Undo")
    assert preparation(app).undone == ("wild",) and not current_result(app).prepared.steps
    press(app, "Redo").toggle(key="as_given").set_value(True).run()
    assert preparation(app).as_given and not current_result(app).prepared.steps


def test_the_picker_lists_categories_and_keeps_codes_a_category():
    app = opened(planted.plain().assign(Region=np.arange(planted.N) % 4 + 1, Pet=planted.categories().Pet))
    app.multiselect(key="features").set_value(["Age", "Region", "Pet"]).run()
    kinds = {feature.column: feature.kind for feature in current_result(app).prepared.recipe.features}
    assert kinds == {"Age": "number", "Region": "level", "Pet": "level"}


def test_repeated_rows_are_flagged_and_can_be_left_out():
    frame = pd.concat([planted.plain(), planted.plain().head(5)]).assign(ID=np.arange(planted.N + 5) * 7)
    app = opened(frame, "The table")
    assert "5 rows repeat an earlier one" in text(app)
    press(app, "Leave the repeats out")
    assert len(current_result(app).labels) == planted.N


def test_curves_can_be_compared_by_level():
    app = opened(planted.curves())
    app.segmented_control(key="compare").set_value("level").run()
    assert preparation(app).compare == "level" and not current_result(app).prepared.course.by_shape


@pytest.mark.parametrize(
    ("name", "kind"), [("survey", StepKind.RANKS), ("orders", StepKind.LOGS), ("electricity", StepKind.SHAPE)]
)
def test_each_new_example_shows_its_kind(name, kind):
    result = run(EXAMPLES[name].table, EXAMPLES[name].settings)
    assert kind in planted.steps(result) and result.silhouette().mean > 0.3


def test_hands_on_lends_two_of_the_columns_that_were_built():
    app = go_to(press(opened(planted.long_curves()), "Each Shop"), "hands_on")
    assert not errors(app) and app.selectbox(key="hands_x").value == "1990"


def test_the_user_can_put_answers_in_order():
    sizes = np.array(["Tall", "Grande", "Venti"])[planted.GROUPS]
    app = opened(planted.plain().assign(Cup=sizes), "What each column is for")
    picker = next(box for box in app.multiselect if box.label == "From low to high")
    picker.set_value(["Tall", "Grande", "Venti"])
    press(on_tab(app, "What each column is for"), "Use this order")
    ready = current_result(app).prepared
    assert ready.observed[:3, ready.features.index("Cup")].tolist() == [1, 2, 3]


def test_a_date_limit_from_before_the_first_row_still_shows():
    app = opened(planted.plain().assign(Day=lambda frame: pd.date_range("2020", periods=len(frame))))
    set_settings(app, project(app).settings.with_preparation(keep=[("Day", "2019-01-01", None)]))
    on_tab(go_to(app, "data"), "Which rows").selectbox(key="filtered_column").set_value("Day")
    assert str(on_tab(app, "Which rows").date_input[0].value) == "2019-01-01"
