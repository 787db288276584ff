import pandas as pd
from playwright.sync_api import expect

from .driver import ROOT, go_to, settle, type_number, upload, visit


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)
    expect(page.locator(".js-plotly-plot:visible").first).to_be_visible()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_distances_and_geometry_of_an_upload(server, page):
    visit(page, f"{server}/distances")
    upload(page, ROOT / "data/iris.csv")
    expect(page.locator(".katex-display")).to_have_count(12)
    expect(page.locator(".katex-error")).to_have_count(0)
    open_tab(page, "The shape of")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_text("Minkowski (p = 2.5)")).to_be_visible()
    open_tab(page, "Every pair")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the matrix").click()
    assert pd.read_csv(download.value.path(), index_col=0).shape == (150, 150)
    open_tab(page, "Nearest neighbours")
    page.get_by_test_id("stSidebar").get_by_text("Same direction (cosine)").click()
    settle(page)
    open_tab(page, "Is it a true distance?")
    expect(page.get_by_text("the triangle inequality fails")).to_be_visible()

    type_number(page, "Number of clusters", 3)
    go_to(page, "Results", "Geometry")
    open_tab(page, "Is each one a cluster?")
    expect(page.get_by_text("2 of 3")).to_be_visible()
    page.get_by_role("slider").press("End")
    expect(page.get_by_text("3 of 3")).to_be_visible()
    open_tab(page, "How far apart are they?")
    expect(page.get_by_text("apart: between Row")).to_be_visible()


def test_a_pasted_triangle_is_clustered(server, page):
    visit(page, server)
    page.get_by_role("radio", name="Upload").click()
    page.get_by_role("button", name="Or paste").click()
    page.locator("textarea").fill("Oslo\nBergen 3\nRome 20 22\nNaples 21 23 2\nLisbon 27 26 19 20")
    page.get_by_role("button", name="Use these cells").click()
    expect(page.get_by_role("heading", name="K-means needs coordinates")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="See the clusters").click()
    expect(page.get_by_text("MDS direction 1")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table").click()
    clusters = pd.read_csv(download.value.path(), index_col=0)["cluster"]
    assert clusters.to_dict() == {"Oslo": 1, "Bergen": 1, "Rome": 2, "Naples": 2, "Lisbon": 3}
