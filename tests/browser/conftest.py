import os

import pytest

from .driver import CHROMIUM, chromium, new_page, serving


@pytest.fixture(scope="session")
def server():
    with serving() as (address, _):
        yield address


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No Chromium: put one on PATH or set CHROMIUM."
        )
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    opened = new_page(browser)
    yield opened
    opened.context.close()
