from dataclasses import replace

import pytest

from recommender.library import steering
from tests import mock_services as mock
from tests.helpers import add, made_up_papers, workspace_of
from tests.mock_site import Reply
from tests.pages import Page

WEEKS = [made_up_papers({"birds": 3, "bread": 25}, seed) for seed in range(2)]


@pytest.fixture(autouse=True)
def reader(library):
    steering.set_interests(workspace_of(library), "birds")


def test_two_weeks_closed_in_one_minute_both_open(library):
    for week in WEEKS:
        add(library, week, week[0].title, into="feed")
        Page("inbox").press("Done")
    page = Page("inbox")
    assert len(set(page.app.selectbox[0].options)) == 3
    for edition, week in enumerate(WEEKS, 1):
        page.app.selectbox[0].set_value(edition)
        assert {card["name"] for card in page.draw().cards} == {p.title for p in week[:3]}
    rest = page.list["sections"][-1]
    assert (rest["heading"], rest["remark"]) == ("Everything else", "25 papers")
    assert len(page.send("extend", rest["next"], section=rest["number"]).cards) == 23
    assert "28 papers arrived, and 3 are" in page.press("Put back in the inbox").text


def test_it_is_not_up_to_date_under_a_failed_source(site, pauses, shortlist):
    site.routes["/new"] = mock.rss(WEEKS[0])
    shortlist("add", f"feed:{site.url}/new")
    page = Page("inbox").press("Done")
    assert "You are up to date" in page.text
    site.routes["/new"] = Reply("Down", 503)
    shortlist("refresh")
    assert "up to date" not in page.draw().text and "may be missing" in page.text


def test_any_followed_name_can_be_dropped_from_its_card(library):
    authors = (*(f"Bea Oro{letter}" for letter in "abcdefghijklmnopqrstuvwxyzäöü"), "M. Quell")
    add(library, [replace(WEEKS[0][9], authors=(*authors, "Ivo Brandt", "Nia Okoro"))])
    steering.follow(workspace_of(library), "Mara Quell", "Brandt")
    page = Page("inbox")
    (tools,) = page.send("open", id=page.cards[0]["id"]).list["tools"].values()
    assert {"Mara Quell", "Brandt"} <= {followed_as for _, followed_as in tools["authors"]}
    page.send("follow", False, id="Mara Quell")
    assert workspace_of(library).marks.follows == ["Brandt"]
