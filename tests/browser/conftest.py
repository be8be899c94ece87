import json
import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import PATIENCE, dashboard, find_browser
from tests.helpers import lacking

_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_NO_BROWSER = "needs Chromium or Chrome on the PATH, or its path in SHORTLIST_TEST_BROWSER"


@pytest.fixture(scope="session")
def context():
    """One for all tests, so that Streamlit's scripts are loaded and compiled once."""
    path = find_browser() or lacking(_NO_BROWSER)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=[_LOOPBACK_ONLY, "--disable-gpu"]
        )
        context = browser.new_context(
            viewport={"width": 1366, "height": 850}, reduced_motion="reduce"
        )
        context.set_default_timeout(PATIENCE)
        yield context


@pytest.fixture
def open_tab(context):
    """Opens tabs, and fails the test if one contacts another host or runs into an error."""
    allowed, faults = set(), []

    def check(request):
        if urlsplit(request.url.removeprefix("blob:")).netloc not in allowed:
            faults.append(request.url)

    def open_at(url, **media):
        allowed.add(urlsplit(url).netloc)
        page = context.new_page()
        page.on("request", check)  # not a route, which would switch the browser's cache off
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.emulate_media(**media)
        page.add_init_script("localStorage.clear()")  # Streamlit remembers a closed sidebar
        page.goto(url)
        page.locator(".list").wait_for()
        return page

    yield open_at
    for page in context.pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """A server takes seconds to start, so tests that need not kill it share one."""
    folder = tmp_path_factory.mktemp("server")
    with dashboard(folder) as (url, _):
        yield url, folder


@pytest.fixture
def url(site, shared_server):
    address, folder = shared_server
    settings = {name: value for name, value in os.environ.items() if name.startswith("SHORTLIST_")}
    (folder / "settings.json").write_text(json.dumps(settings))
    logged = len((folder / "server.log").read_bytes())
    yield address
    assert "Traceback" not in (log := (folder / "server.log").read_bytes()[logged:].decode()), log
