import json
import re
from datetime import date, timedelta
from itertools import pairwise

import pytest

from recommender.sources import arxiv, http, zotero
from tests.helpers import made_up_papers, workspace_of
from tests.mock_site import ABSTRACTS, CONFERENCE, Reply, arxiv_feed, conference_records

PAPERS = made_up_papers({"birds": 3, "boats": 3})
ARXIV = "/api/query"
MONDAY = date(2026, 7, 6)
ONE_DAY = ("--since", MONDAY, "--until", MONDAY)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The client's waits, which pass on its own clock and take no time."""
    waits, clock = [], http.time.monotonic

    class Time:
        sleep = waits.append
        monotonic = staticmethod(lambda: clock() + sum(waits))

    monkeypatch.setattr(http, "time", Time)
    monkeypatch.setattr(http, "_next_turn", {})
    monkeypatch.setattr(http, "SILENCE_LIMIT", 0.5)
    monkeypatch.setattr(arxiv, "today", lambda: MONDAY)
    return waits


def entries(papers):
    return [(f"2607.{PAPERS.index(p):05}v1", p.title, p.abstract) for p in papers]


def by_day(papers_by_day, failing=()):
    def reply(query):
        day = date.fromisoformat(re.search(r"\[(\d{8})0000 TO", query["search_query"])[1])
        return (
            Reply("Busy", 503)
            if day in failing
            else Reply(arxiv_feed(entries(papers_by_day.get(day, []))))
        )

    return reply


def test_a_conference_with_orals_joined_to_their_posters(site, shortlist, library):
    site.serve_conference(conference_records(PAPERS))
    events = site.routes[CONFERENCE].body["results"]
    events[1] |= {"name": "The Talk Has Another Name", "related_events_ids": [events[0]["id"]]}
    events[-1] |= dict.fromkeys(["authors", "topic", "session", "starttime", "virtualsite_url"])

    assert shortlist("add", "ICML-2026")[:2] == (
        0,
        "ICML 2026: 6 read, 6 new, 0 merged, 0 title-only, 0 skipped as headings, 0 failed.\n",
    )
    papers = list(workspace_of(library).papers)
    assert [(p.title, p.abstract) for p in papers] == [(p.title, p.abstract) for p in PAPERS]
    assert [p.oral and p.oral.session for p in papers[:3]] == ["Oral 1A", "Oral 1B", None]
    first = papers[0]
    assert (first.poster.board, first.poster.room, first.topic, first.presentation) == (
        "#1100",
        "HALL A",
        "birds",
        "oral",
    )
    assert (first.url, first.venue, first.year) == (
        "https://icml.cc/virtual/2026/poster/100",
        "ICML",
        2026,
    )
    assert all(headers["User-Agent"].startswith("Shortlist/") for _, _, headers in site.requests)


def test_the_older_single_file_and_an_incomplete_reply(site, shortlist):
    rows = [{"id": n, "name": p.title, "abstract": p.abstract} for n, p in enumerate(PAPERS)]
    site.routes["/static/virtual/data/neurips-2024-orals-posters.json"] = Reply(
        {"count": 10, "results": [*rows, None]}
    )
    status, output, errors = shortlist("add", "neurips-2024")
    assert status == 1 and "6 new" in output and "1 failed" in output and len(site.requests) == 1
    assert "incomplete: the site sent 7 of its 10 rows" in errors


def test_a_refresh_brings_a_moved_poster_up_to_date(site, shortlist, library):
    records = conference_records(PAPERS)
    site.serve_conference(records[:5])
    shortlist("add", "icml-2026")
    records[0]["poster_position"] = "#1"
    site.serve_conference(records)
    assert "1 new, 5 merged" in shortlist("refresh")[1]
    assert (
        next(p for p in workspace_of(library).papers if p.title == PAPERS[0].title).poster.board
        == "#1"
    )


