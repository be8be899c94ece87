"""Waiting times beside an earlier release: python -m benchmarks.release DATA COMMIT"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import INTEREST, ROOT, Shortlist, compare, seconds
from benchmarks.page import TIMED_THUMB
from tests.browser import driving


def commands(both: list[Shortlist], papers: Path, release: str) -> None:
    def in_turns(work: str, *arguments: object) -> None:
        times = [[shortlist.run(*arguments).seconds for shortlist in both] for _ in range(7)]
        compare(work, *map(statistics.median, zip(*times, strict=True)), release)

    def first_use(shortlist: Shortlist) -> list[float]:
        shutil.rmtree(shortlist.home, ignore_errors=True)
        added, ranked = shortlist.run("add", papers), shortlist.run("rank", "--interest", INTEREST)
        assert "meaning" in ranked.output
        return [added.seconds, ranked.seconds]

    firsts = np.median([[first_use(shortlist) for shortlist in both] for _ in range(3)], axis=0)
    compare("add", *firsts[:, 0], release)
    compare("the first rank with meaning", *firsts[:, 1], release)
    in_turns("rank again", "rank", "--interest", INTEREST)
    for shortlist in both:
        shortlist.run("rank", papers, "--interest", INTEREST)
    in_turns("rank FILE again", "rank", papers, "--interest", INTEREST)
    in_turns("--version", "--version")
    waits = (shortlist.run("rank", "--interest", INTEREST, "--wait").seconds for shortlist in both)
    compare("embedding all of it", *waits, release)


@contextmanager
def opened(browser: Browser, shortlist: Shortlist) -> Iterator[Page]:
    shortlist.home.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "streamlit", "run", str(shortlist.checkout / "dashboard.py")]
    with (
        patch.dict(os.environ, shortlist.environment),
        driving.dashboard(shortlist.home, command) as (url, _),
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.set_default_timeout(1_200_000)
        page.goto(url)
        driving.rank_by(page, INTEREST)
        yield page


def first_meaning(browser: Browser, shortlist: Shortlist, papers: Path) -> float:
    def add_and_wait() -> None:
        driving.upload(page, papers)
        page.locator(".head", has_text=re.compile(r"6,6\d\d papers")).wait_for()
        # The last release shows it only in its reasons.
        page.locator(".list[data-meaning=true], .why:has-text('meaning')").first.wait_for()

    with opened(browser, shortlist) as page:
        page.wait_for_timeout(5000)
        return seconds(add_and_wait)


def thumbs(browser: Browser, both: list[Shortlist]) -> list[float]:
    """The median time from click to answer, with every paper embedded and the map laid out."""
    with ExitStack() as stack:
        pages = [stack.enter_context(opened(browser, shortlist)) for shortlist in both]
        pages[0].wait_for_timeout(75_000)
        times: list[list[float]] = [[], []]
        for card in [*range(19)] * 3:
            for page, own in zip(pages, times, strict=True):
                page.bring_to_front()
                if card == 0:
                    page.keyboard.press("f")  # the new order, which has no rated card
                page.wait_for_timeout(1000)
                own.append(page.locator(".list").evaluate(TIMED_THUMB, 2 * card + card % 2)[1])
    return [statistics.median(own) / 1000 for own in times]


def main(data: Path, release: str) -> None:
    papers = data / "corpora" / "icml2026.jsonl"
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        subprocess.run(["git", "clone", "-q", ROOT, folder / "release"], check=True)
        subprocess.run(["git", "-C", folder / "release", "checkout", "-q", release], check=True)
        checkouts = [ROOT, folder / "release"]
        for checkout in checkouts:
            subprocess.run([sys.executable, "-m", "compileall", "-q", checkout / "recommender"])
        both = [Shortlist(code, folder / f"used-{n}") for n, code in enumerate(checkouts)]
        fresh = [Shortlist(code, folder / f"fresh-{n}") for n, code in enumerate(checkouts)]
        commands(both, papers, release)
        browser = playwright.chromium.launch(executable_path=driving.find_browser())
        compare("a thumb on the page", *thumbs(browser, both), release)
        waits = (first_meaning(browser, shortlist, papers) for shortlist in fresh)
        compare("from upload to meaning on the page", *waits, release)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
