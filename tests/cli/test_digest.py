import re
from itertools import chain

import pytest

from recommender.library import steering
from tests import mock_services as mock
from tests.helpers import MONDAY, add, made_up_papers, read, workspace_of
from tests.mock_site import Reply
from tests.weeks import (
    WEEKS,
    done,
    gathered,
    listed,
    on,
    past_weeks,
    titles,
)


def digested(shortlist, *interests):
    digest = shortlist("digest", *chain(*(("--interest", text) for text in interests)))[1]
    return set(re.findall("^## (.*)", digest, re.M))


def test_a_digest_with_its_own_text_has_its_own_place(library, shortlist, reader):
    add(library, WEEKS[0], into="feed")
    before = listed(library)
    assert digested(shortlist, "birds") == on("birds", WEEKS[0])
    assert not digested(shortlist, "birds") and listed(library) == before
    add(library, WEEKS[1], "later", into="feed")
    done(library)
    assert (
        "20 papers arrived. You have seen 5 of them."
        in shortlist("digest", "--interest", "birds")[1]
    )
    assert digested(shortlist, "bread") == on("bread", WEEKS[1])
    assert "is empty" in shortlist("digest", "--interest", " ")[2]


def test_changing_one_interest_loses_no_paper_on_another(library, shortlist):
    add(library, WEEKS[0], into="feed")
    digested(shortlist, "birds", "sailing")
    for week in WEEKS[1:]:
        add(library, week, week[0].title, into="feed")
        digested(shortlist, "bread")
    assert digested(shortlist, "birds", "regatta") >= on("birds", WEEKS[1] + WEEKS[2])


def test_a_longer_text_goes_on_from_its_nearest_and_not_from_a_part_of_it(library, shortlist):
    add(library, WEEKS[0], into="feed")
    digested(shortlist, "birds", "boats")
    for week in WEEKS[1:]:
        add(library, week, week[0].title, into="feed")
        digested(shortlist, "birds")
    assert digested(shortlist, "birds", "boats", "rye") >= on("boats", WEEKS[1] + WEEKS[2])


def test_the_digest_is_the_inbox(library, shortlist, reader):
    add(library, made_up_papers({"birds": 14, "boats": 3, "bread": 30}))
    new = gathered(library)
    digest = shortlist("digest")[1]
    expected = [
        line
        for section, keys in zip(new.sections, new.shown({}), strict=True)
        if keys
        for papers in [workspace_of(library).anywhere(keys)]
        for line in (f"# {section.heading}", *(f"## {paper.title}" for paper in papers))
    ]
    assert re.findall("^#.*", digest, re.M)[1:] == expected and len(expected) == 2 + 14 + 3
    assert past_weeks(library)[0].headings == new.headings and not gathered(library).arrived
    steering.set_interests(workspace_of(library), "birds\nboats.")
    assert not gathered(library).arrived


def test_a_quiet_digest_clears_its_week_too(library, shortlist, reader):
    add(library, WEEKS[0][5:], into="feed")
    assert "15 papers arrived, and none is" in shortlist("digest")[1]
    add(library, WEEKS[1][:2], "later", into="feed")
    assert "2 papers arrived, and 2 are" in shortlist("digest")[1]


def test_a_digest_names_a_source_that_failed(site, pauses, shortlist, reader):
    site.routes["/oai"] = mock.oai([])
    shortlist("add", "arxiv:cs.LG")
    site.routes["/oai"] = Reply("Down", 503)
    shortlist("refresh")
    digest = shortlist("digest")[1]
    assert re.search("arXiv cs.LG: .*HTTP 503", digest) and "weekend" not in digest
    site.routes["/oai"] = mock.oai([])
    shortlist("refresh")
    assert "503" not in (digest := shortlist("digest")[1]) and "weekend" in digest


@pytest.mark.parametrize("name", ["digest.md", "digest.html"])
def test_a_file_says_at_its_top_that_a_source_failed(site, pauses, shortlist, reader, home, name):
    def after_a_refresh(reply):
        site.routes["/oai"] = reply
        shortlist("refresh")
        assert shortlist("digest", "--output", home.parent / name)[0] == 0
        return (home.parent / name).read_text("utf-8")

    site.routes["/oai"] = works = mock.oai([mock.Announced("2607.00001", WEEKS[0][0], MONDAY)])
    shortlist("add", "arxiv:cs.LG")
    first = after_a_refresh(works)
    after_a_refresh(Reply("Down", 500))
    warned = after_a_refresh(Reply("Down", 503))
    assert warned.count("may be missing") == 1 and "HTTP 503" in warned
    assert warned.index("papers since 2026-07-06") < warned.rindex("New in")
    assert WEEKS[0][0].title in warned
    assert name != "digest.md" or titles(read(warned).papers) == [WEEKS[0][0].title]
    assert after_a_refresh(works) == first
