"""Words on the charts can be read: none is tiny, cut off or on top of another."""

from itertools import combinations

import pandas as pd
import pytest
from playwright.sync_api import expect

from .driver import go_to, new_page, settle, upload, visit

BOXES = """selector => [...document.querySelectorAll(selector)]
.filter(text => text.textContent.trim()).map(text => {
  const { left, right, top, bottom } = text.getBoundingClientRect();
  return { words: text.textContent, left, right, top, bottom };
})"""
SMALLEST_CELL_LETTERS = """() => Math.min(...[...document.querySelectorAll('.heatmap-label text')].map(
  text => parseFloat(text.style.fontSize)))"""


@pytest.fixture
def still(browser):
    page = new_page(browser, reduced_motion="reduce")
    yield page
    page.context.close()


def texts(page, selector):
    expect(page.locator(".fv-chart:not([data-frame])")).to_have_count(0)
    return page.evaluate(BOXES, selector)


def collisions(boxes):
    return [
        (a["words"], b["words"])
        for a, b in combinations(boxes, 2)
        if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        > 3  # a line's box is taller than its letters
    ]


def test_fifty_states_are_all_named_with_no_overlap(still, server, r, tmp_path):
    states = pd.DataFrame(r["raw"], columns=["Murder", "Assault", "UrbanPop", "Rape"])
    states.insert(0, "State", [f"{'Long ' * (row % 3 == 0)}State {row}" for row in range(50)])
    states.to_csv(tmp_path / "states.csv", index=False)
    visit(still, server)
    upload(still, tmp_path / "states.csv")
    go_to(still, "K-means")
    names = [box for box in texts(still, ".textpoint text") if "State" in box["words"]]
    assert sorted(box["words"] for box in names) == sorted(states["State"]) and not collisions(names)


@pytest.mark.parametrize(
    ("address", "selector", "count"),
    [
        ("/?example=wine&k=7", ".bartext", 16),
        ("/geometry?example=football", ".textpoint text", 5),
        ("/lessons?lesson=%22football%22", ".textpoint text", 15),
        ("/?presenting=true", ".ytitle, .ytick text", 5),
    ],
)
def test_labels_do_not_collide(still, server, address, selector, count):
    visit(still, server + address)
    boxes = texts(still, selector)
    assert len(boxes) >= count and not collisions(boxes)


def test_a_matrix_of_thirteen_columns_keeps_its_numbers_and_labels(still, server):
    visit(still, server + "/geometry?example=wine")
    still.get_by_role("tab", name="Scatter and covariance").click()
    settle(still)
    assert [len(texts(still, ticks)) for ticks in (".xtick text", ".ytick text")] == [13, 13]
    assert 11 <= still.evaluate(SMALLEST_CELL_LETTERS) < 99


def test_the_view_is_kept_on_other_pages_and_the_old_address_opens(still, server):
    visit(still, server + "/profiles?example=wine&k=4&view=%22profiles%22")
    expect(still.get_by_role("heading", name="Who is in each cluster?")).to_be_visible()
    expect(still.get_by_text("Thick lines are the centres")).to_be_visible()
    still.get_by_role("button", name="Use the suggested names").click()
    expect(still.get_by_role("textbox", name="Name of cluster 4")).not_to_have_value("")
    name = still.get_by_role("textbox", name="Name of cluster 1").input_value()
    go_to(still, "K-means")
    expect(still.get_by_text("Thick lines are the centres")).to_be_visible()
    expect(still.locator(".fv-ending li").first).to_contain_text(f"1 · {name}")
