import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium, new_page

OWN = ("http://127.0.0.1:", "https://127.0.0.1:", "data:", "blob:")

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH: set TONGUE_CHROMIUM.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitor(browser):
    """Opens a page as a new visitor. No page may ask another host for anything, or have a script fail or alert."""
    faults, pages = [], []

    def visit(address, width=1366):
        pages.append(page := new_page(browser, width))
        page.set_default_timeout(60_000)
        page.on("request", lambda request: request.url.startswith(OWN) or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []
