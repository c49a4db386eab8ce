"""Chromium for the tests of the demo page. Import `page` into a test module to use it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture
def page():
    """A blank page. An uncaught error in its scripts fails the test.

    Playwright keeps an event loop running in this thread, so it lives for one test only:
    any longer, and other tests could not call `asyncio.run`.
    """
    executable = shutil.which("chromium")
    if executable is None:
        pytest.skip("there is no chromium on PATH to show the demo page")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=QUIET_FLAGS)
        page = browser.new_page(viewport={"width": 1320, "height": 880})
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        browser.close()
    assert errors == []
