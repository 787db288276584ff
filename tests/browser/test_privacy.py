"""Nothing leaves the machine, and what users type stays text."""

import re
import shlex
import socket
import sys
from http.client import HTTPConnection

import pandas as pd
import pytest
from playwright.sync_api import expect

from app import MENU
from tests import oracles

from .driver import ROOT, go_to, new_page, serving, settle, type_number, upload, visit

# Each would leave a trace if it were taken for markup. Their addresses are on the app's own server.
MARKUP = [
    "Cost ($) vs Price ($)",
    "<b>zzb</b><a href='zz'>x</a>",
    "![x](zz.png) **zzb** [x](zz)",
    "=1+1 %{x} :red[zzb]",
]
TRACES = r"""() => [...document.querySelectorAll('a, img, b, strong, tspan, span[style], .katex')]
  .filter(element => element.textContent === 'zzb'
    || ['href', 'xlink:href', 'src'].some(name => /(^|\/)zz(\.png)?$/.test(element.getAttribute(name)))
    || (element.matches('.katex') && element.textContent.includes('Price')))
  .map(element => element.outerHTML)"""


def test_no_page_calls_out_or_runs_users_markup(browser, server, tmp_path):
    frame = pd.DataFrame(oracles.clumps(0, 24), columns=MARKUP)
    frame.insert(0, "<b>zzb</b>", [f"{MARKUP[row % 4]} {row}" for row in range(24)])
    frame["**zzb**"] = MARKUP[1:3] * 12
    path = tmp_path / "![x](zz.png) $a$ __zzb__.csv"
    frame.to_csv(path, index=False)
    page, requests = new_page(browser, reduced_motion="reduce"), []
    page.on("request", lambda request: requests.append(request.url))
    page.on("websocket", lambda connection: requests.append(connection.url.replace("ws", "http", 1)))
    visit(page, server)
    upload(page, path)
    type_number(page, "Number of clusters", 3)
    go_to(page, "Results", "Who is in them?")
    for field, name in zip(page.get_by_role("textbox", name="Name").all(), MARKUP[1:], strict=True):
        field.fill(name)
        field.press("Enter")
        settle(page)
    for section, entries in MENU.items():
        for _, title in entries:
            go_to(page, *filter(None, (section, title)))
            for tab in [None, *page.get_by_test_id("stMain").get_by_role("tab").all()[1:]]:
                if tab:
                    tab.click()
                    settle(page)
                assert page.evaluate(TRACES) == [], title
                assert not page.get_by_text("Sorry, something went wrong").count(), title
    go_to(page, "Data")
    page.get_by_role("tab").first.click()
    expect(page.locator(".ytick").get_by_text("Cost ($) vs Price ($)")).to_be_visible()
    assert not [url for url in requests if not url.startswith((server, "data:", "blob:")) or "zz.png" in url]
    page.context.close()


def websocket_status(address, host):
    connection = HTTPConnection(address.removeprefix("http://"), timeout=30)
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    connection.request(
        "GET", "/_stcore/stream", headers=upgrade | {"Host": host, "Sec-WebSocket-Key": "A" * 22 + "=="}
    )
    with connection.getresponse() as response:
        return response.status


def test_by_default_it_serves_this_machine_only(server):
    assert (websocket_status(server, "localhost"), websocket_status(server, "teacher.example")) == (101, 403)
    with pytest.raises(OSError):  # a server on every interface would answer on any loopback address
        socket.create_connection(("127.0.0.2", int(server.rsplit(":", 1)[1])), timeout=5)


def recipe(number):
    manual = (ROOT / "docs/serving.md").read_text(encoding="utf-8").replace("\\\n", "")
    flags = re.findall("^streamlit run app.py (.*)", manual, re.M)[number]
    return shlex.split(flags.replace("0.0.0.0", "127.0.0.1"))


def test_the_recipe_for_a_class():
    with serving(*recipe(0)) as (address, _):
        names = ("teacher.example", "localhost", "127.0.0.1", "other.example")
        assert [websocket_status(address, name) for name in names] == [101, 101, 101, 403]


def test_the_recipe_for_a_proxy_draws_charts_under_its_path(page):
    flags = [flag.replace("school.example", "127.0.0.1") for flag in recipe(1)]
    with serving(*flags, path="/flockview") as (address, _):
        for name in ("/", "/hierarchical"):
            visit(page, address + name)
            expect(page.locator(".fv-chart[data-frame] path.point").first).to_be_attached()


def test_an_upload_never_reaches_the_disk(page, tmp_path):
    pd.DataFrame(oracles.clumps(0, 40_000)).to_csv(tmp_path / "large.csv", index=False)
    assert (tmp_path / "large.csv").stat().st_size > 2**21
    no_disk = (
        "import runpy, tempfile as t; t.TemporaryFile = None; runpy.run_module('streamlit', {}, '__main__')"
    )
    with serving(command=(sys.executable, "-c", no_disk, "run", str(ROOT / "app.py"))) as (address, _):
        visit(page, address)
        upload(page, tmp_path / "large.csv")
        expect(page.get_by_test_id("stSidebar")).to_contain_text("40,000 rows")
