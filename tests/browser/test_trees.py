import pandas as pd
from playwright.sync_api import expect

from .driver import ROOT, go_to, select, settle, type_number, upload, visit


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return pd.read_csv(download.value.path())


def test_the_three_trees_of_an_upload(server, page):
    visit(page, f"{server}/hierarchical")
    upload(page, ROOT / "data/farm-regions.csv")
    expect(page.locator(".fv-caption")).to_contain_text("cuts the tree into 3 clusters")
    select(page, "Linkage", "direct")
    open_tab(page, "The tree")
    expect(page.locator(".xtick:visible")).to_have_count(9)
    expect(page.get_by_text("Cophenetic correlation: 0.")).to_be_visible()
    page.get_by_role("slider", name="Cut at height").press("Home")
    expect(page.get_by_role("heading", name="into 9 clusters")).to_be_visible()
    type_number(page, "Number of clusters", 3)
    open_tab(page, "Heatmap")
    expect(page.locator(".heatmaplayer image")).to_be_visible()
    open_tab(page, "Merge schedule")
    assert downloaded(page, "Download the merge schedule")["Step"].tolist() == list(range(8, 0, -1))
    open_tab(page, "Show the working")
    assert (downloaded(page, "Download the working")["The working"] == "Marked").sum() == 8

    go_to(page, "More methods", "Spanning tree")
    expect(page.locator(".fv-caption")).to_contain_text("That leaves 3 clusters")
    type_number(page, "Or cut edges longer than", 100)
    expect(page.get_by_role("spinbutton", name="Number of clusters")).to_have_value("1")

    go_to(page, "More methods", "Fuzzy equivalence")
    expect(page.locator(".heatmaplayer image")).to_have_count(2)
    page.get_by_role("slider", name="Level").press("End")
    expect(page.get_by_role("heading", name="make 9 clusters")).to_be_visible()
    expect(page.locator(".shapelayer path")).to_have_count(18)
