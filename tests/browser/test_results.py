import numpy as np
import pandas as pd
from playwright.sync_api import expect

from .driver import go_to, settle, upload, visit

PLACE_OF_LAST_ROW = """() => {
  const plot = document.querySelector('.st-key-row_chart .js-plotly-plot'), rows = plot._fullData[0];
  const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect(), last = rows.x.length - 1;
  return [box.x + xaxis._offset + xaxis.l2p(rows.x[last]), box.y + yaxis._offset + yaxis.l2p(rows.y[last])];
}"""
CAMERA = (
    "document.querySelector('.st-key-turning .js-plotly-plot')._fullLayout.scene._scene.getCamera().eye.x"
)


def customers(folder):
    """Four groups, and a last row that lies well clear of its own."""
    rng = np.random.default_rng(0)
    middles = np.array([[25, 2e4, 10], [25, 9e4, 10], [60, 2e4, 10], [60, 9e4, 30]])
    rows = middles[np.arange(200) % 4] + rng.normal(size=(200, 3)) * [2, 3e3, 1]
    rows[-1] = [75, 12e4, 40]
    frame = pd.DataFrame(rows.round(1), columns=["Age", "Income", "Spend"])
    frame.assign(Name=[f"Person {number}" for number in range(200)]).to_csv(folder / "c.csv", index=False)
    return folder / "c.csv"


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_from_how_many_to_why_a_row_is_there(server, page, tmp_path):
    visit(page, server)
    upload(page, customers(tmp_path))
    go_to(page, "Results", "How many?")
    expect(page.get_by_text("K-means finds 4 clear groups")).to_be_visible()
    expect(page.get_by_role("spinbutton", name="Number of clusters")).to_have_value("4")

    go_to(page, "Results", "Who is in them?")
    name = page.get_by_role("textbox", name="Name of cluster 4")
    name.fill("<b>Big</b> spenders")
    name.press("Enter")
    settle(page)

    open_tab(page, "Why is a row here?")
    page.locator(".st-key-row_chart").scroll_into_view_if_needed()
    page.mouse.move(*page.evaluate(PLACE_OF_LAST_ROW))
    expect(page.locator(".hovertext")).to_contain_text("Person 199")
    page.mouse.click(*page.evaluate(PLACE_OF_LAST_ROW))
    expect(page.get_by_test_id("stMain")).to_contain_text("Person 199 is in 4")

    open_tab(page, "3D")
    page.locator(".st-key-turning").scroll_into_view_if_needed()
    box, before = page.locator(".st-key-turning").bounding_box(), page.evaluate(CAMERA)
    page.mouse.move(box["x"] + 400, box["y"] + 260)
    page.mouse.down()
    for across in range(410, 510, 10):  # at a hand's pace: Plotly can miss a drag that takes no time
        page.wait_for_timeout(30)
        page.mouse.move(box["x"] + across, box["y"] + 260)
    page.mouse.up()
    page.wait_for_function(f"before => Math.abs({CAMERA} - before) > 0.1", arg=before)

    go_to(page, "Results", "Can I trust them?")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Clear groups")
    expect(page.locator(".ytick").get_by_text("4 · <b>Big</b> spenders")).to_be_visible()
