"""Starts the app and a Chromium on this machine, and drives one with the other."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 120_000))
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serving(
    *flags, command=(sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")), path="", port=0, **popen
):
    """Yields the address of a new server, and its process."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    arguments = [*command, f"--server.port={port}", "--server.headless=true", *flags]
    process, address = (
        subprocess.Popen(arguments, stdout=subprocess.DEVNULL, **popen),
        f"http://127.0.0.1:{port}{path}",
    )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while True:
            with suppress(OSError), direct.open(f"{address}/_stcore/health", timeout=5):
                break
            assert process.poll() is None and time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        yield address, process
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        yield browser
        browser.close()


def new_page(browser, width=1366, height=768, **options):
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


def settle(page):
    """Wait until the script has finished and stayed finished."""
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(
        """() => {
          const state = document.querySelector('[data-testid=stApp]')?.dataset.testScriptState;
          const loading = document.querySelector('[data-testid=stSkeleton]');
          if (state !== 'notRunning' || loading) window.busyAt = performance.now();
          return performance.now() - window.busyAt > 500;
        }"""
    )


def visit(page, address):
    page.goto(address)
    page.get_by_test_id("stMain").locator("h1").first.wait_for()
    settle(page)


def go_to(page, *menu_path):
    """Through the top menu, which keeps the visitor's state: go_to(page, "Results", "Clusters")."""
    header = page.get_by_test_id("stHeader")
    header.get_by_text(menu_path[0], exact=True).locator("visible=true").first.click()
    if len(menu_path) > 1:
        page.get_by_test_id("stTopNavPopover").get_by_text(menu_path[1], exact=True).click()
    settle(page)


def upload(page, path):
    sidebar = page.get_by_test_id("stSidebar")
    if not sidebar.locator("input[type=file]").count():
        sidebar.get_by_role("radio", name="Upload").click()
        settle(page)
    field = sidebar.locator("input[type=file]").element_handle()
    field.set_input_files(path)
    page.wait_for_function("field => !field.isConnected", arg=field)  # the uploader has handed the file over
    settle(page)


def type_number(page, label, value):
    field = page.get_by_role("spinbutton", name=label)
    field.fill(str(value))
    field.press("Enter")
    settle(page)


def select(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()
    settle(page)
