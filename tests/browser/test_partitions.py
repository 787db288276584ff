import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.oracles import clumps

from .driver import go_to, settle, type_number, upload, visit

PLAYED = ["Fuzzy c-means", "Ordered partition", "K-medoids", "Density", "Gaussian mixture"]


@pytest.fixture
def uploaded(page, server, tmp_path):
    path = tmp_path / "mine.csv"
    pd.DataFrame(clumps(1, rows=150, features=3), columns=["a", "<b>b</b>", "c"]).to_csv(path, index=False)
    visit(page, server)
    upload(page, path)
    type_number(page, "Number of clusters", 3)
    return page


def test_each_method_plays_to_its_result_on_an_upload(uploaded):
    page = uploaded
    for title in PLAYED:
        go_to(page, "More methods", title)
        page.get_by_label("Speed").select_option("4")
        expect(page.locator(".fv-caption")).to_contain_text("this is the result")
        points = page.locator(".st-key-player .scatterlayer .point")
        fills = points.evaluate_all("points => points.map(point => point.style.fill)")
        assert len(fills) >= 150 and {"rgb(0, 114, 178)", "rgb(230, 159, 0)"} <= set(fills)
        if title == "Fuzzy c-means":
            assert len(set(fills)) > 20, "the colours are not blended"
        if title != "Density":  # the sidebar keeps its values from page to page
            assert page.get_by_role("spinbutton", name="Number of clusters").input_value() == "3"
        assert page.get_by_test_id("stAlert").count() == 0


def test_one_click_on_compare_changes_the_current_result(uploaded):
    page = uploaded
    go_to(page, "More methods", "Compare")
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    page.locator(".st-key-use_mixture button").click()
    settle(page)
    go_to(page, "Results", "Who is in them?")
    expect(page.get_by_text("Showing:")).to_contain_text("Gaussian mixture")
