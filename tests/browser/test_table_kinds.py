from playwright.sync_api import expect

from tests.prepare import planted

from .driver import settle, upload, visit


def test_the_controls_show_their_values_after_the_question(page, server, tmp_path):
    planted.log().to_csv(tmp_path / "log.csv", index=False)
    visit(page, server)
    upload(page, tmp_path / "log.csv")
    expect(page.locator("h1")).to_have_text("One row for each…?")
    page.get_by_role("button", name="Each Customer").click()
    settle(page)
    expect(page.locator("h1")).to_contain_text("3 clusters")
    expect(page.get_by_role("spinbutton", name="Number of clusters")).to_have_value("3")
