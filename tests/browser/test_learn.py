import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core.glossary import TERMS
from core.lessons import LESSONS

from .driver import go_to, new_page, select, settle, visit

TRACES = """name => [...document.querySelectorAll('.js-plotly-plot')].flatMap(plot => plot._fullData)
  .filter(trace => trace.name === name)
  .map(trace => Array.from(trace.x ?? [], (x, row) => [x, trace.y[row]]))"""
PIXEL = """([x, y]) => {
  const plot = document.querySelector('.js-plotly-plot'), { xaxis, yaxis } = plot._fullLayout;
  const box = plot.getBoundingClientRect();
  return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
}"""
SHADING = "document.querySelector('.js-plotly-plot').layout.images[0].source"


@pytest.fixture
def still_page(browser):
    """Animations open on their last frame."""
    opened = new_page(browser, reduced_motion="reduce")
    yield opened
    opened.context.close()


def drawn(page):
    settle(page)
    page.locator(".nsewdrag").first.wait_for()


def spots(page, trace):
    drawn(page)
    return np.array(next(iter(page.evaluate(TRACES, trace)), []))


def pixels(page, *places):
    drawn(page)
    return [page.evaluate(PIXEL, place) for place in places]


def type_line(page, opener, numbers):
    """Into the first line of the table, by keyboard."""
    page.locator("summary", has_text=opener).press("Enter")
    grid = page.get_by_test_id("stDataFrame").locator("canvas").first
    grid.wait_for()
    settle(page)
    grid.focus()
    settle(page)
    for number in numbers:
        page.keyboard.press("Enter")
        page.locator(".gdg-input").fill(str(number))
        settle(page)
        page.keyboard.press("Tab")
        settle(page)
    page.get_by_role("button", name="Use these numbers").press("Enter")


def test_place_drag_and_play(page, server):
    visit(page, f"{server}/hands_on")
    wanted = [[35, 180], [40, 220], [55, 190]]
    *clicks, target = pixels(page, *wanted, [48, 225])
    for click in clicks:  # faster than the server answers
        page.mouse.click(*click)
    expect(page.get_by_text("Best found for k = 3")).to_be_visible()
    assert spots(page, "Centres") == pytest.approx(np.array(wanted), abs=0.3)

    page.mouse.move(*clicks[1])
    page.mouse.down()
    page.mouse.move(*target, steps=4)
    page.mouse.up()
    wanted[1] = [48, 225]
    assert spots(page, "Centres") == pytest.approx(np.array(wanted), abs=0.3)

    straight = page.evaluate(SHADING)
    page.get_by_text("City blocks (Manhattan)").click()
    page.wait_for_function(
        f"before => document.querySelector('.nsewdrag') && {SHADING} !== before", arg=straight
    )
    visit(page, page.url)
    assert spots(page, "Centres") == pytest.approx(np.array(wanted), abs=0.3)

    reached = page.get_by_test_id("stMetricValue").first.inner_text()
    page.get_by_role("button", name="Play").click()
    page.get_by_label("Speed").select_option("4")
    expect(page.locator(".fv-caption")).to_contain_text("this is the result")
    expect(page.locator(".annotation-text", has_text="Loss")).to_have_text(f"Loss {reached}")


def test_centres_can_be_typed(page, server):
    visit(page, f"{server}/hands_on")
    page.mouse.click(*pixels(page, [40, 190])[0])
    expect(page.get_by_text("Best found for k = 1")).to_be_visible()
    type_line(page, "Or type the centres", [52.5, 201])
    assert spots(page, "Centres").tolist() == [[52.5, 201]]


