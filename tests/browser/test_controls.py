"""What only a browser can get wrong: widgets that are out of sight, and the history."""

import pytest
from playwright.sync_api import expect

from .driver import go_to, select, settle, type_number, upload, visit
from .work import customers_file, first_name, labelled_download, literal, workbook_file


def peek(page, fold):
    for _ in range(2):
        page.get_by_text(fold, exact=True).click()
        settle(page)


def test_a_closed_popover_forces_nothing_on_the_next_table(page, server, tmp_path):
    visit(page, f"{server}/data")
    for _ in range(2):
        upload(page, workbook_file(tmp_path))
        select(page, "Sheet", "Titled")
        peek(page, "Change how it is read")
        select(page, "Sheet", "People")
        rerun(page)
        expect(page.get_by_text(literal("Using book.xlsx: 45 rows"))).to_be_visible()
        select(page, "Sheet", "Titled")
        peek(page, "Change how it is read")
        upload(page, customers_file(tmp_path))
        rerun(page)
        expect(page.get_by_text(literal("Using customers.csv: 60 rows"))).to_be_visible()


def rerun(page):
    page.evaluate("flockviewTab.nudge()")
    settle(page)


@pytest.mark.parametrize("fold", ["Start and search", "Columns and scaling"])
def test_a_closed_fold_forces_nothing_on_the_next_table(page, server, fold):
    visit(page, server)
    peek(page, fold)
    select(page, "Example", "Iris")
    rerun(page)
    assert page.url.endswith("?example=iris")


def test_back_goes_to_the_last_page_however_many_settings_changed(page, server):
    visit(page, server)
    go_to(page, "Results", "Who is in them?")
    for k in (4, 5):
        type_number(page, "Number of clusters", k)
    page.go_back()
    expect(page.get_by_role("heading", name="Watch k-means find 5 clusters")).to_be_visible()
    assert page.evaluate("history.length") == 3  # with the blank page that the tab began on


def test_a_download_has_the_name_that_was_still_being_typed(page, server):
    visit(page, f"{server}/clusters")
    first_name(page).fill("Regulars")
    assert "Regulars" in set(labelled_download(page)[1]["cluster_name"])
