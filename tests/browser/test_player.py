"""What is drawn, as opposed to what Plotly was told, is the step that the player names."""

import re
from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect

from .driver import new_page, settle, type_number, visit

DRAWN = """() => [...document.querySelectorAll('.fv-stage :is(.point path, path.point, .js-line)')].map(
  mark => [mark.style.fill, mark.getAttribute('transform'), mark.getAttribute('d')].join())"""
MANY_ROWS = '/?generate={"shape":"blobs","rows":9000,"groups":3}'
NO_WEBGL = """const real = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
  return kind.includes('webgl') ? null : real.call(this, kind, ...more);
};"""


def drawn(page):
    page.wait_for_timeout(1500)  # longer than the slowest glide
    return Counter(page.evaluate(DRAWN))


def start_a_slow_glide(page):
    for key in ("End", "Home"):
        page.get_by_role("slider", name="Step").press(key)
    page.get_by_label("Speed").select_option("0.5")
    settle(page)
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_timeout(250)


@pytest.fixture
def at_rest(browser, server):
    """A run's last picture, in a browser that never glides."""

    def picture(address):
        page = new_page(browser, reduced_motion="reduce")
        visit(page, server + address)
        expect(page.locator(".fv-chart[data-frame]").first).to_be_visible()
        marks = drawn(page)
        page.context.close()
        assert marks.total() > 300
        return marks

    return picture


@pytest.mark.parametrize("address", ["/", "/fuzzy_cmeans"])
def test_a_jump_during_a_glide_is_not_painted_over(page, server, at_rest, address):
    expected = at_rest(address)
    visit(page, server + address)
    start_a_slow_glide(page)
    page.get_by_role("slider", name="Step").press("End")
    assert drawn(page) == expected


def test_a_new_run_during_a_glide_is_not_painted_over(page, server, at_rest):
    visit(page, server)
    start_a_slow_glide(page)
    type_number(page, "Number of clusters", 2)
    page.get_by_role("slider", name="Step").press("End")
    assert drawn(page) == at_rest(page.url.removeprefix(server))


def test_playing_to_the_end_draws_the_result(page, server, at_rest):
    expected = at_rest("/")
    visit(page, server)
    page.get_by_label("Speed").select_option("4")
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    assert drawn(page) == expected


def test_without_webgl_a_labelled_sample_is_drawn(page, server):
    page.add_init_script(NO_WEBGL)
    visit(page, server + MANY_ROWS)
    page.get_by_role("slider", name="Step").press("End")
    chart = page.locator(".fv-chart")
    expect(chart).to_have_attribute("data-note", re.compile("a sample of [12],... of these 9,000 points"))
    fills = Counter(mark.partition(")")[0] for mark in drawn(page).elements())
    assert np.allclose([count for _, count in fills.most_common(3)], 2000 / 3, rtol=0.2)


def test_charts_need_nothing_of_streamlits_own_plotly(page, server):
    page.route("**/PlotlyChart*", lambda route: route.abort())
    visit(page, server)
    expect(page.locator(".fv-stage path.point").first).to_be_visible()


def test_a_chart_that_cannot_load_says_so(page, server):
    page.route("**/plotly-*.js", lambda route: route.abort())
    visit(page, server)
    expect(page.locator(".fv-chart")).to_have_attribute("data-note", re.compile("could not be loaded"))
