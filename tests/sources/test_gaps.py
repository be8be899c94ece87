"""A fetch that lacks papers is not recorded as complete, and the gap is fetched again."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from recommender.library import INBOX, editions, inbox
from recommender.sources import feeds, pubmed
from tests import mock_services as mock
from tests.helpers import MONDAY, made_up_papers, workspace_of
from tests.mock_site import Reply

pytestmark = pytest.mark.usefixtures("pauses")

PAPERS = made_up_papers({"birds": 6, "boats": 6})


def day(offset):
    return MONDAY + timedelta(days=offset)


def entered(*offsets):
    return [{"crdt": day(offset)} for offset in offsets]


def troubles(library):
    return " ".join(inbox.troubles(library, inbox.gather(workspace_of(library))))


@pytest.fixture
def turn_to(monkeypatch):
    return lambda offset: monkeypatch.setattr(feeds, "today", lambda: day(offset))


def test_a_first_fetch_that_is_cut_short_says_since_when(site, shortlist, library, turn_to):
    whole = mock.oai([mock.Announced(f"2607.{n:05}", p, day(-5)) for n, p in enumerate(PAPERS)])
    site.routes["/oai"] = [whole, Reply("Busy", 503)]
    assert "2 new" in shortlist("add", "arxiv:cs.LG")[1]
    assert "papers since 2026-06-30 may be missing" in troubles(library)

    turn_to(20)
    site.routes["/oai"] = whole
    assert "0 read" in shortlist("add", "arxiv:cs.LG")[1]  # for the last seven days
    assert "papers since 2026-06-30 may be missing" in troubles(library)
    assert "10 new" in shortlist("refresh")[1] and not troubles(library)


def test_pubmeds_cap_is_met_in_smaller_ranges(site, shortlist, library, monkeypatch):
    monkeypatch.setattr(pubmed, "MOST_REACHED", 3)
    site.routes |= mock.pubmed(PAPERS, days=entered(*range(-22, 1, 2)))
    status, output, _ = shortlist("add", "pubmed:birds")
    assert status == 0 and "12 read, 12 new" in output and not troubles(library)


def test_one_day_past_the_cap_is_a_gap(site, shortlist, library, monkeypatch):
    monkeypatch.setattr(pubmed, "MOST_REACHED", 3)
    site.routes |= mock.pubmed(PAPERS[:5], days=entered(-1, -1, -1, -1, 0))
    assert shortlist("add", "pubmed:birds")[0] == 1
    assert "gave 3 of the 4 papers of 2026-07-05; narrow the query" in troubles(library)


def test_a_mesh_query_gets_a_paper_once_it_is_indexed(site, shortlist, turn_to):
    site.routes |= mock.pubmed([])
    shortlist("add", "pubmed:sepsis[MeSH]")
    turn_to(1)
    site.routes |= mock.pubmed(PAPERS[:1], days=[{"crdt": day(-5), "mhda": day(1)}])
    assert "1 new" in shortlist("refresh")[1]


@pytest.fixture
def one_left_out(site, shortlist):
    routes = mock.pubmed(PAPERS[:2], days=entered(-20, -20))
    site.routes |= routes | {"/efetch.fcgi": routes["/efetch.fcgi"]({"id": "900"})}
    assert shortlist("add", "pubmed:birds")[0] == 1
    return routes


def test_a_record_that_was_left_out_is_fetched_again(site, shortlist, library, one_left_out):
    assert "since 2026-06-07 may be missing" in troubles(library)
    site.routes |= one_left_out
    assert "1 new" in shortlist("refresh")[1] and not troubles(library)


def test_one_that_never_comes_is_given_up_after_a_week(
    shortlist, library, one_left_out, turn_to, monkeypatch
):
    statuses = []
    for offset in (0, 6, 7, 7):
        turn_to(offset)
        statuses.append(shortlist("refresh")[0])
    assert statuses == [1, 1, 1, 0]
    editions.close(workspace_of(library), INBOX, inbox.gather(workspace_of(library)).spans, {})
    assert "some papers from after 2026-06-07 may never come" in troubles(library)
    later = time.time() + 8 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert not troubles(library)


def test_a_long_fetch_goes_on_from_where_it_broke_off(site, shortlist, library):
    routes = mock.pubmed(PAPERS[:3], days=entered(-80, -45, -10))
    site.routes |= routes | {"/efetch.fcgi": [routes["/efetch.fcgi"], Reply("Busy", 503)]}
    shortlist("add", "pubmed:birds", "--since", day(-90))
    assert f"since {day(-60)} may be missing" in troubles(library)
    site.routes |= routes
    assert "2 read, 2 new" in shortlist("refresh")[1]


def test_a_refresh_under_a_clock_that_was_ahead_skips_no_days(site, shortlist, library, turn_to):
    def at(offset, *command):
        turn_to(offset)
        moment = datetime.fromisoformat(f"{day(offset)}T12:00").replace(tzinfo=UTC).timestamp()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(time, "time", lambda: moment)
            return shortlist(*command)[1]

    site.routes |= mock.pubmed(PAPERS[:1], days=entered(0))
    at(0, "add", "pubmed:birds")
    at(300, "refresh")
    site.routes |= mock.pubmed(PAPERS[:2], days=entered(0, 5))
    assert "1 new" in at(40, "refresh")
    assert library.imports.all()[-1].complete_until == str(day(40))


def test_crossref_giving_fewer_than_it_has_is_a_gap(site, shortlist, library):
    site.routes["/journals/"] = mock.crossref(list(map(mock.article, PAPERS[:3])), total=5)
    assert shortlist("add", "issn:0028-0836")[0] == 1
    assert "gave 3 of its 5 articles" in troubles(library)


def test_a_feed_that_has_moved_on_says_so_for_that_week(site, shortlist, library, turn_to):
    site.routes["/feed"] = mock.rss(PAPERS[:3], day(0))
    shortlist("add", f"feed:{site.url}/feed")
    for offset, papers in [(1, PAPERS[3:5]), (8, PAPERS[4:6])]:  # a new issue; then an overlap
        turn_to(offset)
        site.routes["/feed"] = mock.rss(papers, day(offset))
        assert shortlist("refresh")[0] == 0 and not troubles(library)

    turn_to(30)
    site.routes["/feed"] = mock.rss([PAPERS[0], *PAPERS[6:]], day(29))  # the first is pinned
    shortlist("refresh")
    shortlist("refresh")
    assert "from after 2026-07-14 may never come" in troubles(library)
    editions.close(workspace_of(library), INBOX, inbox.gather(workspace_of(library)).spans, {})
    assert not troubles(library)
    week = inbox.past_week(workspace_of(library), editions.past(workspace_of(library))[0])
    assert "may never come" in inbox.troubles(library, week)[0]


def test_earlier_pubmed_papers_gain_their_types_at_one_refresh(site, shortlist, library):
    routes = mock.pubmed(PAPERS[:2], days=entered(-20, -10))

    def untyped(query):
        return Reply(routes["/efetch.fcgi"](query).body.replace("Journal Article", ""))

    site.routes |= routes | {"/efetch.fcgi": untyped}
    shortlist("add", "pubmed:birds")
    site.routes |= routes
    assert "2 read, 0 new" in shortlist("refresh")[1]
    assert {p.publication_types for p in workspace_of(library).papers} == {("Journal Article",)}
    assert "2 read" not in shortlist("refresh")[1]
