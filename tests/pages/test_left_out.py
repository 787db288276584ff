from core.project.links import from_query

from .driver import errors, go_to, keyed, open_app, press, project, text, upload

FILE = """\
shop,sales,age,lead
Ash,1200.5,31,0.4
Birch,1340.25,44,trace
Cedar,980.75,-999,1.1
Dale,4110.1,52,0.7
Elm,4560.3,38,low
Fir,4250.2,-999,2.5
Kopā,16442.1,,
"""


def on_the_tab():
    app = go_to(upload(open_app(), FILE), "data")
    return again(app)


def again(app):
    app.session_state["data_tab"] = "Lines left out"
    return app.run()


def shops(app):
    return project(app).table.frame["shop"].tolist()


def test_a_line_is_put_back_and_a_row_left_out():
    app = on_the_tab()
    assert "Line 8 is left out because it is a total" in text(app)
    again(press(app, "Put back"))
    assert shops(app)[-1] == "Kopā"
    again(keyed(app.selectbox, "skip_line").set_value(3).run())
    assert "Birch" not in shops(app) and not errors(app)
    options = from_query({name: "".join(value) for name, value in app.query_params.items()}).reading()
    assert (options.keep_lines, options.skip_lines) == ((8,), (3,))


def test_codes_can_be_kept_and_a_doubted_column_used():
    app = on_the_tab()
    keyed(app.toggle, "read_codes").set_value(False).run()
    assert project(app).table.frame["age"].min() == -999
    assert "“lead” is left out" in text(app)
    press(app, "Use it after all")
    assert "lead" in project(app).settings.preparation.features
