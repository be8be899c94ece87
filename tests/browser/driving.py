"""Start the dashboard, and drive it as a reader would."""

import os
import random
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.helpers import ROOT

STREAMLIT = [sys.executable, "-m", "streamlit", "run", str(ROOT / "tests/browser/any_home.py")]
PATIENCE = 60_000  # milliseconds
_CONNECTION = "data-test-connection-state"
_PORTS = range(20_000, 30_000)  # below those that the system hands out while a server starts
_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"]

expect.set_options(timeout=PATIENCE)


def find_browser():
    return os.environ.get("SHORTLIST_TEST_BROWSER") or next(
        filter(None, map(shutil.which, _NAMES)), None
    )


@contextmanager
def dashboard(folder, command=STREAMLIT, port=0):
    """Yields the address and the process. It runs in `folder`, away from the checkout."""
    port = port or next(p for p in random.SystemRandom().sample(_PORTS, 50) if not _is_listening(p))
    flags = ["--server.port", str(port), "--server.headless", "true"]
    log = folder / "server.log"
    if command == STREAMLIT:
        shutil.copytree(ROOT / ".streamlit", folder / ".streamlit", dirs_exist_ok=True)
    with (
        log.open("wb") as output,
        subprocess.Popen([*command, *flags], cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while server.poll() is None and not _is_answering(port):
                assert time.monotonic() < deadline
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.kill()
    assert "Traceback" not in (text := log.read_text(errors="replace")), text


def _is_answering(port):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == 200
    return False


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def restarted(folder, url, server, *pages, meanwhile=lambda: None):
    """Kills the server, starts another in its place, and waits until the open tabs reach it."""
    server.kill()
    server.wait()
    for page in pages:
        expect(page.locator(".stApp")).not_to_have_attribute(_CONNECTION, "CONNECTED")
    meanwhile()
    with dashboard(folder, port=urlsplit(url).port) as (_, successor):
        for page in pages:
            expect(page.locator(".stApp")).to_have_attribute(_CONNECTION, "CONNECTED")
        yield successor


def slow_down(page, times=4):
    """It keeps a core busy, so tests end it with `times=1` as soon as they can."""
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": times})


def ids(page):
    return page.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.id)")


def thumb(page, position, kind="up"):
    return page.locator(f".card .act.{kind}").nth(position)


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def go_to(page, name):
    page.get_by_role("link", name=name).first.click()


def interest_box(page):
    return page.get_by_role("textbox", name="What do you want to read about?")


def rank_by(page, text):
    interest_box(page).fill(text)
    page.get_by_role("button", name="Rank", exact=True).click()
    expect(page.locator(".card .match").first).to_be_visible()


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option).click()


def open_filters(page):
    page.get_by_text("Filters", exact=True).click()
    # A menu that is opened while its box still unfolds closes again.
    page.wait_for_timeout(300)
    page.get_by_test_id("stSidebar").evaluate(
        "bar => Promise.allSettled(bar.getAnimations({subtree: true}).map(a => a.finished))"
    )


def card_titles(page):
    return page.locator(".card h3").all_text_contents()


def settle(page):
    """Wait until the server has acknowledged every event."""
    expect(page.locator(".list")).to_have_attribute("data-pending", "0")


def wait_until(page, condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


def choose_file(page, path):
    # By its tab, since the page's uploaders appear in any order.
    page.get_by_role("tabpanel", name="Files").locator("input[type=file]").set_input_files(path)
    expect(page.get_by_role("button", name=f"Remove {path.name}")).to_be_visible()


def upload(page, path, *, as_liked=False):
    go_to(page, "Library")
    choose_file(page, path)
    if as_liked:
        page.get_by_text("Papers I like", exact=True).first.click()
    press(page, "Add the files")


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path().read_bytes()
