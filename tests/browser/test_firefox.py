"""The main flow and a saved animation in a stock Firefox, which Playwright cannot drive."""

import os
import shutil
import socket
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from marionette_driver import Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from sklearn.metrics import adjusted_rand_score

from .driver import PATIENCE_MS
from .test_main_flow import customers

# Marionette needs the program itself, and not a script that starts it.
_FOUND = [Path(path).resolve() for path in map(shutil.which, ("firefox-esr", "firefox")) if path]
_PROGRAMS = (str(path) for path in _FOUND if path.with_name("application.ini").exists())
FIREFOX = os.environ.get("FIREFOX") or next(_PROGRAMS, None)
DRAWN_FILLS = """return [...document.querySelectorAll('.fv-stage .scatterlayer .trace')]
  .map(trace => [...trace.querySelectorAll('path.point')].map(point => point.style.fill))
  .find(fills => fills.length === arguments[0]) ?? []"""


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, condition):
        missing = (NoSuchElementException, StaleElementException)
        return Wait(self.driver, PATIENCE_MS / 1000, ignored_exceptions=missing).until(lambda _: condition())

    def find(self, selector):
        return self.until(
            lambda: self.driver.find_element("xpath" if selector[0] == "/" else "css selector", selector)
        )

    def click(self, words):
        self.until(lambda: self.find(f"//button[.//*[text()='{words}']]").click() is None)

    def wait_for(self, words):
        self.until(lambda: words in self.find("body").text)

    def sizes_drawn_at_the_end(self, rows):
        self.find(".fv-scrub").send_keys(Keys.END)
        self.find(f".fv-chart[data-frame='{self.find('.fv-scrub').get_attribute('max')}']")
        return sorted(Counter(self.driver.execute_script(DRAWN_FILLS, [rows])).values())

    def download(self, words, pattern):
        self.click(words)
        # Firefox holds a download's name with an empty file until it is complete.
        return self.until(lambda: [path for path in self.downloads.glob(pattern) if path.stat().st_size])[0]


@pytest.fixture
def firefox(tmp_path):
    if FIREFOX is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox: put one on PATH or set FIREFOX.")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (downloads := tmp_path / "downloads").mkdir()
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    driver = Marionette(port=port, bin=FIREFOX, headless=True, prefs=prefs, gecko_log=str(tmp_path / "log"))
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=860)
        yield Firefox(driver, downloads)
    finally:
        driver.cleanup()


def test_upload_watch_reload_save_and_download(firefox, server, tmp_path):
    path, truth = customers(tmp_path)
    firefox.driver.navigate(server)
    firefox.wait_for("points changed cluster")
    assert firefox.sizes_drawn_at_the_end(342) == [64, 127, 151]

    firefox.click("Upload")
    firefox.find("[data-testid=stSidebar] input[type=file]").send_keys(str(path))
    firefox.wait_for("200 rows")
    firefox.find("input[aria-label^='Number of clusters']").send_keys(
        Keys.END, Keys.BACK_SPACE, "4", Keys.ENTER
    )
    firefox.until(lambda: firefox.sizes_drawn_at_the_end(200) == [50] * 4)
    animation = firefox.download("Save", "*.html")

    firefox.find("//a[.//*[starts-with(text(), 'Next')]]").click()
    labelled = pd.read_csv(firefox.download("Download the table with clusters", "*.csv"))
    assert adjusted_rand_score(labelled["cluster"], truth) == 1

    firefox.driver.navigate(animation.as_uri())
    assert firefox.sizes_drawn_at_the_end(200) == [50] * 4
