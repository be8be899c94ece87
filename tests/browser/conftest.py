import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import PATIENCE, dashboard, find_browser

_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="package")
def browser():
    if not (path := find_browser()):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs Chromium or Chrome on the PATH, or its path in SHORTLIST_TEST_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[_LOOPBACK_ONLY])


@pytest.fixture
def open_tab(browser):
    """Opens tabs, and fails the test if one contacts another host or runs into an error."""
    context = browser.new_context(viewport={"width": 1366, "height": 850})
    context.set_default_timeout(PATIENCE)
    allowed, faults = set(), []

    def check(request):
        if urlsplit(request.url.removeprefix("blob:")).netloc not in allowed:
            faults.append(request.url)

    context.on("request", check)  # not a route, which would switch the browser's cache off
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("dialog", lambda dialog: faults.append(dialog.message))

    def open_at(url):
        allowed.add(urlsplit(url).netloc)
        page = context.new_page()
        page.goto(url)
        page.locator(".list").wait_for()
        return page

    yield open_at
    context.close()
    assert faults == []


@pytest.fixture
def url(site, tmp_path):
    with dashboard(tmp_path) as (address, _):
        yield address
