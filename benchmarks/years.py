"""Whether years of use slow it down: python -m benchmarks.years DATA

Times a week's inbox after one earlier week and after five years of them, and the reading list in a
browser with 60 and with 2,000 papers. It ranks by keywords: embedding costs the same each week.
"""

import os
import statistics
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import INTEREST, compare, seconds
from benchmarks.page import TIMED_THUMB
from recommender import Paper, read_papers
from recommender.background import silently
from recommender.library import INBOX, Library, arrivals, editions, inbox, marking, steering
from tests.browser import driving
from tests.helpers import add, workspace_of

WEEK, WEEKS = 250, 260
LISTED, RATED = 20, 4  # in each week


def inbox_after(weeks: int, papers: Sequence[Paper], folder: Path) -> float:
    library = Library(folder)
    add(library, papers[WEEK:][: weeks * WEEK], into="feed")
    workspace = workspace_of(library)
    steering.set_interests(workspace, INTEREST)
    keys = [paper.id for paper in workspace.papers.at(range(weeks * LISTED))]
    with workspace.changing():
        for number, key in enumerate(keys[: weeks * RATED]):
            marking.rate(workspace, key, 1 if number % 2 else -1)
    spans = arrivals.since(library, {}, [workspace.collection], silently)
    editions.close(workspace, INBOX, spans, dict.fromkeys(keys, ""))
    add(library, papers[:WEEK], "this week", into="feed")
    return seconds(lambda: inbox.gather(workspace_of(Library(folder))))


def reading_list_of(size: int, papers: Sequence[Paper], browser: Browser) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        os.environ["SHORTLIST_HOME"] = name
        add(library := Library(), papers)
        workspace = workspace_of(library)
        marking.save(workspace, keys := [paper.id for paper in workspace.papers.at(range(size))])
        marking.tag(workspace, keys[::2], ["thesis"], True)
        with driving.dashboard(Path(name)) as (url, _):
            page = browser.new_page()

            def load() -> None:
                page.goto(f"{url}/reading-list")
                page.locator(".card").first.wait_for()

            thumb = partial(page.locator(".list").evaluate, TIMED_THUMB)
            return {
                "opening the list": statistics.median(seconds(load) for _ in range(7)),
                "a click": statistics.median(thumb(2 * n)[1] / 1000 for n in range(21)),
            }


def main(data: Path) -> None:
    os.environ["SHORTLIST_MODEL"] = "off"
    papers = read_papers(data / "corpora" / "large.jsonl.gz").papers
    with tempfile.TemporaryDirectory() as name:
        times = {n: inbox_after(n, papers, Path(name, str(n))) for n in (1, 20, WEEKS)}
    for weeks in (1, 20):
        compare("the inbox after five years", times[WEEKS], times[weeks], f"after {weeks} weeks")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=driving.find_browser())
        short, long = (reading_list_of(size, papers[:2000], browser) for size in (60, 2000))
    for work in long:
        compare(f"{work}, 2,000 papers", long[work], short[work], "60 papers")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
