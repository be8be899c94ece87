import json
import re
import sqlite3
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from recommender.library import marking
from recommender.sources import zotero
from recommender.storage.database import file_uri
from tests.helpers import made_up_papers, read, workspace_of
from tests.mock_site import ABSTRACTS, CONFERENCE, MockSite, Reply, conference_records

pytestmark = pytest.mark.usefixtures("pauses")

PAPERS = made_up_papers({"birds": 3, "boats": 3})
NEURIPS = "/static/virtual/data/neurips-2026-orals-posters.json"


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
    assert [collection.name for collection in library.collections.all()] == ["Sample"]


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
    assert shortlist("add", "icml-2026")[0] == 1 and len(library.collections.all()) == 1


def test_retry_after_is_honoured(site, shortlist, pauses):
    site.routes["/list.csv"] = [
        Reply("Wait", 429, {"Retry-After": 17}),
        Reply("title\nBirds by Sound"),
    ]
    assert "list.csv → list: 1 read" in shortlist("add", f"{site.url}/list.csv")[1]
    assert max(pauses) == 17


def test_offline_means_no_request(site, shortlist, monkeypatch):
    monkeypatch.setenv("SHORTLIST_OFFLINE", "1")
    sources = "icml-2026 arxiv:cs.LG 2607.00001 pmlr:267 zotero biorxiv pubmed:a acl-2026 10.1234/a"
    for source in (*sources.split(), f"{site.url}/x"):
        status, _, errors = shortlist("add", source)
        assert status == 1 and "SHORTLIST_OFFLINE" in errors
    assert site.requests == []


def test_pmlr(site, shortlist):
    volume = "@Proceedings{v, title = {The Volume}}\n@InProceedings{a, title = {Birds by Sound}}"
    site.routes["/v267/assets/bib/bibliography.bib"] = Reply(volume)
    assert re.match(r"PMLR 267: 1 read.* 1 skipped", shortlist("add", "pmlr:267")[1])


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


def test_zotero_subcollections_and_groups(site, shortlist):
    def item(paper):
        return {"key": paper.id, "data": {"itemType": "preprint", "title": paper.title}}

    def folder(key, name, parent=False):
        return {"key": key, "data": {"name": name, "parentCollection": parent}}

    own, lab = "/api/users/0", "/api/groups/77"
    folders = [folder("C", "Deep", "B"), folder("A", "Thesis"), folder("B", "Methods", "A")]
    site.routes[f"{own}/collections"] = Reply([*folders, folder("D", "Methods")])
    for key, papers in {"A": PAPERS[:1], "B": PAPERS[:2], "C": PAPERS[2:3]}.items():
        site.routes[f"{own}/collections/{key}/items/top"] = Reply(list(map(item, papers)))
    site.routes[f"{own}/groups"] = Reply([{"id": 77, "data": {"id": 77, "name": "Lab"}}])
    site.routes[f"{lab}/collections"] = Reply([folder("A", "Club")])
    site.routes[f"{lab}/collections/A/items/top"] = Reply([item(PAPERS[3])])
    site.routes[f"{lab}/items/top"] = Reply(list(map(item, PAPERS[3:])))

    assert "3 read, 3 new" in shortlist("add", "zotero:Thesis")[1]
    assert "B (Thesis/Methods) or D (Methods)" in shortlist("add", "zotero:Methods")[2]
    assert "3 read, 0 new" in shortlist("add", "zotero:thesis/methods")[1]
    assert "1 read, 1 new" in shortlist("add", "zotero:Lab/Club")[1]
    assert "3 read, 2 new" in shortlist("add", "zotero:lab")[1]


def event(number, paper, session="", start="2026-12-08T10:00:00+11:00", **others):
    row = {"id": number, "name": paper.title, "abstract": paper.abstract, "eventtype": "Poster"}
    page = f"/virtual/2026/poster/{number}"
    return row | {"session": session, "starttime": start, "virtualsite_url": page} | others


@pytest.mark.parametrize(
    ("listing", "status", "says"),
    [
        ({"results": [event(1, PAPERS[0])], "next": "http://x/2"}, 1, "only its first 1 rows"),
        ({"results": [event(1, PAPERS[0]), {"id": 2, "name": None}]}, 1, "1 of its 2 rows have no"),
        ({"results": [event(n, PAPERS[n % 6]) for n in range(120)]}, 0, "hold only 6 titles"),
        ('{"count": 2, "results": [{"name": "Birds by', 1, "only a part of its data"),
    ],
)
def test_a_partial_file_is_named_with_the_way_round(site, shortlist, listing, status, says):
    site.routes[NEURIPS] = Reply(listing)
    ended, _, errors = shortlist("add", "neurips-2026")
    assert ended == status and says in errors and "https://neurips.cc/Downloads/2026" in errors


def test_a_partial_file_of_abstracts_is_named(site, shortlist):
    site.serve_conference(conference_records(PAPERS))
    del site.routes[ABSTRACTS].body["103"], site.routes[ABSTRACTS].body["104"]
    assert "no abstract for 2 papers" in shortlist("add", "icml-2026")[2]


