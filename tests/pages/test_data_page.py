import numpy as np
import pandas as pd

from tests.pages.driver import current_result, errors, go_to, keyed, open_app, project, text, upload


def test_it_says_how_the_file_was_read_and_takes_corrections():
    app = go_to(upload(open_app(), "Title\nx;y\n1,5;2\n3;4\n5;9\n7;1\n"), "data")
    assert "semicolons, with the header on line 2 and decimal commas. Skipped 1 line above" in text(app)
    keyed(app.number_input, "read_header").set_value(3).run()
    assert app.dataframe[0].value.columns.tolist() == ["1,5", "2"]
    keyed(app.number_input, "read_header").set_value(30).run()
    assert "cannot be on line 30" in errors(app)[0] and keyed(app.number_input, "read_header").value == 3


def test_a_true_ambiguity_is_asked_once():
    app = upload(open_app(), "a;b\n1,234;1\n5,678;2\n9,001;7\n")
    assert project(app).source == "penguins"
    next(button for button in app.button if button.label == "It means 1.234").click().run()
    assert current_result(app).prepared.observed[:, 0].tolist() == [1.234, 5.678, 9.001] and not app.warning


def test_pasted_cells():
    app = open_app().sidebar.segmented_control(key="source").set_value("upload").run()
    app.text_area(key="pasted").set_value("who\tx\nAl\t1\nBo\t2\nCy\t9\n")
    next(button for button in app.button if button.label == "Use these cells").click().run()
    assert current_result(app).prepared.row_names([2]) == ["Cy"]


def test_a_flag_is_offered_and_mended_in_one_click():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"spend": rng.normal(9, 2, 300), "age": rng.normal(40, 9, 300)})
    frame["months"] = 12 * frame["age"]
    app = go_to(upload(open_app(), frame.to_csv(index=False)), "data")
    assert len(current_result(app).prepared.features) == 3
    app.button(key="mend_duplicate").click().run()
    assert len(current_result(app).prepared.features) == 2 and "Nothing looks misleading" in text(app)


def test_the_columns_show_even_when_nothing_can_be_clustered():
    app = go_to(upload(open_app(), "a,b\nAl,Oslo\nBo,Rome\nCy,Bern\nDi,Riga\n"), "data")
    app.session_state["data_tab"] = "What each column is for"
    app.run()
    assert "no column of numbers" in errors(app)[0]
    assert app.dataframe[0].value["Column"].tolist() == ["a", "b"]
