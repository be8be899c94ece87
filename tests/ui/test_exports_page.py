"""The reading list's groups, and its tasks in the background."""

import time
from dataclasses import replace

import pytest

from recommender.library import marking
from tests.helpers import add, made_up_papers, workspace_of
from tests.mock_site import Reply
from tests.mock_zotero import MockZotero
from tests.pages import Page

PAPERS = made_up_papers({"bread": 1, "birds": 2, "boats": 1})


@pytest.fixture
def page(library, reader):
    on_arxiv = replace(PAPERS[0], arxiv_id="2607.00001")
    add(library, [on_arxiv, replace(PAPERS[1], openreview_id="aB3dE5fG7h"), *PAPERS[2:]])
    marking.save(workspace_of(library), ["bread-0", "birds-0", "boats-0", "birds-1"])
    workspace_of(library).prefer("order", "saved")
    return Page("reading_list")


def once_done(page):
    deadline = time.monotonic() + 60
    while page.draw().app.get("progress"):
        assert time.monotonic() < deadline
    return page.text


def test_groups_keep_their_places_while_papers_leave(page):
    page.app.toggle[0].set_value(True)
    headings = [section["heading"] for section in page.draw().list["sections"]]
    assert headings == ["birds", "boats", "Other papers"]
    assert [card["section"] for card in page.cards] == [0, 0, 1, 2]
    page.send("save", False, id=page.cards[2]["id"])
    assert [card["section"] for card in page.cards] == [0, 0, 2]


def test_one_click_sends_what_is_listed_and_the_report_outlives_the_tab(page, site):
    zotero = MockZotero(site)
    page.type("Search the list", "birds").press("Send to Zotero")
    assert "Sent 2 papers" in once_done(page) and len(zotero.papers) == 2
    assert "Sent 2" not in Page("reading_list").press("Dismiss").text


def test_pdfs_come_in_the_background_and_the_others_as_links(page, site, tmp_path):
    site.routes["/pdf/"] = Reply("%PDF-1.7")
    page.type("A folder for the PDFs", str(tmp_path / "pdfs")).press("Get the PDFs")
    assert "Saved 1 PDF" in once_done(page) and len(list((tmp_path / "pdfs").iterdir())) == 1
    assert any("openreview.net/pdf?id=aB3dE5fG7h" in own.proto.body for own in page.app.get("html"))
