"""A student with only a phone can follow a lesson, watch a run and leave Present."""

import pytest
from playwright.sync_api import expect

from .driver import new_page, settle, visit

WIDTH, HEIGHT = 390, 720


@pytest.fixture
def phone(browser):
    opened = new_page(browser, WIDTH, HEIGHT, is_mobile=True, has_touch=True)
    yield opened
    opened.context.close()


def swipe_up(page, x, y):
    touch = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - 20 * step}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_run_is_in_sight_and_a_swipe_on_it_scrolls(phone, server):
    visit(phone, server)
    slider = phone.get_by_role("slider", name="Step")
    slider.press("End")
    expect(phone.locator(".fv-chart")).to_have_attribute("data-frame", slider.get_attribute("max"))
    for part in (".fv-caption", ".fv-play", ".nsewdrag"):
        expect(phone.locator(part).first).to_be_in_viewport(ratio=1)
    assert slider.bounding_box()["width"] > 300 and not phone.locator(".modebar-btn").count()
    axis = "document.querySelector('.js-plotly-plot').layout.xaxis.range"
    before, plot = phone.evaluate(axis), phone.locator(".nsewdrag").first.bounding_box()
    swipe_up(phone, WIDTH / 2, plot["y"] + plot["height"] - 10)
    phone.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 50")
    assert phone.evaluate(axis) == before


def test_a_lesson_shows_its_words_picture_and_thing_to_try_together(phone, server):
    visit(phone, f"{server}/lessons")
    expect(phone.locator(".fv-chart")).to_have_attribute("data-frame", "0")
    for part in (".st-key-lesson-text", ".nsewdrag"):
        expect(phone.locator(part).first).to_be_in_viewport(ratio=1)
    expect(phone.get_by_text("Try it.")).to_be_in_viewport()
    phone.get_by_role("button", name="Next").tap()
    expect(phone.get_by_text("Step 2 of")).to_be_in_viewport()


def test_present_can_be_left_by_touch(phone, server):
    visit(phone, f"{server}/?presenting=true")
    phone.get_by_role("button", name="Exit").tap()
    expect(phone.get_by_test_id("stExpandSidebarButton")).to_be_visible()


def test_escape_closes_a_popover_first_and_then_leaves_present(page, server):
    visit(page, f"{server}/?presenting=true&example=wine")
    view, leave = (page.get_by_role("button", name=name).bounding_box() for name in ("View", "Exit"))
    assert view["x"] + view["width"] <= leave["x"]
    page.get_by_role("button", name="View").click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_visible()
    page.keyboard.press("Escape")
    settle(page)
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