def test_a_drawing_becomes_the_data(page, server):
    visit(page, f"{server}/hands_on")
    page.get_by_role("radio", name="Draw your own data").click()
    page.get_by_text("Press and hold").wait_for()
    clumps = np.array([[25, 25], [75, 80], [125, 30]])
    *presses, lone = pixels(page, *clumps.tolist(), [140, 90])
    for press in presses:
        page.mouse.move(*press)
        page.mouse.down()
        page.wait_for_timeout(400)
        page.mouse.up()
    sprayed = spots(page, "Rows")
    gaps = np.linalg.norm(sprayed[:, None] - clumps, axis=2)
    assert gaps.min(axis=1).max() < 25 and np.bincount(gaps.argmin(axis=1), minlength=3).min() >= 3

    page.get_by_text("One point a click").click()
    settle(page)
    page.mouse.click(*lone)
    assert spots(page, "Rows")[len(sprayed) :] == pytest.approx(np.array([[140, 90]]), abs=0.5)
    for button, count in (("Clear", 0), ("Undo", len(sprayed) + 1), ("Undo", len(sprayed))):
        page.get_by_role("button", name=button).click()
        assert len(spots(page, "Rows")) == count

    type_line(page, "Or type the points", [20, 21])
    sprayed[0] = 20, 21
    assert spots(page, "Rows") == pytest.approx(sprayed)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    assert pd.read_csv(download.value.path()).to_numpy() == pytest.approx(sprayed)

    go_to(page, "Results", "Who is in them?")
    expect(page.get_by_text("Showing:")).to_contain_text(f"Your drawing\u2060,\u2060 {len(sprayed)} rows")
    expect(page.get_by_text("Showing:")).to_contain_text("None")


def test_one_player_runs_the_race_and_rings_the_disputed_rows(still_page, server):
    page = still_page
    visit(page, f"{server}/race")
    select(page, "Run B uses", "Largest gap")
    expect(page.locator(".annotation-text").last).to_contain_text("Chebyshev")
    expect(page.locator(".fv-player")).to_have_count(1)
    settle(page)
    expect(page.locator(".fv-caption")).to_contain_text("disagree on")
    page.get_by_role("slider", name="Step").press("Home")
    expect(page.locator(".fv-caption")).to_have_text("Both: the centres are placed.")
    settle(page)
    starts = page.evaluate(TRACES, "Centres")
    assert sorted(starts[0]) == sorted(starts[1]) and not any(page.evaluate(TRACES, "Disagree"))
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".fv-caption")).to_contain_text("disagree on")
    count = int(page.locator(".fv-caption").inner_text().split()[5])
    page.wait_for_function(
        f"count => ({TRACES})('Disagree').filter(side => side.length === count).length === 2", arg=count
    )
    assert all(now != before for now, before in zip(page.evaluate(TRACES, "Centres"), starts, strict=True))


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_step(still_page, server, name):
    page, steps = still_page, LESSONS[name].steps
    visit(page, f'{server}/lessons?lesson="{name}"')
    for step in steps:
        expect(page.locator("h3")).to_have_text(step.title)
        expect(page.get_by_test_id("stRadio")).to_contain_text([step.to_try])
        expect(page.get_by_test_id("stRadio")).to_have_count(1)
        page.get_by_test_id("stRadio").get_by_text(list(step.choices)[1], exact=True).click()
        expect(page.locator(".st-key-lesson-text")).to_have_text(step.slide(1).text.replace("*", ""))
        drawn(page)
        expect(page.locator(".js-plotly-plot .point").first).to_be_attached()
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        if step is not steps[-1]:
            page.get_by_role("button", name="Next").click()
    rows = spots(page, "Rows")
    page.get_by_role("button", name="Open this in the app").click()
    page.wait_for_url(lambda url: "/lessons" not in url)
    expect(page.locator(".st-key-lesson-text")).to_have_count(0)
    settle(page)
    assert rows.tolist() in page.evaluate(TRACES, "Rows")


def test_every_formula_is_typeset(page, server):
    visit(page, f"{server}/glossary")
    expect(page.locator("td .katex")).to_have_count(sum(bool(term.formula) for term in TERMS.values()))
    expect(page.locator(".katex-error")).to_have_count(0)
