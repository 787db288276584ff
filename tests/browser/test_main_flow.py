import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import adjusted_rand_score

from .driver import go_to, new_page, select, serving, settle, type_number, upload, visit

TRACE = "name => document.querySelector('.js-plotly-plot')._fullData.find(trace => trace.name === name)"


def values(page, trace, path):
    return page.evaluate(f"name => Array.from(({TRACE})(name).{path})", trace)


def step(page):
    return int(page.locator(".fv-count").inner_text().split("/")[0])


def scrub_to_end(page):
    page.get_by_role("slider", name="Step").press("End")
    expect(page.locator(".fv-caption")).to_contain_text("this is the result")
    expect(page.locator(".fv-chart")).to_have_attribute("data-frame", str(step(page) - 1))
    settle(page)


def customers(folder):
    rng, truth = np.random.default_rng(0), np.arange(200) % 4
    rows = np.array([[20, 2e4], [20, 9e4], [60, 2e4], [60, 9e4]])[truth] + rng.normal(size=(200, 2)) * [
        3,
        5e3,
    ]
    frame = pd.DataFrame(rows.round(), columns=["Age", "Income"]).assign(
        Name=[f"Person {n}" for n in range(200)]
    )
    frame.to_csv(folder / "customers.csv", index=False)
    return folder / "customers.csv", truth


def test_the_first_screen_plays_by_itself_and_fits(page, server):
    visit(page, server)
    expect(page.locator(".fv-caption")).to_contain_text("points changed cluster")
    page.get_by_role("button", name="Pause").click()
    bar = page.locator(".fv-bar").bounding_box()
    assert bar["y"] + bar["height"] <= 768
    settle(page)
    paused, bars = step(page), values(page, "Diameter", "y")
    for _ in range(2):
        page.get_by_role("button", name="Step forward").click()
    page.wait_for_function(f"bars => ({TRACE})('Diameter').y.join() !== bars.join()", arg=bars)
    page.get_by_role("button", name="Step back").click()
    assert step(page) == paused + 1
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Replay")).to_be_visible()


def test_upload_choose_watch_download(page, server, tmp_path):
    path, truth = customers(tmp_path)
    visit(page, server)
    upload(page, path)
    type_number(page, "Number of clusters", 4)
    scrub_to_end(page)
    straight = values(page, "Diameter", "y")
    page.get_by_text("City blocks (Manhattan)").click()
    expect(page.get_by_text("Each centre is the middle value")).to_be_visible()
    settle(page)
    scrub_to_end(page)
    assert len(straight) == 4 and all(np.greater(values(page, "Diameter", "y"), straight))
    shown = values(page, "Rows", "marker.color")
    go_to(page, "Results", "Who is in them?")
    expect(page.get_by_role("spinbutton", name="Number of clusters")).to_have_value("4")
    expect(page.get_by_role("radio", name="City blocks")).to_be_checked()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table").click()
    labelled = pd.read_csv(download.value.path())
    assert labelled["cluster"].tolist() == shown and adjusted_rand_score(shown, truth) == 1


def test_a_role_is_changed_in_the_columns_table(page, server, tmp_path):
    visit(page, server)
    upload(page, customers(tmp_path)[0])
    go_to(page, "Data")
    page.get_by_role("tab", name="What each column is for").click()
    settle(page)
    grid = page.get_by_test_id("stDataFrame").locator("visible=true")
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": 30, "y": 50})
    for key in ("ArrowRight", "Enter"):
        page.wait_for_timeout(300)
        page.keyboard.press(key)
    page.get_by_role("option", name="Ignored").click()
    settle(page)
    go_to(page, "K-means")
    expect(page.get_by_text("With one column")).to_be_visible()


def test_a_link_restores_the_picture_on_a_cold_server(page, server):
    visit(page, server)
    select(page, "Example", "Wine")
    type_number(page, "Number of clusters", 5)
    page.get_by_text("Largest gap (Chebyshev)").click()
    settle(page)
    scrub_to_end(page)
    colours, link = values(page, "Rows", "marker.color"), page.url.removeprefix(server + "/")
    with serving() as (cold, _):
        visit(page, f"{cold}/clusters{link}")
        expect(page.get_by_text("5 clusters")).to_contain_text("Chebyshev")
        go_to(page, "K-means")
        scrub_to_end(page)
        assert values(page, "Rows", "marker.color") == colours


def test_a_link_to_an_upload_asks_for_the_file_and_a_mangled_one_says_so(page, server, tmp_path):
    path, _ = customers(tmp_path)
    visit(page, server)
    upload(page, path)
    type_number(page, "Number of clusters", 6)
    link, page = page.url, page.context.new_page()  # the first tab still has the file
    visit(page, link)
    expect(page.get_by_text("This link needs its file")).to_be_visible()
    upload(page, path)
    expect(page.get_by_text("find 6 clusters")).to_be_visible()
    page = page.context.new_page()
    visit(page, f"{server}/?example=wine&k=banana")
    expect(page.get_by_text("This link cannot be used")).to_be_visible()
    expect(page.get_by_text("Each point is a penguin")).to_be_visible()


def test_the_saved_animation_plays_offline(page, server, tmp_path):
    visit(page, server)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    download.value.save_as(tmp_path / "run.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "run.html").as_uri())
    expect(page.locator(".fv-caption")).to_contain_text("points changed cluster")
    assert set(values(page, "Rows", "marker.color")) == {1, 2, 3}


def test_presenting_hides_the_controls_and_enlarges_the_plot(page, server):
    visit(page, server)
    before = page.locator(".js-plotly-plot").bounding_box()
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    settle(page)
    after = page.locator(".js-plotly-plot").bounding_box()
    assert after["width"] > before["width"] and after["height"] > before["height"]
    page.get_by_role("button", name="Exit").click()
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_reduced_motion_shows_the_result_and_stays_still(browser, server):
    page = new_page(browser, reduced_motion="reduce")
    visit(page, server)
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    expect(page.get_by_role("figure", name="K-means at work")).to_be_visible()
    page.context.close()


def test_the_picture_stays_on_the_players_step_through_reruns(page, server):
    visit(page, server)
    scrub_to_end(page)
    at_the_end = values(page, "Rows", "marker.color")
    for disturb in (
        lambda: go_to(page, "K-means"),
        lambda: page.emulate_media(color_scheme="dark"),
        lambda: page.get_by_text("Show the working").click(),
    ):
        disturb()
        settle(page)
        page.wait_for_function(
            f"colours => ({TRACE})('Rows')?.marker.color.join() === colours.join()", arg=at_the_end
        )
        assert step(page) > 1


def test_each_new_run_is_drawn_and_outlasts_a_resize(page, server):
    visit(page, server)
    for k in (1, 9, 2):
        type_number(page, "Number of clusters", k)
        scrub_to_end(page)
        colours = values(page, "Rows", "marker.color")
        assert len(set(colours)) == k
    page.set_viewport_size({"width": 1000, "height": 768})
    page.wait_for_function(
        "colours => document.querySelector('.js-plotly-plot')._fullLayout.width < 800"
        f" && ({TRACE})('Rows')?.marker.color.join() === colours.join()",
        arg=colours,
    )


def test_on_a_phone_the_panels_stand_below_the_plot(browser, server):
    with new_page(browser, 390, 900, reduced_motion="reduce") as page:
        visit(page, server)
        page.wait_for_function(
            "() => { const layout = document.querySelector('.js-plotly-plot')?.layout;"
            "return layout && layout.yaxis.domain[0] > layout.yaxis2.domain[1] }"
        )