def test_a_project_page_is_not_the_papers_link(site, shortlist, library):
    forum, project = "https://openreview.net/forum?id=7HVADbW8fh", "https://birds.example/demo"
    rows = [event(1, PAPERS[0], url=project, paper_url=forum), event(2, PAPERS[1], url=project)]
    site.routes[NEURIPS] = Reply({"results": [row | {"sourceurl": "NeurIPS.cc"} for row in rows]})
    shortlist("add", "neurips-2026")
    saved_by_hand = read(json.dumps(site.routes[NEURIPS].body)).papers
    for papers in (list(workspace_of(library).papers), saved_by_hand):
        assert [p.link for p in papers] == [forum, "https://neurips.cc/virtual/2026/poster/2"]
        assert all(project in paper.links for paper in papers)


def test_a_conference_in_several_cities(site, shortlist, ranked, library, tmp_path):
    both, only_paris = PAPERS[:2]
    in_paris = "2026-12-09T01:00:00-08:00"
    rows = [
        event(1, both, "Sydney Poster Session 1", poster_position="#11"),
        event(2, both, "Paris Poster Session 4", in_paris, poster_position="#44"),
        event(3, both, "Paris Oral 2", "2026-12-09T05:00:00-08:00", eventtype="Oral"),
        event(4, only_paris, "Paris Poster Session 4", in_paris, poster_position="#45"),
    ]
    site.routes[NEURIPS] = Reply({"results": rows})
    assert "2 new" in shortlist("add", "neurips-2026")[1]
    workspace = workspace_of(library)
    marking.save(workspace, [paper.id for paper in workspace.papers])

    assert "meets in Paris, Sydney; choose" in shortlist("schedule")[2]
    paris = shortlist("schedule", "--city", "paris")[1]
    assert re.search(r"(?s)Europe/Paris.*10:00.*#44.*#45.*14:00.*Oral 2", paris)
    assert "Sydney" not in paris and shortlist("schedule")[1] == paris
    sydney = shortlist("schedule", "--city", "Sydney")[1]
    assert re.search(rf"(?s)10:00.*#11.*without a slot.*{only_paris.title}", sydney)
    assert "Paris" not in sydney

    sessions = sorted(workspace.papers[0].sessions)
    assert sorted(read(shortlist("export", "--format", "json")[1]).papers[0].sessions) == sessions
    shortlist("backup", tmp_path / "backup.json")
    library.collections.delete(workspace.collection.id)
    library.profiles.delete(workspace.profile.id)
    assert shortlist("restore", tmp_path / "backup.json")[0] == 0 and len(sessions) == 3
    assert sorted(read(shortlist("export", "--format", "json")[1]).papers[0].sessions) == sessions


def test_the_systems_certificates_are_trusted(shortlist, monkeypatch, certificate):
    own, tls = certificate
    monkeypatch.delenv("SHORTLIST_OFFLINE")
    with MockSite(tls) as site:
        site.routes["/list.csv"] = Reply("title\nBirds by Sound")
        assert "does not trust the certificate" in shortlist("add", f"{site.url}/list.csv")[2]
        monkeypatch.setenv("SSL_CERT_FILE", str(own))  # which requests alone ignores
        assert "1 read" in shortlist("add", f"{site.url}/list.csv")[1]


def test_a_windows_share_is_no_host_to_sqlite(tmp_path):
    assert file_uri(PureWindowsPath(r"\\server\me\a b.db")) == "file:////server/me/a%20b.db"
    assert file_uri(PureWindowsPath(r"C:\Users\é#.db")) == "file:///C:/Users/%C3%A9%23.db"
    if isinstance(tmp_path, PurePosixPath):  # where two slashes name the root too
        sqlite3.connect(file_uri(PurePosixPath(f"/{tmp_path}/50%.db")), uri=True).close()
        assert (tmp_path / "50%.db").exists()


def test_a_renamed_collection_keeps_its_source_and_its_settings(site, shortlist, library):
    site.serve_conference(conference_records(PAPERS))
    shortlist("add", "icml-2026")
    workspace_of(library).prefer("picks", 7)
    assert "already a collection “Sample”" in shortlist("rename", "ICML 2026", "sample")[2]
    assert shortlist("rename", "icml 2026", " Seoul ")[1] == "“ICML 2026” is now “Seoul”.\n"
    assert "ICML 2026 → Seoul: 6 read, 0 new" in shortlist("add", "icml-2026")[1]
    assert [collection.name for collection in library.collections.all()] == ["Sample", "Seoul"]
    assert workspace_of(library).preferences == {"picks": 7}


def test_a_stored_conference_gains_institutions_and_tracks_at_a_refresh(site, shortlist, ranked):
    records = conference_records(PAPERS)
    site.serve_conference(records)
    shortlist("add", "ICML-2026")
    assert ranked("rank", "--kind", "position") == []
    records[0] |= {
        "track": "position",
        "authors": ["Mara Quell"],
        "institutions": ["University of Northby"],
    }
    site.serve_conference(records)
    assert "0 new" in shortlist("refresh")[1]
    (found,) = ranked("rank", "--kind", "position", "--institution", "Northby")
    assert (found["track"], found["title"]) == ("Position Paper Track", PAPERS[0].title)
