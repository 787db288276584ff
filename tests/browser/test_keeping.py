"""Work outlasts a reload and the server, in its own tab and no other."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from .driver import go_to, serving, settle, upload, visit
from .work import customers_file, downloaded, first_name, labelled_download, literal, upload_and_name

STORED = """() => new Promise((done) => {
  indexedDB.open("flockview").onsuccess = ({ target }) => {
    const request = target.result.transaction("parts").objectStore("parts").getAll();
    request.onsuccess = () => done(request.result.map(({ bytes }) => new TextDecoder().decode(bytes)));
  };
})"""


def wait_for_empty_store(page):
    for _ in range(100):
        if not page.evaluate(STORED):
            return
        page.wait_for_timeout(100)
    raise AssertionError("the browser still holds the file")


def assert_work_is_there(page, name="customers"):
    go_to(page, "Results", "Who is in them?")
    file, table = labelled_download(page)
    assert file == f"{name}-clusters.csv"
    assert set(table["cluster_name"]) == {"Regulars", "Cluster 2"}


def test_work_outlasts_the_server(page, tmp_path):
    with serving() as (address, _):
        visit(page, address)
        upload_and_name(page, customers_file(tmp_path))
        token = page.evaluate("flockviewTab.token")
    with serving(port=int(address.rsplit(":", 1)[1])):
        page.wait_for_function(
            "old => flockviewTab.token !== old && flockviewTab.data.hasAnswered", arg=token
        )
        settle(page)
        assert labelled_download(page)[0] == "customers-clusters.csv"  # with no click before it
        go_to(page, "Data")
        assert_work_is_there(page)


def test_work_outlasts_a_reload_and_a_link_but_reaches_no_other_tab(page, server, tmp_path):
    visit(page, server)
    upload_and_name(page, customers_file(tmp_path))
    assert "Regulars" not in page.url and "customers" not in page.url
    stored = page.evaluate(STORED)
    assert len(stored) == 2 and not [part for part in stored if "North" in part]

    other = page.context.new_page()
    visit(other, page.url)
    expect(other.get_by_role("heading", name="This link needs its file")).to_be_visible()
    visit(other, server)
    expect(other.get_by_text(literal("customers.csv"))).to_have_count(0)
    other.close()

    page.reload()
    expect(first_name(page)).to_have_value("Regulars")
    visit(page, f"{server}/clusters?example=iris")
    expect(page.get_by_text(literal("iris.csv"))).to_be_visible()
    page.get_by_role("radio", name="Upload").click()
    assert_work_is_there(page)


def test_forgotten_work_is_gone_and_old_work_expires(page, server, tmp_path):
    visit(page, server)
    upload_and_name(page, customers_file(tmp_path))
    page.get_by_role("button", name="Forget").click()
    page.get_by_role("button", name="Forget everything").click()
    expect(page.get_by_text("Your work is forgotten")).to_be_visible()
    settle(page)
    wait_for_empty_store(page)
    assert not [
        word for word in ("Regulars", "customers") if word in page.evaluate("sessionStorage.flockview")
    ]

    upload_and_name(page, customers_file(tmp_path))
    page.add_init_script("{ const now = Date.now; Date.now = () => now() + 25 * 3600e3; }")
    page.reload()
    expect(page.get_by_role("heading", name="This link needs its file")).to_be_visible()
    wait_for_empty_store(page)


def test_a_file_that_was_not_kept_is_asked_for_and_the_rest_comes_back(page, server, tmp_path):
    visit(page, server)
    upload_and_name(page, customers_file(tmp_path))
    page.evaluate(
        """() => new Promise((done) => {
          const { owner, record } = JSON.parse(sessionStorage.flockview);
          const file = JSON.parse(record).projects.at(-1).source.file;
          indexedDB.open("flockview").onsuccess = ({ target }) => {
            const parts = target.result.transaction("parts", "readwrite").objectStore("parts");
            parts.delete([owner, file]).onsuccess = done;
          };
        })"""
    )
    for _ in range(2):
        page.reload()
        expect(page.get_by_role("heading", name="Your work needs its file again")).to_be_visible()
        settle(page)
    upload(page, tmp_path / "customers.csv")
    assert_work_is_there(page)


def test_a_file_of_over_20_mb_is_kept_and_so_is_a_click_while_it_is_read(page, server, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2_000, 2)), columns=["a", "b"])
    frame.assign(remark=[f"{row} " + "word " * 2_200 for row in range(2_000)]).to_csv(tmp_path / "big.csv")
    assert (tmp_path / "big.csv").stat().st_size > 21_000_000
    visit(page, f"{server}/clusters")
    page.get_by_role("radio", name="Upload").click()
    settle(page)
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(tmp_path / "big.csv")
    page.wait_for_timeout(100)
    page.get_by_role("radio", name="City blocks").dispatch_event("click")
    expect(page.get_by_text(literal("Using big.csv"))).to_be_visible()
    expect(page.get_by_text("Showing:")).to_contain_text("City blocks")
    expect(page.locator("html")).to_have_attribute("data-kept", "yes")
    page.reload()
    expect(page.get_by_text(literal("Using big.csv: 2,000 rows"))).to_be_visible()


def test_a_drawing_outlasts_a_reload(page, server):
    visit(page, f"{server}/hands_on")
    page.get_by_role("radio", name="Draw your own data").click()
    page.get_by_text("One point a click").click()
    settle(page)
    for count, x in enumerate((450, 600, 750), 1):
        page.mouse.click(x, 400)
        expect(page.get_by_test_id("stSidebar").get_by_text(f"{count} point")).to_be_visible()
        settle(page)
    page.reload()
    expect(page.get_by_test_id("stMain").get_by_text("3 points")).to_be_visible()


def test_a_project_file_carries_the_work_to_another_tab(page, server, tmp_path):
    visit(page, server)
    upload_and_name(page, customers_file(tmp_path))
    go_to(page, "Results", "Take them away")
    expect(page.get_by_text("It holds your whole file")).to_be_visible()
    name, content = downloaded(page, "Project")
    (tmp_path / name).write_bytes(content)
    other = page.context.new_page()
    visit(other, server)
    upload(other, tmp_path / name)
    assert_work_is_there(other)