@pytest.mark.parametrize(
    ("reply", "says", "requests"),
    [
        (Reply("No", 403), "refused access", 1),
        (Reply("No", 404), "no such page", 1),
        (Reply("Slow down", 429), "limiting requests", 3),
        (Reply("Slow down", 429, {"Retry-After": 3600}), "60 minutes", 1),
        (Reply("Busy", 503), "HTTP 503", 3),
        (Reply("<html>Log in</html>"), "a web page", 1),
        (Reply({"results": None}), "lists no papers", 1),
        (Reply("x" * 1000, fault="cut"), "was cut", 3),
        (Reply("x" * 1000, fault="stall"), "stopped answering", 3),
        (Reply("x", headers={"Content-Length": 10**10}), "300 MB", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_says_why_and_what_to_do(site, shortlist, library, reply, says, requests):
    site.routes[CONFERENCE] = reply
    status, output, errors = shortlist("add", "icml-2026")
    assert (status, output, errors.count("\n"), len(site.requests)) == (1, "", 1, requests)
    assert says in errors and f"download {site.url}{CONFERENCE}" in errors
    assert [collection.name for collection in library.collections()] == ["Sample"]


@pytest.mark.parametrize("reply", [Reply("Gone", 404), Reply({})], ids=["404", "empty"])
def test_a_refresh_without_abstracts_keeps_the_stored_ones(site, shortlist, library, reply):
    records = conference_records(PAPERS)
    site.serve_conference(records)
    shortlist("add", "icml-2026")
    records[0]["room"] = "HALL B"
    site.serve_conference(records)
    site.routes[ABSTRACTS] = reply
    _, output, errors = shortlist("refresh")
    papers = list(workspace_of(library).papers)
    assert [paper.abstract for paper in papers] == [paper.abstract for paper in PAPERS]
    assert papers[0].poster.room == "HALL B"
    assert "0 title-only" in output and "sent no abstracts" in errors


def test_a_failure_half_way_adds_nothing(site, shortlist, library):
    site.serve_conference(conference_records(PAPERS))
    site.routes[ABSTRACTS].fault = "cut"
    assert shortlist("add", "icml-2026")[0] == 1 and len(library.collections()) == 1


def test_retry_after_is_honoured(site, shortlist, pauses):
    site.routes["/list.csv"] = [
        Reply("Wait", 429, {"Retry-After": 17}),
        Reply("title\nBirds by Sound"),
    ]
    assert "list.csv → list: 1 read" in shortlist("add", f"{site.url}/list.csv")[1]
    assert max(pauses) == 17


def test_offline_means_no_request(site, shortlist, monkeypatch):
    monkeypatch.setenv("SHORTLIST_OFFLINE", "1")
    for source in ("icml-2026", "arxiv:cs.LG", "2607.00001", "pmlr:267", "zotero", f"{site.url}/x"):
        status, _, errors = shortlist("add", source)
        assert status == 1 and "SHORTLIST_OFFLINE" in errors
    assert site.requests == []


def test_pmlr(site, shortlist):
    volume = "@Proceedings{v, title = {The Volume}}\n@InProceedings{a, title = {Birds by Sound}}"
    site.routes["/v267/assets/bib/bibliography.bib"] = Reply(volume)
    assert re.match(r"PMLR 267: 1 read.* 1 skipped", shortlist("add", "pmlr:267")[1])


def test_arxiv_pages_patiently_through_a_spurious_empty_page(site, shortlist):
    moments, pages = [], [entries(PAPERS[:4]), [], entries(PAPERS[4:])]

    def reply(_):
        moments.append(http.time.monotonic())
        return Reply(arxiv_feed(pages.pop(0), total=6))

    site.routes[ARXIV] = reply
    assert "arXiv cs.LG, stat.ML: 6 read" in shortlist("add", "arxiv:stat.ml,cs.LG", *ONE_DAY)[1]
    assert [query["start"] for _, query, _ in site.requests] == ["0", "4", "4"]
    assert (
        site.requests[0][1]["search_query"]
        == "(cat:cs.LG OR cat:stat.ML) AND submittedDate:[202607060000 TO 202607062359]"
    )
    assert min(b - a for a, b in pairwise(moments)) > arxiv.INTERVAL - 0.5


def test_arxivs_error_entry_is_no_paper(site, shortlist):
    error = ("https://arxiv.org/api/errors#bad", "Error", "incorrect id format")
    site.routes[ARXIV] = Reply(arxiv_feed([error]), 400)
    status, _, errors = shortlist("add", "arxiv:cs.LG")
    assert status == 1 and "incorrect id format" in errors and len(site.requests) == 1


def test_recorded_arxiv_replies(site, shortlist, shared):
    recorded = (shared / "replies" / "arxiv_api_100.xml").read_text(encoding="utf-8")
    site.routes[ARXIV] = Reply(re.sub(r"(totalResults>)\d+", r"\g<1>100", recorded))
    assert "100 read, 100 new" in shortlist("add", "arxiv:cs.SE", *ONE_DAY)[1]


def test_arxiv_ids_and_links_as_liked_papers(site, shortlist, library):
    site.routes[ARXIV] = Reply(arxiv_feed(entries(PAPERS[:2])))
    _, output, errors = shortlist(
        "add", "--like", "https://arxiv.org/abs/2607.00000v2", "2607.00001", "arXiv:2607.99999"
    )
    assert [query["id_list"] for _, query, _ in site.requests] == [
        "2607.00000,2607.00001,2607.99999"
    ]
    assert "2 new" in output and "no paper 2607.99999" in errors
    assert len(workspace_of(library).marks.rated(1)) == 2


def test_keeping_up_with_arxiv(site, shortlist, library, monkeypatch):
    def digest():
        output = shortlist("digest", "--interest", "birds boats")[1]
        return [paper for paper in PAPERS if paper.title in output], output

    late, missed, today = (MONDAY + timedelta(days=n) for n in (-2, 1, 9))
    site.routes[ARXIV] = by_day({MONDAY: PAPERS[:2]})
    shortlist("add", "arxiv:cs.LG")
    assert digest()[0] == PAPERS[:2]
    assert digest()[0] == [] and "weekends" in digest()[1]

    monkeypatch.setattr(arxiv, "today", lambda: today)
    days = {late: PAPERS[2:3], MONDAY: PAPERS[:2], missed: PAPERS[3:4], today: PAPERS[4:5]}
    site.routes[ARXIV] = by_day(days, failing=[missed])
    status, output, errors = shortlist("refresh")
    assert status == 1 and "2 new" in output and f"Not fetched: {missed}." in errors
    assert digest()[0] == [PAPERS[2], PAPERS[4]]

    site.routes[ARXIV] = by_day(days)
    assert "1 new" in shortlist("refresh")[1] and digest()[0] == [PAPERS[3]]

    site.serve_conference(conference_records(PAPERS))
    assert "1 new, 5 merged" in shortlist("add", "icml-2026")[1] and digest()[0] == PAPERS[5:]
    assert "bird" not in json.dumps([query for _, query, _ in site.requests])


def test_an_empty_weekend_says_why(site, shortlist, library):
    site.routes[ARXIV] = by_day({})
    status, _, errors = shortlist("add", "arxiv:cs.LG", *ONE_DAY)
    assert status == 0 and "weekends" in errors and workspace_of(library).sources()
    assert shortlist("rank", "--interest", "birds")[2] == "There are no papers to rank.\n"


def test_an_unknown_category_is_not_blamed_on_the_weekend(site, shortlist):
    site.routes[ARXIV] = by_day({})
    status, _, errors = shortlist("add", "arxiv:cs.ML")
    assert (status, errors) == (1, "arXiv has no category cs.ML; did you mean stat.ML?\n")
    errors = shortlist("add", "arxiv:cs.ML,cs")[2]
    assert "no category cs.ML" in errors and "weekend" not in errors
    assert "cat:cs.* OR" in site.requests[0][1]["search_query"]


def test_zotero_whole_or_one_collection(site, shortlist, library, monkeypatch):
    monkeypatch.setattr(zotero, "PAGE", 4)
    creators = [
        {"creatorType": "author", "firstName": "Jane", "lastName": "Doe"},
        {"creatorType": "editor", "name": "Roe"},
    ]
    items = [
        {
            "key": p.id,
            "data": {
                "itemType": "preprint",
                "title": p.title,
                "abstractNote": p.abstract,
                "creators": creators,
            },
        }
        for p in PAPERS
    ]
    items.append({"key": "N", "data": {"itemType": "attachment", "title": "Full Text PDF"}})
    site.routes["/api/users/0/items/top"] = lambda query: Reply(items[int(query["start"]) :][:4])
    site.routes["/api/users/0/collections"] = Reply([{"key": "K1", "data": {"name": "Thesis"}}])
    site.routes["/api/users/0/collections/K1/items/top"] = Reply(items[:2])

    assert "your liked papers: 2 read" in shortlist("add", "zotero:thesis")[1]
    assert "6 read, 4 new" in shortlist("add", "zotero")[1]
    assert {
        p.authors for p in workspace_of(library).anywhere(workspace_of(library).marks.rated(1))
    } == {("Jane Doe",)}
    assert "its collections are: Thesis" in shortlist("add", "zotero:Other")[2]


def test_zotero_off_or_closed_says_what_to_switch_on(site, shortlist):
    site.routes["/api/users/0/items/top"] = Reply("Local API is not enabled", 403)
    assert re.search("API is off.*Settings → Advanced", shortlist("add", "zotero")[2])
    site.__exit__()
    assert re.search("not answering.*Settings → Advanced", shortlist("add", "zotero")[2])
