"""The inbox, followed authors, and a long reading list."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from recommender.library import editions, marking, steering
from recommender.library.reading_list import ReadingList
from recommender.sources import feeds
from tests import mock_services as mock
from tests.browser.driving import (
    card_titles,
    choose,
    download,
    go_to,
    press,
    settle,
    thumb,
    wait_until,
)
from tests.helpers import add, made_up_papers, workspace_of

WEEKS = [
    [replace(paper, authors=(f"Mara {paper.id.split('-')[0].title()}",)) for paper in week]
    for week in (made_up_papers({"birds": 3, "boats": 2, "bread": 9}, seed) for seed in (0, 1))
]


@pytest.mark.slow
def test_two_weeks_of_an_inbox(site, url, open_tab, library):
    def announce(week):
        papers = enumerate(WEEKS[week])
        month, today = f"{feeds.today():%y%m}", feeds.today()
        site.routes["/oai"] = mock.oai(
            [mock.Announced(f"{month}.{week}{n:04}", paper, today) for n, paper in papers], 50
        )

    announce(0)
    steering.set_interests(workspace_of(library), "birds")
    page = open_tab(url)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    go_to(page, "Library")
    page.get_by_role("tab", name="Preprints").click()
    page.get_by_role("combobox", name="Categories").first.fill("Machine Learning")
    page.get_by_role("option", name="cs.LG: Machine Learning").click()
    page.keyboard.press("Escape")
    press(page, "Follow on arXiv")
    press(page, "Dismiss")

    boat = page.locator(".card", has_text="On boats").first
    page.get_by_role("searchbox", name="Search").fill("boats")
    page.keyboard.press("Enter")
    expect(page.locator(".card")).to_have_count(2)
    boat.get_by_role("button", name="Details").click()
    boat.get_by_role("button", name="Follow Mara Boats").click()
    boat.get_by_role("button", name="Copy BibTeX").click()
    expect(boat.get_by_text("Copied")).to_be_visible()
    assert "author = {Boats, Mara}" in page.evaluate("navigator.clipboard.readText()")
    settle(page)

    go_to(page, "Inbox")
    expect(page.get_by_text("14 papers arrived, and 5 are worth a look.")).to_be_visible()
    expect(page.locator(".list h2")).to_have_text(
        ["By authors you follow", "birds", "Everything else"]
    )
    expect(page.locator(".card").first.get_by_text("by Mara Boats")).to_be_visible()
    first_week = card_titles(page)
    page.locator(".card .act.save").nth(2).click()
    thumb(page, 3, "down").click()
    settle(page)
    assert card_titles(page) == first_week
    page.reload()
    expect(page.locator(".card")).to_have_count(3)
    press(page, "Done")
    press(page, "Put back in the inbox")
    expect(page.get_by_text("You have seen 2 of them, and 3 more")).to_be_visible()
    page.wait_for_timeout(600)  # or it is taken for a double click
    press(page, "Done")
    expect(page.get_by_text("You are up to date.")).to_be_visible()
    assert workspace_of(library).marks.listings.popitem()[1].subject == "birds"

    announce(1)
    with library.database.writing() as db:
        db.execute("UPDATE imports SET updated_at = 0")
    page.reload()
    expect(page.get_by_text("14 papers arrived")).to_be_visible()
    page.locator(".card").first.wait_for()
    assert set(card_titles(page)).isdisjoint(first_week)
    assert len(editions.past(workspace_of(library))) == 1
    choose(page, "Week", ":")
    press(page, "Show: Seen before")
    wait_until(page, lambda: sorted(card_titles(page)) == sorted(first_week))

    page.get_by_role("button", name="Show: Everything else").press("Enter")
    expect(page.locator(".card")).to_have_count(14)
    expect(page.locator(".card").nth(5)).to_be_focused()

    press(page, "Authors")
    page.get_by_role("combobox", name="Their new papers").fill("Ivo Brandt")
    page.keyboard.press("Enter")
    wait_until(page, lambda: workspace_of(library).marks.follows == ["Ivo Brandt", "Mara Boats"])
    press(page, "Remove Ivo Brandt")
    wait_until(page, lambda: workspace_of(library).marks.follows == ["Mara Boats"])


def test_tags_and_changes_to_many_papers(url, open_tab, library, tmp_path):
    def state():
        return [(entry.status, *entry.tags) for entry in ReadingList(workspace_of(library)).entries]

    papers = made_up_papers({"birds": 70, "boats": 5})
    add(library, papers)
    marking.save(workspace_of(library), [paper.id for paper in papers])
    marking.annotate(workspace_of(library), "birds-0", note="Private")
    page = open_tab(f"{url}/reading-list")
    page.get_by_label(f"Tag: {papers[0].title}").fill("#club, <b>x</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".tag")).to_have_text(["<b>x</b>", "club"])
    press(page, "Remove the tag <b>x</b>")

    page.get_by_role("searchbox", name="Search the list").fill("birds")
    page.keyboard.press("Enter")
    expect(page.get_by_text("70 of 75 papers")).to_be_visible()
    page.get_by_label("Select all").check()
    page.get_by_text("Set status").click()
    page.locator(".menu").get_by_role("button", name="done").click()
    page.get_by_label("Tag the selected papers").fill("CLUB, new")
    page.keyboard.press("Enter")
    wait_until(page, lambda: state() == [("done", "club", "new")] * 70 + [("to read",)] * 5)
    press(page, "Undo tag")
    wait_until(page, lambda: state()[:70] == [("done", "club")] + [("done",)] * 69)

    press(page, "Filter and sort")
    choose(page, "Tags", "club")
    expect(page.get_by_text("1 of 75 papers")).to_be_visible()
    page.keyboard.press("Escape")
    page.mouse.click(700, 800)
    press(page, "Export")
    sent = download(page, "Page without notes").decode()
    assert sent.count("<article>") == 1 and "Private" not in sent
    assert b"Private" in download(page, "Page with my notes")
    page.get_by_label("A folder in your vault").fill(str(tmp_path / "vault"))
    press(page, "Write notes")
    expect(page.get_by_text("Wrote 1 note.")).to_be_visible()
