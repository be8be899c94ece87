import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    card_titles,
    choose,
    download,
    go_to,
    open_filters,
    press,
    rank_by,
    settle,
    upload,
    wait_until,
)
from tests.helpers import made_up_papers, read, workspace_of, write_papers
from tests.mock_site import Reply, arxiv_feed, conference_records


def test_from_one_click_to_a_plan(url, open_tab, site, library):
    site.serve_conference(
        conference_records(made_up_papers({"birds": 60, "boats": 30, "bread": 30}))
    )
    page = open_tab(url)
    assert site.requests == []
    press(page, "Get all of ICML 2026")
    expect(page.get_by_text("120 read")).to_be_visible()
    rank_by(page, "boats\nbread")

    go_to(page, "Topics")
    expect(page.locator(".head")).to_contain_text("All of the subject")
    assert len({title.split()[1] for title in card_titles(page)}) == 1
    liked = card_titles(page)[0]
    page.locator(".act.up").first.click()
    settle(page)
    assert len(workspace_of(library).marks.ratings) == 1

    go_to(page, "Give me 40")
    expect(page.locator(".card .swap")).to_have_count(40)
    expect(page.locator(".shares")).to_have_text(re.compile(r"\d\d for \w+ · \d\d for \w+"))
    before = card_titles(page)
    press(page, "Swap")
    expect(page.locator(".card h3").first).not_to_have_text(before[0])
    picked = card_titles(page)
    assert picked[1:] == before[1:]
    press(page, "Adjust")
    press(page, "Propose again")
    page.keyboard.press("Escape")
    expect(page.locator(".card h3")).not_to_have_text(picked)
    picked = card_titles(page)
    assert before[0] not in picked
    expect(page.get_by_role("checkbox", name="and the 1 I liked")).to_be_checked()
    press(page, "Save all 40")

    page.get_by_placeholder("Add a note").first.fill("Ask about the hull")
    page.locator(".editor select").first.select_option("reading")
    settle(page)
    press(page, "Export")
    page.get_by_text("BibTeX with my notes").click()
    exported = download(page, "BibTeX")
    assert [paper.title for paper in read(exported).papers] == [liked, *picked]
    assert b"annote = {Ask about the hull}" in exported and b"status = {reading}" in exported

    page.keyboard.press("Escape")
    go_to(page, "Schedule")
    expect(page.locator(".section-head h2").first).to_contain_text("14:00–15:45")
    assert download(page, "Calendar").count(b"BEGIN:VEVENT") == 2
    assert picked[0].encode() in download(page, "Sheet for phone or print")

    go_to(page, "Topics")
    expect(page.get_by_role("combobox", name="Look into")).to_have_value("boats")
    expect(page.locator(".head")).to_contain_text("All of the subject")


@pytest.mark.slow
def test_pasted_arxiv_links_and_a_refreshed_file(url, open_tab, site, library):
    site.routes["/api/query"] = Reply(arxiv_feed([("2607.00000", "Birds by Sound", "")]))
    page = open_tab(url)
    go_to(page, "Library")
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("textbox", name="arXiv ids").fill("https://arxiv.org/abs/2607.00000")
    page.get_by_text("Add papers").click()
    wait_until(page, lambda: workspace_of(library).common_preferences.get("pasted"))
    page.reload()
    page.get_by_role("tab", name="Paste").click()
    press(page, "Add the text")
    expect(page.get_by_text("Pasted “Birds by Sound” → arXiv papers")).to_be_visible()
    assert workspace_of(library).common_preferences.get("pasted") == ""
    expect(page.locator(".card h3")).to_have_text(["Birds by Sound"])

    site.routes["/list.txt"] = Reply("Boats at Night")
    go_to(page, "Library")
    page.get_by_role("tab", name="link").click()
    page.get_by_role("textbox", name="An address").fill(f"{site.url}/list.txt")
    press(page, "Get them")
    expect(page.locator(".card h3")).to_have_text(["Boats at Night"])
    site.routes["/list.txt"] = Reply("Boats at Night\nBread in Space")
    go_to(page, "Library")
    page.get_by_role("button", name="Refresh").last.click()
    expect(page.get_by_text("2 read · 1 new")).to_be_visible()
    go_to(page, "Discover")
    open_filters(page)
    page.get_by_text("Only new (1)").click()
    expect(page.locator(".card h3")).to_have_text(["Bread in Space"])


@pytest.mark.slow
def test_picking_columns_liking_a_library_and_deleting(url, open_tab, library, tmp_path):
    (tmp_path / "odd.csv").write_text(
        "Heading,Blurb\nBoats at Night,A keel.\nBirds by Sound,A nest.\n"
    )
    page = open_tab(url)
    upload(page, tmp_path / "odd.csv")
    expect(page.locator(".notice")).to_contain_text("“Heading”, “Blurb”")
    choose(page, "Title column", "Heading")
    choose(page, "Abstract column", "Blurb")
    press(page, "Add the files")
    expect(page.locator(".card .snippet")).to_have_text(["A keel.", "A nest."])

    upload(page, write_papers(tmp_path / "mine.jsonl", made_up_papers({"birds": 2})), as_liked=True)
    expect(page.locator(".card h3").first).to_have_text("Birds by Sound")

    go_to(page, "Library")
    page.get_by_role("button", name="Delete").locator("visible=true").nth(1).click()
    expect(page.get_by_role("dialog")).to_contain_text("“odd” goes, with its 2 papers")
    assert len(library.collections.all()) == 2
    press(page, "Yes, delete")
    expect(page.get_by_role("combobox", name="Collection", exact=True)).to_have_value("Sample")
    page.get_by_role("button", name="Delete").last.click()
    expect(page.get_by_role("dialog")).to_contain_text("2 imported likes")
    page.keyboard.press("Escape")
    assert len(workspace_of(library).marks.imported_likes) == 2
