"""A reader's journey with default settings, for test_server.py to run in a network of its own."""

import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import choose, dashboard, go_to, rank_by, settle, thumb
from tests.browser.test_server import opens_socket
from tests.helpers import COMMAND, PDFS, ROOT

API = """
from recommender import Paper, Recommender
assert Recommender([Paper("a", "Owls", "Owls hunt mice.")], semantic=True).rank("birds of prey")
"""


def traced(folder, name):
    """With its helper processes. -D keeps the traced process the one that is started."""
    calls = "--trace=bind,connect,sendto,sendmsg,sendmmsg"
    return ["strace", "-D", "-f", "--seccomp-bpf", calls, "-o", folder / f"{name}.trace"]


def main(folder, browser):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    programs = {
        "add": [*COMMAND, "add", PDFS / "latex-one-column.pdf", "--like"],
        "rank": [*COMMAND, "rank", "--interest", "agents"],
        "api": [sys.executable, "-c", API],
    }
    for name, program in programs.items():
        subprocess.run([*traced(folder, name), *program], check=True)

    start = [
        *traced(folder, "page"),
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "dashboard.py",
    ]
    with dashboard(folder, start) as (url, _), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.goto(url)
        rank_by(page, "speculative decoding")
        expect(page.locator(".list")).to_have_attribute("data-meaning", "true")
        thumb(page, 0).click()
        settle(page)
        go_to(page, "Topics")
        choose(page, "Look into", "Whole collection")
        expect(page.locator(".st-key-topic-map")).to_be_visible()
        assert not opens_socket(url, Origin="https://other.example")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
